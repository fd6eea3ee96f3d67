"""How long the two texts are."""

import numpy as np

from pairlens._runtime.checks import MOST_TOKENS
from pairlens._runtime.compiling import kernel
from pairlens.features._batch import Column, Family, PairBatch


@kernel
def _lengths(offsets: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    values = np.empty((len(pairs), 3))
    for p in range(len(pairs)):
        a = offsets[pairs[p, 0] + 1] - offsets[pairs[p, 0]]
        b = offsets[pairs[p, 1] + 1] - offsets[pairs[p, 1]]
        values[p, 0], values[p, 1], values[p, 2] = a, b, (a - b) / max(a + b, 1)
    return values


def _compute(batch: PairBatch) -> np.ndarray:
    return _lengths(batch.words.offsets, batch.every_pair)


FAMILY = Family(
    "length",
    (
        Column("length_a", "Words in a.", high=MOST_TOKENS),
        Column("length_b", "Words in b.", high=MOST_TOKENS),
        Column("length_difference", "Words in a less words in b, over their sum.", low=-1),
    ),
    _compute,
    scores_blanks=True,
)
