"""Align the words of each pair one to one."""

from typing import NamedTuple

import numpy as np

from pairlens._lexicon.wordnet import WordNet, are_antonyms, are_synonyms, share_root, steps_up
from pairlens._runtime.arrays import Ragged, offsets_of
from pairlens._runtime.assignment import match_greedily
from pairlens._runtime.compiling import kernel, step
from pairlens.features._words import Words

REASONS = ("", "same word", "lemma", "synonym", "more general", "near spelling", "near vector")
UNALIGNED, SAME, LEMMA, SYNONYM, GENERAL, SPELLING, VECTOR = range(len(REASONS))
_COMMON_IDF = 10.0  # a word more frequent than about 5 in a million is no misspelling


class Settings(NamedTuple):
    """The defaults are the best that `scripts/building/tune_aligner.py` finds on training data."""

    synonym: float = 0.7  # the strength of a link for each reason
    general: float = 0.6
    spelling: float = 0.8
    related: float = 0.1  # the least cosine at which WordNet is asked
    near: float = 0.4  # the least cosine of a near vector
    stop_word: float = 0.3  # what a stop word's strength is multiplied by, to rank it
    neighbour: float = 0.2  # the weight of the adjacent words' links
    nearby: float = 0.1  # the weight of the links up to three words away
    position: float = 0.2  # the cost of lying at opposite ends of the two texts
    floor: float = 0.3  # the least total that makes a link


class Alignment(NamedTuple):
    """For each pair, a row for each word of a and then one for each word of b."""

    offsets: np.ndarray  # each pair's first row
    partner: np.ndarray  # the partner's row in Words, or -1
    reason: np.ndarray
    strength: np.ndarray


@step
def is_one_slip(letters: Ragged, a: int, b: int) -> bool:
    """Whether the words differ by one letter added, dropped or changed, or by two swapped."""
    i, end_a = letters.offsets[a], letters.offsets[a + 1]
    j, end_b = letters.offsets[b], letters.offsets[b + 1]
    if min(end_a - i, end_b - j) < 3 or max(end_a - i, end_b - j) < 4:
        return False
    values = letters.values
    while i < end_a and j < end_b and values[i] == values[j]:
        i, j = i + 1, j + 1
    while i < end_a and j < end_b and values[end_a - 1] == values[end_b - 1]:
        end_a, end_b = end_a - 1, end_b - 1
    if (i < end_a and values[i] < ord("a")) or (j < end_b and values[j] < ord("a")):
        return False  # digits and signs: "c++" is not "c#", nor "a320" "a330"
    if end_a - i == 2 and end_b - j == 2:
        return values[i] == values[j + 1] and values[i + 1] == values[j]
    return end_a - i <= 1 and end_b - j <= 1


@step
def _has_symbol(letters: Ragged, word: int) -> bool:
    found = False
    for k in range(letters.offsets[word], letters.offsets[word + 1]):
        letter = letters.values[k]
        found |= ord("0") <= letter <= ord("9") or letter == ord("+") or letter == ord("#")
    return found


@step
def _link(
    words: Words,
    letters: Ragged,
    wordnet: WordNet,
    settings: Settings,
    i: int,
    j: int,
    cosine: float,
) -> tuple[int, float]:
    """The reason and strength of a link between content words of two lemmas, not numbers."""
    a, b = words.entry[i], words.entry[j]
    if cosine >= settings.related:
        if are_antonyms(wordnet, a, b):
            return UNALIGNED, 0.0
        if are_synonyms(wordnet, a, b) or share_root(wordnet, a, b):
            return SYNONYM, max(settings.synonym, cosine)
        if 0 < steps_up(wordnet, a, b) <= 2 or 0 < steps_up(wordnet, b, a) <= 2:
            return GENERAL, max(settings.general, cosine)
    unknown = (a < 0 and words.idf[i] > _COMMON_IDF) or (b < 0 and words.idf[j] > _COMMON_IDF)
    if unknown and is_one_slip(letters, words.form[i], words.form[j]):
        return SPELLING, max(settings.spelling, cosine)
    if cosine >= settings.near and not (
        _has_symbol(letters, words.form[i]) or _has_symbol(letters, words.form[j])
    ):
        return VECTOR, cosine
    return UNALIGNED, 0.0


@step
def _context(strengths: np.ndarray, i: int, j: int, settings: Settings) -> float:
    """How well the words around `i` and `j` are linked."""
    n, m = strengths.shape
    total = 0.0
    for way in (-1, 1):
        if 0 <= i + way < n and 0 <= j + way < m:
            total += settings.neighbour * strengths[i + way, j + way]
        for k in range(1, min(3, i if way < 0 else n - 1 - i) + 1):
            best = 0.0
            for far in range(1, min(3, j if way < 0 else m - 1 - j) + 1):
                best = max(best, strengths[i + way * k, j + way * far])
            total += settings.nearby * best
    return total


class _Links(NamedTuple):
    """Of every word of a with every word of b."""

    reasons: np.ndarray
    strengths: np.ndarray
    scores: np.ndarray  # the strength, with the context and the position


@step
def _weigh(
    words: Words,
    letters: Ragged,
    wordnet: WordNet,
    settings: Settings,
    a: int,
    b: int,
    cosines: np.ndarray,
    links: _Links,
) -> None:
    """Fill `links` for the texts whose first words are `a` and `b`."""
    reasons, strengths, scores = links
    n, m = reasons.shape
    for i in range(n):
        for j in range(m):
            x, y, cosine = a + i, b + j, cosines[i * m + j]
            if words.form[x] == words.form[y]:
                reasons[i, j], strengths[i, j] = SAME, 1.0
            elif words.lemma[x] == words.lemma[y]:
                reasons[i, j], strengths[i, j] = LEMMA, 0.95
            elif not (words.content[x] and words.content[y]):
                continue
            elif not (np.isnan(words.value[x]) and np.isnan(words.value[y])):
                if words.value[x] == words.value[y]:
                    reasons[i, j], strengths[i, j] = SYNONYM, 1.0
            elif cosine >= settings.related or min(words.entry[x], words.entry[y]) < 0:
                link = _link(words, letters, wordnet, settings, x, y, cosine)
                reasons[i, j], strengths[i, j] = link
    for i in range(n):
        for j in range(m):
            if reasons[i, j] != UNALIGNED:
                own = strengths[i, j] * (1.0 if words.content[a + i] else settings.stop_word)
                apart = abs((i + 0.5) / n - (j + 0.5) / m)
                scores[i, j] = own + _context(strengths, i, j, settings)
                scores[i, j] -= settings.position * apart


@kernel
def _align(
    words: Words,
    spans: np.ndarray,
    cosines: Ragged,
    letters: Ragged,
    wordnet: WordNet,
    settings: Settings,
    out: Alignment,
) -> None:
    for p in range(len(spans)):
        a, b = spans[p, 0], spans[p, 2]
        n, m = spans[p, 1] - a, spans[p, 3] - b
        reasons, strengths = np.zeros((n, m), np.int8), np.zeros((n, m), np.float32)
        scores, own = np.zeros((n, m), np.float32), cosines.values[cosines.offsets[p] :]
        _weigh(words, letters, wordnet, settings, a, b, own, _Links(reasons, strengths, scores))
        for i, j in enumerate(match_greedily(scores, settings.floor)):
            if j >= 0:
                for row, partner in ((out.offsets[p] + i, b + j), (out.offsets[p] + n + j, a + i)):
                    out.partner[row], out.reason[row] = partner, reasons[i, j]
                    out.strength[row] = strengths[i, j]


def align(
    words: Words,
    spans: np.ndarray,
    cosines: Ragged,
    letters: Ragged,
    wordnet: WordNet,
    settings: Settings,
) -> Alignment:
    """Link words that are alike, best first, with the words around them settling ties."""
    offsets = offsets_of(spans[:, 1] - spans[:, 0] + spans[:, 3] - spans[:, 2])
    size = offsets[-1]
    out = Alignment(offsets, np.full(size, -1), np.zeros(size, np.int8), np.zeros(size, np.float32))
    _align(words, spans, cosines, letters, wordnet, settings, out)
    return out
