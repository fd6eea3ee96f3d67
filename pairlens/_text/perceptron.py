"""A linear classifier over hashed features, which the tagger, parser and labeller share.

A decision is described by *atoms*, such as the next word or the tag on the stack. A *template*
joins up to three atoms into one feature, and the feature's hash picks a row of weights.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pairlens._runtime.arrays import mix
from pairlens._runtime.compiling import kernel, step
from pairlens._text.tokenizer import Tokens

WORD, PREFIX, SUFFIX1, SUFFIX2, SUFFIX3, SHAPE, CLASS = range(7)


class WordClasses(NamedTuple):
    """For common words, a code for the parts of speech that WordNet allows and prefers."""

    keys: np.ndarray  # the low 31 bits of each WORD hash, sorted
    codes: np.ndarray


@step
def _hash(characters: np.ndarray, start: int, end: int) -> int:
    """Capitals count as small letters, and every digit as 0."""
    key = 1
    for i in range(start, end):
        character = characters[i]
        if ord("A") <= character <= ord("Z"):
            character += ord("a") - ord("A")
        elif ord("0") <= character <= ord("9"):
            character = ord("0")
        key = mix(key, character)
    return key


@step
def _shape(characters: np.ndarray, start: int, end: int, shouted: bool) -> int:
    """The first runs of capitals, small letters, digits and other characters."""
    shape, previous = 0, 0
    for i in range(start, end):
        kind = 4
        if ord("A") <= characters[i] <= ord("Z"):
            kind = 2 if shouted else 1
        elif ord("a") <= characters[i] <= ord("z"):
            kind = 2
        elif ord("0") <= characters[i] <= ord("9"):
            kind = 3
        if kind != previous and shape < 125:
            shape, previous = 5 * shape + kind, kind
    return shape


@step
def _word_class(classes: WordClasses, word: int) -> int:
    key, low, size = word & 0x7FFFFFFF, 0, len(classes.keys)
    while size > 1:
        low += size // 2 if classes.keys[low + size // 2] <= key else 0
        size -= size // 2
    return classes.codes[low] if classes.keys[low] == key else -1


@kernel
def spellings(tokens: Tokens, classes: WordClasses) -> np.ndarray:
    """One row a token, with the columns named above. Text in capitals reads as lower case."""
    characters = tokens.characters
    rows = np.empty((len(tokens.start), 7), np.int64)
    for sentence in range(len(tokens.sentences) - 1):
        first, last = tokens.sentences[sentence], tokens.sentences[sentence + 1]
        shouted = True
        for i in range(tokens.start[first], tokens.end[last - 1]):
            shouted &= not ord("a") <= characters[i] <= ord("z")
        for i in range(first, last):
            start, end = tokens.start[i], tokens.end[i]
            rows[i, WORD] = _hash(characters, start, end)
            rows[i, PREFIX] = _hash(characters, start, min(end, start + 2))
            for length in range(1, 4):
                rows[i, PREFIX + length] = _hash(characters, max(start, end - length), end)
            rows[i, SHAPE] = _shape(characters, start, end, shouted)
            rows[i, CLASS] = _word_class(classes, rows[i, WORD])
    return rows


def templates(atoms: Sequence[str], features: str) -> np.ndarray:
    """Features written as "atom+atom ..." as rows of three atom numbers; atom 0 is constant."""
    joined = [[atoms.index(name) for name in feature.split("+")] for feature in features.split()]
    return np.array([row + [0] * (3 - len(row)) for row in joined], np.uint32)


@step
def weight_rows(features: np.ndarray, atoms: np.ndarray, size: int, rows: np.ndarray) -> None:
    """Fill `rows` with each feature's row in a table whose `size` is a power of two."""
    for f in range(len(features)):
        key = mix(mix(f + 1, atoms[features[f, 0]] << 8), atoms[features[f, 1]])
        rows[f] = (mix(key, atoms[features[f, 2]]) >> 20) & (size - 1)


@step
def add_weights(weights: np.ndarray, rows: np.ndarray, scores: np.ndarray) -> None:
    """Fill `scores` with each class's sum over `rows`.

    Three sums at a time stay in registers. They lie far apart, so the first round fetches most of
    every row from memory at once.
    """
    third = (len(scores) + 2) // 3
    for first in range(third):
        second = np.uint32(first + third)
        last = np.uint32(min(first + 2 * third, len(scores) - 1))
        first_sum = second_sum = last_sum = 0
        for row in rows:
            first_sum += int(weights[np.uint32(row), first])
            second_sum += int(weights[np.uint32(row), second])
            last_sum += int(weights[np.uint32(row), last])
        scores[first], scores[second], scores[last] = first_sum, second_sum, last_sum


@step
def best_class(scores: np.ndarray, first: int, last: int) -> int:
    """The class from `first` up to `last` with the highest score."""
    best, highest = first, scores[first]
    for c in range(first + 1, last):
        score = scores[np.uint32(c)]
        if score > highest:
            best, highest = c, score
    return best
