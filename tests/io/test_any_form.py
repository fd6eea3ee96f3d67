"""Any table, saved in any form, reads as the same pairs."""

import bz2
import contextlib
import csv
import gzip
import io
import json
import lzma
import os

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from pairlens._io import read_pairs, write_table
from pairlens._runtime.errors import PairlensError

pytestmark = pytest.mark.filterwarnings("ignore::pairlens.PairlensWarning")
seeded = settings(
    max_examples=int(os.environ.get("PAIRLENS_EXAMPLES", "200")),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)

PIECES = [
    "dog",
    "NA",
    "007",
    "1e5",
    "café",
    "“it’s”",
    " ",
    ",",
    ";",
    "|",
    '"',
    "\n",
    "\t",
    "\\",
    "=",
]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join).filter(str.strip)
scores = st.integers(0, 20).map(lambda quarters: quarters / 4)
tables = st.lists(st.tuples(texts, texts, scores), min_size=1, max_size=6)
headers = st.sampled_from(
    [
        ("sentence1", "sentence2", "score"),
        ("Text A", " TEXT_B ", "Label"),
        ("premise", "hypothesis", "gold_label"),
    ]
)


def is_ambiguous(row, delimiter):
    """Whether a quoted row may be, byte for byte, two unquoted rows with stray quotes."""
    text = "".join(map(str, row))
    return delimiter in "\t|" and text.count(delimiter) > 1 and ("\n" in text or "\r" in text)


def as_delimited(rows, draw):
    delimiter = draw(st.sampled_from(",;\t|"))
    assume(not any(is_ambiguous(row, delimiter) for row in rows))
    if delimiter == ";":
        rows = [[str(x).replace(".", ",") for x in row] for row in rows]
    padding = [""] * draw(st.integers(0, 2))
    text = io.StringIO()
    end = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    text.write(draw(st.sampled_from(["", f"sep={delimiter}{end}", f"My pairs{end}{end}"])))
    for row in rows:
        # Written with CRLF first, so that any line break in a cell gets quotes.
        line = io.StringIO()
        csv.writer(line, delimiter=delimiter, quoting=quoting).writerow([*row, *padding])
        text.write(line.getvalue().removesuffix("\r\n") + end * draw(st.integers(1, 2)))
    encodings = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"]
    return text.getvalue().encode(draw(st.sampled_from(encodings)))


def as_json(rows, draw):
    objects = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    if draw(st.booleans()):
        return "\n".join(json.dumps(row, ensure_ascii=False) for row in objects).encode()
    return json.dumps(objects, indent=draw(st.sampled_from([None, 1]))).encode()


def as_parquet(rows, draw):
    file = io.BytesIO()
    pq.write_table(pa.table({name: cells for name, *cells in zip(*rows, strict=True)}), file)
    return file.getvalue()


def as_xlsx(rows, draw):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"strings_to_formulas": False, "in_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate(rows, draw(st.integers(0, 2))):
            sheet.write_row(number, 0, row)
    return file.getvalue()


@seeded
@given(tables, headers, st.permutations([0, 1, 2]), st.data())
def test_any_table_in_any_form_reads_as_the_same_pairs(saved, table, header, order, data):
    rows = [[row[i] for i in order] for row in [header, *table]]
    save = data.draw(st.sampled_from([as_delimited] * 4 + [as_json, as_parquet, as_xlsx]))
    pack = data.draw(st.sampled_from([bytes, bytes, gzip.compress, bz2.compress, lzma.compress]))
    name = data.draw(st.sampled_from(["pairs.csv", "pairs.xlsx", "pairs"]))
    pairs = read_pairs(saved(pack(save(rows, data.draw)), name))
    assert [(*pair, y) for pair, y in zip(pairs.X, pairs.y, strict=True)] == table


any_texts = st.one_of(texts, st.text(st.characters(codec="utf-8", min_codepoint=1), max_size=8))


@seeded
@given(
    st.lists(st.tuples(any_texts.filter(str.strip), any_texts.filter(str.strip)), min_size=1),
    st.sampled_from(["csv", "tsv", "jsonl", "parquet", "npz"]),
)
def test_any_texts_survive_our_own_writer(tmp_path, pairs, kind):
    # Escaped, a formula with a lone closing apostrophe is a quotation, byte for byte.
    assume(not any(x[0] in "=+-@\t\r" and "'" in x for pair in pairs for x in pair))
    assume(kind != "tsv" or not any(is_ambiguous(pair, "\t") for pair in pairs))
    a, b = map(list, zip(*pairs, strict=True))
    with write_table(tmp_path / f"t.{kind}") as writer:
        writer.write({"text_a": a, "text_b": b, "label": [1] * len(a)})
    assert pairs == read_pairs(tmp_path / f"t.{kind}").X


NOISE = [*PIECES, "a", "b", "label", "1", "\r", "[", "]", "{", "}", ":", '"a"', "null", "sep=", "'"]


@seeded
@given(
    st.binary() | st.lists(st.sampled_from(NOISE), max_size=40).map("".join),
    st.sampled_from(["pairs.csv", "pairs.json"]),
    st.booleans(),
)
def test_noise_gives_pairs_or_one_of_our_errors(saved, content, name, skip):
    with contextlib.suppress(PairlensError):
        read_pairs(saved(content, name), skip_bad_rows=skip)
