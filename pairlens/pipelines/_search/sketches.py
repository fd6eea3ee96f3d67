"""A sketch of a text or a record: enough to tell which others are worth scoring against it."""

import math
import zlib
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pairlens._lexicon.pooling import sum_pool
from pairlens._lexicon.vectors import PieceVectors
from pairlens._runtime.arrays import lengths_of, offsets_of, ranges, row_numbers
from pairlens._text.cleaning import clean
from pairlens.features._batch import PairBatch
from pairlens.features._families.intent import intent_vectors
from pairlens.features._records import SEPARATOR
from pairlens.features._strings.spellings import Spellings

# The settings were chosen on development splits: of STS-B, BANKING77 and Quora for texts, and of
# Abt-Buy and Amazon-Google for records.
_INTENT_SHARE, _INTENT_SHARE_BESIDE_OWN = 2 / 3, 1 / 3  # of a cosine; beside the user's vectors
INTENT_WIDTH, RECORD_WIDTH = 128, 256
_NGRAM, _CODE_WEIGHT = 4, 3.0  # beside a word's and an n-gram's 1
_USUAL_KEYS = 40  # a field with more counts for less a key, so a description cannot drown a title


class Sketches(NamedTuple):
    """For each text a dense vector, and sparse *keys*: hashes of its words and the like."""

    # Whole numbers, so that a product of two is exact, in whichever order it is added up.
    vectors: np.ndarray  # int8
    lengths: np.ndarray  # of `vectors`
    offsets: np.ndarray  # text i has the keys offsets[i]:offsets[i + 1], which are distinct
    keys: np.ndarray  # uint32
    weights: np.ndarray  # float32, of the keys

    @classmethod
    def of(
        cls, vectors: np.ndarray, offsets: np.ndarray, keys: np.ndarray, weights: np.ndarray
    ) -> "Sketches":
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.int64))
        return cls(vectors, np.maximum(lengths, 1).astype(np.float32), offsets, keys, weights)

    @classmethod
    def none(cls, width: int) -> "Sketches":
        vectors = np.zeros((0, width), np.int8)
        return cls.of(vectors, offsets_of([]), np.zeros(0, np.uint32), np.zeros(0, np.float32))

    @classmethod
    def joined(cls, parts: Sequence["Sketches"]) -> "Sketches":
        if len(parts) == 1:
            return parts[0]
        vectors, lengths, offsets, keys, weights = zip(*parts, strict=True)
        counts = np.concatenate(list(map(lengths_of, offsets)))
        whole = (np.concatenate(own) for own in (keys, weights))
        return cls(np.concatenate(vectors), np.concatenate(lengths), offsets_of(counts), *whole)

    def take(self, rows: np.ndarray) -> "Sketches":
        counts = self.offsets[rows + 1] - self.offsets[rows]
        own, dense = ranges(self.offsets[rows], counts), (self.vectors[rows], self.lengths[rows])
        return Sketches(*dense, offsets_of(counts), self.keys[own], self.weights[own])

    def part(self, first: int, count: int) -> "Sketches":
        """Up to `count` consecutive rows, without a copy."""
        rows, offsets = slice(first, first + count), self.offsets[first : first + count + 1]
        keys = slice(offsets[0], offsets[-1])
        dense = self.vectors[rows], self.lengths[rows]
        return Sketches(*dense, offsets - offsets[0], self.keys[keys], self.weights[keys])


def _hashes(words: Sequence[str]) -> np.ndarray:
    return np.array([zlib.crc32(word.encode()) for word in words], np.int64)


def _whole_numbers(vectors: np.ndarray) -> np.ndarray:
    largest = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-30)
    return np.rint(vectors / largest * 127).astype(np.int8)


def _summed(rows: np.ndarray, keys: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, ...]:
    """The same three, with each row's keys distinct and in order."""
    distinct, places = np.unique(rows << 32 | keys, return_inverse=True)
    return distinct >> 32, distinct & 0xFFFFFFFF, np.bincount(places, weights, len(distinct))


def at_unit_length(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weights, scaled so that those of each row have the length 1."""
    return weights / np.maximum(np.sqrt(np.bincount(rows, weights**2)), 1e-30)[rows]


def _text_keys(batch: PairBatch) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The `offsets`, `keys` and `weights` of its texts."""
    words, hashes = batch.words, _hashes(batch.analysis.strings)
    lemmas, rarities = hashes[words.lemma].tolist(), words.idf.tolist()
    forms = hashes[words.form].astype("<u4")
    offsets, keys, weights = [0], list[int](), list[float]()
    for start, end in pairwise(words.offsets.tolist()):
        weight_of = dict.fromkeys(lemmas[start:end], 0.0)
        for word in range(start, end):
            weight_of[lemmas[word]] += rarities[word]
        length = math.hypot(*weight_of.values())
        weight_of = {key: weight / length for key, weight in weight_of.items()}
        wording = zlib.crc32(forms[start:end].tobytes())
        weight_of[wording] = weight_of.get(wording, 0.0) + 1
        keys += weight_of
        weights += weight_of.values()
        offsets.append(len(keys))
    return np.array(offsets, np.int64), np.array(keys, np.uint32), np.array(weights, np.float32)


def _at_length(vectors: np.ndarray, length: float) -> np.ndarray:
    lengths = np.sqrt(np.add.reduce(vectors * vectors, axis=1, keepdims=True))
    return vectors * (length / (lengths + 1e-9))


def text_sketches(batch: PairBatch) -> Sketches:
    """Of each of the batch's texts: two mean word vectors, and its lemmas weighted by rarity.

    Its whole wording is one more key, so that it finds its twin among thousands from one template.
    """
    share = _INTENT_SHARE if isinstance(batch.source, PieceVectors) else _INTENT_SHARE_BESIDE_OWN
    general = _at_length(sum_pool(batch.forms, batch.vectors, batch.words.idf), (1 - share) ** 0.5)
    intent = _at_length(intent_vectors(batch), share**0.5)
    vectors = _whole_numbers(np.concatenate([general, intent], axis=1))
    return Sketches.of(vectors, *_text_keys(batch))


def record_sketches(records: Sequence[str], kinds: Mapping[str, str]) -> Sketches:
    """The keys are words, codes and character n-grams, from whichever field.

    The vector is a random projection of the keys, so it still counts those that are common.
    """
    values = [clean(value) for record in records for value in record.split(SEPARATOR)]
    spellings = Spellings(values)
    grams, words = spellings.ngrams(_NGRAM), spellings.words
    of_gram, of_word = row_numbers(grams.offsets), row_numbers(words.offsets)
    is_spelt = np.tile([kind != "number" for kind in kinds.values()], len(records))
    kept = is_spelt[of_gram]
    value = np.append(of_gram[kept], of_word)
    keys = np.append(grams.values[kept], _hashes(spellings.vocabulary.tolist())[words.values])
    is_code = spellings.is_code[words.values] & is_spelt[of_word]
    weights = np.append(np.ones(kept.sum()), np.where(is_code, _CODE_WEIGHT, 1))
    weights /= np.maximum(np.bincount(value), _USUAL_KEYS)[value]
    rows, keys, weights = _summed(value // len(kinds), keys, weights)
    weights, signs = at_unit_length(rows, weights), 1 - 2 * (keys >> 31)
    cells = rows * RECORD_WIDTH + (keys >> 8) % RECORD_WIDTH
    vectors = np.bincount(cells, weights * signs, len(records) * RECORD_WIDTH)
    return Sketches.of(
        _whole_numbers(vectors.reshape(-1, RECORD_WIDTH)),
        rows.searchsorted(np.arange(len(records) + 1)),
        keys.astype(np.uint32),
        weights.astype(np.float32),
    )
