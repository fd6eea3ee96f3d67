"""What a table of features was computed with, and whether that suits a model or another table."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from pairlens._io import Table, open_table
from pairlens._models.description import changed_features
from pairlens._models.predictor import Predictor
from pairlens._runtime.errors import InputError
from pairlens._runtime.version import __version__
from pairlens.features._extractor import Extractor

KEY = "extraction"  # in a table's metadata, and in the card of a model that learnt from a table
_DEFAULT_VECTORS = "default"
_LAST_BARE_NPZ = "0.2.0"  # the last release whose npz files record nothing


class Extraction(NamedTuple):
    """All that decides the values of features. What is not known is None."""

    release: str | None = None
    symmetric: bool | None = None
    analyzer: str | None = None
    vectors: str | None = None  # the start of their digest, or "default"


def of_extractor(extractor: Extractor) -> Extraction:
    release = extractor.bridge.release if extractor.bridge else __version__
    vectors = extractor.vectors.digest if extractor.vectors else _DEFAULT_VECTORS
    return Extraction(release, extractor.symmetric, extractor.analyzer, vectors)


def _of_record(record: Any, name: str) -> Extraction:
    try:
        fields = json.loads(record) if isinstance(record, str) else record
        found = Extraction._make(map(fields.get, Extraction._fields))
    except (ValueError, AttributeError, RecursionError):
        found = None
    if found is None or not all(isinstance(value, str | bool | None) for value in found):
        raise InputError(f"{name} has a damaged record of how its features were extracted.")
    return found


def _of_feature_set(metadata: Mapping[str, str]) -> Extraction:
    """From a name such as "classic+symmetric+spacy+vectors-1f3a9c", all that older files have."""
    extras = metadata["feature_set"].split("+")[1:]
    digests = [x.removeprefix("vectors-") for x in extras if x.startswith("vectors-")]
    analyzers = [x for x in extras if x != "symmetric" and not x.startswith("vectors-")]
    return Extraction(
        metadata.get("pairlens_version"),
        "symmetric" in extras,
        analyzers[0] if analyzers else "builtin",
        digests[0] if digests else _DEFAULT_VECTORS,
    )


def _of_file(table: Table) -> Extraction:
    if KEY in table.metadata:
        return _of_record(table.metadata[KEY], table.name)
    if table.metadata.keys() >= {"feature_set", "features"}:
        return _of_feature_set(table.metadata)
    if table.is_npz and not table.metadata:
        return Extraction(_LAST_BARE_NPZ)
    return Extraction()


def of_table(table: Table, names: Sequence[str]) -> Extraction:
    """What the table records. Its shards must agree, as far as the features `names` go."""
    first = _of_file(table)
    for file in table.files[1:] if first != Extraction() else ():
        with open_table(file) as shard:
            check_same(_of_file(shard), file, first, table.files[0], names)
    return first


def _of_model(model: Predictor) -> Extraction:
    """What the model's training features were computed with."""
    if model.reader:
        return of_extractor(model.reader)
    if KEY in model.card:
        return _of_record(model.card[KEY], "The model")
    return Extraction(str(model.card.get("trained_with", "")).partition(" ")[2] or None)


def _setting_differences(own: Extraction, wanted: Extraction) -> Iterable[tuple[str, str]]:
    """For each setting that is known to differ: how `own` has it, and how it is wanted."""
    if None not in (own.symmetric, wanted.symmetric) and own.symmetric != wanted.symmetric:
        spelt = ("without --symmetric", "with --symmetric")
        yield spelt[bool(own.symmetric)], spelt[bool(wanted.symmetric)]
    if own.analyzer and wanted.analyzer:
        short, long = sorted((own.analyzer, wanted.analyzer), key=len)
        if short not in (long, long.partition(":")[0]):  # older files name only its kind
            yield f"with --analyzer {own.analyzer}", f"with --analyzer {wanted.analyzer}"
    if own.vectors and wanted.vectors:
        short, long = sorted((own.vectors, wanted.vectors), key=len)
        if not long.startswith(short):
            yield _with_vectors(own.vectors), _with_vectors(wanted.vectors)


def _with_vectors(digest: str) -> str:
    if digest == _DEFAULT_VECTORS:
        return "without --vectors"
    return f"with the --vectors of digest {digest[:6]}"


def check_same(
    own: Extraction, name: str, wanted: Extraction, other: str, features: Sequence[str]
) -> None:
    """Refuse the table `name` if its `features` do not mean what those of `other` do."""
    if differences := list(_setting_differences(own, wanted)):
        has, needs = (" and ".join(side) for side in zip(*differences, strict=True))
        raise InputError(
            f"{name} was extracted {has}, but the features of {other} {needs}. "
            f"Extract it again, {needs}."
        )
    if not (own.release and wanted.release):
        return
    try:
        changed = changed_features(features, own.release, wanted.release)
    except ValueError as error:  # a later release, or no release at all
        raise InputError(f"{name} cannot be used with {other}. {error}") from None
    if changed:
        raise InputError(
            f"{name} has the features of pairlens {own.release}, and {other} those of "
            f"{wanted.release}. {changed[0]!r} has changed its meaning between the two. "
            "Extract or train the older one again, or give the pairs of texts."
        )


def check_suits(extraction: Extraction, name: str, model: Predictor) -> None:
    """Refuse the table `name` if its features differ from those that the model learnt from."""
    check_same(extraction, name, _of_model(model), "the model", model.feature_names)
