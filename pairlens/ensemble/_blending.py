"""Stackers that give no member a negative weight. Users meet them as `final_estimator_`."""

from typing import Self

import numpy as np
from scipy.optimize import minimize, nnls
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from pairlens._pickling import Pickled, public


def _usual_weights(size: int, last_share: float) -> np.ndarray:
    usual = np.full(size, (1 - last_share) / size)
    usual[-1] += last_share
    return usual


@public("pairlens.ensemble")
class Blend(Pickled, RegressorMixin, BaseEstimator):
    """Least squares with no negative weight, pulled towards the members' plain mean.

    Members agree so closely that, on few rows, free weights mostly fit noise. `pull` is the cost
    of a squared step from the mean's weights; against thousands of rows it counts for little.
    In that mean the last member has `last_share` before all share the rest.
    """

    def __init__(self, pull: float, last_share: float = 0.0) -> None:
        self.pull = pull
        self.last_share = last_share

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        weights = np.ones(len(y)) if sample_weight is None else sample_weight
        centre, middle = np.average(X, 0, weights), np.average(y, weights=weights)
        root, size = np.sqrt(weights), X.shape[1]
        rows = np.vstack([root[:, None] * (X - centre), np.sqrt(self.pull) * np.eye(size)])
        usual = _usual_weights(size, self.last_share)
        self.coef_ = nnls(rows, np.r_[root * (y - middle), np.sqrt(self.pull) * usual])[0]
        self.intercept_ = middle - centre @ self.coef_
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return X @ self.coef_ + self.intercept_


@public("pairlens.ensemble")
class LogisticBlend(Pickled, ClassifierMixin, BaseEstimator):
    """`Blend` for the classes 0 and 1. Free weights on few rows can turn a sound prior round.

    The members' outputs are standardised. Their shares are pulled, and their sum is nearly free.
    """

    def __init__(self, pull: float, last_share: float) -> None:
        self.pull = pull
        self.last_share = last_share

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        weights = np.ones(len(y)) if sample_weight is None else sample_weight
        centre, scale = X.mean(axis=0), X.std(axis=0) + 1e-6
        scaled, usual = (X - centre) / scale, _usual_weights(X.shape[1], self.last_share)

        def cost(parameters: np.ndarray) -> float:
            shares, total = parameters[1:], parameters[1:].sum()
            logits = parameters[0] + scaled @ shares
            misfit = weights @ (np.logaddexp(0, logits) - y * logits)
            return misfit + self.pull * ((shares - total * usual) ** 2).sum() + 0.1 * total**2

        bounds = [(None, None), *[(0, None)] * len(usual)]
        best = minimize(cost, np.r_[0, usual], bounds=bounds).x
        self.classes_, self.coef_ = np.arange(2), (best[1:] / scale)[None]
        self.intercept_ = best[0] - self.coef_ @ centre
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return expit((X @ self.coef_.T + self.intercept_) * [-1, 1])

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.predict_proba(X).argmax(axis=1)
