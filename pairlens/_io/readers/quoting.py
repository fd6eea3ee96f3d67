"""Splits lines into cells, whether their quotes are markup or part of the text."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pairlens._io.cells import has_surrogate
from pairlens._io.formulas import unescape_formula
from pairlens._io.limits import MAX_LINE_CHARACTERS
from pairlens._io.readers.decoding import UNDECODABLE
from pairlens._io.readers.records import Record

# Stands in for the delimiter of a file with one column; decoding never yields it.
NO_DELIMITER = "\ud800"

_BAD_QUOTES = 'a quote is not closed, or one inside quotes is not doubled ("")'
# Unclosed quotes make lines be read again. This bounds the repeats for each row.
_LOOKAHEAD_LINES = 30_000
_LOOKAHEAD_EARNED = 20


@dataclass
class Splitter:
    """Splits one file, and learns from each row how the file uses quotes.

    Comma and semicolon files follow RFC 4180. Other files often have no quoting at all, so
    there a quote is markup only if it is well formed and leaves the row its usual width.
    """

    delimiter: str
    width: int | None = None
    space_follows: bool = False
    rows_with_bare_quotes: int = 0
    rows_with_markup: int = 0

    def records(self, lines: Iterable[str], first_line: int = 1) -> Iterator[Record]:
        """Yield a record for each row, the empty ones too."""
        feed = _Feed(iter(lines))
        number = first_line
        while line := feed.start_row():
            cells = self._split(line, feed)
            text = line if len(feed.row) == 1 else "".join(feed.row)
            if isinstance(cells, str):
                yield Record(number, [], cells)
            elif has_surrogate(text):
                yield Record(number, [], UNDECODABLE)
            else:
                yield Record(number, list(map(unescape_formula, cells)) if "'" in text else cells)
            number += len(feed.row)

    def _split(self, line: str, feed: "_Feed") -> list[str] | str:
        """The cells of the row that starts with `line`, or what is wrong with it."""
        plain = line.rstrip("\r\n").split(self.delimiter)
        if self.space_follows:
            plain = [cell.lstrip(" ") for cell in plain]
        if '"' not in line or self.rows_with_bare_quotes > 10 * self.rows_with_markup:
            return plain
        parsed = self._parse(feed)
        if self.delimiter in ",;":
            if isinstance(parsed, list) and not self._swallows_rows(parsed, plain, feed.row):
                return parsed
            feed.keep_first_line()
            if all(map(_has_only_typed_quotes, plain)):
                return plain
            return parsed if isinstance(parsed, str) else _BAD_QUOTES
        if isinstance(parsed, str) or self._swallows_rows(parsed, plain, feed.row):
            feed.keep_first_line()
            self.rows_with_bare_quotes += 1
            return plain
        if len(parsed) != len(plain) or len(feed.row) > 1 or _shows_markup(parsed, plain):
            self.rows_with_markup += 1
        elif any('"' in cell for cell in parsed):
            self.rows_with_bare_quotes += 1
            return parsed if self.rows_with_markup else plain
        return parsed

    def _parse(self, feed: "_Feed") -> list[str] | str:
        problem = _BAD_QUOTES
        # R and some databases write \" for a quote.
        for escape in (None, "\\") if '\\"' in feed.row[0] else (None,):
            feed.keep_first_line()
            reader = csv.reader(
                feed.row_lines(),
                delimiter=self.delimiter,
                skipinitialspace=self.space_follows,
                escapechar=escape,
                strict=True,
            )
            try:
                return next(reader)
            except csv.Error as error:
                if "field limit" in str(error):
                    limit = csv.field_size_limit()
                    problem = f"a quote is not closed, or a cell has over {limit:,} characters"
        return problem

    def _swallows_rows(self, parsed: list[str], plain: list[str], lines: list[str]) -> bool:
        """Whether two stray quotes happen to enclose delimiters or whole rows."""
        width = self.width or len(parsed)
        if len(parsed) < width <= len(plain):
            return len(lines) > 1 or self.delimiter not in ",;"
        if len(lines) == 1 or width == 1 or self.delimiter in ",;" or self.rows_with_markup:
            return False
        rows = [line.rstrip("\r\n").split(self.delimiter) for line in lines if line.strip()]
        # A quote that stands alone in a cell is markup, not a text.
        return all(len(row) >= width and '"' not in row for row in rows)


def _has_only_typed_quotes(cell: str) -> bool:
    """Whether a cell is like `"Stop" he said`, which is no attempt at quoting the cell."""
    if cell.startswith('"'):
        return cell.count('"') % 2 == 0 and not cell.endswith('"')
    return cell.count('"') % 2 == 0 or not cell.endswith('"')


def _shows_markup(parsed: list[str], plain: list[str]) -> bool:
    quoted = [cell for cell, raw in zip(parsed, plain, strict=True) if cell != raw]
    return len(quoted) == len(plain) > 2 or any('"' in cell for cell in quoted)


class _Feed:
    """Lines that can be put back when a quote turns out not to span them."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._returned: deque[str] = deque()
        self._lookahead = _LOOKAHEAD_LINES
        self.row: list[str] = []

    def start_row(self) -> str:
        self._lookahead = min(self._lookahead + _LOOKAHEAD_EARNED, _LOOKAHEAD_LINES)
        self.row = [self._next()]
        return self.row[0]

    def row_lines(self) -> Iterator[str]:
        yield self.row[0]
        size = len(self.row[0])
        while size <= MAX_LINE_CHARACTERS and len(self.row) <= self._lookahead:
            if not (line := self._next()):
                return
            self.row.append(line)
            size += len(line)
            yield line

    def keep_first_line(self) -> None:
        self._lookahead -= len(self.row) - 1
        self._returned.extendleft(reversed(self.row[1:]))
        del self.row[1:]

    def _next(self) -> str:
        return self._returned.popleft() if self._returned else next(self._lines, "")
