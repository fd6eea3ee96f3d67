"""Set one model's predictions beside the labels, and choose the metrics that suit both."""

import math
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Self

import numpy as np

from pairlens._runtime.errors import InputError
from pairlens.ensemble import _metrics as metrics
from pairlens.ensemble._class_names import class_numbers, positive_place, yes_label
from pairlens.ensemble._labels import as_scores
from pairlens.ensemble._metrics import Metric
from pairlens.pipelines._evaluation.predictions import Predictions


@dataclass(frozen=True)
class Judged:
    """Labels and predictions as numbers: scores, or places in `classes`."""

    true: np.ndarray | None  # None for a scoring model against words
    predicted: np.ndarray
    classes: list[Any] | None
    positive: Any  # the label that means yes, if the labels are yes and no
    is_positive: np.ndarray | None
    strength: np.ndarray | None  # how much the model leans to yes
    badness: np.ndarray  # above 0 for an error, and highest for the worst
    says_yes: np.ndarray | None = None  # at the threshold, if the user gave one

    def take(self, rows: np.ndarray) -> Self:
        """Only these rows."""
        parts: Any = {k: v[rows] if isinstance(v, np.ndarray) else v for k, v in vars(self).items()}
        return type(self)(**parts)

    def metrics(self) -> dict[str, Metric]:
        """Those that suit this model and these labels."""
        found = {}
        if self.true is not None:
            names = ("accuracy", "f1_macro") if self.classes else ("pearson", "spearman", "rmse")
            found = {name: getattr(metrics, name)(self.true, self.predicted) for name in names}
            if self.classes and len(self.classes) == 2:
                found["f1"] = metrics.f1(
                    self.true, self.predicted, self.classes.index(self.positive)
                )
        if self.is_positive is not None and self.says_yes is not None:
            for name in ("precision", "recall", "f1", "accuracy"):
                found[name] = getattr(metrics, name)(self.is_positive, self.says_yes)
        if self.is_positive is not None and self.strength is not None:
            found["roc_auc"] = metrics.roc_auc(self.is_positive, self.strength)
            found["average_precision"] = metrics.average_precision(self.is_positive, self.strength)
        return found

    def shares(self) -> dict[str, tuple[int, int]]:
        """For precision and recall: the right yeses, and the rows that they are a share of."""
        if self.is_positive is None or self.says_yes is None:
            return {}
        right = int((self.is_positive & self.says_yes).sum())
        return {
            "precision": (right, int(self.says_yes.sum())),
            "recall": (right, int(self.is_positive.sum())),
        }

    def worst_rows(self, most: int) -> list[int]:
        rows = np.argsort(-self.badness, kind="stable")[:most]
        return rows[self.badness[rows] > 0].tolist()

    def error_size(self, row: int) -> float | None:
        """How far a score is off; or how far the wrong class leads the right one, if known."""
        if not self.classes:
            return self.badness.item(row)
        return self.badness.item(row) - 1 or None


def judge(
    predictions: Predictions, labels: np.ndarray, positive: Any, threshold: float | None
) -> Judged:
    """`positive` is the label that means yes; by default it is worked out."""
    if predictions.classes is None:
        judged = _judge_scores(predictions.values.astype(float), labels, positive)
        return judged if threshold is None else _at_threshold(judged, predictions, threshold)
    if threshold is not None and predictions.confidence is None:
        raise InputError(f"A threshold needs scores, but {predictions.name} gives only labels.")
    classes, confidence = predictions.classes.tolist(), predictions.confidence
    true = class_numbers(labels, predictions.classes)
    predicted = class_numbers(predictions.values, predictions.classes)
    badness = (true != predicted) * 1.0
    if confidence is not None:
        rows = np.arange(len(true))
        badness *= 1 + np.abs(confidence[rows, predicted] - confidence[rows, true])
    if len(classes) != 2 and positive is None:
        return Judged(true, predicted, classes, None, None, None, badness)
    yes = 1 if positive is None else positive_place(classes, positive)
    strength = None if confidence is None else confidence[:, yes]
    says_yes = None if threshold is None else predicted == yes
    return Judged(true, predicted, classes, classes[yes], true == yes, strength, badness, says_yes)


def _at_threshold(judged: Judged, predictions: Predictions, threshold: Any) -> Judged:
    low, high = predictions.scale or (-math.inf, math.inf)
    if not isinstance(threshold, Real) or not low <= float(threshold) <= high:
        bounds = f" from {low:g} to {high:g}" if predictions.scale else ""
        raise InputError(f"threshold must be a score{bounds}, not {threshold!r:.40}.")
    scores, cut = judged.predicted, float(threshold)
    says_yes = scores >= cut
    if judged.is_positive is not None:  # the errors are now the rows on the wrong side
        distance = np.maximum(np.abs(scores - cut), np.finfo(float).eps)
        return replace(
            judged, says_yes=says_yes, badness=distance * (says_yes != judged.is_positive)
        )
    assert judged.true is not None
    if not predictions.suits_scale_of(judged.true):
        raise InputError(
            "The labels are scores on another scale than the model's, so one threshold cannot "
            "divide both. Give labels that say yes or no."
        )
    return replace(judged, says_yes=says_yes, is_positive=judged.true >= cut, strength=scores)


def _judge_scores(scores: np.ndarray, labels: np.ndarray, positive: Any) -> Judged:
    yes = yes_label(labels, positive)
    if yes is None:
        if labels.dtype.kind == "U":
            raise InputError(
                f"The model gives scores, but the labels are {np.unique(labels).tolist()[:5]}. "
                "It needs scores, or both yes and no. For classes, choose a classifier."
            )
        true = as_scores(labels, len(labels))
        return Judged(true, scores, None, None, None, None, np.abs(true - scores))
    is_yes = labels == yes
    badness = np.where(is_yes, scores.max() - scores, scores - scores.min())
    numbers = None if labels.dtype.kind == "U" else labels.astype(float)
    return Judged(numbers, scores, None, yes, is_yes, scores, badness)
