"""A file read as a list of texts: a text a line, or one column of a table."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Unpack

from pairlens._io.cells import as_texts, text_problem
from pairlens._io.columns import choose_text
from pairlens._io.messages import Tally, quoted, warn
from pairlens._io.paths import PathLike
from pairlens._io.readers.records import Options
from pairlens._io.readers.source import extension_of
from pairlens._io.table import ReadOptions, Rows, Table, open_with

_TABLES = (".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".npz")


@dataclass(frozen=True)
class TextList:
    """All the rows of a file."""

    table: Table  # closed
    rows: Rows
    column: str
    id_column: str | None
    texts: list[str] = field(repr=False)

    @property
    def types(self) -> dict[str, Any]:
        """What `write_table` needs to keep the columns' types, and the texts as texts."""
        return {**self.table.types, self.column: "text"}

    def place(self, row: int) -> str:
        """A row's file and line."""
        return f"{self.table.name}, {self.table.unit} {self.rows.lines[row]}"


def is_named_as_table(source: PathLike) -> bool:
    return extension_of(os.fspath(source)) in _TABLES


def _looks_like_table(lines: list[str]) -> bool:
    """Whether most lines have a tab, or a separator with no space or digit after it."""
    return sum(bool(re.search(r"\S\t|[,;|][^\s\d]", line)) for line in lines) > len(lines) / 2


def read_list(
    source: PathLike,
    *,
    column: str | int | None = None,
    id: str | int | None = None,
    notify: Callable[[str], object] | None = None,
    **options: Unpack[ReadOptions],
) -> TextList:
    """Plain text is a text a line, unless its extension or an option says that it is a table."""
    given = [x for x in (column, id) if x is not None]
    is_table = given or options.get("delimiter") is not None or is_named_as_table(source)
    names = tuple(x for x in given if isinstance(x, str) and not x.strip().isdigit())
    with open_with(
        source, Options(names=names, is_list=True, lines=not is_table, **options)
    ) as table:
        if not table.columns:
            rows = next(table.chunks(None), Rows({"text": []}, []))
            return TextList(table, rows, "text", None, [])
        id_column = None if id is None else table.find(id, "--id")
        name = choose_text(table, id_column) if column is None else table.find(column, "--column")
        if notify and column is None and len(table.columns) > 1:
            notify(f"{table.name}: texts in {quoted(name)}.")
        position = table.columns.index(name)
        chunks = list(table.chunks(None, check=lambda cells: text_problem(name, cells[position])))
    rows = chunks[0] if chunks else Rows({name: [] for name in table.columns}, [])
    texts, blank = as_texts(rows.cells[name]), Tally()
    if not is_table and len(table.columns) == 1 and _looks_like_table(texts):
        warn(f"{table.name} is read as a text a line. If it is a table, use --column.")
    if column is None and len(table.columns) > 1 and not table.has_header:
        warn(f"{table.name} is split into columns. If each line is one text, use --delimiter none.")
    for line, text in zip(rows.lines, texts, strict=True):
        if not text:
            blank.add(line)
    blank.warn_of_blanks(table.name, table.unit, "matches nothing")
    return TextList(table, rows, name, id_column, texts)
