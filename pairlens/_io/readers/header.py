"""Finds the header in rows of cells, and the names that it gives the columns."""

import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from pairlens._io.cells import as_number, as_text, is_blank
from pairlens._io.labels import as_label
from pairlens._io.messages import warn
from pairlens._io.names import KNOWN, TEXT_PAIRS, name_key
from pairlens._io.readers.records import Options, Record

MAX_TITLE_LINES = 30


def has_known_names(cells: Sequence[Any], asked: Sequence[str] = ()) -> bool:
    """Whether a row holds usual column names, or ones that the user asked for."""
    keys = [name_key(cell) for cell in cells if _is_name_like(cell)]
    if any(key and key in keys for key in map(name_key, asked)):
        return True
    known = [key for key in keys if key in KNOWN]
    if any(as_number(cell) is not None for cell in cells):
        return len(known) > 2 or any(len(a) > 1 and {a, b} <= {*known} for a, b in TEXT_PAIRS)
    if len(known) > 1:
        return True
    return any(len(key) > 1 for key in known) and len(keys) == _filled(cells)


def usual_width(rows: Iterable[Sequence[Any]]) -> int:
    """The most common number of cells; the larger, in a tie."""
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def find_header(good: list[Record], name: str, options: Options, unit: str) -> Record | None:
    """The header among the first sound rows, if there is one. A doubtful choice is warned of."""
    if options.header is False:
        return None
    width = usual_width(record.cells for record in good)
    usual = [record.cells for record in good if len(record.cells) == width]
    fullest = max(map(_filled, usual))
    # A header that is known to be there may lack a cell for the row numbers.
    narrowest = max(map(extent, usual)) - bool(options.header)
    top = good[: MAX_TITLE_LINES + 1]
    # A title has fewer cells than the table, or fills only one of them.
    first = next(
        (
            index
            for index, record in enumerate(top)
            if len(record.cells) >= narrowest and _filled(record.cells) >= min(2, fullest)
        ),
        0,
    )
    for index, record in enumerate(top):
        cells = record.cells
        if _filled(cells) < min(2, fullest) or not has_known_names(cells, options.names):
            continue
        if index <= first or all(_is_title(above.cells, cells) for above in top[:index]):
            return record

    candidate, body = top[first], [record.cells for record in good[first + 1 :]]
    if options.header:
        return candidate
    is_header, is_sure = _judge(candidate.cells, body)
    if not is_sure:
        taken, flag = ("the header", "--no-header") if is_header else ("data", "--header")
        warn(f"{name}: {unit} {candidate.line} was read as {taken}. If it is not, use {flag}.")
    return candidate if is_header else None


def _is_title(cells: list[Any], header: list[Any]) -> bool:
    """Whether a row above one with usual names is a title rather than data."""
    if len(cells) != len(header) or _filled(cells) < _filled(header):
        return True
    # A title with commas can fill the row. Only the names of both texts outweigh that.
    keys = set(map(name_key, header))
    return any(len(a) > 1 and {a, b} <= keys for a, b in TEXT_PAIRS) and all(
        key in KNOWN for key in keys
    )


def _judge(cells: list[Any], body: list[list[Any]]) -> tuple[bool, bool]:
    """Whether a row of unknown words is a header, and whether that is sure."""
    if _numbers_its_columns(cells):
        return True, True
    if not all(is_blank(cell) or _is_name_like(cell) for cell in cells):
        is_header = any(_heads_numbers(cells, body, i) for i in range(len(cells))) and not any(
            as_number(cell) is not None or as_text(cell).rstrip().endswith(".") for cell in cells
        )
        return is_header, not is_header
    if any(_heads_numbers(cells, body, i) for i in range(len(cells))):
        return True, True
    columns = [[as_text(row[i]) for row in body if i < len(row)] for i in range(len(cells))]
    if any(as_text(cell) in column for cell, column in zip(cells, columns, strict=True) if cell):
        return False, True
    words = max(len(as_text(cell).split()) for cell in cells)
    usual = max(statistics.median([len(x.split()) for x in column] or [0]) for column in columns)
    if words <= 2 and usual >= words + 2:
        return True, False
    return False, words > 2


def _heads_numbers(cells: list[Any], body: list[list[Any]], index: int) -> bool:
    labels = [as_label(row[index]) for row in body if index < len(row)]
    numbers = sum(isinstance(label, int | float) for label in labels)
    words = sum(isinstance(label, str) for label in labels)
    return isinstance(as_label(cells[index]), str) and numbers > 2 * words


def _numbers_its_columns(cells: list[Any]) -> bool:
    """Whether a row is 0, 1, 2, as pandas heads columns without names."""
    filled = [as_text(cell) for cell in cells if not is_blank(cell)]
    return len(filled) > 1 and filled == [str(i) for i in range(len(filled))]


def _is_name_like(cell: Any) -> bool:
    if not isinstance(cell, str) or is_blank(cell) or len(cell) > 60:
        return False
    is_sentence = len(cell.split()) > 4 or cell.rstrip().endswith((".", "!", "?"))
    return not is_sentence and as_number(cell) is None


def _filled(cells: Sequence[Any]) -> int:
    return sum(not is_blank(cell) for cell in cells)


def extent(cells: Sequence[Any]) -> int:
    """The number of cells up to the last that is not blank."""
    return max((i for i, cell in enumerate(cells, 1) if not is_blank(cell)), default=0)


def column_names(header: list[Any] | None, body: list[list[Any]]) -> list[Any]:
    """One name for each column, blank where it has none, without empty columns at the end."""
    if header is None:
        width = usual_width(body)
        used = max(extent(row) for row in body if len(row) == width)
        return [""] * min(width, max(used, 2))
    if _numbers_its_columns(header):
        return [""] * len(header)
    # R heads the row numbers with no cell at all.
    numbered = (row[0] == str(i) and len(row) == len(header) + 1 for i, row in enumerate(body, 1))
    if len(body) > 1 and all(numbered) and any(extent(row) > len(header) for row in body):
        return ["", *header]
    if usual_width(body) < len(header):
        return header[: extent(header)]
    return header[: max(extent(row[: len(header)]) for row in [header, *body])]
