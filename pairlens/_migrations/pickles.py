"""Turn the attributes in a pickle of 0.1.0 or 0.2.0 into the plain ones that are stored today."""

import inspect
import json
from collections.abc import Callable
from typing import Any

import numpy as np

from pairlens._migrations.bridges import Bridge
from pairlens._migrations.pickled_models import MODEL_CLASSES, packed_learnt, packed_model

Attributes = dict[str, Any]
_CLASSIC_FAMILIES = "length ngram sequence syntax translation alignment wordnet embedding"
_FULL_FAMILIES_OF_0_1 = f"{_CLASSIC_FAMILIES} leftovers negation contrast facts roles"


def _is_model(value: Any) -> bool:
    return type(value).__name__ in MODEL_CLASSES and type(value).__module__.startswith("pairlens")


def _estimator(old: Attributes) -> Attributes:
    new = dict(old)
    if "_fitted" in old:
        new["_fitted"] = packed_model(old["_fitted"])
        new.pop("_learnt", None)
    elif "_learnt" in old:
        new["_learnt"] = packed_learnt(old["_learnt"])
    if "_network" in old:
        new["_network"] = packed_model(old["_network"])
    if _is_model(old.get("prior")):
        new |= {"prior": None, "_prior": packed_model(old["prior"])}
    if "_library" in old:
        new["_library"] = vars(old["_library"])["_content"]
    return new


def _transformer(old: Attributes) -> Attributes:
    if "_sets" in old:
        new = old | {"_release": "0.2.0"}
        if "_wanted" in old:
            new["_wanted"] = tuple(old["_wanted"])
        return new
    families = Bridge("0.1.0").families
    sets = {
        name: [feature for family in members.split() for feature in families[family]]
        for name, members in (("classic", _CLASSIC_FAMILIES), ("full", _FULL_FAMILIES_OF_0_1))
    }
    return old | {"_release": "0.1.0", "_sets": sets}


def _index(old: Attributes) -> Attributes:
    """Its analysis names no maker, so it is made again from the texts."""
    if "arrays" in old:
        model, positive, n_jobs = old["model"]
        model, arrays, settings = packed_model(model), old["arrays"], old["settings"]
    else:
        rater, collection, n_jobs = old["_rater"], old["_candidates"], old["_n_jobs"]
        model = {"format": 1, "manifest": {"foreign": rater._model}, "arrays": {}}
        if rater._predictor is not None:
            model = packed_model(rater._predictor)
        positive = None if rater._classes is None else rater._classes.item(rater._column)
        size = len(collection.numbers)
        lists = json.dumps({"ids": list(range(size)), "texts": collection.texts})
        arrays = {
            "lists": np.frombuffer(lists.encode(), np.uint8),
            "numbers": collection.numbers.astype(np.int64),
        }
        settings = (64, size, False)  # the shortlist of 0.1.0, the next id, and no ids given
    return {
        "model": model,
        "positive": positive,
        "n_jobs": n_jobs,
        "arrays": arrays,
        "settings": settings,
        "analysed_by": None,
    }


def _ablation(old: Attributes) -> Attributes:
    """It had one metric, and no repeats, so its rows get no p-values."""
    metric = old["metric"]
    full = {"score": old["full"], "interval": old["interval"], "is_error": metric == "rmse"}
    return old | {
        "rows": [vars(row) | {"metric": metric} for row in old["rows"]],
        "full_scores": [{"metric": metric, **full}],
        "notes": [],
        "parts": {},
    }


def _grades(old: Attributes) -> Attributes:
    new = {name: value for name, value in old.items() if name not in ("_rows", "_grader")}
    return new | {"_answers": [row[1] for row in old["_rows"]]}


def _paragraph(old: Attributes) -> Attributes:
    """0.2.0 kept one heading, which is the old one only if the paragraph was removed."""
    return old | {
        "doubts": [],
        "old_heading": old["heading"] if old["new"] is None else None,
        "moved_from": None,
        "old_parents": [],
        "new_parents": [],
        "old_number": None,
        "new_number": None,
        "renumbered": False,
        "role": "body",
    }


_UPGRADES: dict[str, Callable[[Attributes], Attributes]] = {
    "BaseEstimator": _estimator,
    "PairFeatures": _transformer,
    "Index": _index,
    "Ablation": _ablation,
    "Grades": _grades,
    "Duplicates": lambda old: old | {"review": np.full(len(old["group"]), -1)},
    "Paragraph": _paragraph,
    "Matches": lambda old: {"_fields": (), "_has_ids": False} | old,
}


def upgrade_attributes(cls: type, old: Attributes) -> Attributes:
    """For an object of a public class, or of a user's subclass of one."""
    old = {name: value for name, value in old.items() if name != "_sklearn_version"}
    if hasattr(cls, "get_params"):  # the parameters that were added since get their defaults
        parameters = inspect.signature(cls).parameters.values()
        old = {p.name: p.default for p in parameters if p.default is not p.empty} | old
    for base in cls.__mro__:
        if base.__name__ in _UPGRADES:
            return _UPGRADES[base.__name__](old)
    return old
