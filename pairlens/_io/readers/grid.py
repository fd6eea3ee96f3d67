"""Makes a table of rows of cells, holding the rows below the header to its width."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from pairlens._io.cells import as_text, is_blank
from pairlens._io.messages import counted
from pairlens._io.readers.header import (
    column_names,
    extent,
    find_header,
    has_second_header,
    joined_header,
)
from pairlens._io.readers.records import Content, Options, Record, check_width, take_sample
from pairlens._runtime.errors import InputError

# Excel can save a whole sheet of empty rows, and a sheet has 1,048,576.
_MAX_EMPTY_ROWS = 1_100_000
_STSB_COLUMNS = ["genre", "file", "year", "id", "score", "sentence1", "sentence2"]
# Only some of its rows say where their two sentences come from.
_STSB_SOURCES = ["source1", "source2"]
_STSB_START = re.compile(r"(main-\w.*|captions?|news|forums?)\t.*\t20\d\d.*\t\d+")


def read_grid(records: Iterable[Record], name: str, options: Options, unit: str) -> Content:
    """Make a table of rows that may start with title lines and a header."""
    empty: deque[int] = deque(maxlen=None if options.is_list else 0)
    rest = without_empty_rows(records, name, unit, empty)
    sample = take_sample(rest)
    good = [record for record in sample if not record.problem]
    if not good:
        return Content([], chain(sample, rest), unit)
    check_width(name, max(len(record.cells) for record in good))

    header = find_header(good, name, options, unit)
    start = sample.index(header) + 1 if header else 0
    below = [record for record in sample[start:] if not record.problem]
    titles, cells = max(start - 1, 0), header.cells if header else None
    if cells and below and (joined := joined_header(cells, below)):
        cells, start = joined, sample.index(below.pop(0)) + 1
    elif cells and below and not options.header and has_second_header(cells, below):
        problem = "it seems to be a second header (if it is data, add --header)"
        place = sample.index(below.pop(0))
        sample[place] = sample[place]._replace(problem=problem)
    body = [record.cells for record in below]
    names = column_names(cells, body)
    required = len(names)
    if required == len(_STSB_COLUMNS) and _is_stsb(body):
        names = (names if header else _STSB_COLUMNS) + _STSB_SOURCES
    elif not header and required == len(_STSB_COLUMNS + _STSB_SOURCES) and _is_stsb(body):
        names, required = _STSB_COLUMNS + _STSB_SOURCES, len(_STSB_COLUMNS)
    rows = _fitted(chain(sample[start:], rest), names, required)
    if len(names) == 1:
        rows = _with_empty_rows(rows, empty, header.line if header else 0)
    return Content(names, rows, unit, has_header=bool(header), title_lines=titles)


def _with_empty_rows(records: Iterable[Record], empty: deque[int], after: int) -> Iterator[Record]:
    for record in records:
        while empty and empty[0] < record.line:
            if (line := empty.popleft()) > after:
                yield Record(line, [""])
        yield record


def without_empty_rows(
    records: Iterable[Record], name: str, unit: str, empty: deque[int]
) -> Iterator[Record]:
    """The lines of those left out go into `empty`."""
    run = 0
    for record in records:
        if record.problem or not all(map(is_blank, record.cells)):
            run = 0
            yield record
        elif (run := run + 1) > _MAX_EMPTY_ROWS:
            raise InputError(f"{name}, {unit} {record.line}: {run:,} rows are empty. Remove them.")
        else:
            empty.append(record.line)


def _is_stsb(body: list[list[Any]]) -> bool:
    starts = ("\t".join(map(as_text, row[:4])) for row in body if len(row) >= len(_STSB_COLUMNS))
    return sum(bool(_STSB_START.fullmatch(start)) for start in starts) > len(body) / 2


def _fitted(records: Iterable[Record], names: list[Any], required: int) -> Iterator[Record]:
    width = len(names)
    for line, cells, problem in records:
        if problem:
            yield Record(line, [], problem)
        elif len(cells) < required or (len(cells) > width and extent(cells) > width):
            problem = f"it has {counted(len(cells), 'cell')}, not {required}"
            if len(cells) > width:
                problem += "; a text that holds the delimiter needs quotes around it"
            yield Record(line, [], problem)
        elif width > 2 and cells[1:width] == names[1:] and any(names[1:]):
            yield Record(line, [], "it repeats the header")
        else:
            yield Record(line, cells[:width] + [""] * (width - len(cells)))
