"""Metrics and their bootstrap intervals.

A bootstrap resample is a count for each row. So a metric is prepared once, and then called with
the counts of many resamples, of shape (resamples, rows). It is NaN where it is undefined.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

import numpy as np

Metric = Callable[[np.ndarray], np.ndarray]
Key = TypeVar("Key")
_CELLS = 500_000  # counts that are held at once


def _divide(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return np.where(whole > 0, part, math.nan) / np.where(whole > 0, whole, 1)


def _mean(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return (counts * values).sum(axis=1) / counts.sum(axis=1)


def _correlation(x: np.ndarray, y: np.ndarray, counts: np.ndarray) -> np.ndarray:
    # Measured from a value that was drawn, values that do not vary are exactly 0.
    drawn = counts.argmax(axis=1)[:, None]
    x, y = (v - np.take_along_axis(np.atleast_2d(v), drawn, axis=1) for v in (x, y))
    x, y = x - _mean(x, counts)[:, None], y - _mean(y, counts)[:, None]
    spread = np.sqrt(_mean(x * x, counts) * _mean(y * y, counts))
    return np.clip(_divide(_mean(x * y, counts), spread), -1, 1)


def _by_level(values: np.ndarray) -> tuple[Metric, np.ndarray]:
    """A function that sums counts over each distinct value, lowest first; and each row's level."""
    order = np.argsort(values, kind="stable")
    starts = np.unique(values[order], return_index=True)[1]
    levels = np.unique(values, return_inverse=True)[1]
    return lambda counts: np.add.reduceat(counts[:, order], starts, axis=1), levels


def _ranks(values: np.ndarray) -> Metric:
    summed, levels = _by_level(values)
    return lambda counts: (np.cumsum(tied := summed(counts), axis=1) - tied / 2)[:, levels]


def pearson(true: np.ndarray, predicted: np.ndarray) -> Metric:
    return lambda counts: _correlation(true, predicted, counts)


def spearman(true: np.ndarray, predicted: np.ndarray) -> Metric:
    x, y = _ranks(true), _ranks(predicted)
    return lambda counts: _correlation(x(counts), y(counts), counts)


def rmse(true: np.ndarray, predicted: np.ndarray) -> Metric:
    return lambda counts: np.sqrt(_mean((true - predicted) ** 2, counts))


def accuracy(true: np.ndarray, predicted: np.ndarray) -> Metric:
    return lambda counts: _mean(true == predicted, counts)


def precision(true: np.ndarray, predicted: np.ndarray) -> Metric:
    """Both arrays say yes or no."""
    return lambda counts: _divide(counts @ (true & predicted), counts @ predicted)


def recall(true: np.ndarray, predicted: np.ndarray) -> Metric:
    return precision(predicted, true)


def f1(true: np.ndarray, predicted: np.ndarray, positive: int = 1) -> Metric:
    is_true, is_predicted = (true == positive) * 1.0, (predicted == positive) * 1.0
    both, either = is_true * is_predicted, is_true + is_predicted
    return lambda counts: _divide(2 * counts @ both, counts @ either)


def f1_macro(true: np.ndarray, predicted: np.ndarray) -> Metric:
    """The mean over the classes that are among the labels or the predictions."""
    each = [f1(true, predicted, label) for label in np.union1d(true, predicted)]
    return lambda counts: np.nanmean([metric(counts) for metric in each], axis=0)


def _from_the_top(true: np.ndarray, scores: np.ndarray) -> Metric:
    """The positive and the negative rows at each level of score, highest first."""
    summed, _ = _by_level(-scores)
    return lambda counts: np.array([summed(counts * (true == kind)) for kind in (1, 0)])


def roc_auc(true: np.ndarray, scores: np.ndarray) -> Metric:
    tally = _from_the_top(true, scores)

    def metric(counts: np.ndarray) -> np.ndarray:
        yes, no = tally(counts)
        return _divide((no * (yes.cumsum(1) - yes / 2)).sum(1), yes.sum(1) * no.sum(1))

    return metric


def average_precision(true: np.ndarray, scores: np.ndarray) -> Metric:
    tally = _from_the_top(true, scores)

    def metric(counts: np.ndarray) -> np.ndarray:
        yes, no = tally(counts)
        precision = yes.cumsum(1) / np.maximum((yes + no).cumsum(1), 1)
        return _divide((yes * precision).sum(1), yes.sum(1) * (no.sum(1) > 0))

    return metric


def cut_offs(
    true: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each threshold, highest first, with the precision, recall and F1 of `scores >= threshold`."""
    counts = np.ones(len(true)) if weights is None else weights
    yes, no = _from_the_top(true, scores)(counts[None])[:, 0].cumsum(1)
    return np.unique(scores)[::-1], yes / (yes + no), yes / yes[-1], 2 * yes / (yes + no + yes[-1])


def resamples(n_rows: int, groups: np.ndarray | None, seed: int) -> Iterator[np.ndarray]:
    """Blocks of bootstrap counts. With groups, numbered from 0, whole groups are drawn."""
    random = np.random.default_rng(seed)
    size = n_rows if groups is None else groups.max() + 1
    total, step = 1000 if n_rows <= 50_000 else 200, max(1, _CELLS // n_rows)
    for first in range(0, total, step):
        count = min(step, total - first)
        drawn = random.integers(size, size=(count, size)) + size * np.arange(count)[:, None]
        counts = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(count, size)
        yield (counts if groups is None else counts[:, groups]).astype(float)


def bootstrap(
    metrics: Mapping[Key, Metric], n_rows: int, groups: np.ndarray | None, seed: int
) -> tuple[dict[Key, float], dict[Key, np.ndarray]]:
    """Each metric's value, and its values on resamples. All get the same ones, so they pair up."""
    values = {name: metric(np.ones((1, n_rows))).item() for name, metric in metrics.items()}
    if (n_rows if groups is None else groups.max() + 1) < 2:  # nothing varies, so nothing is known
        return values, dict.fromkeys(metrics, np.array([math.nan]))
    blocks = resamples(n_rows, groups, seed)
    drawn = np.hstack([[metric(counts) for metric in metrics.values()] for counts in blocks])
    return values, dict(zip(metrics, drawn, strict=True))


def interval(resampled: np.ndarray) -> tuple[float, float] | None:
    """The middle 95% of the values that are defined; None unless most are."""
    defined = resampled[~np.isnan(resampled)]
    if 2 * len(defined) <= len(resampled):
        return None
    low, high = np.percentile(defined, [2.5, 97.5]).tolist()
    return low, high


def defined(value: float) -> float | None:
    """None in place of NaN."""
    return None if math.isnan(value) else float(value)
