"""Grade the answers of a file of any size."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from pairlens._io import Rows, check_output
from pairlens._io.answers import open_answers
from pairlens._io.names import free_names
from pairlens._io.pairs import PairOptions
from pairlens._io.paths import PathLike
from pairlens._meaning.flags import flags_cell
from pairlens._models.loading import as_model
from pairlens._runtime.errors import InputTypeError
from pairlens._runtime.file_arguments import check_arguments
from pairlens.features._own_vectors import VectorsPath
from pairlens.features._pairs import Chunk
from pairlens.pipelines._batch.files import Layout, Run, _chunks, _kept, _text_pieces
from pairlens.pipelines._batch.jobs import Job, Result
from pairlens.pipelines._grading.grading import Grader, answer_flags

COLUMNS = ("correct", "p_correct", "best_reference", "flags")


@dataclass(frozen=True, kw_only=True)
class GradingJob(Job):
    """Its values are the grade and the probability. Its notes are the reference and the flags."""

    grader: Grader

    def _of_chunk(self, chunk: Chunk) -> Result:
        rows, values = self.grader.grade(chunk)
        flags = map(flags_cell, answer_flags(rows, values[:, 0]))
        return Result(values, [[row[0], own] for row, own in zip(rows, flags, strict=True)])


def grade_file(
    source: PathLike,
    output: PathLike | None = None,
    *,
    model: Any = "answer",
    answer: str | int | None = None,
    references: str | int | None = None,
    question: str | int | None = None,
    keep: str | Sequence[str | int] | None = None,
    threshold: float | None = None,
    positive: Any = None,
    vectors: VectorsPath = None,
    n_jobs: int | None = None,
    scheduler: Any = None,
    resume: bool = False,
    raw: bool = False,
    **options: Unpack[PairOptions],
) -> int:
    """Write each row of a file of any size with its grade.

    The columns are those in `keep`, then `correct` (0 or 1), `p_correct`, `best_reference` and
    `flags`.

    Parameters
    ----------
    source : str or path
        A table, a folder or a glob pattern of shards, or "-" for standard input.
    output : str or path, optional
        The file to write. Its extension picks the format. By default, CSV on standard output.
    model : estimator, str or path, default "answer"
        Any model of two classes that reads a reference and an answer.
    answer, references, question : str or int, optional
        The columns, by name or by number from 1. By default, those of these names; `reference`
        serves too. A cell of references holds one text or a list. The question may be absent.
    keep : list of str or int, or one string with commas, optional
        The input columns to copy, by name or by number from 1. By default, all.
    threshold : float, optional
        Call an answer right from this probability up. By default, the model decides.
    positive : label, optional
        Which of the model's classes means a right answer, if their names do not say.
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
        How to read the file, as for `read_pairs`: `notify`, `sheet`, `delimiter`, `encoding`,
        `header`, `skip_bad_rows` and `markup`.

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
    ...     source, output = pathlib.Path(folder, "answers.csv"), pathlib.Path(folder, "out.csv")
    ...     _ = source.write_text("id,reference,answer\\nq1,Paris,Paris\\n")
    ...     pairlens.grade_file(source, output, keep=["id"])
    ...     print(output.read_text(), end="")
    1
    id,correct,p_correct,best_reference,flags
    q1,1,1.0,Paris,
    """
    named = {"answer": answer, "references": references, "question": question}
    flags = {"resume": resume, "raw": raw}
    check_arguments(
        options, source=source, output=output, keep=keep, vectors=vectors, **named, **flags
    )
    if {"a", "b"} & options.keys():
        raise InputTypeError("Name the columns with references= and answer=, not with a= and b=.")
    grader = Grader.of(as_model(model, vectors), positive, threshold)
    model_file = model if isinstance(model, str | os.PathLike) else None
    check_output(output, [source, model_file, *grader.model.vector_files()], table=True)
    reading: Any = {**options, "a": references, "b": answer, "question": question}
    with open_answers(source, "always", labels="ignore", **reading) as file:
        kept = file.table.columns if keep is None else _kept(file.table, keep)
        names = free_names(COLUMNS, kept)

        def columns(rows: Rows, result: Result | None) -> dict[str, Any]:
            values, notes = result or (np.zeros((0, 2)), [])
            new = [values[:, 0].astype(int).tolist(), values[:, 1]]
            new += [[note[place] for note in notes] for place in (0, 1)]
            return {name: rows.cells[name] for name in kept} | dict(zip(names, new, strict=True))

        shaping = {**reading, "keep": kept, "threshold": threshold, "positive": grader.right}
        layout = Layout(columns, file.types | dict.fromkeys(names[2:], "text"), {})
        return Run(output, shaping, n_jobs, scheduler, resume, raw).write(
            GradingJob(grader.model, grader=grader),
            file.table,
            _text_pieces(_chunks(file, grader.model.reader), grader.model.reader),
            layout,
        )
