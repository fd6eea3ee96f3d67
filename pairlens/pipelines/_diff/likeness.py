"""How much of their wording two paragraphs share, and a shortlist of those that share any."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np

from pairlens._lexicon.cues import STOP_WORDS
from pairlens._lexicon.frequency import frequency, sif_weights
from pairlens._lexicon.vectors import default_vectors

Bag = Counter[str]  # of word stems, and of each two in a row with a space between them

_STEM = 5  # letters, which join "terminate" and "termination"
_PROBES = 24  # of a paragraph's rarest features, to look for it by
_MOST_HOLDERS = 40  # of a feature; a commoner one finds nothing, and would cost quadratic time
_SHORTLIST = 5


def key_words(key: str) -> list[str]:
    """In lower case. A paragraph without words has its signs."""
    tokens = key.lower().split()
    return [token for token in tokens if token[0].isalnum()] or tokens


def bag_of(key: str) -> Bag:
    stems = [word[:_STEM].removesuffix("s") if word.isalpha() else word for word in key_words(key)]
    return Counter([*stems, *map(" ".join, pairwise(stems))])


class Weights:
    """A feature weighs more, the fewer of the paragraphs have it."""

    def __init__(self, bags: Sequence[Bag]) -> None:
        holders = Counter(feature for bag in bags for feature in bag)
        self._weights = {
            feature: math.log(2 + len(bags) / max(count, 2))
            * (0.3 if " " in feature or feature in STOP_WORDS else 1)
            for feature, count in holders.items()
        }

    def of(self, bag: Bag) -> float:
        return sum(self._weights[feature] * count for feature, count in bag.items())

    def shared(self, a: Bag, b: Bag) -> float:
        """The weight that both have, in a time that follows the smaller."""
        a, b = sorted((a, b), key=len)
        return sum(self._weights[own] * min(count, b[own]) for own, count in a.items() if own in b)


def shortlist(queries: Mapping[int, Bag], others: Mapping[int, Bag]) -> Iterable[tuple[int, int]]:
    """For each query, the few others that have the most of its rare features."""
    holders = defaultdict(list)
    for number, bag in others.items():
        for feature in bag:
            holders[feature].append(number)
    for number, bag in queries.items():
        votes: dict[int, float] = defaultdict(float)
        for own in sorted(filter(None, map(holders.get, bag)), key=len)[:_PROBES]:
            for other in own if len(own) <= _MOST_HOLDERS else ():
                votes[other] += 1 / len(own)
        for other in sorted(votes, key=votes.__getitem__, reverse=True)[:_SHORTLIST]:
            yield number, other


def topic_cosine(a: str, b: str) -> float:
    """Of two keys' mean word vectors, for paragraphs that may say one thing in other words."""
    means = []
    for words in (key_words(a), key_words(b)):
        vectors = default_vectors().embed([word[:40] for word in words])
        weights = sif_weights(np.array([*map(frequency, words)])) * vectors.lengths
        means.append(weights.astype(float) @ vectors.directions)
    return float(means[0] @ means[1] / (np.prod(np.linalg.norm(means, axis=1)) or 1))
