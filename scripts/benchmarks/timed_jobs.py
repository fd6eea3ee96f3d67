"""The jobs that `speedup.py` times. This file runs under any release, so it imports only pairlens.

It reads a pickled job's name at a time, and writes that job's pickled result.
"""

import pickle
import statistics
import sys
import time
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any

import pairlens

_FEWEST_WORDS = 1000  # a cache with less room holds models or files


def forget_words() -> None:
    """Empty every cache of pairlens that holds words, so that a repeat gains nothing."""
    from pairlens._lexicon.vectors import default_vectors

    modules = [module for name, module in sys.modules.items() if name.startswith("pairlens.")]
    for owner in (*modules, default_vectors()):
        for item in list(vars(owner).values()):
            is_cache = hasattr(item, "cache_info") and not isinstance(item, type)
            if is_cache and (item.cache_info().maxsize or 0) >= _FEWEST_WORDS:
                item.cache_clear()
    default_vectors().splitter._clear_cache()


def _times(
    work: Callable[[Any], object], items: Iterable[Any], clock: Callable[[], float]
) -> list[float]:
    times = []
    for item in items:
        start = clock()
        work(item)
        times.append(clock() - start)
    return times


def _median(
    work: Callable[[Any], object],
    items: Iterable[Any],
    clock: Callable[[], float] = time.process_time,
) -> float:
    forget_words()
    return statistics.median(_times(work, items, clock))


class Jobs:
    """Each public method is a job, and returns seconds."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._pairs, self._queries, self._data = data["pairs"], data["queries"], data
        self._model = pairlens.load("similarity")

    @cached_property
    def _index(self) -> Any:
        return pairlens.Index(self._data["texts"])

    def _one_pair(self, pair: tuple[str, str]) -> None:
        self._model.predict([pair])

    def calls(self) -> list[float]:
        """On the wall clock, since another process may compile meanwhile."""
        return _times(self._one_pair, self._pairs[::4][:300], time.perf_counter)

    def pair(self) -> float:
        return _median(self._one_pair, self._pairs[::14])

    def find(self) -> float:
        return _median(self._index.find, self._queries)

    def match(self) -> float:
        return _median(self._index.match, [[query] for query in self._queries])

    def changes(self) -> tuple[float, float]:
        """Adding one text to the index, and removing one."""
        adding = _median(lambda text: self._index.add([text], ids=[text]), self._queries)
        return adding, _median(self._index.remove, [[query] for query in self._queries])

    def batch(self) -> float:
        return _median(self._model.predict, [self._pairs])

    def classic(self) -> float:
        return _median(pairlens.PairFeatures("classic").transform, [self._pairs])

    def threads(self, count: int) -> float:
        model = pairlens.load("similarity").set_params(n_jobs=count)
        return _median(model.predict, [self._pairs], time.perf_counter)

    def dedupe(self, length: int) -> float:
        """Of four texts, and a copy of each with two words changed."""
        old = [text[:length] for text in self._data["contracts"]]
        new = [text.replace(" the ", " a ", 1).replace(" shall ", " may ", 1) for text in old]
        return _median(pairlens.dedupe, [old + new])


if __name__ == "__main__":
    receive = partial(pickle.load, sys.stdin.buffer)
    jobs = Jobs(receive())
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        name, *arguments = receive()
        pickle.dump(getattr(jobs, name)(*arguments), sys.stdout.buffer)
        sys.stdout.buffer.flush()
