"""Measure a model against labels, with intervals."""

import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from pairlens._models.loading import as_model
from pairlens._models.signature import digest, signature
from pairlens._pickling import Pickled, public
from pairlens._runtime.checks import as_count
from pairlens._runtime.errors import InputError
from pairlens._runtime.progress import stage
from pairlens.ensemble import _metrics as metrics
from pairlens.ensemble._class_names import yes_label
from pairlens.ensemble._labels import as_column, as_groups
from pairlens.ensemble._metrics import bootstrap, defined, interval
from pairlens.features._answers.rows import Answer
from pairlens.features._pairs import as_pairs
from pairlens.features._records import one_line
from pairlens.pipelines._evaluation.judging import Judged, judge, predictions_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@public()
@dataclass(frozen=True, repr=False)
class Evaluation(Pickled):
    """The result of `evaluate`. A metric is also `result.pearson` or `result["pearson"]`.

    Attributes
    ----------
    n : int
        The number of pairs.
    metrics, intervals : dict
        Each metric's value and 95% interval. One that is undefined is None, and `notes` says why.
    notes : list of str
        What a reader of the figures should know.
    classes, confusion, per_class : list or None
        For classes: their labels; the counts, with a row for each true class and a column for each
        predicted one; and each class's precision, recall and F1.
    baseline : dict or None
        For classes, the metrics of always giving the commonest label.
    worst : list of dict
        The rows with the largest errors.
    by, comparison : list, dict or None
        The results of the arguments `by` and `against`.
    signature : str
        The version, settings and data behind the figures, to quote beside them.
    labels, predictions : ndarray
        One for each pair.
    """

    n: int
    metrics: dict[str, float | None]
    intervals: dict[str, tuple[float, float] | None]
    notes: list[str]
    classes: list[Any] | None
    confusion: list[list[int]] | None
    per_class: list[dict[str, Any]] | None
    worst: list[dict[str, Any]]
    by: list[dict[str, Any]] | None
    comparison: dict[str, Any] | None
    signature: str
    labels: np.ndarray = field(compare=False)
    predictions: np.ndarray = field(compare=False)
    baseline: dict[str, Any] | None = None

    def __getitem__(self, key: str) -> Any:
        return self.metrics[key] if key in self.metrics else self.to_dict()[key]

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("metrics", ()):
            raise AttributeError(f"This evaluation has no {name!r}.")
        return self.metrics[name]

    def to_dict(self) -> dict[str, Any]:
        """What `pairlens evaluate --json` prints."""
        parts = {key: value for key, value in asdict(self).items() if value is not None}
        head = {"n": self.n, **parts.pop("metrics")}
        return head | {k: v for k, v in parts.items() if not isinstance(v, np.ndarray)}

    def __repr__(self) -> str:
        from pairlens._reports import evaluation, terminal

        return terminal.as_text(evaluation.page(self.to_dict()))

    def figures(self) -> dict[str, "Figure"]:
        """The report's plots as Matplotlib figures, by title."""
        from pairlens._reports import evaluation

        return evaluation.figures(self.to_dict(), self.labels, self.predictions)

    def to_html(self, path: str | os.PathLike[str] | None = None) -> str:
        """The report as one self-contained page, also written to `path` if that is given."""
        from pairlens._reports import evaluation, web

        return web.report(evaluation.page(self.to_dict()), self.figures(), path)


_MOST_VALUES = 200  # of `by`


def evaluate(
    model: Any,
    X: Any,
    y: Any,
    *,
    by: Any = None,
    against: Any = None,
    groups: Any = None,
    positive: Any = None,
    worst: int = 10,
    n_jobs: int | None = None,
    random_state: int = 0,
) -> Evaluation:
    """Measure a model on labelled pairs, with a 95% bootstrap interval for each metric.

    Parameters
    ----------
    model : fitted estimator, path or str
        Any fitted scikit-learn estimator or pipeline, a model file, or a shipped model's name.
    X : list of pairs, array, or pandas or Polars table with two columns
        The pairs, or whatever else the model takes.
    y : array-like of shape (n_pairs,)
        The true score or class of each pair.
    by : array-like of shape (n_pairs,), optional
        Also give the metrics for the rows of each value, such as each source.
    against : fitted estimator, path or str, optional
        A second model, compared by paired bootstrap. The differences are `model` less `against`.
    groups : array-like of shape (n_pairs,), optional
        Marks rows that are not independent, such as answers to one question. The intervals then
        resample whole groups.
    positive : label, optional
        Which of two labels means yes, if their names do not say.
    worst : int, default=10
        How many of the worst errors to list.
    n_jobs : int, optional
        Threads for the predictions. None is one, and -1 is one for each core.
    random_state : int, default=0
        The seed of the bootstrap.

    Returns
    -------
    Evaluation

    Examples
    --------
    >>> X = [("A dog runs.", "A dog is running."), ("A dog runs.", "Taxes rose again.")]
    >>> evaluate("similarity", X, ["yes", "no"]).roc_auc
    1.0
    """
    worst, random_state = as_count("worst", worst, 0), as_count("random_state", random_state, 0)
    X = list(X) if isinstance(X, Iterator) else X
    models = [as_model(own) for own in (model, model if against is None else against)]
    readers, answers = [own.reader for own in models], any(own.reads_answers for own in models)
    of_records = next((reader for reader in readers if reader and reader.fields), None)
    rows, shown = (of_records.pairs(X), one_line) if of_records else (_rows(X, answers), str)
    if not len(rows):
        raise InputError("There are no rows to evaluate.")
    labels, clusters = as_column(y, len(rows), "y"), as_groups(groups, len(rows))
    values = None if by is None else as_column(by, len(rows), "by")
    if values is not None and len(np.unique(values)) > _MOST_VALUES:
        raise InputError(f"by has over {_MOST_VALUES} different values. Choose a coarser column.")
    is_whole = hasattr(X, "__len__") or hasattr(X, "columns")
    given = X if is_whole and not any(isinstance(row, Answer) for row in rows) else rows
    # Beside a model of records, one of texts reads each record as one text.
    first, second = (rows if of_records and not (r and r.fields) else given for r in readers)
    predictions = predictions_of(model, first, n_jobs)
    other = None if against is None else predictions_of(against, second, n_jobs)
    if other and (other.classes is None) != (predictions.classes is None):
        positive = yes_label(labels, positive)  # both models must be judged by the same one
    judged = judge(predictions, labels, positive)

    with stage("Resampling", None):
        figures, drawn = _measure(judged, clusters, random_state)
        comparison = None
        if other is not None:
            theirs = _measure(judge(other, labels, positive), clusters, random_state)
            comparison = {
                "signature": signature(**other.settings),
                "rows": _differences((figures, drawn), theirs),
            }
        parts = None if values is None else _by_value(judged, values, clusters, random_state)
    confusion = _confusion(judged)
    errors = [
        row
        for row in np.argsort(-judged.badness, kind="stable")[:worst].tolist()
        if judged.badness[row] > 0
    ]
    return Evaluation(
        n=len(rows),
        metrics=figures | _best_threshold(judged),
        intervals={name: interval(resampled) for name, resampled in drawn.items()},
        notes=_notes(judged),
        classes=judged.classes,
        confusion=None if confusion is None else confusion.tolist(),
        per_class=None if confusion is None else _per_class(confusion, judged.classes or []),
        worst=[
            {"row": row}
            | (
                dict(zip("ab", map(shown, rows[row]), strict=True))
                if isinstance(rows, list)
                else {}
            )
            | {"label": labels.item(row), "prediction": predictions.values.item(row)}
            for row in errors
        ],
        by=parts,
        comparison=comparison,
        signature=signature(**predictions.settings, data=digest(rows, labels)),
        labels=labels,
        predictions=predictions.values,
        baseline=_always_commonest(judged),
    )


def _rows(X: Any, answers: bool) -> list[tuple[str, str]] | np.ndarray:
    """Pairs of texts; or an array, for a model that takes something else."""
    try:
        return as_pairs(X, answers=answers)
    except InputError:
        table = np.asarray(X.to_numpy() if hasattr(X, "to_numpy") else X, dtype=object)
        if table.ndim != 2 or (table.shape[1] == 2 and any(isinstance(x, str) for x in table.flat)):
            raise
        return table


_Measured = tuple[dict[str, float | None], dict[str, np.ndarray]]


def _measure(judged: Judged, groups: np.ndarray | None, seed: int) -> _Measured:
    values, drawn = bootstrap(judged.metrics(), len(judged.predicted), groups, seed)
    return {name: defined(value) for name, value in values.items()}, drawn


def _by_value(
    judged: Judged, values: np.ndarray, groups: np.ndarray | None, seed: int
) -> list[dict[str, Any]]:
    parts = []
    for value in np.unique(values).tolist():
        rows = np.flatnonzero(values == value)
        own_groups = None if groups is None else as_groups(groups[rows], len(rows))
        figures, drawn = _measure(judged.take(rows), own_groups, seed)
        intervals = {name: interval(resampled) for name, resampled in drawn.items()}
        parts.append({"value": value, "n": len(rows), **figures, "intervals": intervals})
    return parts


def _differences(ours: _Measured, theirs: _Measured) -> list[dict[str, Any]]:
    rows = []
    for name in (name for name in ours[0] if name in theirs[0]):
        first, second = ours[0][name], theirs[0][name]
        drawn = ours[1][name] - theirs[1][name]
        row = dict.fromkeys(("delta", "low", "high", "p_value"))
        if first is not None and second is not None:
            row["delta"] = first - second
        if row["delta"] is not None and (bounds := interval(drawn)):
            rarer = min((drawn <= 0).sum(), (drawn >= 0).sum())
            p_value = min(1.0, float(2 * (rarer + 1) / (np.isfinite(drawn).sum() + 1)))
            row |= {"low": bounds[0], "high": bounds[1], "p_value": p_value}
        rows.append({"metric": name, "first": first, "second": second, **row})
    if not rows:
        raise InputError("The two models share no metric: one scores, and the other classifies.")
    return rows


def _best_threshold(judged: Judged) -> dict[str, float | None]:
    if judged.is_positive is None or judged.strength is None:
        return {}
    names = ("threshold", "f1_at_threshold", "precision_at_threshold", "recall_at_threshold")
    if len(set(judged.is_positive)) < 2:
        return dict.fromkeys(names)
    thresholds, precision, recall, f1 = metrics.cut_offs(judged.is_positive, judged.strength)
    best = [float(column[f1.argmax()]) for column in (thresholds, f1, precision, recall)]
    return dict(zip(names, best, strict=True))


def _always_commonest(judged: Judged) -> dict[str, Any] | None:
    if judged.classes is None or judged.true is None:
        return None
    commonest = np.bincount(judged.true).argmax()
    guessed = replace(judged, predicted=np.full_like(judged.true, commonest), strength=None)
    once = np.ones((1, len(judged.true)))
    figures = {name: defined(metric(once).item()) for name, metric in guessed.metrics().items()}
    return {"label": judged.classes[commonest], **figures}


def _confusion(judged: Judged) -> np.ndarray | None:
    if judged.classes is None or judged.true is None:
        return None
    size = len(judged.classes)
    return np.bincount(size * judged.true + judged.predicted, minlength=size**2).reshape(size, size)


def _per_class(confusion: np.ndarray, classes: list[Any]) -> list[dict[str, Any]]:
    totals = (confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0))
    return [
        {
            "label": label,
            "n": true,
            "precision": right / predicted if predicted else None,
            "recall": right / true if true else None,
            "f1": 2 * right / (true + predicted) if true + predicted else None,
        }
        for label, right, true, predicted in zip(
            classes, *(t.tolist() for t in totals), strict=True
        )
    ]


def _notes(judged: Judged) -> list[str]:
    notes = []
    if judged.true is not None and np.ptp(judged.true) == 0:
        lost = "how well the classes are told apart" if judged.classes else "a correlation"
        notes.append(f"Every label is the same, so {lost} cannot be measured.")
    if np.ptp(judged.predicted) == 0:
        lost = "" if judged.classes else ", so a correlation cannot be measured"
        notes.append(f"The model predicts the same for every row{lost}.")
    if judged.strength is not None:
        notes.append(
            f"The positive label is {judged.positive!r}. The threshold shown is not the model's "
            "own: it has the best F1 on these very rows, so expect a little less on new ones."
        )
    if judged.positive is not None and not judged.classes and judged.true is not None:
        notes.append("rmse means little here unless the model scores from 0 to 1.")
    return notes
