"""Extract or predict a whole file, a chunk at a time, keeping its order."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar, Unpack

import numpy as np

from pairlens.errors import InputError, PairlensWarning, TextTooLongError
from pairlens.features.chunks import CHUNK_PAIRS, Chunk, chunks
from pairlens.features.extractor import make_extractor
from pairlens.features.registry import Selection
from pairlens.io import (
    LabelReader,
    PairRows,
    Rows,
    Table,
    check_output,
    open_pairs,
    open_table,
    write_table,
)
from pairlens.parallel import ordered_map
from pairlens.pipelines.labelled_files import PairOptions, feature_table, table_options
from pairlens.pipelines.models import as_predictor
from pairlens.pipelines.predictor import Predictor
from pairlens.progress import stage
from pairlens.version import __version__

PathLike = str | os.PathLike[str]
SomeRows = TypeVar("SomeRows", bound=Rows)


@contextmanager
def naming_lines(table: Table, lines: Sequence[int]) -> Iterator[None]:
    """Say where in the file a text that is too long stands."""
    try:
        yield
    except TextTooLongError as error:
        raise InputError(
            f"{table.name}, {table.unit} {lines[error.row]}: {error.problem}"
        ) from None


def _over_texts(
    function: Callable[[Chunk], np.ndarray], table: Table
) -> Callable[[PairRows], np.ndarray]:
    def run(rows: PairRows) -> np.ndarray:
        with naming_lines(table, rows.lines):
            return np.concatenate(
                list(map(function, chunks(list(zip(rows.a, rows.b, strict=True)))))
            )

    return run


def _results(
    function: Callable[[SomeRows], np.ndarray],
    pieces: Iterable[SomeRows],
    table: Table,
    width: int,
    n_jobs: int | None,
    title: str,
) -> Iterator[tuple[Rows, np.ndarray]]:
    """Each chunk of rows with its result; for an empty file, one empty chunk."""
    shown, is_empty = 0.0, True
    with stage(title, None if table.fraction_read() is None else 1) as advance:
        for result in ordered_map(lambda rows: (rows, function(rows)), pieces, n_jobs):
            yield result
            read = table.fraction_read() or 0.0
            advance(read - shown)
            shown, is_empty = read, False
    if is_empty:
        yield Rows({name: [] for name in table.columns}, []), np.zeros((0, width), np.float32)


def _kept(table: Table, keep: str | Sequence[str | int]) -> list[str]:
    wanted = keep
    if isinstance(keep, str):
        wanted = [keep] if keep in table.columns else [n for n in keep.split(",") if n.strip()]
    return list(dict.fromkeys(table.find(name, "--keep") for name in wanted))


def _free_names(names: Sequence[str], kept: Sequence[str]) -> list[str]:
    """The new columns' names, changed where they would overwrite an input column."""
    free = []
    for name in names:
        candidate, number = name, 1
        while candidate in kept or (number > 1 and candidate in names):
            number += 1
            candidate = f"{name}_{number}"
        if candidate != name:
            message = f"The input has a column {name!r}, so the new one is {candidate!r}."
            warnings.warn(message, PairlensWarning, stacklevel=3)
        free.append(candidate)
    return free


def extract_file(
    source: PathLike,
    output: PathLike | None = None,
    *,
    features: Selection = "classic",
    keep: str | Sequence[str | int] = (),
    symmetric: bool = False,
    analyzer: str = "builtin",
    vectors: None = None,
    n_jobs: int | None = None,
    raw: bool = False,
    **options: Unpack[PairOptions],
) -> int:
    """Write the kept columns, the features, and then `label` if there is one; count the rows."""
    extractor = make_extractor(features, symmetric, analyzer, vectors)
    check_output(output, [source], table=True)
    with open_pairs(source, **options) as file:
        table, kept = file.table, _kept(file.table, keep)
        labels = LabelReader(table.name, unit=table.unit)
        with_label = file.label is not None and not (file.label == "label" and "label" in kept)
        names = _free_names(extractor.names + ["label"] * with_label, kept)
        metadata = {
            "pairlens_version": __version__,
            "features": extractor.names,
            "symmetric": symmetric,
        }
        types = {name: file.types[name] for name in kept if name in file.types}
        work, count = _over_texts(extractor.extract_chunk, table), 0
        with write_table(output, raw=raw, metadata=metadata, types=types) as writer:
            for rows, values in _results(
                work,
                file.chunks(CHUNK_PAIRS),
                table,
                len(extractor.names),
                n_jobs,
                "Extracting features",
            ):
                new: list[Any] = list(values.T)
                if file.label and with_label:
                    new.append(labels.read(rows.cells[file.label], rows.lines))
                writer.write(
                    {name: rows.cells[name] for name in kept} | dict(zip(names, new, strict=True))
                )
                count += len(rows)
    return count


@contextmanager
def _scored(
    predictor: Predictor, source: PathLike, n_jobs: int | None, options: PairOptions
) -> Iterator[tuple[Table, dict[str, Any], Iterator[tuple[Rows, np.ndarray]]]]:
    """The table, its columns' types and its outputs, from texts or from precomputed features."""
    rest = (predictor.ensemble.n_classes or 1, n_jobs, "Scoring pairs")
    if predictor.extractor:
        with open_pairs(source, labels="ignore", **options) as file:
            work = _over_texts(predictor.chunk_outputs, file.table)
            yield (
                file.table,
                file.types,
                _results(work, file.chunks(CHUNK_PAIRS), file.table, *rest),
            )
        return
    with open_table(source, **table_options(options)) as table:

        def score(rows: Rows) -> np.ndarray:
            return predictor.outputs(feature_table(table, rows, predictor.feature_names))

        yield table, table.types, _results(score, table.chunks(CHUNK_PAIRS), table, *rest)


def predict_file(
    source: PathLike,
    output: PathLike | None = None,
    *,
    model: Any = "similarity",
    keep: str | Sequence[str | int] | None = None,
    n_jobs: int | None = None,
    raw: bool = False,
    **options: Unpack[PairOptions],
) -> int:
    """Write the input's columns, `prediction`, and each class's `p_<label>`; count the rows."""
    check_output(
        output, [source, *([model] if isinstance(model, str | os.PathLike) else [])], table=True
    )
    predictor, count = as_predictor(model), 0
    classes = [] if predictor.classes is None else predictor.classes.tolist()
    with _scored(predictor, source, n_jobs, options) as (table, types, results):
        kept = table.columns if keep is None else _kept(table, keep)
        names = _free_names(["prediction", *(f"p_{label}" for label in classes)], kept)
        with write_table(
            output, raw=raw, metadata={"pairlens_version": __version__}, types=types
        ) as writer:
            for rows, outputs in results:
                decided = predictor.decide(outputs)
                new = [decided.tolist(), *outputs.T] if classes else [decided]
                writer.write(
                    {name: rows.cells[name] for name in kept} | dict(zip(names, new, strict=True))
                )
                count += len(rows)
    return count
