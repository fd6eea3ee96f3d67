"""Forests and boosted trees as flat arrays."""

from typing import NamedTuple

import numpy as np

from pairlens._runtime.checks import require, require_array
from pairlens._runtime.compiling import kernel, step, uncompiled_form

LEAF = np.finfo(np.float32).max  # the threshold of a leaf: no value is above it
_TOGETHER = 8  # trees that a row goes down at once, so that the processor never waits for one


class Trees(NamedTuple):
    """A sum of trees. A value above the threshold goes to `left + 1`; a leaf is its own left."""

    roots: np.ndarray
    outputs: np.ndarray  # tree -> the first output that it adds to
    feature: np.ndarray
    threshold: np.ndarray
    left: np.ndarray
    values: np.ndarray  # (nodes, outputs that a tree adds to)
    intercept: np.ndarray

    def evaluate(self, X: np.ndarray) -> np.ndarray:
        """Shape (rows, outputs)."""
        return _sum_trees(self, np.ascontiguousarray(X)) + self.intercept

    def validate(self, n_inputs: int) -> None:
        """Raise ValueError unless every walk stays inside the arrays and ends."""
        require_array(self.left, np.uint32, (None,), "a tree's links")
        require_array(self.roots, np.uint32, (None,), "the trees' roots")
        require_array(self.outputs, np.uint32, self.roots.shape, "the trees' outputs")
        require_array(self.feature, np.uint32, self.left.shape, "a tree's features")
        require_array(self.threshold, np.float32, self.left.shape, "a tree's thresholds")
        require_array(self.values, np.float32, (len(self.left), None), "a tree's values")
        require_array(self.intercept, np.float64, (None,), "the trees' intercept")
        node = np.arange(len(self.left))
        leads_on = (self.left > node) & (self.left < len(node) - 1)
        is_leaf = (self.left == node) & (self.threshold == LEAF)
        require((leads_on | is_leaf).all(), "a tree loops or leaves its array")
        require((self.roots < len(node)).all(), "a tree starts outside its array")
        require((self.feature < n_inputs).all(), "a tree reads a feature that is not there")
        last_outputs = self.outputs.astype(np.int64) + self.values.shape[1]
        require((last_outputs <= len(self.intercept)).all(), "a tree has too many outputs")


@step
def _child(trees: Trees, row: np.ndarray, node: int) -> np.uint32:
    goes_right = row[trees.feature[node]] > trees.threshold[node]
    return np.uint32(trees.left[node] + np.uint32(goes_right))


@step
def _leaves(trees: Trees, row: np.ndarray, roots: np.ndarray) -> tuple[np.uint32, ...]:
    """The row's leaf in each of `_TOGETHER` trees. A tuple, unlike an array, stays in registers."""
    nodes = (roots[0], roots[1], roots[2], roots[3], roots[4], roots[5], roots[6], roots[7])
    while True:
        children = (
            _child(trees, row, nodes[0]), _child(trees, row, nodes[1]),
            _child(trees, row, nodes[2]), _child(trees, row, nodes[3]),
            _child(trees, row, nodes[4]), _child(trees, row, nodes[5]),
            _child(trees, row, nodes[6]), _child(trees, row, nodes[7]),
        )  # fmt: skip
        if children == nodes:
            return nodes
        nodes = children


@step
def _add_trees(trees: Trees, X: np.ndarray, roots: np.ndarray, sums: np.ndarray) -> None:
    for first in range(0, len(trees.roots), _TOGETHER):
        count = min(_TOGETHER, len(trees.roots) - first)
        for tree in range(_TOGETHER):
            roots[tree] = trees.roots[first + min(tree, count - 1)]
        for row in range(len(X)):
            leaves = _leaves(trees, X[row], roots)
            for tree in range(count):
                for k in range(trees.values.shape[1]):
                    output = np.uint32(trees.outputs[first + tree] + k)
                    sums[row, output] += trees.values[leaves[tree], k]


@kernel
def _sum_trees(trees: Trees, X: np.ndarray) -> np.ndarray:
    sums = np.zeros((len(X), len(trees.intercept)))
    _add_trees(trees, X, np.empty(_TOGETHER, np.uint32), sums)
    return sums


@uncompiled_form(_sum_trees)
def _sum_trees_in_numpy(trees: Trees, X: np.ndarray) -> np.ndarray:
    sums, rows = np.zeros((len(X), len(trees.intercept))), np.arange(len(X))[:, None]
    size = max(1, 10**6 // max(len(X), 1))
    for first in range(0, len(trees.roots), size):
        nodes, before = np.tile(trees.roots[first : first + size], (len(X), 1)), None
        while not np.array_equal(nodes, before):  # type: ignore[arg-type]
            before, nodes = (
                nodes,
                trees.left[nodes] + (X[rows, trees.feature[nodes]] > trees.threshold[nodes]),
            )
        for output, own in zip(trees.outputs[first : first + size].tolist(), nodes.T, strict=True):
            sums[:, output : output + trees.values.shape[1]] += trees.values[own]
    return sums
