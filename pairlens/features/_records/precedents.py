"""What the training matches looked like, and so which pairs of records a model cannot vouch for.

A model has no evidence about a kind of pair that it never saw, such as two records with nothing but
a price, and may give it any score. Such a pair is *unsure*.
"""

import operator
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from pairlens._runtime.checks import require
from pairlens.features._pairs import Pair
from pairlens.features._records import SEPARATOR
from pairlens.features._records.agreement import MOST_SUPPORT, WHOLLY, Agreement, agreements

_RARE = 0.02  # of the matches. What is no commoner may be a slip in the labels
_MOST_COINCIDENCE = 0.1  # the chance that two records share a value, in a field that identifies
_MOST_PAIRS = 5000  # that are learnt from
_MOST_PATTERNS = 1000


def _compared(pairs: Sequence[Pair], kinds: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The support and the disagreement, each of shape (pairs, fields)."""
    graded = np.array([agreements(a, b, kinds) for a, b in pairs], np.int8)
    graded = graded.reshape(len(pairs), len(kinds), 2)
    return graded[:, :, 0], graded[:, :, 1]


def _may_identify(kinds: Sequence[str]) -> np.ndarray:
    """An amount says nothing about whose it is, unless there is no other kind of field."""
    is_other = np.array([kind != "number" for kind in kinds])
    return is_other if is_other.any() else ~is_other


def _identifying(pairs: Sequence[Pair], kinds: Sequence[str]) -> np.ndarray:
    """Which fields have values that few records share: a name does, and a country does not."""
    records = [record.split(SEPARATOR) for record in {record for pair in pairs for record in pair}]
    is_varied = np.zeros(len(kinds), bool)
    for field in range(len(kinds)):
        counts = np.array(list(Counter(x[field].lower() for x in records if x[field]).values()))
        coincidences, couples = (counts * (counts - 1)).sum(), counts.sum() * (counts.sum() - 1)
        is_varied[field] = coincidences < _MOST_COINCIDENCE * couples
    chosen = is_varied & _may_identify(kinds)
    return chosen if chosen.any() else _may_identify(kinds)


def _least(patterns: np.ndarray) -> list[list[int]]:
    """The rows that have something, and do not have all that another row has."""
    distinct = np.unique(patterns[patterns.any(axis=1)], axis=0)
    least: list[np.ndarray] = []
    for pattern in distinct[np.argsort(distinct.sum(axis=1), kind="stable")]:
        if not (least and (np.array(least) <= pattern).all(axis=1).any()):
            least.append(pattern)
    return [pattern.tolist() for pattern in least[:_MOST_PATTERNS]]


def _spread(pairs: Sequence[Pair]) -> Sequence[Pair]:
    return pairs[:: 1 + len(pairs) // _MOST_PAIRS]


class Precedents(NamedTuple):
    """It holds no value of any record."""

    #: For each field, the highest grade of disagreement that is not rare among the matches.
    disagreement: list[int]
    #: The support in each identifying field, of those matches that had the least.
    support: list[list[int]]

    @classmethod
    def unknown(cls, kinds: Sequence[str]) -> Self:
        """Without training matches to go by, any one field that may identify is enough."""
        one_field = np.eye(len(kinds), dtype=int)[_may_identify(kinds)]
        return cls([WHOLLY] * len(kinds), one_field.tolist())

    @classmethod
    def learn(cls, pairs: Sequence[Pair], matches: Sequence[Pair], kinds: Sequence[str]) -> Self:
        """From all the training pairs, and those of them that match."""
        if not matches:
            return cls.unknown(kinds)
        support, disagreement = _compared(_spread(matches), kinds)
        compared = ((support > 0) | (disagreement > 0)).sum(axis=0)
        usual = np.zeros(len(kinds), int)
        for grade in range(1, WHOLLY + 1):
            usual[(disagreement >= grade).sum(axis=0) > _RARE * compared] = grade
        least = _least(support * _identifying(_spread(pairs), kinds))
        return cls(usual.tolist(), least or cls.unknown(kinds).support)

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any], n_fields: int) -> Self:
        """The inverse of `_asdict`. Raises ValueError and the like for what is damaged."""
        precedents = cls(**stored)
        rows, grades = [precedents.disagreement, *precedents.support], max(WHOLLY, MOST_SUPPORT)
        is_sound = all(len(row) == n_fields and set(row) <= set(range(grades + 1)) for row in rows)
        require(is_sound and 0 < len(precedents.support) <= _MOST_PATTERNS, "odd precedents")
        return precedents

    def exceeded(self, grades: Sequence[Agreement]) -> list[int]:
        """The fields in which a pair disagrees more than the matches did."""
        limits = enumerate(self.disagreement)
        return [field for field, most in limits if grades[field].disagreement > most]

    def supports(self, grades: Sequence[Agreement]) -> bool:
        """Whether a pair has as much in common as some match had."""
        support = [grade.support for grade in grades]
        return any(all(map(operator.ge, support, least)) for least in self.support)
