"""Find the pairs that would be both trained on and scored."""

import warnings
from collections.abc import Hashable, Sequence

import numpy as np

from pairlens._io.messages import counted
from pairlens._runtime.errors import InputError, PairlensWarning
from pairlens.ensemble._folds import Split
from pairlens.features._pairs import Pair

_LEAST_DISTINCT = 0.9  # the share of a table's rows, for equal numbers to mean the same pair


def first_copies(keys: Sequence[Hashable]) -> np.ndarray:
    """For each key, the place where it first occurs."""
    first: dict[Hashable, int] = {}
    return np.array([first.setdefault(key, row) for row, key in enumerate(keys)])


def pair_originals(pairs: Sequence[Pair]) -> np.ndarray:
    """For each pair, the first that has the same two texts, in either order and however spaced."""
    return first_copies([frozenset(" ".join(text.split()) for text in pair) for pair in pairs])


def table_originals(table: np.ndarray, target: np.ndarray, n_train: int) -> np.ndarray:
    """The same for precomputed features, where a copy has the same numbers and the same label.

    With a few coarse features, different pairs often agree. Then no row counts as a copy.
    """
    rows = [row.tobytes() for row in table]
    if len(set(rows[:n_train])) < _LEAST_DISTINCT * n_train:
        return np.arange(len(rows))
    return first_copies(list(zip(rows, target.tolist(), strict=True)))


def unshared_rows(is_shared: np.ndarray, keep_shared: bool) -> tuple[np.ndarray, list[str]]:
    """The test rows to score, and a note on those that are also training rows."""
    rows = np.arange(len(is_shared))
    if not is_shared.any():
        return rows, []
    found = f"The test set shares {counted(int(is_shared.sum()), 'pair')} with the training set"
    if keep_shared:
        return rows, [f"{found}, kept as asked."]
    if is_shared.all():
        raise InputError(
            f"{found}, and has no others. Give a test set of other pairs, or none to use "
            "cross-validation."
        )
    note = f"{found}, left out of the test. --keep-shared, or keep_shared=True, keeps them."
    warnings.warn(note, PairlensWarning, stacklevel=3)
    return rows[~is_shared], [note]


def shared_across_folds(folds: Sequence[Split], originals: np.ndarray) -> tuple[int, list[str]]:
    """How many held-out rows have a copy among their fold's training rows, and a note on them."""
    leaked: set[int] = set()
    for train, held in folds:
        leaked.update(held[np.isin(originals[held], originals[train])].tolist())
    if not leaked:
        return 0, []
    return len(leaked), [
        f"For {counted(len(leaked), 'held-out pair')}, a copy is among the training rows of the "
        "same fold, which flatters the scores. Remove the copies, or give them one group."
    ]
