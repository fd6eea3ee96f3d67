"""How often an ablation calls noise significant, and how often it finds a weak effect."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin

import pairlens
from scripts.reproduce.figures import Table

STUDIES = 100
NOISE_FAMILIES = 10


class LeastSquares(RegressorMixin, BaseEstimator):
    """Linear regression without scikit-learn's checks, which would take most of the time."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.weights_ = np.linalg.solve(X.T @ X + np.eye(X.shape[1]), X.T @ y)
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return X @ self.weights_


def simulated_study(seed: int, n_train: int, n_test: int, width: int) -> tuple[bool, bool]:
    """Whether any family of noise is significant, and whether the weak feature is.

    The label is a strong feature, a weak one and noise. The weak one has a weight of 8 standard
    errors for the smaller of the two sets. Each family of noise has `width` columns.
    """
    random = np.random.default_rng(seed)
    X = random.normal(size=(n_train + n_test, 2 + NOISE_FAMILIES * width))
    weight = 8 / np.sqrt(min(n_train, n_test or n_train))
    y = X[:, 0] + weight * X[:, 1] + random.normal(size=len(X))
    families: dict[str, Any] = {"weak": [1]}
    for number in range(NOISE_FAMILIES):
        families[f"noise {number}"] = range(2 + number * width, 2 + (number + 1) * width)
    weak, *noise = pairlens.ablate(
        LeastSquares(),
        X[:n_train],
        y[:n_train],
        test=(X[n_train:], y[n_train:]) if n_test else None,
        families=families,
        studies="without",
    ).rows
    return any(row.significant for row in noise), weak.significant and weak.delta < 0


def noise() -> Table:
    table = [["Training rows", "Scored on", "Columns a family", "Noise found", "Weak effect found"]]
    for n_train, n_test, width in ((400, 0, 1), (400, 0, 3), (400, 400, 3), (5000, 1000, 3)):
        found = [simulated_study(seed, n_train, n_test, width) for seed in range(STUDIES)]
        scored_on = f"{n_test:,} test rows" if n_test else "five folds"
        shares = (f"{share:.0%}" for share in np.mean(found, axis=0))
        table.append([f"{n_train:,}", scored_on, str(width), *shares])
    return table


TABLES = (noise,)
