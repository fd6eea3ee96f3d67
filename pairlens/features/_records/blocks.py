"""The columns of each kind of field. docs/records.md gives their meanings."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np
from rapidfuzz.distance import OSA, JaroWinkler, Postfix, Prefix

from pairlens._lexicon.pooling import cosine, sum_pool
from pairlens._lexicon.vectors import VectorSource, WordVectors
from pairlens._runtime.arrays import Ragged
from pairlens._text.analysis import number_strings
from pairlens._text.cleaning import clean
from pairlens.features._batch import ratio
from pairlens.features._families.strings import FAMILY as STRINGS
from pairlens.features._pairs import Pair
from pairlens.features._records import SEPARATOR
from pairlens.features._records.cells import read_dates, read_quantity
from pairlens.features._records.weights import Weights, word_keys
from pairlens.features._strings.measures import Columns, bounded, compare_strings, sided
from pairlens.features._strings.slots import Slots, WordSlots, holds, scores
from pairlens.features._strings.spellings import Spellings

JOINED = "joined"  # the kind of the block that compares whole records
_MISSING, _ANYWHERE = "missing_a missing_b", "anywhere_a anywhere_b"
_NAME = """jaro_winkler token_sort token_set bare_name monge_elkan_a monge_elkan_b initials
    abbreviations digit_clash rare_found_a rare_found_b rare_cosine rarest_kept trigram_cosine"""
_TEXT = f"""{" ".join(column.name for column in STRINGS.columns)} rare_found_a rare_found_b
    rare_cosine rarest_kept rarest_lost_a rarest_lost_b rare_kept rare_lost_a rare_lost_b
    trigram_cosine vector_cosine lost_cosine first_word_a first_word_b size_a size_b"""
#: Saved models read these by name, so a better measure needs a new name.
BLOCKS = {
    kind: tuple(names.split())
    for kind, names in {
        "text": f"{_MISSING} {_TEXT} {_ANYWHERE}",
        "name": f"{_MISSING} {_NAME} vector_cosine {_ANYWHERE}",
        "code": f"{_MISSING} equal contained edit jaro_winkler prefix suffix {_ANYWHERE}",
        "number": f"{_MISSING} equal ratio closeness difference magnitude",
        "date": f"{_MISSING} equal closeness same_year same_month same_day",
        JOINED: _TEXT,
    }.items()
}
_SHORTEST_CODE = 3  # characters; a shorter one is contained in others by chance


def _compact(value: str) -> str:
    return "".join(filter(str.isalnum, value.lower()))


def _numbers(a: Sequence[str], b: Sequence[str]) -> Columns:
    """Two values that are not both numbers in one unit are equal or not, and nothing else."""
    found = [(read_quantity(x), read_quantity(y)) for x, y in zip(a, b, strict=True)]
    sizes = [
        (x[0], y[0]) if x and y and (x[1] == y[1] or not (x[1] and y[1])) else (np.nan, np.nan)
        for x, y in found
    ]
    x, y = np.array(sizes).T
    gap, larger = np.abs(x - y), np.maximum(np.abs(x), np.abs(y))
    return {
        "equal": (gap == 0) | np.array([p.lower() == q.lower() for p, q in zip(a, b, strict=True)]),
        "ratio": np.nan_to_num(np.maximum(1 - ratio(gap, larger), 0)),
        "closeness": np.nan_to_num(1 / (1 + np.log1p(gap))),
        "difference": np.nan_to_num(ratio(x - y, np.abs(x) + np.abs(y))),
        "magnitude": np.nan_to_num(bounded(np.log1p(larger), 5)),
    }


def _dates(a: Sequence[str], b: Sequence[str]) -> Columns:
    """Of a value that can mean two days, the one that is nearer to the other value counts."""
    rows = []
    for first, second in zip(a, b, strict=True):
        readings = [(abs(x - y).days, x, y) for x in read_dates(first) for y in read_dates(second)]
        row = [float(first.lower() == second.lower())] * 5
        if readings:
            gap, x, y = min(readings)
            row = [gap == 0, 1 / (1 + np.log1p(gap)), x.year == y.year, x.month == y.month]
            row.append(x.day == y.day)
        rows.append(row)
    return dict(zip(BLOCKS["date"][2:], np.array(rows, float).T, strict=True))


def _codes(first: Sequence[str], second: Sequence[str]) -> Columns:
    a, b = list(map(_compact, first)), list(map(_compact, second))
    is_long = np.minimum(list(map(len, a)), list(map(len, b))) >= _SHORTEST_CODE
    edit = scores(a, b, OSA.normalized_similarity)
    return {
        "equal": edit == 1,
        "contained": (edit == 1) | (is_long & (holds(a, b) | holds(b, a))),
        "edit": edit,
        "jaro_winkler": scores(a, b, JaroWinkler.similarity),
        "prefix": scores(a, b, Prefix.normalized_similarity),
        "suffix": scores(a, b, Postfix.normalized_similarity),
    }


_BY_VALUE: Mapping[str, Callable[[Sequence[str], Sequence[str]], Columns]] = {
    "number": _numbers,
    "date": _dates,
    "code": _codes,
}


class RecordBatch:
    """Pairs of records. Each distinct value, and each distinct whole record, is read once."""

    def __init__(
        self, pairs: Sequence[Pair], weights: Weights | None, vectors: VectorSource
    ) -> None:
        places: dict[str, int] = {}
        flat = number_strings([record for pair in pairs for record in pair], places)
        values = [[clean(value).strip() for value in record.split(SEPARATOR)] for record in places]
        numbers = {"": 0}
        wholes = (" ".join(filter(None, own)) for own in values)
        strings = [x for own, whole in zip(values, wholes, strict=True) for x in (*own, whole)]
        #: For each field and then for the whole record: each pair as two places in `_strings`.
        self._pairs = number_strings(strings, numbers).reshape(len(values), -1)[flat].T
        self._pairs = self._pairs.reshape(-1, len(pairs), 2).astype(np.int64, order="C")
        self._strings, self._weights, self._source = list(numbers), weights, vectors
        self._spellings = Spellings(self._strings)

    @cached_property
    def _word_weights(self) -> np.ndarray:
        if self._weights is None:
            return self._spellings.english_weights()
        return self._weights.of(word_keys(self._spellings))

    @cached_property
    def _vectors(self) -> WordVectors:
        return self._source.embed(self._spellings.vocabulary.tolist())

    @cached_property
    def _trigrams(self) -> tuple[Ragged, np.ndarray]:
        """Each string's, as places among the distinct ones; and the weights of those."""
        offsets, keys = self._spellings.ngrams(3)
        distinct, places = np.unique(keys, return_inverse=True)
        weights = self._weights.of(distinct) if self._weights else np.ones(len(distinct))
        return Ragged(offsets, places), weights

    def _cosines(self, slots: WordSlots, weights: np.ndarray) -> np.ndarray:
        words = Ragged(slots.offsets, slots.item)
        pooled = sum_pool(words, self._vectors, weights.astype(np.float32))
        return cosine(pooled, np.arange(len(pooled)).reshape(-1, 2))

    def _texts(self, pairs: np.ndarray) -> Columns:
        columns, slots, is_found = compare_strings(self._spellings, pairs)
        weights, trigrams = self._word_weights[slots.item], Slots(self._trigrams[0], pairs)
        kept, lost = weights * is_found, weights * ~is_found
        return columns | {
            **sided("rare_found", slots.share(is_found, weights)),
            "rare_cosine": slots.cosines(weights),
            "rarest_kept": slots.highest(kept).max(axis=1),
            **sided("rarest_lost", slots.highest(lost)),
            "rare_kept": bounded(slots.sums(kept).max(axis=1), 2),
            **sided("rare_lost", bounded(slots.sums(lost), 2)),
            "trigram_cosine": trigrams.cosines(self._trigrams[1][trigrams.item]),
            "vector_cosine": self._cosines(slots, weights),
            "lost_cosine": self._cosines(slots, lost),
            **sided("first_word", is_found[slots.offsets[:-1]].reshape(-1, 2)),
            **sided("size", bounded(np.diff(slots.offsets).reshape(-1, 2), 8)),
        }

    def _anywhere(self, pairs: np.ndarray, kind: str) -> np.ndarray:
        """How much of each value the other record has, in whichever field. Shape (pairs, 2)."""
        values, others = pairs.ravel(), self._pairs[-1][:, ::-1].ravel()
        if kind == "code":
            codes = [_compact(self._strings[value]) for value in values.tolist()]
            found = holds((_compact(own) for own in self._spellings.unspaced[others]), codes)
            return (found & (np.array(list(map(len, codes))) >= _SHORTEST_CODE)).reshape(-1, 2)
        slots = WordSlots(self._spellings, np.column_stack([values, others]), both_ways=False)
        return slots.share(slots.is_inside, self._word_weights[slots.item])[:, 0].reshape(-1, 2)

    def block(self, field: int, kind: str) -> Columns:
        """Of one field, or after the last of whole records. For a missing value, most are 0."""
        pairs = self._pairs[field]
        columns = sided("missing", pairs == 0)
        if "anywhere_a" in BLOCKS[kind]:
            columns |= sided("anywhere", self._anywhere(pairs, kind))
        rows, found = np.flatnonzero(pairs.all(axis=1)), dict[str, np.ndarray]()
        distinct, places = np.unique(pairs[rows] @ [2**32, 1], return_inverse=True)
        if len(rows):
            filled = np.column_stack(np.divmod(distinct, 2**32))
            if kind in _BY_VALUE:
                a, b = ([self._strings[place] for place in side] for side in filled.T.tolist())
                found = _BY_VALUE[kind](a, b)
            else:
                found = self._texts(filled)
        for name in (name for name in BLOCKS[kind] if name not in columns):
            columns[name] = np.zeros(len(pairs), np.float32)
            columns[name][rows] = found[name][places] if found else 0
        return columns
