"""Count the n-grams that two sequences share, as multisets."""

import numpy as np

from pairlens._runtime.arrays import Ragged, mix
from pairlens._runtime.compiling import kernel


@kernel
def _shared_ngrams(sequences: Ragged, pairs: np.ndarray, orders: int) -> np.ndarray:
    shared = np.zeros((len(pairs), orders), np.int64)
    for p in range(len(pairs)):
        a = sequences.values[sequences.offsets[pairs[p, 0]] : sequences.offsets[pairs[p, 0] + 1]]
        b = sequences.values[sequences.offsets[pairs[p, 1]] : sequences.offsets[pairs[p, 1] + 1]]
        size = 16
        while size < 8 * len(a):
            size *= 2
        # A hash table of a's n-grams. A slot is in use if it was filled for the current order.
        keys, counts = np.empty(size, np.int64), np.empty(size, np.int32)
        filled_for = np.zeros(size, np.int8)
        grams_a, grams_b = np.full(len(a), -1, np.int64), np.full(len(b), -1, np.int64)
        for n in range(1, orders + 1):
            for i in range(len(a) - n + 1):
                grams_a[i] = key = mix(grams_a[i], a[i + n - 1])
                slot = key & (size - 1)
                while filled_for[slot] == n and keys[slot] != key:
                    slot = (slot + 1) & (size - 1)
                counts[slot] = counts[slot] * (filled_for[slot] == n) + 1
                keys[slot], filled_for[slot] = key, n
            count = 0
            for j in range(len(b) - n + 1):
                grams_b[j] = key = mix(grams_b[j], b[j + n - 1])
                slot = key & (size - 1)
                while (filled_for[slot] == n) & (keys[slot] != key):
                    slot = (slot + 1) & (size - 1)
                found = (filled_for[slot] == n) & (counts[slot] > 0)
                counts[slot] -= found
                count += found
            shared[p, n - 1] = count
            if not count:  # then no longer one is shared
                break
    return shared


def ngram_counts(
    sequences: Ragged, pairs: np.ndarray, orders: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The numbers of n-grams shared, in a and in b; each of shape (pairs, orders)."""
    wide = Ragged(sequences.offsets, sequences.values.astype(np.int64, copy=False))
    totals = np.maximum(np.diff(sequences.offsets)[pairs][:, :, None] - np.arange(orders), 0)
    return _shared_ngrams(wide, pairs, orders), totals[:, 0], totals[:, 1]


def dice(shared: np.ndarray, in_a: np.ndarray, in_b: np.ndarray) -> np.ndarray:
    """2 × shared / (A + B). Where both are too short for an order, the order below stands in."""
    total = in_a + in_b
    scores = 2 * shared / np.maximum(total, 1)
    for order in range(1, scores.shape[1]):
        np.copyto(scores[:, order], scores[:, order - 1], where=total[:, order] == 0)
    return scores
