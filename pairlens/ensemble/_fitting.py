"""Fit an ensemble with scikit-learn's own stacking and voting."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import sklearn
from joblib import parallel_config
from scipy import sparse
from sklearn import ensemble
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC, NuSVC
from sklearn.utils import get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import has_fit_parameter
from threadpoolctl import threadpool_limits

from pairlens._runtime.errors import InputError
from pairlens._runtime.parallel import worker_count
from pairlens._runtime.progress import Advance, stage
from pairlens.ensemble._export import export, export_own, widen
from pairlens.ensemble._fitted import (
    SAMPLE_ROWS,
    SPAN,
    Ensemble,
    Inputs,
    Member,
    OwnMember,
    stacker_outputs,
)
from pairlens.ensemble._folds import Split, make_folds
from pairlens.ensemble._linear import find_keys
from pairlens.ensemble._privacy import anonymous, common_keys
from pairlens.ensemble._recipes import Plan


def _has(estimator: Any, method: str) -> bool:
    """An SVM's own probabilities are left aside: they can disagree with its predictions."""
    is_svm = isinstance(estimator, SVC | NuSVC)
    return hasattr(estimator, method) and not (is_svm and method == "predict_proba")


def _offers(method: str) -> Callable[["Wrapped"], bool]:
    return lambda self: _has(self.estimator, method)


def _weight_parameter(estimator: Any) -> str | None:
    """The name under which `fit` takes the rows' weights. A pipeline's go to its last step."""
    if isinstance(estimator, Pipeline):
        step, last = estimator.steps[-1]
        inner = _weight_parameter(last)
        return inner and f"{step}__{inner}"
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None


def _fit_weighted(estimator: Any, X: Any, y: np.ndarray, weights: np.ndarray | None) -> Any:
    # The setting is a thread's own, and under routing a pipeline refuses `step__sample_weight`.
    with sklearn.config_context(enable_metadata_routing=False):
        if weights is None:
            return estimator.fit(X, y)
        return estimator.fit(X, y, **{str(_weight_parameter(estimator)): weights})


@dataclass(frozen=True)
class Examples:
    """Checked rows of features, with scores or class numbers."""

    inputs: Inputs
    target: np.ndarray
    weights: np.ndarray | None = None
    groups: np.ndarray | None = None
    span: tuple[float, float] | None = None  # of the scores, where it is not that of these rows

    def label_range(self) -> tuple[float, float]:
        return self.span or (float(self.target.min()), float(self.target.max()))

    def take(self, rows: np.ndarray) -> Self:
        """Only these rows."""
        parts = {k: part[rows] for k, part in vars(self).items() if isinstance(part, np.ndarray)}
        return replace(self, inputs=self.inputs.take(rows), **parts)

    def n_classes(self, plan: Plan) -> int:
        return int(self.target.max()) + 1 if plan.classifies else 0

    def scaled_target(self, plan: Plan) -> np.ndarray:
        """Class numbers, or scores from 0 to `SPAN`."""
        y, (low, high) = self.target, self.label_range()
        return y if plan.classifies else (y - low) * (SPAN / (high - low or 1))

    def fit_options(self) -> dict[str, np.ndarray]:
        return {} if self.weights is None else {"sample_weight": self.weights}

    def folds(self, plan: Plan, count: int) -> list[Split]:
        return make_folds(
            self.target, self.groups, classifies=plan.classifies, count=count, seed=plan.seed
        )

    def can_stack(self, plan: Plan) -> bool:
        """Whether there are enough rows, and enough of each class to hold some out."""
        is_rare = plan.classifies and np.bincount(self.target).min() < 2
        return len(self.target) >= FEWEST_TO_STACK and not is_rare

    def typical(self, count: int) -> Inputs:
        """Up to `count` rows, spread evenly over the labels by weight."""
        order = np.argsort(self.target, kind="stable")
        reach = np.cumsum(np.ones(len(order)) if self.weights is None else self.weights[order])
        count = min(count, len(order))
        places = np.searchsorted(reach, (np.arange(count) + 0.5) / count * reach[-1])
        return self.inputs.take(order[places])


class Wrapped(BaseEstimator):
    """Gives `estimator` only its columns and at most `most_rows` rows, and reports each fit.

    `columns` is a slice of dense columns, or None for the whole sparse matrix.
    """

    def __init__(
        self,
        estimator: Any,
        columns: slice | None,
        most_rows: int | None,
        advance: Callable[[float], None],
    ) -> None:
        self.estimator = estimator
        self.columns = columns
        self.most_rows = most_rows
        self.advance = advance

    def _own(self, X: Any) -> Any:
        if self.columns is None:
            return X
        part = X[:, self.columns]
        return part.toarray() if hasattr(part, "toarray") else part

    def fit(self, X: Any, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        self.rows_: Any = slice(None)
        if self.most_rows and len(y) > self.most_rows:
            rows = np.random.default_rng(0).choice(len(y), self.most_rows, replace=False)
            if is_classifier(self):  # a rare class must not go missing
                rows = np.union1d(rows, np.unique(y, return_index=True)[1])
            X, y, self.rows_ = X[rows], y[rows], rows
            sample_weight = None if sample_weight is None else sample_weight[rows]
        self.estimator_ = _fit_weighted(clone(self.estimator), self._own(X), y, sample_weight)
        if is_classifier(self):
            self.classes_ = self.estimator_.classes_
        self.advance(1)
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self.estimator_.predict(self._own(X))

    @available_if(_offers("predict_proba"))
    def predict_proba(self, X: Any) -> np.ndarray:
        return self.estimator_.predict_proba(self._own(X))

    @available_if(_offers("decision_function"))
    def decision_function(self, X: Any) -> np.ndarray:
        return self.estimator_.decision_function(self._own(X))

    def __sklearn_tags__(self) -> Any:
        return get_tags(self.estimator)


STACKING_FOLDS = 3  # five gave the same accuracy on development data, in 5/3 of the time
FEWEST_TO_STACK = 20  # rows; a stacker fitted on fewer can turn the members upside down


class Recording(Wrapped):
    """A stacker that keeps its inputs, which are the members' responses to held-out rows."""

    def fit(self, X: Any, y: np.ndarray, sample_weight: np.ndarray | None = None) -> Self:
        self.inputs_ = X
        return super().fit(X, y, sample_weight)


class Fit(NamedTuple):
    """The result of `fit_ensemble`."""

    ensemble: Ensemble
    members: dict[str, Any]  # the fitted estimators of scikit-learn and XGBoost
    stacker: Any
    held_out: np.ndarray | None  # what the stacker learnt from


def _usable(name: str, estimator: Any, weighted: bool) -> Any:
    if weighted and _weight_parameter(estimator) is None:
        raise InputError(
            f"The member {name!r} takes no sample_weight or class_weight. Leave one of them out."
        )
    return estimator


def _wrapped(plan: Plan, name: str, data: Examples, advance: Advance) -> Wrapped:
    n_rows, n_features = data.inputs.table.shape
    n_dense = n_features + (0 if data.inputs.prior is None else data.inputs.prior.shape[1])
    kind = plan.members[name] if isinstance(plan.members[name], str) else "own"
    return Wrapped(
        _usable(name, plan.member(name, (n_rows, n_dense)), data.weights is not None),
        {"words": None, "prior": slice(n_features, n_dense)}.get(kind, slice(n_dense)),
        plan.recipe.svm_rows if kind == "svm" else None,
        advance,
    )


def make_stacker(plan: Plan, data: Examples) -> Any:
    """The unfitted stacker."""
    if not isinstance(plan.combine, str):
        return _usable("combine", plan.seeded(plan.combine), data.weights is not None)
    return plan.recipe.stacker(data.n_classes(plan), data.inputs.prior is not None)


def fit_stacker(plan: Plan, data: Examples, responses: np.ndarray) -> Member | OwnMember:
    """A stacker alone, from the members' responses to rows that they never saw."""
    fitted = _fit_weighted(
        make_stacker(plan, data), responses, data.scaled_target(plan), data.weights
    )
    return _export_stacker(plan, fitted, responses)


def _export_stacker(plan: Plan, fitted: Any, responses: np.ndarray) -> Member | OwnMember:
    if isinstance(plan.combine, str):
        return export("stacker", fitted)
    return export_own("stacker", fitted, _method(fitted), responses)


def _method(estimator: Any) -> str:
    """The one that scikit-learn's stacking learns from."""
    methods = ("predict_proba", "decision_function") if is_classifier(estimator) else ()
    return next((method for method in methods if _has(estimator, method)), "predict")


def _with_keys(dense: np.ndarray, X: Inputs) -> tuple[Any, np.ndarray]:
    """One sparse matrix: the dense columns, then a column for each common key."""
    assert X.keys is not None
    known = common_keys(X)
    rows, places, values = find_keys(known, X.keys)
    found = sparse.csr_matrix((values, (rows, places)), (len(dense), len(known)), np.float32)
    return sparse.hstack([sparse.csr_matrix(dense), found], "csr"), known


def fit_library_ensemble(plan: Plan, data: Examples, matrix: Any, n_jobs: int | None) -> Any:
    """scikit-learn's ensemble, fitted on the scaled `matrix`."""
    kind: Any = ensemble.VotingClassifier if plan.classifies else ensemble.VotingRegressor
    options: dict[str, Any] = {"n_jobs": worker_count(n_jobs)}
    if plan.combine != "vote":
        kind = ensemble.StackingClassifier if plan.classifies else ensemble.StackingRegressor
        options["final_estimator"] = Recording(make_stacker(plan, data), None, None, lambda _: None)
        options["cv"] = data.folds(plan, STACKING_FOLDS)
    with (
        stage("Fitting members", len(plan.members) * (1 + len(options.get("cv", ())))) as advance,
        sklearn.config_context(enable_metadata_routing=False),
        parallel_config("threading"),
        threadpool_limits(1),
    ):
        members = [_wrapped(plan, name, data, advance) for name in plan.members]
        unfitted = kind([(f"member{i}", member) for i, member in enumerate(members)], **options)
        try:
            return unfitted.fit(matrix, data.scaled_target(plan), **data.fit_options())
        except ValueError as error:
            if type(error).__name__ not in ("InvalidParameterError", "XGBoostError"):
                raise
            raise InputError(f"A member's setting cannot be used. {error}") from None


def fit_ensemble(plan: Plan, data: Examples, n_jobs: int | None = None) -> Fit:
    """The one way in which an ensemble is fitted."""
    X = data.inputs
    if X.keys is None:
        plan = plan.without_keys()
    if X.prior is not None:
        plan = replace(plan, members={**plan.members, "prior": "prior"})
    if not data.can_stack(plan):
        plan = replace(plan, combine="vote")
    scaler = plan.recipe.scaler(X.dense())
    table = scaler.apply(X.dense())
    matrix, keys = _with_keys(table, X) if plan.reads_keys else (table, np.zeros(0, np.int64))
    fitted = fit_library_ensemble(plan, data, matrix, n_jobs)

    members: list[Member | OwnMember] = []
    for (name, kind), inner in zip(plan.members.items(), fitted.estimators_, strict=True):
        model = inner.estimator_
        if kind in ("words", "prior"):
            members.append(widen(export(name, model), inner.columns, len(scaler.low), keys))
        elif isinstance(kind, str) and not plan.changes(name):
            members.append(export(name, model))
        else:
            members.append(export_own(name, model, _method(model), table[inner.rows_]))
    stacker = final = held_out = None
    if plan.combine != "vote":
        final, held_out = fitted.final_estimator_.estimator_, fitted.final_estimator_.inputs_
        stacker = _export_stacker(plan, final, held_out)
    span, sample = data.label_range(), anonymous(data.typical(SAMPLE_ROWS), members)
    whole = Ensemble(scaler, tuple(members), stacker, data.n_classes(plan), span, sample)
    named = {
        name: own.estimator_ for name, own in zip(plan.members, fitted.estimators_, strict=True)
    }
    return Fit(whole, named, final, held_out)


def held_out_probabilities(plan: Plan, data: Examples, fit: Fit, n_jobs: int | None) -> np.ndarray:
    """Each row's probability of class 1, from members and a stacker that did not learn from it."""
    if np.bincount(data.target).min() < 5:
        raise InputError("Choosing a threshold needs at least 5 examples of each class.")
    probabilities, folds = np.zeros(len(data.target)), data.folds(plan, 5)
    with stage("Choosing the threshold", len(folds)) as advance:
        for train, held in folds:
            if fit.held_out is None:
                ensemble = fit_ensemble(plan, data.take(train), n_jobs).ensemble
                outputs = ensemble.predict(data.inputs.take(held))
            else:  # stacking has already run the members on held-out folds
                stacker = fit_stacker(plan, data.take(train), fit.held_out[train])
                outputs = stacker_outputs(stacker, fit.held_out[held], 2)
            probabilities[held] = outputs[:, 1]
            advance(1)
    return probabilities
