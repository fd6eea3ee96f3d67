"""What the compiled loops work with: rows of unequal length as flat arrays, and a hash."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from pairlens._runtime.compiling import step


class Ragged(NamedTuple):
    """Rows of unequal length: row `i` is `values[offsets[i]:offsets[i + 1]]`."""

    offsets: np.ndarray
    values: np.ndarray


# A small call runs these dozens of times, so they avoid NumPy's wrappers, such as `np.diff`.


def offsets_of(lengths: Sequence[int] | np.ndarray) -> np.ndarray:
    """Where each row starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    offsets[1:] = lengths
    return np.add.accumulate(offsets, out=offsets)


def lengths_of(offsets: np.ndarray) -> np.ndarray:
    """The length of each row."""
    return offsets[1:] - offsets[:-1]


def row_numbers(offsets: np.ndarray) -> np.ndarray:
    """The row that each value lies in."""
    return np.arange(len(offsets) - 1).repeat(lengths_of(offsets))


def ragged(rows: Sequence[Sequence[int]]) -> Ragged:
    """Rows of integers as flat arrays."""
    offsets = offsets_of(list(map(len, rows)))
    return Ragged(offsets, np.fromiter(chain.from_iterable(rows), np.int32, offsets[-1]))


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges from each of `starts`, joined."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + (starts - offsets[:-1]).repeat(lengths)


def take_rows(whole: Ragged, rows: np.ndarray) -> Ragged:
    """Only these rows."""
    lengths = whole.offsets[rows + 1] - whole.offsets[rows]
    return Ragged(offsets_of(lengths), whole.values.take(ranges(whole.offsets[rows], lengths), 0))


def concatenate(parts: Sequence[Ragged]) -> Ragged:
    """The rows of one or more parts, in order."""
    lengths = np.concatenate([lengths_of(part.offsets) for part in parts])
    return Ragged(offsets_of(lengths), np.concatenate([part.values for part in parts]))


_ODD = np.uint64(0x9E3779B97F4A7C15)


@step
def mix(seed: int, value: int) -> int:
    """Fold `value` into the hash `seed`; the result has 62 bits."""
    bits = np.uint64(np.int64(seed) ^ np.int64(value)) * _ODD
    return np.int64((bits ^ (bits >> np.uint64(29))) >> np.uint64(2))  # type: ignore[return-value]
