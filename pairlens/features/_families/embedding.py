"""How close the two texts' word vectors are, pooled and word by word."""

import numpy as np

from pairlens._lexicon.pooling import cosine, max_pool, remove_component, sum_pool
from pairlens._runtime.arrays import Ragged
from pairlens._runtime.assignment import match_greedily
from pairlens._runtime.compiling import kernel
from pairlens.features._batch import Column, Family, PairBatch


@kernel
def word2sent(cosines: Ragged, spans: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The mean cosine of a one-to-one matching by cosine × the two words' mean weight."""
    means = np.zeros(len(spans))
    for p in range(len(spans)):
        a, b = weights[spans[p, 0] : spans[p, 1]], weights[spans[p, 2] : spans[p, 3]]
        cells = cosines.values[cosines.offsets[p] : cosines.offsets[p + 1]]
        ranks = np.empty((len(a), len(b)), np.float32)
        for i in range(len(a)):
            for j in range(len(b)):
                ranks[i, j] = cells[i * len(b) + j] * (a[i] + b[j])
        for i, j in enumerate(match_greedily(ranks, -np.inf)):
            if j >= 0:
                means[p] += cells[i * len(b) + j]
        means[p] /= min(len(a), len(b))
    return means


def _compute(batch: PairBatch) -> np.ndarray:
    words, vectors, pairs = batch.words, batch.vectors, batch.pairs
    texts, equal, sif = batch.forms, np.ones_like(words.idf), batch.sif
    idf = words.idf[batch.slots.values]
    return np.column_stack(
        [
            cosine(sum_pool(texts, vectors, equal), pairs),
            cosine(sum_pool(texts, vectors, words.idf), pairs),
            cosine(remove_component(sum_pool(texts, vectors, sif), batch.source.component), pairs),
            cosine(max_pool(texts, vectors), pairs),
            word2sent(batch.cosines, batch.spans, equal),
            word2sent(batch.cosines, batch.spans, sif),
            batch.side_sums(idf * batch.best_cosines) / batch.side_sums(idf),
        ]
    )


FAMILY = Family(
    "embedding",
    (
        Column("mean_cosine", "Cosine of the mean word vectors.", low=-1),
        Column("idf_cosine", "Cosine of the means weighted by rarity.", low=-1),
        Column("sif_cosine", "Cosine of the SIF vectors, less their common component.", low=-1),
        Column("max_cosine", "Cosine of the greatest values in each dimension.", low=-1),
        Column("word2sent_v1", "Mean cosine of words matched one to one, best first.", low=-1),
        Column("word2sent_v2", "The same, with rare words matched first.", low=-1),
        Column("best_match_a", "Each word of a's best cosine in b, weighted by rarity.", low=-1),
        Column("best_match_b", "Each word of b's best cosine in a, weighted by rarity.", low=-1),
    ),
    _compute,
    needs=("cosines",),
)
