"""Any model as one score for a pair of collected texts, with the judge's verdict."""

from collections.abc import Callable, Iterable, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from pairlens._meaning.flags import Judgement
from pairlens._meaning.kinds import FLAG_KINDS
from pairlens._models.cosines import Cosine
from pairlens._models.foreign import Foreign
from pairlens._models.loading import as_model
from pairlens._models.model import Model
from pairlens._runtime.errors import InputError, InputTypeError, PairlensError
from pairlens._runtime.parallel import ordered_map, worker_count
from pairlens._text.stored import Store, StoredAnalyzer
from pairlens.ensemble._class_names import spelling, yes_label
from pairlens.features._extractor import Extractor
from pairlens.features._judging import is_long, judge, judge_rows
from pairlens.features._pairs import Chunk, Pair, chunks
from pairlens.features._records.verdicts import judge_records

#: For a pair on which the model alone decides.
NOT_JUDGED = Judgement("same")
#: Given a chunk and its scores, says which of its pairs matter.
Choice = Callable[[Chunk, np.ndarray], np.ndarray]


class Policy(NamedTuple):
    """What to do with a pair that reaches the threshold: keep it apart, hold it, or merge it."""

    keep_apart: Sequence[str]  # kinds of flag
    merges_unsure: bool

    @property
    def needs_judge(self) -> bool:
        return bool(self.keep_apart) or not self.merges_unsure

    def separates(self, found: Judgement) -> bool:
        return any(flag.kind in self.keep_apart for flag in found.flags)

    def holds(self, found: Judgement) -> bool:
        """Whether it is left for review: nothing shows that it differs, or that it is the same."""
        return not (self.merges_unsure or found.flags or found.verdict == "same")

    def merges(self, found: Judgement) -> bool:
        return not (self.separates(found) or self.holds(found))


def _yes_column(classes: np.ndarray, positive: Any) -> int:
    """Of two numbers, by default the higher. Words must make it plain."""
    known = list(map(spelling, classes.tolist()))
    if positive is None and len(known) == 2:
        positive = yes_label(np.array(classes.tolist()), None)
        if positive is None:
            return 1
    wanted = "entailment" if positive is None else spelling(positive)
    if wanted not in known:
        raise InputError(
            f"Which of {classes.tolist()} means a match? Say so with --positive, or positive=."
        )
    return known.index(wanted)


def _needs_trees(model: Model) -> bool:
    """Whether it or its prior reads them from the analysis that it is handed."""
    prior = getattr(model, "prior", None)
    is_own = isinstance(model.reader, Extractor) and "trees" in model.reader.needs
    return is_own or (prior is not None and _needs_trees(prior))


class Rater:
    """A classifier's score is the probability of its class that means yes."""

    def __init__(self, given: Any, positive: Any, n_jobs: int | None = None) -> None:
        self.model = model = as_model(given)
        if model.reader is None:
            raise InputError("This model takes precomputed features, so it cannot score texts.")
        self.reader, self.n_jobs, self.parses = model.reader, n_jobs, _needs_trees(model)
        worker_count(n_jobs)
        if isinstance(model, Foreign):
            model.given([("A text.", "Another.")])
            if model.n_classes and not model.has_probabilities:
                raise InputTypeError("A classifier needs predict_proba to rank the candidates.")
        if model.classes is None and positive is not None:
            raise InputError("This model gives scores, so it has no positive class.")
        self._column = 0 if model.classes is None else _yes_column(model.classes, positive)

    @property
    def positive(self) -> Any:
        return None if self.model.classes is None else self.model.classes.item(self._column)

    def _range(self) -> tuple[float, float]:
        return (0.0, 1.0) if self.model.n_classes else self.model.label_range

    def check_score(self, name: str, value: Any) -> float:
        """A score that some pairs could reach."""
        low, high = self._range()
        if not isinstance(value, Real) or not float(value) <= high:
            raise (InputError if isinstance(value, Real) else InputTypeError)(
                f"{name} must be a score of this model, from {low:g} to {high:g}, not {value!r}."
            )
        return float(value)

    def threshold(self, given: Any) -> float | None:
        """By default a classifier's own; or four fifths up the range, as 4.0 is of 0 to 5.

        None leaves it to the `predict` of a classifier that is not ours.
        """
        if given is not None:
            return self.check_score("threshold", given)
        if self.model.classes is None:
            if isinstance(self.model, Foreign):
                raise InputError("The range of this model's scores is unknown. Give a threshold.")
            low, high = (0, 1) if isinstance(self.model, Cosine) else self._range()
            return high - (high - low) / 5
        if isinstance(self.model, Foreign):
            return None
        if (own := self.model.threshold) is None:  # the likelier class, and in a tie the first
            return float(np.nextafter(0.5, 1)) if self._column else 0.5
        return own if self._column else float(np.nextafter(1 - own, 2))

    def unstored_scores(self, pairs: Sequence[Pair]) -> list[float]:
        """For texts that are in no collection."""
        return self.model.outputs(pairs)[:, self._column].tolist() if pairs else []

    def reaching(self, threshold: float | None) -> Choice:
        """Chooses the pairs that are duplicates by their score."""

        def choose(chunk: Chunk, scores: np.ndarray) -> np.ndarray:
            if threshold is None:
                return self.model.decide(scores, list(chunk.pairs)) == self.positive
            return scores >= threshold

        return choose

    def flag_kinds(self, given: Any) -> list[str]:
        """The kinds that `keep_apart` stands for."""
        named = given.split(",") if isinstance(given, str) else () if given is None else given
        is_list = isinstance(named, Iterable)
        kinds = [str(kind).strip() for kind in named] if is_list else [str(named)] * bool(named)
        if unknown := [kind for kind in kinds if kind not in (*FLAG_KINDS, "all", "none", "")]:
            raise InputError(
                f"There is no flag {unknown[0]!r}. Use {', '.join(FLAG_KINDS)}, all or none."
            )
        if self.reader.fields and set(kinds) & set(FLAG_KINDS):
            raise InputError("Records have no flags: their model decides. Leave out keep_apart.")
        wanted = FLAG_KINDS if "all" in kinds and not self.reader.fields else kinds
        return [kind for kind in FLAG_KINDS if kind in wanted]

    def policy(self, keep_apart: Any, unsure: Any) -> Policy:
        """What `dedupe` and `Index.find` do with a pair that reaches the threshold."""
        kinds = self.flag_kinds(keep_apart)
        if not (unsure is None or (isinstance(unsure, str) and unsure in ("keep", "merge"))):
            raise InputError(f'unsure must be "keep" or "merge", not {unsure!r:.40}.')
        if unsure is None and not self.reader.fields:
            # The labels that a user trained a model on say what a duplicate is.
            is_ours = isinstance(self.model, Cosine) or "licence" in getattr(self.model, "card", {})
            unsure = "keep" if kinds and is_ours else "merge"
        return Policy(kinds, merges_unsure=unsure == "merge")

    def judgements(
        self, pairs: Sequence[Pair], scores: np.ndarray | None = None
    ) -> list[Judgement]:
        """Records are judged by their `scores` too. Without those, they are taken to match."""
        if not self.reader.fields:
            return self._map(lambda chunk: judge(chunk.pairs, self.reader), pairs, [])
        if scores is None or not pairs:
            return judge_records(self.reader, pairs, [True] * len(pairs))
        if isinstance(self.model, Foreign) and self.model.classes is None:  # it has no threshold
            return [Judgement("unsure")] * len(pairs)
        accepted = self.reaching(self.threshold(None))(Chunk(0, pairs), scores)
        return judge_records(self.reader, pairs, accepted.tolist())

    def holds_copies(self, texts: Sequence[str], policy: Policy) -> list[bool]:
        """Whether even an exact copy is left for review, as of a record that has only a price."""
        if not self.reader.fields:
            return [False] * len(texts)
        return list(map(policy.holds, self.judgements([(text, text) for text in texts])))

    def scores(self, pairs: Sequence[Pair], stores: Sequence[Store]) -> list[float]:
        def work(chunk: Chunk) -> list[float]:
            return self.model.chunk_outputs(chunk)[:, self._column].tolist()

        return self._map(work, pairs, stores)

    def verdicts(
        self,
        pairs: Sequence[Pair],
        stores: Sequence[Store],
        choose: Choice,
        *,
        ask: bool = True,
        chooses_matches: bool = True,
    ) -> list[tuple[float, Judgement | None]]:
        """Each pair's score; and if it is chosen its judgement, or else None.

        Without `ask`, the judge is not asked, and a chosen pair gets NOT_JUDGED. Without
        `chooses_matches`, it is the model's own threshold that says which records match.
        """

        def work(chunk: Chunk) -> list[tuple[float, Judgement | None]]:
            scores = self.model.score(batch := self.model.analyse(chunk), chunk)[:, self._column]
            rows = np.flatnonzero(choose(chunk, scores)).tolist()
            chosen = [chunk.pairs[row] for row in rows]
            if not ask:
                found = [NOT_JUDGED] * len(rows)
            elif self.reader.fields:
                found = self.judgements(chosen, None if chooses_matches else scores[rows])
            else:
                found = judge_rows(batch, rows, chosen, self.reader)
            by_row = dict(zip(rows, found, strict=True))
            return [(score, by_row.get(row)) for row, score in enumerate(scores.tolist())]

        return self._map(work, pairs, stores)

    def _map(
        self, work: Callable[[Chunk], list[Any]], pairs: Sequence[Pair], stores: Sequence[Store]
    ) -> list[Any]:
        analyzers = {self.reader.analyzer: StoredAnalyzer(stores)}
        # Long texts are cut into passages in Python, where threads only slow each other down.
        are_long = 2 * sum(map(is_long, pairs)) > len(pairs)
        n_jobs = None if are_long and getattr(self.model, "passages", False) else self.n_jobs
        pieces = [
            Chunk(chunk.first_row, chunk.pairs, analyzers)
            for chunk in chunks(pairs, worker_count(n_jobs))
        ]
        parts = ordered_map(work, pieces, n_jobs if pieces[1:] else None)
        return [result for part in parts for result in part]


def record_judgements(model: Model, pairs: Sequence[Pair], outputs: np.ndarray) -> list[Judgement]:
    """For pairs of records that have been scored. The verdict is empty if no class means yes."""
    try:
        rater = Rater(model, None)
    except PairlensError:
        return [Judgement("")] * len(pairs)
    return rater.judgements(pairs, outputs[:, rater._column])
