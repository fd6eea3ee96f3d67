"""The models that need no labels: cosines of word vectors or of word counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pairlens._lexicon.pooling import cosine, remove_component, sum_pool
from pairlens._models.model import Model
from pairlens._runtime.arrays import row_numbers
from pairlens._runtime.errors import InputError
from pairlens.features._batch import PairBatch
from pairlens.features._extractor import Reader
from pairlens.features._families.differences import negations
from pairlens.features._families.embedding import word2sent
from pairlens.features._own_vectors import VectorsPath, own_vectors
from pairlens.features._pairs import Chunk, Pair, chunks

METHODS = ("word2sent-v1", "word2sent-v2", "sif", "mean", "tfidf")


def sif_vectors(batch: PairBatch) -> np.ndarray:
    """Each text's weighted sum of word vectors, with the common component still in it."""
    return sum_pool(batch.forms, batch.vectors, batch.sif)


def first_direction(vectors: np.ndarray) -> np.ndarray:
    """The first singular vector of the rows, once each is scaled to length 1."""
    units = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    direction = np.linalg.svd(units, full_matrices=False)[2][0]
    return direction * np.sign(direction.sum() or 1)


def fitted_component(reader: Reader, pairs: Sequence[Pair]) -> np.ndarray:
    """As Arora et al. find it: in the weighted means of the very texts, repeats and all."""
    means = []
    for batch in map(reader.batch, chunks(pairs)):
        lengths = np.maximum(np.diff(batch.words.offsets), 1)
        means.append((sif_vectors(batch) / lengths[:, None])[batch.every_pair.ravel()])
    return np.linalg.svd(np.concatenate(means), full_matrices=False)[2][0]


def _tfidf(batch: PairBatch) -> np.ndarray:
    offsets, rows = batch.slots
    size, side = len(batch.analysis.strings), row_numbers(offsets)
    words, places = np.unique(side // 2 * size + batch.words.form[rows], return_inverse=True)
    a, b = (np.bincount(places, batch.words.idf[rows] * (side % 2 == own)) for own in (0, 1))
    both, in_a, in_b = (np.bincount(words // size, x * y) for x, y in ((a, b), (a, a), (b, b)))
    return both / np.sqrt(in_a * in_b)


@dataclass(frozen=True, kw_only=True)
class Cosine(Model):
    """One of `METHODS`, from -1 to 1."""

    reader: Reader
    label_range: tuple[float, float] = (-1.0, 1.0)
    sigma: float = 1.0  # the share of SIF's common component that is removed
    negation_weight: float = 0.0  # the share of the score that an unshared negation takes away
    component: tuple[float, ...] = ()  # in place of the vectors' own

    def signature(self) -> dict[str, Any]:
        own = [f"sigma-{self.sigma:g}"] * (self.method == "sif")
        own += [f"negation-{self.negation_weight:g}"] * bool(self.negation_weight)
        plain = super().signature()
        return plain | {"features": "+".join([plain["features"], *own])}

    def _scores(self, batch: PairBatch) -> np.ndarray:
        equal = np.ones_like(batch.words.idf)
        if self.method.startswith("word2sent"):
            weights = equal if self.method == "word2sent-v1" else batch.sif
            return word2sent(batch.cosines, batch.spans, weights)
        if self.method == "sif":
            component = np.array(self.component or batch.source.component, np.float32)
            # Scaling a unit vector by the root of σ removes σ of the projection on it.
            part = component * np.float32(self.sigma**0.5)
            return cosine(remove_component(sif_vectors(batch), part), batch.pairs)
        if self.method == "mean":
            return cosine(sum_pool(batch.forms, batch.vectors, equal), batch.pairs)
        return _tfidf(batch)

    def score(self, batch: PairBatch, chunk: Chunk) -> np.ndarray:
        table = np.zeros((len(chunk.pairs), 1), np.float32)
        if len(batch.pairs):
            scores = self._scores(batch)
            if self.negation_weight:
                scores -= self.negation_weight * negations(batch) * np.maximum(scores, 0)
            table[batch.filled, 0] = scores
        return np.clip(table, -1, 1, dtype=float)


def names_cosine(model: Any) -> bool:
    """Whether `model` is one of `METHODS`, or "sif:SIGMA"."""
    return isinstance(model, str) and (model in METHODS or model.startswith("sif:"))


def named_cosine(name: str, vectors: VectorsPath) -> Cosine:
    """The cosine for a name that `names_cosine` accepts."""
    method, _, sigma = name.partition(":")
    try:
        share = float(sigma or 1)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise InputError(f"In {name!r}, sigma must be a share from 0 to 1, such as sif:0.8.")
    return Cosine(reader=Reader(vectors=own_vectors(vectors)), method=method, sigma=share)
