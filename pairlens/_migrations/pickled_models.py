"""Describe the private objects of a model in a pickle of 0.1.0 or 0.2.0 as a model file would.

The objects serve only as holders of their old attributes. No method of theirs is called.
"""

from typing import Any

import numpy as np

Arrays = dict[str, np.ndarray]
MODEL_CLASSES = ("Predictor", "Cosine", "Network", "Foreign")
_TREES = ("roots", "outputs", "feature", "threshold", "left", "values", "intercept")
#: By class: the kind of a member's arrays, and their names.
_MEMBER_ARRAYS = {
    "Linear": ("linear", ("weights", "intercept")),
    "SparseLinear": ("sparse_linear", ("weights", "intercept", "keys", "key_weights")),
    "SupportVectors": ("support_vectors", ("vectors", "weights", "intercept", "shape")),
    "Trees": ("trees", _TREES),
}


def _store(arrays: Arrays, folder: str, names: tuple[str, ...], parts: Any) -> None:
    arrays.update({f"{folder}/{name}": part for name, part in zip(names, parts, strict=True)})


def _store_rows(arrays: Arrays, folder: str, rows: Any) -> None:
    table, keys, prior = rows[:3]  # the class may have gained fields since
    arrays[f"{folder}/dense"] = np.hstack([table] if prior is None else [table, prior], dtype=float)
    if keys is not None:
        _store(arrays, folder, ("offsets", "values"), keys)


def _member(member: Any, folder: str, arrays: Arrays) -> dict[str, Any] | None:
    if member is None:
        return None
    if type(member).__name__ == "OwnMember":
        return dict(vars(member))
    kind, names = _MEMBER_ARRAYS[type(member.arrays).__name__]
    _store(arrays, folder, names, member.arrays)
    return {"name": member.name, "kind": kind, "link": member.link}


def _learnt(old: dict[str, Any], folder: str, arrays: Arrays) -> dict[str, Any]:
    ensemble = vars(old["ensemble"])
    _store(arrays, f"{folder}scaler", ("low", "high", "centre", "scale"), ensemble["scaler"])
    _store_rows(arrays, f"{folder}background", old["background"])
    if ensemble.get("sample") is not None:
        _store_rows(arrays, f"{folder}sample", ensemble["sample"])
    if ensemble.get("known_importances") is not None:
        arrays[f"{folder}importances"] = ensemble["known_importances"]
    return {name: old[name] for name in ("classes", "threshold", "settings", "card")} | {
        "features": old["feature_names"],
        "label_range": list(ensemble["label_range"]),
        "members": [
            _member(member, f"{folder}member{place}", arrays)
            for place, member in enumerate(ensemble["members"])
        ],
        "stacker": _member(ensemble["stacker"], f"{folder}stacker", arrays),
    }


def _extraction(reader: Any, folder: str, arrays: Arrays) -> dict[str, Any] | None:
    if reader is None:
        return None
    old = vars(reader)
    extraction = {"symmetric": old["symmetric"], "analyzer": old["analyzer"], "tables": {}}
    if vectors := old["vectors"]:
        extraction |= {"vectors": vectors.path, "tables": {"vectors": vectors.digest}}
    if own := [item for item in old.get("features", ()) if not isinstance(item, str)]:
        extraction["own_features"] = own
    if "blocks" in old:
        extraction["fields"] = [[name, kind] for name, kind, _ in old["blocks"][:-1]]
        if old["weights"] is not None:
            _store(arrays, f"{folder}weights", ("keys", "values"), old["weights"])
    return extraction


def _model(model: Any, folder: str, arrays: Arrays) -> dict[str, Any]:
    old = vars(model)
    if "estimator" in old:
        return {"foreign": old["estimator"]}
    reader = old.get("reader", old.get("extractor", model))
    if type(old.get("ensemble")).__name__ == "Answers":  # 0.1.0 wrapped a baseline in a predictor
        return _model(reader, folder, arrays)
    manifest = {"extraction": _extraction(reader, folder, arrays), "card": old.get("card", {})}
    if "sigma" in old:
        settings = [old["method"], old["sigma"], old["negation_weight"], list(old["component"])]
        return manifest | {"cosine": settings, "classes": None}
    if "layers" in old:
        arrays[f"{folder}network/usual"] = old["usual"]
        for place, layer in enumerate(old["layers"]):
            _store(arrays, f"{folder}network/layer{place}", ("weights", "bias"), layer)
        return manifest | {
            "classes": old["classes"],
            "label_range": list(old["label_range"]),
            "network": {
                "architecture": old.get("architecture") or old["method"],
                "size": old["size"],
                "settings": old["settings"],
            },
        }
    manifest |= _learnt(old, folder, arrays)
    manifest |= {"rules": old.get("rules", {}), "passages": old.get("passages", False)}
    return manifest | {"prior": old["prior"] and _model(old["prior"], f"{folder}prior/", arrays)}


def packed_model(model: Any) -> dict[str, Any]:
    """An old model as `_models.description.pack_model` gives one, in the format of its release."""
    arrays: Arrays = {}
    manifest = _model(model, "", arrays)
    return {"format": 2 if "reader" in vars(model) else 1, "manifest": manifest, "arrays": arrays}


def packed_learnt(learnt: Any) -> dict[str, Any]:
    """What an ensemble of 0.2.0 learnt, as `ensemble._description.pack_learnt` gives it."""
    names = ("ensemble", "feature_names", "classes", "threshold", "settings", "card", "background")
    arrays: Arrays = {}
    manifest = _learnt(dict(zip(names, learnt, strict=True)), "", arrays)
    return {"manifest": manifest, "arrays": arrays}
