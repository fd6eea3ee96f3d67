"""The stacker of scores."""

from typing import Self

import numpy as np
from scipy.optimize import nnls
from sklearn.base import BaseEstimator, RegressorMixin


class Blend(RegressorMixin, BaseEstimator):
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
        usual = np.full(size, (1 - self.last_share) / size)
        usual[-1] += self.last_share
        self.coef_ = nnls(rows, np.r_[root * (y - middle), np.sqrt(self.pull) * usual])[0]
        self.intercept_ = middle - centre @ self.coef_
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return X @ self.coef_ + self.intercept_
