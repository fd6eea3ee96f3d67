"""Divide the rows: into the folds of a cross-validation, and into the halves of the repeats."""

from collections.abc import Iterable
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from pairlens._runtime.checks import as_count
from pairlens._runtime.errors import InputError
from pairlens.ensemble._fitting import STACKING_FOLDS, Examples
from pairlens.ensemble._folds import Split, make_folds
from pairlens.ensemble._labels import FEWEST_PAIRS
from pairlens.pipelines._ablation.subject import Subject

_FEWEST_DISTINCT_A_FOLD = 5  # pairs, for copies to be kept in one fold


def as_folds(cv: Any, examples: Examples, subject: Subject, originals: np.ndarray) -> list[Split]:
    """The splits that `cv` stands for, if each leaves enough to train on.

    `originals` has, for each row, the first row with the same pair.
    """
    y = examples.target
    if isinstance(cv, Integral) and int(cv) >= 2:
        folds = _own_folds(int(cv), examples, subject, originals)
    elif hasattr(cv, "get_n_splits"):
        try:
            folds = list(cv.split(examples.inputs.table, y, examples.groups))
        except ValueError as error:
            raise InputError(f"cv cannot split these rows: {error}") from None
    elif isinstance(cv, Iterable) and not isinstance(cv, str):
        try:
            folds = [(np.asarray(train), np.asarray(held)) for train, held in cv]
        except (TypeError, ValueError):
            raise InputError("Each fold of cv must be a pair of lists of row numbers.") from None
    else:
        raise InputError(f"cv must be 2 or more folds, or a splitter; not {cv!r}.")
    rows = set(range(len(y)))
    if any(set(train) & set(held) or not {*train, *held} <= rows for train, held in folds):
        raise InputError("Each fold of cv must be two separate sets of row numbers.")
    if not folds or not all(len(held) for _, held in folds):
        raise InputError("cv must give one fold or more, each with some rows held out.")
    for train, _ in folds:
        if examples.groups is not None and len(set(examples.groups[train])) < 2:
            raise InputError("A fold leaves one group to train on. Give three or more groups.")
        counts = np.bincount(y[train], minlength=y.max() + 1) if subject.classifies else [2]
        if len(train) < FEWEST_PAIRS or min(counts) < 2:
            raise InputError(
                f"A fold leaves too little to train on: it needs {FEWEST_PAIRS} rows, and 2 of "
                "each class. Add labels, or give a test set."
            )
    return folds


def _own_folds(
    count: int, examples: Examples, subject: Subject, originals: np.ndarray
) -> list[Split]:
    """Without groups, the distinct pairs are dealt out, and each copy follows its original."""
    y, distinct = examples.target, np.unique(originals)
    options: dict[str, Any] = {"classifies": subject.classifies, "seed": subject.seed}
    if examples.groups is not None or len(distinct) < _FEWEST_DISTINCT_A_FOLD * count:
        return make_folds(y, examples.groups, count=count, **options)
    folds = []
    for _, held in make_folds(y[distinct], None, count=count, **options):
        is_held = np.isin(originals, distinct[held])
        folds.append((np.flatnonzero(~is_held), np.flatnonzero(is_held)))
    return folds


def as_repeats(repeats: Any, n_train: int, n_test: int | None) -> int:
    """By default, few rows get more repeats: their fits are quick, and their luck is large."""
    if repeats is not None:
        return as_count("repeats", repeats, 1)
    if n_train < 1000:
        return 4
    # One repeat is enough only where the luck of a small test set outweighs that of training.
    if n_train >= 5000 and n_test is not None and n_test <= n_train:
        return 1
    return 2


def random_halves(
    examples: Examples, rows: np.ndarray, classifies: bool, seed: int
) -> tuple[Examples, Examples]:
    """The half of these rows to train on, and the rest.

    It is whole groups if there are groups, and otherwise half of each class. One seed ranks all
    the examples alike, so the folds of one repeat share their luck as the folds of the data set do.
    """
    units = np.arange(len(examples.target)) if examples.groups is None else examples.groups
    ranks = np.random.default_rng(seed).permutation(units.max() + 1)[units]
    rows = rows[np.argsort(ranks[rows], kind="stable")]
    classes = examples.target[rows] if classifies else np.zeros(len(rows))
    is_kept = np.zeros(len(rows), bool)
    if examples.groups is not None:
        groups = np.unique(ranks[rows])
        is_kept = ranks[rows] <= groups[(len(groups) - 1) // 2]
    for label in np.unique(classes):
        places = np.flatnonzero(classes == label)
        count = (len(places) + 1) // 2 if examples.groups is None else 0
        is_kept[places[: max(count, 2)]] = True  # a model needs two rows of each class
    half = examples.take(np.sort(rows[is_kept]))
    if half.groups is not None:
        try:
            make_folds(
                half.target, half.groups, classifies=classifies, count=STACKING_FOLDS, seed=seed
            )
        except InputError:  # too few groups are left for stacking's folds to keep them whole
            half = replace(half, groups=None)
    return half, examples.take(np.sort(rows[~is_kept]))
