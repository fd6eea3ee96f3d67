"""Find the model behind a name, a path or a fitted estimator."""

import os
import threading
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pairlens._lexicon.tables import DATA
from pairlens._models.cosines import METHODS, named_cosine, names_cosine
from pairlens._models.foreign import Foreign, split_pipeline
from pairlens._models.model import Model
from pairlens._models.model_file import read_model
from pairlens._models.predictor import Predictor
from pairlens._runtime.errors import InputError, InputTypeError, MissingFileError
from pairlens.features._own_vectors import VectorsPath

SHIPPED = ("similarity", "similarity-hybrid", "entailment", "answer")


_opened: dict[str, Model] = {}
_opening = threading.Lock()


def _shipped(name: str) -> Model:
    with _opening:
        if name not in _opened:
            _opened[name] = replace(read_model(DATA / f"{name}.pairlens"), source=name)
    return _opened[name]


def is_shipped(model: Model, name: str) -> bool:
    """It opens no file: a shipped model that was never opened cannot be this one."""
    return _opened.get(name) is model


def as_model(model: Any, vectors: VectorsPath = None) -> Model:
    """The model of a fitted estimator, a baseline, a shipped model or a path. Names win.

    `vectors` are those of a named baseline, or say where a model file's own are now.
    """
    predictor = _find(model, vectors)
    if vectors is not None and not predictor.vector_files():
        raise InputError(
            "This model was not trained with word vectors of your own. Leave --vectors out, "
            "train a model with them, or choose a baseline such as word2sent-v2."
        )
    return predictor


def as_models(names: Sequence[str], vectors: VectorsPath) -> list[Model]:
    """Models to compare. Beside another, a shipped one keeps the vectors it was trained with."""
    has_other = any(name not in SHIPPED for name in names)
    return [as_model(name, None if has_other and name in SHIPPED else vectors) for name in names]


def _find(model: Any, vectors: VectorsPath) -> Model:
    if names_cosine(model):
        return named_cosine(model, vectors)
    if isinstance(model, Model):
        return model
    if not isinstance(model, str | os.PathLike):
        return _of_estimator(model)
    if model in SHIPPED:
        return _shipped(model)
    if not os.path.exists(model):
        raise MissingFileError(
            f"There is no model {os.fspath(model)!r}. Give the path of a model file, "
            f"or one of {', '.join(SHIPPED + METHODS)}."
        )
    return replace(read_model(Path(model), vectors), source=Path(model).name)


def _of_estimator(estimator: Any) -> Model:
    if isinstance(estimator, type) or not hasattr(estimator, "predict"):
        raise InputTypeError(
            f"The model must be a fitted estimator, a path, or one of {', '.join(SHIPPED)}; "
            f"not {estimator!r:.40}."
        )
    if hasattr(estimator, "_pairlens_model"):
        return estimator._pairlens_model()
    features, rest = split_pipeline(estimator)
    if not hasattr(rest, "_reads_texts") or rest._reads_texts():
        return Foreign.of(estimator)
    reader = features and features._extractor()
    learnt = rest._state()  # one of our ensembles, alone or after its features
    members = [member.name for member in learnt.ensemble.members]
    own = {"members": learnt.settings["members"] or members} if reader else {"on_numbers": True}
    return Predictor.of(learnt._replace(settings=learnt.settings | own), reader)
