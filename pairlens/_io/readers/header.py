"""Finds the header in rows of cells, and the names that it gives the columns."""

import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from pairlens._io.cells import as_number, as_text, is_blank
from pairlens._io.labels import as_label
from pairlens._io.messages import warn
from pairlens._io.names import KNOWN, has_text_pair, name_key
from pairlens._io.readers.records import Options, Record
from pairlens._runtime.errors import InputError

MAX_TITLE_LINES = 30


def has_known_names(cells: Sequence[Any], asked: Sequence[str | int] = ()) -> bool:
    """Whether a row holds usual column names, or ones that the user asked for."""
    keys = [name_key(cell) for cell in cells if _is_name_like(cell)]
    if any(key in keys and not key.isdigit() for key in filter(None, map(name_key, asked))):
        return True
    known = [key for key in keys if key in KNOWN]
    if any(as_number(cell) is not None for cell in cells):
        return len(known) > 2 or has_text_pair(known)
    return len(known) > 1 or (any(len(key) > 1 for key in known) and len(keys) == _filled(cells))


def usual_width(rows: Iterable[Sequence[Any]]) -> int:
    """The most common number of cells; the larger, in a tie."""
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def find_header(good: list[Record], name: str, options: Options, unit: str) -> Record | None:
    """The header among the first sound rows, if there is one."""
    if options.header is False:
        return None
    rows = [record.cells for record in good]
    width = usual_width(rows)
    usual = [cells for cells in rows if len(cells) == width]
    fullest = max(map(_filled, usual))
    # A header that is known to be there may lack a cell for the row numbers.
    narrowest = max(map(extent, usual)) - bool(options.header)
    top = rows[: MAX_TITLE_LINES + 1]
    # A title has fewer cells than the table, or fills only one of them.
    filled = [i for i, cells in enumerate(top) if _filled(cells) >= min(2, fullest)]
    first = next((i for i in filled if len(rows[i]) >= narrowest), 0)
    for i in (i for i in filled if has_known_names(rows[i], options.names)):
        if i <= first or all(_is_title(above, rows[i], rows[i + 1 :]) for above in rows[:i]):
            return good[i]

    is_header, is_sure = (True, True) if options.header else _judge(rows[first], rows[first + 1 :])
    place = f"{name}: {unit} {good[first].line}"
    if not is_sure and not is_header:
        raise InputError(
            f"{place} may be a header or data. Say which with --header or --no-header."
        )
    if not is_sure:  # short names over long texts, or words over numbers
        warn(f"{place} was read as the header. If it is not, use --no-header.")
    return good[first] if is_header else None


def joined_header(header: list[Any], below: list[Record]) -> list[Any] | None:
    """The names that a header gives with the row below it, as "Sentence" over "1" and "2" does.

    Only a header with a gap or a repeat can go on below.
    """
    cells = below[0].cells
    if not (groups := _repeated_groups(header, cells)):
        return None
    both = list(zip(groups, map(as_text, cells), strict=False))
    joined = [upper if upper == lower else f"{upper} {lower}" for upper, lower in both]
    for names in (joined, [lower or upper for upper, lower in both]):
        if has_text_pair(names):
            return names
    return None


def has_second_header(header: list[Any], below: list[Record]) -> bool:
    """Whether the row below a header seems to go on with it, in names that are not usual ones."""
    first, *body = (record.cells for record in below)
    return bool(_repeated_groups(header, first)) and _judge(first, body)[0]


def _repeated_groups(header: list[Any], below: list[Any]) -> list[str]:
    """The name that stands over each column, if one stands over several; or else nothing."""
    groups: list[str] = []
    for cell in header[: max(extent(header), extent(below))]:
        groups.append(as_text(cell).strip() or "".join(groups[-1:]))
    return [] if len(set(groups)) == len(groups) or has_text_pair(header) else groups


def _is_title(cells: list[Any], header: list[Any], body: list[list[Any]]) -> bool:
    """Whether a row above one with usual names is a title rather than data."""
    if len(cells) != len(header) or _filled(cells) < _filled(header):
        return True
    # A full row is data, unless it is prose that was cut at its commas or has a word for a score.
    is_prose = all(as_text(cell).startswith(" ") for cell in cells[1:])
    is_usual = has_text_pair(header) and KNOWN.issuperset(map(name_key, header))
    return is_usual and (is_prose or _heads_numbers(cells, body))


def _judge(cells: list[Any], body: list[list[Any]]) -> tuple[bool, bool]:
    """Whether a row of unknown words is a header, and whether that is sure."""
    if _numbers_its_columns(cells):
        return True, True
    if not all(is_blank(cell) or _is_name_like(cell) for cell in cells):
        is_header = _heads_numbers(cells, body) and not any(
            as_number(cell) is not None or as_text(cell).rstrip().endswith(".") for cell in cells
        )
        return is_header, not is_header
    if _heads_numbers(cells, body):
        return True, True
    columns = [[as_text(row[i]) for row in body if i < len(row)] for i in range(len(cells))]
    if any(as_text(cell) in column for cell, column in zip(cells, columns, strict=True) if cell):
        return False, True
    words = max(len(as_text(cell).split()) for cell in cells)
    usual = max(statistics.median([len(x.split()) for x in column] or [0]) for column in columns)
    if words <= 2 and usual >= words + 2:
        return True, False
    return False, words > 2


def _heads_numbers(cells: list[Any], body: list[list[Any]]) -> bool:
    """Whether a word of the row stands over a column of numbers."""
    for i in (i for i, cell in enumerate(cells) if isinstance(as_label(cell), str)):
        kinds = Counter(type(as_label(row[i])) for row in body if i < len(row))
        if kinds[int] + kinds[float] > 2 * kinds[str]:
            return True
    return False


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
