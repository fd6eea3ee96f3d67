"""Support vector machines as flat arrays."""

from typing import NamedTuple

import numpy as np

from pairlens._runtime.checks import require, require_array
from pairlens._runtime.compiling import kernel, step, uncompiled_form

TILE = 128  # support vectors that stay in the processor's cache while all the rows pass


class SupportVectors(NamedTuple):
    """A weighted sum of kernels. The last tile is padded with vectors of weight 0."""

    vectors: np.ndarray  # (tiles, inputs, TILE)
    weights: np.ndarray  # (tiles, outputs, TILE)
    intercept: np.ndarray
    shape: np.ndarray  # gamma, coef0 and degree of a polynomial kernel; 0 means RBF, -1 sigmoid

    def evaluate(self, X: np.ndarray) -> np.ndarray:
        """Shape (rows, outputs)."""
        gamma, coef0, degree = self.shape.tolist()
        # A read-only array, such as joblib maps, would need the kernel compiled again.
        vectors, weights = (np.require(own, None, "W") for own in (self.vectors, self.weights))
        sums = _sum_kernels(vectors, weights, gamma, coef0, int(degree), X)
        return sums + self.intercept

    def validate(self, n_inputs: int) -> None:
        """Raise ValueError unless the arrays fit together."""
        require_array(self.vectors, np.float32, (None, n_inputs, TILE), "the support vectors")
        require_array(self.intercept, np.float64, (None,), "the SVM's intercept")
        weights = (len(self.vectors), len(self.intercept), TILE)
        require_array(self.weights, np.float64, weights, "the SVM's weights")
        require_array(self.shape, np.float64, (3,), "the SVM's kernel")
        require(
            self.shape[0] >= 0 and self.shape[2] in range(-1, 100), "the SVM's kernel is unknown"
        )
        require((np.abs(self.vectors) < 1e6).all(), "the support vectors are out of range")


@step
def _polynomial(
    vectors: np.ndarray, x: np.ndarray, gamma: float, coef0: float, degree: int, out: np.ndarray
) -> None:
    for v in range(TILE):
        out[v] = 0
    for d in range(len(x)):
        for v in range(TILE):
            out[v] += np.float64(x[d]) * np.float64(vectors[d, v])
    for v in range(TILE):
        product = gamma * out[v] + coef0
        out[v] = product**degree if degree > 0 else np.tanh(product)


@step
def _decay(t: float) -> float:
    """exp(-t), to nine digits. Unlike a call to `exp`, this can be vectorised."""
    t = min(t, 40.0) * (-1 / 64)
    series = 1.0
    for n in range(10, 0, -1):
        series = 1 + series * (t * (1 / n))
    for _ in range(6):
        series *= series
    return series


@step
def _radial(
    vectors: np.ndarray, x: np.ndarray, gamma: float, squares: np.ndarray, out: np.ndarray
) -> None:
    for v in range(TILE):
        squares[v] = 0
    for k in range(len(x) // 4):  # four inputs a pass, as the loads and stores cost the most
        x0, x1, x2, x3 = x[4 * k], x[4 * k + 1], x[4 * k + 2], x[4 * k + 3]
        v0, v1, v2, v3 = vectors[4 * k], vectors[4 * k + 1], vectors[4 * k + 2], vectors[4 * k + 3]
        for v in range(TILE):
            d0, d1, d2, d3 = x0 - v0[v], x1 - v1[v], x2 - v2[v], x3 - v3[v]
            squares[v] += (d0 * d0 + d1 * d1) + (d2 * d2 + d3 * d3)
    for d in range(len(x) // 4 * 4, len(x)):
        value, own = x[d], vectors[d]
        for v in range(TILE):
            squares[v] += (value - own[v]) * (value - own[v])
    for v in range(TILE):
        out[v] = _decay(gamma * squares[v])


@kernel
def _sum_kernels(
    vectors: np.ndarray, weights: np.ndarray, gamma: float, coef0: float, degree: int, X: np.ndarray
) -> np.ndarray:
    sums = np.zeros((len(X), weights.shape[1]))
    squares, kernels = np.empty(TILE, np.float32), np.empty(TILE)
    for tile in range(len(vectors)):
        for row in range(len(X)):
            if degree:
                _polynomial(vectors[tile], X[row], gamma, coef0, degree, kernels)
            else:
                _radial(vectors[tile], X[row], gamma, squares, kernels)
            for output in range(weights.shape[1]):
                own, even, odd = weights[tile, output], 0.0, 0.0
                for v in range(0, TILE, 4):
                    even += own[v] * kernels[v] + own[v + 1] * kernels[v + 1]
                    odd += own[v + 2] * kernels[v + 2] + own[v + 3] * kernels[v + 3]
                sums[row, output] += even + odd
    return sums


@uncompiled_form(_sum_kernels)
def _sum_kernels_in_numpy(
    vectors: np.ndarray, weights: np.ndarray, gamma: float, coef0: float, degree: int, X: np.ndarray
) -> np.ndarray:
    sums, rows = np.zeros((len(X), weights.shape[1])), X.astype(float)
    for tile, own in zip(vectors.astype(float), weights, strict=True):
        products = rows @ tile
        if degree:
            kernels = (
                (gamma * products + coef0) ** degree
                if degree > 0
                else np.tanh(gamma * products + coef0)
            )
        else:
            kernels = np.exp(
                -gamma * ((rows**2).sum(axis=1)[:, None] + (tile**2).sum(axis=0) - 2 * products)
            )
        sums += kernels @ own.T
    return sums
