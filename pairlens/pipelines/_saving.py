"""Save a fitted estimator to a model file, and open one as an estimator."""

import os
from copy import copy
from typing import Any

import numpy as np

from pairlens import baselines
from pairlens._models.cosines import Cosine
from pairlens._models.foreign import Foreign
from pairlens._models.loading import as_model
from pairlens._models.model import Model
from pairlens._models.model_file import write_model
from pairlens._models.networks import Network
from pairlens._models.predictor import Predictor
from pairlens._runtime.errors import InputTypeError
from pairlens.ensemble._estimators import EnsembleClassifier, EnsembleRegressor
from pairlens.ensemble._settings import from_literals, rebuild_estimator
from pairlens.ensemble._tables import unnamed
from pairlens.features._extractor import Extractor
from pairlens.features._own_vectors import VectorsPath
from pairlens.features._registry import COLUMNS, SETS, SUCCESSORS, select
from pairlens.pipelines._estimators import PairClassifier, SimilarityRegressor


def _features_today(extractor: Extractor) -> list[Any]:
    """Its features. One that has gone gives way to its family, or to that family's successors."""
    families = extractor.bridge.families if extractor.bridge else {}
    family_of = {name: family for family, names in families.items() for name in names}
    chosen: list[Any] = []
    for item in extractor.features:
        if isinstance(item, str) and item not in COLUMNS:
            chosen += select(SUCCESSORS.get(family_of[item], family_of[item]))
        else:
            chosen.append(item)
    return list(dict.fromkeys(chosen))


def as_estimator(model: Model) -> Any:
    """A fitted estimator whose parameters would train such a model again."""
    settings: dict[str, Any] = {}
    if reader := model.reader:
        vectors = reader.vectors and reader.vectors.path
        settings = {"symmetric": reader.symmetric, "analyzer": reader.analyzer, "vectors": vectors}
    if isinstance(model, Cosine):
        if model.method.startswith("word2sent"):
            return baselines.Word2Sent(version=int(model.method[-1]), vectors=settings["vectors"])
        if model.method == "sif":
            return baselines.SIF(sigma=model.sigma, vectors=settings["vectors"])
        return (baselines.MeanVector if model.method == "mean" else baselines.TfIdf)(
            vectors=settings["vectors"]
        )
    if isinstance(model, Network):
        kind = baselines.NeuralRegressor if model.classes is None else baselines.NeuralClassifier
        estimator = kind(model.method, size=model.size, **settings, **model.settings)
        if model.card.get("frozen_encoder"):  # so that a refit keeps it too
            estimator.encoder = copy(estimator)._adopt(model)
        return estimator._adopt(model)
    if isinstance(model, Foreign):
        return model.estimator
    assert isinstance(model, Predictor)
    saved, classifies = model.settings, model.classes is not None
    members = saved["members"] and [
        entry if isinstance(entry, str) else (entry[0], rebuild_estimator(entry[1]))
        for entry in saved["members"]
    ]
    own = {
        "recipe": saved["recipe"],
        "members": members,
        "combine": rebuild_estimator(saved["combine"]),
        "member_params": from_literals(saved.get("member_params", {})) or None,
        "random_state": saved["random_state"],
    }
    if classifies:
        own |= {"threshold": model.threshold} | from_literals(saved.get("classifier", {}))
    if saved.get("on_numbers"):
        plain = (EnsembleClassifier if classifies else EnsembleRegressor)(**own)
        plain._keep(model.learnt())
        plain.n_features_in_ = len(model.feature_names)
        if model.feature_names != unnamed(len(model.feature_names)):
            plain.feature_names_in_ = np.array(model.feature_names, object)
        return plain
    own |= {"features": "precomputed", "prior": model.prior}
    if model.reader:
        features = _features_today(model.reader)
        own["features"] = "classic" if features == SETS["classic"] else features
    own["passages"] = model.passages
    if model.reader and model.fields:  # whole records always get the family `strings`
        own |= {"fields": model.fields, "features": _features_today(model.reader) or "strings"}
    paired = PairClassifier if classifies else SimilarityRegressor
    return paired(**own, **settings, rules=model.rules or None)._adopt(model)


def load(model: str | os.PathLike[str], *, vectors: VectorsPath = None) -> Any:
    """Open a model file, or a shipped model or cosine by its name. No code in the file is run.

    Parameters
    ----------
    model : path or str
        A file that `save` or `pairlens train` wrote; a shipped model, such as "similarity" or
        "entailment"; or a cosine, such as "sif".
    vectors : path, optional
        Where the model's own word vectors are now, if they have moved. For a cosine, the vectors
        that it should use.

    Returns
    -------
    estimator
        Of the class that was saved. It is fitted, and it can be cloned and fitted again.

    Examples
    --------
    >>> load("similarity").predict([("A dog runs.", "A dog is running.")]) > 4
    array([ True])
    """
    return as_estimator(as_model(model, vectors))


def save(model: Any, path: str | os.PathLike[str]) -> None:
    """Write a fitted estimator to a model file, which every later version of pairlens opens.

    The file holds numbers and no code. A model with a `Feature` of your own, or with a member that
    cannot be copied into arrays, is refused: pickle it instead.

    Parameters
    ----------
    model : fitted estimator
        One of pairlens's estimators, or a pipeline of `PairFeatures` and an ensemble.
    path : path
        The file to write, usually ending in ".pairlens". An existing file is replaced only once the
        new one is whole.

    Examples
    --------
    >>> import pairlens, tempfile
    >>> X = [("A dog runs.", "A dog is running."), ("A dog runs.", "Taxes rose again.")] * 10
    >>> model = pairlens.SimilarityRegressor("ngram", members=["svm"]).fit(X, [5, 0] * 10)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save(model, f"{folder}/my.pairlens")
    ...     type(load(f"{folder}/my.pairlens")).__name__
    'SimilarityRegressor'
    """
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError("save takes the model and then the path: save(model, 'my.pairlens').")
    write_model(as_model(model), path)
