"""Group the texts of a collection under the first of each kind."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pairlens.errors import InputError, PairlensWarning
from pairlens.features.inputs import as_texts
from pairlens.pipelines.explanation.findings import FLAG_KINDS
from pairlens.pipelines.frames import as_frame
from pairlens.pipelines.search.collection import Collection, collect
from pairlens.pipelines.search.judge import Judge, check_count
from pairlens.pipelines.search.shortlists import Finder, highest
from pairlens.progress import stage

KEEP_APART = ("negation", "opposite", "number", "role")
SHORTLIST = 8
_BLOCK = 2000  # texts


@dataclass(frozen=True, eq=False, repr=False)
class Duplicates:
    """The result of `dedupe`. Each array has one item for each row.

    Attributes
    ----------
    texts : the texts, as they were given.
    group : the row, from 0, that is kept for this one.
    keep : whether this is that row.
    score : against that row. NaN for a blank text.
    threshold : the one that was used.
    """

    texts: list[str]
    group: np.ndarray
    keep: np.ndarray
    score: np.ndarray
    threshold: float

    def __len__(self) -> int:
        return len(self.texts)

    def __repr__(self) -> str:
        return f"<{len(self):,} texts in {self.keep.sum():,} groups>"

    @property
    def kept(self) -> list[str]:
        """The texts without their duplicates."""
        return [self.texts[row] for row in np.flatnonzero(self.keep)]

    def to_dict(self) -> dict[str, list[Any]]:
        """The columns `text`, `group`, `keep` and `score`."""
        arrays = {"group": self.group, "keep": self.keep, "score": self.score}
        return {"text": self.texts} | {name: array.tolist() for name, array in arrays.items()}

    def to_frame(self) -> Any:
        """`to_dict` as a pandas DataFrame."""
        return as_frame(self.to_dict())


class _Grouping:
    """Takes distinct texts in order. Each joins the best kept text that it is close to, or is kept.

    Only kept texts are searched, so that a flood of near copies cannot hide the one that leads it.
    """

    def __init__(
        self,
        collection: Collection,
        judge: Judge,
        threshold: float,
        keep_apart: Sequence[str],
        shortlist: int,
        n_jobs: int | None,
    ) -> None:
        self._collection, self._judge, self._finder = collection, judge, Finder(collection.sketches)
        self._threshold, self._keep_apart = threshold, keep_apart
        self._shortlist, self._n_jobs = shortlist, n_jobs
        self.leader = np.arange(len(collection.texts))
        self.score = np.zeros(len(collection.texts))
        # For each text of the block: the earlier ones that it was scored with, and those it fits.
        self._tried: dict[int, set[int]] = {}
        self._fits: dict[int, dict[int, float]] = {}

    def _try(self, wanted: Iterable[tuple[int, np.ndarray]]) -> None:
        """Score each text with the given earlier ones."""
        numbers = [(a, b) for b, earlier in wanted for a in earlier.tolist()]
        texts, stores = self._collection.texts, self._collection.stores
        pairs = [(texts[a], texts[b]) for a, b in numbers]
        flag_from = self._threshold if self._keep_apart else np.inf
        scores, flags = self._judge.scores(pairs, stores, self._n_jobs, flag_from)
        for (a, b), score, own in zip(numbers, scores.tolist(), flags, strict=True):
            self._tried[b].add(a)
            if score >= self._threshold and not any(f.kind in self._keep_apart for f in own):
                self._fits[b][a] = score

    def _best_kept(self, text: int) -> int | None:
        kept = [earlier for earlier in sorted(self._fits[text]) if self.leader[earlier] == earlier]
        return max(kept, key=self._fits[text].__getitem__, default=None)

    def take(self, block: np.ndarray) -> None:
        """Settle the next texts. Most pairs are scored together, before it is known which count."""
        texts, count = block.tolist(), self._shortlist
        self._tried, self._fits = {b: set() for b in texts}, {b: {} for b in texts}
        sketches = self._collection.sketches.take(block)
        lists = self._finder.search(sketches, count, self._n_jobs)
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
            if self._best_kept(text) is None:  # those that it was scored with may not be kept
                self._try([(text, np.setdiff1d(rivals(place, count), [*self._tried[text]]))])
            if (best := self._best_kept(text)) is not None:
                self.leader[text], self.score[text] = best, self._fits[text][best]
                may_be_kept[place] = False

        kept = block[may_be_kept]
        self._finder.add(kept)
        selves = [(self._collection.texts[text],) * 2 for text in kept]
        self.score[kept] = self._judge.scores(selves, self._collection.stores, self._n_jobs)[0]


def _flag_kinds(given: Any) -> list[str]:
    named = given.split(",") if isinstance(given, str) else given or ()
    kinds = [str(kind).strip() for kind in named] if isinstance(named, Iterable) else [str(named)]
    if unknown := [kind for kind in kinds if kind not in (*FLAG_KINDS, "none", "")]:
        raise InputError(f"There is no flag {unknown[0]!r}. Use {', '.join(FLAG_KINDS)} or none.")
    return [kind for kind in kinds if kind in FLAG_KINDS]


def dedupe(
    texts: Any,
    *,
    model: Any = "similarity",
    threshold: float | None = None,
    keep_apart: str | Sequence[str] = KEEP_APART,
    positive: Any = None,
    shortlist: int = SHORTLIST,
    n_jobs: int | None = None,
) -> Duplicates:
    """Find the duplicates in a list of texts.

    The first row of a group is kept, and a row joins a group only by being close to that one.
    Exact copies always share a group. Every blank row is kept, in a group of its own.

    Parameters
    ----------
    texts : list, array or Series of texts
    model, positive, n_jobs
        As for `match`. The model sees the kept text as a.
    threshold : float, optional
        The least score of a duplicate. By default 4.0 for the shipped model, four fifths up the
        range for other scores, and a classifier's own.
    keep_apart : kinds of flag
        Two texts with such a flag between them are never duplicates. `()` goes by the score alone.
    shortlist : int
        How many kept texts the model scores for each row.

    Returns
    -------
    Duplicates
        It has the arrays `group`, `keep` and `score`, the list `kept`, and `to_frame()`.

    Examples
    --------
    >>> dedupe(["Refund 30 euros.", "Refund 300 euros.", "refund thirty euros"]).group.tolist()
    [0, 1, 0]
    """
    judge, kinds = Judge(model, positive), _flag_kinds(keep_apart)
    least = judge.threshold() if threshold is None else judge.check_score("threshold", threshold)
    shortlist, rows = check_count("shortlist", shortlist), as_texts(texts, "texts")
    collection = collect(rows, judge.reader, n_jobs, "texts")
    grouping = _Grouping(collection, judge, least, kinds, shortlist, n_jobs)
    with stage("Finding duplicates", count := len(collection.texts)) as advance:
        for first in range(0, count, _BLOCK):
            grouping.take(block := np.arange(first, min(first + _BLOCK, count)))
            advance(len(block))

    against_itself = grouping.score[grouping.leader == np.arange(count)]
    if (against_itself < least).sum() > len(against_itself) / 2:
        message = (
            "By this model and threshold, most texts are not even duplicates of themselves, so do "
            "not trust the groups. Train it on near copies and unrelated pairs too."
        )
        warnings.warn(message, PairlensWarning, stacklevel=2)

    by_text, is_filled = collection.rows_by_text(), collection.numbers >= 0
    group, score = np.arange(len(rows)), np.full(len(rows), np.nan)
    numbers = collection.numbers[is_filled]
    group[is_filled] = by_text.values[by_text.offsets[grouping.leader[numbers]]]
    score[is_filled] = grouping.score[numbers]
    return Duplicates(rows, group, group == np.arange(len(rows)), score, least)
