import pytest

from pairlens._lexicon.values import read_value


@pytest.mark.parametrize(
    ("text", "numeral"),
    [
        ("two thirds", 2 / 3),
        ("one-quarter", 0.25),
        ("one and three quarter cups", 1.75),
        ("two third parties", 2),
        ("first half", 1),
        ("twenty third", 23),
    ],
)
def test_a_fraction_in_words_is_one_number(text, numeral):
    assert read_value(text, 0).numeral == pytest.approx(numeral)


@pytest.mark.parametrize(("small", "large"), [("mPa", "MPa"), ("mHz", "MHz"), ("meV", "MeV")])
def test_the_case_of_a_prefix_counts(small, large):
    assert read_value(f"3 {large}", 0).size / read_value(f"3 {small}", 0).size == pytest.approx(1e9)
