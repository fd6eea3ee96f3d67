"""The estimator under study, split into its features and whatever learns from them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, Self

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import FeatureUnion, make_pipeline
from sklearn.utils import get_tags

from pairlens._models.foreign import estimator_outputs, split_pipeline
from pairlens._models.model import Model
from pairlens._models.signature import name_recipe
from pairlens._runtime.errors import InputError, InputTypeError
from pairlens.ensemble._base import BaseEnsemble
from pairlens.ensemble._fitted import Inputs
from pairlens.ensemble._fitting import Examples, fit_ensemble
from pairlens.ensemble._labels import Labels, as_labels
from pairlens.ensemble._recipes import Plan
from pairlens.ensemble._tables import as_table
from pairlens.features._costs import Costs
from pairlens.features._extractor import Extractor
from pairlens.features._pairs import Pair
from pairlens.features._records.extractor import field_of
from pairlens.features._registry import FAMILY_OF
from pairlens.pipelines._ablation.columns import MixedColumns
from pairlens.pipelines._estimators import PairEstimator, checked_rows, extract_inputs
from pairlens.pipelines._saving import load
from pairlens.pipelines._score_column import PairScores


class Fitted(Protocol):
    """One variant of the subject, fitted."""

    def predict(self, X: Inputs) -> np.ndarray:
        """One column of scores, or a column of probabilities for each class."""


@dataclass(frozen=True)
class _FittedForeign:
    estimator: Any

    def predict(self, X: Inputs) -> np.ndarray:
        return estimator_outputs(self.estimator, X.table)


def _seeds(estimator: Any) -> dict[str, Any]:
    return {
        key: seed for key, seed in estimator.get_params().items() if key.endswith("random_state")
    }


@dataclass(frozen=True)
class Subject:
    """`learner` is one of our four estimators, with its `plan`; or else any other estimator."""

    learner: Any
    extractor: Extractor | None = None
    mixed: MixedColumns | None = None  # in place of `extractor`, for a ColumnTransformer
    prior: Model | None = None
    plan: Plan | None = None
    seed: int = 0
    n_jobs: int | None = None

    @classmethod
    def of(cls, given: Any, X: Any) -> Self:
        """From an estimator, a pipeline, a path or a shipped model's name. `X` may hold records."""
        estimator = load(given) if isinstance(given, str | os.PathLike) else given
        features, learner = split_pipeline(estimator)
        steps: Any = getattr(estimator, "steps", ())
        first = steps[0][1] if len(steps) > 1 else None
        if isinstance(first, PairScores):
            first = FeatureUnion([steps[0]])
        if isinstance(first, ColumnTransformer | FeatureUnion):
            return cls._of_foreign(estimator[1:], given, mixed=MixedColumns(first, X))
        if features and features.fields is not None:
            features = clone(features).fit(X)
        extractor, prior = features and features._extractor(), None
        if not isinstance(learner, BaseEnsemble):
            return cls._of_foreign(learner, given, extractor=extractor)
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
        return cls(learner, extractor, None, prior, plan, plan.seed, learner.n_jobs)

    @classmethod
    def _of_foreign(cls, learner: Any, given: Any, **source: Any) -> Self:
        is_estimator = hasattr(learner, "get_params") and hasattr(learner, "predict")
        if not is_estimator or isinstance(learner, type) or get_tags(learner).input_tags.string:
            raise InputTypeError(
                "ablate leaves out features, so it takes one of our ensembles, an estimator of "
                "numbers, or a pipeline that starts with PairFeatures, a ColumnTransformer or a "
                f"FeatureUnion; not {given!r:.60}."
            )
        # A seed that is not set gets one, so that the study gives the same result each time.
        seeds = _seeds(learner)
        unset = {key: 0 for key, seed in seeds.items() if seed is None}
        seed = next((seed for seed in seeds.values() if isinstance(seed, int)), 0)
        return cls(clone(learner).set_params(**unset), seed=seed, **source)

    def reseeded(self, seed: int) -> Self:
        """The same subject, with other luck in training."""
        if self.plan:
            return replace(self, plan=replace(self.plan, seed=seed), seed=seed)
        learner = clone(self.learner).set_params(**dict.fromkeys(_seeds(self.learner), seed))
        return replace(self, learner=learner, seed=seed)

    @property
    def classifies(self) -> bool:
        return is_classifier(self.learner)

    def training_rows(self, X: Any) -> tuple[Any, list[str]]:
        """The checked pairs, or a table of numbers; and the names of the features."""
        if self.mixed:
            return self.mixed.table(X), self.mixed.names
        try:
            return checked_rows(X, self.extractor, self.prior)
        except InputTypeError:
            if self.extractor or isinstance(self.learner, PairEstimator):
                raise
            raise InputTypeError(
                f"A {self.recipe()} takes a table of numbers. For texts, start a pipeline with "
                "PairFeatures(), or with a ColumnTransformer that holds one."
            ) from None

    def test_rows(self, X: Any, names: list[str]) -> Any:
        """The same for a test set, whose features are `names`."""
        if self.mixed:
            return self.mixed.table(X)
        if self.extractor:
            return checked_rows(X, self.extractor, self.prior)[0]
        return as_table(X, names)

    def pairs(self, X: Any, rows: Any) -> list[Pair] | None:
        """The texts of `X`, whose checked form is `rows`. None if it has only numbers."""
        if self.mixed:
            return self.mixed.pairs(X)
        return rows if self.extractor else None

    def families(self, names: list[str]) -> Sequence[str]:
        """Each column's. A precomputed column of no known family is a family of its own."""
        if source := self.extractor or self.mixed:
            return source.families
        return [FAMILY_OF[x].name if x in FAMILY_OF else field_of(x) or x for x in names]

    def labels(self, y: Any, n_rows: int, groups: Any) -> Labels:
        if self.plan is None:
            return as_labels(y, n_rows, None, groups, classifies=self.classifies)
        return self.learner._labels(y, n_rows, None, groups, fewest=2)

    def inputs(self, rows: Any, costs: Costs | None = None) -> Inputs:
        """Extract the features of checked rows."""
        keys = self.plan is not None and self.plan.reads_keys
        return extract_inputs(rows, self.extractor, keys, self.prior, self.n_jobs, costs)

    def examples(self, inputs: Inputs, labels: Labels) -> Examples:
        if self.plan is None:
            return Examples(inputs, labels.target, None, labels.groups)
        return self.learner._examples(inputs, labels)

    def fit(
        self, train: Examples, classes: np.ndarray | None, columns: Sequence[int] | None = None
    ) -> Fitted:
        """`columns` says which ones the table of `train` has, if it has not all."""
        if self.plan:
            return fit_ensemble(self.plan, train).ensemble
        table, learner = train.inputs.table, self.learner
        if self.mixed:
            first = self.mixed.transformer(range(table.shape[1]) if columns is None else columns)
            learner = make_pipeline(first, learner)
        y = train.target if classes is None else classes[train.target]
        return _FittedForeign(clone(learner).fit(table, y))

    def recipe(self) -> str:
        """For a signature."""
        if self.plan is None:
            last = self.learner[-1] if hasattr(self.learner, "steps") else self.learner
            return type(last).__name__
        return name_recipe(self.learner._settings(self.plan), list(self.plan.members), self.prior)

    def name(self, n_features: int) -> str:
        """What a report calls it."""
        learner = self.recipe()
        if self.plan:
            learner = f"the {self.learner.recipe} ensemble ({', '.join(self.plan.members)})"
        return f"{learner} on {n_features} feature{'s' * (n_features != 1)}"
