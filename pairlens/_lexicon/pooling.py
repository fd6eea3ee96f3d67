"""Pool word vectors into one vector for a text, and compare two such vectors."""

import numpy as np

from pairlens._lexicon.vectors import UNIT, WordVectors
from pairlens._runtime.arrays import Ragged
from pairlens._runtime.compiling import kernel, step


@kernel
def sum_pool(texts: Ragged, vectors: WordVectors, weights: np.ndarray) -> np.ndarray:
    """The weighted sum of each text's word vectors. `weights` lies beside `texts.values`."""
    pooled = np.zeros((len(texts.offsets) - 1, vectors.directions.shape[1]), np.float32)
    for text in range(len(pooled)):
        for i in range(texts.offsets[text], texts.offsets[text + 1]):
            if weights[i] != 0:
                word = texts.values[i]
                scale = np.float32(weights[i] * vectors.lengths[word] / UNIT)
                for d in range(pooled.shape[1]):
                    pooled[text, d] += scale * np.float32(vectors.directions[word, d])
    return pooled


@kernel
def max_pool(texts: Ragged, vectors: WordVectors) -> np.ndarray:
    """The greatest value in each dimension of each text's word vectors."""
    pooled = np.full((len(texts.offsets) - 1, vectors.directions.shape[1]), -np.inf, np.float32)
    for text in range(len(pooled)):
        for word in texts.values[texts.offsets[text] : texts.offsets[text + 1]]:
            scale = np.float32(vectors.lengths[word] / UNIT)
            for d in range(pooled.shape[1]):
                value = scale * np.float32(vectors.directions[word, d])
                pooled[text, d] = value if value > pooled[text, d] else pooled[text, d]
    return pooled


@step
def dot(a: np.ndarray, b: np.ndarray) -> float:
    """In four running sums, which need not wait for each other."""
    first = second = third = fourth = np.float32(0)
    whole = len(a) // 4
    for k in range(whole):
        first += a[4 * k] * b[4 * k]
        second += a[4 * k + 1] * b[4 * k + 1]
        third += a[4 * k + 2] * b[4 * k + 2]
        fourth += a[4 * k + 3] * b[4 * k + 3]
    for d in range(4 * whole, len(a)):
        first += a[d] * b[d]
    return float(first + second + third + fourth)


@kernel
def remove_component(pooled: np.ndarray, component: np.ndarray) -> np.ndarray:
    """Take from each row, in place, its projection on the unit vector `component`."""
    for row in pooled:
        along = np.float32(dot(row, component))
        for d in range(len(row)):
            row[d] -= along * component[d]
    return pooled


@kernel
def cosine(pooled: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """The cosine of each pair of rows; 0 if one of them is 0."""
    cosines = np.zeros(len(pairs))
    for p in range(len(pairs)):
        a, b = pooled[pairs[p, 0]], pooled[pairs[p, 1]]
        lengths = np.sqrt(dot(a, a) * dot(b, b))
        if lengths > 0:
            cosines[p] = max(-1.0, min(1.0, dot(a, b) / lengths))
    return cosines
