"""What is learnt from a few answers about a pool of pairs: one weight for each feature.

With a few hundred labels, a strongly regularised linear model is about as accurate as the full
ensemble, and it can be refitted while a person waits. The settings were chosen on the development
splits of Abt-Buy, Amazon-Google and STS-B, and on other pairs than the test splits of
BANKING77, CLINC150, MRPC, PAWS, Quora and SICK.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from pairlens.ensemble._fitted import Inputs, Scaler
from pairlens.pipelines._learning.logistic import (
    Pull,
    fit_logistic,
    left_out_logits,
    log_losses,
    logits_of,
)

_LEAST_SCALE = 0.1  # so that a feature that hardly varies is not blown up into noise
_FREE = 0.05  # the pull on an intercept


class Solution(NamedTuple):
    """The model to keep."""

    weights: np.ndarray  # of the scaled features, then the intercept
    #: Of each pair of the pool. That of a training pair is as if it had been left out.
    logits: np.ndarray
    #: Each pair's chance of a match, by all that is known of it.
    chances: np.ndarray


class Learner(ABC):
    """Its methods take the pool's `rows` that have an answer, and those answers `y`, 0 or 1."""

    guess: np.ndarray  # for each pair, before any label: higher is likelier
    _table: np.ndarray  # the scaled features, a column of ones, and perhaps more
    _pull: Pull

    def __init__(self, inputs: Inputs) -> None:
        dense = inputs.dense()
        low, high = dense.min(axis=0).astype(float), dense.max(axis=0).astype(float)
        scale = np.hypot(dense.std(axis=0, dtype=float), _LEAST_SCALE)
        self.scaler = Scaler(low, high, dense.mean(axis=0, dtype=float), scale)
        self._table = np.column_stack([self.scaler.apply(dense), np.ones(len(dense), np.float32)])

    def _fit(self, rows: np.ndarray, y: np.ndarray) -> np.ndarray:
        return fit_logistic(self._table[rows], y, self._pull)

    def logits(self, rows: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Of every pair, quickly: for choosing what to ask."""
        return logits_of(self._table, self._fit(rows, y))

    @abstractmethod
    def solve(self, rows: np.ndarray, y: np.ndarray) -> Solution: ...


def _leads(items: np.ndarray, likeness: np.ndarray) -> np.ndarray:
    """How far each pair is ahead of the best other pair with the same item; 0 if there is none."""
    order = np.lexsort((-likeness, items))
    ranked, is_best = likeness[order], np.diff(items[order], prepend=-1) != 0
    best = ranked[np.maximum.accumulate(np.where(is_best, np.arange(len(order)), 0))]
    has_runner_up = np.append(~is_best[1:], False)
    runner_up = np.where(has_runner_up, np.roll(ranked, -1), ranked)
    leads = np.empty(len(order))
    leads[order] = ranked - np.where(is_best, runner_up, best)
    return leads


class RecordLearner(Learner):
    """A teacher that sees each pair among its rivals, and a student that sees the pair alone.

    A record's likeliest partner is far more often its match than a runner-up that looks as good.
    A model must score a pair by itself, so the teacher labels the whole pool for the student.
    """

    _STRENGTH = 5.0
    _RIVALRY_SCALE, _LONGEST_LEAD, _STUDENT_STRENGTH = 2.0, 2.0, 1.0

    def __init__(self, inputs: Inputs, likeness_columns: list[int], items: np.ndarray) -> None:
        """`items` numbers the two records of each pair."""
        super().__init__(inputs)
        self._width = self._table.shape[1]
        likeness = self._table[:, likeness_columns].sum(axis=1, dtype=float)
        self.guess = likeness / (likeness.std() or 1)
        leads = np.column_stack([_leads(side, self.guess) for side in items.T])
        rivalry = np.hstack([leads.clip(-self._LONGEST_LEAD, self._LONGEST_LEAD), leads >= 0])
        spread = np.hypot(rivalry.std(axis=0), _LEAST_SCALE)
        rivalry = (rivalry - rivalry.mean(axis=0)) / spread * self._RIVALRY_SCALE
        self._table = np.hstack([self._table, rivalry.astype(np.float32)])
        self._pull = self._even_pull(self._table.shape[1], self._STRENGTH)

    def _even_pull(self, width: int, strength: float) -> Pull:
        strengths = np.full(width, strength)
        strengths[self._width - 1] = _FREE
        return Pull(np.zeros(width), strengths)

    def solve(self, rows: np.ndarray, y: np.ndarray) -> Solution:
        teacher = self._fit(rows, y)
        taught = logits_of(self._table, teacher)
        chances = expit(taught)
        chances[rows] = y
        features = self._table[:, : self._width]
        pull = self._even_pull(self._width, self._STUDENT_STRENGTH)
        student = fit_logistic(features, chances, pull, teacher[: self._width])
        logits = logits_of(features, student)
        # What a pair's own answer did to the teacher, it is taken to have done to the student.
        logits[rows] += left_out_logits(self._table[rows], y, self._pull, teacher) - taught[rows]
        return Solution(student, logits, chances)


class TextLearner(Learner):
    """The shipped similarity, which is the last input, and a correction to it from the features."""

    _STRENGTH = 80.0
    _PRIOR_WEIGHT, _PRIOR_STRENGTH, _INTENT_STRENGTH = 1.5, 2.0, 2.5
    _LEAST_WEIGHT = 0.1  # of the prior alone, which is never turned round
    #: Standard errors of the correction's gain: up to which none of it is kept, and from which all.
    _DOUBTFUL, _SURE = 1.0, 5.0

    def __init__(
        self, inputs: Inputs, intent_columns: list[int], prior_range: tuple[float, float]
    ) -> None:
        super().__init__(inputs)
        # Clipped to the pool's range, the prior would tie pairs that it tells apart.
        self.scaler.low[-1], self.scaler.high[-1] = prior_range
        self.guess = self._table[:, -2].astype(float)
        width = self._table.shape[1]
        self._pull = Pull(np.zeros(width), np.full(width, self._STRENGTH))
        self._pull.towards[-2] = self._PRIOR_WEIGHT
        self._pull.strength[-2:] = self._PRIOR_STRENGTH, _FREE
        # Whether two texts ask for the same thing is what most users mean by a duplicate.
        self._pull.strength[intent_columns] = self._INTENT_STRENGTH

    def solve(self, rows: np.ndarray, y: np.ndarray) -> Solution:
        """More of the correction is kept, the more surely it helps pairs left out of the fit."""
        X, prior_pull = self._table[rows], Pull(*(part[-2:] for part in self._pull))
        weights, prior_alone = self._fit(rows, y), fit_logistic(X[:, -2:], y, prior_pull)
        left_out = left_out_logits(X, y, self._pull, weights)
        left_out_alone = left_out_logits(X[:, -2:], y, prior_pull, prior_alone)
        gains = log_losses(left_out_alone, y) - log_losses(left_out, y)
        sureness = gains.mean() * np.sqrt(len(y)) / (gains.std() or np.inf)
        kept = np.interp(sureness, (self._DOUBTFUL, self._SURE), (0, 1))
        uncorrected = np.zeros(len(weights))
        uncorrected[-2:] = max(prior_alone[0], self._LEAST_WEIGHT), prior_alone[1]
        weights = kept * weights + (1 - kept) * uncorrected
        # No answer has changed the prior's own ranking, so nothing has to be left out of it.
        left_out = kept * left_out + (1 - kept) * logits_of(X, uncorrected)
        logits = logits_of(self._table, weights)
        chances = expit(logits)
        logits[rows], chances[rows] = left_out, y
        return Solution(weights, logits, chances)
