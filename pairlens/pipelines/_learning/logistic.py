"""Logistic regression that is pulled towards given weights, and is quick to refit after each label.

scikit-learn's pulls every weight towards 0 with one strength, so it cannot start from a model.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import expit

_MOST_STEPS, _SMALLEST_STEP = 50, 1e-3
_SETTLED = 1e-4  # the variance p(1 - p) below which a row adds nothing to the curvature


class Pull(NamedTuple):
    """Weights `w` cost `strength * (w - towards) ** 2 / 2`. An intercept is a column of ones."""

    towards: np.ndarray
    strength: np.ndarray


def log_losses(logits: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.logaddexp(0, logits) - y * logits


def logits_of(X: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """In the precision of `X`, which is then not copied."""
    return (X @ weights.astype(X.dtype)).astype(float)


def _curvature(X: np.ndarray, logits: np.ndarray, pull: Pull) -> tuple[np.ndarray, bool]:
    """The Cholesky factor of the cost's Hessian."""
    variances = expit(logits) * expit(-logits)
    rows = np.flatnonzero(variances > _SETTLED)
    weighted = X[rows] * np.sqrt(variances[rows, None])
    return cho_factor(weighted.T @ weighted + np.diag(pull.strength), check_finite=False)


def fit_logistic(
    X: np.ndarray, y: np.ndarray, pull: Pull, start: np.ndarray | None = None
) -> np.ndarray:
    """The weights of least cost, by Newton's method. `y` may hold probabilities."""

    def cost(weights: np.ndarray) -> float:
        penalty = pull.strength @ (weights - pull.towards) ** 2 / 2
        return log_losses(logits_of(X, weights), y).sum() + penalty

    weights = pull.towards if start is None else start
    for _ in range(_MOST_STEPS):
        logits = logits_of(X, weights)
        gradient = logits_of(X.T, expit(logits) - y) + pull.strength * (weights - pull.towards)
        step, before = cho_solve(_curvature(X, logits, pull), gradient), cost(weights)
        while np.abs(step).max() > _SMALLEST_STEP and cost(weights - step) > before:
            step /= 2
        weights = weights - step
        if np.abs(step).max() <= _SMALLEST_STEP:
            break
    return weights


def left_out_logits(X: np.ndarray, y: np.ndarray, pull: Pull, weights: np.ndarray) -> np.ndarray:
    """Each row's logit had it been left out of the fit, by one Newton step from the `weights`."""
    logits = logits_of(X, weights)
    leverages = np.einsum("ij,ji->i", X, cho_solve(_curvature(X, logits, pull), X.T))
    p = expit(logits)
    return logits - (y - p) * leverages / (1 - p * (1 - p) * leverages)
