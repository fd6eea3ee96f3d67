"""A scorer that needs no labels, as a predictor, so that every job takes it."""

from typing import Any

import numpy as np

from pairlens.ensemble.ensemble import SPAN, Ensemble, Scaler
from pairlens.ensemble.inputs import Inputs
from pairlens.ensemble.linear import Linear
from pairlens.ensemble.members import Member
from pairlens.errors import InputError
from pairlens.features.own_vectors import VectorsPath, own_vectors
from pairlens.features.scorers import METHODS, Scorer
from pairlens.pipelines.predictor import Predictor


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


def scorer_predictor(scorer: Scorer) -> Predictor:
    """Its one member passes the cosine on. An explanation starts from 0."""
    unchanged = Linear(np.array([[SPAN / 2]]), np.array([SPAN / 2]))
    scaler = Scaler(*np.array([[-1.0], [1.0], [0.0], [1.0]]))
    ensemble = Ensemble(scaler, (Member(scorer.method, unchanged, "score"),), None, 0, (-1.0, 1.0))
    settings = {"recipe": "none", "members": None, "combine": None, "random_state": 0}
    card = {
        "sigma": scorer.sigma if scorer.method == "sif" else None,
        "negation_weight": scorer.negation_weight,
    }
    background = Inputs(np.zeros((1, 1), np.float32))
    return Predictor(scorer, scorer.names, ensemble, None, None, settings, card, background, None)


def scorer_estimator(scorer: Scorer) -> Any:
    """The estimator in `pairlens.baselines` that scores the same."""
    from pairlens import baselines

    vectors = scorer.vectors.path if scorer.vectors else None
    if scorer.method.startswith("word2sent"):
        return baselines.Word2Sent(version=int(scorer.method[-1]), vectors=vectors)
    if scorer.method == "sif":
        return baselines.SIF(sigma=scorer.sigma, vectors=vectors)
    return (baselines.MeanVector if scorer.method == "mean" else baselines.TfIdf)(vectors=vectors)
