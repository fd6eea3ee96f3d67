"""Linear models as flat arrays, over dense inputs and over sparse keys."""

from typing import NamedTuple

import numpy as np

from pairlens._runtime.arrays import Ragged, row_numbers
from pairlens._runtime.checks import require, require_array


class Linear(NamedTuple):
    """A weighted sum of the inputs."""

    weights: np.ndarray  # (outputs, inputs)
    intercept: np.ndarray

    def evaluate(self, X: np.ndarray) -> np.ndarray:
        """Shape (rows, outputs). Not by BLAS, whose rounding depends on the other rows."""
        sums = np.empty((len(X), len(self.weights)))
        for output in range(len(self.weights)):
            sums[:, output] = np.add.reduce(X * self.weights[output], axis=1)
        return sums + self.intercept

    def validate(self, n_inputs: int) -> None:
        """Raise ValueError unless the arrays fit together."""
        require_array(self.intercept, np.float64, (None,), "a linear intercept")
        require_array(self.weights, np.float64, (len(self.intercept), n_inputs), "linear weights")


_USUAL_KEYS = 40  # a row with more is scaled down, so long texts do not drown the dense inputs


def find_keys(known: np.ndarray, keys: Ragged) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The row, the place among the sorted `known` keys, and the value of each key that is known."""
    counts = np.diff(keys.offsets)
    places = np.searchsorted(known, keys.values)
    found = np.flatnonzero(places < len(known))
    found = found[known[places[found]] == keys.values[found]]
    rows = row_numbers(keys.offsets)[found]
    return rows, places[found], np.sqrt(_USUAL_KEYS / np.maximum(counts, _USUAL_KEYS))[rows]


class SparseLinear(NamedTuple):
    """A `Linear`, plus a weight for each key."""

    weights: np.ndarray
    intercept: np.ndarray
    keys: np.ndarray  # sorted
    key_weights: np.ndarray  # (outputs, keys)

    def evaluate(self, X: np.ndarray, keys: Ragged) -> np.ndarray:
        """Shape (rows, outputs)."""
        rows, places, values = find_keys(self.keys, keys)
        sums = [np.bincount(rows, own[places] * values, len(X)) for own in self.key_weights]
        return Linear(self.weights, self.intercept).evaluate(X) + np.column_stack(sums)

    def validate(self, n_inputs: int) -> None:
        """Raise ValueError unless the arrays fit together."""
        Linear(self.weights, self.intercept).validate(n_inputs)
        require_array(self.keys, np.int64, (None,), "the keys")
        shape = (len(self.intercept), len(self.keys))
        require_array(self.key_weights, np.float32, shape, "the keys' weights")
        require((self.keys[1:] > self.keys[:-1]).all(), "the keys are not sorted")
