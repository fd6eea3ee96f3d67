"""The value of a number written in digits or in words."""

import math
import re
from collections.abc import Sequence

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_SCALES |= {"trillion": 1e12}
SCALE_LETTERS = {"k": 1e3, "mn": 1e6, "mln": 1e6, "bn": 1e9, "bln": 1e9}  # only after digits
NUMBER_WORDS: dict[str, float] = {
    **{word: n for n, word in enumerate(_SMALL.split())},
    **{word: 10 * n for n, word in enumerate(_TENS.split(), 2)},
    **{word: n for n, word in enumerate(_ORDINALS.split(), 1)},
    **_SCALES,
    **{"thirtieth": 30, "half": 0.5, "twice": 2},
}
_DECIMAL = re.compile(r"([-+]?)([\d,]{0,30}\.?\d{1,30})(?:st|nd|rd|th|:00)?", re.ASCII)
_SPELLINGS = (  # of digits; each with what parts the thousands, and the decimal sign
    (re.compile(r"\d*\.?\d+", re.ASCII), "", "."),
    (re.compile(r"[1-9]\d{0,2}(?:(?:,\d\d)*[,' ]\d{3})+(?:\.\d+)?", re.ASCII), ",' ", "."),
    (re.compile(r"(?:\d+|[1-9]\d{0,2}(?:[. ]\d{3})+)(?:,\d+)?", re.ASCII), ". ", ","),
)
_MOST_DIGITS = 15
_FRACTION = re.compile(r"(\d{1,2})/([1-9]\d?)", re.ASCII)


def read_digits(digits: str) -> float:
    """The value of a number in digits, or NaN. A comma parts thousands where it can.

    >>> read_digits("1,200"), read_digits("12,5"), read_digits("1.299,50")
    (1200.0, 12.5, 1299.5)
    """
    for spelling, thousands, point in _SPELLINGS:
        if spelling.fullmatch(digits):
            return float(digits.translate(dict.fromkeys(map(ord, thousands))).replace(point, "."))
    return math.nan


def word_value(word: str) -> float:
    """The value of one lower-case word, or NaN.

    >>> word_value("1,200.50"), word_value("thirty"), word_value("3rd"), word_value("3/4")
    (1200.5, 30.0, 3.0, 0.75)
    """
    if word.isalpha():
        return float(NUMBER_WORDS.get(word, math.nan))
    if len(word) <= _MOST_DIGITS and word.isascii() and word.isdigit():
        return float(word)
    # A float cannot tell two longer numbers apart, and those are codes, not amounts.
    if (match := _DECIMAL.fullmatch(word)) and sum(map(str.isdigit, word)) <= _MOST_DIGITS:
        return read_digits(match[2]) * (-1 if match[1] == "-" else 1)
    if match := _FRACTION.fullmatch(word):
        return int(match[1]) / int(match[2])
    return math.nan


def read_number(words: Sequence[str]) -> tuple[float, int]:
    """The value of the number that `words` start with, and how many words it takes.

    >>> read_number(["two", "hundred", "and", "forty", "five", "days"])
    (245.0, 5)
    """
    done, group, taken = 0.0, word_value(words[0]), 1
    room = _room_after(words[0], group)  # a word must be below this to be added
    if group >= 1000 and words[0] in _SCALES:
        done, group = group, 0.0
    for place, word in enumerate(words[1:], 2):
        if word in SCALE_LETTERS and place == 2 and not words[0].isalpha():
            return _tidy(group * SCALE_LETTERS[word]), place
        if word == "and" and room >= 100:
            continue
        value = word_value(word)
        if word in _SCALES and place == taken + 1 and 0 < group < max(value, 100):
            group *= value
            if value >= 1000:
                done, group = done + group, 0.0
        elif word.isalpha() and word not in _SCALES and 1 <= value < room and word != "twice":
            group += value
        else:
            break
        taken, room = place, _room_after(word, value)
    return _tidy(done + group), taken


def _tidy(value: float) -> float:
    """Without the error of a product: 1.1 million is 1100000."""
    return float(f"{value:.15g}")


def _room_after(word: str, value: float) -> float:
    if word in _SCALES:
        return value if value >= 100 else 0
    return 10 if word.isalpha() and value >= 20 else 0
