"""Fit an ensemble with scikit-learn's own stacking and voting."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from joblib import parallel_config
from sklearn import ensemble
from sklearn.base import BaseEstimator, clone, is_classifier, is_regressor
from sklearn.utils import get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import has_fit_parameter
from threadpoolctl import threadpool_limits

from pairlens.ensemble import recipes
from pairlens.ensemble.ensemble import SPAN, Ensemble
from pairlens.ensemble.export import export
from pairlens.ensemble.folds import make_folds
from pairlens.ensemble.members import Member, OwnMember
from pairlens.errors import InputError
from pairlens.parallel import worker_count
from pairlens.progress import stage

STACKING_FOLDS = 3  # five gave the same accuracy on development data, in 5/3 of the time


@dataclass(frozen=True)
class Plan:
    """What to fit. Each member is one of `recipes.MEMBERS` or a user's estimator."""

    recipe: recipes.Recipe
    members: dict[str, Any]
    combine: str
    classifies: bool
    seed: int


def make_plan(recipe: str, members: Any, combine: str | None, classifies: bool, seed: int) -> Plan:
    """The plan for settings as a user gives them."""
    found = recipes.find_recipe(recipe)
    if combine not in (None, "stack", "vote"):
        raise InputError(f"combine must be 'stack' or 'vote', not {combine!r}.")
    named = _name_members(found.members if members is None else members, classifies)
    return Plan(found, named, combine or found.combine(classifies), classifies, seed)


def _name_members(members: Any, classifies: bool) -> dict[str, Any]:
    if isinstance(members, dict):
        members = list(members.items())
    elif isinstance(members, str) or not isinstance(members, Sequence):
        members = [members]
    if not members:
        raise InputError("members is empty. Give at least one, or None for the recipe's.")
    named, seen = {}, Counter[str]()
    for item in members:
        default = item if isinstance(item, str) else type(item).__name__.lower()
        name, member = item if isinstance(item, tuple) and len(item) == 2 else (default, item)
        if isinstance(member, str):
            suits = member in recipes.MEMBERS
        else:
            is_estimator = hasattr(member, "__sklearn_tags__") and not isinstance(member, type)
            suits = is_estimator and (is_classifier if classifies else is_regressor)(member)
        if not suits:
            raise InputError(
                f"{member!r} cannot be a member. Use {', '.join(recipes.MEMBERS)}, "
                f"or a scikit-learn {'classifier' if classifies else 'regressor'}."
            )
        seen[name] += 1
        named[str(name) if seen[name] == 1 else f"{name}-{seen[name]}"] = member
    return named


def _offers(method: str) -> Callable[["_Fitted"], bool]:
    return lambda self: hasattr(self.estimator, method)


class _Fitted(BaseEstimator):
    """A member inside scikit-learn's ensemble, which reports each of its fits."""

    def __init__(self, estimator: Any, advance: Callable[[float], None]) -> None:
        self.estimator = estimator
        self.advance = advance

    def fit(self, X: Any, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        weights = {} if sample_weight is None else {"sample_weight": sample_weight}
        self.estimator_ = clone(self.estimator).fit(X, y, **weights)
        if is_classifier(self):
            self.classes_ = self.estimator_.classes_
        self.advance(1)
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self.estimator_.predict(X)

    @available_if(_offers("predict_proba"))
    def predict_proba(self, X: Any) -> np.ndarray:
        return self.estimator_.predict_proba(X)

    @available_if(_offers("decision_function"))
    def decision_function(self, X: Any) -> np.ndarray:
        return self.estimator_.decision_function(X)

    def __sklearn_tags__(self) -> Any:
        return get_tags(self.estimator)


def _unfitted(plan: Plan, name: str, shape: tuple[int, ...], weighted: bool) -> Any:
    member = plan.members[name]
    if isinstance(member, str):
        return plan.recipe.member(member, plan.classifies, shape, plan.seed)
    if weighted and not has_fit_parameter(member, "sample_weight"):
        raise InputError(f"The member {name!r} takes no sample_weight. Leave one of them out.")
    unseeded = [
        k for k, v in member.get_params().items() if k.endswith("random_state") and v is None
    ]
    return clone(member).set_params(**dict.fromkeys(unseeded, plan.seed))


def fit_library_ensemble(
    plan: Plan,
    X: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray | None,
    groups: np.ndarray | None,
    n_jobs: int | None,
) -> Any:
    """scikit-learn's ensemble, fitted on scaled features and scaled scores or class numbers."""
    kind: Any = ensemble.VotingClassifier if plan.classifies else ensemble.VotingRegressor
    options: dict[str, Any] = {"n_jobs": worker_count(n_jobs)}
    if plan.combine == "stack":
        kind = ensemble.StackingClassifier if plan.classifies else ensemble.StackingRegressor
        options["final_estimator"] = recipes.stacker(plan.classifies)
        options["cv"] = make_folds(
            y, groups, classifies=plan.classifies, count=STACKING_FOLDS, seed=plan.seed
        )
    fits = len(plan.members) * (1 + len(options.get("cv", ())))
    with (
        stage("Fitting members", fits) as advance,
        parallel_config("threading"),
        threadpool_limits(1),
    ):
        members = [
            (
                f"member{place}",
                _Fitted(_unfitted(plan, name, X.shape, weights is not None), advance),
            )
            for place, name in enumerate(plan.members)
        ]
        return kind(members, **options).fit(
            X, y, **({} if weights is None else {"sample_weight": weights})
        )


def fit_ensemble(
    plan: Plan,
    X: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray | None = None,
    groups: np.ndarray | None = None,
    n_jobs: int | None = None,
) -> Ensemble:
    """`y` holds scores, or class numbers from 0 with none left out."""
    scaler = plan.recipe.scaler(X)
    low, high = float(y.min()), float(y.max())
    target = y if plan.classifies else (y - low) * (SPAN / (high - low or 1))
    fitted = fit_library_ensemble(plan, scaler.apply(X), target, weights, groups, n_jobs)
    methods = getattr(fitted, "stack_method_", ["predict"] * len(plan.members))
    members: list[Member | OwnMember] = [
        export(name, inner.estimator_)
        if isinstance(plan.members[name], str)
        else OwnMember(name, inner.estimator_, method)
        for name, inner, method in zip(plan.members, fitted.estimators_, methods, strict=True)
    ]
    stacker = export("stacker", fitted.final_estimator_) if plan.combine == "stack" else None
    n_classes = int(high) + 1 if plan.classifies else 0
    return Ensemble(scaler, tuple(members), stacker, n_classes, (low, high))
