"""Turn a scorer's cosine into the scale of the labels."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVR

from pairlens._pickling import Pickled, public
from pairlens._runtime.errors import InputError
from pairlens._runtime.unfitted import UnfittedError
from pairlens.baselines._scorers import SIF
from pairlens.features._pairs import as_pairs


@public("pairlens.baselines")
class SVMScorePredictor(Pickled, RegressorMixin, BaseEstimator):
    """A support vector regression from a scorer's one number to the labels (Wang 2018).

    Parameters
    ----------
    scorer : estimator, optional
        What gives each pair its one number. By default, `SIF()`.
    C, epsilon : float, default=1.0 and 0.1
        As for scikit-learn's `SVR`, whose kernel is the RBF.

    Attributes
    ----------
    scorer_ : estimator
        The fitted copy of the scorer.

    Examples
    --------
    >>> X = [("A dog runs.", "A dog is running."), ("A dog runs.", "Taxes rose again.")] * 5
    >>> SVMScorePredictor().fit(X, [5, 1] * 5).predict(X[:2]).round().tolist()
    [5.0, 1.0]
    """

    def __init__(self, scorer: Any = None, *, C: float = 1.0, epsilon: float = 0.1) -> None:
        self.scorer = scorer
        self.C = C
        self.epsilon = epsilon

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the scorer, if it learns anything, and then the SVM."""
        pairs = as_pairs(X)
        if self.scorer is not None and not hasattr(self.scorer, "predict"):
            raise InputError(f"scorer must be an estimator, such as SIF(); not {self.scorer!r}.")
        self.scorer_ = (SIF() if self.scorer is None else clone(self.scorer)).fit(pairs, y)
        scores = self.scorer_.predict(pairs)[:, None]
        scaler = MinMaxScaler(clip=True)
        try:
            svm = SVR(C=self.C, epsilon=self.epsilon).fit(
                scaler.fit_transform(scores), y, sample_weight
            )
        except ValueError as error:
            raise InputError(f"Give a score for each pair, and sound settings: {error}") from None
        self._svm = make_pipeline(scaler, svm)
        self._label_range = np.quantile(np.asarray(y, float), [0, 1])
        self.n_features_in_ = 2
        return self

    def predict(self, X: Any) -> np.ndarray:
        """One score for each pair, within the range of the labels."""
        if not hasattr(self, "_svm"):
            raise UnfittedError("This SVMScorePredictor is not fitted. Call fit first.")
        scores = self.scorer_.predict(X)
        return (
            np.clip(self._svm.predict(scores[:, None]), *self._label_range)
            if len(scores)
            else scores
        )
