"""A table read as pairs of texts, with their labels."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, Unpack

import numpy as np

from pairlens._io.cells import as_number, as_text, is_blank
from pairlens._io.columns import choose_texts, label_candidates
from pairlens._io.fields import MATCH_LABELS, field_advice, read_records
from pairlens._io.labels import Classes, parse_labels
from pairlens._io.messages import counted, listed, quoted, warn
from pairlens._io.names import SINGLE_TEXTS, name_key
from pairlens._io.paths import PathLike
from pairlens._io.readers.records import Options
from pairlens._io.table import ReadOptions, Rows, Table, open_with
from pairlens._io.texts import TextCheck, read_texts
from pairlens._pickling import Pickled, public
from pairlens._runtime.errors import InputError
from pairlens._runtime.field_names import Fields, choose_pairs, paired_columns, wanted_fields
from pairlens._runtime.file_arguments import check_arguments

LabelUse = Literal["ignore", "optional", "required"]

_ROLES = ("a", "b", "label")
_TOTAL = re.compile(r"(?i)\W*((grand|sub|overall)\W?)?(totals?|sum|average|avg|mean|median)\W*")


class PairOptions(ReadOptions, total=False):
    """How to read a pair file: the parameters of `read_pairs`."""

    a: str | int | None
    b: str | int | None
    label: str | int | None
    classes: Classes
    notify: Callable[[str], object] | None


@public()
@dataclass(frozen=True, eq=False)
class Pairs(Pickled):
    """All the pairs of a file, as `read_pairs` returns them. Its length is their number.

    Attributes
    ----------
    X : list of (str, str)
        The two texts of each row, as they are analysed. With `fields`, its two records as dicts.
    y : ndarray or None
        The labels: int64 for whole numbers, float64 with NaN for unlabelled rows, or objects,
        which are strings and None. It is None itself if the file has no label column.
    cells : dict of str to list
        Every column of the file, by its name.
    lines : list of int
        The line of its file on which each row starts, or its row in a sheet.
    name : str
        The path, or "standard input".
    label : str or None
        The name of the label column.
    labelled : ndarray of bool
        Which rows have a label.

    Examples
    --------
    >>> import pathlib, tempfile, pairlens
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "pairs.csv")
    ...     _ = path.write_text("id,a,b,score\\nq1,It rains.,It pours.,4\\nq2,Hi.,Bye.,n/a\\n")
    ...     pairs = pairlens.read_pairs(path)
    >>> len(pairs), pairs.cells["id"], pairs.lines
    (2, ['q1', 'q2'], [2, 3])
    >>> pairs.y[pairs.labelled]
    array([4.])
    """

    X: list[tuple[Any, Any]] = field(repr=False)
    y: np.ndarray | None = field(repr=False)
    cells: dict[str, list[Any]] = field(repr=False)
    lines: list[int] = field(repr=False)
    name: str
    label: str | None

    def __len__(self) -> int:
        return len(self.X)

    @property
    def labelled(self) -> np.ndarray:
        """The mask of the rows that have a label."""
        labels = [None] * len(self) if self.y is None else self.y.tolist()
        return np.array([not is_blank(label) for label in labels], dtype=bool)


@dataclass(frozen=True)
class PairFile:
    """An open pair file and the names of its columns.

    `doubt` says why no label is used, if there are several possible ones. In a file of records,
    `fields` has the two columns of each field, and `a` and `b` are empty.
    """

    table: Table
    a: str
    b: str
    label: str | None
    doubt: str = ""
    fields: dict[str, tuple[str, str]] = field(default_factory=dict)

    @property
    def types(self) -> dict[str, Any]:
        """What `write_table` needs to keep the columns' types, and the texts as texts."""
        return self.table.types | ({} if self.fields else {self.a: "text", self.b: "text"})

    def chunks(self, size: int | None, check: TextCheck | None = None) -> Iterator[Rows]:
        """Yield `size` rows at a time, or all at once for None, with their pairs as `texts`."""
        if self.fields:
            sides = [{name: own[side] for name, own in self.fields.items()} for side in (0, 1)]
            return read_records(self.table, sides, size, check)
        return read_texts(self.table, (self.a, self.b), size, check, "is read as an empty one")

    def label_cells(self, rows: Rows) -> list[Any]:
        """The cells of the label column. That of a row of totals is emptied, with a warning."""
        cells = list(rows.cells[str(self.label)])
        if self.fields:
            joined = [tuple(" ".join(x.values()).strip() for x in pair) for pair in rows.texts]
            rows = Rows(rows.cells, rows.lines, joined)
        for row, pair in enumerate(rows.texts):
            is_odd = "" in pair or row == len(rows) - 1
            if is_odd and as_number(cells[row]) is not None and _is_total(rows, row, cells):
                place = f"{self.table.name}, {self.table.unit} {rows.lines[row]}"
                warn(f"{place} is a total, not a pair, so it is read as unlabelled.")
                cells[row] = None
        return cells


def _is_total(rows: Rows, row: int, labels: list[Any]) -> bool:
    """Whether a row says "Total" or the like, or has no text and ends the labels with their sum."""
    if any(pair := rows.texts[row]):
        return bool(_TOTAL.fullmatch("".join(text for text in pair if as_number(text) is None)))
    if any(_TOTAL.fullmatch(as_text(column[row])) for column in rows.cells.values()):
        return True
    *above, last = [as_number(x) or 0 for x in labels] if row == len(rows) - 1 else [0]
    return last > max(above, default=last) and math.isclose(last, sum(above), rel_tol=0.01)


@contextmanager
def open_pairs(
    source: PathLike,
    *,
    labels: LabelUse = "optional",
    layout: Callable[[Table], PairFile | None] | None = None,
    fields: Fields = None,
    **options: Unpack[PairOptions],
) -> Iterator[PairFile]:
    """Open a pair file to be read in chunks. The parameters are those of `read_pairs`.

    `layout` sees the table first, and may choose its columns in another way.
    """
    if labels not in ("ignore", "optional", "required"):
        raise InputError(f"labels must be 'ignore', 'optional' or 'required'; got {labels!r}.")
    names = _ROLES[:2] if labels == "ignore" else _ROLES
    asked: dict[str, Any] = {x: options.get(x) for x in names if options.get(x) is not None}
    wanted, told = None if fields is None else wanted_fields(fields), table_options(options)
    if wanted and asked.keys() & {"a", "b"}:
        raise InputError("Records are read by the names of their fields. Leave out --a and --b.")
    if wanted and told.get("header") is None:
        told["header"] = True
    with open_with(source, Options(names=(*asked.values(),), **told)) as table:
        if layout and (own := layout(table)):
            yield own
            return
        if not table.columns:
            raise InputError(f"{table.name} is empty. It needs two columns of text.")
        a, b, label = (table.find(asked[x], f"--{x}") if x in asked else None for x in _ROLES)
        paired = choose_pairs(table.columns, wanted, table.name) if wanted else {}
        a, b = ("", "") if wanted else _texts(table, a, b, label)
        if label in (a, b, *(name for own in paired.values() for name in own)):
            raise InputError(f"--label: {quoted(label)} is one of the texts of {table.name}.")
        choices = [] if label or labels == "ignore" else _labels(table, a, b)
        label, doubt = choices[0] if len(choices) == 1 else label, ""
        if len(choices) > 1:
            doubt = f"several possible labels: {listed(choices)}. Choose one with --label"
        if labels == "required" and not label:
            columns = listed([*table.columns, *table.inner_names])
            problem = doubt or f"no clear column of labels among {columns}. Name one with --label"
            raise InputError(f"{table.name} has {problem}.")
        file = PairFile(table, a, b, label, doubt, paired)
        is_guess = doubt or table.files[1:] or len(asked) < 2 + bool(label)
        if is_guess and (notify := options.get("notify")):
            notify(_describe(file))
        yield file


def _texts(table: Table, a: str | None, b: str | None, label: str | None) -> tuple[str, str]:
    """The columns of the two texts. A table that seems to hold records is pointed out."""
    try:
        texts = choose_texts(table, a, b, label)
    except InputError as error:
        raise InputError(f"{error} {field_advice(table.columns)}".strip()) from None
    advice = field_advice(table.columns)
    if advice and a is None and b is None:
        # Beside `text_a` and `text_b`, other paired columns only describe the texts.
        paired = paired_columns(table.columns).items()
        if any(own == texts and name_key(name) not in SINGLE_TEXTS for name, own in paired):
            raise InputError(
                f"{table.name} seems to hold records. {advice} "
                "To compare one field, name its columns with --a and --b."
            )
        warn(f"{table.name}: only {listed(texts)} are compared. {advice}")
    return texts


def _labels(table: Table, a: str, b: str) -> list[str]:
    """The columns that may hold the labels. Without `a` and `b`, the table holds records."""
    if a:
        return label_candidates(table, a, b)
    taken = [name for own in paired_columns(table.columns).values() for name in own]
    named = [name for name in table.columns if name_key(name) in MATCH_LABELS]
    return named or label_candidates(table, *taken)


def table_options(options: PairOptions) -> Any:
    """The options that a table without texts has a use for."""
    return {name: value for name, value in options.items() if name in ReadOptions.__annotations__}


def _describe(file: PairFile) -> str:
    table = file.table
    note = f"{table.name}: texts in {quoted(file.a)} and {quoted(file.b)}"
    note = f"{table.name}: pairs of records" if file.fields else note
    note += f", labels in {quoted(file.label)}" if file.label else ""
    note += f" of {len(table.files):,} files" if table.files[1:] else ""
    note += "" if table.has_header else " (no header)"
    note += f" (below {counted(table.title_lines, 'title line')})" if table.title_lines else ""
    return f"{note}. No label is used, as it has {file.doubt}." if file.doubt else f"{note}."


def read_pairs(
    source: PathLike,
    *,
    a: str | int | None = None,
    b: str | int | None = None,
    label: str | int | None = None,
    labels: LabelUse = "optional",
    fields: Fields = None,
    classes: Classes = None,
    notify: Callable[[str], object] | None = None,
    **options: Unpack[ReadOptions],
) -> Pairs:
    """Read a CSV, TSV, JSON, Parquet or xlsx file as one pair of texts for each row.

    Parameters
    ----------
    source : str or path
        A file, which may be compressed; a folder or a glob pattern of shards; or "-" for
        standard input.
    a, b, label : str or int, optional
        The columns of the two texts and of the label: a name, a number from 1, or a path into
        nested values such as "pair.left". By default they are found from the usual names, or
        else from the content.
    labels : {"optional", "required", "ignore"}, default "optional"
        Whether a label column may be there, must be there, or is not looked for.
    fields : "all" or list of str, optional
        Read records in place of texts, from paired columns such as `left_title` and `right_title`.
    classes : list of str, or one string with commas, optional
        Names for the labels 0, 1, 2 and so on. The label -1 then means unlabelled.
    notify : callable, optional
        Is given one line that says which columns were guessed.
    sheet : str or int, optional
        The sheet of a workbook, by its name or its number from 1.
    delimiter : str, optional
        One character, or "tab", "comma", "semicolon", "bar" or "none". Detected by default.
    encoding : str, optional
        Any encoding that Python knows. Detected by default.
    header : bool, optional
        Whether the first row names the columns. Detected by default.
    skip_bad_rows : bool, default False
        Leave out broken rows with a warning, rather than stop at the first.
    markup : {"html", "none"}, optional
        With "html", a text is what its HTML shows. With "none", it is taken as it is. By default,
        entities such as `&amp;` are decoded, and a file of HTML is refused.

    Returns
    -------
    Pairs
        The texts in `X`, the labels in `y`, and every column in `cells`.

    Raises
    ------
    PairlensError
        If the file cannot be read or its columns are unclear. The message names the remedy.

    Examples
    --------
    >>> import pathlib, tempfile, pairlens
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "pairs.csv")
    ...     _ = path.write_text("Text A;Text B;Score\\nA dog runs.;A dog sprints.;4,5\\n")
    ...     pairs = pairlens.read_pairs(path)
    >>> pairs.X, pairs.y
    ([('A dog runs.', 'A dog sprints.')], array([4.5]))
    """
    given: Any = {"a": a, "b": b, "label": label, "notify": notify, **options}
    check_arguments(given, source=source, labels=labels, classes=classes)
    with open_pairs(source, labels=labels, fields=fields, **given) as file:
        table, y = file.table, None
        if file.doubt:
            warn(f"No label is used, as {table.name} has {file.doubt}.")
        (rows,) = list(file.chunks(None)) or [table.empty()]
    if file.label is not None:
        cells = file.label_cells(rows)
        y = parse_labels(cells, rows.lines, table.name, unit=table.unit, classes=classes)
    return Pairs(rows.texts, y, rows.cells, rows.lines, table.name, file.label)
