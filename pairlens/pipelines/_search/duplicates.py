"""Group the texts of a collection under the first of each kind."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pairlens._io.names import free_names
from pairlens._models.rating import Policy, Rater
from pairlens._pickling import Pickled, public
from pairlens._reports.pages import as_frame
from pairlens._runtime.checks import as_count
from pairlens._runtime.errors import InputError, PairlensWarning
from pairlens._runtime.progress import stage
from pairlens.features._pairs import Chunk
from pairlens.pipelines._search.collection import Collection, collect, rows_by_text
from pairlens.pipelines._search.shortlists import Finder, highest, weighed

SHORTLIST = 8
_BLOCK = 2000  # texts
_MOST_WITNESSES = 20  # a group's other wordings that a newcomer must not contradict


@public()
@dataclass(frozen=True, eq=False, repr=False)
class Duplicates(Pickled):
    """The result of `dedupe`. Its length is the number of rows.

    Attributes
    ----------
    texts : list
        The texts, as they were given. A record is a dict of its values as they were read.
    group : ndarray of int
        For each row, the row that is kept for it, from 0.
    keep : ndarray of bool
        For each row, whether it is that row.
    score : ndarray of float
        Each row's score against the row that is kept for it. It is NaN for a blank text.
    threshold : float or None
        The one that was used; None if the `predict` of your own classifier decided.
    review : ndarray of int
        For a row that is kept though it may repeat an earlier kept row, that row. Otherwise -1.
    kept : list
        The texts without their duplicates.
    closest : list of str or None
        The text of the other row that `group` or `review` names, or None if there is none.

    Examples
    --------
    >>> result = dedupe(["It rains.", "A dog runs.", "it rains"])
    >>> result
    <3 texts in 2 groups>
    >>> result.kept, result.keep.tolist()
    (['It rains.', 'A dog runs.'], [True, True, False])
    >>> dedupe(["Please close the door.", "Please close that door."]).review.tolist()
    [-1, 0]
    """

    texts: list[Any]
    group: np.ndarray
    keep: np.ndarray
    score: np.ndarray
    threshold: float | None
    review: np.ndarray

    def __len__(self) -> int:
        return len(self.texts)

    def __repr__(self) -> str:
        unsure = f", {count:,} to review" if (count := (self.review >= 0).sum()) else ""
        return f"<{len(self):,} texts in {self.keep.sum():,} groups{unsure}>"

    @property
    def kept(self) -> list[Any]:
        """The texts without their duplicates."""
        return [self.texts[row] for row in np.flatnonzero(self.keep)]

    @property
    def closest(self) -> list[str | None]:
        """The text of the other row that `group` or `review` names."""
        others = np.where(self.keep, self.review, self.group).tolist()
        return [_as_cell(self.texts[row]) if row >= 0 else None for row in others]

    def to_dict(self) -> dict[str, list[Any]]:
        """Give the rows as columns.

        Returns
        -------
        dict of str to list
            `text`, or a column for each field of records; then `group`, `keep`, `score`,
            `review` and `closest`.
        """
        given = {"text": self.texts}
        if self.texts and isinstance(self.texts[0], dict):
            given = {name: [record[name] for record in self.texts] for name in self.texts[0]}
        names = free_names(["group", "keep", "score", "review", "closest"], list(given))
        arrays = (self.group, self.keep, self.score, self.review)
        new = [*(array.tolist() for array in arrays), self.closest]
        return given | dict(zip(names, new, strict=True))

    def to_frame(self) -> Any:
        """Give the rows as a table.

        Returns
        -------
        pandas.DataFrame
            The columns of `to_dict`.
        """
        return as_frame(self.to_dict())


def _as_cell(text: Any) -> str:
    """A text as it is, and a record as its values."""
    return " | ".join(own or "" for own in text.values()) if isinstance(text, dict) else text


class _Grouping:
    """Takes distinct texts in order. Each joins the best kept text that it is close to, or is kept.

    Only kept texts are searched, so that a flood of near copies cannot hide the one that leads it.
    """

    def __init__(
        self,
        collection: Collection,
        rater: Rater,
        threshold: float | None,
        policy: Policy,
        shortlist: int,
    ) -> None:
        self._collection, self._rater, self._finder = collection, rater, Finder(collection.sketches)
        self._choose, self._policy = rater.reaching(threshold), policy
        self._shortlist, self._stores = shortlist, [collection.store]
        self.leader = np.arange(len(collection.texts))
        self.score = np.zeros(len(collection.texts))
        self.review = np.full(len(collection.texts), -1)
        self._witnesses: dict[int, dict[tuple[str, ...], str]] = defaultdict(dict)
        # For each text of the block: the earlier ones that it was scored with; those that it fits,
        # with their scores; and those that it would fit but for a doubt.
        self._tried: dict[int, set[int]] = {}
        self._fits: dict[int, dict[int, float]] = {}
        self._unsure: dict[int, dict[int, float]] = defaultdict(dict)

    def _try(self, wanted: Iterable[tuple[int, np.ndarray]]) -> None:
        """Score each text with the given earlier ones."""
        numbers = [(a, b) for b, earlier in wanted for a in earlier.tolist()]
        texts, policy = self._collection.texts, self._policy
        pairs = [(texts[a], texts[b]) for a, b in numbers]
        verdicts = self._rater.verdicts(pairs, self._stores, self._choose, ask=policy.needs_judge)
        for (a, b), (score, judged) in zip(numbers, verdicts, strict=True):
            self._tried[b].add(a)
            if judged is not None and policy.merges(judged):
                self._fits[b][a] = score
            elif judged is not None and policy.holds(judged):
                self._unsure[b][a] = score

    def _admits(self, leader: int, text: int) -> bool:
        """A kept "refund it" may fit both "refund 30 euros" and "refund 300", but takes one."""
        newcomer, witnesses = self._collection.texts[text], self._witnesses[leader]
        wording = tuple(re.findall(r"\w+|[^\s.,!?]", newcomer.casefold()))
        if not self._policy.keep_apart or wording in witnesses:
            return True
        pairs = [(witness, newcomer) for witness in witnesses.values()]
        if any(map(self._policy.separates, self._rater.judgements(pairs))):
            return False
        if len(witnesses) < _MOST_WITNESSES:
            witnesses[wording] = newcomer
        return True

    def _join(self, text: int) -> bool:
        """Put the text into the best group that it fits, if there is one."""
        fits, self._fits[text] = self._fits[text], {}
        for earlier in sorted(fits, key=lambda earlier: (-fits[earlier], earlier)):
            if self.leader[earlier] == earlier and self._admits(earlier, text):
                self.leader[text], self.score[text] = earlier, fits[earlier]
                return True
        return False

    def is_reversed(self) -> bool:
        """Whether the model merges unrelated texts, and keeps copies apart."""
        one, other = "The ferry leaves the harbour at dawn.", "My printer has run out of ink."
        if self._rater.reader.fields:
            one, other = self._collection.texts[0], self._collection.texts[-1]
        pairs = [(one, other), (one, one)]
        scores = np.array(self._rater.unstored_scores(pairs))
        return self._choose(Chunk(0, pairs), scores).tolist() == [True, False]

    def take(self, block: np.ndarray) -> None:
        """Settle the next texts. Most pairs are scored together, before it is known which count."""
        texts, count = block.tolist(), self._shortlist
        self._tried, self._fits = {b: set() for b in texts}, {b: {} for b in texts}
        total, of_records = len(self.leader), bool(self._rater.reader.fields)
        sketches = weighed(self._collection.sketches.take(block), [self._finder], total, of_records)
        lists = self._finder.search(sketches, count, self._rater.n_jobs)
        self._try((text, own.texts) for text, own in zip(texts, lists, strict=True))

        # Within the block, a text counts only if it is earlier, and would make the shortlist.
        closeness = self._finder.closeness(sketches, block)
        floors = [own.closeness[-1] if len(own.texts) == count else -np.inf for own in lists]
        counts = np.tri(len(block), k=-1, dtype=bool) & (closeness >= np.c_[floors])
        may_be_kept = np.array([not self._fits[text] for text in texts])

        def rivals(place: int, most: int) -> np.ndarray:
            places = np.flatnonzero(counts[place] & may_be_kept)
            return block[places[highest(closeness[place, places], most)]]

        self._try((text, rivals(place, 2 * count)) for place, text in enumerate(texts))
        for place, text in enumerate(texts):
            if not self._join(text):  # those that it was scored with may not have been kept
                self._try([(text, np.setdiff1d(rivals(place, count), [*self._tried[text]]))])
                self._join(text)
            may_be_kept[place] = self.leader[text] == text
            unsure = self._unsure.pop(text, {})
            ranked = sorted((-unsure[own], own) for own in unsure if self.leader[own] == own)
            if may_be_kept[place] and ranked:
                self.review[text] = ranked[0][1]

        self._finder.add(kept := block[may_be_kept])
        selves = [(self._collection.texts[text],) * 2 for text in kept]
        self.score[kept] = self._rater.scores(selves, self._stores)


def dedupe(
    texts: Any,
    *,
    model: Any = "similarity",
    threshold: float | None = None,
    keep_apart: str | Sequence[str] = "all",
    unsure: str | None = None,
    positive: Any = None,
    shortlist: int = SHORTLIST,
    n_jobs: int | None = None,
) -> Duplicates:
    """Find the duplicates in a list of texts.

    The first row of a group is kept. A row joins the group only if it scores high against that
    one, and every difference between them is shown to be harmless. A row that scores high with a
    difference that is in doubt is kept, and `review` names its likely partner.
    Exact copies share a group, but for records that hold too little to tell. Every blank row is
    kept, in a group of its own.

    Parameters
    ----------
    texts : list, array or Series of texts
        For a model with `fields`, a table with a column for each field, or a list of dicts.
    model : estimator, str or path, default="similarity"
        A fitted estimator or pipeline, a model file, or a shipped model's or a baseline's name.
        It sees the kept text as a.
    threshold : float, optional
        The least score of a duplicate. By default 4.0 for the shipped model, four fifths up the
        range for other scores, and a classifier's own.
    keep_apart : str or list of str, default="all"
        Kinds of flag, such as "negation" and "number". Two texts with such a flag between them are
        never duplicates. "none" or `()` goes by the score alone. Records have no flags.
    unsure : {"keep", "merge"}, optional
        What to do with a pair that reaches the threshold and has doubts but no flag. "merge" finds
        more duplicates, and merges some texts that differ. The default is "keep". For texts it is
        "merge" if `keep_apart` is "none", or if you trained the model on your own labels.
    positive : label, optional
        A classifier's score is the probability of this class. By default, the one that means yes.
    shortlist : int, default=8
        How many kept texts the model scores for each row.
    n_jobs : int, optional
        Threads. None is one, and -1 is one for each core.

    Returns
    -------
    Duplicates
        It has the arrays `group`, `keep`, `score` and `review`, the list `kept`, and `to_frame()`.

    Raises
    ------
    PairlensError
        If an argument cannot be used, or a text is too long. Also if, at its own threshold, the
        model merges unrelated texts and keeps copies apart.

    Warns
    -----
    PairlensWarning
        If most texts do not reach the threshold even against themselves.

    Examples
    --------
    >>> dedupe(["Refund 30 euros.", "Refund 300 euros.", "refund thirty euros"]).group.tolist()
    [0, 1, 0]
    """
    rater = Rater(model, positive, n_jobs)
    least, policy = rater.threshold(threshold), rater.policy(keep_apart, unsure)
    shortlist, rows = as_count("shortlist", shortlist), rater.reader.texts(texts, "texts")
    collection, places = collect(rows, rater, "texts")
    grouping = _Grouping(collection, rater, least, policy, shortlist)
    with stage("Finding duplicates", count := len(collection.texts)) as advance:
        for first in range(0, count, _BLOCK):
            grouping.take(block := np.arange(first, min(first + _BLOCK, count)))
            advance(len(block))

    against_itself = grouping.score[grouping.leader == np.arange(count)]
    if (against_itself < (0.5 if least is None else least)).sum() > len(against_itself) / 2:
        message = (
            "By this model and threshold, most texts are not even duplicates of themselves, so do "
            "not trust the groups. Train it on near copies and unrelated pairs too."
        )
        if threshold is None and grouping.is_reversed():
            raise InputError(f"{message} To go on all the same, give a --threshold.")
        warnings.warn(message, PairlensWarning, stacklevel=2)

    by_text, is_filled = rows_by_text(places, count), places >= 0
    group, score = np.arange(len(rows)), np.full(len(rows), np.nan)
    numbers = places[is_filled]
    group[is_filled] = by_text.values[by_text.offsets[grouping.leader[numbers]]]
    score[is_filled] = grouping.score[numbers]
    shown = list(map(rater.reader.shown, rows))
    review, doubted = np.full(len(rows), -1), np.flatnonzero(grouping.review >= 0)
    first_rows = by_text.values[by_text.offsets[:-1]]
    review[first_rows[doubted]] = first_rows[grouping.review[doubted]]
    copies = np.flatnonzero(is_filled)[first_rows[numbers] != np.flatnonzero(is_filled)]
    held = copies[np.array(rater.holds_copies([rows[row] for row in copies], policy), bool)]
    group[held], review[held] = held, group[held]
    return Duplicates(shown, group, group == np.arange(len(rows)), score, least, review)
