"""All that an index holds at one moment. A change makes new contents, so a query needs no lock.

The distinct texts lie in a few *segments*, each a collection with its finder. New texts get a
segment of their own, and small segments are merged, so a change costs little more than its texts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from pairlens._runtime.arrays import Ragged, offsets_of
from pairlens._runtime.progress import stage
from pairlens._text.stored import Store
from pairlens.pipelines._search.collection import Collection, merge, rows_by_text
from pairlens.pipelines._search.shortlists import Finder, highest, weighed
from pairlens.pipelines._search.sketches import Sketches

_RATIO = 4  # a segment has over this many times the texts of all later ones
_STEP = 5000  # texts


class Segment(NamedTuple):
    collection: Collection
    finder: Finder

    @classmethod
    def of(cls, collection: Collection) -> Self:
        finder = Finder(collection.sketches)
        with stage("Indexing", count := len(collection.texts)) as advance:
            for some in np.split(np.arange(count), range(_STEP, count, _STEP)):
                finder.add(some)
                advance(len(some))
        return cls(collection, finder)


@dataclass(frozen=True, eq=False)
class Contents:
    """A text's *number* is its place among the texts of all segments, removed ones included."""

    segments: tuple[Segment, ...]
    numbers: np.ndarray  # of each row's text, or -1 for a blank
    ids: np.ndarray  # of each row, as objects

    @classmethod
    def of(cls, collection: Collection, numbers: np.ndarray, ids: Sequence[object]) -> Self:
        return cls((Segment.of(collection),), numbers, np.array(ids, object))

    @cached_property
    def _starts(self) -> np.ndarray:
        return offsets_of([len(own.collection.texts) for own in self.segments])

    @cached_property
    def _rows(self) -> Ragged:
        return rows_by_text(self.numbers, self._starts[-1])

    @cached_property
    def _sizes(self) -> list[int]:
        return [int(np.count_nonzero(own.finder.is_open)) for own in self.segments]

    @property
    def size(self) -> int:
        """The number of distinct texts."""
        return sum(self._sizes)

    @property
    def stores(self) -> list[Store]:
        return [own.collection.store for own in self.segments]

    def rows(self, number: int) -> np.ndarray:
        """The rows that have a text, in order."""
        return self._rows.values[self._rows.offsets[number] : self._rows.offsets[number + 1]]

    def texts(self, numbers: np.ndarray) -> list[str]:
        owners = self._starts.searchsorted(numbers, side="right") - 1
        places = zip(owners.tolist(), (numbers - self._starts[owners]).tolist(), strict=True)
        return [self.segments[i].collection.texts[place] if i >= 0 else "" for i, place in places]

    def number(self, text: str) -> int:
        """That of this very text, or -1."""
        for (collection, finder), start in zip(self.segments, self._starts.tolist(), strict=False):
            if (place := collection.places.get(text)) is not None and finder.is_open[place]:
                return start + place
        return -1

    def shortlists(
        self, queries: Sketches, count: int, of_records: bool, n_jobs: int | None
    ) -> list[np.ndarray]:
        """For each query, the numbers of up to `count` texts."""
        finders, found = [own.finder for own in self.segments], []
        queries = weighed(queries, finders, self.size, of_records)
        if len(finders) == 1:
            return [own.texts for own in finders[0].search(queries, count, n_jobs)]
        for parts in zip(*(own.search(queries, count, n_jobs) for own in finders), strict=True):
            numbers = [own.texts + start for own, start in zip(parts, self._starts, strict=False)]
            best = highest(np.concatenate([own.closeness for own in parts]), count)
            found.append(np.concatenate(numbers)[best])
        return found

    def added(
        self, known: np.ndarray, new: Collection, places: np.ndarray, ids: Sequence[object]
    ) -> "Contents":
        """With more rows. Each has a `number` in `known`, or a place in `new`, or is blank."""
        numbers = np.where(places >= 0, self._starts[-1] + places, known)
        return Contents(
            self.segments + ((Segment.of(new),) if new.texts else ()),
            np.concatenate([self.numbers, numbers]),
            np.concatenate([self.ids, np.array(ids, object)]),
        )._tidied()

    def removed(self, rows: np.ndarray) -> "Contents":
        """Without these rows, and without the texts that no other row has."""
        numbers, segments = np.delete(self.numbers, rows), list(self.segments)
        gone = np.unique(self.numbers[rows])
        gone = gone[~np.isin(gone, numbers)]
        for i, own in enumerate(np.split(gone, np.searchsorted(gone, self._starts))[1:-1]):
            if len(own):
                finder = segments[i].finder.without(own - self._starts[i])
                segments[i] = segments[i]._replace(finder=finder)
        return Contents(tuple(segments), numbers, np.delete(self.ids, rows))._tidied()

    def _tidied(self) -> "Contents":
        """With all segments merged from the first that is too small, or mostly removed."""
        for first, size in enumerate(self._sizes):
            later, room = sum(self._sizes[first + 1 :]), len(self.segments[first].collection.texts)
            if (later and size <= _RATIO * later) or 2 * size < room:
                collection, numbers = self.merged(first)
                return Contents((*self.segments[:first], Segment.of(collection)), numbers, self.ids)
        return self

    def merged(self, first: int = 0) -> tuple[Collection, np.ndarray]:
        """The segments from `first` on as one collection, and the rows' numbers after that."""
        parts = [(own.collection, np.flatnonzero(own.finder.is_open)) for own in self.segments]
        is_kept = np.concatenate([own.finder.is_open for own in self.segments])
        is_kept[: self._starts[first]] = True
        return merge(parts[first:]), np.append(np.cumsum(is_kept) - 1, -1)[self.numbers]
