"""The studies of an ablation. Each turns one split of the rows into jobs that fit and predict."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from pairlens.ensemble._fitted import Ensemble, Inputs
from pairlens.ensemble._fitting import STACKING_FOLDS, Examples, fit_ensemble, fit_stacker
from pairlens.ensemble._recipes import Plan
from pairlens.pipelines._ablation.selection import feature_sets
from pairlens.pipelines._ablation.subject import Fitted, Subject

STUDIES = ("only", "without", "member", "permutation", "curve", "select")
FULL = ("full", "")
DRAWS = 3  # of each permutation, and of each point of the learning curve
_FEWEST_FOR_SHORTCUT = 1500  # training rows
_LIKE_THE_WHOLE = 0.97  # a correlation of predictions
_SIZES = (25, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000)

Key = tuple[str, str]  # a variant's study and name
#: Each variant's outputs for the held-out rows, of shape (draws, rows, outputs).
Outputs = dict[Key, np.ndarray]


@dataclass(frozen=True)
class Design:
    """What is studied. Nothing is fitted on held-out rows, and their labels are never read."""

    subject: Subject
    classes: np.ndarray | None
    studies: Sequence[str]
    families: Mapping[str, Sequence[int]]
    shuffled: Mapping[str, Sequence[int]]  # the columns of each row of the study `permutation`
    names: Sequence[str]
    sizes: Sequence[int]
    reads_probabilities: bool
    takes_shortcut: bool  # whether variants skip stacking's folds
    draws: int = DRAWS

    def repeated(self, seed: int) -> "Design":
        """For a repeat, which has its own seed and needs only one draw of anything."""
        return replace(self, subject=self.subject.reseeded(seed), draws=1)

    def whole(self, train: Examples, held: Examples) -> tuple[Fitted, Outputs]:
        """The full model, and the rows that need no other fit of a member."""
        plan, variants = self.subject.plan, dict[Key, Fitted]()
        if plan and "member" in self.studies:
            full, variants = self._members(plan, train)
        else:
            full = self.subject.fit(train, self.classes)
        variants[FULL] = full
        outputs = {key: fitted.predict(held.inputs)[None] for key, fitted in variants.items()}
        return full, outputs | (self._permuted(full, held) if "permutation" in self.studies else {})

    def _members(self, plan: Plan, train: Examples) -> tuple[Fitted, dict[Key, Fitted]]:
        """A stack holds every member fitted on all the rows, and their held-out responses."""
        stacking = replace(plan, combine="stack") if plan.combine == "vote" else plan
        stack, _, _, held_out = fit_ensemble(stacking, train)
        vote, variants, first = replace(stack, stacker=None), dict[Key, Fitted](), 0
        for member in stack.members:
            alone = replace(vote, members=(member,))
            if self.reads_probabilities and held_out is not None:  # a lone vote is only 0 or 1
                width = alone.responses(train.inputs.take(np.arange(1))).shape[1]
                own, first = held_out[:, first : first + width], first + width
                alone = replace(alone, stacker=fit_stacker(stacking, train, own))
            variants["member", member.name] = alone
        variants |= {("member", "stacking"): stack, ("member", "voting"): vote}
        return vote if plan.combine == "vote" else stack, variants

    def refits(
        self,
        train: Examples,
        held: Examples,
        whole: Fitted,
        unhalved: Examples,
        spare: Examples | None,
    ) -> Iterator[Callable[[], Outputs]]:
        """The jobs that fit other variants. The learning curve draws from `unhalved`.

        `spare` has the training rows that a repeat leaves out.
        """
        chosen = {}
        for study in (study for study in self.studies if study in ("only", "without")):
            for family, own in self.families.items():
                chosen[study, family] = own if study == "only" else self.all_but(family)
        chosen |= {("select", name): own for name, own in self.selections(train).items()}
        predicted = cache(partial(whole.predict, held.inputs))
        for key in (key for key in chosen if chosen[key]):
            yield partial(
                self._some_columns, key, chosen[key], train, held, whole, predicted, spare
            )
        for size in self.sizes if "curve" in self.studies else ():
            yield partial(self._fewer_labels, size, unhalved, held)

    def all_but(self, family: str) -> list[int]:
        """The columns that are left without a family."""
        return [column for column in range(len(self.names)) if column not in self.families[family]]

    def selections(self, train: Examples) -> dict[str, list[int]]:
        """The columns of each row of the study `select`."""
        if "select" not in self.studies:
            return {}
        return feature_sets(train, self.subject.classifies, self.subject.extractor)

    def _permuted(self, fitted: Fitted, held: Examples) -> Outputs:
        random, outputs = np.random.default_rng(self.subject.seed), {}
        for name, columns in self.shuffled.items():
            table, draws = held.inputs.table.copy(), []
            for _ in range(self.draws):
                table[:, columns] = random.permutation(table[:, columns])  # whole rows of them
                draws.append(fitted.predict(held.inputs._replace(table=table)))
            outputs["permutation", name] = np.array(draws)
        return outputs

    def _some_columns(
        self,
        key: Key,
        columns: Sequence[int],
        train: Examples,
        held: Examples,
        whole: Fitted,
        whole_outputs: Callable[[], np.ndarray],
        spare: Examples | None,
    ) -> Outputs:
        def narrowed(inputs: Inputs) -> Inputs:
            """A family alone gets no help from the words themselves, or from a prior."""
            table = inputs.table[:, columns]
            return Inputs(table) if key[0] == "only" else inputs._replace(table=table)

        plan, train, new = (
            self.subject.plan,
            replace(train, inputs=narrowed(train.inputs)),
            narrowed(held.inputs),
        )
        is_large = self.takes_shortcut and key[0] != "select"
        if not (plan and is_large and isinstance(whole, Ensemble) and whole.stacker):
            return {key: self.subject.fit(train, self.classes, columns).predict(new)[None]}
        # Stacking's folds take two thirds of a fit, only to weigh the members. A variant that
        # predicts much as the whole does borrows its weights. Any other gets them from the rows
        # that a repeat has spare, or else from one fold.
        voting = replace(plan, combine="vote")
        members = fit_ensemble(voting, train).ensemble
        if len(members.members) == len(whole.members):
            outputs = replace(members, stacker=whole.stacker).predict(new)
            if _correlation(outputs, whole_outputs()) >= _LIKE_THE_WHOLE:
                return {key: outputs[None]}
        if spare and len(set(spare.target)) >= max(whole.n_classes, 2):
            responses = members.responses(narrowed(spare.inputs))
            stacker = fit_stacker(plan, replace(spare, span=members.label_range), responses)
            return {key: replace(members, stacker=stacker).predict(new)[None]}
        train = replace(train, span=members.label_range)
        rest, third = train.folds(plan, STACKING_FOLDS)[0]
        if plan.classifies and len(set(train.target[third])) < whole.n_classes:
            return {key: self.subject.fit(train, self.classes).predict(new)[None]}
        few = fit_ensemble(voting, train.take(third)).ensemble
        responses = few.responses(train.inputs.take(rest))
        stacker = fit_stacker(plan, train.take(rest), responses)
        return {key: replace(members, stacker=stacker).predict(new)[None]}

    def _fewer_labels(self, size: int, train: Examples, held: Examples) -> Outputs:
        random, draws = np.random.default_rng([self.subject.seed, size]), []
        for _ in range(self.draws):
            order = random.permutation(len(train.target))
            if self.subject.classifies:  # two of each class go first
                seen = np.zeros(len(order), bool)
                for label in np.unique(train.target):
                    seen[np.flatnonzero(train.target[order] == label)[:2]] = True
                order = np.concatenate([order[seen], order[~seen]])
            # So few rows may lie in too few groups for stacking's folds.
            few = (
                replace(train.take(order[:size]), groups=None)
                if size < 200
                else train.take(order[:size])
            )
            draws.append(self.subject.fit(few, self.classes).predict(held.inputs))
        return {("curve", str(size)): np.array(draws)}


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    x, y = first - first.mean(axis=0), second - second.mean(axis=0)
    return float((x * y).sum() / (np.sqrt((x * x).sum() * (y * y).sum()) or 1))


def takes_shortcut(n_rows: int) -> bool:
    """Whether there are training rows enough for a variant to skip stacking's folds."""
    return n_rows >= _FEWEST_FOR_SHORTCUT


def curve_sizes(n_rows: int, n_classes: int) -> list[int]:
    """The numbers of labels to try, below the `n_rows` that the full model gets."""
    return [size for size in (10, *_SIZES)[n_rows > 100 :] if 2 * n_classes <= size < 0.9 * n_rows]
