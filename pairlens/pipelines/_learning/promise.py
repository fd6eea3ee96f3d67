"""Keep a promise of precision, with a random sample of the pairs that would be accepted.

The answers that trained a model were chosen for being hard, so they cannot measure it. Each pair
therefore has a place in one random order. The *sample* of a threshold is the pairs above it, in
that order, up to the first that has no answer. So it is random whichever threshold is chosen, and
nothing but the answers has to be remembered between runs.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from pairlens._runtime.errors import InputError
from pairlens.ensemble._thresholds import RISK, lower_bound, more_labels, refusal, sample_needed
from pairlens.pipelines._learning.answers import Answer
from pairlens.pipelines._learning.logistic import Pull, fit_logistic

_STEP = 1.04  # from the number of pairs above one threshold to that above the next
_TRUST = 2.0  # errors; the weight of the model's own estimate, beside the errors of a sample


class Promise(NamedTuple):
    """A threshold, and the sample that supports it."""

    logit: float
    right: int
    judged: int
    least_precision: float


class Samples:
    """The sample of each of a range of thresholds, from the highest down."""

    def __init__(self, logits: np.ndarray, answers: np.ndarray, order: np.ndarray) -> None:
        """The first two have a value for each pair of the pool. `order` is the random one."""
        self._order, self._logits, self._answers = order, logits[order], answers[order]
        ranked = np.unique(logits)[::-1]
        counts = np.unique(np.rint(_STEP ** np.arange(np.log(len(ranked)) / np.log(_STEP) + 1)))
        counts = np.minimum(counts.astype(int), len(ranked))
        self._thresholds = (ranked[counts - 1] + ranked[np.minimum(counts, len(ranked) - 1)]) / 2
        self._above = [np.flatnonzero(self._logits >= least) for least in self._thresholds]
        self._chances = self._calibrated()
        self._samples = [self._reach(places, 0) for places in self._above]
        self._right = np.array([(self._answers[x] == Answer.YES).sum() for x in self._samples])
        self._judged = np.array([(self._answers[x] >= Answer.NO).sum() for x in self._samples])

    def _calibrated(self) -> np.ndarray:
        """Each pair's chance of a match, going by the answers at about its logit."""
        X = np.column_stack([self._logits, np.ones(len(self._logits))])
        known = self._answers >= Answer.NO
        pull = Pull(np.array([1.0, 0.0]), np.array([4.0, 1.0]))
        return expit(X @ fit_logistic(X[known], self._answers[known], pull))

    def _reach(self, places: np.ndarray, more: int) -> np.ndarray:
        """The sample that these pairs would give after `more` answers."""
        lacking = np.flatnonzero(self._answers[places] < Answer.UNSURE)
        return places[: lacking[more]] if more < len(lacking) else places

    def _foreseen(self, more: int) -> tuple[np.ndarray, np.ndarray]:
        """How many of each sample would be right, and judged, after `more` answers."""
        right, judged = np.zeros((2, len(self._above)))
        for i, (places, sample) in enumerate(zip(self._above, self._samples, strict=True)):
            # Where a sample has shown more errors than the model expected, more are to come.
            expected = (1 - self._chances[sample[self._answers[sample] >= Answer.NO]]).sum()
            surprise = (self._judged[i] - self._right[i] + _TRUST) / (expected + _TRUST)
            grown = self._reach(places, more)
            answers = self._answers[grown]
            errors = np.minimum(surprise * (1 - self._chances[grown[answers < Answer.UNSURE]]), 1)
            right[i] = (answers == Answer.YES).sum() + (1 - errors).sum()
            judged[i] = (answers != Answer.UNSURE).sum()
        return right, judged

    def _foreseen_bounds(self, remaining: int) -> np.ndarray:
        right, judged = self._foreseen(max(remaining, 0))
        # Aim with half a standard deviation to spare, or half of all runs would just miss.
        to_come = (judged - right) - (self._judged - self._right)
        return lower_bound(np.maximum(right - np.sqrt(np.maximum(to_come, 0)) / 2, 0), judged)

    def may_reach(self, least: float, remaining: int) -> bool:
        """Whether so many more answers are likely to support `least`."""
        return bool(self._foreseen_bounds(remaining).max() >= least)

    def questions(self, least: float, remaining: int) -> np.ndarray:
        """The pairs to ask about, in order: for the lowest threshold that may yet reach `least`."""
        bounds = self._foreseen_bounds(remaining)
        reaching = np.flatnonzero(bounds >= least)
        places = self._above[reaching[-1] if len(reaching) else np.argmax(bounds)]
        return self._order[places[self._answers[places] == Answer.UNASKED]]

    def promise(self, least: float, n_labels: int) -> Promise:
        """The lowest threshold whose sample supports `least`."""
        bounds = lower_bound(self._right, self._judged)
        if bounds.max() < least:
            raise InputError(self._refusal(least, bounds.max(), n_labels))
        best = np.flatnonzero(bounds >= least)[-1]
        counts = self._right.item(best), self._judged.item(best)
        return Promise(self._thresholds.item(best), *counts, bounds.item(best))

    def _refusal(self, least: float, supported: float, n_labels: int) -> str:
        right, sizes = self._foreseen(len(self._order))  # were every pair answered
        needed = sample_needed(right, sizes, least)
        fewest = int(np.ceil(np.log(RISK) / np.log(least)))
        if (matches := right[-1]) < fewest:
            remedy = (
                f"find more pairs: it takes {fewest} matches at the least, "
                f"and these hold about {matches:.0f}"
            )
            return refusal(least, supported, n_labels, remedy)
        more = np.where(needed <= sizes, np.maximum(needed - self._judged, 1), np.inf).min()
        return refusal(least, supported, n_labels, more_labels(more, n_labels))
