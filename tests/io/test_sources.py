"""Where a table's bytes come from, and how they become text: archives, shards and encodings."""

import gzip
import io
import re
import sys
import warnings
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pairlens._io import check_output, open_pairs, read_list, read_pairs, read_text, write_table
from pairlens._runtime.errors import InputError, PairlensWarning

pytestmark = pytest.mark.filterwarnings("error")

HEADER, ROW = "a,b,score\n", "It rains.,It pours.,4\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
@pytest.mark.parametrize("text", ["plain", "Łódź 東京 😀"])
def test_unicode_needs_no_option(saved, encoding, text):
    assert [(text, "007")] == read_pairs(saved(f"{HEADER}{text},007,0.25\n".encode(encoding))).X


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "café"),
        ("cp1252", "“DÉJÀ VU” and JOSÉ’S"),
        ("cp1252", "It is 25°C so add ½ cup of ice to the café’s milk."),
        ("mac_roman", "I don’t want a refund and the invoice isn’t paid."),
        ("euc_kr", "내일은 비가 온다고 합니다"),
        ("shift_jis", "明日は雨が降るそうです"),
        ("gbk", "听说明天会下雨所以我们不出去"),
    ],
)
@pytest.mark.parametrize("rows_above", [0, 20_000])
def test_a_code_page_is_found_however_late_it_shows(saved, encoding, text, rows_above):
    path = saved(f"{HEADER}{ROW * rows_above}{text},x,1\n".encode(encoding))
    with pytest.warns(PairlensWarning, match="is not UTF-8.*--encoding"):
        assert read_pairs(path).X[-1] == (text, "x")


NAMES = {
    "cp1250": ["Łukasz Wałęsa", "Jiří Dvořák", "Małgorzata Dąbrowska"],
    "cp1251": ["Иван Петров", "Мария Соколова", "Ольга Кузнецова"],
    "koi8-r": ["Иван Петров", "Мария Соколова", "Ольга Кузнецова"],
    "cp1253": ["Γιώργος Παπαδόπουλος", "Μαρία Νικολάου", "Ελένη Γεωργίου"],
}


@pytest.mark.parametrize("encoding", NAMES)
def test_other_alphabets_are_read(saved, encoding):
    text = "author,a,b\n" + "".join(f"{name},It rains.,It pours.\n" for name in NAMES[encoding])
    with pytest.warns(PairlensWarning, match=f"read as {encoding}"):
        pairs = read_pairs(saved(text.encode(encoding)), labels="ignore")
    assert pairs.cells["author"] == NAMES[encoding]


@pytest.mark.parametrize("encoding", ["cp1251", "koi8-r", "cp1253", "mac-roman"])
def test_a_few_letters_among_much_english_are_read_right_or_refused(saved, encoding):
    name = NAMES.get(encoding, ["I don’t"])[0]
    text = f"{HEADER}{name},x,1\n{ROW * 5_000}"
    path = saved(text.encode(encoding))
    try:
        with warnings.catch_warnings(action="ignore"):
            outcome = read_text(path)
    except InputError as error:
        outcome = str(error)
    assert outcome == text or re.search("line 2: .*--encoding", outcome)
    assert read_text(path, encoding) == text


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1250", "Jiří Dvořák"), ("cp1254", "Şükrü Yılmaz")]
)
def test_wrong_letters_that_look_plausible_stop_the_run(saved, examples, encoding, name):
    english = (examples / "train.csv").read_text("utf-8").encode("ascii", "ignore")
    path = saved(f"{name} is here.\n".encode(encoding) + english)
    with pytest.raises(InputError, match=f"line 1: .*--encoding {encoding}"):
        read_text(path)


def test_a_stray_byte_in_utf8_spoils_only_its_row(saved):
    start, stray = f"{HEADER}café,tea,1\n".encode(), b"caf\xe9,tea,1\n"
    with pytest.raises(InputError, match=r"line 3: .*--encoding"):
        read_pairs(saved(start + stray))
    with pytest.warns(PairlensWarning, match="skipped 1 bad row"):
        assert read_pairs(saved(start + stray), skip_bad_rows=True).X == [("café", "tea")]
    with pytest.raises(InputError, match=r"line 9003: .*--encoding"):
        read_pairs(saved(start + ROW.encode() * 9_000 + stray))


@pytest.mark.parametrize("padding", range(4))
def test_a_character_or_a_line_end_may_straddle_two_blocks(saved, padding):
    lines = ["x" * (65_532 + padding) + "é", "y"]
    assert read_text(saved("\r\n".join(lines))) == "\n".join(lines)
    path = saved("\r\n".join(["a,b,c", f"x,y,{lines[0][10:]}", "v,w,é"]))
    assert read_pairs(path, labels="ignore").lines == [2, 3]


def test_a_whole_text_is_read_as_one_string(saved):
    text = "<html>\n\nThe café,\tand “more”.\n"
    assert read_text(saved(gzip.compress(text.replace("\n", "\r").encode("utf-16")))) == text
    assert read_text(saved("café".encode("cp850")), "cp850") == "café"
    assert read_text(saved("")) == ""
    with pytest.raises(InputError, match=r"line 2: .*--encoding"):
        read_text(saved(b"one\ncaf\xe9"), "utf-8")
    with pytest.raises(InputError, match="not plain text"):
        read_text(saved(b"%PDF-1.7\n"))


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


@pytest.mark.parametrize("kind", ["csv", "jsonl.gz", "parquet", "xlsx"])
def test_the_one_table_in_a_zip_is_read(saved, tmp_path, monkeypatch, kind):
    with write_table(tmp_path / f"t.{kind}") as writer:
        writer.write({"a": ["x"], "b": ["y"]})
    beside = {"data/": "", "README.md": "About", f"__MACOSX/data/._t.{kind}": "\0"}
    content = zipped({**beside, f"data/t.{kind}": (tmp_path / f"t.{kind}").read_bytes()})
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert read_pairs(saved(content, "t.zip")).X == read_pairs("-").X == [("x", "y")]


def test_a_zip_of_several_tables_is_refused(saved):
    with pytest.raises(InputError, match="zip of 2 files"):
        read_pairs(saved(zipped({"train.csv": HEADER + ROW, "test.csv": HEADER + ROW})))


def test_a_file_that_is_only_named_as_compressed_is_read(saved):
    assert len(read_pairs(saved(HEADER + ROW, "pairs.csv.gz"))) == 1


@pytest.mark.parametrize("pattern", ["", "part-*", "**/part-*"])
def test_shards_are_one_table_in_their_numbers_order(saved, tmp_path, pattern):
    saved("b,score,a\nw,2,v\n", "part-10.csv")
    saved(gzip.compress(b"a,b,score\nx,y,1\n"), "part-2.csv.gz")
    for name, content in {"part-0.csv": "", "_SUCCESS": "ok", ".crc": "0", "README": "Hi"}.items():
        saved(content, name)
    pairs = read_pairs(tmp_path / pattern)
    assert (pairs.X, pairs.y.tolist(), pairs.lines) == ([("x", "y"), ("v", "w")], [1, 2], [2, 2])
    assert read_list(tmp_path / pattern, column="b").texts == ["y", "w"]
    with pytest.raises(InputError, match="also an input"):
        check_output(tmp_path / "part-10.csv", [tmp_path / pattern])


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (HEADER + ROW + "x,y\n" + ROW, r"line 3 of 2\.csv: it has 2 cells"),
        (HEADER + "x,y,high\n", r"line 2 of 2\.csv: the label 'high'"),
        ("a,b\nx,y\n", r"2\.csv has the columns 'a', 'b', unlike"),
    ],
)
def test_a_fault_in_a_shard_names_that_file(saved, tmp_path, second, message):
    saved(HEADER + ROW, "1.csv")
    saved(second, "2.csv")
    with pytest.raises(InputError, match=message):
        read_pairs(tmp_path)


def test_a_file_whose_name_looks_like_a_pattern_is_that_file(saved):
    saved(HEADER + ROW * 2, "pairs1.csv")
    assert len(read_pairs(saved(HEADER + ROW, "pairs[1].csv"))) == 1


def test_parquet_shards_may_differ_in_a_columns_type(tmp_path):
    for number, value in enumerate([None, 1, 2.5]):
        table = pa.table({"a": ["x"], "b": ["y"], "n": [value], "tags": [["t"]]})
        pq.write_table(table, tmp_path / f"part.{number}.parquet")
    output = tmp_path / "out.parquet"
    with open_pairs(tmp_path) as file, write_table(output, types=file.types) as writer:
        writer.write(next(file.chunks(None)).cells)
    assert pq.read_table(output, columns=["n", "tags"]).to_pydict() == {
        "n": [None, 1, 2.5],
        "tags": [["t"]] * 3,
    }
