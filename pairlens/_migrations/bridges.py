"""Supply the features of an earlier release that have since gone or changed much.

A bridge has a small tree model for each such feature, which predicts its old value from today's
features. `python -m scripts.building.build_bridges` fits them.
"""

import json
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from pairlens._runtime.errors import InputError, PairlensWarning
from pairlens._runtime.folders import PACKAGE
from pairlens._runtime.trees import Trees
from pairlens._runtime.version import __version__

#: For each earlier release, the one whose bridge serves it. 0.2.0 kept every feature of 0.1.0.
BRIDGED_RELEASES = {"0.1.0": "0.2.0", "0.2.0": "0.2.0"}
#: After a feature's name, for the trees that predict whether it is at its highest value.
TOP = "-top"
_NEAR = 0.01  # of a feature's range


def bridge_path(release: str) -> Path:
    return PACKAGE / "data" / f"bridge-{release}.npz"


@cache
def _catalogue(release: str) -> dict[str, Any]:
    """The release's `families` with their features, and the `estimates` that stand in for some."""
    with np.load(bridge_path(release)) as arrays:
        return json.loads(arrays["catalogue"].tobytes())


@cache
def _trees(release: str, feature: str) -> Trees:
    with np.load(bridge_path(release)) as arrays:
        return Trees._make(arrays[f"{feature}/{field}"] for field in Trees._fields)


@dataclass(frozen=True)
class Bridge:
    """From today's features to those of one earlier release."""

    release: str

    @property
    def _catalogue(self) -> dict[str, Any]:
        return _catalogue(BRIDGED_RELEASES[self.release])

    @property
    def families(self) -> dict[str, list[str]]:
        return self._catalogue["families"]

    def supplies(self, feature: str) -> bool:
        return feature in self._catalogue["estimates"]

    def inputs(self, features: Iterable[str]) -> list[str]:
        estimates = self._catalogue["estimates"]
        return list(dict.fromkeys(name for old in features for name in estimates[old]["inputs"]))

    def estimate(self, features: Sequence[str], table: np.ndarray) -> np.ndarray:
        places = {name: place for place, name in enumerate(self.inputs(features))}
        columns, release = [], BRIDGED_RELEASES[self.release]
        for feature in features:
            described = self._catalogue["estimates"][feature]
            inputs = np.ascontiguousarray(table[:, [places[name] for name in described["inputs"]]])
            values = _trees(release, feature).evaluate(inputs)[:, 0]
            if described["corrects"]:
                values += table[:, places[feature]]
            if described["has_top"]:  # a model may ask if it is exactly 1, which no mean is
                is_top = _trees(release, feature + TOP).evaluate(inputs)[:, 0] > 0.5
                values[is_top] = described["range"][1]
            low, high = described["range"]
            for usual in described["usual"]:  # such as a third, at which a model's trees may split
                values[np.abs(values - usual) < _NEAR * (high - low)] = usual
            # Most of these features count something rare, and a model may ask if they are above 0.
            values[np.abs(values) < described["noise"]] = 0
            columns.append(values.clip(low, high))
        return np.column_stack(columns)


def _minor_version(release: str) -> list[int]:
    return [int(part) for part in release.split(".")[:2]]


def bridge_from(release: str) -> Bridge | None:
    """The bridge for what a release stored; None if its features are today's."""
    if _minor_version(release) > _minor_version(__version__):
        raise InputError(
            f"It is from pairlens {release:.20}, whose features may differ. Upgrade pairlens."
        )
    return Bridge(release) if release in BRIDGED_RELEASES else None


def announce(release: str) -> None:
    """Tell the user that something which was just opened runs through a bridge."""
    warnings.warn(
        f"This was saved by pairlens {release}, and some of its features have changed since. They "
        "are now estimated, so results may differ a little. Train it again when you can.",
        PairlensWarning,
        stacklevel=1,  # from one place, so that Python shows it once
    )
