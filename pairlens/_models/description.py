"""A model as plain data and arrays, and back. Model files, index files and pickles all hold this.

docs/models.md describes the *manifest*, which is the plain data. Each array has a name like a path,
which starts with `folder`. In a pickle the manifest also holds the user's own objects.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from pairlens._migrations.bridges import BRIDGED_RELEASES, announce, bridge_from
from pairlens._migrations.manifests import upgrade_manifest
from pairlens._models.cosines import METHODS, Cosine
from pairlens._models.foreign import Foreign
from pairlens._models.model import Model
from pairlens._models.networks import Network, describe_network, rebuild_network
from pairlens._models.predictor import Predictor, check_passages, check_rules
from pairlens._runtime.checks import require
from pairlens._runtime.errors import InputError
from pairlens._runtime.version import __version__
from pairlens.ensemble._description import (
    Arrays,
    describe_learnt,
    fetch_parts,
    rebuild_classes,
    rebuild_learnt,
    store_parts,
)
from pairlens.ensemble._fitted import check_threshold
from pairlens.features._custom import Feature
from pairlens.features._extractor import Extractor, Reader, make_reader
from pairlens.features._own_vectors import OwnVectors
from pairlens.features._records.extractor import RecordExtractor
from pairlens.features._records.precedents import Precedents
from pairlens.features._records.weights import Weights
from pairlens.features._registry import COLUMNS

FORMAT_VERSION = 3
#: Finds a user's word vectors, from the path and the digest that were recorded.
Locate = Callable[[str, str], OwnVectors]


def with_priors(model: Model) -> Iterator[Model]:
    """The model, its prior, and so on."""
    yield model
    if isinstance(model, Predictor) and model.prior:
        yield from with_priors(model.prior)


def changed_features(names: Iterable[str], release: str, other: str) -> list[str]:
    """Those of the features whose meaning differs between two releases."""
    bridges = [bridge for bridge in map(bridge_from, (release, other)) if bridge]
    if BRIDGED_RELEASES.get(release) == BRIDGED_RELEASES.get(other):
        return []
    # In a model of records, a feature's name follows that of its block.
    return [x for x in names if any(own.supplies(x.rpartition("__")[2]) for own in bridges)]


def _describe_reader(reader: Reader, folder: str, arrays: Arrays, for_file: bool) -> dict[str, Any]:
    extraction: dict[str, Any] = {
        "release": __version__,
        "symmetric": reader.symmetric,
        "analyzer": reader.analyzer,
        "tables": reader.outside_hashes() if for_file else {},
    }
    if reader.vectors:
        extraction["vectors"] = reader.vectors.path
        extraction["tables"]["vectors"] = reader.vectors.digest
    if isinstance(reader, Extractor):
        if reader.bridge:
            extraction["release"] = reader.bridge.release
        if own := [item for item in reader.features if isinstance(item, Feature)]:
            extraction["own_features"] = own
    if isinstance(reader, RecordExtractor):
        extraction["fields"] = list(map(list, reader.fields.items()))
        if reader.weights:
            store_parts(arrays, f"{folder}weights", reader.weights)
        if reader.precedents:
            extraction["precedents"] = reader.precedents._asdict()
    return extraction


def describe_model(model: Model, folder: str, arrays: Arrays, *, for_file: bool) -> dict[str, Any]:
    """The manifest. The arrays are added to `arrays`."""
    if isinstance(model, Foreign):
        return {"foreign": model.estimator}
    manifest: dict[str, Any] = {
        "extraction": model.reader and _describe_reader(model.reader, folder, arrays, for_file)
    }
    if isinstance(model, Predictor):
        manifest |= describe_learnt(model.learnt(), folder, arrays, for_file=for_file)
        prior = None
        if model.prior:
            prior = describe_model(model.prior, f"{folder}prior/", arrays, for_file=for_file)
        return manifest | {"rules": model.rules, "passages": model.passages, "prior": prior}
    classes = model.classes
    manifest |= {
        "classes": classes.tolist() if for_file and classes is not None else classes,
        "label_range": list(model.label_range),
        "card": model.card,
    }
    if isinstance(model, Network):
        return manifest | {"network": describe_network(model, folder, arrays)}
    assert isinstance(model, Cosine)
    component = list(map(float, model.component))
    return manifest | {"cosine": [model.method, model.sigma, model.negation_weight, component]}


def _rebuild_reader(extraction: Mapping[str, Any], locate: Locate) -> Reader:
    reader = make_reader(extraction["symmetric"], extraction["analyzer"], None)
    if "vectors" not in extraction:
        return reader
    return replace(reader, vectors=locate(extraction["vectors"], extraction["tables"]["vectors"]))


def _rebuild_extractor(
    manifest: Mapping[str, Any], folder: str, arrays: Arrays, locate: Locate
) -> Extractor:
    names, extraction = manifest["features"], manifest["extraction"]
    bridge = bridge_from(extraction["release"])
    own = {f.name: f for f in extraction.get("own_features", ()) if isinstance(f, Feature)}

    def feature(name: str) -> str | Feature:
        if name not in own and name not in COLUMNS and not (bridge and bridge.supplies(name)):
            raise InputError(
                f"this version does not know its feature {name!r:.60}. "
                "Upgrade pairlens, or train the model again."
            )
        return own.get(name, name)

    extractor: Extractor
    if "fields" in extraction:
        extractor = RecordExtractor.named(extraction["fields"], names, feature)
        if f"{folder}weights/keys" in arrays:
            (weights := fetch_parts(arrays, f"{folder}weights", Weights)).validate()
            extractor = replace(extractor, weights=weights)
        if "precedents" in extraction:
            precedents = Precedents.from_stored(extraction["precedents"], len(extractor.fields))
            extractor = replace(extractor, precedents=precedents)
    else:
        extractor = Extractor(tuple(map(feature, names)))
    require(extractor.names == list(dict.fromkeys(names)) == names, "a feature is named twice")
    return replace(extractor, bridge=bridge, **vars(_rebuild_reader(extraction, locate)))


def _rebuild_cosine(settings: list[Any], reader: Reader) -> Cosine:
    method, sigma, weight, component = settings
    is_sound = method in METHODS and 0 <= sigma <= 1 and 0 <= weight <= 1
    require(is_sound and len(component) in (0, reader.word_width()), "its cosine is not ours")
    component = tuple(map(float, component))
    return Cosine(
        reader=reader, method=method, sigma=sigma, negation_weight=weight, component=component
    )


def _rebuild(manifest: Mapping[str, Any], folder: str, arrays: Arrays, locate: Locate) -> Model:
    if hasattr(manifest.get("foreign"), "predict"):  # which only a pickle can hold
        return Foreign.of(manifest["foreign"])
    extraction = manifest["extraction"]
    require(isinstance(manifest["card"], dict), "its card is not an object")
    if "network" in manifest:
        reader, classes = _rebuild_reader(extraction, locate), rebuild_classes(manifest["classes"])
        return rebuild_network(manifest, folder, arrays, reader, classes)
    if "cosine" in manifest:
        return _rebuild_cosine(manifest["cosine"], _rebuild_reader(extraction, locate))
    learnt, extractor, prior = rebuild_learnt(manifest, folder, arrays), None, None
    check_threshold(learnt.threshold, learnt.ensemble.n_classes)
    if extraction is not None:
        extractor = _rebuild_extractor(manifest, folder, arrays, locate)
    if manifest["prior"] is not None:
        prior = _rebuild(manifest["prior"], f"{folder}prior/", arrays, locate)
    rules = check_rules(manifest["rules"], learnt.classes)
    passages = manifest["passages"] if not isinstance(extractor, RecordExtractor) else False
    passages = check_passages(passages, learnt.classes, extractor)
    return Predictor.of(learnt, extractor, prior, rules, passages)


def rebuild_model(
    manifest: Mapping[str, Any], version: int, folder: str, arrays: Arrays, locate: Locate
) -> Model:
    """The inverse of `describe_model`, for a manifest in the format `version`.

    Raises ValueError and the like for what is damaged.
    """
    if version > FORMAT_VERSION:
        raise InputError("its model is of a newer format. Upgrade pairlens.")
    model = _rebuild(upgrade_manifest(manifest, version), folder, arrays, locate)
    for part in with_priors(model):
        if isinstance(part.reader, Extractor) and part.reader.bridge and part.reader.bridged:
            announce(part.reader.bridge.release)
            break
    return model


def pack_model(model: Model) -> dict[str, Any]:
    """For a pickle."""
    arrays: Arrays = {}
    manifest = describe_model(model, "", arrays, for_file=False)
    return {"format": FORMAT_VERSION, "manifest": manifest, "arrays": arrays}


def unpack_model(packed: Mapping[str, Any]) -> Any:
    """The inverse of `pack_model`. A user's word vectors are opened when they are first needed."""
    return rebuild_model(packed["manifest"], packed["format"], "", packed["arrays"], OwnVectors)
