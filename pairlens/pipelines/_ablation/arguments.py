"""Check what `ablate` is given, and put it in the form that the studies take."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from pairlens._runtime.errors import InputError, InputTypeError
from pairlens.ensemble._class_names import class_numbers
from pairlens.ensemble._labels import as_column, as_scores
from pairlens.features._records.extractor import field_of
from pairlens.features._registry import FAMILIES, SETS, select
from pairlens.pipelines._ablation.studies import STUDIES
from pairlens.pipelines._ablation.subject import Subject


def as_studies(studies: str | Sequence[str] | None, subject: Subject) -> list[str]:
    """The studies asked for, in the order of `STUDIES`."""
    impossible = {}
    if not subject.plan:
        impossible["member"] = f"needs one of our ensembles, not a {subject.recipe()}"
    if subject.mixed and any(block.is_fetched for block in subject.mixed.blocks):
        impossible["select"] = "needs features that are not refitted, as PairFeatures gives"
    studies = studies or STUDIES[: 3 if subject.plan else 2]
    given = studies if isinstance(studies, list | tuple) else [studies]
    names = [name.strip() for item in given for name in str(item).split(",")]
    if unknown := [name for name in names if name not in (*STUDIES, "all")]:
        raise InputError(f"There is no study {unknown[0]!r}. Use {', '.join(STUDIES)} or all.")
    for study, reason in impossible.items():
        if study in names:
            raise InputError(f"The study {study!r} {reason}.")
    possible = [study for study in STUDIES if study not in impossible]
    return [study for study in possible if study in names or "all" in names]


def as_families(families: Any, names: list[str], subject: Subject) -> dict[str, list[int]]:
    """Each family's columns."""
    grouped: dict[str, list[int]] = {}
    if families is None:
        for column, family in enumerate(subject.families(names)):
            grouped.setdefault(family, []).append(column)
        return grouped
    if not isinstance(families, Mapping) or not families:
        raise InputTypeError("families maps names to columns: {'overlap': ['ngram', 'lcs'], ...}.")
    for family, given in families.items():
        items = [given] if isinstance(given, str) or not isinstance(given, Iterable) else given
        columns = {column for item in items for column in _columns(item, names, family, subject)}
        grouped[str(family)] = sorted(columns)
        if not grouped[str(family)]:
            raise InputError(f"The family {family!r} has no columns.")
    return grouped


def _columns(item: Any, names: list[str], family: str, subject: Subject) -> list[int]:
    item = getattr(item, "name", item)
    if isinstance(item, Integral) and 0 <= int(item) < len(names):
        return [int(item)]
    is_family = item not in (*names, *map(field_of, names)) and item in (*FAMILIES, *SETS)
    wanted = select(item) if is_family else [str(item)]
    if found := [place for place, name in enumerate(names) if {name, field_of(name)} & {*wanted}]:
        return found
    if subject.mixed and (found := subject.mixed.columns_of(str(item))):
        return found
    raise InputError(
        f"The family {family!r} names {item!r}, which is not one of the {len(names)} columns."
    )


def as_test_set(
    test: Any, subject: Subject, names: list[str], classes: np.ndarray | None
) -> tuple[Any, Any, np.ndarray]:
    """Its X, its checked rows, and its scores or class numbers."""
    if not isinstance(test, tuple | list) or len(test) != 2:
        raise InputTypeError("test must be the pairs and their labels: test=(X_test, y_test).")
    X = list(test[0]) if isinstance(test[0], Iterator) else test[0]
    rows = subject.test_rows(X, names)
    if not len(rows):
        raise InputError("The test set has no rows.")
    labels = as_column(test[1], len(rows), "the test set's y")
    target = as_scores(labels, len(rows)) if classes is None else class_numbers(labels, classes)
    return X, rows, target
