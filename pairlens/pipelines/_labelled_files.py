"""Read the labelled rows of files, as texts or as the features that `pairlens extract` wrote."""

import math
import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np

from pairlens._io import LabelReader, Rows, Table, open_table
from pairlens._io.answers import open_answers
from pairlens._io.cells import as_number, as_text
from pairlens._io.labels import label_array, parse_labels
from pairlens._io.messages import Tally, counted, listed, quoted
from pairlens._io.names import has_text_pair
from pairlens._io.pairs import PairOptions, table_options
from pairlens._io.paths import PathLike
from pairlens._io.texts import TextCheck
from pairlens._models.model import Model
from pairlens._models.predictor import Predictor
from pairlens._runtime.errors import InputError, PairlensWarning, naming_lines
from pairlens._runtime.field_names import Fields, names_key
from pairlens.features._answers.rows import Answer
from pairlens.features._extractor import Reader
from pairlens.features._records.extractor import field_of
from pairlens.features._registry import COLUMNS
from pairlens.pipelines._feature_tables import (
    KEY,
    Extraction,
    check_same,
    check_suits,
    of_extractor,
    of_table,
)
from pairlens.pipelines._long_texts import token_check


def precomputed_columns(predictors: Sequence[Model]) -> list[str] | None:
    """The columns that one file needs to serve all these models; None if they take texts."""
    if len({predictor.reader is None for predictor in predictors}) > 1:
        raise InputError(
            "One model takes texts and the other precomputed features. Evaluate each alone."
        )
    if predictors[0].reader:
        return None
    return list(
        dict.fromkeys(n for p in predictors if isinstance(p, Predictor) for n in p.feature_names)
    )


def suited_to(model: Model, source: PathLike, options: PairOptions) -> Model:
    """The model without its texts, if the file holds its features in their place.

    Features that were extracted with other settings, or that have since changed, are refused.
    """
    if not (isinstance(model, Predictor) and model.reader and os.path.isfile(source)):
        return model
    with (
        warnings.catch_warnings(action="ignore"),  # the file is opened again to be read
        open_table(source, **table_options(options)) as table,
    ):
        columns = table.columns
    others = [name for name in columns if name not in COLUMNS and name != "label"]
    may_have_texts = len(others) > 1 and (model.prior or model.ensemble.reads_keys)
    has_texts = options.get("a") or options.get("b") or has_text_pair(columns) or may_have_texts
    if has_texts or not model.takes_columns(columns):
        return model
    extraction = of_table(table, model.feature_names)
    check_suits(extraction, table.name, model)
    bare = model.without_texts(is_checked=extraction.symmetric is not None)
    return replace(bare, card=bare.card | {KEY: of_extractor(model.reader)._asdict()})


def feature_table(table: Table, rows: Rows, names: Sequence[str]) -> np.ndarray:
    """The named columns as numbers."""
    if missing := [name for name in names if name not in table.columns]:
        raise InputError(
            f"{table.name} lacks the feature columns {listed(missing[:5])}. "
            "The model takes precomputed features: make them with `pairlens extract`."
        )
    if twice := [name for name in names if name in COLUMNS and f"{name}_2" in table.columns]:
        raise InputError(
            f"{table.name} has {twice[0]!r} and '{twice[0]}_2'. Keep only the feature."
        )
    values = np.empty((len(rows), len(names)), np.float32)
    for place, name in enumerate(names):
        cells = rows.cells[name]
        with np.errstate(over="ignore"):
            try:
                values[:, place] = cells
            except (TypeError, ValueError):  # decimal commas, or no number at all
                values[:, place] = [as_number(cell) for cell in cells]
        if not np.isfinite(values[:, place]).all():
            row = int(np.argmin(np.isfinite(values[:, place])))
            raise InputError(
                f"{table.name}, {table.unit} {rows.lines[row]}: {quoted(as_text(cells[row]))} "
                f"in {quoted(name)} is not a number. Correct or remove the row."
            )
    return values


@dataclass(frozen=True)
class NamedTable:
    """Precomputed features with their names: all that the estimators ask of a DataFrame."""

    values: np.ndarray
    columns: list[str]

    def to_numpy(self) -> np.ndarray:
        return self.values

    def __getitem__(self, names: list[str]) -> "NamedTable":
        return NamedTable(self.values[:, [self.columns.index(name) for name in names]], names)


@dataclass(frozen=True)
class LabelledRows:
    """The rows that have a label."""

    X: list[tuple[Any, Any]] | NamedTable
    y: np.ndarray
    extra: dict[str, list[str]]  # more columns, by the flag that named each
    places: list[str]  # each row's file and line
    lines: list[int]  # each row's line alone
    extraction: Extraction | None = None  # of precomputed features

    @property
    def are_answers(self) -> bool:
        """Whether the files were read as answers with references, and not as plain pairs."""
        return isinstance(self.X, list) and any(isinstance(row, Answer) for row in self.X)

    def check_suits(self, model: Model, name: str) -> None:
        """Refuse precomputed features, from the file `name`, that are not the model's."""
        if self.extraction and isinstance(model, Predictor):
            check_suits(self.extraction, name, model)

    def check_like(self, other: "LabelledRows", name: str, other_name: str) -> None:
        """Refuse precomputed features that were extracted otherwise than the `other`'s."""
        if self.extraction and other.extraction and isinstance(self.X, NamedTable):
            check_same(self.extraction, name, other.extraction, other_name, self.X.columns)

    def predictions(self, flag: str) -> np.ndarray:
        """The extra column that holds an outside system's scores, or its labels."""
        cells = self.extra[flag]
        numbers = [as_number(cell) for cell in cells]
        is_number = [number is not None and math.isfinite(number) for number in numbers]
        are_scores = 2 * sum(is_number) >= len(cells)
        for row, cell in enumerate(cells):
            if not cell or (are_scores and not is_number[row]):
                raise InputError(
                    f"{self.places[row]}: {quoted(cell)} in the column of {flag} is not a "
                    f"{'number' if are_scores else 'label'}. Correct or remove the row."
                )
        return np.array(numbers if are_scores else cells)

    def conflicts(self, *, either_order: bool) -> list[tuple[int, int]]:
        """For each pair of texts that occurs with different labels, two such rows."""
        first: dict[Any, int] = {}
        found: dict[Any, tuple[int, int]] = {}
        for row, pair in enumerate(self.X if isinstance(self.X, list) else ()):
            texts = [" ".join(str(text).split()) for text in pair]
            key = (*(sorted(texts) if either_order else texts), getattr(pair, "question", ""))
            if self.y[first.setdefault(key, row)] != self.y[row]:
                found.setdefault(key, (first[key], row))
        return list(found.values())

    def naming_lines(self, then: "LabelledRows | None" = None) -> AbstractContextManager[None]:
        """Say where in the files a text that is too long stands. The rows of `then` follow."""
        return naming_lines(lambda row: (self.places + (then.places if then else []))[row])


def rows_of(rows: Rows) -> list[Any]:
    """The texts of a file's rows, as the models take them. Only answers have three."""
    return [Answer.of(*row) if len(row) == 3 else row for row in rows.texts]


def _whole(table: Table, chunks: Iterator[Any]) -> Any:
    found = list(chunks)
    if not found:
        raise InputError(f"{table.name} has no rows.")
    return found[0]


def _read_one(
    source: PathLike,
    features: Sequence[str] | None,
    fields: Fields,
    extra: Mapping[str, str],
    check: TextCheck,
    options: PairOptions,
    answers: Mapping[str, Any],
) -> tuple[Table, Rows, str, Any, list[str]]:
    """The table, its rows, the label's name, each row's input, and the features' names if any."""
    if features is None:
        with open_answers(source, labels="required", fields=fields, **answers, **options) as file:
            file.table.needs_every_column = False
            for flag, name in extra.items():  # a nested one must be found before rows are read
                file.table.find(name, flag)
            rows = _whole(file.table, file.chunks(None, check))
        rows.cells[str(file.label)] = file.label_cells(rows)
        return file.table, rows, str(file.label), rows_of(rows), []
    with open_table(source, **table_options(options)) as table:
        for flag, name in extra.items():
            table.find(name, flag)
        known = [name for name in table.columns if name in COLUMNS or field_of(name)]
        if not features and not known:
            raise InputError(
                f"{table.name} has no feature columns. Make them with `pairlens extract`."
            )
        if not options.get("label") and "label_2" in table.columns:
            raise InputError(f"{table.name} has 'label' and 'label_2'. Choose one with --label.")
        label = table.find(options.get("label") or "label", "--label")
        rows = _whole(table, table.chunks(None))
    names = list(features) or [name for name in known if name != label]
    if not names:
        raise InputError(f"The only feature column of {table.name} is the label. Choose another.")
    return table, rows, label, feature_table(table, rows, names), names


def read_labelled(
    sources: Sequence[PathLike],
    *,
    features: Sequence[str] | None = None,
    fields: Fields = None,
    extra: Mapping[str, str | None],
    readers: Sequence[Reader | None] = (),
    reads_answers: bool = False,
    question: str | None = None,
    **options: Unpack[PairOptions],
) -> LabelledRows:
    """Join the labelled rows of the files, with a warning about the others.

    With `features`, the files hold those columns in place of texts; if it is empty, whichever
    built-in features the first file has. With `fields`, they hold records, and those of the first
    file settle what "all" means. `extra` has flags that may name more columns.
    `readers` are those that will analyse the texts, so that a row too long for them can be skipped.
    A file gives `Answer`s if it has the column `references`, if a `question` column is named, or
    if the model `reads_answers` and the file has the columns for that.
    """
    X: list[Any] = []
    extractions: list[Extraction] = []
    labels, places, lines = [], [], []
    named, check = {flag: name for flag, name in extra.items() if name}, token_check(readers)
    extras: dict[str, list[str]] = {flag: [] for flag in named}
    answers = {"when": "named" if reads_answers else "listed", "question": question}
    for source in sources:
        table, rows, label, inputs, names = _read_one(
            source, features, fields, named, check, options, answers
        )
        if features := names or None:
            extractions.append(of_table(table, names))
            for earlier, other in zip(extractions[:-1], sources, strict=False):
                check_same(extractions[-1], table.name, earlier, str(other), names)
        if fields is not None and not features and not X:
            fields = [name for name in inputs[0][0] if not names_key(name)] or fields
        reader = LabelReader(table.name, unit=table.unit, classes=options.get("classes"))
        y = reader.read(rows.cells[label], rows.lines)
        columns = {flag: rows.cells[table.find(name, flag)] for flag, name in named.items()}
        for flag, name in named.items():
            if "--scores" in flag and table.find(name, flag) == label:
                raise InputError(
                    f"{quoted(label)} in {table.name} cannot be both the labels and the scores. "
                    "Name the labels with --label."
                )
        left_out = Tally()
        for row, line in enumerate(rows.lines):
            if y[row] is None:
                left_out.add(line)
                continue
            X.append(inputs[row])
            labels.append(y[row])
            for flag, column in columns.items():
                extras[flag].append(as_text(column[row]).strip())
            places.append(f"{table.name}, {table.unit} {line}")
            lines.append(line)
        if left_out.count == len(rows):
            raise InputError(
                f"{table.name} has no label in {quoted(label)}. Choose another --label."
            )
        if left_out.count:
            rows_left = (
                f"{counted(left_out.count, 'row')} with no label ({left_out.places(table.unit)})"
            )
            warnings.warn(f"{table.name}: left out {rows_left}.", PairlensWarning, stacklevel=2)
        if isinstance(labels[0], str) != isinstance(labels[-1], str):
            raise InputError(f"The labels of {table.name} and {sources[0]} are not of one kind.")
    if options.get("classes") is None:
        # Read together, a class has one spelling in all the files.
        together = parse_labels(labels, range(len(labels)), " and ".join(map(str, sources)))
    else:  # they are spelt as in --classes, which may name numbers
        numbers = list(map(as_number, labels))
        together = label_array(labels if None in numbers else numbers)
    joined = NamedTable(np.array(X), list(features)) if features else X
    known = next((own for own in extractions if own != Extraction()), None)
    return LabelledRows(joined, together, extras, places, lines, known)


def guess_task(y: np.ndarray) -> str:
    """Words or two values mean "classify", and fractions mean "regress"."""
    if y.dtype == object or len(set(y.tolist())) == 2:
        return "classify"
    if (y % 1 != 0).any():
        return "regress"
    raise InputError(
        f"The labels are whole numbers from {y.min():g} to {y.max():g}, which could be scores or "
        "classes. Add --task regress or --task classify."
    )
