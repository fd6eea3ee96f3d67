"""The estimator under study, split into its features and whatever learns from them."""

import os
from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.utils import get_tags

from pairlens._models.foreign import estimator_outputs, split_pipeline
from pairlens._models.model import Model
from pairlens._models.signature import name_recipe
from pairlens._runtime.errors import InputError, InputTypeError
from pairlens.ensemble._base import BaseEnsemble
from pairlens.ensemble._fitted import Inputs
from pairlens.ensemble._fitting import Examples, fit_ensemble
from pairlens.ensemble._labels import as_labels
from pairlens.ensemble._recipes import Plan
from pairlens.features._costs import Costs
from pairlens.features._extractor import Extractor
from pairlens.pipelines._estimators import PairEstimator, checked_rows, extract_inputs
from pairlens.pipelines._saving import load


class Fitted(Protocol):
    """One variant of the subject, fitted."""

    def predict(self, X: Inputs) -> np.ndarray:
        """One column of scores, or a column of probabilities for each class."""


@dataclass(frozen=True)
class _FittedForeign:
    estimator: Any

    def predict(self, X: Inputs) -> np.ndarray:
        return estimator_outputs(self.estimator, X.table)


@dataclass(frozen=True)
class Subject:
    """`learner` is one of our four estimators, with its `plan`; or else any other estimator."""

    extractor: Extractor | None
    prior: Model | None
    learner: Any
    plan: Plan | None
    seed: int
    n_jobs: int | None

    @classmethod
    def of(cls, given: Any, X: Any) -> Self:
        """From an estimator, a pipeline, a path or a shipped model's name. `X` may hold records."""
        features, learner = split_pipeline(
            load(given) if isinstance(given, str | os.PathLike) else given
        )
        if features and features.fields is not None:
            features = clone(features).fit(X)
        extractor, prior = features and features._extractor(), None
        if not isinstance(learner, BaseEnsemble):
            is_estimator = hasattr(learner, "get_params") and hasattr(learner, "predict")
            if not is_estimator or isinstance(learner, type) or get_tags(learner).input_tags.string:
                raise InputTypeError(
                    "ablate leaves out features, so it takes one of our ensembles, an estimator of "
                    f"numbers, or a pipeline that starts with PairFeatures; not {given!r:.60}."
                )
            return cls(extractor, None, learner, None, 0, None)
        if isinstance(learner, PairEstimator) and not features:
            extractor, prior = learner._sources(X)
        settings = learner.get_params(deep=False)
        if settings.get("threshold") == "f1" or (
            settings.get("min_precision") and settings["threshold"] is None
        ):
            raise InputError(
                "ablate chooses no thresholds. Give `threshold` a number, or leave it out and "
                "score by 'roc_auc' or 'average_precision'."
            )
        plan = learner._plan()
        return cls(extractor, prior, learner, plan, plan.seed, learner.n_jobs)

    @property
    def classifies(self) -> bool:
        return is_classifier(self.learner)

    def inputs(self, rows: Any, costs: Costs | None = None) -> Inputs:
        """Of checked pairs, or of a checked table."""
        keys = self.plan is not None and self.plan.reads_keys
        return extract_inputs(rows, self.extractor, keys, self.prior, self.n_jobs, costs)

    def prepare(
        self, X: Any, y: Any, groups: Any, costs: Costs
    ) -> tuple[Examples, list[str], np.ndarray | None]:
        """The examples, the features' names and the classes. All is checked before extraction."""
        try:
            rows, names = checked_rows(X, self.extractor, self.prior)
        except InputTypeError as error:
            hint = " Or put PairFeatures() first in a pipeline." * (self.extractor is None)
            raise InputTypeError(f"{error}{hint}") from None
        if self.plan is None:
            labels = as_labels(y, len(rows), None, groups, classifies=self.classifies)
            return (
                Examples(self.inputs(rows, costs), labels.target, None, labels.groups),
                names,
                labels.classes,
            )
        labels = self.learner._labels(y, len(rows), None, groups, fewest=2)
        return self.learner._examples(self.inputs(rows, costs), labels), names, labels.classes

    def fit(self, train: Examples, classes: np.ndarray | None) -> Fitted:
        if self.plan:
            return fit_ensemble(self.plan, train).ensemble
        y = train.target if classes is None else classes[train.target]
        return _FittedForeign(clone(self.learner).fit(train.inputs.table, y))

    def recipe(self) -> str:
        """For a signature."""
        if self.plan is None:
            return type(self.learner).__name__
        return name_recipe(self.learner._settings(self.plan), list(self.plan.members), self.prior)
