"""The loop: which pairs to ask about next, how far it has come, and the model at its end."""

from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from pairlens._models.predictor import Predictor
from pairlens._runtime.errors import InputError
from pairlens.ensemble._fitted import SAMPLE_ROWS, Ensemble, Learnt, Member, training_card
from pairlens.ensemble._fitting import Examples
from pairlens.ensemble._linear import Linear
from pairlens.ensemble._settings import describe_estimator
from pairlens.features._records.extractor import RecordExtractor
from pairlens.pipelines._learning.answers import Answer, Questions
from pairlens.pipelines._learning.label_file import ItemPair, LabelFile
from pairlens.pipelines._learning.learners import Solution
from pairlens.pipelines._learning.pool import Pool
from pairlens.pipelines._learning.promise import Samples

_OPENING = 20  # answers, before which no model chooses the questions
_LARGEST_SAMPLE = 400  # beyond it, an answer does more for the model than for the bound
_LOOK_BACK, _SETTLED = 40, 0.97  # answers; and the F1 between the decisions then and now
_BACKGROUND_ROWS = 24


def _opening_order(guess: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A random order in which about every other pair is among the likeliest.

    That half is spread evenly over the logarithm of the rank, so it finds matches however rare.
    """
    ranks = np.argsort(np.argsort(-guess, kind="stable"))
    likely = 1 / (ranks + 10)
    return np.argsort(random.exponential(size=len(guess)) / (likely + likely.mean()))


def _threshold_for_f1(solution: Solution) -> float:
    """The probability that gives the best F1 on the pool, if the pairs' chances are right."""
    order = np.argsort(-solution.logits)
    found = np.cumsum(solution.chances[order])
    f1 = 2 * found / (found[-1] + np.arange(1, len(order) + 1))
    # For calibrated probabilities the best threshold is half the best F1 (Lipton et al. 2014).
    return float(f1.max() / 2)


def _recall(solution: Solution, least_logit: float) -> float:
    """The share of the pool's matches that reach the threshold, if the pairs' chances are right."""
    return float(solution.chances[solution.logits >= least_logit].sum() / solution.chances.sum())


class Session:
    """All that it knows is in the file of labels, so a new session goes on where one stopped."""

    def __init__(self, pool: Pool, budget: int, min_precision: float | None, seed: int) -> None:
        self.pool, self.budget, self._least, self._seed = pool, budget, min_precision, seed
        random = np.random.default_rng([seed, 1])
        self._random_order = random.permutation(pool.size)
        self._opening = _opening_order(pool.learner.guess[: pool.size], random)
        self._solved: tuple[bytes, Solution] | None = None

    @property
    def file(self) -> LabelFile:
        return self.pool.file

    def sides(self, id: str) -> ItemPair | None:
        return self.pool.sides(id)

    def given(self) -> list[Answer]:
        """The answers so far. Each counts towards the budget, "unsure" too."""
        return [x.answer for x in self.file.entries.values() if x.answer >= Answer.UNSURE]

    def _answers(self) -> np.ndarray:
        """For each pair of the pool."""
        answers = np.full(len(self.pool.ids), Answer.UNASKED)
        for id, entry in self.file.entries.items():
            if id in self.pool.places:
                answers[self.pool.places[id]] = entry.answer
        return answers

    def _training(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows to learn from, and their labels. A sample that is to measure is kept out."""
        labels = {
            self.pool.places[id]: entry.answer
            for id, entry in self.file.entries.items()
            if entry.answer >= Answer.NO
            and id in self.pool.places
            and not (self._least and entry.at_random)
        }
        return np.array(list(labels), int), np.array(list(labels.values()), float)

    def _solution(self) -> Solution:
        rows, y = self._training()
        order = np.argsort(rows)  # so that sorting the file changes nothing
        state = rows[order].tobytes() + y[order].tobytes()
        if self._solved is None or self._solved[0] != state:
            self._solved = state, self.pool.learner.solve(rows[order], y[order])
        return self._solved[1]

    def _samples(self, answers: np.ndarray) -> Samples:
        size = self.pool.size
        return Samples(self._solution().logits[:size], answers[:size], self._random_order)

    def _is_sampling(self, answers: np.ndarray) -> bool:
        """Whether the next questions measure the model. Before that, they train it."""
        entries = list(self.file.entries.values())
        chosen = sum(x.answer >= Answer.UNSURE and not x.at_random for x in entries)
        if self._least is None or chosen < self.budget - _LARGEST_SAMPLE:
            return False
        if chosen >= self.budget // 2:
            return True
        # The budget has grown. More training would waste a part of a sample that has begun, so it
        # is worth while only if the sample is not going to be enough.
        if not any(entry.at_random for entry in entries):
            return False
        return self._samples(answers).may_reach(self._least, self.budget - len(self.given()))

    def questions(self, count: int, *, skip_open: bool = False) -> Questions:
        """Up to `count` pairs, the most useful first. None are left once the pool is used up.

        With `skip_open`, none of them has a row in the file yet.
        """
        answers, (rows, y) = self._answers(), self._training()
        if not skip_open:
            answers[answers == Answer.OPEN] = Answer.UNASKED
        has_both, at_random = 0 < y.sum() < len(y), False
        if self._least and has_both and self._is_sampling(answers):
            remaining = max(self.budget - len(self.given()), count)
            places, at_random = self._samples(answers).questions(self._least, remaining), True
        elif has_both and len(y) >= _OPENING:
            places = np.argsort(np.abs(self.pool.learner.logits(rows, y)[: self.pool.size]))
        else:
            places = self._opening
        places = places[answers[places] == Answer.UNASKED][:count]
        return Questions([self.pool.ids[place] for place in places], at_random)

    def has_settled(self) -> bool:
        """Whether the latest answers, though chosen to be hard, have changed hardly a decision.

        This is the rule of stabilising predictions (Bloodgood and Vijay-Shanker 2009).
        """
        rows, y = self._training()
        if len(y) < _OPENING + _LOOK_BACK or not 0 < y[:-_LOOK_BACK].mean() < 1:
            return False
        if self._least:  # the sample is still to come, and helps to its last answer
            return False
        now, then = (self.pool.learner.logits(rows[:n], y[:n]) > 0 for n in (None, -_LOOK_BACK))
        if now.mean() > 0.5:  # agreement is judged on the rarer decision
            now, then = ~now, ~then
        return bool(2 * (now & then).sum() > _SETTLED * (now.sum() + then.sum()))

    def model(self) -> Predictor:
        """Raises an InputError if the answers cannot support one."""
        pool, y, n_labels = self.pool, self._training()[1], len(self.given())
        if not 0 < y.sum() < len(y):
            raise InputError(
                f"A model needs answers of both kinds, but there are {y.sum():.0f} yes and "
                f"{len(y) - y.sum():.0f} no. Answer more pairs."
            )
        solution, answers = self._solution(), self._answers()
        card: dict[str, Any] = training_card(len(y))
        if self._least:
            promise = self._samples(answers).promise(self._least, n_labels)
            threshold = float(expit(promise.logit))
            card["random_sample"] = {
                "pairs": promise.judged,
                "matches": promise.right,
                "least_precision": round(promise.least_precision, 4),
                "estimated_recall": round(_recall(solution, promise.logit), 2),
            }
        else:
            threshold = _threshold_for_f1(solution)
        extractor, rules = pool.extractor, {"identical": 1, "blank": 0}
        if isinstance(extractor, RecordExtractor):
            extractor, rules = extractor.with_precedents(pool.pairs, answers == Answer.YES), {}
        return Predictor.of(self._learnt(solution, threshold, card), extractor, pool.prior, rules)

    def _learnt(self, solution: Solution, threshold: float, card: dict[str, Any]) -> Learnt:
        """The weights as an ensemble of one member, whose logit the stacker passes on."""
        learner, weights = self.pool.learner, solution.weights
        member = Member("linear", Linear(weights[None, :-1].copy(), weights[-1:].copy()), "margins")
        stacker = Member("stacker", Linear(np.ones((1, 1)), np.zeros(1)), "logits")
        examples = Examples(self.pool.inputs, solution.logits)
        sample, background = examples.typical(SAMPLE_ROWS), examples.typical(_BACKGROUND_ROWS)
        settings = {  # those that come nearest, for a refit on labelled pairs
            "recipe": "tuned",
            "members": [["linear", describe_estimator(LogisticRegression(max_iter=1000))]],
            "combine": None,
            "random_state": self._seed,
        }
        ensemble = Ensemble(learner.scaler, (member,), stacker, 2, (0.0, 1.0), sample)
        names = self.pool.extractor.names
        return Learnt(ensemble, names, np.arange(2), threshold, settings, card, background)
