"""Sparse features: the very words in which two texts differ, as hashes that are called keys."""

import numpy as np

from pairlens._runtime.arrays import Ragged, mix, offsets_of, row_numbers
from pairlens._runtime.compiling import kernel
from pairlens.features._aligner import GENERAL
from pairlens.features._batch import PairBatch

_ONLY_A, _ONLY_B, _CROSS, _BIGRAM = range(1, 5)  # the kinds of key
_MOST_CROSSED = 12  # words of each side


@kernel
def _lemma_hashes(letters: Ragged) -> np.ndarray:
    hashes = np.full(len(letters.offsets) - 1, -1, np.int64)
    for word in range(len(hashes)):
        for k in range(letters.offsets[word], letters.offsets[word + 1]):
            hashes[word] = mix(hashes[word], letters.values[k])
    return hashes


@kernel
def _keys(
    lemmas: Ragged, loose: np.ndarray, crossed: np.ndarray, out: Ragged, kinds: np.ndarray
) -> None:
    """`lemmas` has a row of hashes for each text. `out.values` and `kinds` have room to spare."""
    size = 0
    for p in range(len(out.offsets) - 1):
        a, b, end = lemmas.offsets[2 * p], lemmas.offsets[2 * p + 1], lemmas.offsets[2 * p + 2]
        for i in range(a, end):
            word = lemmas.values[i]
            if loose[i]:
                kind = _ONLY_A if i < b else _ONLY_B
                out.values[size], kinds[size] = mix(word, kind), kind
                size += 1
            if i >= b:
                before = lemmas.values[i - 1] if i > b else 0
                out.values[size], kinds[size] = mix(mix(word, _BIGRAM), before), _BIGRAM
                size += 1
            elif crossed[i]:
                for j in range(b, end):
                    if crossed[j]:
                        out.values[size] = mix(mix(word, _CROSS), lemmas.values[j])
                        kinds[size] = _CROSS
                        size += 1
        out.offsets[p + 1] = size


def _lemmas(batch: PairBatch) -> Ragged:
    """The hashes of the lemmas of each pair's a, and then of its b."""
    offsets, rows = batch.slots
    return Ragged(offsets, _lemma_hashes(batch.letters)[batch.words.lemma[rows]])


def _keys_and_kinds(batch: PairBatch) -> tuple[Ragged, np.ndarray]:
    counts = np.zeros(len(batch.every_pair), np.int64)
    if not len(batch.pairs):
        return Ragged(offsets_of(counts), np.zeros(0, np.int64)), np.zeros(0, np.int8)
    offsets, rows = batch.slots
    loose = (batch.alignment.partner < 0) | (batch.alignment.reason >= GENERAL)
    crossed = loose & batch.words.content[rows]
    before = offsets_of(crossed)
    crossed &= before[:-1] - np.repeat(before[offsets[:-1]], np.diff(offsets)) < _MOST_CROSSED
    room = 2 * len(rows) + int(batch.side_sums(crossed).prod(axis=1).sum())
    out = Ragged(np.zeros(len(batch.pairs) + 1, np.int64), np.empty(room, np.int64))
    kinds = np.empty(room, np.int8)
    _keys(_lemmas(batch), loose, crossed, out, kinds)
    counts[batch.filled] = np.diff(out.offsets)
    size = out.offsets[-1]
    return Ragged(offsets_of(counts), out.values[:size].copy()), kinds[:size]


def difference_keys(batch: PairBatch) -> Ragged:
    """For each pair: the lemmas only in a, those only in b, each two across, and b's bigrams."""
    return _keys_and_kinds(batch)[0]


def key_origins(batch: PairBatch) -> Ragged:
    """For each of the `difference_keys`, the two texts that its words come from, as hashes.

    A key from one text has that text twice. Texts with the same lemmas have the same hash, so a
    copy in other case or spacing is no new text.
    """
    keys, kinds = _keys_and_kinds(batch)
    if not len(kinds):
        return Ragged(keys.offsets, np.zeros((0, 2), np.int32))
    lemmas = _lemmas(batch)
    sums = np.zeros(len(lemmas.offsets) - 1, np.int64)
    np.add.at(sums, row_numbers(lemmas.offsets), lemmas.values)
    texts = np.zeros((len(batch.every_pair), 2), np.int32)
    texts[batch.filled] = sums.reshape(-1, 2)
    a, b = texts[row_numbers(keys.offsets)].T
    first = np.where((kinds == _ONLY_A) | (kinds == _CROSS), a, b)
    second = np.where(kinds == _ONLY_A, a, b)
    return Ragged(keys.offsets, np.column_stack([first, second]))
