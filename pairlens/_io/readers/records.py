"""What a format's reader is given, and what it gives back."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Options:
    """What the user said about a file. `names` are columns asked for, which mark the header."""

    sheet: str | int | None = None
    delimiter: str | None = None
    encoding: str | None = None
    header: bool | None = None
    skip_bad_rows: bool = False
    names: tuple[str, ...] = ()
    is_list: bool = False  # then an empty row between others is a row, in a table of one column
    lines: bool = False  # plain text is a text a line


class Record(NamedTuple):
    """One row and where it starts. A bad row has a `problem`."""

    line: int
    cells: list[Any]
    problem: str | None = None


@dataclass
class Content:
    """An open table. Each good record has one cell for each column."""

    columns: list[str]
    records: Iterator[Record]
    unit: str = "line"
    has_header: bool = True
    title_lines: int = 0
    types: dict[str, Any] = field(default_factory=dict)
    # For formats that are not read from front to back.
    row_count: int | None = None
