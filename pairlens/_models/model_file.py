"""Write a model file, and read one without trusting it. docs/models.md describes the format."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path, PureWindowsPath
from tokenize import TokenError
from typing import Any, NamedTuple, TypeVar

from pairlens._models.archive import ZIP_ERRORS, checksum, read_archive, write_archive
from pairlens._models.cosines import Cosine
from pairlens._models.description import (
    FORMAT_VERSION,
    Locate,
    describe_model,
    rebuild_model,
    with_priors,
)
from pairlens._models.foreign import Foreign
from pairlens._models.model import Model
from pairlens._models.predictor import Predictor
from pairlens._runtime.checks import require
from pairlens._runtime.errors import FileAccessError, InputError, MissingFileError, PairlensError
from pairlens.ensemble._description import Arrays, validate_learnt
from pairlens.ensemble._fitted import OwnMember
from pairlens.features._custom import Feature
from pairlens.features._own_vectors import OwnVectors, VectorsPath, own_vectors

FORMAT = "pairlens-model"
Content = TypeVar("Content")


class FileKind(NamedTuple):
    """A kind of file that holds a model, and the words for it in messages."""

    noun: str
    version: int  # the newest
    maker: str
    verb: str


def _refuse_code(model: Model) -> None:
    if isinstance(model, Foreign):
        raise InputError(
            f"A model file holds no code, so it cannot hold your own {model.method}. Store it with "
            "pickle or joblib.dump, or make its last step a member of one of our ensembles."
        )
    if isinstance(model, Predictor):
        features = model.reader.features if model.reader else ()
        members = (*model.ensemble.members, model.ensemble.stacker)
        own = [f"feature {item.name!r}" for item in features if isinstance(item, Feature)]
        own += [f"member {item.name!r}" for item in members if isinstance(item, OwnMember)]
        if own:
            raise InputError(
                f"A model file holds no code, so it cannot hold your own {', '.join(own)}. "
                "Store this model with pickle or joblib.dump."
            )


def describe_for_file(model: Model, folder: str, arrays: Arrays) -> dict[str, Any]:
    """The manifest, with its format's version. Refuses a model that holds the user's own code."""
    for part in with_priors(model):
        _refuse_code(part)
    return {"format_version": FORMAT_VERSION} | describe_model(model, folder, arrays, for_file=True)


def write_model(model: Model, path: str | os.PathLike[str]) -> None:
    """Refuses a model that holds the user's own code."""
    if any(isinstance(part, Cosine) for part in with_priors(model)):
        raise InputError("A model file cannot hold a cosine baseline. Use its name, or pickle it.")
    arrays: Arrays = {}
    write_archive(path, {"format": FORMAT} | describe_for_file(model, "", arrays), arrays)


def fingerprint(model: Model) -> str | None:
    """A checksum of all that decides its outputs; None if it holds the user's own code."""
    arrays: Arrays = {}
    try:
        manifest = describe_for_file(model, "", arrays)
    except InputError:
        return None
    return checksum(manifest | {"threshold": model.threshold}, arrays)


def _validate(model: Model, manifest: Mapping[str, Any]) -> None:
    """Raise unless the model's parts fit together, and it reads the files that it learnt with."""
    for name, digest in model.reader.outside_hashes().items() if model.reader else ():
        if manifest["extraction"]["tables"][name] != digest:
            raise InputError(
                f"it was trained with another file for the {name} than the one that is installed. "
                "Install the same one, or train the model again."
            )
    if not isinstance(model, Predictor):
        return
    prior, n_prior_outputs = model.prior, 0
    if prior:
        _validate(prior, manifest["prior"])
        require(prior.reader is not None, "its prior takes no texts")
        require(list(prior.fields) in ([], list(model.fields)), "its prior has other fields")
        n_prior_outputs = prior.n_classes if prior.n_classes > 2 else 1
    validate_learnt(model.learnt(), n_prior_outputs)
    require(model.reader is not None or not (prior or model.ensemble.reads_keys), "it needs texts")


def rebuild_from_file(
    manifest: Mapping[str, Any], arrays: Arrays, locate: Locate, folder: str = ""
) -> Model:
    """The inverse of `describe_for_file`. Raises ValueError and the like for what is damaged."""
    model = rebuild_model(manifest, manifest["format_version"], folder, arrays, locate)
    _validate(model, manifest)
    return model


def read_model(path: Path, vectors: VectorsPath = None) -> Model:
    """`vectors` says where its own word vectors are now."""
    kind = FileKind("model", FORMAT_VERSION, "pairlens train", "train")
    return read_checked(path, kind, vectors, rebuild_from_file)


def read_checked(
    path: Path,
    kind: FileKind,
    vectors: VectorsPath,
    rebuild: Callable[[Mapping[str, Any], Arrays, Locate], Content],
) -> Content:
    """The file is not trusted: all of it is checked before compiled code reads any."""

    def locate(recorded: str, digest: str) -> OwnVectors:
        beside = path.parent / PureWindowsPath(recorded).name  # which takes either kind of slash
        places = [vectors] if vectors else [p for p in (recorded, beside) if os.path.isfile(p)]
        if not places:
            raise MissingFileError(
                f"The {kind.noun} {path} needs the word vectors {recorded}. Put that file beside "
                "it, or say where it is with --vectors."
            )
        for place in places:
            if (found := own_vectors(place)) and found.digest == digest:
                return found
        raise InputError(f"it was trained with other word vectors than those in {places[0]}.")

    try:
        file = path.open("rb")
    except OSError as error:
        raise FileAccessError(f"Cannot read the {kind.noun} {path}: {error.strerror}.") from None
    try:
        with file:
            start = file.read(2)
            if start != b"PK":
                hint = (
                    " It looks like a pickle, which could run code." if start[:1] == b"\x80" else ""
                )
                noun = f"{'an' if kind.noun == 'index' else 'a'} {kind.noun}"
                raise InputError(f"it is not {noun} file.{hint} Make one with `{kind.maker}`.")
            manifest, arrays = read_archive(file)
        if (found := manifest.get("format")) != f"pairlens-{kind.noun}":
            require(found in (FORMAT, "pairlens-index"), "its manifest is not ours")
            opener = "pairlens.load" if found == FORMAT else "pairlens.Index.load"
            raise InputError(f"it is a {str(found).replace('-', ' ')}. Open it with {opener}.")
        if (version := manifest["format_version"]) > kind.version:
            remedy = f"Upgrade pairlens, or {kind.verb} the {kind.noun} again."
            raise InputError(f"its format, version {version}, is newer than this one. {remedy}")
        content = rebuild(manifest, arrays, locate)
        require(manifest["checksum"] == checksum(manifest, arrays), "its checksum does not match")
    except InputError as error:
        raise InputError(f"Cannot use {path}: {error}") from None
    except PairlensError:
        raise
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        ArithmeticError,
        SyntaxError,
        TokenError,
        *ZIP_ERRORS,
    ) as error:
        reason = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise InputError(
            f"The {kind.noun} {path} is damaged or was altered ({reason:.100}). "
            f"Copy or {kind.verb} it again."
        ) from None
    return content
