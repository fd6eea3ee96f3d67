"""Support vector machines as flat arrays."""

from typing import NamedTuple

import numpy as np

from pairlens.compiling import kernel, step
from pairlens.ensemble.shapes import require, require_array

TILE = 128  # support vectors that stay in the processor's cache while all the rows pass


class SupportVectors(NamedTuple):
    """A weighted sum of kernels. The last tile is padded with vectors of weight 0."""

    vectors: np.ndarray  # (tiles, inputs, TILE)
    weights: np.ndarray  # (tiles, outputs, TILE)
    intercept: np.ndarray
    shape: np.ndarray  # gamma, coef0 and degree of a polynomial kernel; degree 0 means RBF

    def evaluate(self, X: np.ndarray) -> np.ndarray:
        """Shape (rows, outputs)."""
        gamma, coef0, degree = self.shape.tolist()
        sums = _sum_kernels(self.vectors, self.weights, gamma, coef0, int(degree), X)
        return sums + self.intercept

    def validate(self, n_inputs: int) -> None:
        """Raise ValueError unless the arrays fit together."""
        require_array(self.vectors, np.float32, (None, n_inputs, TILE), "the support vectors")
        require_array(self.intercept, np.float64, (None,), "the SVM's intercept")
        weights = (len(self.vectors), len(self.intercept), TILE)
        require_array(self.weights, np.float64, weights, "the SVM's weights")
        require_array(self.shape, np.float64, (3,), "the SVM's kernel")
        require(self.shape[0] > 0 and self.shape[2] in range(10), "the SVM's kernel is unknown")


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
        out[v] = (gamma * out[v] + coef0) ** degree


@step
def _radial(
    vectors: np.ndarray, x: np.ndarray, gamma: float, squares: np.ndarray, out: np.ndarray
) -> None:
    for v in range(TILE):
        squares[v] = 0
    for d in range(len(x)):
        for v in range(TILE):
            squares[v] += (x[d] - vectors[d, v]) * (x[d] - vectors[d, v])
    for v in range(TILE):
        out[v] = np.exp(-gamma * squares[v])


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
                total = 0.0
                for v in range(TILE):
                    total += weights[tile, output, v] * kernels[v]
                sums[row, output] += total
    return sums
