"""Find, load and save models."""

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pairlens.errors import InputTypeError, MissingFileError
from pairlens.features.registry import select
from pairlens.lexicon.tables import DATA
from pairlens.pipelines.model_file import read_model, write_model
from pairlens.pipelines.predictor import Predictor

if TYPE_CHECKING:
    from pairlens.pipelines.estimators import PairClassifier, SimilarityRegressor

SHIPPED = ("similarity", "entailment")


@cache
def _shipped(name: str) -> Predictor:
    return read_model(DATA / f"{name}.pairlens")


def is_ours(model: Any) -> bool:
    """Whether `as_predictor` takes this kind of thing."""
    return isinstance(model, str | os.PathLike | Predictor) or hasattr(model, "_predictor")


def as_predictor(model: Any) -> Predictor:
    """The predictor of a fitted estimator, a shipped model's name or a path. Names win."""
    if isinstance(model, Predictor):
        return model
    if not is_ours(model) or isinstance(model, type):
        raise InputTypeError(
            "The model must be a fitted SimilarityRegressor or PairClassifier, a path, or one of "
            f"{', '.join(SHIPPED)}; not a {type(model).__name__}."
        )
    if not isinstance(model, str | os.PathLike):
        return model._predictor()
    if model in SHIPPED:
        return _shipped(model)
    if not os.path.exists(model):
        raise MissingFileError(
            f"There is no model {os.fspath(model)!r}. Give the path of a model file, "
            f"or a shipped model: {', '.join(SHIPPED)}."
        )
    return read_model(Path(model))


def as_estimator(predictor: Predictor) -> "SimilarityRegressor | PairClassifier":
    """A fitted estimator whose parameters would train such a model again."""
    from pairlens.pipelines.estimators import PairClassifier, SimilarityRegressor

    settings = {**predictor.settings, "features": "precomputed"}
    if extractor := predictor.extractor:
        is_classic = extractor.features == select("classic")
        settings["features"] = "classic" if is_classic else list(extractor.features)
        settings |= {"symmetric": extractor.symmetric, "analyzer": extractor.analyzer}
    settings["prior"] = predictor.prior
    if predictor.classes is None:
        return SimilarityRegressor(**settings)._adopt(predictor)
    return PairClassifier(**settings, threshold=predictor.threshold)._adopt(predictor)


def load(model: str | os.PathLike[str]) -> "SimilarityRegressor | PairClassifier":
    """Open a model file, or a shipped model by its name. Opening one runs no code.

    Returns the class that was saved, fitted, and ready to clone and fit again.

    Examples
    --------
    >>> load("similarity").predict([("A dog runs.", "A dog is running.")]) > 4
    array([ True])
    """
    return as_estimator(as_predictor(model))


def save(model: Any, path: str | os.PathLike[str]) -> None:
    """Write a fitted estimator to a model file, which every later version of pairlens opens.

    The file holds no code, so a model with your own members or features is refused: pickle it.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError("save takes the model and then the path: save(model, 'my.pairlens').")
    write_model(as_predictor(model), path)
