"""The cosine of every word of a with every word of b."""

import numpy as np

from pairlens._lexicon.vectors import word_cosine
from pairlens._runtime.arrays import Ragged, offsets_of
from pairlens._runtime.compiling import kernel, step
from pairlens.features._words import Words


@step
def _fill(form: np.ndarray, spans: np.ndarray, directions: np.ndarray, cells: np.ndarray) -> None:
    cell = 0
    for p in range(len(spans)):
        for i in range(spans[p, 0], spans[p, 1]):
            for j in range(spans[p, 2], spans[p, 3]):
                same = form[i] == form[j]
                cells[cell] = 1.0 if same else word_cosine(directions, form[i], form[j])
                cell += 1


def word_cosines(words: Words, spans: np.ndarray, directions: np.ndarray) -> Ragged:
    """Each pair's matrix, flattened; a's words are its rows."""
    offsets = offsets_of((spans[:, 1] - spans[:, 0]) * (spans[:, 3] - spans[:, 2]))
    cosines = Ragged(offsets, np.empty(offsets[-1], np.float32))
    _fill(words.form, spans, directions, cosines.values)
    return cosines


@kernel
def best_cosines(cosines: Ragged, slots: np.ndarray) -> np.ndarray:
    """For each slot, its word's highest cosine with a word of the other text."""
    best = np.full(slots[-1], -1, np.float32)
    cell = 0
    for side in range(0, len(slots) - 1, 2):
        for i in range(slots[side], slots[side + 1]):
            for j in range(slots[side + 1], slots[side + 2]):
                best[i] = max(best[i], cosines.values[cell])
                best[j] = max(best[j], cosines.values[cell])
                cell += 1
    return best
