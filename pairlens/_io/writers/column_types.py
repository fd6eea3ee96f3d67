"""Settles the type of an output column from all its cells."""

import datetime
import re
from typing import Any, Literal

import numpy as np

from pairlens._io.cells import as_text

Column = list[Any] | np.ndarray
Chunk = dict[str, Column]
Kind = Literal["float32", "int", "float", "bool", "date", "datetime", "time", "text", "mixed"]

_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.([0-9]+))?(e[+-][0-9]+)?")
# A float, and so a spreadsheet, holds any number of this many digits exactly.
_EXACT_DIGITS = 15
_KINDS: dict[frozenset[type], Kind] = {
    frozenset({str}): "text",
    frozenset({int}): "int",
    frozenset({float}): "float",
    frozenset({int, float}): "float",
    frozenset({bool}): "bool",
    frozenset({datetime.date}): "date",
    frozenset({datetime.datetime}): "datetime",
    frozenset({datetime.date, datetime.datetime}): "datetime",
    frozenset({datetime.time}): "time",
}


def is_float32(column: Column) -> bool:
    """Whether a column is a float32 array, as features are."""
    return isinstance(column, np.ndarray) and column.dtype == np.float32


def as_list(column: Column) -> list[Any]:
    """A column as plain Python values. A float32 becomes the float with its shortest digits."""
    if isinstance(column, np.ndarray):
        if is_float32(column):
            return [float(digits) for digits in column.astype(str).tolist()]
        if column.dtype != object:
            return list(column.tolist())
    return [cell.item() if isinstance(cell, np.generic) else cell for cell in column]


class ColumnType:
    """Watches a column's cells go by, then converts them to the one type that fits all.

    `declared` is "text", "infer" for strings that may spell numbers, an Arrow type, or None. "int"
    and "float" settle the type of a column with no values.
    """

    def __init__(self, declared: Any = None) -> None:
        is_named = declared is None or isinstance(declared, str)
        self.arrow = None if is_named else declared
        self.dtype: np.dtype[Any] | None = None
        self.has_nulls = False
        self.longest = 0
        self._is_text = is_named and declared == "text"
        self._may_be_numbers = is_named and declared == "infer"
        self._if_empty: Kind = declared if is_named and declared in ("int", "float") else "text"
        self._types: set[type] = set()
        self._largest_integer = 0
        self._decimal_places: set[int] = set()
        self._is_padded = False

    def observe(self, column: Column) -> None:
        """Take note of one chunk's cells."""
        if isinstance(column, np.ndarray) and column.dtype.kind in "biuf":
            dtype = column.dtype
            self.dtype = dtype if self.dtype is None else np.promote_types(self.dtype, dtype)
            if is_float32(column):
                return
        cells = [cell for cell in as_list(column) if cell is not None]
        self.has_nulls |= len(cells) < len(column)
        self._types.update(map(type, cells))
        self.longest = max([self.longest, *(len(as_text(cell)) for cell in cells)])
        integers = (abs(cell) for cell in cells if type(cell) is int)
        self._largest_integer = max([self._largest_integer, *integers])
        if self._may_be_numbers:
            self._may_be_numbers = all(map(self._note_spelling, cells))

    def _note_spelling(self, cell: Any) -> bool:
        if cell == "":
            self.has_nulls = True
            return True
        match = _PLAIN_NUMBER.fullmatch(cell) if isinstance(cell, str) else None
        if match is None or cell == "-0":
            return False
        fraction, exponent = match.groups()
        self._decimal_places.add(len(fraction or exponent or ""))
        if repr(float(cell)) == cell:
            return True
        self._is_padded |= fraction is not None and fraction.endswith("0")
        return not exponent and sum(map(str.isdigit, cell.lstrip("-0."))) <= _EXACT_DIGITS

    @property
    def kind(self) -> Kind:
        """The type that fits every cell seen."""
        if self._is_text:
            return "text"
        if self.dtype is not None and not self._types:
            if self.dtype == np.float32:
                return "float32"
            return "float" if self.dtype.kind == "f" else "bool" if self.dtype == bool else "int"
        if self._spells_numbers:
            return "float" if max(self._decimal_places) else "int"
        if not self._types:
            return self._if_empty
        kind = _KINDS.get(frozenset(self._types), "mixed")
        return "mixed" if self._largest_integer >= 2 ** (53 if kind == "float" else 63) else kind

    @property
    def _spells_numbers(self) -> bool:
        # Beside 1.1, a cell 1.10 is a section number. Beside 1.25, it is a number.
        places = self._decimal_places
        return self._may_be_numbers and bool(places) and not (self._is_padded and len(places) > 1)

    def convert(self, column: Column) -> list[Any]:
        """One chunk's cells in the settled type, with None for nulls."""
        cells, kind = as_list(column), self.kind
        if self._spells_numbers:
            number = int if kind == "int" else float
            return [number(cell) if cell else None for cell in cells]
        if self._is_text:
            return [None if cell is None else as_text(cell) for cell in cells]
        if kind == "datetime":
            midnight = datetime.time()
            return [
                datetime.datetime.combine(cell, midnight) if type(cell) is datetime.date else cell
                for cell in cells
            ]
        return cells
