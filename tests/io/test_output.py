"""Tables written in each format, and read back by us and by others."""

import csv
import datetime
import gzip
import io
import json
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pairlens._io import open_pairs, write_table
from pairlens._runtime.errors import InputError
from tests.io.reading import read_table

FORMATS = ["csv", "tsv.gz", "csv.bz2", "csv.zst", "jsonl", "jsonl.xz", "parquet", "xlsx", "npz"]
TEXTS = ["=1+1", "'=1", 'a "b",\tc', "x\ny", "007", "é😀", "<r>&</r>", "-5", " x", "_x0041_"]


def write(path, *chunks, **options):
    with write_table(path, **options) as writer:
        for chunk in chunks:
            writer.write(chunk)
    return path


def copy(source, path, size=1):
    with open_pairs(source) as file:
        return write(path, *(rows.cells for rows in file.chunks(size)), types=file.types)


@pytest.mark.parametrize("kind", FORMATS)
def test_what_is_written_reads_back(tmp_path, kind):
    values = np.array([0.1, -1, 0, 1e-30, 3e38, 1 / 3, 16_777_216, -2.5e-7, 1e10, 5], np.float32)
    chunk = {"text": TEXTS, "first": values, "100%": values[::-1], "label": list("xyxyxyxyxy")}
    cells = read_table(write(tmp_path / f"t.{kind}", chunk, chunk)).cells
    assert list(cells) == list(chunk)
    assert cells["text"] == TEXTS * 2
    for name in ("first", "100%"):
        np.testing.assert_array_equal(np.array(cells[name], np.float32), np.tile(chunk[name], 2))


@pytest.mark.parametrize("kind", [kind for kind in FORMATS if "json" not in kind])
def test_an_empty_table_keeps_its_columns(tmp_path, kind):
    path = write(tmp_path / f"t.{kind}", {"id": [], "bleu": np.zeros(0, np.float32), "label": []})
    assert read_table(path).cells == {"id": [], "bleu": [], "label": []}


def test_standard_output_is_csv_with_short_floats(capsys):
    gaps = np.array([np.nan, 0.3], np.float32)
    write(None, {"f": np.array([0.1, -2], np.float32), "g": gaps, "label": [None, -1]})
    assert capsys.readouterr().out == "f,g,label\n0.1,,\n-2.0,0.3,-1\n"


@pytest.mark.parametrize("raw", [False, True])
def test_formulas_get_an_apostrophe_and_numbers_do_not(capsys, raw):
    formulas, others = ["=A1", "+x", "-2+3", "@x", "\t=1"], ["-5", "-1.5e3", "+7", "-", "a=b"]
    write("-", {"=title": formulas + others}, raw=raw)
    cells = [row[0] for row in csv.reader(io.StringIO(capsys.readouterr().out))]
    assert cells == [("" if raw else "'") + text for text in ["=title", *formulas]] + others


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "", "-3"], [1, None, -3]),
        (["1", "2.5"], [1.0, 2.5]),
        (["5.000", "3.800"], [5.0, 3.8]),
        (["1", "007"], None),
        (["1.1", "1.10"], None),
        (["1", "1e5"], None),
        (["1", "12345678901234567890"], None),
    ],
)
def test_a_csv_column_becomes_numbers_only_if_all_of_it_can(saved, tmp_path, cells, expected):
    source = saved("id,text_a,text_b\n" + "".join(f"{cell},1,2\n" for cell in cells))
    lines = copy(source, tmp_path / "t.jsonl").read_text().splitlines()
    rows = [{"id": cell, "text_a": "1", "text_b": "2"} for cell in expected or cells]
    assert lines == list(map(json.dumps, rows))
    assert pq.read_table(copy(source, tmp_path / "t.parquet")).to_pylist() == rows


def test_parquet_columns_keep_their_types_through_null_chunks(tmp_path):
    table = pa.table(
        {
            "a": ["x", "x"],
            "b": ["y", "y"],
            "n": pa.array([None, 7], pa.int16()),
            "never": pa.array([None, None], pa.int32()),
            "day": [None, datetime.date(2024, 3, 1)],
            "moment": pa.array([1_000, 1_001], pa.timestamp("ns", "UTC")),
            "weight": pa.array([0.1, None], pa.float32()),
            "digits": ["1", "2"],
            "tags": [["p"], []],
            "kind": pa.array(["p", "q"]).dictionary_encode(),
        }
    )
    pq.write_table(table, tmp_path / "in.parquet")
    copied = pq.read_table(copy(tmp_path / "in.parquet", tmp_path / "out.parquet"))
    assert copied.equals(pq.read_table(tmp_path / "in.parquet"))


def test_a_late_fraction_makes_the_whole_label_column_float(tmp_path):
    path = write(tmp_path / "t.parquet", {"label": [None]}, {"label": [1]}, {"label": [2.5]})
    assert pq.read_table(path)["label"].to_pylist() == [None, 1.0, 2.5]


def test_parquet_carries_metadata(tmp_path):
    path = write(tmp_path / "t.parquet", {"n": [1]}, metadata={"set": "classic", "names": ["x"]})
    assert pq.read_schema(path).metadata == {b"set": b"classic", b"names": b'["x"]'}


def test_npz_opens_in_numpy_without_pickle(tmp_path):
    ones = np.ones(2, np.float32)
    chunk = {"id": ["a", None], "f": ones, "g": 2 * ones, "label": [1, None]}
    with np.load(write(tmp_path / "t.npz", chunk), allow_pickle=False) as archive:
        assert archive["features"].dtype == np.float32
        assert archive["features"].tolist() == [[1, 2], [1, 2]]
        assert archive["feature_names"].tolist() == ["f", "g"]
        assert archive["id"].tolist() == ["a", ""]
        np.testing.assert_array_equal(archive["label"], [1, np.nan])


def test_xlsx_keeps_dates_and_long_ids(tmp_path):
    day = datetime.date(2024, 3, 1)
    path = write(tmp_path / "t.xlsx", {"id": [2**60], "day": [day], "label": [True]})
    assert read_table(path).cells == {"id": [str(2**60)], "day": [day], "label": [True]}


def test_xlsx_refuses_what_excel_would_cut(tmp_path, monkeypatch):
    monkeypatch.setattr("pairlens._io.writers.formats.MAX_SHEET_ROWS", 3)
    with pytest.raises(InputError, match="row 2 of 'text'"):
        write(tmp_path / "t.xlsx", {"text": ["x", "😀" * 20_000]})
    with pytest.raises(InputError, match="holds 3 rows"):
        write(tmp_path / "t.xlsx", {"n": [1, 2]}, {"n": [3, 4]})
    assert not list(tmp_path.iterdir())


COPY_WITHOUT_PANDAS = """
import sys

class Absent:
    def find_spec(name, *more):
        if name == "pandas":
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, Absent)
from pairlens._io import open_table, write_table
with open_table(sys.argv[1]) as table, write_table(sys.argv[2], types=table.types) as writer:
    writer.write(next(table.chunks(None)).cells)
"""


def test_nanoseconds_are_copied_unchanged_without_pandas(tmp_path):
    columns = {}
    for kind in (pa.duration("ns"), pa.time64("ns"), pa.timestamp("ns", "UTC")):
        for count in (1_500_000, 1_500_001):
            columns[f"{kind} {count}"] = pa.array([count, None], kind)
            columns[f"list {kind} {count}"] = pa.array([[count], None], pa.list_(kind))
            columns[f"struct {kind} {count}"] = pa.array(
                [{"t": count}, None], pa.struct({"t": kind})
            )
    source, output = tmp_path / "in.parquet", tmp_path / "out.parquet"
    pq.write_table(pa.table(columns), source)
    subprocess.run([sys.executable, "-c", COPY_WITHOUT_PANDAS, source, output], check=True)
    assert pq.read_table(output).equals(pq.read_table(source))


def test_the_same_table_gives_the_same_compressed_bytes(tmp_path):
    first, second = (write(tmp_path / name, {"n": [1]}) for name in ("a.csv.gz", "B.CSV.GZ"))
    assert first.read_bytes() == second.read_bytes()
    assert gzip.decompress(first.read_bytes()) == b"n\n1\n"


@pytest.mark.parametrize("text", [" =1+1", "\n=1+1", "\u00a0@x", "\u200b-x", "＝1+1", " ＋x"])
def test_a_formula_after_blanks_or_in_full_width_is_escaped_too(tmp_path, text):
    path = write(tmp_path / "t.csv", {"a": [text], "b": [" -5"]})
    with path.open(encoding="utf-8", newline="") as file:
        assert list(csv.reader(file))[1] == ["'" + text, " -5"]
    assert read_table(path).cells["a"] == [text]


@pytest.mark.parametrize("is_terminal", [False, True])
def test_only_a_terminal_gets_control_codes_spelt_out(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    write(None, {"text": ["a\x1b[2J\x07\x9b\u202e"]})
    expected = r"a\x1b[2J\x07\x9b\u202e" if is_terminal else "a\x1b[2J\x07\x9b\u202e"
    assert capsys.readouterr().out == f"text\n{expected}\n"
