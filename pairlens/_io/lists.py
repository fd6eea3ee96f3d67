"""A file read as a list: a text a line, one column of a table, or a record a row."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Unpack

from pairlens._io.columns import choose_text
from pairlens._io.fields import read_records
from pairlens._io.messages import quoted
from pairlens._io.paths import PathLike, is_named_as_table
from pairlens._io.readers.records import Options
from pairlens._io.table import ReadOptions, Rows, Table, open_with
from pairlens._io.texts import TextCheck, read_texts
from pairlens._runtime.errors import InputError
from pairlens._runtime.field_names import choose_columns

_SEPARATOR = re.compile(r"\S\t|[,;|][^\s\d]")  # as in a table, and not as in prose


@dataclass(frozen=True)
class TextList:
    """All the rows of a file. Records have no one `column`, but `fields` has that of each field."""

    table: Table  # closed
    rows: Rows
    column: str
    id_column: str | None
    texts: list[Any] = field(repr=False)
    fields: dict[str, str] = field(default_factory=dict)

    @property
    def types(self) -> dict[str, Any]:
        """What `write_table` needs to keep the columns' types, and the texts as texts."""
        return self.table.types | ({} if self.fields else {self.column: "text"})

    def place(self, row: int) -> str:
        """A row's file and line."""
        return f"{self.table.name}, {self.table.unit} {self.rows.lines[row]}"


def read_list(
    source: PathLike,
    *,
    column: str | int | None = None,
    id: str | int | None = None,
    notify: Callable[[str], object] | None = None,
    check: TextCheck | None = None,
    fields: Sequence[str] = (),
    **options: Unpack[ReadOptions],
) -> TextList:
    """Plain text is a text a line, unless its extension or an option says that it is a table."""
    if fields and column is not None:
        raise InputError("This model reads records by the names of its fields. Leave out --column.")
    if fields:
        return _read_records(source, fields, id, check, options)
    given = tuple(x for x in (column, id) if x is not None)
    delimiter = options.get("delimiter")
    has_delimiter = delimiter is not None and delimiter.lower() != "none"
    is_table = given or has_delimiter or is_named_as_table(source)
    told = Options(names=given, is_list=True, lines=not is_table, **options)
    with open_with(source, told) as table:
        if not table.columns:
            return TextList(table, Rows({"text": []}, []), "text", None, [])
        id_column = None if id is None else table.find(id, "--id")
        if column is None and len(table.columns) > 1 and not table.has_header:
            raise InputError(
                f"{table.name} has no header, and its lines split into columns. Choose one with "
                "--column. If each line is one text, use --delimiter none."
            )
        name = choose_text(table, id_column) if column is None else table.find(column, "--column")
        if notify and column is None and len(table.columns) > 1:
            notify(f"{table.name}: texts in {quoted(name)}.")
        (rows,) = list(read_texts(table, [name], None, check, "matches nothing")) or [table.empty()]
    texts = [text for (text,) in rows.texts]
    is_split = sum(bool(_SEPARATOR.search(text)) for text in texts) > len(texts) / 2
    if (
        is_split
        and len(texts) > 1
        and not is_table
        and delimiter is None
        and table.columns == ["text"]
    ):
        raise InputError(
            f"{table.name} seems to be a table. Choose its texts with --column. "
            "If each line is one text, use --delimiter none."
        )
    return TextList(table, rows, name, id_column, texts)


def _read_records(
    source: PathLike,
    fields: Sequence[str],
    id: str | int | None,
    check: TextCheck | None,
    options: ReadOptions,
) -> TextList:
    told: Any = {**options, "header": options.get("header") is not False}
    with open_with(source, Options(names=tuple(fields), is_list=True, **told)) as table:
        columns = dict(zip(fields, choose_columns(table.columns, fields, table.name), strict=True))
        id_column = None if id is None else table.find(id, "--id")
        (rows,) = list(read_records(table, [columns], None, check)) or [table.empty()]
    return TextList(table, rows, "", id_column, [record for (record,) in rows.texts], columns)
