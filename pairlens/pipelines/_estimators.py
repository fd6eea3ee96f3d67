"""The scikit-learn estimators for pairs of texts: features, and then the ensemble."""

import copy
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin

from pairlens._models.description import pack_model, unpack_model
from pairlens._models.evidence import with_evidence_only
from pairlens._models.loading import as_model
from pairlens._models.model import Model
from pairlens._models.predictor import Passages, Predictor, check_passages, check_rules, inputs_of
from pairlens._pickling import public
from pairlens._runtime.errors import InputError
from pairlens._runtime.field_names import Fields
from pairlens.ensemble._base import BaseEnsemble
from pairlens.ensemble._fitted import Inputs, join
from pairlens.ensemble._tables import as_table, column_names, unnamed
from pairlens.ensemble._thresholds import matching_rows
from pairlens.features._costs import Costs
from pairlens.features._extractor import Extractor, make_extractor, make_reader
from pairlens.features._own_vectors import VectorsPath
from pairlens.features._pairs import Chunk, as_pairs, map_chunks
from pairlens.features._records.extractor import RecordExtractor, field_kinds
from pairlens.features._registry import Selection
from pairlens.features._word_keys import key_origins


def checked_rows(
    X: Any, extractor: Extractor | None, prior: Model | None = None
) -> tuple[Any, list[str]]:
    """The pairs or the precomputed table, and the names of the features."""
    if extractor:
        if prior and prior.reads_answers and not extractor.fields:
            return as_pairs(X, answers=True), extractor.names
        return extractor.pairs(X), extractor.names
    table = as_table(X)
    return table, column_names(X) or unnamed(table.shape[1])


def extract_inputs(
    rows: Any,
    extractor: Extractor | None,
    keys: bool,
    prior: Model | None,
    n_jobs: int | None,
    costs: Costs | None = None,
) -> Inputs:
    """The ensemble's inputs for `checked_rows`. `costs` records the times, on one thread."""
    if extractor is None:
        return Inputs(rows)

    def extract(chunk: Chunk) -> Inputs:
        if costs:
            batch, table = costs.extract(extractor, chunk)
        else:
            table = extractor.table(batch := extractor.batch(chunk), chunk)
        inputs = inputs_of(batch, table, chunk, keys, prior)
        return inputs._replace(origins=key_origins(batch)) if keys else inputs

    return join(map_chunks(extract, rows, None if costs else n_jobs, "Extracting features"))


class PairEstimator(BaseEnsemble):
    """What the regressor and the classifier share."""

    def __init__(
        self,
        features: Selection = "full",
        *,
        fields: Fields = None,
        recipe: str = "tuned",
        members: Any = None,
        combine: Any = None,
        member_params: dict[str, Any] | None = None,
        prior: Any = None,
        rules: Mapping[str, Any] | None = None,
        passages: Passages = False,
        symmetric: bool = False,
        analyzer: str = "builtin",
        vectors: VectorsPath = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.features = features
        self.fields = fields
        self.recipe = recipe
        self.members = members
        self.combine = combine
        self.member_params = member_params
        self.prior = prior
        self.rules = rules
        self.passages = passages
        self.symmetric = symmetric
        self.analyzer = analyzer
        self.vectors = vectors
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Extract the features and fit the ensemble.

        Parameters
        ----------
        X : list of pairs, array, or pandas or Polars table with two columns
            With `features="precomputed"`, a table of numbers. With `fields`, pairs of records.
            With `features="grading"`, a row is a reference or a list of them, an answer, and
            perhaps a question.
        y : one label for each row
        sample_weight : one weight for each row, optional
            Only their proportions matter.
        groups : one value for each row, optional
            Rows of one group stay together in the folds that stacking uses.

        Returns
        -------
        self
        """
        X = list(X) if isinstance(X, Iterator) else X
        plan, (extractor, prior) = self._plan(), self._sources(X)
        rows, names = checked_rows(X, extractor, prior)
        labels = self._labels(y, len(rows), sample_weight, groups, fewest=2)
        rules = check_rules(self.rules, labels.classes)
        passages = check_passages(self.passages, labels.classes, extractor)
        if extractor and passages == "evidence":
            rows = with_evidence_only(rows, extractor, self.n_jobs)
        inputs = extract_inputs(rows, extractor, plan.reads_keys, prior, self.n_jobs)
        self._learn(plan, inputs, labels, names)
        if isinstance(extractor, RecordExtractor):
            extractor = extractor.with_precedents(rows, matching_rows(labels))
        return self._adopt(Predictor.of(self._learnt, extractor, prior, rules, passages))

    def predict(self, X: Any) -> np.ndarray:
        """One score or label for each row of `X`."""
        model = self._pairlens_model()
        return model.decide(model.outputs(X, self.n_jobs))

    def _reads_texts(self) -> bool:
        return not (isinstance(self.features, str) and self.features == "precomputed")

    def _sources(self, X: Any) -> tuple[Extractor | None, Model | None]:
        """Where the ensemble's inputs come from: the features, and the prior."""
        prior = None if self.prior is None else as_model(self.prior)
        if prior and not (self._reads_texts() and prior.reader):
            raise InputError("A prior scores texts, so it cannot go with precomputed features.")
        if self.fields is not None:
            return self._record_extractor(X, prior), prior
        if prior and prior.fields:
            raise InputError("The prior compares records. Give this model the same fields.")
        if self._reads_texts():
            return make_extractor(self.features, self.symmetric, self.analyzer, self.vectors), prior
        if self.rules:
            raise InputError("rules look at texts, so they cannot go with precomputed features.")
        return None, None

    def _record_extractor(self, X: Any, prior: Model | None) -> RecordExtractor:
        if self.passages or not self._reads_texts():
            raise InputError("fields cannot go with passages, or with precomputed features.")
        reader = make_reader(self.symmetric, self.analyzer, self.vectors)
        extractor = RecordExtractor.of(field_kinds(self.fields, X), self.features, reader)
        if prior and list(prior.fields) not in ([], list(extractor.fields)):
            raise InputError(f"The prior has the fields {', '.join(prior.fields)}. Use the same.")
        return extractor.learnt_from(extractor.pairs(X))

    def __sklearn_clone__(self) -> Self:
        """The clone has its own copy of the prior, which is still fitted."""
        cloned = super().__sklearn_clone__()
        cloned.prior = copy.deepcopy(self.prior)
        return cloned

    def _adopt(self, predictor: Predictor) -> Self:
        self._keep(predictor.learnt())
        names = predictor.feature_names
        self._fitted, self.feature_names_ = predictor, np.array(names, dtype=object)
        self.n_features_in_ = 2 if predictor.reader else len(names)
        self.fields_ = predictor.fields or None
        self.__dict__.pop("feature_names_in_", None)
        if not predictor.reader and names != unnamed(len(names)):
            self.feature_names_in_ = self.feature_names_
        return self

    def _pairlens_model(self) -> Predictor:
        threshold = self._state().threshold
        is_same = threshold == self._fitted.threshold
        return self._fitted if is_same else replace(self._fitted, threshold=threshold)

    def _plain_attributes(self) -> dict[str, Any]:
        attributes = super()._plain_attributes()
        if hasattr(self, "_fitted"):
            attributes["_fitted"] = pack_model(self._fitted)
            del attributes["_learnt"]  # which is a part of that model
        if isinstance(self.prior, Model):  # as `load` leaves it
            attributes |= {"prior": None, "_prior": pack_model(self.prior)}
        return attributes

    def _restore(self, attributes: dict[str, Any]) -> None:
        if "_prior" in attributes:
            attributes["prior"] = unpack_model(attributes.pop("_prior"))
        super()._restore(attributes)
        if "_fitted" in attributes:
            self._adopt(unpack_model(attributes["_fitted"]))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = self._reads_texts()
        return tags


@public()
class SimilarityRegressor(RegressorMixin, PairEstimator):
    """Learn to score how alike two texts are. Scores stay within the range of the labels.

    Parameters
    ----------
    features : str, Feature, or a list of them, default="full"
        As for `PairFeatures`; or "precomputed", to take a table of numbers in place of texts.
    fields : "all", list of str, or dict, optional
        Compare records in place of texts, as for `PairFeatures`. `fit` also learns from the
        records how rare each word is.
    recipe : {"tuned", "classic"}, default="tuned"
        The scaling, the default members and their settings.
    members : list, optional
        Any of "svm", "forest", "boosting" and "xgboost", the member "words", and any
        scikit-learn estimators or (name, estimator) pairs. By default, the recipe's.
    combine : {"stack", "vote"} or estimator, optional
        How the members are joined. An estimator is the stacker. By default, the recipe's way.
    member_params : dict, optional
        Changes to the members' settings, such as `{"svm__C": 10}`. `set_params(svm__C=10)` and
        grid searches write them here.
    n_jobs : int, optional
        Threads. None is one, and -1 is one for each core.
    random_state : int, RandomState or None, default=0
        The same seed gives the same model, whatever `n_jobs` is.
    prior : fitted estimator, path or shipped model's name, optional
        A model to build on, when labels are few. Its output joins the features and the members,
        and a saved file carries it inside.
    rules : dict, optional
        Fixed answers for two "identical" texts and for a pair with a "blank" one.
    passages : bool, default=False
        Score texts of over 1,000 characters sentence by sentence, which takes linear time.
    symmetric : bool, default=False
        Put each pair in a canonical order first, so that swapping its texts changes nothing.
    analyzer : str, default="builtin"
        The tagger and parser, as for `PairFeatures`.
    vectors : path, optional
        Your own word vectors, as for `PairFeatures`.

    Attributes
    ----------
    feature_names_ : ndarray of str
        The features that the model uses, in the order of `feature_importances_`.
    fields_ : dict or None
        The kind of each field, as it was given or inferred.
    named_estimators_ : Bunch
        The fitted members, by name. A model from `load` does not have them.
    final_estimator_ : estimator or None
        The fitted stacker, or None under a vote. A model from `load` does not have it.
    feature_importances_ : ndarray of shape (n_features,)
        How far shuffling each feature moves the output, as shares that sum to 1.

    Examples
    --------
    >>> X = [("A dog runs.", "A dog is running."), ("A dog runs.", "Taxes rose again.")] * 10
    >>> model = SimilarityRegressor("classic", recipe="classic").fit(X, [5, 0] * 10)
    >>> model.predict([("A cat sleeps.", "A cat is sleeping.")]) > 4
    array([ True])
    """


@public()
class PairClassifier(ClassifierMixin, PairEstimator):
    """Learn how two texts relate: duplicate or not, entailment, or any other classes.

    Parameters
    ----------
    features : str, Feature, or a list of them, default="full"
        As for `PairFeatures`; or "precomputed", to take a table of numbers in place of texts.
    fields : "all", list of str, or dict, optional
        Compare records in place of texts, as for `PairFeatures`. `fit` also learns from the
        records how rare each word is.
    recipe : {"tuned", "classic"}, default="tuned"
        The scaling, the default members and their settings.
    members : list, optional
        Any of "svm", "forest", "boosting" and "xgboost", the member "words", and any
        scikit-learn estimators or (name, estimator) pairs. By default, the recipe's.
    combine : {"stack", "vote"} or estimator, optional
        How the members are joined. An estimator is the stacker. By default, the recipe's way.
    member_params : dict, optional
        Changes to the members' settings, such as `{"svm__C": 10}`. `set_params(svm__C=10)` and
        grid searches write them here.
    n_jobs : int, optional
        Threads. None is one, and -1 is one for each core.
    random_state : int, RandomState or None, default=0
        The same seed gives the same model, whatever `n_jobs` is.
    prior : fitted estimator, path or shipped model's name, optional
        A model to build on, when labels are few. Its output joins the features and the members,
        and a saved file carries it inside.
    rules : dict, optional
        Fixed answers for two "identical" texts and for a pair with a "blank" one.
    passages : bool or "evidence", default=False
        True scores texts of over 1,000 characters sentence by sentence, which takes linear time.
        "evidence" judges each sentence of b against the few sentences of a that bear on it, and
        needs a class named "entailment".
    symmetric : bool, default=False
        Put each pair in a canonical order first, so that swapping its texts changes nothing.
    analyzer : str, default="builtin"
        The tagger and parser, as for `PairFeatures`.
    vectors : path, optional
        Your own word vectors, as for `PairFeatures`.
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
    feature_names_ : ndarray of str
        The features that the model uses, in the order of `feature_importances_`.
    fields_ : dict or None
        The kind of each field, as it was given or inferred.
    named_estimators_ : Bunch
        The fitted members, by name. A model from `load` does not have them.
    final_estimator_ : estimator or None
        The fitted stacker, or None under a vote. A model from `load` does not have it.
    feature_importances_ : ndarray of shape (n_features,)
        How far shuffling each feature moves the output, as shares that sum to 1.

    Examples
    --------
    >>> X = [("A dog runs.", "A dog is running."), ("A dog runs.", "Taxes rose again.")] * 10
    >>> model = PairClassifier("classic", recipe="classic").fit(X, ["same", "other"] * 10)
    >>> model.predict([("A cat sleeps.", "A cat is sleeping.")]).tolist()
    ['same']
    """

    def __init__(
        self,
        features: Selection = "full",
        *,
        fields: Fields = None,
        recipe: str = "tuned",
        members: Any = None,
        combine: Any = None,
        member_params: dict[str, Any] | None = None,
        prior: Any = None,
        rules: Mapping[str, Any] | None = None,
        passages: Passages = False,
        symmetric: bool = False,
        analyzer: str = "builtin",
        vectors: VectorsPath = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
        class_weight: Any = None,
        threshold: float | str | None = None,
        min_precision: float | None = None,
    ) -> None:
        super().__init__(
            features,
            fields=fields,
            recipe=recipe,
            members=members,
            combine=combine,
            member_params=member_params,
            prior=prior,
            rules=rules,
            passages=passages,
            symmetric=symmetric,
            analyzer=analyzer,
            vectors=vectors,
            n_jobs=n_jobs,
            random_state=random_state,
        )
        self.class_weight = class_weight
        self.threshold = threshold
        self.min_precision = min_precision

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each class's probability, in the order of `classes_`; under a vote, its share."""
        return self._pairlens_model().outputs(X, self.n_jobs)
