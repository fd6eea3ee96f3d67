"""Measure a model against labels, with intervals."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from pairlens._models.loading import as_model
from pairlens._models.model import Model
from pairlens._models.signature import digest, signature
from pairlens._runtime.checks import as_count
from pairlens._runtime.errors import InputError, InputTypeError
from pairlens._runtime.progress import stage
from pairlens.ensemble import _metrics as metrics
from pairlens.ensemble._class_names import yes_label
from pairlens.ensemble._labels import as_column, as_groups
from pairlens.ensemble._metrics import bootstrap, defined, interval
from pairlens.features._answers.rows import Answer
from pairlens.features._pairs import as_pairs
from pairlens.features._records import one_line
from pairlens.pipelines._evaluation.judging import Judged, judge
from pairlens.pipelines._evaluation.predictions import (
    Predictions,
    as_outside,
    outside_predictions,
    predictions_of,
)
from pairlens.pipelines._evaluation.result import Evaluation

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
    threshold: float | None = None,
    name: str | None = None,
    worst: int = 10,
    n_jobs: int | None = None,
    random_state: int = 0,
) -> Evaluation:
    """Measure a model on labelled pairs, with a 95% bootstrap interval for each metric.

    Parameters
    ----------
    model : fitted estimator, path, str, or array-like of shape (n_pairs,)
        Any fitted scikit-learn estimator or pipeline, a model file, or a shipped model's name.
        Or the scores or labels that an outside system gave these pairs.
    X : list of pairs, array, or pandas or Polars table with two columns
        The pairs, or whatever else the model takes. It may be None if no model has to be run.
    y : array-like of shape (n_pairs,)
        The true score or class of each pair.
    by : array-like of shape (n_pairs,), optional
        Also give the metrics for the rows of each value, such as each source.
    against : as `model`, optional
        A second model, compared by paired bootstrap. The differences are `model` less `against`.
    groups : array-like of shape (n_pairs,), optional
        Marks rows that are not independent, such as answers to one question. The intervals then
        resample whole groups.
    positive : label, optional
        Which of two labels means yes, if their names do not say.
    threshold : float, optional
        Say yes from this score, or this probability of the last class, up; and measure `precision`
        and `recall`. If the labels are scores too, those from the threshold up mean yes.
    name : str, optional
        What the report calls the data set.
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
    >>> evaluate([4.5, 4.1, 2.0], None, ["yes", "no", "no"], threshold=4).precision
    0.5
    """
    worst, random_state = as_count("worst", worst, 0), as_count("random_state", random_state, 0)
    if not isinstance(name, str | None):
        raise InputTypeError(f"name must be a text, not {name!r:.40}.")
    X, y = (list(given) if isinstance(given, Iterator) else given for given in (X, y))
    systems = [as_outside(own) or own for own in (model, against)[: 1 + (against is not None)]]
    models = [None if as_outside(own) else as_model(own) for own in systems]
    rows, are_records = _checked_rows(X, y, [own for own in models if own])
    labels, clusters = as_column(y, len(rows), "y"), as_groups(groups, len(rows))
    values = None if by is None else as_column(by, len(rows), "by")
    if values is not None and len(np.unique(values)) > _MOST_VALUES:
        raise InputError(f"by has over {_MOST_VALUES} different values. Choose a coarser column.")

    def predict(system: Any, opened: Model | None, threshold: float | None) -> Predictions:
        if opened is None:
            return outside_predictions(system, labels, has_threshold=threshold is not None)
        is_whole = hasattr(X, "__len__") or hasattr(X, "columns")
        # Beside a model of records, one of texts reads each record as one text.
        is_flattened = are_records and not opened.fields
        takes_rows = is_flattened or not is_whole or any(isinstance(row, Answer) for row in rows)
        return predictions_of(system, opened, rows if takes_rows else X, threshold, n_jobs)

    predictions = predict(systems[0], models[0], threshold)
    other = None if against is None else predict(systems[1], models[1], None)
    if other and (other.classes is None) != (predictions.classes is None):
        positive = yes_label(labels, positive)  # both models must be judged by the same one
    judged = judge(predictions, labels, positive, threshold)
    notes = _notes(judged, predictions)

    with stage("Resampling", None):
        figures, drawn = _measure(judged, clusters, random_state)
        comparison = None
        if other is not None:
            # A threshold for one model's scores means nothing on another scale.
            shared = threshold if predictions.shares_scale(other) else None
            theirs = _measure(judge(other, labels, positive, shared), clusters, random_state)
            if "rmse" in figures and not _errors_compare(judged, predictions, other):
                theirs[0].pop("rmse", None)
                notes.append("rmse is not compared: the two do not share the labels' scale.")
            comparison = {
                "model": other.name,
                "signature": signature(**other.settings),
                "rows": _differences((figures, drawn), theirs),
            }
        parts = None if values is None else _by_value(judged, values, clusters, random_state)
    confusion = _confusion(judged)
    settings = predictions.settings | ({} if threshold is None else {"threshold": threshold})
    return Evaluation(
        n=len(rows),
        metrics=figures | _threshold_figures(judged, threshold),
        intervals=_intervals(judged, drawn),
        notes=notes,
        classes=judged.classes,
        confusion=None if confusion is None else confusion.tolist(),
        per_class=None if confusion is None else _per_class(confusion, judged.classes or []),
        worst=[
            {"row": row}
            | _texts(rows, row, are_records)
            | {"label": labels.item(row), "prediction": predictions.values.item(row)}
            | {"error": judged.error_size(row)}
            for row in judged.worst_rows(worst)
        ],
        by=parts,
        comparison=comparison,
        signature=signature(**settings, data=digest(rows, labels)),
        labels=labels,
        predictions=predictions.values,
        baseline=_always_commonest(judged),
        model=predictions.name,
        name=name,
    )


def _checked_rows(X: Any, y: Any, models: list[Model]) -> tuple[Any, bool]:
    """The rows, and whether they are pairs of records."""
    of_records = next((own.reader for own in models if own.fields), None)
    rows: Any
    if X is None and not models:
        rows = np.zeros((len(y) if hasattr(y, "__len__") else 1, 0))
    elif of_records:
        rows = of_records.pairs(X)
    else:
        rows = _rows(X, any(own.reads_answers for own in models))
    if not len(rows):
        raise InputError("There are no rows to evaluate.")
    return rows, of_records is not None


def _texts(rows: Any, row: int, are_records: bool) -> dict[str, str]:
    if not isinstance(rows, list):
        return {}
    return dict(zip("ab", map(one_line if are_records else str, rows[row]), strict=True))


def _errors_compare(judged: Judged, first: Predictions, second: Predictions) -> bool:
    """Whether a lower RMSE means a better model, and not just one on a luckier scale."""
    assert judged.true is not None
    suit = first.suits_scale_of(judged.true) and second.suits_scale_of(judged.true)
    return suit and (first.shares_scale(second) or None in (first.scale, second.scale))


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


def _intervals(
    judged: Judged, drawn: dict[str, np.ndarray]
) -> dict[str, tuple[float, float] | None]:
    intervals = {name: interval(resampled) for name, resampled in drawn.items()}
    # If no pair is wrong, no resample has a wrong one, and the bootstrap would claim certainty.
    for name, (right, total) in judged.shares().items():
        if total and (bounds := intervals[name]):
            from scipy.stats import binomtest  # slow to import

            wilson = binomtest(right, total).proportion_ci(method="wilson")
            intervals[name] = (
                min(bounds[0], float(wilson.low)),
                max(bounds[1], float(wilson.high)),
            )
    return intervals


def _by_value(
    judged: Judged, values: np.ndarray, groups: np.ndarray | None, seed: int
) -> list[dict[str, Any]]:
    parts = []
    for value in np.unique(values).tolist():
        rows = np.flatnonzero(values == value)
        own_groups = None if groups is None else as_groups(groups[rows], len(rows))
        figures, drawn = _measure(judged.take(rows), own_groups, seed)
        intervals = _intervals(judged.take(rows), drawn)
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


def _threshold_figures(judged: Judged, given: float | None) -> dict[str, float | None]:
    """The threshold for scores that the user gave; or else the best one, with its figures."""
    if given is not None and not judged.classes:
        return {"threshold": float(given)}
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
    guessed = replace(
        judged, predicted=np.full_like(judged.true, commonest), strength=None, says_yes=None
    )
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


def _notes(judged: Judged, predictions: Predictions) -> list[str]:
    notes = []
    if judged.true is not None and np.ptp(judged.true) == 0:
        lost = "how well the classes are told apart" if judged.classes else "a correlation"
        notes.append(f"Every label is the same, so {lost} cannot be measured.")
    if np.ptp(judged.predicted) == 0:
        lost = "" if judged.classes else ", so a correlation cannot be measured"
        notes.append(f"The model predicts the same for every row{lost}.")
    if judged.says_yes is not None and not judged.classes:
        meaning = "A label from there up means yes too"
        if judged.positive is not None:
            meaning = f"The positive label is {judged.positive!r}"
        notes.append(f"The model says yes from the threshold up. {meaning}.")
    elif judged.strength is not None:
        notes.append(
            f"The positive label is {judged.positive!r}. The threshold shown is not the model's "
            "own: it has the best F1 on these very rows, so expect a little less on new ones."
        )
    if not (judged.classes or judged.true is None or predictions.suits_scale_of(judged.true)):
        notes.append("rmse means little here: the scores are not on the scale of the labels.")
    return notes
