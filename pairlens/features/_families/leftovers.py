"""What the alignment left over, weighed by the word vectors."""

import numpy as np

from pairlens._lexicon.pooling import cosine, sum_pool
from pairlens._lexicon.vectors import word_cosine
from pairlens._runtime.arrays import Ragged
from pairlens._runtime.compiling import kernel
from pairlens.features._batch import Column, Family, PairBatch, ratio


@kernel
def _own_memberships(slots: Ragged, directions: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """For each word, the greatest projection on its direction of a word of its own text."""
    best = lengths.copy()
    for side in range(len(slots.offsets) - 1):
        for i in range(slots.offsets[side], slots.offsets[side + 1]):
            for k in range(slots.offsets[side], i):
                between = word_cosine(directions, slots.values[i], slots.values[k])
                best[i] = max(best[i], between * lengths[k])
                best[k] = max(best[k], between * lengths[i])
    return best


@kernel
def _other_memberships(cosines: Ragged, slots: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The same for the words of the other text, and at least 0."""
    best = np.zeros(len(lengths), np.float32)
    cell = 0
    for side in range(0, len(slots) - 1, 2):
        for i in range(slots[side], slots[side + 1]):
            for j in range(slots[side + 1], slots[side + 2]):
                best[i] = max(best[i], cosines.values[cell] * lengths[j])
                best[j] = max(best[j], cosines.values[cell] * lengths[i])
                cell += 1
    return best


def _compute(batch: PairBatch) -> np.ndarray:
    offsets, rows = batch.slots
    forms = Ragged(offsets, batch.words.form[rows])
    lengths = batch.vectors.lengths[forms.values]
    alone = batch.alignment.partner < 0
    pooled = sum_pool(forms, batch.vectors, alone.astype(np.float32))
    lone_content = batch.side_sums(alone & batch.words.content[rows])
    energy = batch.side_sums(lengths**2)
    best = batch.best_cosines
    own = lengths * _own_memberships(forms, batch.vectors.directions, lengths)
    other = lengths * _other_memberships(batch.cosines, offsets, lengths)
    heaviest = np.maximum.reduceat(lengths * (1 - np.maximum(best, 0)), offsets[:-1]).reshape(-1, 2)
    sentences = batch.sentence_counts
    return np.column_stack(
        [
            batch.side_sums(lengths**2 * alone) / energy,
            batch.side_sums(lengths * best) / batch.side_sums(lengths),
            heaviest / np.maximum.reduceat(lengths, offsets[:-1]).reshape(-1, 2),
            lone_content / (lone_content + 3 * sentences),
            cosine(pooled, np.arange(len(pooled)).reshape(-1, 2)),
            ratio(batch.pair_sums(np.minimum(own, other)), batch.pair_sums(np.maximum(own, other))),
        ]
    )


FAMILY = Family(
    "leftovers",
    (
        Column("leftover_a", "Share of a's squared vector lengths in words with no partner."),
        Column("leftover_b", "The same for b."),
        Column(
            "covered_a", "Each word of a's best cosine in b, weighted by vector length.", low=-1
        ),
        Column("covered_b", "The same for b.", low=-1),
        Column("worst_gap_a", "How heavy and how far from b a's worst-matched word is."),
        Column("worst_gap_b", "The same for b."),
        Column("lone_words_a", "n / (n + 3), for a's content words with no partner per sentence."),
        Column("lone_words_b", "The same for b."),
        Column("leftover_cosine", "Cosine of the two sides' words with no partner.", low=-1),
        Column("dynamax", "DynaMax-Jaccard of the word vectors (Zhelezniak et al. 2019)."),
    ),
    _compute,
    needs=("cosines", "alignment"),
)
