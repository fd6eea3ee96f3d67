"""A fitted ensemble with its members and its inputs. It predicts without scikit-learn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from pairlens._runtime.arrays import Ragged, concatenate, take_rows
from pairlens._runtime.checks import require, require_array
from pairlens._runtime.compiling import prepare
from pairlens._runtime.errors import InputError
from pairlens._runtime.trees import Trees
from pairlens._runtime.version import __version__
from pairlens.ensemble._linear import Linear, SparseLinear
from pairlens.ensemble._support_vectors import SupportVectors


class Inputs(NamedTuple):
    """One row an example."""

    table: np.ndarray
    keys: Ragged | None = None  # each row's sparse features, as hashes
    prior: np.ndarray | None = None  # the outputs of a model to build on
    origins: Ragged | None = None  # in training: for each key, the two texts that it came from

    def take(self, rows: np.ndarray) -> "Inputs":
        """Only these rows."""
        keys = self.keys and take_rows(self.keys, rows)
        prior = None if self.prior is None else self.prior[rows]
        return Inputs(self.table[rows], keys, prior, self.origins and take_rows(self.origins, rows))

    def dense(self) -> np.ndarray:
        """The table, then the prior's columns."""
        return self.table if self.prior is None else np.hstack([self.table, self.prior])


def join(parts: Sequence[Inputs]) -> Inputs:
    """The rows of one or more parts, in order."""
    tables, keys, priors, origins = zip(*parts, strict=True)
    return Inputs(
        np.concatenate(tables),
        keys[0] and concatenate(keys),
        None if priors[0] is None else np.concatenate(priors),
        origins[0] and concatenate(origins),
    )


Arrays = Linear | SparseLinear | SupportVectors | Trees
#: How the arrays' outputs become a member's response.
Link = Callable[[np.ndarray], np.ndarray]
SCORE_LINKS: dict[str, Link] = {
    "score": lambda raw: raw,
    "exp": np.exp,
    "logistic": lambda raw: _sigmoid(raw),
}
CLASS_LINKS: dict[str, Link] = {
    "probabilities": lambda raw: raw,
    "logits": lambda raw: softmax(raw),
    "half logits": lambda raw: softmax(2 * raw),  # of the exponential loss
    "sigmoids": lambda raw: (each := _sigmoid(raw)) / each.sum(axis=1, keepdims=True),
    "huber": lambda raw: _shares(np.clip(_both(raw, -1), -1, 1) + 1),
    "margins": lambda raw: raw,  # of each class against the rest
    "duels": lambda raw: raw,  # a margin for each two classes, as in libsvm
    "tallied duels": lambda raw: _tally(raw, confidence=True),
}
_LINKS = SCORE_LINKS | CLASS_LINKS
_MARGINS = ("margins", "duels", "tallied duels")


def _both(raw: np.ndarray, factor: float) -> np.ndarray:
    """Two classes have one margin, which is that of the second."""
    return np.hstack([factor * raw, raw]) if raw.shape[1] == 1 else raw


def _sigmoid(raw: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -raw))


def _shares(values: np.ndarray) -> np.ndarray:
    values = values + (values.sum(axis=1, keepdims=True) == 0)
    return values / values.sum(axis=1, keepdims=True)


def softmax(logits: np.ndarray) -> np.ndarray:
    """Each row as probabilities. SciPy's is slow to import."""
    logits = _both(logits, 0)
    return _shares(np.exp(logits - logits.max(axis=1, keepdims=True)))


def _tally(duels: np.ndarray, confidence: bool) -> np.ndarray:
    """Each of three or more classes' wins. scikit-learn adds a fraction for the margins."""
    wins, sums = np.zeros((2, len(duels), int(np.sqrt(2 * duels.shape[1])) + 1))
    for duel, (first, second) in enumerate(combinations(range(wins.shape[1]), 2)):
        wins[np.arange(len(duels)), np.where(duels[:, duel] > 0, first, second)] += 1
        sums[:, [first, second]] += duels[:, [duel]] * [1, -1]
    return wins + confidence * sums / (3 * (np.abs(sums) + 1))


@dataclass(frozen=True)
class Member:
    """A member or a stacker, held as arrays."""

    name: str
    arrays: Arrays
    link: str  # one of `SCORE_LINKS` or `CLASS_LINKS`

    @property
    def gives_margins(self) -> bool:
        return self.link in _MARGINS

    def _raw(self, X: Inputs) -> np.ndarray:
        if isinstance(self.arrays, SparseLinear):
            assert X.keys is not None
            return self.arrays.evaluate(X.table, X.keys)
        is_linear = isinstance(self.arrays, Linear)  # a stacker's table has double precision
        return self.arrays.evaluate(X.table if is_linear else np.ascontiguousarray(X.table, "f4"))

    def respond(self, X: Inputs) -> np.ndarray:
        """A score, or each class's probability or margin; one row for each of X."""
        return _LINKS[self.link](self._raw(X))

    def stacked(self, X: Inputs, n_classes: int) -> np.ndarray:
        """The stacker's columns. As in scikit-learn, one of two probabilities is enough."""
        response = self.respond(X)
        return response[:, -1:] if n_classes == 2 else response

    def vote(self, X: Inputs, n_classes: int) -> np.ndarray:
        """The predicted score or class number."""
        if not n_classes:
            return self.respond(X)[:, 0]
        if "duels" not in self.link:
            return _both(self._raw(X), 0).argmax(axis=1)
        if n_classes == 2:  # scikit-learn turns the sign of a single duel
            return (self._raw(X)[:, 0] >= 0).astype(int)
        return _tally(self._raw(X), confidence=False).argmax(axis=1)

    def validate(self, n_inputs: int, n_classes: int) -> int:
        """Raise ValueError unless it suits the task. Returns its number of `stacked` columns."""
        self.arrays.validate(n_inputs)
        widths, duels = dict.fromkeys(SCORE_LINKS, 1), n_classes * (n_classes - 1) // 2
        if n_classes:
            widths = dict.fromkeys(CLASS_LINKS, min(n_classes, duels))
            widths |= {"probabilities": n_classes, "duels": duels, "tallied duels": duels}
        width = len(self.arrays.intercept)
        is_sound = n_classes != 2 or self.link not in ("sigmoids", "tallied duels")
        require(
            is_sound and widths.get(self.link) == width,
            f"{self.name} has the wrong number of outputs",
        )
        return 1 if n_classes == 2 else n_classes if self.link == "tallied duels" else width


@dataclass(frozen=True)
class OwnMember:
    """A fitted estimator that we cannot hold as arrays. It can be pickled, but not saved."""

    name: str
    estimator: Any
    method: str  # the one that the stacker learnt from

    @property
    def gives_margins(self) -> bool:
        return self.method == "decision_function"

    def respond(self, X: Inputs) -> np.ndarray:
        return np.reshape(getattr(self.estimator, self.method)(X.table), (len(X.table), -1))

    def stacked(self, X: Inputs, n_classes: int) -> np.ndarray:
        return self.respond(X)[:, -1:] if n_classes == 2 else self.respond(X)

    def vote(self, X: Inputs, n_classes: int) -> np.ndarray:
        return np.ravel(self.estimator.predict(X.table))


_MOST_UNCOMPILED = 20_000  # rows
SAMPLE_ROWS = 256
SPAN = 5.0  # members learn scores rescaled to 0..SPAN, so their settings suit any labels


def stacker_outputs(stacker: Member | OwnMember, table: np.ndarray, n_classes: int) -> np.ndarray:
    """Scores or probabilities. A stacker that has none gives the softmax of its margins."""
    response = stacker.respond(Inputs(table))
    if not n_classes or (not stacker.gives_margins and response.shape[1] == n_classes):
        return response
    if getattr(stacker, "link", "") == "duels" and n_classes > 2:
        return softmax(_tally(response, confidence=True))
    return softmax(response) if stacker.gives_margins else np.eye(n_classes)[response[:, 0]]


class Scaler(NamedTuple):
    """Clips to the training range first: beyond it, kernels fall back to a constant or explode."""

    low: np.ndarray
    high: np.ndarray
    centre: np.ndarray
    scale: np.ndarray

    def apply(self, X: np.ndarray) -> np.ndarray:
        scaled = (np.minimum(np.maximum(X, self.low), self.high) - self.centre) / self.scale
        return np.ascontiguousarray(scaled, np.float32)


@dataclass(frozen=True)
class Ensemble:
    """Members over scaled features, joined by a stacker or, without one, by a vote."""

    scaler: Scaler
    members: tuple[Member | OwnMember, ...]
    stacker: Member | OwnMember | None
    n_classes: int  # 0 for scores
    label_range: tuple[float, float]  # of scores
    sample: Inputs | None = None  # training rows, to measure `importances` on
    known_importances: np.ndarray | None = None  # from a model file, which has no sample

    @cached_property
    def importances(self) -> np.ndarray:
        """For each feature, how far shuffling it moves the outputs. They sum to 1."""
        if self.known_importances is not None:
            return self.known_importances
        assert self.sample is not None
        rows = self.sample.take(np.arange(SAMPLE_ROWS) % len(self.sample.table))
        usual, order = self.predict(rows), np.random.default_rng(0).permutation(SAMPLE_ROWS)
        moved = np.zeros(rows.table.shape[1])
        for column in range(len(moved)):
            table = rows.table.copy()
            table[:, column] = table[order, column]
            moved[column] = np.abs(self.predict(rows._replace(table=table)) - usual).mean()
        return moved / (moved.sum() or 1)

    @cached_property
    def reads_keys(self) -> bool:
        """Whether the inputs must have their sparse keys."""
        return any(isinstance(getattr(m, "arrays", None), SparseLinear) for m in self.members)

    def responses(self, X: Inputs) -> np.ndarray:
        """The members' columns, as a stacker reads them."""
        scaled = Inputs(self.scaler.apply(X.dense()), X.keys)
        return np.concatenate([m.stacked(scaled, self.n_classes) for m in self.members], axis=1)

    def predict(self, X: Inputs) -> np.ndarray:
        """One column of scores, or a column of probabilities for each class."""
        if not len(X.table):
            return np.zeros((0, max(self.n_classes, 1)))
        prepare(
            lambda: self.predict(X.take(np.arange(1))), is_large=len(X.table) > _MOST_UNCOMPILED
        )
        if self.stacker:
            joined = stacker_outputs(self.stacker, self.responses(X), self.n_classes)
        else:
            scaled = Inputs(self.scaler.apply(X.dense()), X.keys)
            votes = np.column_stack([m.vote(scaled, self.n_classes) for m in self.members])
            ballots = [votes == c for c in range(self.n_classes)] or [votes]
            joined = np.column_stack([ballot.mean(axis=1) for ballot in ballots])
        if self.n_classes:
            return joined
        low, high = self.label_range
        return np.minimum(np.maximum(low + joined * ((high - low) / SPAN), low), high)

    def validate(self, n_inputs: int) -> None:
        """Raise ValueError unless all the parts fit together."""
        for array in self.scaler:
            require_array(array, np.float64, (n_inputs,), "the scaler")
        low, high, centre, scale = self.scaler
        with np.errstate(all="ignore"):
            reach = np.abs(np.array([low, high]) - centre) / scale
        require((scale > 0).all() and (reach < 1e6).all(), "the scaler is out of range")
        require(-1e100 < self.label_range[0] <= self.label_range[1] < 1e100, "its range is unsound")
        require(len(self.members) > 0, "it has no members")
        ours = [member for member in self.members if isinstance(member, Member)]
        width = sum(member.validate(n_inputs, self.n_classes) for member in ours)
        if self.stacker:
            assert isinstance(self.stacker, Member)
            require(not isinstance(self.stacker.arrays, SparseLinear), "the stacker is unknown")
            self.stacker.validate(width, self.n_classes)


def check_threshold(threshold: Any, n_classes: int) -> float | None:
    """The threshold, if it suits a model with this many classes."""
    if threshold is None:
        return None
    if not isinstance(threshold, Real) or not 0 <= float(threshold) <= 1:
        raise InputError(f"threshold must be a probability from 0 to 1, not {threshold!r}.")
    if n_classes != 2:
        found = f"there are {n_classes}" if n_classes else "this model gives scores"
        raise InputError(f"A threshold needs two classes, but {found}. Leave it out.")
    return float(threshold)


def chosen_classes(probabilities: np.ndarray, threshold: float | None) -> np.ndarray:
    """Each row's class number. Without a threshold, a tie goes to the first class."""
    if threshold is None:
        return probabilities.argmax(axis=1)
    return (probabilities[:, 1] >= threshold).astype(int)


def training_card(n_pairs: int) -> dict[str, Any]:
    """What the card of every trained model starts with."""
    return {"trained_with": f"pairlens {__version__}", "training_pairs": n_pairs}


class Learnt(NamedTuple):
    """What an estimator's `fit` learns, and a model file holds."""

    ensemble: Ensemble
    feature_names: list[str]
    classes: np.ndarray | None
    threshold: float | None
    settings: dict[str, Any]  # the estimator's parameters as plain data, to refit with
    card: dict[str, Any]
    background: Inputs  # a few training rows, against which a score is explained
