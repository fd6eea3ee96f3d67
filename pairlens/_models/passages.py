"""Score two long texts sentence by sentence, so that the time grows with their length alone.

Comparing every word with every word takes a hundred times as long for ten times the text.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from pairlens._lexicon.pooling import sum_pool
from pairlens._runtime.arrays import Ragged
from pairlens._runtime.assignment import match_greedily
from pairlens.features._batch import PairBatch
from pairlens.features._judging import is_long
from pairlens.features._pairs import Chunk, Pair

_MOST_TOKENS = 60  # of a passage; a longer sentence is cut


def are_long(chunk: Chunk) -> np.ndarray:
    return np.array([is_long(pair) for pair in chunk.pairs])


class Counterpart(NamedTuple):
    """A sentence that only one text has, and the other text's sentence that it is compared with."""

    a: str
    b: str
    side: int  # 0 if it is a's sentence that is looked for, and 1 for b's


def _passages(batch: PairBatch, text: int) -> tuple[list[str], np.ndarray]:
    """The sentences of one of the batch's texts, and each one's mean word vector at length 1."""
    analysis, tokens = batch.analysis, np.arange(*batch.analysis.offsets[text : text + 2])
    sentence = np.maximum.accumulate(np.where(analysis.sentence_start[tokens], tokens, tokens[0]))
    firsts = tokens[(tokens - sentence) % _MOST_TOKENS == 0]
    bounds = np.append(firsts, tokens[-1] + 1)
    spans = zip(analysis.start[firsts].tolist(), analysis.end[bounds[1:] - 1].tolist(), strict=True)
    words = Ragged(np.searchsorted(batch.words.token, bounds), batch.words.form)
    pooled = sum_pool(words, batch.vectors, batch.words.idf).astype(float)
    units = pooled / (np.linalg.norm(pooled, axis=1, keepdims=True) + 1e-9)
    return [batch.texts[text][start:end] for start, end in spans], units


def counterparts(batch: PairBatch, row: int) -> tuple[list[str], list[Counterpart]]:
    """For one pair of texts: each use of a sentence that both have, and the other sentences.

    Those are paired one to one by their vectors. Any left over are paired with their nearest.
    """
    (a, a_units), (b, b_units) = (_passages(batch, text) for text in batch.every_pair[row])
    shared = set(a) & set(b)
    closeness = (a_units @ b_units.T).astype(np.float32)  # which hides how BLAS rounded
    rest_a, rest_b = ([i for i, own in enumerate(x) if own not in shared] for x in (a, b))
    partners = match_greedily(np.ascontiguousarray(closeness[rest_a][:, rest_b]), -2.0).tolist()
    of_a = {i: rest_b[k] for i, k in zip(rest_a, partners, strict=True) if k >= 0}
    of_b = {j: i for i, j in of_a.items()}
    return [own for own in a + b if own in shared], [
        *(Counterpart(a[i], b[of_a.get(i, closeness[i].argmax())], 0) for i in rest_a),
        *(Counterpart(a[of_b.get(j, closeness[:, j].argmax())], b[j], 1) for j in rest_b),
    ]


def paired_passages(batch: PairBatch, row: int) -> dict[Pair, int]:
    """The pairs of sentences that stand for one pair of texts, and the characters that each covers.

    Sentences that both texts have are set aside, and one of them stands for all.
    """
    shared, others = counterparts(batch, row)
    weights: dict[Pair, int] = Counter()
    if shared:
        weights[(min(shared),) * 2] = sum(map(len, shared))
    for a, b, side in others:
        weights[a, b] += len((a, b)[side])
    return weights


def by_passages(
    score: Callable[[Sequence[Pair]], np.ndarray], batch: PairBatch, chunk: Chunk
) -> np.ndarray:
    """Each pair's outputs; for a long one, the mean over its passages, weighted by their length."""
    is_split = are_long(chunk) & ~batch.is_blank
    parts = [
        paired_passages(batch, row) if is_split[row] else {pair: 1}
        for row, pair in enumerate(chunk.pairs)
    ]
    # In order, so that a sentence's pairs fall into one chunk, which analyses it once.
    distinct = sorted(dict.fromkeys(pair for part in parts for pair in part))
    outputs = dict(zip(distinct, score(distinct), strict=True))
    return np.array(
        [np.average([outputs[pair] for pair in part], 0, [*part.values()]) for part in parts]
    )
