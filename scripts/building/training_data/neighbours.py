"""Pair texts with others that are close to them. Random pairs would all be unrelated."""

import random

import numpy as np

from pairlens._lexicon.pooling import sum_pool
from pairlens._runtime.arrays import Ragged
from pairlens.features._extractor import Reader
from pairlens.features._pairs import Chunk


def neighbours(texts: list[str], count: int, draw: random.Random) -> list[tuple[str, str]]:
    """Texts with one of their three nearest, by mean word vector."""
    pooled = unit_vectors(texts)
    chosen = draw.sample(range(len(texts)), count)
    nearest = np.argsort(-pooled[chosen] @ pooled.T, axis=1, kind="stable")[:, 1:4]
    return [(texts[i], texts[draw.choice(near)]) for i, near in zip(chosen, nearest, strict=True)]


def unit_vectors(texts: list[str]) -> np.ndarray:
    """Each text's mean word vector, scaled to length 1."""
    batch = Reader().batch(Chunk(0, [(text, text) for text in texts]))
    words = batch.words
    pooled = sum_pool(Ragged(words.offsets, words.form), batch.vectors, np.ones_like(words.idf))
    pooled = pooled[batch.given[:, 0]]
    return pooled / (np.linalg.norm(pooled, axis=1, keepdims=True) + 1e-9)
