"""The neural baselines as scikit-learn estimators."""

from collections.abc import Sequence
from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.model_selection import GroupShuffleSplit

from pairlens._models.description import pack_model, unpack_model
from pairlens._models.networks import (
    ARCHITECTURES,
    GRADES,
    SETTINGS,
    Network,
    Sentences,
    layer_shapes,
    sentences_of,
)
from pairlens._pickling import Pickled, public
from pairlens._runtime.arrays import Ragged, concatenate, offsets_of
from pairlens._runtime.checks import as_count
from pairlens._runtime.errors import InputError, InputTypeError, MissingExtraError
from pairlens._runtime.unfitted import UnfittedError
from pairlens.ensemble._class_names import class_numbers
from pairlens.ensemble._fitted import training_card
from pairlens.ensemble._folds import as_seed
from pairlens.ensemble._labels import Labels, as_column, as_labels, as_scores
from pairlens.features._extractor import Reader, make_reader
from pairlens.features._own_vectors import VectorsPath
from pairlens.features._pairs import Chunk, Pair, as_pairs, map_chunks

_LARGEST_SIZE = 4096  # twice the thesis's; far more is a slip, and would exhaust the memory


class NeuralEstimator(Pickled, BaseEstimator):
    """What the regressor and the classifier share."""

    def __init__(
        self,
        architecture: str = "bilstm",
        *,
        size: int | None = None,
        encoder: Any = None,
        optimizer: str = "adam",
        learning_rate: float | None = None,
        dropout: float = 0.2,
        batch_size: int = 64,
        max_epochs: int = 20,
        patience: int = 3,
        validation_fraction: float = 0.1,
        symmetric: bool = False,
        analyzer: str = "builtin",
        vectors: VectorsPath = None,
        device: str | None = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.architecture = architecture
        self.size = size
        self.encoder = encoder
        self.optimizer = optimizer
        self.learning_rate = learning_rate
        self.dropout = dropout
        self.batch_size = batch_size
        self.max_epochs = max_epochs
        self.patience = patience
        self.validation_fraction = validation_fraction
        self.symmetric = symmetric
        self.analyzer = analyzer
        self.vectors = vectors
        self.device = device
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        groups: Any = None,
        *,
        X_val: Any = None,
        y_val: Any = None,
    ) -> Self:
        """Train until the error on the validation pairs stops falling.

        Those are `X_val` and `y_val`, or else `validation_fraction` of the rows, with each of
        `groups` kept whole.
        """
        try:
            from pairlens.baselines._neural.training import Lessons, train
        except ModuleNotFoundError:
            raise MissingExtraError.of("Training a neural baseline", "neural") from None

        settings, seed, frozen = self._settings(), as_seed(self.random_state), self._frozen()
        reader = make_reader(self.symmetric, self.analyzer, self.vectors)
        if frozen and (reader.vectors, reader.analyzer) != (
            frozen.reader.vectors,
            frozen.reader.analyzer,
        ):
            raise InputError("Give the vectors and the analyzer that the encoder was trained with.")
        pairs = as_pairs(X)
        labels = as_labels(y, len(pairs), sample_weight, groups, classifies=is_classifier(self))
        target = labels.target
        weights = np.ones(len(pairs)) if labels.weights is None else labels.weights
        usual, low, high = _summary(labels, weights)
        if X_val is None and y_val is None:
            training, validation = _hold_out(labels, self.validation_fraction, seed)
        else:
            more = as_pairs(X_val)
            training, validation = labels.used, len(pairs) + np.arange(len(more))
            target = np.append(target, _validation_target(y_val, len(more), labels.classes))
            pairs, weights = pairs + more, np.append(weights, np.ones(len(more)))
        if labels.classes is None:
            target = (target - low) / ((high - low) or 1) * (GRADES - 1)

        inputs = _read(reader, frozen, pairs, self.n_jobs)
        size = frozen.size if frozen else self.size or ARCHITECTURES[self.architecture].size
        n_classes = 0 if labels.classes is None else len(labels.classes)
        shapes = layer_shapes(self.architecture, reader.word_width(), size, n_classes)
        lessons = Lessons(inputs, target, weights, training, validation)
        layers, self.history_ = train(lessons, shapes, settings, seed)
        card = training_card(len(training))
        network = Network(
            reader=reader,
            method=self.architecture,
            size=int(size),
            layers=(*(frozen.layers[:-2] if frozen else ()), *layers),
            classes=labels.classes,
            label_range=(low, high),
            usual=usual,
            settings={name: settings[name] for name in SETTINGS} | {"random_state": seed},
            card=card | {"epochs": len(self.history_), "frozen_encoder": frozen is not None},
        )
        return self._adopt(network)

    def _settings(self) -> dict[str, Any]:
        """The parameters, checked, with numbers as JSON holds them."""
        given = self.get_params(deep=False)
        for name, known in (("architecture", [*ARCHITECTURES]), ("optimizer", ["adam", "sgd"])):
            if given[name] not in known:
                raise InputError(f"There is no {name} {given[name]!r}. Use {', '.join(known)}.")
        for name in ("batch_size", "max_epochs", "patience"):
            given[name] = as_count(name, given[name])
        if self.size is not None:
            as_count("size", self.size, most=_LARGEST_SIZE)
        rate = ["learning_rate"] * (self.learning_rate is not None)
        for name in ("dropout", "validation_fraction", *rate):
            value = given[name]
            may_be_0 = name == "dropout" and value == 0
            if not isinstance(value, Real) or not (0 < float(value) < 1 or may_be_0):
                raise InputError(f"{name} must lie between 0 and 1, not {value!r}.")
            given[name] = float(value)
        return given

    def _frozen(self) -> Network | None:
        if self.encoder is None:
            return None
        network = (
            self.encoder._pairlens_model() if hasattr(self.encoder, "_pairlens_model") else None
        )
        if not isinstance(network, Network):
            raise InputTypeError(
                "The encoder must be a trained neural baseline. In Python, open its file with "
                "pairlens.load."
            )
        if network.method != self.architecture or self.size not in (None, network.size):
            raise InputError(
                f"The encoder is a {network.method} of size {network.size}. Ask for the same."
            )
        return network

    def _adopt(self, network: Network) -> Self:
        self._network, self.n_features_in_ = network, 2
        if network.classes is not None:
            self.classes_ = network.classes
        return self

    def _pairlens_model(self) -> Network:
        if not hasattr(self, "_network"):
            raise UnfittedError(f"This {type(self).__name__} is not fitted. Call fit first.")
        return self._network

    def _plain_attributes(self) -> dict[str, Any]:
        attributes = super()._plain_attributes()
        if hasattr(self, "_network"):
            attributes["_network"] = pack_model(self._network)
        return attributes

    def _restore(self, attributes: dict[str, Any]) -> None:
        super()._restore(attributes)
        if "_network" in attributes:
            self._adopt(unpack_model(attributes["_network"]))

    def __sklearn_clone__(self) -> Self:
        """The encoder stays fitted, as a `FrozenEstimator` would."""
        cloned = super().__sklearn_clone__()
        cloned.encoder = self.encoder
        return cloned

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        return tags


@public("pairlens.baselines")
class NeuralRegressor(RegressorMixin, NeuralEstimator):
    """Learn relatedness with a sentence encoder over fixed word vectors (Babu 2018).

    Training needs the extra `neural`. Predicting does not.

    Parameters
    ----------
    architecture : {"bilstm", "hierarchical-cnn", "cnn"}, default="bilstm"
        The sentence encoder.
    size : int, optional
        Units in each direction, or filters in each layer. By default 256, 128 and 300.
    encoder : NeuralClassifier or NeuralRegressor, optional
        A fitted model of the same architecture. Its encoder is kept, frozen, and only a new head is
        trained. In a grid of parameters, wrap it in scikit-learn's `FrozenEstimator`.
    optimizer : {"adam", "sgd"}, default="adam"
        The rule that updates the weights.
    learning_rate : float, optional
        By default 0.001 for Adam and 0.1 for SGD. Each epoch that is no better halves it.
    dropout : float, default=0.2
        The share dropped of the word vectors and of the head's hidden layer.
    batch_size, max_epochs : int, default=64 and 20
        The pairs in one update, and the most passes over the data.
    patience : int, default=3
        Stop after this many epochs in a row that are no better. The best epoch is kept.
    validation_fraction : float, default=0.1
        The share of rows held out to judge the epochs, unless `fit` is given `X_val`.
    symmetric, analyzer, vectors, n_jobs
        As for `PairFeatures`.
    device : str, optional
        Where PyTorch trains. By default a GPU, when there is one.
    random_state : int, RandomState or None, default=0
        On a CPU, the same seed and `n_jobs` give the same model.

    Attributes
    ----------
    history_ : list of dict
        Each epoch's `training_loss`, `validation_loss` and `validation_error`.

    Examples
    --------
    >>> X = [("A dog runs.", "A dog is running."), ("A dog runs.", "Taxes rose again.")]
    >>> model = NeuralRegressor("cnn", size=8, max_epochs=2).fit(X * 10, [5, 0] * 10)
    >>> model.predict(X).shape, len(model.history_)
    ((2,), 2)
    """

    def predict(self, X: Any) -> np.ndarray:
        """One score for each pair, within the range of the labels."""
        return self._pairlens_model().outputs(X, self.n_jobs)[:, 0]


@public("pairlens.baselines")
class NeuralClassifier(ClassifierMixin, NeuralEstimator):
    """Learn entailment, or other classes, with a sentence encoder over fixed word vectors.

    Training needs the extra `neural`. Predicting does not.

    Parameters
    ----------
    architecture : {"bilstm", "hierarchical-cnn", "cnn"}, default="bilstm"
        The sentence encoder.
    size : int, optional
        Units in each direction, or filters in each layer. By default 256, 128 and 300.
    encoder : NeuralClassifier or NeuralRegressor, optional
        A fitted model of the same architecture. Its encoder is kept, frozen, and only a new head is
        trained. In a grid of parameters, wrap it in scikit-learn's `FrozenEstimator`.
    optimizer : {"adam", "sgd"}, default="adam"
        The rule that updates the weights.
    learning_rate : float, optional
        By default 0.001 for Adam and 0.1 for SGD. Each epoch that is no better halves it.
    dropout : float, default=0.2
        The share dropped of the word vectors and of the head's hidden layer.
    batch_size, max_epochs : int, default=64 and 20
        The pairs in one update, and the most passes over the data.
    patience : int, default=3
        Stop after this many epochs in a row that are no better. The best epoch is kept.
    validation_fraction : float, default=0.1
        The share of rows held out to judge the epochs, unless `fit` is given `X_val`.
    symmetric, analyzer, vectors, n_jobs
        As for `PairFeatures`.
    device : str, optional
        Where PyTorch trains. By default a GPU, when there is one.
    random_state : int, RandomState or None, default=0
        On a CPU, the same seed and `n_jobs` give the same model.

    Attributes
    ----------
    history_ : list of dict
        Each epoch's `training_loss`, `validation_loss` and `validation_error`.
    classes_ : ndarray
        The labels, sorted.

    Examples
    --------
    >>> X = [("A dog runs.", "A dog is running."), ("A dog runs.", "Taxes rose again.")]
    >>> model = NeuralClassifier("cnn", size=8, max_epochs=2).fit(X * 10, ["yes", "no"] * 10)
    >>> model.classes_.tolist(), model.predict_proba(X).shape
    (['no', 'yes'], (2, 2))
    """

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each class's probability, in the order of `classes_`."""
        return self._pairlens_model().outputs(X, self.n_jobs)

    def predict(self, X: Any) -> np.ndarray:
        """One label for each pair."""
        likeliest = self._pairlens_model().outputs(X, self.n_jobs).argmax(axis=1)
        return self.classes_[likeliest]


def _summary(labels: Labels, weights: np.ndarray) -> tuple[np.ndarray, float, float]:
    """The usual answer, and the lowest and highest score."""
    if labels.classes is not None:
        return np.bincount(labels.target, weights) / weights.sum(), 0.0, 1.0
    scores = labels.target[labels.used]
    mean = np.average(labels.target, weights=weights)
    return np.array([mean]), float(scores.min()), float(scores.max())


def _hold_out(labels: Labels, share: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    used = labels.used
    groups = used if labels.groups is None else labels.groups[used]
    try:
        parts = next(
            GroupShuffleSplit(1, test_size=share, random_state=seed).split(used, None, groups)
        )
    except ValueError:
        raise InputError(
            "There are too few groups to hold some out. Give X_val and y_val."
        ) from None
    return used[parts[0]], used[parts[1]]


def _validation_target(y: Any, n_rows: int, classes: np.ndarray | None) -> np.ndarray:
    if not n_rows:
        raise InputError("X_val is empty. Give some pairs, or leave it out.")
    column = as_column(y, n_rows, "y_val")
    return as_scores(column, n_rows) if classes is None else class_numbers(column, classes)


def _read(
    reader: Reader, frozen: Network | None, pairs: Sequence[Pair], n_jobs: int | None
) -> Sentences | np.ndarray:
    """The words of all the pairs, or their vectors from a frozen encoder."""

    def read(chunk: Chunk) -> Any:
        sentences = sentences_of(reader.batch(chunk))
        return frozen.encode(sentences).astype(np.float32) if frozen else sentences

    parts = map_chunks(read, pairs, n_jobs, "Reading pairs")
    if frozen:
        return np.concatenate(parts)
    words, shared, directions = zip(*parts, strict=True)
    firsts = offsets_of(list(map(len, directions)))
    renumbered = [Ragged(w.offsets, w.values + k) for w, k in zip(words, firsts, strict=False)]
    return Sentences(concatenate(renumbered), np.concatenate(shared), np.concatenate(directions))
