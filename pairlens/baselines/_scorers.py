"""Scorers that need no labels. Each gives a cosine, from -1 to 1, and predicts without `fit`."""

from dataclasses import replace
from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin

from pairlens._models.cosines import Cosine, fitted_component
from pairlens._pickling import Pickled, public
from pairlens._runtime.errors import InputError
from pairlens._runtime.unfitted import UnfittedError
from pairlens.features._extractor import make_reader
from pairlens.features._own_vectors import VectorsPath
from pairlens.features._pairs import as_pairs


def _share(name: str, value: Any) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise InputError(f"{name} must be a share from 0 to 1, not {value!r}.")
    return float(value)


@public("pairlens.baselines")
class MeanVector(Pickled, RegressorMixin, BaseEstimator):
    """The cosine of the two texts' mean word vectors.

    Parameters
    ----------
    negation_weight : float, default=0.0
        The share of its score that a pair loses when one text negates what the other affirms.
    analyzer : str, default="builtin"
        The tokenizer and tagger, as for `PairFeatures`.
    vectors : path, optional
        Your own word vectors, as for `PairFeatures`.
    n_jobs : int, optional
        Threads. None is one, and -1 is one for each core.

    Examples
    --------
    >>> pair = [("I like it.", "I don't like it.")]
    >>> plain, wary = (MeanVector(negation_weight=w).predict(pair).item() for w in (0, 0.5))
    >>> round(wary / plain, 3)
    0.5
    """

    def __init__(
        self,
        *,
        negation_weight: float = 0.0,
        analyzer: str = "builtin",
        vectors: VectorsPath = None,
        n_jobs: int | None = None,
    ) -> None:
        self.negation_weight = negation_weight
        self.analyzer = analyzer
        self.vectors = vectors
        self.n_jobs = n_jobs

    def _method(self) -> str:
        return "mean"

    def _pairlens_model(self) -> Cosine:
        return Cosine(
            reader=make_reader(False, self.analyzer, self.vectors),
            method=self._method(),
            negation_weight=_share("negation_weight", self.negation_weight),
        )

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the settings and the pairs. The labels are not read."""
        self._pairlens_model()
        as_pairs(X)
        self.n_features_in_ = 2
        return self

    def predict(self, X: Any) -> np.ndarray:
        """One score for each pair; 0 if a text is blank."""
        return self._pairlens_model().outputs(X, self.n_jobs)[:, 0]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = tags.target_tags.required = False
        tags.input_tags.string = True
        return tags


@public("pairlens.baselines")
class TfIdf(MeanVector):
    """The cosine of the two texts' word counts, each weighted by the word's rarity.

    Rarity comes from the corpus of `vectors` if they record it, and otherwise from general English.

    Parameters
    ----------
    negation_weight : float, default=0.0
        The share of its score that a pair loses when one text negates what the other affirms.
    analyzer : str, default="builtin"
        The tokenizer and tagger, as for `PairFeatures`.
    vectors : path, optional
        Your own word vectors, as for `PairFeatures`.
    n_jobs : int, optional
        Threads. None is one, and -1 is one for each core.

    Examples
    --------
    >>> TfIdf().predict([("Dogs run.", "dogs run"), ("Dogs run.", "Taxes rose.")]).round(2).tolist()
    [1.0, 0.0]
    """

    def _method(self) -> str:
        return "tfidf"


@public("pairlens.baselines")
class Word2Sent(MeanVector):
    """Match words one to one, best first, and average their cosines (Wang 2018).

    Parameters
    ----------
    version : {1, 2}, default=2
        Version 2 matches rare words first.
    negation_weight : float, default=0.0
        The share of its score that a pair loses when one text negates what the other affirms.
    analyzer : str, default="builtin"
        The tokenizer and tagger, as for `PairFeatures`.
    vectors : path, optional
        Your own word vectors, as for `PairFeatures`.
    n_jobs : int, optional
        Threads. None is one, and -1 is one for each core.

    Examples
    --------
    >>> X = [("A dog runs.", "A dog is running."), ("A dog runs.", "Taxes rose again.")]
    >>> alike, unlike = Word2Sent().predict(X).tolist()
    >>> alike > unlike
    True
    """

    def __init__(
        self,
        *,
        version: int = 2,
        negation_weight: float = 0.0,
        analyzer: str = "builtin",
        vectors: VectorsPath = None,
        n_jobs: int | None = None,
    ) -> None:
        super().__init__(
            negation_weight=negation_weight, analyzer=analyzer, vectors=vectors, n_jobs=n_jobs
        )
        self.version = version

    def _method(self) -> str:
        if self.version not in (1, 2):
            raise InputError(f"Word2Sent's version is 1 or 2, not {self.version!r}.")
        return f"word2sent-v{self.version}"


@public("pairlens.baselines")
class SIF(MeanVector):
    """The cosine of frequency-weighted means, less their common component (Arora et al. 2017).

    Parameters
    ----------
    sigma : float, default=1.0
        The share of the common component that is removed (Wang 2018).
    component : {"background", "fit"}, default="background"
        Take it from a background corpus, or find it in the texts given to `fit`. Give those by
        the thousand: in a few texts, what they have in common is their meaning.
    negation_weight : float, default=0.0
        The share of its score that a pair loses when one text negates what the other affirms.
    analyzer : str, default="builtin"
        The tokenizer and tagger, as for `PairFeatures`.
    vectors : path, optional
        Your own word vectors, as for `PairFeatures`.
    n_jobs : int, optional
        Threads. None is one, and -1 is one for each core.

    Attributes
    ----------
    component_ : ndarray
        With `component="fit"`, the common component that `fit` found.

    Examples
    --------
    >>> X = [("A dog runs.", "A dog is running."), ("A dog runs.", "Taxes rose again.")]
    >>> (SIF().predict(X) > 0.5).tolist()
    [True, False]
    """

    def __init__(
        self,
        *,
        sigma: float = 1.0,
        component: str = "background",
        negation_weight: float = 0.0,
        analyzer: str = "builtin",
        vectors: VectorsPath = None,
        n_jobs: int | None = None,
    ) -> None:
        super().__init__(
            negation_weight=negation_weight, analyzer=analyzer, vectors=vectors, n_jobs=n_jobs
        )
        self.sigma = sigma
        self.component = component

    def _method(self) -> str:
        if self.component not in ("background", "fit"):
            raise InputError(f"component must be 'background' or 'fit', not {self.component!r}.")
        return "sif"

    def _pairlens_model(self) -> Cosine:
        scorer = replace(super()._pairlens_model(), sigma=_share("sigma", self.sigma))
        if self.component == "background":
            return scorer
        if not hasattr(self, "component_"):
            raise UnfittedError("With component='fit', call fit first.")
        return replace(scorer, component=tuple(self.component_.tolist()))

    def fit(self, X: Any, y: Any = None) -> Self:
        """With `component="fit"`, find the common component of the texts."""
        pairs = as_pairs(X)
        if self.component == "fit":
            if not pairs:
                raise InputError("Finding a common component needs some texts.")
            self.component_ = fitted_component(super()._pairlens_model().reader, pairs)
        return super().fit(pairs)
