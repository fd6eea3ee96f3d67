"""The ensemble as scikit-learn estimators over any table of numbers."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.validation import column_or_1d, validate_data

from pairlens._pickling import public
from pairlens._runtime.errors import InputError, InputTypeError
from pairlens.ensemble._base import BaseEnsemble
from pairlens.ensemble._fitted import Inputs, chosen_classes
from pairlens.ensemble._tables import unnamed


class TableEstimator(BaseEnsemble):
    """What the regressor and the classifier share."""

    def __init__(
        self,
        recipe: str = "tuned",
        *,
        members: Any = None,
        combine: Any = None,
        member_params: dict[str, Any] | None = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.recipe = recipe
        self.members = members
        self.combine = combine
        self.member_params = member_params
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _table(self, X: Any, *, reset: bool) -> Inputs:
        """Of a table with more columns than the model learnt from, those are picked by name."""
        known = [] if reset else list(getattr(self, "feature_names_in_", ()))
        if known and set(known) < set(getattr(X, "columns", ())):
            X = X[known]
        try:
            X = validate_data(self, X, reset=reset, accept_sparse=("csr", "csc"), dtype=np.float32)
        except (TypeError, ValueError) as error:
            hint = " For texts, put PairFeatures() first." * ("convert string" in str(error))
            kind = InputTypeError if isinstance(error, TypeError) else InputError
            raise kind(f"{error}{hint}") from None
        return Inputs(X.toarray() if hasattr(X, "toarray") else X)

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Fit the members, and join them.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_features)
            Finite numbers.
        y : array-like of shape (n_rows,)
            The scores or classes.
        sample_weight : array-like of shape (n_rows,), optional
            Only their proportions matter.
        groups : array-like of shape (n_rows,), optional
            Rows of one group stay together in the folds that stacking uses.

        Returns
        -------
        self
        """
        plan, inputs = self._plan(), self._table(X, reset=True)
        if y is None:
            raise InputError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        if len(getattr(y, "shape", ())) == 2 and y.shape[1] == 1:
            y = column_or_1d(y, warn=True)
        labels = self._labels(y, len(inputs.table), sample_weight, groups, fewest=1)
        names = list(getattr(self, "feature_names_in_", unnamed(self.n_features_in_)))
        self._learn(plan, inputs, labels, names)
        return self

    def _outputs(self, X: Any) -> np.ndarray:
        return self._state().ensemble.predict(self._table(X, reset=False))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


@public()
class EnsembleRegressor(RegressorMixin, TableEstimator):
    """An SVM, a random forest and gradient boosting, stacked, for any table of numbers.

    Parameters
    ----------
    recipe : {"tuned", "classic"}, default="tuned"
        The scaling, the default members and their settings.
    members : list, optional
        Any of "svm", "forest", "boosting" and "xgboost", and any scikit-learn estimators or
        (name, estimator) pairs. By default, the recipe's.
    combine : {"stack", "vote"} or estimator, optional
        How the members are joined. An estimator is the stacker. By default, the recipe's way.
    member_params : dict, optional
        Changes to the members' settings, such as `{"svm__C": 10}`. `set_params(svm__C=10)` and
        grid searches write them here.
    n_jobs : int, optional
        Threads. None is one, and -1 is one for each core.
    random_state : int, RandomState or None, default=0
        The same seed gives the same model, whatever `n_jobs` is.

    Attributes
    ----------
    named_estimators_ : Bunch
        The fitted members, by name. A model from `load` does not have them.
    final_estimator_ : estimator or None
        The fitted stacker, or None under a vote. A model from `load` does not have it.
    feature_importances_ : ndarray of shape (n_features,)
        How far shuffling each feature moves the output, as shares that sum to 1.
    n_features_in_ : int
        The number of columns of `X`.
    feature_names_in_ : ndarray of str
        Their names, if `X` had any.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).normal(size=(60, 3))
    >>> model = EnsembleRegressor(members=["svm"]).set_params(svm__C=10).fit(X, X[:, 1])
    >>> model.named_estimators_["svm"].C, int(model.feature_importances_.argmax())
    (10, 1)
    """

    def predict(self, X: Any) -> np.ndarray:
        """One score for each row of `X`, within the range of the training labels."""
        return self._outputs(X)[:, 0]


@public()
class EnsembleClassifier(ClassifierMixin, TableEstimator):
    """The ensemble for classes, joined by stacking or by a majority vote.

    Parameters
    ----------
    recipe : {"tuned", "classic"}, default="tuned"
        The scaling, the default members and their settings.
    members : list, optional
        Any of "svm", "forest", "boosting" and "xgboost", and any scikit-learn estimators or
        (name, estimator) pairs. By default, the recipe's.
    combine : {"stack", "vote"} or estimator, optional
        How the members are joined. An estimator is the stacker. By default, the recipe's way.
    member_params : dict, optional
        Changes to the members' settings, such as `{"svm__C": 10}`. `set_params(svm__C=10)` and
        grid searches write them here.
    n_jobs : int, optional
        Threads. None is one, and -1 is one for each core.
    random_state : int, RandomState or None, default=0
        The same seed gives the same model, whatever `n_jobs` is.
    class_weight : "balanced" or dict, optional
        The weight of each class, by its label. "balanced" gives all classes the same total weight.
    threshold : float or "f1", optional
        With two classes, predict `classes_[1]` from this probability up. A number can be changed
        without fitting again. With "f1", `fit` chooses it on held-out folds, for the best F1.
    min_precision : float, optional
        With two classes, let `fit` choose the threshold with the best recall for which the 95%
        interval of the precision, on held-out folds, lies above this. A `threshold` overrides it.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    threshold_ : float or None
        The threshold that `fit` chose or was given.
    named_estimators_ : Bunch
        The fitted members, by name. A model from `load` does not have them.
    final_estimator_ : estimator or None
        The fitted stacker, or None under a vote. A model from `load` does not have it.
    feature_importances_ : ndarray of shape (n_features,)
        How far shuffling each feature moves the output, as shares that sum to 1.
    n_features_in_ : int
        The number of columns of `X`.
    feature_names_in_ : ndarray of str
        Their names, if `X` had any.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).normal(size=(100, 2))
    >>> model = EnsembleClassifier(members=["svm"], class_weight="balanced", threshold="f1")
    >>> model.fit(X, np.where(X[:, 0] > 1, "rare", "common")).predict([[2, 0], [0, 0]]).tolist()
    ['rare', 'common']
    """

    def __init__(
        self,
        recipe: str = "tuned",
        *,
        members: Any = None,
        combine: Any = None,
        member_params: dict[str, Any] | None = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
        class_weight: Any = None,
        threshold: float | str | None = None,
        min_precision: float | None = None,
    ) -> None:
        super().__init__(
            recipe,
            members=members,
            combine=combine,
            member_params=member_params,
            n_jobs=n_jobs,
            random_state=random_state,
        )
        self.class_weight = class_weight
        self.threshold = threshold
        self.min_precision = min_precision

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each class's probability, in the order of `classes_`; under a vote, its share."""
        return self._outputs(X)

    def predict(self, X: Any) -> np.ndarray:
        """One label for each row of `X`."""
        chosen = chosen_classes(self._outputs(X), self._state().threshold)
        return self.classes_[chosen]
