"""Pick, cheaply, the few texts that are worth scoring: by their vectors and their rare keys."""

import copy
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from pairlens._runtime.arrays import Ragged, offsets_of, ranges, row_numbers
from pairlens._runtime.compiling import kernel, uncompiled_form
from pairlens._runtime.parallel import worker_count
from pairlens.pipelines._search.sketches import Sketches, at_unit_length

LARGEST_EXACT = 20_000  # texts. In a larger collection, near vectors are found through a graph
_MOST_TEXTS_OF_A_RARE_KEY = 300
_TEXT_KEYS, _RECORD_KEYS = 0.2, 2.0  # the weight of the keys, beside the vectors' 1
_QUERIES = 100  # in one step


class Shortlist(NamedTuple):
    """For one query, the closest first."""

    texts: np.ndarray
    closeness: np.ndarray


@kernel
def _highest(values: np.ndarray, count: int) -> np.ndarray:
    best, size = np.empty(count, np.int64), 0
    for place, value in enumerate(values):
        if size < count:
            size += 1
        elif not count or value <= values[best[count - 1]]:
            continue
        rank = size - 1
        while rank > 0 and values[best[rank - 1]] < value:
            best[rank], rank = best[rank - 1], rank - 1
        best[rank] = place
    return best


def highest(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the `count` highest values, highest first. In a tie, the earlier wins."""
    return _highest(np.ascontiguousarray(values, np.float64), min(count, len(values)))


@kernel
def dot_products(queries: np.ndarray, vectors: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Of each query with these rows of `vectors`. Bytes are read four times as fast as floats."""
    products = np.empty((len(queries), len(rows)), np.float32)
    for place in range(len(rows)):
        row = rows[place]
        for q in range(len(queries)):
            total = np.int32(0)
            for d in range(vectors.shape[1]):
                total = np.int32(total + np.int32(queries[q, d]) * np.int32(vectors[row, d]))
            products[q, place] = total
    return products


@uncompiled_form(dot_products)
def _dot_products_in_numpy(queries: np.ndarray, vectors: np.ndarray, rows: np.ndarray) -> Any:
    return (queries.astype(float) @ vectors[rows].astype(float).T).astype(np.float32)


@kernel
def _add_up(
    products: np.ndarray,
    query_lengths: np.ndarray,
    text_lengths: np.ndarray,
    texts: np.ndarray,
    shared: tuple[np.ndarray, np.ndarray, np.ndarray],
) -> np.ndarray:
    """The cosine of each query with each of `texts`, plus the products of their `shared` keys."""
    closeness, (asking, holding, weights) = np.empty(products.shape), shared
    of_text, end = np.zeros(len(text_lengths)), 0
    for query in range(len(products)):
        start = end
        while end < len(asking) and asking[end] == query:
            of_text[holding[end]] += weights[end]
            end += 1
        for column in range(len(texts)):
            text = np.uint32(texts[column])
            cosine = products[query, column] / query_lengths[query] / text_lengths[text]
            closeness[query, column] = cosine + of_text[text]
        for k in range(start, end):
            of_text[holding[k]] = 0
    return closeness


def _empty_graph(width: int) -> Any:
    """An HNSW graph. USearch's needs no OpenMP, a second copy of which crashes on macOS."""
    from usearch.index import Index

    effort = {"connectivity": 24, "expansion_add": 80, "expansion_search": 64}
    return Index(ndim=width, metric="cos", dtype="i8", **effort)


class Finder:
    """Searches those of a collection's texts that have been added. A search changes nothing."""

    def __init__(self, sketches: Sketches) -> None:
        self._sketches = sketches
        self.is_open = np.zeros(len(sketches.lengths), bool)  # added, and not removed
        order = np.argsort(sketches.keys, kind="stable")
        self._keys, self._counts = np.unique(sketches.keys[order], return_counts=True)
        #: For each of `_keys`, the texts that have it. `_weights` lies beside them.
        texts = row_numbers(sketches.offsets).astype(np.int32)[order]
        self._holders, self._weights = (
            Ragged(offsets_of(self._counts), texts),
            sketches.weights[order],
        )
        self._graph: Any = None
        if len(sketches.lengths) > LARGEST_EXACT:
            self._graph = _empty_graph(sketches.vectors.shape[1])

    def add(self, texts: np.ndarray) -> None:
        """Not while another thread searches."""
        self.is_open[texts] = True
        if self._graph is not None:
            # More threads may build another graph each time.
            self._graph.add(texts, self._sketches.vectors[texts], threads=1)

    def without(self, texts: np.ndarray) -> Self:
        """A finder from which these texts are gone. This one is left as it is."""
        other = copy.copy(self)
        other.is_open, other._counts = self.is_open.copy(), self._counts.copy()
        other.is_open[texts] = False
        if np.count_nonzero(other.is_open) <= LARGEST_EXACT:
            other._graph = None  # as in a new finder of the texts that are left
        np.subtract.at(
            other._counts, np.searchsorted(self._keys, self._sketches.take(texts).keys), 1
        )
        return other

    def _places(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which of these keys it knows, and their places among its own."""
        places = self._keys.searchsorted(keys)
        known = (places < len(self._keys)).nonzero()[0]
        known = known[self._keys[places[known]] == keys[known]]
        return known, places[known]

    def counts(self, keys: np.ndarray) -> np.ndarray:
        """How many of the collection's texts have each key."""
        (known, places), counts = self._places(keys), np.zeros(len(keys), np.int64)
        counts[known] = self._counts[places]
        return counts

    def _shared(self, queries: Sketches) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each key that a query and a text share: the two, and the product of its weights."""
        known, places = self._places(queries.keys)
        starts = self._holders.offsets[places]
        counts = (self._holders.offsets[places + 1] - starts) * (queries.weights[known] > 0)
        own, asking = ranges(starts, counts), known.repeat(counts)
        products = queries.weights[asking] * self._weights[own]
        return row_numbers(queries.offsets)[asking], self._holders.values[own], products

    def _cosines(self, queries: Sketches, texts: np.ndarray) -> np.ndarray:
        products = dot_products(queries.vectors, self._sketches.vectors, texts)
        return products / queries.lengths[:, None] / self._sketches.lengths[texts]

    def closeness(self, queries: Sketches, texts: np.ndarray) -> np.ndarray:
        """Of each of the `weighed` queries to each of these texts, added or not."""
        products = dot_products(queries.vectors, self._sketches.vectors, texts)
        lengths = queries.lengths, self._sketches.lengths
        return _add_up(products, *lengths, texts, self._shared(queries))

    def search(self, queries: Sketches, count: int, n_jobs: int | None) -> list[Shortlist]:
        """Up to `count` texts for each of the `weighed` queries."""
        found, texts, total = list[Shortlist](), self.is_open.nonzero()[0], len(queries.lengths)
        for first in range(0, total, _QUERIES):
            some = queries.part(first, _QUERIES)
            if self._graph is not None:
                found += self._approximately(some, count, n_jobs)
                continue
            for row in self.closeness(some, texts):
                best = highest(row, count)
                found.append(Shortlist(texts[best], row[best]))
        return found

    def _nearest(self, queries: Sketches, count: int, n_jobs: int | None) -> list[np.ndarray]:
        """For each query, the `count` texts with the nearest vectors.

        Removed texts stay in the graph. Where they crowd out the others, all are compared.
        """
        found = self._graph.search(queries.vectors, 2 * count, threads=worker_count(n_jobs))
        nearest = []
        for row, matches in enumerate([found] if len(queries.lengths) == 1 else found):
            near = matches.keys.astype(np.int64)
            near = near[self.is_open[near]][:count]
            if len(near) < count:
                texts = np.flatnonzero(self.is_open)
                cosines = self._cosines(queries.take(np.array([row])), texts)[0]
                near = texts[highest(cosines, count)]
            nearest.append(near)
        return nearest

    def _approximately(self, queries: Sketches, count: int, n_jobs: int | None) -> list[Shortlist]:
        """The closest among the nearest vectors and the texts that share most rare keys."""
        query, text, products = self._shared(queries)
        bounds, found = np.searchsorted(query, np.arange(len(queries.lengths) + 1)), []
        of_text, wide = np.zeros(len(self.is_open)), max(2 * count, 32)
        for row, near in enumerate(self._nearest(queries, wide, n_jobs)):
            own = slice(*bounds[row : row + 2])
            np.add.at(of_text, text[own], products[own].astype(float))
            sharing = np.sort(text[own][self.is_open[text[own]]])
            sharing = sharing[np.diff(sharing, prepend=-1) > 0]
            most = sharing[highest(of_text[sharing], wide)]
            texts = np.union1d(near, most)
            closeness = self._cosines(queries.part(row, 1), texts)[0] + of_text[texts]
            of_text[text[own]] = 0
            best = highest(closeness, count)
            found.append(Shortlist(texts[best], closeness[best]))
        return found


def weighed(queries: Sketches, finders: Sequence[Finder], total: int, of_records: bool) -> Sketches:
    """The queries with the weights that their keys have among the `total` texts of the finders.

    A key that many texts have gets none, so that the work for a query does not grow with them.
    A text's words are already weighted by their rarity in English, but a record's keys are not.
    """
    counts = sum((own.counts(queries.keys) for own in finders), np.zeros(len(queries.keys)))
    weights = queries.weights * (counts <= _MOST_TEXTS_OF_A_RARE_KEY)
    if not of_records:
        return queries._replace(weights=_TEXT_KEYS * weights)
    weights = weights * np.log((total + 1) / np.maximum(counts, 1))
    weights = _RECORD_KEYS * at_unit_length(row_numbers(queries.offsets), weights)
    return queries._replace(weights=weights.astype(np.float32))
