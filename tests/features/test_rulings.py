import pytest
from hypothesis import given
from hypothesis import strategies as st

from pairlens.features._answers.formulas import are_equal, read_formulas
from pairlens.features._answers.rulings import OPEN, RIGHT, WRONG, read_rows

OPTIONS = "Which is a bird? A) wren B) trout C) newt"
SIGNS = [*"xye1290.,()[]{}+-*/^!|=<√π ", "\\frac", "sin", "exp"]


@pytest.mark.parametrize(
    ("reference", "answer", "question", "ruling"),
    [
        ("A", "The wren.", OPTIONS, RIGHT),
        ("A", "A trout.", OPTIONS, WRONG),
        ("wren", "The first one.", OPTIONS, RIGHT),
        ("A", "A is tempting, but I say C.", OPTIONS, WRONG),
        ("No", "The earth is not flat.", "Is the earth flat?", RIGHT),
        ("No", "There is no doubt that the earth is flat.", "Is the earth flat?", WRONG),
        ("12", "3 x 4 = 12, and 12 + 1 = 13.", "", WRONG),
        ("3.14", "3.14159", "", RIGHT),
        ("3.14", "3.146", "", WRONG),
        ("4 mT", "4 MT", "", WRONG),
        ("9.8 m/s^2", "9.8 m/s", "", WRONG),
        ("-40 °C", "minus 40 degrees Celsius", "", RIGHT),
        ("\\frac{1}{2}", "one half", "", RIGHT),
        ("Oslo", "I cannot tell whether it is Oslo.", "", WRONG),
        ("Oslo", "I cannot draw a map, but it is Oslo.", "", OPEN),
        ("I Don't Know", "The song is I Don't Know.", "", OPEN),
    ],
)
def test_a_rule_decides_only_what_is_certain(reference, answer, question, ruling):
    assert read_rows([(reference, answer, question)])[0].ruling == ruling


@pytest.mark.parametrize(
    ("one", "other", "are_same"),
    [
        ("(x+1)(x-1)", "x^2 - 1", True),
        ("sin^2 x", "x", False),
        ("\\sqrt[3]{8}", "2", True),
        ("2x + 2y = 4", "x + y = 2", True),
        ("x < 3", "-x < -3", False),
        ("|x|", "x", False),
        ("a - b", "b - a", False),
    ],
)
def test_formulas_are_equal_by_their_values(one, other, are_same):
    found = [are_equal(x, y) for x in read_formulas(one) for y in read_formulas(other)]
    assert any(found) == are_same


@pytest.mark.parametrize(
    "text",
    [
        "9^9^9^9",
        "99999!",
        "exp(exp(exp(9)))",
        "1e99999",
        "(" * 95 + "1",
        "1+" * 200,
        "x.real",
        "1/0",
    ],
)
def test_what_is_too_large_or_no_arithmetic_is_no_formula(text):
    assert read_formulas(text) == ()


@given(st.lists(st.sampled_from(SIGNS), max_size=14).map("".join))
def test_any_signs_are_read_without_an_error_and_a_formula_equals_itself(text):
    assert all(are_equal(formula, formula) for formula in read_formulas(text))
