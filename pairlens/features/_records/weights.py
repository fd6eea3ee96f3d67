"""How rare each word and each run of three characters is among the user's own records."""

import zlib
from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from pairlens._runtime.checks import FEWEST_TEXTS_OF_A_WORD, require, require_array
from pairlens._text.cleaning import clean
from pairlens.features._strings.spellings import Spellings, split_words

# A training record holds its own words, and so may its partner. If those counted, words would look
# commoner in training than they do afterwards.
_AS_UNSEEN = 2  # records
_STEP = 5000  # records


def word_keys(spellings: Spellings) -> np.ndarray:
    """A hash of each word of the vocabulary. It is negative, unlike those of `ngrams`."""
    return ~np.array([zlib.crc32(word.encode()) for word in spellings.vocabulary], np.int64)


class Weights(NamedTuple):
    """From near 0, for what every record has, to 1, for all that is not among the `keys`."""

    keys: np.ndarray  # sorted
    values: np.ndarray

    @classmethod
    def learn(cls, records: Iterable[str]) -> Self:
        """Inverse document frequencies, over the distinct records. No label is read.

        What only a few records have is left out, so that a model cannot confirm it.
        """
        # Records with the same words count once, whatever their case and punctuation.
        by_words = {frozenset(split_words(text)): text for text in map(clean, records)}
        distinct, found = list(by_words.values()), [np.zeros(0, np.int64)]
        for first in range(0, len(distinct), _STEP):
            spellings = Spellings(distinct[first : first + _STEP])
            found += [word_keys(spellings)[spellings.words.values], spellings.ngrams(3).values]
        keys, counts = np.unique(np.concatenate(found), return_counts=True)
        known, total = counts >= FEWEST_TEXTS_OF_A_WORD, len(distinct) + _AS_UNSEEN
        values = np.log(total / counts[known]) / np.log(total / _AS_UNSEEN)
        return cls(keys[known], values.clip(0.01, 1).astype(np.float32))

    def of(self, keys: np.ndarray) -> np.ndarray:
        """The weight of each key."""
        if not len(self.keys):
            return np.ones(len(keys), np.float32)
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.values[places], np.float32(1))

    def validate(self) -> None:
        """Raise ValueError unless the arrays fit together."""
        require_array(self.keys, np.int64, (None,), "the words of the weights")
        require_array(self.values, np.float32, self.keys.shape, "the weights of the words")
        require((self.keys[1:] > self.keys[:-1]).all(), "the words of the weights are not sorted")
        require(((self.values > 0) & (self.values <= 1)).all(), "a word's weight is out of range")
