"""How far two records agree in each field, in a few plain grades that need no training."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA, LCSseq

from pairlens._text.cleaning import clean
from pairlens.features._records import SEPARATOR
from pairlens.features._records.cells import read_dates, read_quantity
from pairlens.features._records.nicknames import are_one_name
from pairlens.features._strings.spellings import split_words

#: The grades of disagreement. "Ann Lee" is PARTLY unlike "Zoe Lee", and WHOLLY unlike "Zoe Fox".
NOT, PARTLY, WHOLLY = 0, 1, 2
MOST_SUPPORT = 2  # words
_SHORTEST_PART = 4  # characters; a shorter word turns up inside others by chance
_LONG_WORD = 8  # characters, from which two typing errors are allowed
_MOST_WORDS = 60  # of a record, among which another spelling of a word is looked for


class Agreement(NamedTuple):
    """Of two records in one field.

    `support` is what speaks for a match: 0 if the value is missing or wholly unlike, 1 for a code,
    a number, a date or one word, and 2 for several words.
    """

    support: int
    disagreement: int


class _Record(NamedTuple):
    values: list[str]
    field_words: list[list[str]]
    words: dict[str, None]  # of all fields, in order
    unspaced: str


@lru_cache(maxsize=1024)
def _read(record: str, n_fields: int) -> _Record:
    values = record.split(SEPARATOR) if record else [""] * n_fields
    field_words = [split_words(clean(value)) for value in values]
    words = [word for own in field_words for word in own]
    return _Record(values, field_words, dict.fromkeys(words), "".join(words))


def _is_variant(word: str, other: str) -> bool:
    """Whether one word is the other misspelt, shortened (J., Intl) or as a nickname."""
    if not (word.isalpha() and other.isalpha()):
        return False
    short, long = sorted((word, other), key=len)
    if long.startswith(short) or are_one_name(short, long):
        return True
    errors = 1 + (len(long) >= _LONG_WORD)
    if len(long) > 2 and OSA.distance(short, long, score_cutoff=errors) <= errors:
        return True
    # A contraction drops vowels. "Mia" is no contraction of "Maria".
    is_contracted = short[0] == long[0] and not set(short[1:]) & set("aeiou")
    return is_contracted and LCSseq.similarity(short, long) == len(short)


def _holds(record: _Record, word: str) -> bool:
    """Whether any field has this very word, perhaps as part of a longer one."""
    return word in record.words or (len(word) >= _SHORTEST_PART and word in record.unspaced)


def _found(words: list[str], rivals: list[str], other: _Record) -> int:
    """How many `words` the other record holds, or has variants of among its `rivals`."""
    rivals, count = rivals[:_MOST_WORDS], 0
    for place, word in enumerate(words):
        if _holds(other, word):
            count += 1
        elif place < _MOST_WORDS:
            count += any(_is_variant(word, rival) for rival in rivals)
    return count


def _of_words(a: _Record, b: _Record, field: int) -> Agreement:
    """Words that only one value has are no disagreement. Words that are replaced are one."""
    first, second = a.field_words[field], b.field_words[field]
    # A word that has its equal is nobody's variant: the L of "L. Lee" does not stand for Lee.
    found_a = _found(first, [word for word in second if word not in first], b)
    found_b = _found(second, [word for word in first if word not in second], a)
    if not (found_a or found_b):
        return Agreement(0, WHOLLY)
    is_replaced = found_a < len(first) and found_b < len(second)
    support = min(max(found_a, found_b), len(first), len(second), MOST_SUPPORT)
    return Agreement(support, PARTLY if is_replaced else NOT)


def _of_codes(a: _Record, b: _Record, field: int) -> int:
    first, second = ("".join(record.field_words[field]) for record in (a, b))
    if first == second or _holds(b, first) or _holds(a, second):
        return NOT
    return PARTLY if OSA.distance(first, second, score_cutoff=1) <= 1 else WHOLLY


def _of_numbers(first: str, second: str) -> int:
    x, y = read_quantity(first), read_quantity(second)
    if not (x and y):
        return NOT if first.lower() == second.lower() else WHOLLY
    if x[0] == y[0]:
        return NOT
    return PARTLY if abs(x[0] - y[0]) <= max(abs(x[0]), abs(y[0])) / 2 else WHOLLY


def _of_dates(first: str, second: str) -> int:
    grades = [NOT if first.lower() == second.lower() else WHOLLY]
    for x in read_dates(first):
        for y in read_dates(second):
            changed = (x.year != y.year) + (x.month != y.month) + (x.day != y.day)
            is_swapped = (x.year, x.month, x.day) == (y.year, y.day, y.month)
            grades.append(min(changed, PARTLY if is_swapped else WHOLLY))
    return min(grades)


def _of_field(a: _Record, b: _Record, field: int, kind: str) -> Agreement:
    first, second = a.field_words[field], b.field_words[field]
    if not (first and second):
        # The value may stand in another field, as a model number does in a title.
        words, other = (first, b) if first else (second, a)
        if kind == "code":
            words = ["".join(words)] if words else []
        if kind in ("number", "date") or not all(_holds(other, word) for word in words):
            return Agreement(0, NOT)
        return Agreement(min(len(words), MOST_SUPPORT), NOT)
    if kind == "code":
        grade = _of_codes(a, b, field)
    elif kind == "number":
        grade = _of_numbers(a.values[field], b.values[field])
    elif kind == "date":
        grade = _of_dates(a.values[field], b.values[field])
    else:
        return _of_words(a, b, field)
    return Agreement(int(grade != WHOLLY), grade)


def agreements(a: str, b: str, kinds: Sequence[str]) -> list[Agreement]:
    """For each field of two records."""
    first, second = _read(a, len(kinds)), _read(b, len(kinds))
    return [_of_field(first, second, field, kind) for field, kind in enumerate(kinds)]
