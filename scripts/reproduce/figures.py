"""What the tables share: a store of finished steps, and figures with their intervals."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Memory

import pairlens
from pairlens._reports.pages import number, span
from pairlens.ensemble import _metrics as metrics
from scripts.corpora.datasets import Labelled

FOLDER = Path("build", "results")
STEPS = Memory(FOLDER / "steps", verbose=0)
#: A function under this decorator runs once for each set of arguments, across runs.
remembered = STEPS.cache

Table = Sequence[Sequence[str]]  # the headers, then the rows
TITLES = {
    "stsb": "STS-B, Pearson",
    "sick-r": "SICK relatedness, Pearson",
    "sick-e": "SICK entailment, accuracy",
    "mrpc": "MRPC, accuracy",
    "snli": "SNLI, accuracy",
}


def has_scores(name: str) -> bool:
    """Whether the benchmark's labels are scores."""
    return name in ("stsb", "sick-r")


def estimator(name: str, **settings: Any) -> Any:
    """The kind that the benchmark needs."""
    kind = pairlens.SimilarityRegressor if has_scores(name) else pairlens.PairClassifier
    return kind(n_jobs=-1, **settings)


def figure(
    predicted: np.ndarray, true: np.ndarray, metric: str | None = None, groups: Any = None
) -> str:
    """By default Pearson's r for scores, and accuracy for classes."""
    name = metric or ("pearson" if predicted.dtype.kind == "f" else "accuracy")
    if groups is not None:
        groups = np.unique(groups, return_inverse=True)[1]
    measure = {name: getattr(metrics, name)(true, predicted)}
    values, drawn = metrics.bootstrap(measure, len(true), groups, 0)
    return f"{number(metrics.defined(values[name]))} ({span(metrics.interval(drawn[name]))})"


def measured(model: Any, data: Labelled, metric: str | None = None) -> str:
    """The `figure` of a fitted model."""
    return figure(model.predict(data.X), data.y, metric)


def pearson(model: Any, data: Labelled) -> float:
    return float(np.corrcoef(model.predict(data.X), data.y)[0, 1])
