"""The metrics of an ablation: ours, or any scikit-learn scorers."""

import math
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import get_scorer, get_scorer_names

from pairlens._runtime.errors import InputError
from pairlens.ensemble import _metrics as metrics
from pairlens.ensemble._fitted import chosen_classes
from pairlens.ensemble._metrics import Metric

_FOR_SCORES = ("pearson", "spearman", "rmse")
_FOR_CLASSES = ("accuracy", "f1_macro")
_RANKINGS = ("roc_auc", "average_precision")

Decide = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Scoring:
    """`metric(true, outputs)` takes scores or class numbers, and an ensemble's outputs."""

    name: str
    metric: Callable[[np.ndarray, np.ndarray], Metric]
    reads_probabilities: bool
    is_error: bool = False  # whether lower is better; scikit-learn's scorers negate such metrics


class _Replay(BaseEstimator):
    """Gives a scorer predictions that are already made. Its X is their row numbers."""

    def __init__(self, outputs: np.ndarray, decided: np.ndarray) -> None:
        self.outputs = outputs
        self.decided = decided

    def predict(self, rows: np.ndarray) -> np.ndarray:
        return self.decided[rows]


class _ReplayScores(RegressorMixin, _Replay):
    pass


class _ReplayClasses(ClassifierMixin, _Replay):
    classes_: np.ndarray

    def predict_proba(self, rows: np.ndarray) -> np.ndarray:
        self.asked_for_probabilities_ = True
        return self.outputs[rows]


def make_scorings(given: Any, classes: np.ndarray | None, threshold: float | None) -> list[Scoring]:
    """From one metric, a list of them, names with commas between, or a dict of them by name."""
    if isinstance(given, Mapping):
        scorings = [
            replace(_make_scoring(item, classes, threshold), name=str(name))
            for name, item in given.items()
        ]
    else:
        items: list[Any] = []
        for item in given if isinstance(given, list | tuple) else [given]:
            items += map(str.strip, item.split(",")) if isinstance(item, str) else [item]
        scorings = [_make_scoring(item, classes, threshold) for item in items]
    names = [scoring.name for scoring in scorings]
    if not names:
        raise InputError("scoring is empty. Name a metric, or leave it out.")
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(
            f"scoring has two metrics called {twice[0]!r}. Give each once, or name them in a dict."
        )
    return scorings


def _make_scoring(scoring: Any, classes: np.ndarray | None, threshold: float | None) -> Scoring:
    """By default Pearson's r for scores, and accuracy for classes."""

    def decide(outputs: np.ndarray) -> np.ndarray:
        return outputs[:, 0] if classes is None else chosen_classes(outputs, threshold)

    ours: tuple[str, ...] = _FOR_SCORES if classes is None else _FOR_CLASSES
    if classes is not None and len(classes) == 2:
        ours += ("f1", *_RANKINGS)
    name = ours[0] if scoring is None else scoring
    if name in ours:
        ranks, prepare = name in _RANKINGS, getattr(metrics, name)

        def metric(true: np.ndarray, outputs: np.ndarray) -> Metric:
            return prepare(true, outputs[:, 1] if ranks else decide(outputs))

        return Scoring(name, metric, ranks, is_error=name == "rmse")
    if not callable(scoring) and scoring not in get_scorer_names():
        raise InputError(
            f"There is no scoring {scoring!r}. Use {', '.join(ours)}, or a scikit-learn scorer."
        )
    return _library_scoring(scoring, classes, decide)


def _library_scoring(scoring: Any, classes: np.ndarray | None, decide: Decide) -> Scoring:
    scorer = get_scorer(scoring)
    name = scoring if isinstance(scoring, str) else getattr(scoring, "__name__", "score")

    def replay(outputs: np.ndarray) -> _Replay:
        if classes is None:
            return _ReplayScores(outputs, decide(outputs))
        model = _ReplayClasses(outputs, classes[decide(outputs)])
        model.classes_ = classes
        return model

    def metric(true: np.ndarray, outputs: np.ndarray) -> Metric:
        model, labels = replay(outputs), true if classes is None else classes[true]

        def measure(counts: np.ndarray) -> float:
            rows = np.repeat(np.arange(len(counts)), counts.astype(int))
            with warnings.catch_warnings(action="ignore"):
                try:
                    return float(scorer(model, rows, labels[rows]))
                except ValueError:  # a resample can lack a class
                    return math.nan

        return lambda counts: np.array([measure(own) for own in counts])

    # A trial now refuses an unsuitable scorer before anything is fitted.
    labels = np.array([0.5, 1.5, 2.5]) if classes is None else classes
    trial = replay(labels[:, None] if classes is None else np.eye(len(classes)))
    try:
        scorer(trial, np.arange(len(labels)), labels)
    except (ValueError, AttributeError, TypeError) as error:
        raise InputError(f"The scoring {name!r} does not suit these labels: {error}") from None
    return Scoring(name, metric, hasattr(trial, "asked_for_probabilities_"))
