"""The cosine of a neural sentence encoder. It is in no set, and needs the extra `encoder`."""

import numpy as np

from pairlens._lexicon.pooling import cosine
from pairlens._text.encoder import encoder_files, load_encoder
from pairlens.features._batch import Column, Family, PairBatch


def _compute(batch: PairBatch) -> np.ndarray:
    return cosine(load_encoder(*encoder_files()).embed(batch.texts), batch.pairs)[:, None]


FAMILY = Family(
    "encoder",
    (Column("encoder_cosine", "Cosine of the texts' all-MiniLM-L6-v2 vectors.", low=-1),),
    _compute,
)
