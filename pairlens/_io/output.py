"""A table written in chunks, in the format that its extension names. CSV and TSV go out at once."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from xopen import xopen

from pairlens._io.cells import Columns, as_list, as_text, escape_formula, float32_digits, is_float32
from pairlens._io.paths import PathLike, atomic_path, locked, table_format, writing

# What a terminal would obey: control codes but for tabs and line ends, and changes of direction.
_TERMINAL_CODES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


@dataclass
class TableWriter:
    """Takes the chunks of one table. `sink` is given each, and whether it is the first."""

    sink: Callable[[Columns, bool], object]
    names: list[str] | None = None

    def write(self, columns: Columns) -> None:
        """Append rows. Every chunk has the same columns, in the same order and of one length."""
        if self.names not in (None, list(columns)) or len(set(map(len, columns.values()))) > 1:
            raise ValueError(f"The columns {list(columns)} differ in names or in length.")
        self.sink(columns, self.names is None)
        self.names = list(columns)


@contextmanager
def write_table(
    path: PathLike | None,
    *,
    raw: bool = False,
    metadata: Mapping[str, Any] | None = None,
    types: Mapping[str, Any] | None = None,
    work: Path | None = None,
) -> Iterator[TableWriter]:
    """Write a table that appears under its name only once it is complete.

    Parameters
    ----------
    path : path, or None or "-" for CSV on standard output
    raw : bool
        In CSV and TSV, put no apostrophe before a text that a spreadsheet would run.
    metadata : mapping, optional
        Goes into a Parquet or npz file. A value that is not a string is stored as JSON.
    types : mapping, optional
        The input's `Table.types` or `PairFile.types`, for the columns that are copied from
        it. A column that it does not name takes the type of its values.
    work : path, optional
        The folder for the unfinished file. By default, that of `path`.
    """
    if path is None or path == "-":
        yield TableWriter(lambda chunk, first: _print(as_csv(chunk, ",", raw, first)))
        return
    kind = table_format(path)
    with locked(path), atomic_path(path, work) as temporary, ExitStack() as stack:
        file = stack.enter_context(xopen(temporary, "wb", compresslevel=2, threads=0))
        if mark := {".csv": ",", ".tsv": "\t"}.get(kind):
            yield TableWriter(lambda x, first: file.write(as_csv(x, mark, raw, first).encode()))
            return
        from pairlens._io.writers import formats
        from pairlens._io.writers.spool import Spool

        def keep(chunk: Columns, _: bool) -> None:
            spool.add(chunk)
            formats.check_fit(chunk, sum(spool.heights), kind, str(path))

        spool = Spool(stack.enter_context(TemporaryFile(dir=temporary.parent)), types or {})
        yield TableWriter(keep)
        if kind == ".parquet":
            formats.write_parquet(spool, file, metadata or {})
        elif kind == ".npz":
            formats.write_npz(spool, file, metadata or {})
        elif kind == ".xlsx":
            formats.write_xlsx(spool, file)
        else:
            formats.write_json_lines(spool, file)


def as_csv(chunk: Columns, delimiter: str = ",", raw: bool = False, header: bool = True) -> str:
    """The lines of some rows, with quotes as in RFC 4180."""
    # Unlike the `csv` module, this quotes whatever a spreadsheet in another locale would split at.
    special = re.compile(r'[",;\t\r\n]|^ ' if delimiter == "," else r'["\t\r\n]')

    def spell(cell: Any) -> str:
        text = as_text(cell)
        text = text if raw or isinstance(cell, int | float) else escape_formula(text)
        return '"' + text.replace('"', '""') + '"' if special.search(text) else text

    def spelled(column: Any) -> Iterable[str]:
        return float32_digits(column, "") if is_float32(column) else map(spell, as_list(column))

    rows = chain([spelled(list(chunk))] * header, zip(*map(spelled, chunk.values()), strict=True))
    return "".join(delimiter.join(row) + "\n" for row in rows)


def _print(text: str) -> None:
    """Write UTF-8 to standard output, whatever the locale. A terminal gets its codes spelt out."""
    if sys.stdout.isatty():
        text = _TERMINAL_CODES.sub(lambda code: ascii(code[0])[1:-1], text)
    with writing("to standard output"):
        sys.stdout.flush()
        binary = getattr(sys.stdout, "buffer", None)
        binary.write(text.encode()) if binary else sys.stdout.write(text)
        sys.stdout.flush()
