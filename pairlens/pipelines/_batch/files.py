"""Extract or predict a whole file, of any size."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, Unpack

import numpy as np

from pairlens._io import (
    LabelReader,
    PairFile,
    Rows,
    Table,
    check_output,
    open_table,
    write_table,
)
from pairlens._io.answers import When, open_answers
from pairlens._io.names import free_names
from pairlens._io.pairs import PairOptions, table_options
from pairlens._io.paths import PathLike, locked
from pairlens._models.loading import as_model
from pairlens._models.model import Model
from pairlens._models.predictor import Predictor
from pairlens._models.signature import name_features
from pairlens._runtime.errors import InputError, naming_lines
from pairlens._runtime.field_names import Fields, wanted_fields
from pairlens._runtime.file_arguments import check_arguments
from pairlens._runtime.parallel import workers
from pairlens._runtime.progress import stage
from pairlens._runtime.version import __version__
from pairlens.features._extractor import Extractor, Reader, make_extractor, make_reader
from pairlens.features._own_vectors import VectorsPath
from pairlens.features._pairs import CHUNK_PAIRS
from pairlens.features._records.extractor import RecordExtractor
from pairlens.features._records.kinds import choose_kinds
from pairlens.features._registry import Selection
from pairlens.pipelines._batch.checkpoints import Checkpoints, checkpoints
from pairlens.pipelines._batch.jobs import EXPLANATION, Job, Piece, Result
from pairlens.pipelines._feature_tables import KEY, check_suits, of_extractor, of_table
from pairlens.pipelines._labelled_files import feature_table, rows_of, suited_to
from pairlens.pipelines._long_texts import token_check


@dataclass(frozen=True)
class Layout:
    """The output table. `columns` is also called with None for the result of an empty file."""

    columns: Callable[[Rows, Result | None], dict[str, Any]]
    types: Mapping[str, Any]
    metadata: Mapping[str, Any]


@dataclass(frozen=True)
class Run:
    """Where the rows go, and who does the work."""

    output: PathLike | None
    options: Mapping[str, Any]  # whatever else shapes the output
    n_jobs: int | None
    scheduler: Any
    resume: bool
    raw: bool

    def write(
        self, job: Job, table: Table, pieces: Iterable[tuple[Rows, Piece]], layout: Layout
    ) -> int:
        """Returns the number of rows."""
        given = {"skip_bad_rows": False, **self.options, "notify": None}
        options = sorted((name, value) for name, value in given.items() if value is not None)
        metadata, count = {"pairlens_version": __version__, **layout.metadata}, 0
        with (
            locked(self.output),
            checkpoints(
                table.files,
                self.output,
                job.identity(),
                (options, self.raw, job.explain),
                self.resume,
            ) as saved,
            write_table(
                self.output, raw=self.raw, metadata=metadata, types=layout.types, work=saved.folder
            ) as writer,
        ):
            with naming_lines(lambda line: f"{table.name}, {table.unit} {line}"):
                for rows, result in self._results(job, table, pieces, saved):
                    writer.write(layout.columns(rows, result))
                    count += len(rows)
            if not count:
                writer.write(layout.columns(table.empty(), None))
        return count

    def _results(
        self, job: Job, table: Table, pieces: Iterable[tuple[Rows, Piece]], saved: Checkpoints
    ) -> Iterator[tuple[Rows, Result]]:
        title = "Scoring pairs" if isinstance(job.worker, Model) else "Extracting features"
        # Processes are better than threads here, because half the work on a file holds the GIL.
        warm_up = Piece([("Load all.", "Load it.")], [0]) if job.can_fork() else None
        with (
            workers(job, self.n_jobs, fork_after=warm_up, scheduler=self.scheduler) as run,
            stage(title, None if table.fraction_read() is None else 1) as advance,
        ):
            waiting: deque[tuple[int, Rows]] = deque()  # those that the workers have

            def unfinished(rest: Iterable[tuple[int, tuple[Rows, Piece]]]) -> Iterator[Piece]:
                for number, (rows, piece) in rest:
                    waiting.append((number, rows))
                    yield piece

            numbered, shown = enumerate(pieces), 0.0
            for number, (rows, piece) in numbered:
                if stored := saved.load(number):
                    yield rows, stored
                    continue
                for result in run(unfinished(chain([(number, (rows, piece))], numbered))):
                    number, rows = waiting.popleft()
                    saved.save(number, result)
                    yield rows, result
                    advance((read := table.fraction_read() or 0.0) - shown)
                    shown = read


Pieces = Iterator[tuple[Rows, Piece]]


def _chunks(file: PairFile, reader: Reader | None) -> Iterator[Rows]:
    return file.chunks(CHUNK_PAIRS, token_check([reader]))


def _text_pieces(chunks: Iterable[Rows], reader: Reader | None) -> Pieces:
    for rows in chunks:
        pairs = reader.pairs(rows.texts) if reader and reader.fields else rows_of(rows)
        yield rows, Piece(pairs, rows.lines)


def _kinds(file: PairFile, fields: Fields, sample: Sequence[Rows]) -> dict[str, str]:
    """The kind of each field, as given or as the first rows suggest."""
    pairs = [pair for rows in sample for pair in rows.texts]
    cells = {x: ([a[x] for a, _ in pairs], [b[x] for _, b in pairs]) for x in file.fields}
    return choose_kinds(cells, wanted_fields(fields))


def _kept(table: Table, keep: str | Sequence[str | int]) -> list[str]:
    wanted = keep
    if isinstance(keep, str):
        wanted = [keep] if keep in table.columns else [n for n in keep.split(",") if n.strip()]
    return list(dict.fromkeys(table.find(name, "--keep") for name in wanted))


def extract_file(
    source: PathLike,
    output: PathLike | None = None,
    *,
    features: Selection = "classic",
    fields: Fields = None,
    keep: str | Sequence[str | int] = (),
    symmetric: bool = False,
    analyzer: str = "builtin",
    vectors: VectorsPath = None,
    n_jobs: int | None = None,
    scheduler: Any = None,
    resume: bool = False,
    raw: bool = False,
    **options: Unpack[PairOptions],
) -> int:
    """Write a row of features for each pair of a file of any size.

    The columns are those in `keep`, then the features, then `label` if the file has labels.

    Parameters
    ----------
    source : str or path
        A pair file, a folder or a glob pattern of shards, or "-" for standard input.
    output : str or path, optional
        The file to write. Its extension picks the format. By default, CSV on standard output.
    features : str or list, default "classic"
        Sets, families, features and your own `Feature` objects, as for `PairFeatures`.
    fields : "all", list of str, or dict, optional
        Read records in place of texts, as for `PairFeatures`. The first 2,000 rows decide the
        kinds that are not given.
    keep : list of str or int, or one string with commas, optional
        The input columns to copy, by name or by number from 1. By default, none.
    symmetric : bool, default False
        Make the order of the two texts not matter.
    analyzer : str, default "builtin"
        The tagger and parser, as for `PairFeatures`.
    vectors : str or path, optional
        A file of your own word vectors.
    n_jobs : int, optional
        The cores of this machine to use: one by default, and all for -1.
    scheduler : str or distributed.Client, optional
        The address of a Dask scheduler, or a client. That cluster then does the work.
    resume : bool, default False
        Go on from the last finished chunk of a run that was broken off.
    raw : bool, default False
        In CSV and TSV, put no apostrophe before a text that a spreadsheet would run.
    **options
        How to read the file, as for `read_pairs`: `a`, `b`, `label`, `classes`, `notify`, `sheet`,
        `delimiter`, `encoding`, `header`, `skip_bad_rows` and `markup`.

    Returns
    -------
    int
        The number of rows written.

    Raises
    ------
    PairlensError
        If an argument or the file cannot be used, or another run is writing `output`.

    Examples
    --------
    >>> import pathlib, tempfile, pairlens
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     source, output = pathlib.Path(folder, "pairs.csv"), pathlib.Path(folder, "out.csv")
    ...     _ = source.write_text("id,a,b,score\\nq1,A dog runs,Dogs run,4.5\\n")
    ...     pairlens.extract_file(source, output, features="length_a,length_b", keep=["id"])
    ...     print(output.read_text(), end="")
    1
    id,length_a,length_b,label
    q1,3.0,2.0,4.5
    """
    reading: Any = dict(options)
    labels = reading.pop("labels", "optional")
    check_arguments(reading, source=source, output=output, keep=keep, resume=resume, raw=raw)
    extractor: Extractor = make_extractor(features, symmetric, analyzer, vectors)
    check_output(output, [source, vectors], table=True)
    when: When = "named" if extractor.reads_answers else "never"
    with open_answers(source, when, labels=labels, fields=fields, **reading) as file:
        chunks = _chunks(file, extractor)
        if file.fields:
            first, reader = list(islice(chunks, 1)), make_reader(symmetric, analyzer, vectors)
            extractor = RecordExtractor.of(_kinds(file, fields, first), features, reader)
            chunks = chain(first, chunks)
        table, kept = file.table, _kept(file.table, () if keep is None else keep)
        table.needs_every_column = file.label is None  # or a late key could be the label
        read = LabelReader(table.name, unit=table.unit, classes=options.get("classes")).read
        label = None if file.label == "label" and "label" in kept else file.label
        names = free_names(extractor.names + ["label"] * (label is not None), kept)

        def columns(rows: Rows, result: Result | None) -> dict[str, Any]:
            values = result.values if result else np.zeros((0, len(extractor.names)), np.float32)
            new = [*values.T, *([read(file.label_cells(rows), rows.lines)] if label else [])]
            return {name: rows.cells[name] for name in kept} | dict(zip(names, new, strict=True))

        types = {name: file.types[name] for name in kept if name in file.types}
        metadata = {
            "feature_set": name_features(extractor, extractor.names),
            "features": extractor.names,
            KEY: of_extractor(extractor)._asdict(),
        }
        run = Run(output, {**options, "keep": kept}, n_jobs, scheduler, resume, raw)
        return run.write(
            Job(extractor), table, _text_pieces(chunks, extractor), Layout(columns, types, metadata)
        )


@contextmanager
def _opened_for(
    predictor: Model, source: PathLike, options: PairOptions
) -> Iterator[tuple[Table, dict[str, Any], Pieces]]:
    """The table, its columns' types, and its texts or its precomputed features."""
    if predictor.reader or not isinstance(predictor, Predictor):
        reader, fields = predictor.reader, predictor.fields or None
        when: When = "named" if predictor.reads_answers else "never"
        with open_answers(source, when, labels="ignore", fields=fields, **options) as file:
            yield file.table, file.types, _text_pieces(_chunks(file, reader), reader)
        return
    with open_table(source, **table_options(options)) as table:
        names, chunks = predictor.feature_names, table.chunks(CHUNK_PAIRS)
        check_suits(of_table(table, names), table.name, predictor)
        yield (
            table,
            table.types,
            ((r, Piece(feature_table(table, r, names), r.lines)) for r in chunks),
        )


def predict_file(
    source: PathLike,
    output: PathLike | None = None,
    *,
    model: Any = "similarity",
    keep: str | Sequence[str | int] | None = None,
    threshold: float | None = None,
    explain: bool = False,
    vectors: VectorsPath = None,
    n_jobs: int | None = None,
    scheduler: Any = None,
    resume: bool = False,
    raw: bool = False,
    **options: Unpack[PairOptions],
) -> int:
    """Write each row of a file of any size with its prediction.

    The columns are those in `keep`, then `prediction`, then `p_<label>` for each class.

    Parameters
    ----------
    source : str or path
        A pair file, a folder or a glob pattern of shards, or "-" for standard input.
    output : str or path, optional
        The file to write. Its extension picks the format. By default, CSV on standard output.
    model : estimator, str or path, default "similarity"
        A fitted estimator, a model file, or the name of a shipped model or a baseline.
    keep : list of str or int, or one string with commas, optional
        The input columns to copy, by name or by number from 1. By default, all.
    threshold : float, optional
        For a model of two classes: predict the last from this probability up.
    explain : bool, default False
        Add the columns `flags`, `unmatched_a` and `unmatched_b`.
    vectors : str or path, optional
        Where the model's own word vectors are, as for `load`.
    n_jobs : int, optional
        The cores of this machine to use: one by default, and all for -1.
    scheduler : str or distributed.Client, optional
        The address of a Dask scheduler, or a client. That cluster then does the work.
    resume : bool, default False
        Go on from the last finished chunk of a run that was broken off.
    raw : bool, default False
        In CSV and TSV, put no apostrophe before a text that a spreadsheet would run.
    **options
        How to read the file, as for `read_pairs`: `a`, `b`, `label`, `classes`, `notify`, `sheet`,
        `delimiter`, `encoding`, `header`, `skip_bad_rows` and `markup`.

    Returns
    -------
    int
        The number of rows written.

    Raises
    ------
    PairlensError
        If an argument or the file cannot be used, or another run is writing `output`.

    Examples
    --------
    >>> import pathlib, tempfile, pairlens
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     source, output = pathlib.Path(folder, "pairs.csv"), pathlib.Path(folder, "out.csv")
    ...     _ = source.write_text("id,a,b\\nq1,<p>It rains.</p>,It rains.\\n")
    ...     pairlens.predict_file(source, output, keep=["id"], markup="html")
    ...     print(output.read_text(), end="")
    1
    id,prediction
    q1,5.0
    """
    flags = {"explain": explain, "resume": resume, "raw": raw}
    check_arguments(options, source=source, output=output, keep=keep, vectors=vectors, **flags)
    explain = bool(explain)
    model_file = model if isinstance(model, str | os.PathLike) else None
    predictor = as_model(model, vectors).at_threshold(threshold)
    check_output(output, [source, model_file, *predictor.vector_files()], table=True)
    predictor = suited_to(predictor, source, options)
    if explain and not predictor.reader:
        raise InputError("This model takes precomputed features, so it has no words to explain by.")
    classes = [] if predictor.classes is None else predictor.classes.tolist()
    with _opened_for(predictor, source, options) as (table, types, pieces):
        kept = table.columns if keep is None else _kept(table, keep)
        table.needs_every_column = keep is None
        wanted = ["prediction", *(f"p_{label}" for label in classes), *EXPLANATION * explain]
        names = free_names(wanted, kept)

        def columns(rows: Rows, result: Result | None) -> dict[str, Any]:
            outputs, notes = result or (np.zeros((0, len(classes) or 1)), [])
            decided = predictor.decide(outputs, rows.texts) if result else outputs[:, 0]
            new = [decided.tolist(), *outputs.T] if classes else [decided]
            new += [[note[place] for note in notes] for place in range(len(EXPLANATION) * explain)]
            return {name: rows.cells[name] for name in kept} | dict(zip(names, new, strict=True))

        metadata = {"feature_set": predictor.signature().get("features")}
        if not predictor.reader:  # its columns are copied, and so is what it says of them
            metadata[KEY] = of_table(table, ())._asdict()
        run = Run(output, {**options, "keep": kept}, n_jobs, scheduler, resume, raw)
        job = Job(predictor, explain)
        return run.write(job, table, pieces, Layout(columns, types, metadata))
