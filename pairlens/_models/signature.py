"""One line that says which settings and data a result came from."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pairlens._runtime.version import __version__
from pairlens.features._extractor import Extractor, Reader
from pairlens.features._registry import SETS


def digest(*parts: Any) -> str:
    """A short hash of arrays of numbers and of plain data."""
    hashed = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray) and part.dtype.kind in "biuf":
            hashed.update(np.ascontiguousarray(part, "<f8").tobytes())
        else:
            plain = part.tolist() if isinstance(part, np.ndarray) else part
            hashed.update(json.dumps(plain, default=str).encode())
    return hashed.hexdigest()[:8]


def name_features(reader: Reader | None, names: Sequence[str]) -> str:
    """The set's name; or else the number of features, with a hash of their names."""
    if reader is None:
        return f"precomputed-{len(names)}"
    known = [name for name in SETS if SETS[name] == names] + [*names] * (len(names) == 1)
    named = known[0] if known else f"{len(names)}-{digest(names)[:4]}"
    extras = ["symmetric"] * reader.symmetric + [reader.analyzer.partition(":")[0]]
    extras += [f"vectors-{reader.vectors.digest[:6]}"] if reader.vectors else []
    if isinstance(reader, Extractor) and reader.bridge and reader.bridged:
        extras.append(f"bridge-{reader.bridge.release}")
    return "+".join([named, *(extra for extra in extras if extra != "builtin")])


def name_recipe(settings: Mapping[str, Any], members: Sequence[str], prior: Any) -> str:
    """The recipe, with whatever was changed in it."""
    combine = (
        settings["combine"]["class"]
        if isinstance(settings["combine"], dict)
        else settings["combine"]
    )
    changed = [*members] * (settings["members"] is not None) + [combine]
    given = settings.get("member_params", {}) | settings.get("classifier", {})
    changed += [
        f"{name}={digest(value) if len(str(value)) > 60 else value}"
        for name, value in given.items()
    ]
    changed += [prior and f"prior-{digest(prior.signature(), prior.card)[:6]}"]
    return "+".join([settings["recipe"], *filter(None, changed)])


def signature(**fields: Any) -> str:
    """Such as "pairlens:0.1.0|features:classic|recipe:classic|seed:0|data:1f3a9c20"."""
    return "|".join(f"{key}:{value}" for key, value in {"pairlens": __version__, **fields}.items())
