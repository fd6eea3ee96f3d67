"""What an ensemble learnt as plain data and arrays, and back. Files and pickles both hold this.

The *manifest* is the plain data. Each array has a name like a path, which starts with `folder`.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pairlens._runtime.arrays import Ragged
from pairlens._runtime.checks import require, require_array
from pairlens._runtime.trees import Trees
from pairlens.ensemble._fitted import Ensemble, Inputs, Learnt, Member, OwnMember, Scaler
from pairlens.ensemble._linear import Linear, SparseLinear
from pairlens.ensemble._support_vectors import SupportVectors

Arrays = dict[str, np.ndarray]
_KINDS: dict[str, Any] = {
    "linear": Linear,
    "sparse_linear": SparseLinear,
    "support_vectors": SupportVectors,
    "trees": Trees,
}
_REQUIRED_SETTINGS: dict[str, Any] = {
    "recipe": str,
    "members": list | None,
    "combine": str | dict | None,
    "random_state": int,
}
_SETTINGS = _REQUIRED_SETTINGS | {"member_params": dict, "classifier": dict, "on_numbers": bool}


def store_parts(arrays: Arrays, folder: str, parts: Any) -> None:
    """Add each array of a named tuple under the name of its field."""
    arrays.update({f"{folder}/{name}": part for name, part in parts._asdict().items()})


def fetch_parts(arrays: Arrays, folder: str, kind: Any) -> Any:
    """The inverse of `store_parts`, for the named tuple's class."""
    return kind._make(arrays[f"{folder}/{name}"] for name in kind._fields)


def _store_rows(arrays: Arrays, folder: str, rows: Inputs) -> None:
    arrays[f"{folder}/dense"] = rows.dense().astype(np.float64)
    if rows.keys:
        store_parts(arrays, folder, rows.keys)


def _fetch_rows(arrays: Arrays, folder: str, n_features: int) -> Inputs:
    dense = arrays[f"{folder}/dense"]
    require_array(dense, np.float64, (None, None), "the background")
    keys = fetch_parts(arrays, folder, Ragged) if f"{folder}/offsets" in arrays else None
    prior = dense[:, n_features:] if dense.shape[1] > n_features else None
    return Inputs(dense[:, :n_features].astype(np.float32), keys, prior)


def _describe_member(member: Member | OwnMember, folder: str, arrays: Arrays) -> dict[str, Any]:
    if isinstance(member, OwnMember):
        return {"name": member.name, "estimator": member.estimator, "method": member.method}
    store_parts(arrays, folder, member.arrays)
    kind = next(name for name, kind in _KINDS.items() if isinstance(member.arrays, kind))
    return {"name": member.name, "kind": kind, "link": member.link}


def _rebuild_member(entry: Mapping[str, Any], folder: str, arrays: Arrays) -> Member | OwnMember:
    if hasattr(entry.get("estimator"), "fit"):  # which only a pickle can hold
        return OwnMember(entry["name"], entry["estimator"], entry["method"])
    parts = fetch_parts(arrays, folder, _KINDS[entry["kind"]])
    return Member(str(entry["name"]), parts, entry["link"])


def describe_learnt(
    learnt: Learnt, folder: str, arrays: Arrays, *, for_file: bool
) -> dict[str, Any]:
    """The manifest. The arrays are added to `arrays`.

    A file gets the features' importances. A pickle gets the rows that they are measured on, so
    that pickling takes no time.
    """
    ensemble, classes = learnt.ensemble, learnt.classes
    store_parts(arrays, f"{folder}scaler", ensemble.scaler)
    _store_rows(arrays, f"{folder}background", learnt.background)
    if for_file or ensemble.known_importances is not None:
        arrays[f"{folder}importances"] = ensemble.importances
    elif ensemble.sample is not None:
        _store_rows(arrays, f"{folder}sample", ensemble.sample)
    return {
        "features": learnt.feature_names,
        "classes": classes.tolist() if for_file and classes is not None else classes,
        "label_range": list(ensemble.label_range),
        "threshold": learnt.threshold,
        "members": [
            _describe_member(member, f"{folder}member{place}", arrays)
            for place, member in enumerate(ensemble.members)
        ],
        "stacker": ensemble.stacker
        and _describe_member(ensemble.stacker, f"{folder}stacker", arrays),
        "settings": learnt.settings,
        "card": learnt.card,
    }


def rebuild_classes(labels: Any) -> np.ndarray | None:
    """From the array in a pickle, or the list in a file."""
    if labels is None or isinstance(labels, np.ndarray):
        return labels
    kinds = set(map(type, labels))
    plain = isinstance(labels, list) and len(kinds) == 1 and kinds <= {str, int, float, bool}
    require(plain and len(set(labels)) == len(labels) > 1, "its classes are not distinct labels")
    require(len(labels) * max(len(str(label)) for label in labels) < 10**7, "its classes are huge")
    return np.array(labels)


def rebuild_learnt(manifest: Mapping[str, Any], folder: str, arrays: Arrays) -> Learnt:
    """The inverse of `describe_learnt`. What comes from a file needs `validate_learnt` too."""
    names, classes = manifest["features"], rebuild_classes(manifest["classes"])
    require(
        isinstance(names, list) and all(isinstance(n, str) for n in names), "it names no features"
    )
    sample = background = _fetch_rows(arrays, f"{folder}background", len(names))
    if f"{folder}sample/dense" in arrays:
        sample = _fetch_rows(arrays, f"{folder}sample", len(names))
    stacker = None
    if manifest["stacker"] is not None:
        stacker = _rebuild_member(manifest["stacker"], f"{folder}stacker", arrays)
    low, high = map(float, manifest["label_range"])
    ensemble = Ensemble(
        scaler=fetch_parts(arrays, f"{folder}scaler", Scaler),
        members=tuple(
            _rebuild_member(entry, f"{folder}member{place}", arrays)
            for place, entry in enumerate(manifest["members"])
        ),
        stacker=stacker,
        n_classes=0 if classes is None else len(classes),
        label_range=(low, high),
        sample=sample,
        known_importances=arrays.get(f"{folder}importances"),
    )
    threshold, settings, card = manifest["threshold"], manifest["settings"], manifest["card"]
    return Learnt(ensemble, names, classes, threshold, settings, card, background)


def validate_learnt(learnt: Learnt, n_prior_outputs: int) -> None:
    """Raise ValueError unless all the parts fit together, so that compiled code may read them."""
    ensemble, settings, n_features = learnt.ensemble, learnt.settings, len(learnt.feature_names)
    require(n_features > 0, "it names no features")
    ensemble.validate(n_inputs := n_features + n_prior_outputs)
    are_known = _REQUIRED_SETTINGS.keys() <= settings.keys() <= _SETTINGS.keys()
    require(
        are_known and all(isinstance(value, _SETTINGS[name]) for name, value in settings.items()),
        "its settings are not ours",
    )
    if ensemble.known_importances is not None:
        require_array(ensemble.known_importances, np.float64, (n_features,), "the importances")
    require(ensemble.sample is learnt.background, "it has rows that no file holds")
    (n_rows, n_columns), keys = learnt.background.dense().shape, learnt.background.keys
    require(n_columns == n_inputs, "the background has the wrong type or shape")
    require(0 < n_rows <= 100, "the background has too few or too many rows")
    require(ensemble.reads_keys == (keys is not None), "the background's keys do not fit")
    if keys:
        require_array(keys.offsets, np.int64, (n_rows + 1,), "the background's keys")
        require_array(keys.values, np.int64, (keys.offsets[-1],), "the background's keys")
        is_ordered = keys.offsets[0] == 0 and (keys.offsets[1:] >= keys.offsets[:-1]).all()
        require(is_ordered, "the background's keys are out of order")


def pack_learnt(learnt: Learnt) -> dict[str, Any]:
    """For a pickle."""
    arrays: Arrays = {}
    return {"manifest": describe_learnt(learnt, "", arrays, for_file=False), "arrays": arrays}


def unpack_learnt(packed: Mapping[str, Any]) -> Learnt:
    """The inverse of `pack_learnt`."""
    return rebuild_learnt(packed["manifest"], "", packed["arrays"])
