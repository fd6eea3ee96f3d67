"""Delimited text, as people save and type it."""

import gzip
import io
import sys

import pytest

from pairlens._io import open_table, read_pairs, write_table
from pairlens._runtime.errors import InputError, PairlensWarning
from tests.io.reading import read_table

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "sentence1,sentence2,score\nA dog runs.,A dog sprints.,4.5\nIt rains.,We eat fish.,0\n"
PAIRS = [("A dog runs.", "A dog sprints."), ("It rains.", "We eat fish.")]
BODY = CLEAN.partition("\n")[2]
FORMS = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace("4.5", "4,5"),
    "the same without a header": BODY.replace(",", ";").replace("4.5", "4,5"),
    "sep line": "sep=~\n" + CLEAN.replace(",", "~"),
    "title": "Pairs for review\nMarch, 2024\n\n" + CLEAN,
    "title as wide as the table": "Pairs, by team, March\n" + CLEAN,
    "padded title": "Pairs for review,,\n,,\n" + CLEAN,
    "title and unknown names": "Pairs for review\nold,new,verdict\n" + BODY,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n \n"),
    "empty trailing columns": CLEAN.replace("\n", ",,\n"),
    "delimiter after the data only": "sentence1,sentence2,score\n" + BODY.replace("\n", ",\n"),
    "delimiter after the header only": "sentence1,sentence2,score,\n" + BODY,
    "unknown names and a delimiter after the data": "old,new,verdict\n" + BODY.replace("\n", ",\n"),
    "index": "," + CLEAN.replace("\nA", "\n0,A").replace("\nIt", "\n1,It"),
    "R's row numbers": CLEAN.replace("\nA", "\n1,A").replace("\nIt", "\n2,It"),
    "numbered columns": "0,1,2\n" + BODY,
    "loose header": " Sentence 1 ,SENTENCE_2\u00a0, Score\n" + BODY,
    "space after each comma": CLEAN.replace(",", ", ").replace("We eat fish.", '"We eat fish."'),
    "no final line end": CLEAN.rstrip(),
}


@pytest.mark.parametrize("form", FORMS)
def test_an_untidy_file_reads_as_the_clean_one(saved, form):
    pairs = read_pairs(saved(FORMS[form]))
    assert pairs.X == PAIRS
    assert pairs.y.tolist() == [4.5, 0]


def test_compressed_standard_input_is_read(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CLEAN.encode()))))
    pairs = read_pairs("-")
    assert (pairs.name, pairs.X) == ("standard input", PAIRS)


def test_texts_that_look_like_values_stay_texts(saved):
    pairs = read_pairs(saved("id,text_a,text_b\n007,NA,null\n008,007,1e5\n"))
    assert pairs.X == [("NA", "null"), ("007", "1e5")]
    assert pairs.cells["id"] == ["007", "008"]


def test_lines_count_the_breaks_inside_quotes(saved):
    pairs = read_pairs(saved('a,b\n"one\ntwo","x, ""y"""\n\nthree,four\n'))
    assert pairs.X == [("one\ntwo", 'x, "y"'), ("three", "four")]
    assert pairs.lines == [2, 5]


@pytest.mark.parametrize(
    "rows",
    [
        [('"It opens here', "and stays open"), ("It closes", 'only here"')],
        [('"It opens here', 'and closes here"'), ("No quote", "at all")],
        [('"All quoted."', "plain"), ('"Stop," he said', 'a 5" disk')],
    ],
)
def test_unescaped_quotes_between_tabs_are_text(saved, rows):
    text = "label\ta\tb\n" + "".join(f"1\t{a}\t{b}\n" for a, b in rows)
    assert rows == read_pairs(saved(text)).X


def test_a_quoted_line_break_between_tabs_is_no_new_row(saved):
    assert read_pairs(saved('a\tb\n"\tx\ny"\tz\n')).X == [("\tx\ny", "z")]


def test_the_delimiter_that_shows_more_usual_names_wins(saved):
    pairs = read_pairs(saved("text_a,text_b\nx|,y\nquery,|z\n"))
    assert pairs.X == [("x|", "y"), ("query", "|z")]


def test_quotes_typed_or_escaped_with_a_backslash_between_commas_are_text(saved):
    pairs = read_pairs(saved('a,b\n"Stop" he said,a 5" disk\n"say \\"no\\", then",go\n'))
    assert pairs.X == [('"Stop" he said', 'a 5" disk'), ('say "no", then', "go")]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("One, two,three,1", "4 cells, not 3"),
        ("One two,1", "2 cells, not 3"),
        ('"One two,three,1', "quote is not closed"),
        ("sentence1,sentence2,score", "repeats the header"),
        ("x" * 30_001 + ",y,1", "30,001 characters"),
    ],
    ids=["long", "short", "open quote", "second header", "long text"],
)
def test_a_bad_row_stops_the_run_or_is_skipped_alone(saved, row, reason):
    path = saved(CLEAN + row + "\n" + BODY)
    with pytest.raises(InputError, match=f"line 4: .*{reason}.*--skip-bad-rows"):
        read_pairs(path)
    with pytest.warns(PairlensWarning, match=r"skipped 1 bad row \(line 4\)"):
        assert read_pairs(path, skip_bad_rows=True).X == PAIRS * 2


def test_a_bad_first_row_without_a_header_is_no_title(saved):
    with pytest.raises(InputError, match="line 1"):
        read_pairs(saved("Only one text.\n" + BODY * 2))


@pytest.mark.parametrize(
    "rows",
    [
        ["hot,cold", "up,down", "question,answer", "big,small"],
        ["hot,cold", "premise,hypothesis", "big,small"],
    ],
)
def test_a_row_as_full_as_those_below_is_no_title(saved, rows):
    with pytest.raises(InputError, match="line 1 may be a header or data"):
        read_pairs(saved("\n".join(rows)))


def test_rows_that_were_sorted_above_their_header_are_not_dropped(saved):
    with pytest.raises(InputError, match="line 3: the label 'score'"):
        read_pairs(saved(BODY + CLEAN))


@pytest.mark.parametrize(
    "header",
    [
        "Sentence,,Score\n1,2,\n",
        "text,text,score\na,b,\n",
        "Texts,,Score\nPremise,Hypothesis,\n",
        "Texts,,Result\nsentence1,sentence2,score\n",
    ],
)
def test_a_header_may_take_two_rows(saved, header):
    pairs = read_pairs(saved(header + BODY))
    assert (pairs.X, pairs.y.tolist(), pairs.lines) == (PAIRS, [4.5, 0], [3, 4])


def test_empty_columns_after_a_header_do_not_make_it_take_two_rows(saved):
    pairs = read_pairs(saved("old,new,,\nquestion,answer,,\nhot,cold,,\n"), header=True)
    assert pairs.X == [("question", "answer"), ("hot", "cold")]


def test_a_second_header_row_of_unknown_names_is_a_bad_row(saved):
    path = saved("Clause,,Score\nOld,New,out of 5\n" + BODY)
    with pytest.raises(InputError, match=r"line 2: .*second header.*--header.*--skip-bad-rows"):
        read_pairs(path)
    with pytest.warns(PairlensWarning, match="skipped 1 bad row"):
        assert read_pairs(path, skip_bad_rows=True).X == PAIRS
    assert [("Old", "New"), *PAIRS] == read_pairs(path, header=True, labels="ignore").X


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("'-ly' makes an adverb.", "'-ly' makes an adverb."),
        ("'+' and '-' aren't words.", "'+' and '-' aren't words."),
        ("'@home' is the dogs' tag.", "'@home' is the dogs' tag."),
        ("'- it's a list", "- it's a list"),
        ("'=SUM('My sheet'!A1)", "=SUM('My sheet'!A1)"),
        ("''-ly' was escaped", "'-ly' was escaped"),
    ],
)
def test_a_leading_apostrophe_is_an_escape_unless_a_later_one_closes_it(
    saved, tmp_path, cell, text
):
    assert [(text, "x")] == read_pairs(saved(f"a,b\n{cell},x\n")).X
    with write_table(tmp_path / "out.csv") as writer:
        writer.write({"a": [text], "b": ["x"]})
    assert [(text, "x")] == read_pairs(tmp_path / "out.csv").X


def test_blank_texts_are_empty_and_counted_once(saved):
    with pytest.warns(PairlensWarning, match=r"2 rows with a blank text \(lines 2, 3\)") as caught:
        pairs = read_pairs(saved("a,b,label\n,x,1\n y ,  ,0\n"))
    assert pairs.X == [("", "x"), (" y ", "")]
    assert len(caught) == 1


def test_a_doubtful_header_is_refused_and_the_option_settles_it(saved):
    path = saved("cat,dog\ncar,bus\n")
    with pytest.raises(InputError, match=r"line 1 may be.*--header or --no-header"):
        read_pairs(path)
    assert len(read_pairs(path, header=False)) == 2
    assert len(read_pairs(path, header=True)) == 1
    assert read_pairs(path, a="dog", b="cat").X == [("bus", "car")]


@pytest.mark.parametrize("header", ["", "text\n"])
def test_prose_with_commas_is_one_column(saved, header):
    texts = ["Well, it rains today.", "Yes, the dog runs.", "So, we eat fish."]
    rows = read_table(saved(header + "\n".join(texts), "texts.txt"))
    assert list(rows.cells.values()) == [texts]


def test_chunks_stream_and_report_progress(saved):
    with open_table(saved(CLEAN + BODY * 9_999)) as table:
        chunks = table.chunks(15_000)
        assert len(next(chunks)) == 15_000
        assert 0.7 < table.fraction_read() < 1
        assert next(chunks).lines[-1] == 20_001
        assert table.fraction_read() == 1


@pytest.mark.parametrize("option", [{"delimiter": "ab"}, {"encoding": "nonsense"}])
def test_a_wrong_option_names_its_flag(saved, option):
    with pytest.raises(InputError, match=f"--{next(iter(option))}"):
        read_pairs(saved(CLEAN), **option)


LIKE_A_ROW = "Hi Bob, thanks for that, see below\n"


def with_cell(cell, delimiter=","):
    """A table whose second row ends with `cell`, in which lines look like rows."""
    return f"a,b,thread\nw,x,short\nbig,row,{cell}\ny,z,short\n".replace(",", delimiter)


@pytest.mark.parametrize("delimiter", ",;")
@pytest.mark.parametrize("lines", [5_000, 35_000])
def test_a_large_quoted_cell_is_one_cell(saved, delimiter, lines):
    pairs = read_pairs(saved(with_cell(f'"{LIKE_A_ROW * lines}"', delimiter)), labels="ignore")
    assert (pairs.X, pairs.lines[-1]) == ([("w", "x"), ("big", "row"), ("y", "z")], lines + 4)


@pytest.mark.parametrize(
    "text",
    [
        with_cell(f'"{LIKE_A_ROW * 3}he said "no" twice\n{LIKE_A_ROW * 3}"'),
        with_cell(f'"{LIKE_A_ROW * 3}",one too many'),
        with_cell(f'"Hi, Bob\n{LIKE_A_ROW * 3}bye"').replace("big,row,", "big,"),
        with_cell(f'"{LIKE_A_ROW * 6_000}"').replace("big,row,", "").replace('\n"', '\n",x,y'),
    ],
    ids=["undoubled quotes", "long", "short", "text over the limit"],
)
def test_a_row_of_several_lines_is_skipped_whole(saved, text):
    with pytest.warns(PairlensWarning, match=r"skipped 1 bad row \(line 3\)"):
        pairs = read_pairs(saved(text), a="a", b="b", labels="ignore", skip_bad_rows=True)
    assert pairs.X == [("w", "x"), ("y", "z")]


@pytest.mark.parametrize("delimiter", [",", "\t"])
@pytest.mark.parametrize("is_closed", [False, True], ids=["cut short", "over the limit"])
def test_a_row_whose_end_cannot_be_told_is_never_skipped(saved, delimiter, is_closed):
    cell = (
        f'"{(LIKE_A_ROW.strip() * 1_000 + chr(10)) * 125}"' if is_closed else f'"{LIKE_A_ROW * 9}'
    )
    text = with_cell(cell, delimiter).replace("short", '"a ""b"""', 1)
    with pytest.raises(InputError, match=r"line 3: .*cannot be skipped") as caught:
        read_pairs(saved(text), labels="ignore", skip_bad_rows=True)
    assert "--skip-bad-rows" not in str(caught.value)
