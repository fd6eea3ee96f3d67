"""Reads CSV, TSV and their kin: finds the delimiter, and tells quoting from quotes in the text."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, dropwhile, islice, takewhile, tee

from pairlens._io.cells import as_number, has_surrogate, unescape_formula
from pairlens._io.names import KNOWN, SINGLE_TEXTS, name_key
from pairlens._io.readers.grid import read_grid
from pairlens._io.readers.header import MAX_TITLE_LINES, has_known_names, usual_width
from pairlens._io.readers.records import Content, Options, Record, Unskippable, take_sample
from pairlens._io.readers.source import MAX_LINE_CHARACTERS, UNDECODABLE, Source
from pairlens._runtime.errors import InputError

_NONE = "\ud800"  # the delimiter of a file with one column; decoding never yields it
_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "bar": "|", "pipe": "|"}
# The rarer a character is in prose, the fewer even rows it needs to be taken for the delimiter.
_HEAD_START = {"\t": 0.45, ";": 0.15, "|": 0.15, ",": 0.0}
_BAD_QUOTES = 'a quote is not closed, or one inside quotes is not doubled ("")'
_MOST_CELL_CHARACTERS = MAX_LINE_CHARACTERS
_ENDLESS = Unskippable(
    f"{_BAD_QUOTES}, or a quoted cell has over {_MOST_CELL_CHARACTERS:,} characters. "
    "Correct the row: it cannot be skipped, as its end cannot be told"
)
# An unclosed quote makes lines be read again. Each row earns a few such lines, up to a most.
_MOST_LOOKAHEAD, _LOOKAHEAD_EARNED = 200_000, 20


def read_delimited(lines: Iterator[str], source: Source, options: Options) -> Content:
    """Read lines of delimited text. Every cell is a string."""
    csv.field_size_limit(
        max(csv.field_size_limit(), _MOST_CELL_CHARACTERS)
    )  # no reader has its own
    sample = take_sample(lines, 5_000)
    declared = re.fullmatch(r'"?sep=([^"\r\n])"?[,;\t]*\s*', sample[0], re.I) if sample else None
    sample = sample[1:] if declared else sample
    if (given := options.delimiter) is None:
        delimiter = declared[1] if declared else _find_delimiter(sample, source.extension, options)
    else:
        delimiter = (_NAMES | {"none": _NONE}).get(given.lower(), given)
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise InputError(
            f"--delimiter takes one character, or tab, comma, semicolon, bar or none: {given!r}."
        )
    seconds = [cell for row in _Dialect(delimiter).first_rows(sample) for cell in row[1:2] if cell]
    spaced = delimiter in ",;|" and len(seconds) > 1 and all(cell[0] == " " for cell in seconds)
    width = usual_width(filter(None, _Dialect(delimiter, spaced).first_rows(sample)))
    dialect = _Dialect(delimiter, spaced, width)
    dialect.learn_quoting(sample)
    records = dialect.records(chain(sample, lines), 2 if declared else 1)
    content = read_grid(records, source.title, options, "line")
    content.types = ["infer"] * len(content.header)
    return content


def _find_delimiter(sample: list[str], extension: str, options: Options) -> str:
    scores = {}
    for delimiter in filter("".join(sample).__contains__, _HEAD_START):
        rows = _Dialect(delimiter).first_rows(sample)
        top = rows[: MAX_TITLE_LINES + 1]
        headers = [row for row in top if len(row) > 1 and has_known_names(row, options.names)]
        named = max((1 + len(KNOWN.intersection(map(name_key, x))) for x in headers), default=0)
        if not named and rows and len(rows[0]) == 1 and name_key(rows[0][0]) in SINGLE_TEXTS:
            continue
        body = list(dropwhile(lambda row: len(row) == 1, rows))
        if len(body) < 2 or len(rows) - len(body) > MAX_TITLE_LINES:
            body = rows
        split = [row for row in body if len(row) > 1]
        even = list(map(len, split)).count(usual_width(split)) / max(len(body), 1)
        is_claimed = delimiter == "\t" or (extension == ".csv" and len(split) == len(rows))
        if not is_claimed and _is_prose(split) and not (named and even > 0.5):
            continue
        if split and (named or even > 0.5 or len(split) == len(body)):
            scores[delimiter] = even + _HEAD_START[delimiter] + named
    return max(scores, key=lambda delimiter: scores[delimiter], default=_NONE)


def _is_prose(rows: list[list[str]]) -> bool:
    """Whether the rows were split at punctuation, which a space follows."""
    spaced = sum(all(cell.startswith(" ") for cell in row[1:]) for row in rows)
    numbered = sum(as_number(row[0]) is not None or as_number(row[-1]) is not None for row in rows)
    return spaced > len(rows) / 2 >= numbered


@dataclass
class _Dialect:
    """Decides for each row whether its quotes are CSV's, which the `csv` module then reads.

    Comma and semicolon files follow RFC 4180. Other files often have no quoting at all, so
    there a quote is CSV's only if it is well formed and leaves the row its usual width.
    """

    delimiter: str
    spaced: bool = False  # a space follows each delimiter
    width: int | None = None
    bare_rows: int = 0  # those seen so far whose quotes are text
    quoted_rows: int = 0
    lookahead: int = _MOST_LOOKAHEAD
    is_sample: bool = False  # then the lines may end in the middle of a cell

    def learn_quoting(self, sample: list[str]) -> None:
        """Count the sample's quotes, so that the first rows are split knowing the later ones'."""
        self.is_sample = True
        list(self.records(sample))
        self.is_sample, self.lookahead = False, _MOST_LOOKAHEAD

    def first_rows(self, sample: list[str]) -> list[list[str]]:
        """The first rows that are not empty. A bad row has no cells."""
        records = takewhile(lambda record: record.problem != _ENDLESS, self.records(sample))
        rows = (row for _, row, problem in records if problem or "".join(row).strip())
        return list(islice(rows, 200))

    def records(self, lines: Iterable[str], number: int = 1) -> Iterator[Record]:
        """Yield a record for each row, the empty ones too."""
        (rest,) = tee(lines, 1)  # which `tee` can copy, to look ahead
        for line in rest:
            self.lookahead = min(self.lookahead + _LOOKAHEAD_EARNED, _MOST_LOOKAHEAD)
            cells, more = self._split(line, rest)
            if more is None:
                yield Record(number, [], _ENDLESS)
                return
            text = "".join([line, *islice(rest, more)]) if more else line
            if cells is None or has_surrogate(text):
                yield Record(number, [], UNDECODABLE if cells else _BAD_QUOTES)
            else:
                yield Record(number, list(map(unescape_formula, cells)) if "'" in text else cells)
            number += 1 + more

    def _split(self, line: str, rest: Iterator[str]) -> tuple[list[str] | None, int | None]:
        """The cells of the row that starts with `line`, and how many more lines it has.

        A bad row has None for its cells, and also for its lines if its end cannot be told.
        """
        plain = line.rstrip("\r\n").split(self.delimiter)
        plain = [cell.lstrip(" ") for cell in plain] if self.spaced else plain
        if '"' not in line or self.bare_rows > 10 * self.quoted_rows:
            return plain, 0
        parsed, more = self._parse(line, rest)
        later = list(islice(tee(rest)[1], more)) if more else []
        if parsed is None:
            beyond = next(islice(tee(rest)[1], more, None), None)
            is_open = bool(later) and beyond is None and "".join([line, *later]).count('"') % 2
            if self.is_sample and is_open:
                return plain, more  # the cell may be closed after the sample
            if self._opens_a_cell(plain, later, beyond):
                return None, self._lines_of_bad_row(line, rest)
        if parsed is None or self._swallows_rows(parsed, plain, line, later):
            self.lookahead -= more
            if self.delimiter in ",;":
                return plain if all(map(_has_only_typed_quotes, plain)) else None, 0
            self.bare_rows += 1
            return plain, 0
        if self.delimiter in ",;" or more or _shows_quoting(parsed, plain):
            self.quoted_rows += 1
        elif any('"' in cell for cell in parsed):
            self.bare_rows += 1
            return parsed if self.quoted_rows else plain, 0
        return parsed, more

    def _parse(self, line: str, rest: Iterator[str]) -> tuple[list[str] | None, int]:
        form = {"delimiter": self.delimiter, "skipinitialspace": self.spaced, "strict": True}
        for escape in (None, "\\") if '\\"' in line else (None,):  # R writes \" for a quote
            lines = chain([line], islice(tee(rest)[1], max(self.lookahead, 0)))
            reader = csv.reader(lines, escapechar=escape, **form)  # type: ignore[arg-type]
            with suppress(csv.Error):
                return next(reader), reader.line_num - 1
        return None, reader.line_num - 1

    def _are_rows(self, plain: list[str], later: list[str]) -> bool:
        """Whether a line and those after it are each a whole row, if its open quote is a stray."""
        width = self.width or len(plain)

        def is_row(line: str) -> bool:
            cells = line.count(self.delimiter) + 1
            return cells == width or (cells > width and '"' in line) or line.isspace()

        return len(plain) == width and all(map(is_row, later))

    def _opens_a_cell(self, plain: list[str], later: list[str], beyond: str | None) -> bool:
        """Whether the `later` lines, which the `csv` module gave up on, may be part of this row.

        `beyond` is the line after them, if there is one.
        """
        is_too_large = sum(map(len, [*plain, *later])) >= _MOST_CELL_CHARACTERS
        is_past_limit = is_too_large or (beyond is not None and len(later) >= self.lookahead)
        if not (later or is_past_limit):
            return False
        if self.delimiter in (",", ";", _NONE) and is_past_limit:
            return True
        uses_quotes = self.delimiter in ",;" or self.quoted_rows > self.bare_rows
        return (uses_quotes or is_past_limit) and not self._are_rows(plain, later)

    def _lines_of_bad_row(self, line: str, rest: Iterator[str]) -> int | None:
        """How many more lines it takes to pair off a row's quotes, if the last then ends a cell."""
        quotes, size = line.count('"'), 0
        for more, text in enumerate(islice(tee(rest)[1], max(self.lookahead, 0)), 1):
            quotes, size = quotes + text.count('"'), size + len(text)
            if size > _MOST_CELL_CHARACTERS:
                break
            if quotes % 2 == 0:
                after = text.rpartition('"')[2].rstrip("\r\n")
                return more if '"' in text and after[:1] in ("", self.delimiter) else None
        return None

    def _swallows_rows(
        self, parsed: list[str], plain: list[str], line: str, later: list[str]
    ) -> bool:
        """Whether two stray quotes happen to enclose delimiters or whole rows."""
        width, lines = self.width or len(parsed), [line, *later]
        if len(parsed) < width <= len(plain):
            return self.delimiter not in ",;" or (bool(later) and self._are_rows(plain, later))
        if len(lines) == 1 or width == 1 or self.delimiter in ",;" or self.quoted_rows:
            return False
        rows = [line.rstrip("\r\n").split(self.delimiter) for line in lines if line.strip()]
        # A quote that stands alone in a cell is CSV's, not a text.
        return all(len(row) >= width and '"' not in row for row in rows)


def _has_only_typed_quotes(cell: str) -> bool:
    """Whether a cell is like `"Stop" he said`, which is no attempt at quoting the cell."""
    is_even, is_open = cell.count('"') % 2 == 0, not cell.endswith('"')
    return (is_even and is_open) if cell.startswith('"') else (is_even or is_open)


def _shows_quoting(parsed: list[str], plain: list[str]) -> bool:
    quoted = [cell for cell, raw in zip(parsed, plain, strict=False) if cell != raw]
    return len(parsed) != len(plain) or len(quoted) == len(plain) > 2 or '"' in "".join(quoted)
