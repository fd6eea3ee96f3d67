"""Writes CSV and TSV as the chunks arrive."""

import re
from collections.abc import Callable
from typing import Any

from pairlens._io.cells import as_text
from pairlens._io.formulas import escape_formula
from pairlens._io.writers.column_types import Chunk, as_list
from pairlens._io.writers.floats import column_runs, float_rows


class DelimitedWriter:
    """Writes a header and then rows, with quotes as in RFC 4180."""

    def __init__(self, emit: Callable[[str], object], delimiter: str, *, raw: bool) -> None:
        self._emit = emit
        self._delimiter = delimiter
        self._raw = raw
        # A spreadsheet may split at any of these, whatever the file's own delimiter is.
        self._special = re.compile(r'[",;\t\r\n]|^ ' if delimiter == "," else r'["\t\r\n]')
        self._has_header = False

    def __call__(self, chunk: Chunk) -> None:
        if not self._has_header:
            self._has_header = True
            self._emit(self._delimiter.join(map(self._cell, chunk)) + "\n")
        parts: list[list[str]] = []
        for is_block, names in column_runs(chunk):
            if is_block:
                parts.append(float_rows(chunk, names, self._delimiter))
            else:
                parts.extend(list(map(self._cell, as_list(chunk[name]))) for name in names)
        self._emit("".join(self._delimiter.join(row) + "\n" for row in zip(*parts, strict=True)))

    def _cell(self, cell: Any) -> str:
        text = as_text(cell)
        if isinstance(cell, int | float):
            return text
        if not self._raw:
            text = escape_formula(text)
        return '"' + text.replace('"', '""') + '"' if self._special.search(text) else text
