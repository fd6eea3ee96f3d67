"""What the alignment left over, weighed by the word vectors."""

import numpy as np

from pairlens._lexicon.pooling import cosine, sum_pool
from pairlens._lexicon.vectors import word_cosine
from pairlens._runtime.arrays import Ragged
from pairlens._runtime.compiling import kernel, step
from pairlens.features._batch import Column, Family, PairBatch

# Each of the first four has a column for a, and then one for b.
LEFTOVER, COVERED, WORST_GAP, LONE_WORDS, LEFTOVER_COSINE, DYNAMAX = 0, 2, 4, 6, 8, 9


@step
def _weigh_sides(
    offsets: np.ndarray,
    lengths: np.ndarray,
    best: np.ndarray,
    is_alone: np.ndarray,
    is_content: np.ndarray,
    sentences: np.ndarray,
    values: np.ndarray,
) -> None:
    """Fill the columns of each side. Its words have vector `lengths` and `best` cosines."""
    for side in range(len(offsets) - 1):
        energy = lone_energy = total = covered = heaviest = worst_gap = 0.0
        lone_words = 0
        for i in range(offsets[side], offsets[side + 1]):
            energy += float(lengths[i] * lengths[i])
            total += float(lengths[i])
            covered += float(lengths[i] * best[i])
            heaviest = max(heaviest, float(lengths[i]))
            gap = np.float32(1 - max(float(best[i]), 0.0))
            worst_gap = max(worst_gap, float(lengths[i] * gap))
            if is_alone[i]:
                lone_energy += float(lengths[i] * lengths[i])
                lone_words += int(is_content[i])
        p, is_b = side // 2, side % 2
        values[p, LEFTOVER + is_b] = lone_energy / energy
        values[p, COVERED + is_b] = covered / total
        values[p, WORST_GAP + is_b] = worst_gap / heaviest
        values[p, LONE_WORDS + is_b] = lone_words / (lone_words + 3 * sentences[p, is_b])


@kernel
def _dynamax(
    forms: Ragged, directions: np.ndarray, lengths: np.ndarray, cosines: Ragged
) -> np.ndarray:
    """A word's membership of a text is the greatest projection of that text's words on it."""
    own, other = np.empty(len(lengths), np.float32), np.zeros(len(lengths), np.float32)
    for side in range(len(forms.offsets) - 1):
        for i in range(forms.offsets[side], forms.offsets[side + 1]):
            own[i] = lengths[i]
            for k in range(forms.offsets[side], i):
                between = word_cosine(directions, forms.values[i], forms.values[k])
                own[i] = max(own[i], between * lengths[k])
                own[k] = max(own[k], between * lengths[i])
    overlaps, cell = np.zeros(len(forms.offsets) // 2), 0
    for p in range(len(overlaps)):
        a, b, end = forms.offsets[2 * p], forms.offsets[2 * p + 1], forms.offsets[2 * p + 2]
        for i in range(a, b):
            for j in range(b, end):
                other[i] = max(other[i], cosines.values[cell] * lengths[j])
                other[j] = max(other[j], cosines.values[cell] * lengths[i])
                cell += 1
        intersection = union = 0.0
        for i in range(a, end):
            intersection += float(lengths[i] * min(own[i], other[i]))
            union += float(lengths[i] * max(own[i], other[i]))
        overlaps[p] = intersection / union if union else 0.0
    return overlaps


def _compute(batch: PairBatch) -> np.ndarray:
    offsets, rows = batch.slots
    forms, is_content = Ragged(offsets, batch.words.form[rows]), batch.words.content[rows]
    lengths = batch.vectors.lengths.take(forms.values)
    is_alone = batch.alignment.partner < 0
    values = np.empty((len(batch.pairs), len(FAMILY.columns)))
    best, sentences = batch.best_cosines, batch.sentence_counts
    _weigh_sides(offsets, lengths, best, is_alone, is_content, sentences, values)
    pooled = sum_pool(forms, batch.vectors, is_alone.astype(np.float32))
    values[:, LEFTOVER_COSINE] = cosine(pooled, np.arange(len(pooled)).reshape(-1, 2))
    values[:, DYNAMAX] = _dynamax(forms, batch.vectors.directions, lengths, batch.cosines)
    return values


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
