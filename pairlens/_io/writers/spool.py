"""Holds chunks on disk until the last one has settled each column's type."""

import datetime
import pickle
import re
from collections.abc import Iterator, Mapping
from typing import IO, Any

import numpy as np

from pairlens._io.cells import Column, Columns, as_list, as_text, exact_value, is_float32

_PLAIN_NUMBER = re.compile(r"(?!-0$)-?(?:0|[1-9][0-9]*)(?:\.([0-9]+))?(e[+-][0-9]+)?")
_EXACT_DIGITS = 15  # a float, and so a spreadsheet, holds any number of this many digits
_SHARED_KINDS = {"float int": "float", "date datetime": "datetime"}


class ColumnType:
    """Watches a column's cells go by, then converts them to the one type that fits all.

    `declared` is "text", "infer" for strings that may spell numbers, an Arrow type, or None. "int"
    and "float" settle the type of a column with no values.
    """

    def __init__(self, declared: Any) -> None:
        self.arrow = None if isinstance(declared, str) else declared
        self._declared = declared if isinstance(declared, str) else None
        self.has_nulls, self.longest, self._largest_integer = False, 0, 0
        self._kinds: set[str] = set()
        self._places: set[int] = set()  # after the point, in strings that spell numbers
        self._is_padded = False

    def observe(self, column: Column) -> None:
        """Take note of one chunk's cells."""
        if isinstance(column, np.ndarray) and column.dtype.kind in "biuf":
            kind = type(column.dtype.type().item()).__name__
            self._kinds.add("float32" if is_float32(column) else kind)
        for cell in () if is_float32(column) else as_list(column):
            self.has_nulls |= cell is None or (self._declared == "infer" and cell == "")
            self.longest = max(self.longest, len(as_text(cell)))
            if isinstance(cell, int):
                self._largest_integer = max(self._largest_integer, abs(cell))
            if cell is not None:
                self._kinds.add("text" if type(cell) is str else type(cell).__name__)
            if self._declared == "infer" and cell not in (None, "") and not self._is_number(cell):
                self._declared = None

    def _is_number(self, cell: Any) -> bool:
        if not (match := isinstance(cell, str) and _PLAIN_NUMBER.fullmatch(cell)):
            return False
        fraction, exponent = match.groups("")
        self._places.add(len(fraction or exponent))
        if repr(float(cell)) == cell:
            return True
        self._is_padded |= fraction.endswith("0")
        return not exponent and sum(map(str.isdigit, cell.lstrip("-0."))) <= _EXACT_DIGITS

    @property
    def kind(self) -> str:
        """float32, int, float, bool, date, datetime, time or text; any other name means mixed."""
        if self._declared == "text" or not self._kinds:
            return self._declared if self._declared in ("int", "float") else "text"
        # Beside 1.1, a cell 1.10 is a section number. Beside 1.25, it is a number.
        is_sections = self._is_padded and len(self._places) > 1
        if self._declared == "infer" and self._places and not is_sections:
            return "float" if max(self._places) else "int"
        kinds = " ".join(sorted(self._kinds))
        kind = _SHARED_KINDS.get(kinds, kinds)
        return "mixed" if self._largest_integer >= 2 ** (53 if kind == "float" else 63) else kind

    def convert(self, column: Column) -> Column:
        """One chunk's cells in the settled type, with None for nulls. float32 stays an array."""
        if (kind := self.kind) == "float32":
            return column
        cells = as_list(column)
        if self._declared == "infer" and kind in ("int", "float"):
            return [(int if kind == "int" else float)(x) if x else None for x in cells]
        if kind == "datetime" and "date" in self._kinds:
            return [x and datetime.datetime.fromisoformat(x.isoformat()) for x in cells]
        return [None if x is None else as_text(x) for x in cells] if kind == "text" else cells


class Spool:
    """Chunks in a nameless temporary file, which only this process writes and reads."""

    def __init__(self, file: IO[bytes], declared: Mapping[str, Any]) -> None:
        self._file, self._declared = file, declared
        self.columns: dict[str, ColumnType] = {}
        self.heights: list[int] = []  # of the chunks

    def add(self, chunk: Columns) -> None:
        """Keep one chunk."""
        chunk = {
            name: list(map(exact_value, column)) if isinstance(column, list) else column
            for name, column in chunk.items()
        }
        for name, column in chunk.items():
            self.columns.setdefault(name, ColumnType(self._declared.get(name))).observe(column)
        pickle.dump(chunk, self._file, pickle.HIGHEST_PROTOCOL)
        self.heights.append(len(next(iter(chunk.values()), [])))

    def chunks(self, names: list[str] | None = None) -> Iterator[list[Column]]:
        """Replay these columns, or all, in their settled types."""
        self._file.seek(0)
        for chunk in (pickle.load(self._file) for _ in self.heights):
            yield [self.columns[name].convert(chunk[name]) for name in names or self.columns]
