"""Whether two texts ask for the same thing, by word vectors that were tuned on requests."""

import numpy as np

from pairlens._lexicon.pooling import cosine, sum_pool
from pairlens._lexicon.tables import once, read_table
from pairlens._lexicon.vectors import default_vectors, sum_pieces
from pairlens.features._batch import Column, Family, PairBatch


@once
def _table() -> np.ndarray:
    """`scripts/building/train_intent_vectors.py` learnt the changes."""
    stored = read_table("intent")
    changes = stored["changes"] * stored["step"]
    return default_vectors().table[:, : changes.shape[1]] + changes


def intent_vectors(batch: PairBatch) -> np.ndarray:
    """The sum of each text's tuned word vectors."""
    return sum_pool(batch.forms, sum_pieces(_table(), batch.pieces), np.ones_like(batch.words.idf))


def _compute(batch: PairBatch) -> np.ndarray:
    return cosine(intent_vectors(batch), batch.pairs)[:, None]


FAMILY = Family(
    "intent",
    (
        Column(
            "intent_cosine",
            "Cosine of the mean word vectors, tuned on requests and rewrites.",
            low=-1,
        ),
    ),
    _compute,
)
