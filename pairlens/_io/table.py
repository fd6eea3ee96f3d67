"""A table of any format, in one file or in shards, read in chunks."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from typing import Any, TypedDict, Unpack

from pairlens._io.cells import has_surrogate, tidy
from pairlens._io.messages import Tally, counted, listed, quoted, warn
from pairlens._io.names import name_key, unique_names
from pairlens._io.paths import PathLike, shards_of
from pairlens._io.readers.delimited import read_delimited
from pairlens._io.readers.json_rows import is_json, read_json
from pairlens._io.readers.npz import read_npz
from pairlens._io.readers.records import (
    Content,
    LateKey,
    Options,
    Record,
    Unskippable,
    check_width,
    take_sample,
)
from pairlens._io.readers.source import UNDECODABLE, Source, split_lines
from pairlens._runtime.errors import InputError


class ReadOptions(TypedDict, total=False):
    """The options of every reader. One that is left out or None is detected."""

    sheet: str | int | None
    delimiter: str | None
    encoding: str | None
    header: bool | None
    skip_bad_rows: bool
    markup: str | None


@dataclass(frozen=True)
class Rows:
    """Some rows of a table: the cells of each column, and the line on which each row starts.

    `read_texts` adds each row's texts, as they are to be analysed.
    """

    cells: dict[str, list[Any]] = field(repr=False)
    lines: list[int] = field(repr=False)
    texts: list[Any] = field(repr=False, default_factory=list)

    def __len__(self) -> int:
        return len(self.lines)


class ShardLine(int):
    """A line's number, which a message gives with its file, as in "line 3 of part-2.csv"."""

    file = ""

    def __str__(self) -> str:
        return f"{int(self)} of {self.file}"


class Table:
    """An open table, which can be read once.

    Attributes
    ----------
    name : the path, or "standard input".
    files : the file, or the shards in their order.
    columns : the unique column names.
    fields : those, and then the names inside nested cells that `find` has found.
    types : what `write_table` needs to keep the columns' types.
    unit : what `Rows.lines` counts, "line" or "row".
    has_header : whether the file names its columns.
    title_lines : how many rows above the header were passed over.
    preview : the first good rows, which `chunks` gives too.
    metadata : what a Parquet or npz file records about itself.
    needs_every_column : unless this is set to False, a JSON key that comes late is an error.
    """

    def __init__(self, path: PathLike, options: Options, stack: ExitStack) -> None:
        self.files, self.options = shards_of(path), options
        self._source = Source(self.files[0], stack)
        content = _read_content(self._source, options)
        self.name = os.fspath(path) if self.files[1:] else self._source.title
        check_width(self.name, len(content.header))
        self.columns = unique_names(content.header)
        self.fields, self.unit = list(self.columns), content.unit
        self.types = dict(zip(self.columns, content.types, strict=False))
        self.has_header, self.title_lines = content.has_header, content.title_lines
        self.metadata, self.needs_every_column = content.metadata, True
        self.is_npz = content.is_npz
        self._row_count, self._line, self._shard = content.row_count, 0, 0
        records = self._join_shards(content.records) if self.files[1:] else content.records
        sample = take_sample(records, 200)
        self._records = chain(sample, records)
        self.preview = self._rows([record for record in sample if not record.problem])
        if sample and not self.columns:
            problem = sample[0].problem or "it has no cells"
            raise InputError(f"{self.name}, {self.unit} {sample[0].line}: {problem}.")

    def _join_shards(self, records: Iterator[Record]) -> Iterator[Record]:
        if any(kind != "infer" for kind in self.types.values()):  # Parquet's must hold for all
            for file in self.files[1:]:
                with open_with(file, self.options) as shard:
                    self.types = {x: y for x, y in self.types.items() if shard.types.get(x) == y}
        columns = self.columns
        for place, file in enumerate(self.files):
            with ExitStack() as stack:
                if place:
                    shard = Table(file, self.options, stack)
                    records, columns = shard._records, shard.columns or self.columns
                if set(columns) != set(self.columns):
                    raise InputError(
                        f"{file} has the columns {listed(columns)}, unlike {self.files[0]}. "
                        "Name only the shards of one table, by a pattern such as 'part-*.csv'."
                    )
                self._shard, order = place, list(map(columns.index, self.columns))
                for number, cells, problem in records:
                    (line := ShardLine(number)).file = os.path.basename(file)
                    yield Record(line, cells and [cells[i] for i in order], problem)

    @cached_property
    def inner_names(self) -> dict[str, int]:
        """Names such as `pair.left` for what the first rows' cells hold, with their column."""
        cells = ((i, x, cell) for i, x in enumerate(self.columns) for cell in self.preview.cells[x])
        return {inner: i for i, name, cell in cells for inner, _ in _parts(name, cell)}

    def find(self, column: str | int, flag: str) -> str:
        """The column with this name, in any case or spacing, or with this number, from 1."""
        wanted = str(column)
        if "." in wanted and wanted not in self.fields and wanted in self.inner_names:
            self.fields.append(wanted)
        for spelling in (str, _folded, name_key) if isinstance(column, str) else ():
            matches = [name for name in self.fields if spelling(name) == spelling(wanted) != ""]
            if len(matches) == 1:
                return matches[0]
            if matches:
                raise InputError(
                    f"{flag}: {quoted(wanted)} fits several columns of {self.name}: "
                    f"{listed(matches)}. Give the exact name or the number."
                )
        if name := {str(n): name for n, name in enumerate(self.columns, 1)}.get(wanted.strip()):
            return name
        columns = listed([*self.columns, *self.inner_names]) or "none, as it is empty"
        raise InputError(f"{flag}: {self.name} has no column {quoted(wanted)}. It has {columns}.")

    def chunks(
        self, size: int | None, *, check: Callable[[list[Any]], str | None] | None = None
    ) -> Iterator[Rows]:
        """Yield `size` rows at a time, or all at once for None. An empty table yields nothing.

        `check` is given a row's cell for each of `fields`, and may say why the row is bad.
        """
        if size is not None and size < 1:
            raise InputError(f"A chunk needs at least one row; got {size}.")
        records = self._good_records(check)
        while chunk := list(islice(records, size)):
            self._line = chunk[-1].line
            yield self._rows(chunk)

    def empty(self) -> Rows:
        """Every column, with no rows."""
        return self._rows([])

    def fraction_read(self) -> float | None:
        """Roughly the share of the table read so far, or None if its size is unknown."""
        if self.files[1:]:
            return self._shard / len(self.files)
        return self._line / self._row_count if self._row_count else self._source.fraction_read()

    def _good_records(self, check: Callable[[list[Any]], str | None] | None) -> Iterator[Record]:
        skipped, first = Tally(), ""
        inner = [(name, self.inner_names[name]) for name in self.fields[len(self.columns) :]]
        for line, cells, problem in self._records:
            if isinstance(problem, LateKey) and not self.needs_every_column:
                problem = None
            if isinstance(problem, Unskippable):
                raise InputError(f"{self.name}, {self.unit} {line}: {problem}.")
            if inner and not problem:
                cells = cells + [dict(_parts(self.columns[i], cells[i])).get(x) for x, i in inner]
            if not (problem := problem or (check(cells) if check else None)):
                yield Record(line, cells)
            elif self.options.skip_bad_rows:
                skipped.add(line)
                first = first or problem
            else:
                raise InputError(
                    f"{self.name}, {self.unit} {line}: {problem}. "
                    "Correct the row, or leave it out with --skip-bad-rows."
                )
        if skipped.count:
            rows = f"{counted(skipped.count, 'bad row')} ({skipped.places(self.unit)})"
            warn(f"{self.name}: skipped {rows}. The first: {first}.")

    def _rows(self, records: list[Record]) -> Rows:
        cells = {name: [x.cells[i] for x in records] for i, name in enumerate(self.fields)}
        return Rows(cells, [record.line for record in records])


def _folded(name: str) -> str:
    return tidy(name).casefold()


def _parts(name: str, cell: Any) -> Iterator[tuple[str, Any]]:
    """All that an object or a list holds, at any depth, under names such as `pair.texts.0`."""
    if isinstance(cell, dict | list):
        for key, part in cell.items() if isinstance(cell, dict) else enumerate(cell):
            yield from [(f"{name}.{key}", part), *_parts(f"{name}.{key}", part)]


def _read_content(source: Source, options: Options) -> Content:
    """Pick the reader by the file's content, since extensions lie."""
    if source.archive and "xl/workbook.xml" in source.archive.namelist():
        from pairlens._io.readers.xlsx import read_xlsx

        return read_xlsx(source, source.archive, options)
    if source.archive:
        return read_npz(source)
    if re.match(rb"PAR1[\x00-\x08\x0e-\x1f]", source.head):
        from pairlens._io.readers.parquet import read_parquet

        return read_parquet(source)
    is_page = re.match(rb"(?i)\s*<(!doctype html|\?xml |html>\s*<)", source.head)
    if is_page and not options.markup:
        raise InputError(f"{source.title} is HTML or XML. Save the table as CSV or xlsx.")
    blocks = source.text(options.encoding)
    start = "".join(islice(blocks, 8))
    blocks = chain([start], blocks)
    may_be_json = not options.lines or re.match(r'\s*[\[{][\[{\s]*"', start)  # not "[Bug] It fails"
    if options.delimiter is None and may_be_json and is_json(start, source.extension):
        return read_json(start, blocks, source.title, options)
    lines = split_lines(blocks, source.title)
    if not options.lines:
        return read_delimited(lines, source, options)
    texts = islice(enumerate(lines, 1), bool(options.header), None)
    rows = (Record(n, [x.rstrip("\r\n")], UNDECODABLE * has_surrogate(x)) for n, x in texts)
    return Content(["text"], rows, has_header=bool(options.header))


@contextmanager
def open_with(source: PathLike, options: Options) -> Iterator[Table]:
    """`open_table`, for options that are already gathered."""
    with ExitStack() as stack:
        yield Table(source, options, stack)


def open_table(source: PathLike, **options: Unpack[ReadOptions]) -> AbstractContextManager[Table]:
    """Open a file, a folder or glob of shards, or standard input for "-", as a `Table`.

    Cells of delimited text are strings. Cells of JSON, Parquet, xlsx and npz keep their types.
    """
    return open_with(source, Options(**options))
