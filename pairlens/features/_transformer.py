"""The features as a scikit-learn transformer."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from pairlens._migrations.bridges import announce, bridge_from
from pairlens._pickling import Pickled, public
from pairlens._runtime.errors import PairlensError
from pairlens._runtime.field_names import Fields, wanted_fields
from pairlens._runtime.parallel import worker_count
from pairlens._runtime.unfitted import UnfittedError
from pairlens._runtime.version import __version__
from pairlens.features._extractor import Extractor, make_reader
from pairlens.features._own_vectors import VectorsPath
from pairlens.features._records.extractor import RECORD_SETS, RecordExtractor, field_kinds
from pairlens.features._registry import SETS, Selection, select


@public()
class PairFeatures(Pickled, TransformerMixin, BaseEstimator):
    """Turn pairs of texts, or pairs of records, into a dense float32 table of features.

    It learns nothing but the kinds of fields, so extracting before splitting the data cannot leak.

    Parameters
    ----------
    features : str, Feature, or a list of them, default="classic"
        Sets ("classic", "full"), families, single features and your own `Feature`s. The columns
        follow this order, each once. With `fields`, these features read each whole record as one
        text, and both sets stand for the families `alignment` and `embedding`.
    fields : "all", list of str, or dict, optional
        Compare records in place of texts. Each field gets a block of columns, named
        `<field>__<feature>`, and whole records get the block `all_fields`. A dict gives each
        field's kind: "text", "name", "code", "number" or "date". Otherwise `fit` infers the kinds.
        "all" takes every field but the keys of rows.
    symmetric : bool, default=False
        Put each pair in a canonical order first, so that swapping its texts changes nothing.
    analyzer : str, default="builtin"
        "builtin", "spacy", "spacy:NAME", "stanza" or "stanza:DIR". "spacy-2" is "spacy" too.
    vectors : str or path, optional
        Your own word vectors: GloVe, word2vec, fastText's .vec, or what `train_vectors` wrote.
    n_jobs : int, optional
        Threads. None is one, and -1 is one for each core.

    Attributes
    ----------
    feature_names_ : ndarray of str
        The names of the columns.
    fields_ : dict or None
        The kind of each field, as it was given or inferred.
    n_features_in_ : int
        Always 2: the two texts or records of a pair.

    Examples
    --------
    >>> features = PairFeatures(["length", "word_1gram"])
    >>> features.fit_transform([("A man sings.", "A man.")]).tolist()[0][:2]
    [3.0, 2.0]
    >>> features.get_feature_names_out().tolist()
    ['length_a', 'length_b', 'length_difference', 'word_1gram']

    >>> X = {"left_model": ["KX-208"], "right_model": ["kx208"], "price_a": [5], "price_b": [None]}
    >>> features = PairFeatures(fields="all").fit(X)
    >>> features.fields_
    {'model': 'code', 'price': 'number'}
    >>> row = dict(zip(features.feature_names_, features.transform(X)[0].tolist()))
    >>> row["model__equal"], row["price__missing_b"]
    (1.0, 1.0)
    """

    def __init__(
        self,
        features: Selection = "classic",
        *,
        fields: Fields = None,
        symmetric: bool = False,
        analyzer: str = "builtin",
        vectors: VectorsPath = None,
        n_jobs: int | None = None,
    ) -> None:
        self.features = features
        self.fields = fields
        self.symmetric = symmetric
        self.analyzer = analyzer
        self.vectors = vectors
        self.n_jobs = n_jobs

    def _extractor(self) -> Extractor:
        """Sets keep the features that they had when it was fitted or pickled."""
        reader = make_reader(self.symmetric, self.analyzer, self.vectors)
        bridge, groups = bridge_from(getattr(self, "_release", __version__)), {}
        if bridge:
            groups = {name: [name] for names in bridge.families.values() for name in names}
            groups |= bridge.families
        if self.fields is None:
            features = select(self.features, groups | getattr(self, "_sets", SETS))
            return Extractor(features, bridge=bridge, **vars(reader))
        groups |= getattr(self, "_record_sets", RECORD_SETS)
        return replace(
            RecordExtractor.of(self._kinds(), self.features, reader, groups), bridge=bridge
        )

    def _kinds(self) -> dict[str, str]:
        wanted = wanted_fields(self.fields)
        if self.__dict__.get("_wanted") == wanted and self.fields_:
            return self.fields_
        if wanted.takes_all or None in wanted.kinds.values():
            raise UnfittedError(
                "The kinds of the fields are not known yet. Call fit first, or give them: "
                "fields={'title': 'text', 'price': 'number'}."
            )
        return {name: str(kind) for name, kind in wanted.kinds.items()}

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the settings and the pairs, and record the columns.

        Parameters
        ----------
        X : list of pairs, array, or pandas or Polars table with two columns
            With `fields`: a table with paired columns, such as `left_title` and `right_title`,
            `ltable_title` and `rtable_title`, `title_1` and `title_2`, or `title_a` and `title_b`;
            or a list of pairs of dicts.
        y : ignored

        Returns
        -------
        self
        """
        worker_count(self.n_jobs)
        X = list(X) if isinstance(X, Iterator) else X
        self.fields_: dict[str, str] | None = None
        if self.fields is not None:
            self.fields_ = field_kinds(self.fields, X)
            self._wanted = tuple(wanted_fields(self.fields))
        self._sets, self._record_sets, self._release = SETS, RECORD_SETS, __version__
        self._extractor().pairs(X)
        self.n_features_in_, self.feature_names_ = 2, self.get_feature_names_out()
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Compute the features.

        Parameters
        ----------
        X : pairs, as for `fit`

        Returns
        -------
        ndarray of shape (n_pairs, n_features)
        """
        extractor = self._extractor()
        return extractor.extract(extractor.pairs(X), self.n_jobs)

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        """`fit`, then `transform`.

        Parameters
        ----------
        X : pairs, as for `fit`, or an iterator of them
        y : ignored

        Returns
        -------
        ndarray of shape (n_pairs, n_features)
        """
        X = list(X) if isinstance(X, Iterator) else X
        extractor = self.fit(X)._extractor()
        return extractor.extract(extractor.pairs(X), self.n_jobs)

    def _plain_attributes(self) -> dict[str, Any]:
        """It transforms without `fit`, so even an unfitted pickle must keep its columns."""
        today = {"_sets": SETS, "_record_sets": RECORD_SETS, "_release": __version__}
        return today | super()._plain_attributes()

    def _restore(self, attributes: dict[str, Any]) -> None:
        super()._restore(attributes)
        if bridge_from(self._release):
            with suppress(PairlensError):  # a wrong parameter is refused when it is used
                if self._extractor().bridged:
                    announce(self._release)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name the columns.

        Parameters
        ----------
        input_features : ignored

        Returns
        -------
        ndarray of str
        """
        return np.array(self._extractor().names, dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = True
        tags.transformer_tags.preserves_dtype = []
        return tags
