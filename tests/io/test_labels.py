"""Label cells become scores or classes."""

import numpy as np
import pytest

from pairlens._io import LabelReader, parse_labels, read_pairs
from pairlens._runtime.errors import InputError, PairlensWarning


def parse(*cells):
    return parse_labels(cells, range(2, len(cells) + 2), "pairs.csv")


@pytest.mark.parametrize(
    ("cells", "dtype", "expected"),
    [
        (["1", " 0 ", -2], np.int64, [1, 0, -2]),
        (["1.0", "0"], np.float64, [1, 0]),
        (["3,5", "1e-1", "80%", "\N{MINUS SIGN}1"], np.float64, [3.5, 0.1, 0.8, -1]),
        (["1", "", "-", None, "NA", np.nan], np.float64, [1] + [np.nan] * 5),
        (["NO", "no ", "NO", "-", "None"], object, ["NO", "NO", "NO", None, "None"]),
        ([True, False, "TRUE", True], object, ["true", "false", "true", "true"]),
        (["Yes", "no"], object, ["yes", "no"]),
    ],
)
def test_labels_take_the_type_that_fits_them_all(cells, dtype, expected):
    labels = parse(*cells)
    assert labels.dtype == dtype
    np.testing.assert_array_equal(labels, np.array(expected, dtype))


@pytest.mark.parametrize("cells", [("1.5", "high", "2"), ("1", "inf", "2"), ("yes", "1", "no")])
def test_a_stray_label_is_named_with_its_line(cells):
    with pytest.raises(InputError, match=f"pairs.csv, line 3: the label '{cells[1]}'"):
        parse(*cells)


def test_chunks_agree_on_spelling_and_kind():
    reader = LabelReader("pairs.csv")
    assert reader.read(["Same", "-"], [2, 3]) == ["Same", None]
    assert reader.read(["SAME"], [4]) == ["Same"]
    with pytest.raises(InputError, match="line 5"):
        reader.read(["3"], [5])


def test_unlabelled_rows_are_kept_and_masked(saved):
    pairs = read_pairs(saved("a,b,gold_label\nx,y,neutral\nv,w,-\n"))
    assert len(pairs.X) == 2
    assert pairs.labelled.tolist() == [True, False]


@pytest.mark.parametrize("cell", ["n/a", "N/A", "#DIV/0!", "#NAME?", "<NA>", "—", "?", "None"])
def test_what_people_and_spreadsheets_write_for_no_score_is_unlabelled(cell):
    np.testing.assert_array_equal(parse("2.5", cell), [2.5, np.nan])


def test_among_classes_only_the_unmistakable_marks_are_unlabelled():
    assert parse("yes", "n/a", "#REF!", "unknown").tolist() == ["yes", None, None, "unknown"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,200", "2,500,000", "7"], [1200, 2_500_000, 7]),
        (["1,200.50", "3,400"], [1200.5, 3400]),
        (["1.200,50", "3.400"], [1200.5, 3400]),
        (["1\N{NO-BREAK SPACE}200", "950"], [1200, 950]),
        (["3,800", "0,400", "5"], [3.8, 0.4, 5]),
        (["1,200", "950,5"], [1.2, 950.5]),
        (["3.800", "5"], [3.8, 5]),
    ],
)
def test_other_labels_tell_a_thousands_separator_from_a_decimal_mark(cells, expected):
    assert parse(*cells).tolist() == expected


@pytest.mark.parametrize("cells", [["4,500", "80"], ["4.500", "620"]])
def test_a_label_that_may_be_two_numbers_is_refused_with_its_line(cells):
    with pytest.raises(InputError, match=rf"line 2: the label {cells[0]} may be 4500 or 4\.5"):
        parse(*cells)


def test_beside_large_labels_a_comma_parts_thousands():
    with pytest.warns(PairlensWarning, match="line 2: the label 4,500 is read as 4500"):
        assert parse("4,500", "620")[0] == 4500


def test_chunks_agree_on_the_thousands_separator():
    reader = LabelReader("pairs.csv")
    assert reader.read(["1,000,000"], [2]) + reader.read(["2,500"], [3]) == [1_000_000, 2_500]


@pytest.mark.parametrize("cell", ["1e307", "-2e31", 10**400])
def test_a_huge_label_is_named_with_its_line(cell):
    with pytest.raises(InputError, match="line 3: the label"):
        parse("1", cell)


NUMBERED = "a,b,label\n" + "".join(f"x,y,{n}\n" for n in (0, 1, 2, -1, 2, 1))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("classes", ["low, mid,high", ["low", "mid", "high"]])
def test_classes_name_the_numbers_and_minus_one_is_unlabelled(saved, classes):
    y = read_pairs(saved(NUMBERED + "x,y,HIGH\nx,y,0.0\n"), classes=classes).y
    assert y.tolist() == ["low", "mid", "high", None, "high", "mid", "high", "low"]


@pytest.mark.parametrize(
    ("classes", "message"),
    [("no,yes", "line 4: the label '2' is none of the --classes"), ("a,b,a", "different names")],
)
def test_classes_must_fit_the_labels(saved, classes, message):
    with pytest.raises(InputError, match=message):
        read_pairs(saved(NUMBERED), classes=classes)


@pytest.mark.filterwarnings("error")
def test_a_rare_minus_one_needs_a_choice(saved):
    path = saved(NUMBERED)
    with pytest.raises(InputError, match=r"--classes 0,1,2.*--classes=-1,0,1,2"):
        read_pairs(path)
    np.testing.assert_array_equal(read_pairs(path, classes="-1,0,1,2").y, [0, 1, 2, -1, 2, 1])
    assert read_pairs(path, classes="0,1,2").labelled.sum() == 5
    assert parse(-1, 0, 1, -1, 0, 1).tolist() == [-1, 0, 1] * 2


SCORED = "id,a,b,score\n1,It rains.,It pours.,4\n2,Total,Sum,3.5\n3,Yes.,,1\n"


@pytest.mark.filterwarnings("ignore:.*blank text")
@pytest.mark.parametrize(
    "row", [",Total,,8.5", ",,Grand total:,8.5", "Average,,,2.83", ",,,8.5", ",TOTAL,3,8.5"]
)
def test_a_row_of_totals_is_unlabelled(saved, row):
    with pytest.warns(PairlensWarning, match="line 5 is a total"):
        assert read_pairs(saved(SCORED + row)).labelled.tolist() == [True, True, True, False]


@pytest.mark.filterwarnings("ignore:.*blank text")
@pytest.mark.parametrize("row", ["4,,,5", "4,Mean,Average,5", "4,Totally.,,0"])
def test_a_last_pair_is_no_total(saved, row):
    assert read_pairs(saved(SCORED + row)).labelled.all()


def test_unsure_is_no_label_unless_it_is_named_as_a_class():
    cells, lines = ["yes", "Unsure", "no", "?"], [2, 3, 4, 5]
    assert parse_labels(cells, lines, "f").tolist() == ["yes", None, "no", None]
    assert np.isnan(parse_labels(["1", "unsure", "0"], lines[:3], "f")).tolist() == [0, 1, 0]
    named = parse_labels(cells, lines, "f", classes="no,unsure,yes")
    assert named.tolist() == ["yes", "unsure", "no", None]
