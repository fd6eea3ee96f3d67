"""Every built-in feature, in order, and the sets that they form."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from importlib import import_module
from typing import Protocol

import numpy as np

from pairlens._runtime.errors import InputError, InputTypeError
from pairlens.features._batch import Family
from pairlens.features._custom import Feature

Selection = str | Feature | Sequence[str | Feature]

# Each family is the file of its name in `_families`.
_CLASSIC = "length ngram sequence syntax translation alignment wordnet embedding"
_FULL = f"{_CLASSIC} leftovers differences counterparts inference intent strings"
_GRADING = "answer differences"
#: For each family that has gone, the ones that do its job.
SUCCESSORS = dict.fromkeys(("negation", "contrast", "facts", "roles"), "differences,counterparts")

FAMILIES: dict[str, Family] = {
    name: import_module(f"pairlens.features._families.{name}").FAMILY
    for name in (*_FULL.split(), "support", "claims", "encoder", "answer")
}
COLUMNS = {column.name: column for family in FAMILIES.values() for column in family.columns}
FAMILY_OF = {column.name: family for family in FAMILIES.values() for column in family.columns}
SETS = {
    name: [column.name for family in families.split() for column in FAMILIES[family].columns]
    for name, families in (("classic", _CLASSIC), ("full", _FULL), ("grading", _GRADING))
}


class Bridge(Protocol):
    """Gives a model from an earlier release the features that it was trained on."""

    @property
    def release(self) -> str:
        """That release's version."""

    @property
    def families(self) -> Mapping[str, list[str]]:
        """The features of each of its families."""

    def supplies(self, feature: str) -> bool:
        """Whether this feature must be estimated, because it has gone or changed much."""

    def inputs(self, features: Iterable[str]) -> list[str]:
        """Today's features from which these are estimated."""

    def estimate(self, features: Sequence[str], table: np.ndarray) -> np.ndarray:
        """A column for each of the features, from a table of their `inputs`."""


def _expand(name: str, sets: Mapping[str, list[str]]) -> list[str]:
    if name in sets:
        return sets[name]
    if name in COLUMNS:
        return [name]
    if name in FAMILIES:
        return [column.name for column in FAMILIES[name].columns]
    if name in SUCCESSORS:
        raise InputError(f"The family {name!r} has gone. Use {SUCCESSORS[name]!r} in its place.")
    if name == "precomputed":
        raise InputError("'precomputed' stands alone, and is for the estimators and ablate.")
    close = get_close_matches(name.lower(), [*SETS, *FAMILIES, *COLUMNS], n=1)
    hint = f"Did you mean {close[0]!r}?" if close else f"The sets are {', '.join(SETS)}."
    raise InputError(f"There is no feature {name!r}. {hint} `pairlens features` lists them all.")


def select(features: Selection, sets: Mapping[str, list[str]] = SETS) -> tuple[str | Feature, ...]:
    """The single features that sets, families and names stand for, in order and each once."""
    items = [features] if isinstance(features, str | Feature) else features
    chosen: dict[str, str | Feature] = {}
    for item in items if isinstance(items, Iterable) else [items]:
        if isinstance(item, str):
            chosen |= {
                name: name for part in item.split(",") for name in _expand(part.strip(), sets)
            }
        elif not isinstance(item, Feature):
            raise InputTypeError(
                f"features takes names and Feature objects, not {item!r}. "
                "Wrap a function as pairlens.Feature('name', function)."
            )
        elif item.name in COLUMNS or chosen.setdefault(item.name, item) != item:
            raise InputError(f"Two features are named {item.name!r}. Rename your Feature.")
    if not chosen:
        raise InputError("features is empty. Name at least one, or use 'classic'.")
    return tuple(chosen.values())
