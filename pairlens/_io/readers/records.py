"""What a format's reader is told, and what it gives back."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from pairlens._runtime.errors import InputError

T = TypeVar("T")
MAX_COLUMNS = 16_384


@dataclass(frozen=True)
class Options:
    """What the user said about a file. `names` are columns asked for, which mark the header."""

    sheet: str | int | None = None
    delimiter: str | None = None
    encoding: str | None = None
    header: bool | None = None
    skip_bad_rows: bool = False
    markup: str | None = None
    names: tuple[str | int, ...] = ()
    is_list: bool = False  # then an empty row between others is a row, in a table of one column
    lines: bool = False  # plain text is a text a line


class Unskippable(str):
    """A problem that leaving the row out would not mend. It ends with its own remedy."""


class LateKey(Unskippable):
    """The problem of a sound row that has more keys than the table has columns."""


class Record(NamedTuple):
    """One row and where it starts. A bad row has a `problem`."""

    line: int
    cells: list[Any]
    problem: str | None = None


@dataclass
class Content:
    """An open table. Each good record has one cell for each name of the header."""

    header: list[Any]
    records: Iterator[Record]
    unit: str = "line"
    has_header: bool = True
    title_lines: int = 0
    types: list[Any] = field(default_factory=list)  # of the columns, as `write_table` takes them
    row_count: int | None = None  # for formats that are not read from front to back
    metadata: dict[str, str] = field(default_factory=dict)  # what Parquet or npz says of itself
    is_npz: bool = False


def take_sample(items: Iterator[T], count: int = 1_000) -> list[T]:
    """The first items, from which a layout is judged: `count`, or fewer if they are large."""
    sample, characters = [], 0
    for item in islice(items, count):
        sample.append(item)
        if (characters := characters + len(str(item))) > 2_000_000:
            break
    return sample


def check_width(name: str, width: int) -> None:
    """Refuse a table wider than a spreadsheet can be."""
    if width > MAX_COLUMNS:
        raise InputError(f"{name} has {width:,} columns; the limit is {MAX_COLUMNS:,}.")
