"""A baseline as a predictor, so that every job takes it."""

from copy import copy
from typing import Any

import numpy as np

from pairlens._ensemble.answers import Answers
from pairlens._ensemble.inputs import Inputs
from pairlens._errors import InputError
from pairlens._features.networks import Network
from pairlens._features.own_vectors import VectorsPath, own_vectors
from pairlens._features.scorers import METHODS, Scorer
from pairlens._pipelines.models.predictor import Predictor


def names_scorer(model: Any) -> bool:
    """Whether `model` is one of `METHODS`, or "sif:SIGMA"."""
    return isinstance(model, str) and (model in METHODS or model.startswith("sif:"))


def named_scorer(name: str, vectors: VectorsPath) -> Scorer:
    """The scorer for a name that `names_scorer` accepts."""
    method, _, sigma = name.partition(":")
    try:
        share = float(sigma or 1)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise InputError(f"In {name!r}, sigma must be a share from 0 to 1, such as sif:0.8.")
    return Scorer((), vectors=own_vectors(vectors), method=method, sigma=share)


def baseline_predictor(scorer: Scorer | Network) -> Predictor:
    """An explanation starts from a network's usual answer, or from a cosine of 0."""
    settings = {"recipe": "none", "members": None, "combine": None, "random_state": 0}
    if isinstance(scorer, Network):
        classes, usual, label_range = scorer.classes, scorer.usual, scorer.label_range
        settings["random_state"] = scorer.settings["random_state"]
        card = {"size": scorer.size} | scorer.card
    else:
        classes, usual, label_range = None, np.zeros(1), (-1.0, 1.0)
        card = {
            "sigma": scorer.sigma if scorer.method == "sif" else None,
            "negation_weight": scorer.negation_weight,
        }
    answers, background = Answers.of(classes, label_range), Inputs(usual[None].astype(np.float32))
    return Predictor(scorer, scorer.names, answers, classes, None, settings, card, background, None)


def baseline_estimator(scorer: Scorer | Network) -> Any:
    """The estimator in `pairlens.baselines` that scores the same."""
    from pairlens import baselines

    vectors = scorer.vectors.path if scorer.vectors else None
    if isinstance(scorer, Network):
        kind = baselines.NeuralRegressor if scorer.classes is None else baselines.NeuralClassifier
        reading: Any = {
            "symmetric": scorer.symmetric,
            "analyzer": scorer.analyzer,
            "vectors": vectors,
        }
        model = kind(scorer.architecture, size=scorer.size, **reading, **scorer.settings)
        if scorer.card.get("frozen_encoder"):  # so that a refit keeps it too
            model.encoder = copy(model)._adopt(scorer)
        return model._adopt(scorer)
    if scorer.method.startswith("word2sent"):
        return baselines.Word2Sent(version=int(scorer.method[-1]), vectors=vectors)
    if scorer.method == "sif":
        return baselines.SIF(sigma=scorer.sigma, vectors=vectors)
    return (baselines.MeanVector if scorer.method == "mean" else baselines.TfIdf)(vectors=vectors)
