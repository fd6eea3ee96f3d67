"""Tell each field's kind from its name and its values, and tell fields from the keys of rows."""

import logging
import re
import statistics
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pairlens._runtime.errors import InputError
from pairlens._runtime.field_names import Wanted, names_code, names_key
from pairlens.features._records.cells import as_value, is_missing_figure, read_dates, read_quantity

_MOST_VALUES = 2000  # of a side, spread over its rows
_MOST = 0.8  # the share of the values that makes a kind
_LONGEST_NAME = 4  # words, on average
_FEWEST_KEYS = 20
_UUID = re.compile(r"(?i)[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}")
_MONEY = re.compile(r"(?i)price|cost|amount|salary|revenue|total|count$|population")


def _is_codelike(value: str) -> bool:
    words = value.split()
    with_digits = sum(any(map(str.isdigit, word)) for word in words)
    is_address = len(words) == 1 and ("@" in value or "://" in value)
    return is_address or (len(words) <= 4 and 2 * with_digits > len(words) - (len(value) < 12))


def infer_kind(name: str, values: Sequence[str]) -> str:
    """From the distinct values of a field.

    >>> infer_kind("price", ["$5", "12.50"]), infer_kind("x", ["KX-208", "B12"])
    ('number', 'code')
    """
    filled = [value for value in values if value and not is_missing_figure(value)]

    def most(test: Callable[[str], object]) -> bool:
        return sum(bool(test(value)) for value in filled) >= _MOST * len(filled)

    if names_code(name):
        return "code"
    if not filled:
        return "name"
    is_dated = re.search(r"(?i)date|dob|born|birth", name)
    if most(lambda value: (is_dated or not read_quantity(value)) and read_dates(value)):
        return "number" if most(lambda value: len(value) == 4) else "date"
    if most(read_quantity):
        # Postcodes, telephone numbers and bar codes are digits of one length.
        width = statistics.mode(map(len, filled))
        is_fixed = width > 4 and most(lambda value: value.isdigit() and len(value) == width)
        return "code" if is_fixed and not _MONEY.search(name) else "number"
    if most(_is_codelike):
        return "code"
    return "name" if statistics.mean(len(x.split()) for x in filled) <= _LONGEST_NAME else "text"


def _is_key(name: str, a: Sequence[str], b: Sequence[str], records: tuple[int, int]) -> bool:
    """By its name; or as it has one value for each record, and they count or are random.

    `records` says how many distinct records each side has.
    """
    if names_key(name) or names_code(name):
        return names_key(name)
    sides = [set(a), set(b)]
    if min(records) < _FEWEST_KEYS or tuple(map(len, sides)) != records or "" in {*a, *b}:
        return False
    if all(_UUID.fullmatch(value) for value in (*a, *b)):
        return True
    for own in sides:  # 1, 2, 3 or, with gaps where rows are left out
        found = [re.fullmatch(r"(\D{0,8})(\d{1,9})", value) for value in own]
        counts = [int(parts[2]) for parts in found if parts]
        if len(counts) < len(own) or len({parts[1] for parts in found if parts}) > 1:
            return False
        if max(counts) - min(counts) > 3 * len(own) or _MONEY.search(name):
            return False
    return True


def choose_kinds(
    cells: Mapping[str, tuple[Sequence[Any], Sequence[Any]]], wanted: Wanted
) -> dict[str, str]:
    """The kind of each field of `cells`, which has those of a and of b. It logs what it chose."""
    values = {
        name: [list(map(as_value, own[:: 1 + len(own) // _MOST_VALUES])) for own in sides]
        for name, sides in cells.items()
    }
    a, b = (len(set(zip(*(own[side] for own in values.values()), strict=True))) for side in (0, 1))
    keys = [
        name
        for name, own in values.items()
        if name not in wanted.kinds and _is_key(name, own[0], own[1], (a, b))
    ]
    kinds = {
        name: wanted.kinds.get(name) or infer_kind(name, list(dict.fromkeys(own[0] + own[1])))
        for name, own in values.items()
        if name not in keys
    }
    left_out = f" Left out as the keys of rows: {', '.join(keys)}." if keys else ""
    if not kinds:
        raise InputError(f"There is no field to compare.{left_out} Name the fields.")
    if kinds != wanted.kinds:
        chosen = ", ".join(f"{name} ({kind})" for name, kind in kinds.items())
        logging.getLogger("pairlens").info("Fields: %s.%s", chosen, left_out)
    return kinds
