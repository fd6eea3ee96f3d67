"""A model's output as a column, for a scikit-learn pipeline."""

import copy
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from pairlens._models.cosines import METHODS
from pairlens._models.description import pack_model, unpack_model
from pairlens._models.loading import SHIPPED, as_model
from pairlens._models.model import Model
from pairlens._pickling import Pickled, public
from pairlens._runtime.parallel import worker_count


@public()
class PairScores(Pickled, TransformerMixin, BaseEstimator):
    """Turn pairs into a model's score, or into its probability of each class.

    The model is used as it is and never refitted, also when the pipeline is cloned. So it must
    have learnt from other pairs than those that the pipeline is fitted or scored on.

    Parameters
    ----------
    model : fitted estimator, path or str, default="similarity"
        Your own model, a model file, or the name of a shipped model or of a cosine such as "sif".
    n_jobs : int, optional
        Threads. None is one, and -1 is one for each core.

    Examples
    --------
    >>> scores = PairScores("similarity")
    >>> scores.fit_transform([("A dog runs.", "A dog runs.")]).tolist()
    [[5.0]]
    >>> scores.get_feature_names_out().tolist()
    ['similarity']
    """

    def __init__(self, model: Any = "similarity", *, n_jobs: int | None = None) -> None:
        self.model = model
        self.n_jobs = n_jobs

    def _model(self) -> Model:
        return self._fitted if hasattr(self, "_fitted") else as_model(self.model)

    def _family(self) -> str:
        """A shipped model's or a cosine's name. Any other model's output is just "score"."""
        is_named = isinstance(self.model, str) and self.model in (*SHIPPED, *METHODS)
        return self.model if is_named else "score"

    def fit(self, X: Any, y: Any = None) -> Self:
        """Open the model. From now on a pickle holds the model itself, and not only its name.

        Parameters
        ----------
        X, y : ignored

        Returns
        -------
        self
        """
        worker_count(self.n_jobs)
        self._fitted: Model = as_model(self.model)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Score the pairs.

        Parameters
        ----------
        X : list of pairs, array, or pandas or Polars table with two columns

        Returns
        -------
        ndarray of shape (n_pairs, 1) or (n_pairs, n_classes)
        """
        return self._model().outputs(X, self.n_jobs)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name the columns: by the model, and for a classifier also by the class.

        Parameters
        ----------
        input_features : ignored

        Returns
        -------
        ndarray of str
        """
        model, name = self._model(), self._family()
        if model.classes is None:
            return np.array([name], dtype=object)
        return np.array([f"{name}_{label}" for label in model.classes.tolist()], dtype=object)

    def __sklearn_clone__(self) -> Self:
        """The clone has its own copy of the model, which is still fitted."""
        cloned = super().__sklearn_clone__()
        cloned.model = copy.deepcopy(self.model)
        return cloned

    def _plain_attributes(self) -> dict[str, Any]:
        attributes = super()._plain_attributes()
        if hasattr(self, "_fitted"):
            attributes["_fitted"] = pack_model(self._fitted)
        return attributes

    def _restore(self, attributes: dict[str, Any]) -> None:
        if "_fitted" in attributes:
            attributes["_fitted"] = unpack_model(attributes["_fitted"])
        super()._restore(attributes)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = True
        tags.transformer_tags.preserves_dtype = []
        return tags
