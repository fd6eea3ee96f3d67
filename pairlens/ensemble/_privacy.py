"""Keep rare training words out of a fitted model.

A key is an unsalted hash, so whoever has the model can test a guessed word against it.
"""

from collections.abc import Iterable

import numpy as np

from pairlens._runtime.arrays import row_numbers
from pairlens._runtime.checks import FEWEST_TEXTS_OF_A_WORD
from pairlens.ensemble._fitted import Inputs, Member, OwnMember
from pairlens.ensemble._linear import SparseLinear

_UNKNOWN = -1  # no key is negative


def _in_enough_texts(keys: np.ndarray, texts: np.ndarray) -> np.ndarray:
    """The distinct keys, sorted, that come with enough distinct `texts`."""
    distinct, places = np.unique(keys, return_inverse=True)
    uses = np.unique(places << 32 | texts.astype(np.uint32))
    return distinct[np.bincount(uses >> 32, minlength=len(distinct)) >= FEWEST_TEXTS_OF_A_WORD]


def common_keys(rows: Inputs) -> np.ndarray:
    """The keys that a model may learn, sorted. Each of their words is in several distinct texts."""
    assert rows.keys is not None
    offsets, keys = rows.keys
    if rows.origins is None:  # then each row counts as one text
        return _in_enough_texts(keys, row_numbers(offsets))
    first, second = rows.origins.values.T
    return np.intersect1d(_in_enough_texts(keys, first), _in_enough_texts(keys, second))


def anonymous(rows: Inputs, members: Iterable[Member | OwnMember]) -> Inputs:
    """Training rows that a model may keep. Each has as many keys as before.

    Only the keys that a member has learnt stay. They are dealt out anew among the rows, since
    common words that stand together in one row would still spell out a training text.
    """
    if rows.keys is None:
        return rows
    parts = (member.arrays for member in members if isinstance(member, Member))
    known = next((part.keys for part in parts if isinstance(part, SparseLinear)), ())
    kept = np.where(np.isin(rows.keys.values, known), rows.keys.values, _UNKNOWN)
    dealt = np.random.default_rng(0).permutation(np.sort(kept))  # sorting forgets their order
    return rows._replace(keys=rows.keys._replace(values=dealt), origins=None)
