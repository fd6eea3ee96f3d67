"""Writes JSON Lines: one object for each row."""

import json
import math
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from pairlens._io.cells import as_text
from pairlens._io.writers.column_types import as_list
from pairlens._io.writers.floats import column_runs, float_rows
from pairlens._io.writers.spool import Spool

_ENCODER = json.JSONEncoder(ensure_ascii=False, default=as_text)
# Legal inside JSON strings, but some programs end a line at them.
_LINE_BREAKS = {"\x85": "\\u0085", "\u2028": "\\u2028", "\u2029": "\\u2029"}


def write_json_lines(spool: Spool, emit: Callable[[str], object]) -> None:
    """Write every row. NaN and infinity, which JSON lacks, become null."""
    for chunk in spool.chunks():
        parts = []
        for is_block, names in column_runs(chunk):
            keys = [_ENCODER.encode(name) + ": " for name in names]
            if is_block:
                template = ", ".join(key.replace("%", "%%") + "%s" for key in keys)
                rows = float_rows(chunk, names, ",")
                parts.append([template % tuple(row.split(",")) for row in rows])
                continue
            for key, name in zip(keys, names, strict=True):
                parts.append([key + _spell(cell) for cell in as_list(chunk[name])])
        text = "".join("{" + ", ".join(row) + "}\n" for row in zip(*parts, strict=True))
        for character, escape in _LINE_BREAKS.items():
            text = text.replace(character, escape)
        emit(text)


def _spell(cell: Any) -> str:
    return str(cell) if isinstance(cell, Decimal) else _ENCODER.encode(_finite(cell))


def _finite(cell: Any) -> Any:
    if isinstance(cell, list | tuple):
        return [_finite(item) for item in cell]
    if isinstance(cell, dict):
        return {key: _finite(item) for key, item in cell.items()}
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell
