"""Trace each word of b to the word of a that it was taken from.

A word often occurs in a several times. Of all the ways to choose, the Viterbi algorithm finds the
one with the fewest jumps, so that a copied stretch is traced to one stretch. Unlike the alignment,
two words of b may have one source.
"""

import numpy as np

from pairlens._runtime.compiling import kernel, step
from pairlens.features._words import Words

_MOST_SOURCES = 8  # that are tried for one word
# The cost of going from one word's source to the next word's. Going on to the next word is free.
_FORWARD, _BACKWARD, _OTHER_SENTENCE, _PER_WORD = 1.0, 1.5, 2.5, 0.01


@step
def _jump_cost(sentence: np.ndarray, here: int, there: int) -> float:
    if sentence[here] != sentence[there]:
        return _OTHER_SENTENCE
    if there == here + 1:
        return 0.0
    return (_FORWARD if there > here else _BACKWARD) + _PER_WORD * abs(there - here)


@step
def _find_sources(
    words: Words, a: int, a_end: int, word: int, partner: int, found: np.ndarray
) -> int:
    """Fill `found` with the word's partner and the other words of a that have its lemma."""
    count = 0
    if partner >= 0:
        found[0], count = partner, 1
    for other in range(a, a_end):
        is_same = words.lemma[other] == words.lemma[word] or words.form[other] == words.form[word]
        if is_same and other != partner and count < len(found):
            found[count] = other
            count += 1
    return count


@kernel
def trace(words: Words, sentence: np.ndarray, span: np.ndarray, partners: np.ndarray) -> np.ndarray:
    """For each word of one pair's b, the row in `words` of its source, or -1.

    `span` is the pair's row of `PairBatch.spans`, and `partners` are those of b's words.
    """
    a, a_end, b, b_end = span
    length = b_end - b
    sources = np.empty((length, _MOST_SOURCES), np.int64)
    costs = np.zeros((length, _MOST_SOURCES))
    came_from = np.zeros((length, _MOST_SOURCES), np.int64)
    counts, previous = np.zeros(length, np.int64), np.zeros(length, np.int64)
    last = -1  # the latest word that has a source
    for j in range(length):
        counts[j] = _find_sources(words, a, a_end, b + j, partners[j], sources[j])
        for k in range(counts[j] if last >= 0 else 0):
            costs[j, k] = np.inf
            for before in range(counts[last]):
                jump = _jump_cost(sentence, sources[last, before], sources[j, k])
                if costs[last, before] + jump < costs[j, k]:
                    costs[j, k], came_from[j, k] = costs[last, before] + jump, before
        if counts[j]:
            previous[j], last = last, j

    traced = np.full(length, -1, np.int64)
    chosen = 0
    for k in range(counts[last] if last >= 0 else 0):
        if costs[last, k] < costs[last, chosen]:
            chosen = k
    while last >= 0:
        traced[last] = sources[last, chosen]
        chosen, last = came_from[last, chosen], previous[last]
    return traced
