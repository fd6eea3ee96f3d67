"""Tell a real difference from luck: of the scored rows, and of training.

The variance of a variant's difference from the full model is the sum of two parts:

- The scored rows' part comes from the paired bootstrap.
- The training part comes from the delete-half jackknife (Shao and Wu, 1989). Both models are
  fitted again on a random half of the training rows, with a new seed. The mean squared change in
  their difference estimates its variance over training sets of the whole size.

The second part is not divided by the number of repeats: more of them measure the luck better, but
they cannot make it smaller.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy import stats

from pairlens.ensemble._metrics import Metric, bootstrap, defined, interval
from pairlens.pipelines._ablation.result import Row
from pairlens.pipelines._ablation.scoring import Scoring
from pairlens.pipelines._ablation.studies import FULL, Key, Outputs

LEVEL = 0.05  # of significance


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's (1979) step-down correction for testing several hypotheses together.

    >>> holm([0.04, 0.01, 0.03])
    [0.06, 0.03, 0.06]
    """
    corrected, highest = [0.0] * len(p_values), 0.0
    for rank, place in enumerate(np.argsort(p_values, kind="stable")):
        highest = max(highest, (len(p_values) - rank) * p_values[place])
        corrected[place] = min(1.0, highest)
    return corrected


def compare(
    outputs: Outputs,
    repeats: Sequence[Outputs],
    target: np.ndarray,
    units: np.ndarray,
    scoring: Scoring,
    seed: int,
) -> tuple[float | None, tuple[float, float] | None, list[Row]]:
    """The full model's score and interval, and a row for each variant.

    `units` numbers the predictions from 0. Those of one row, or one group, are resampled together.
    """
    scores, resampled = bootstrap(_metrics(outputs, target, scoring), len(target), units, seed)
    once = np.ones((1, len(target)))
    halved = [
        {key: metric(once).item() for key, metric in _metrics(repeat, target, scoring).items()}
        for repeat in repeats
    ]
    rows = []
    for key in outputs:
        if key == FULL:
            continue
        delta = scores[key] - scores[FULL]
        row = Row(*key, defined(scores[key]), defined(delta), None, None, metric=scoring.name)
        drawn = resampled[key] - resampled[FULL]
        changes = _defined([_repeated_delta(key, own, scores) - delta for own in halved])
        if len(changes) and interval(drawn):
            variance = np.var(_defined(drawn)) + np.mean(changes**2)
            row = _tested(row, delta, math.sqrt(variance), freedom=int(units.max()))
        rows.append(row)
    bounds = _full_interval(scores[FULL], resampled[FULL], [own[FULL] for own in halved])
    return defined(scores[FULL]), bounds, _corrected(rows)


def _metrics(outputs: Outputs, target: np.ndarray, scoring: Scoring) -> dict[Key, Metric]:
    def mean_over(draws: np.ndarray) -> Metric:
        each = [scoring.metric(target, draw) for draw in draws]
        return lambda counts: np.mean([metric(counts) for metric in each], axis=0)

    return {key: mean_over(draws) for key, draws in outputs.items()}


def _defined(values: Sequence[float] | np.ndarray) -> np.ndarray:
    return np.asarray(values)[np.isfinite(values)]


def _repeated_delta(key: Key, halved: Mapping[Key, float], whole: Mapping[Key, float]) -> float:
    # A point of the learning curve is a sample already. It is drawn again, and nothing is halved.
    full = whole[FULL] if key[0] == "curve" else halved[FULL]
    return halved.get(key, math.nan) - full


def _tested(row: Row, delta: float, error: float, freedom: int) -> Row:
    """With its 95% interval and its uncorrected p-value, by Student's t."""
    if max(abs(delta), error) < 1e-9:  # the same predictions, but for rounding
        return replace(row, low=delta, high=delta, p=1.0)
    margin = float(stats.t.isf(LEVEL / 2, freedom)) * error
    p = 2 * float(stats.t.sf(abs(delta) / error, freedom)) if error else 0.0
    return replace(row, low=delta - margin, high=delta + margin, p=p)


def _corrected(rows: list[Row]) -> list[Row]:
    """The rows of one study are tested together."""
    rows = list(rows)
    for study in {row.study for row in rows}:
        tested = {
            i: row.p for i, row in enumerate(rows) if row.study == study and row.p is not None
        }
        for place, p in zip(tested, holm(list(tested.values())), strict=True):
            rows[place] = replace(rows[place], p=p, significant=p < LEVEL)
    return rows


def _full_interval(
    score: float, resampled: np.ndarray, halved: Sequence[float]
) -> tuple[float, float] | None:
    """The bootstrap's interval, widened by the spread among the repeats if there are several.

    Their distance from `score` is left out: it is the price of half the labels, and not luck.
    """
    bounds, repeated = interval(resampled), _defined(halved)
    if bounds is None or len(repeated) < 2:
        return bounds
    margin = float(stats.norm.isf(LEVEL / 2) * np.std(repeated, ddof=1))
    return (
        score - math.hypot(score - bounds[0], margin),
        score + math.hypot(bounds[1] - score, margin),
    )
