"""Grade answers that are in memory."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np

from pairlens._io.answers import references_in
from pairlens._meaning.flags import Flag
from pairlens._models.loading import as_model
from pairlens._models.model import Model
from pairlens._models.references import best_references, right_class
from pairlens._pickling import Pickled, public
from pairlens._runtime.errors import InputError, InputTypeError
from pairlens.ensemble._fitted import check_threshold
from pairlens.features._judging import judge
from pairlens.features._pairs import Chunk, Pair, as_answer, as_texts, map_chunks


@dataclass(frozen=True)
class Grader:
    """A model of two classes, of which the one in the place `right` means a right answer."""

    model: Model
    right: int
    threshold: float | None  # for that class; None leaves the decision to the model

    @classmethod
    def of(cls, model: Model, positive: Any, threshold: float | None) -> Self:
        """The grader for settings as a user gives them."""
        if model.reader is None:
            raise InputError("This model takes precomputed features, so it cannot grade texts.")
        if model.fields:
            raise InputError("This model compares records, so it cannot grade answers.")
        if model.classes is None or model.n_classes != 2:
            gives = f"has {model.n_classes} classes" if model.n_classes else "gives scores"
            raise InputError(
                f"Grading needs a model of two classes, such as 'answer', but this one {gives}. "
                "Use predict for it."
            )
        if (right := right_class(model.classes, positive)) is None:
            raise InputError(
                f"Which of {model.classes.tolist()} means a right answer? "
                "Say so with --positive, or positive=."
            )
        return cls(model, right, check_threshold(threshold, 2))

    def grade(self, chunk: Chunk) -> tuple[list[Pair], np.ndarray]:
        """Each row with only its best reference; and its grade, 0 or 1, and its probability."""
        enough = self.model.enough(self.right) if self.threshold is None else self.threshold
        rows, outputs = best_references(self.model.chunk_outputs, chunk, self.right, enough)
        # A user's own model may never have seen a blank text.
        is_filled = np.array([bool(a.strip() and b.strip()) for a, b in rows])
        probability = outputs[:, self.right] * is_filled
        if self.threshold is None:
            assert self.model.classes is not None
            correct = self.model.decide(outputs, rows) == self.model.classes[self.right]
        else:
            correct = probability >= self.threshold
        return rows, np.column_stack([correct & is_filled, probability])


def answer_flags(rows: Sequence[Pair], correct: np.ndarray) -> list[list[Flag]]:
    """Where each answer disagrees with its one reference. A right one may say more, or less."""
    found = [own.flags for own in judge(rows)]
    return [
        [flag for flag in flags if not (is_right and flag.kind == "addition")]
        for flags, is_right in zip(found, correct, strict=True)
    ]


@public()
@dataclass(frozen=True, eq=False)
class Grades(Pickled):
    """The result of `grade`. Its length is the number of answers.

    Attributes
    ----------
    correct : ndarray of bool
        Whether each answer is right.
    probability : ndarray of float
        The probability that it is right.
    reference : list of str
        The reference that it meets best.
    flags : list of lists of Flag
        Where it disagrees with that reference. They are found when they are first read.

    Examples
    --------
    >>> grades = grade(["It took 90 days."], ["It took 30 days."])
    >>> len(grades), grades.correct.tolist()
    (1, [False])
    >>> [(flag.kind, flag.a, flag.b) for flag in grades.flags[0]]
    [('number', '30 days', '90 days')]
    """

    correct: np.ndarray
    probability: np.ndarray
    reference: list[str] = field(repr=False)
    _answers: list[str] = field(repr=False)

    def __len__(self) -> int:
        return len(self.correct)

    @cached_property
    def flags(self) -> list[list[Flag]]:
        return answer_flags(list(zip(self.reference, self._answers, strict=True)), self.correct)


def _column(values: Any, name: str, length: int) -> list[Any]:
    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise InputTypeError(
            f"{name} must be a list with an item for each answer, not a {type(values).__name__}."
        )
    items = list(np.asarray(values, object) if hasattr(values, "columns") else values)
    if len(items) != length:
        hint = ' Put those of one answer in a list: [["a", "b"]].' * (name == "references")
        raise InputError(f"answers has {length:,} items, but {name} has {len(items):,}.{hint}")
    return items


def _unspelt(cell: Any, row: int) -> Any:
    """pandas reads a saved list back as a string, such as "['Phobos', 'Deimos']"."""
    try:
        return references_in(cell, is_plural=False) if isinstance(cell, str) else cell
    except ValueError as error:
        raise InputError(f"Row {row} of references {error}.") from None


def grade(
    answers: Any,
    references: Any,
    *,
    questions: Any = None,
    model: Any = "answer",
    threshold: float | None = None,
    positive: Any = None,
    n_jobs: int | None = None,
) -> Grades:
    """Say whether each answer is right. It is if it gives any one of its references.

    Parameters
    ----------
    answers : list, array, or pandas or Polars column of str
        A blank answer is wrong.
    references : list, array, or pandas or Polars column
        For each answer, one right answer or a list of them.
    questions : list, array, or pandas or Polars column of str, optional
        For each answer, its question or None. Words that it repeats from there earn nothing.
    model : estimator, str or path, default "answer"
        Any model of two classes that reads a reference and an answer.
    threshold : float, optional
        Call an answer right from this probability up. By default, the model decides.
    positive : label, optional
        Which of the model's classes means a right answer, if their names do not say.
    n_jobs : int, optional
        Threads. None is one, and -1 is one for each core.

    Returns
    -------
    Grades
        With `correct`, `probability`, `reference` and `flags`, each with an item for each answer.

    Raises
    ------
    PairlensError
        If the lists differ in length, a text is missing or too long, or the model cannot grade.

    Examples
    --------
    >>> answers = ["The capital is Paris, on the Seine.", "not Paris", "Paris or Lyon"]
    >>> grade(answers, ["Paris"] * 3).correct
    array([ True, False, False])
    >>> grades = grade(["1969"], [["the sixties", "July 1969"]], questions=["In which year?"])
    >>> grades.correct, grades.reference
    (array([ True]), ['July 1969'])
    """
    texts = as_texts(answers, "answers")
    asked = [""] * len(texts) if questions is None else _column(questions, "questions", len(texts))
    cells = _column(references, "references", len(texts))
    given = zip(map(_unspelt, cells, range(len(cells))), texts, asked, strict=True)
    rows = [as_answer(row, number) for number, row in enumerate(given)]
    grader = Grader.of(as_model(model), positive, threshold)
    parts = map_chunks(grader.grade, rows, n_jobs, "Grading answers")
    best = [row for own, _ in parts for row in own]
    correct, probability = np.concatenate([np.zeros((0, 2)), *(own for _, own in parts)]).T
    return Grades(correct == 1, probability.copy(), [row[0] for row in best], texts)
