"""The start of a stream, from which its layout is judged."""

from collections.abc import Callable, Iterator
from typing import TypeVar

SAMPLE_ROWS = 1_000
_SAMPLE_CHARACTERS = 2_000_000

T = TypeVar("T")


def take_sample(items: Iterator[T], size: Callable[[T], int], count: int = SAMPLE_ROWS) -> list[T]:
    """Take up to `count` items, and fewer if they are large."""
    sample = []
    total = 0
    for item in items:
        sample.append(item)
        total += size(item)
        if len(sample) == count or total > _SAMPLE_CHARACTERS:
            break
    return sample
