"""Describe the features and the models, as plain data."""

from typing import Any

from pairlens._models.cosines import Cosine
from pairlens._models.loading import as_model
from pairlens._models.networks import Network
from pairlens._models.predictor import Predictor
from pairlens.features._own_vectors import VectorsPath
from pairlens.features._registry import COLUMNS, FAMILY_OF, Selection, select


def catalogue(features: Selection) -> list[dict[str, Any]]:
    """The family, name, meaning and range of each built-in feature."""
    names = [name for name in select(features) if isinstance(name, str)]
    return [{"family": FAMILY_OF[name].name, **COLUMNS[name]._asdict()} for name in names]


def _migration(model: Predictor) -> str | None:
    """What was done to open a model of an earlier release."""
    if not (model.reader and model.reader.bridge):
        return None
    source, count = f"From pairlens {model.reader.bridge.release}.", len(model.reader.bridged)
    if not count:
        return f"{source} Its features are computed as they were."
    return f"{source} {count} of its features have changed, and are estimated. Train it again."


def model_card(given: Any, vectors: VectorsPath = None) -> dict[str, Any]:
    """How a model was made, with all that its file says of itself."""
    model = as_model(given, vectors)
    reader, classes, named = model.reader, model.classes, model.signature()
    facts = {
        "task": "regress" if classes is None else "classify",
        "scores": "{:g} to {:g}".format(*model.label_range) if classes is None else None,
        "classes": None if classes is None else classes.tolist(),
        "threshold": model.threshold,
        "fields": model.fields or None,
        "analyzer": reader and reader.analyzer,
        "vectors": reader and reader.vectors and reader.vectors.path,
        **dict.fromkeys(("features", "feature_names", "recipe", "members", "combine", "prior")),
        "seed": named.get("seed"),
    }
    if isinstance(model, Predictor):
        facts |= {
            "features": f"{named['features']} ({len(model.feature_names)})",
            "feature_names": model.feature_names,
            "recipe": model.settings["recipe"],
            "members": [member.name for member in model.ensemble.members],
            "combine": "stack" if model.ensemble.stacker else "vote",
            "prior": model.prior and repr(model.prior).strip("<>"),
            "rules": model.rules or None,
            "migrated": _migration(model),
        }
    elif isinstance(model, Network):
        facts |= {"baseline": model.method, "size": model.size}
    elif isinstance(model, Cosine):
        sigma = model.sigma if model.method == "sif" else None
        facts |= {
            "baseline": model.method,
            "sigma": sigma,
            "negation_weight": model.negation_weight,
        }
    return facts | {key: value for key, value in model.card.items() if key not in facts}
