"""The recipes: how features are scaled, which members learn from them, and how those are joined."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np
from sklearn import ensemble, linear_model, svm
from sklearn.base import clone, is_classifier, is_regressor

from pairlens._runtime.errors import InputError, InputTypeError, MissingExtraError
from pairlens.ensemble._blending import Blend, LogisticBlend
from pairlens.ensemble._fitted import Scaler

MEMBERS = ("svm", "forest", "boosting", "xgboost", "words")
SVM_ROWS = 8000  # an exact SVM takes quadratic time, so the tuned recipe's sees no more than this


def _penalty_as_installed(model: Any, settings: Mapping[str, Any]) -> dict[str, Any]:
    """A logistic regression's settings, with its penalty as this scikit-learn names it.

    Version 1.10 replaced `C` with its inverse `alpha`, and refuses to be given both.
    """
    name, inverse = ("alpha", "C") if hasattr(model, "alpha") else ("C", "alpha")
    settings = dict(settings)
    if isinstance(settings.get(inverse), Real) and name not in settings:
        given = settings.pop(inverse)
        settings[name] = 1 / given if given else np.inf
    return settings


@dataclass(frozen=True)
class Recipe:
    """Its settings were chosen on the development splits of STS-B, SICK, MRPC and SNLI."""

    members: tuple[str, ...]
    standardises: bool  # and uses an RBF kernel; otherwise min-max and a polynomial one
    classes_vote: bool
    svm_rows: int | None
    pull: float  # of `Blend`

    def combine(self, classifies: bool) -> str:
        return "vote" if classifies and self.classes_vote else "stack"

    def scaler(self, X: np.ndarray) -> Scaler:
        low, high = X.min(axis=0).astype(float), X.max(axis=0).astype(float)
        centre, scale = low, high - low
        if self.standardises:
            centre, scale = X.mean(axis=0, dtype=float), X.std(axis=0, dtype=float)
        return Scaler(low, high, centre, np.where(high > low, scale, 1.0))

    def member(self, name: str, classifies: bool, shape: tuple[int, ...], seed: int) -> Any:
        """An unfitted member for a table of this shape."""
        n_rows, n_inputs = shape
        if name == "svm":
            kernel = {"kernel": "rbf", "gamma": 0.35 / n_inputs, "C": 2.0}
            if not self.standardises:
                kernel = {"kernel": "poly", "gamma": 5 / n_inputs, "coef0": 1.0, "C": 1.0}
            if classifies:
                return svm.SVC(decision_function_shape="ovo", **kernel)
            return svm.SVR(epsilon=0.4, **kernel)
        if name == "words":
            if classifies:
                model = linear_model.LogisticRegression(max_iter=1000, tol=1e-3)
                return model.set_params(**_penalty_as_installed(model, {"C": 0.1}))
            return linear_model.Ridge(alpha=50.0, solver="sparse_cg")
        if name == "prior":
            return linear_model.LogisticRegression() if classifies else linear_model.Ridge()
        leaf = max(1, min(4, n_rows // 50))
        if name == "forest":
            kind = ensemble.RandomForestClassifier if classifies else ensemble.RandomForestRegressor
            # The share of the rows that each tree sees. A cap keeps the model's size bounded.
            share = min(1.0 if classifies or n_rows <= 200 else 0.5, 5000 / n_rows)
            return kind(
                200,
                max_features="sqrt",
                min_samples_leaf=min(leaf, 2) if classifies else leaf,
                max_samples=share if share < 1 else None,
                random_state=seed,
            )
        if name == "boosting":
            kinds = ensemble.GradientBoostingRegressor, ensemble.GradientBoostingClassifier
            return kinds[classifies](
                n_estimators=200,
                learning_rate=0.05,
                max_depth=5,
                min_samples_leaf=3 * leaf - 2,
                max_features="sqrt",
                subsample=0.5 if n_rows > 200 else 1.0,
                random_state=seed,
            )
        try:
            import xgboost  # slow to import, and the classic recipe does without it
        except (ImportError, ValueError) as error:  # its own error, if it cannot load its library
            raise MissingExtraError(
                "XGBoost cannot be loaded. On macOS, run: brew install libomp. Elsewhere, run: "
                "pip install --force-reinstall --no-deps xgboost. "
                "The recipe 'classic' does without it."
            ) from error

        return (xgboost.XGBClassifier if classifies else xgboost.XGBRegressor)(
            n_estimators=300,
            learning_rate=0.04,
            max_depth=5,
            min_child_weight=leaf / 4 if classifies else 2 * leaf - 1,
            subsample=0.7,
            colsample_bytree=0.4,
            reg_lambda=5.0,
            max_bin=64,
            n_jobs=1,
            random_state=seed,
        )

    def stacker(self, n_classes: int, has_prior: bool) -> Any:
        """Logistic regression on held-out predictions is what calibrates the probabilities."""
        if n_classes == 2 and has_prior:
            return LogisticBlend(1, 0.5)
        if n_classes:
            return linear_model.LogisticRegression(max_iter=1000)
        return Blend(max(self.pull, 20), 0.4) if has_prior else Blend(self.pull)


RECIPES = {
    "classic": Recipe(
        ("svm", "forest", "boosting"),
        standardises=False,
        classes_vote=True,
        svm_rows=None,
        pull=0.01,
    ),
    "tuned": Recipe(
        ("svm", "forest", "xgboost", "words"),
        standardises=True,
        classes_vote=False,
        svm_rows=SVM_ROWS,
        pull=20,
    ),
}


@dataclass(frozen=True)
class Plan:
    """What to fit. Each member is one of `MEMBERS` or a user's estimator."""

    recipe: Recipe
    members: dict[str, Any]
    combine: Any  # "stack", "vote", or a user's stacker
    classifies: bool
    seed: int
    member_params: Mapping[str, Any] = field(default_factory=dict)  # such as {"svm__C": 10}

    @property
    def reads_keys(self) -> bool:
        """Whether a member learns from the words themselves."""
        return "words" in self.members.values()

    def without_keys(self) -> "Plan":
        """For inputs that have no words."""
        members = {name: member for name, member in self.members.items() if member != "words"}
        if not members:
            raise InputError("The member 'words' needs the texts. Add another member.")
        return replace(self, members=members)

    def changes(self, name: str) -> dict[str, Any]:
        """The settings that the user gave for one member."""
        parts = ((key.partition("__"), value) for key, value in self.member_params.items())
        return {setting: value for (owner, _, setting), value in parts if owner == name}

    def member(self, name: str, shape: tuple[int, ...]) -> Any:
        """The unfitted member, for a table of this shape."""
        member, changes = self.members[name], self.changes(name)
        if isinstance(member, str):
            member = self.recipe.member(member, self.classifies, shape, self.seed)
            if isinstance(member, linear_model.LogisticRegression):
                changes = _penalty_as_installed(member, changes)
        try:
            return self.seeded(member).set_params(**changes)
        except ValueError as error:
            raise InputError(f"In the member {name!r}: {error}") from None

    def seeded(self, estimator: Any) -> Any:
        """A copy, with the plan's seed wherever it has none."""
        settings = estimator.get_params().items()
        unset = [key for key, seed in settings if key.endswith("random_state") and seed is None]
        return clone(estimator).set_params(**dict.fromkeys(unset, self.seed))


def make_plan(
    recipe: str, members: Any, combine: Any, classifies: bool, seed: int, member_params: Any = None
) -> Plan:
    """The plan for settings as a user gives them."""
    if not isinstance(recipe, str) or not (found := RECIPES.get(recipe)):
        raise InputError(f"There is no recipe {recipe!r}. Use {' or '.join(RECIPES)}.")
    if str(combine) not in ("None", "stack", "vote") and not _suits(combine, classifies):
        kind = "classifier" if classifies else "regressor"
        raise InputError(f"combine must be 'stack' or 'vote', or a {kind}; not {combine!r}.")
    named = _name_members(found.members if members is None else members, classifies)
    if not isinstance(member_params, Mapping | None):
        raise InputTypeError(
            f"member_params is a dict such as {{'svm__C': 10}}, not {member_params!r}."
        )
    combine = found.combine(classifies) if combine is None else combine
    return Plan(found, named, combine, classifies, seed, member_params or {})


def _suits(estimator: Any, classifies: bool) -> bool:
    is_estimator = hasattr(estimator, "__sklearn_tags__") and not isinstance(estimator, type)
    return is_estimator and (is_classifier if classifies else is_regressor)(estimator)


def _name_members(members: Any, classifies: bool) -> dict[str, Any]:
    if isinstance(members, dict):
        members = list(members.items())
    elif isinstance(members, str) or not isinstance(members, Sequence):
        members = [members]
    if not members:
        raise InputError("members is empty. Give at least one, or None for the recipe's.")
    named: dict[str, Any] = {}
    for item in members:
        default = item if isinstance(item, str) else type(item).__name__.lower()
        name, member = item if isinstance(item, tuple) and len(item) == 2 else (default, item)
        if not (member in MEMBERS if isinstance(member, str) else _suits(member, classifies)):
            raise InputError(
                f"{member!r} cannot be a member. Use {', '.join(MEMBERS)}, "
                f"or a scikit-learn {'classifier' if classifies else 'regressor'}."
            )
        free, number = str(name), 1
        while free in named or free == "prior":
            number += 1
            free = f"{name}-{number}"
        named[free] = member
    return named
