"""Time this checkout beside an earlier release and MiniLM, and behind a server. It needs Linux.

The two versions take turns on one core, and a ratio is the median of the rounds' ratios. Times are
processor time, but for the first calls, the threads and the server. Run it on an idle machine,
after `pairlens warm-up`. It takes about three minutes.
"""

import argparse
import os
import pickle
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

from scripts.benchmarks import peers, serving
from scripts.corpora.datasets import benchmark, contract_paragraphs, json_rows
from scripts.release.earlier import ROOT, checkout

RELEASE = "0.2.0"
_ROUNDS = 7
_JOBS = {
    "One pair through `similarity`": "pair",
    "One `Index.find` among 10,003 texts": "find",
    "One `Index.match` among 10,003 texts": "match",
    "`similarity` on STS-B's test split": "batch",
    "The 47 features on that split": "classic",
}
Ask = Callable[..., Any]  # given a job's name and arguments, gives its result


@cache
def _data() -> dict[str, Any]:
    clauses = sorted({own for own in contract_paragraphs() if 200 < len(own) < 900})
    return {
        "pairs": list(benchmark("stsb", "test").X),
        "texts": [row["text"] for row in json_rows("banking77", "train")],
        "queries": [row["text"] for row in json_rows("banking77", "test")[::60]],
        "contracts": [" ".join(random.Random(seed).sample(clauses, 100)) for seed in range(4)],
    }


@contextmanager
def _version(root: Path, *, is_pinned: bool = True, **variables: str) -> Iterator[Ask]:
    """A process that runs the jobs with the package in `root`."""
    command = [sys.executable, "-P", Path(__file__).with_name("timed_jobs.py")]
    variables |= {"PYTHONPATH": str(root), "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=os.environ | variables, **pipes) as process:
        requests, results = process.stdin, process.stdout
        assert requests is not None
        assert results is not None
        if is_pinned:
            os.sched_setaffinity(process.pid, [max(os.sched_getaffinity(0))])

        def ask(*job: Any) -> Any:
            pickle.dump(job, requests)
            requests.flush()
            return pickle.load(results)

        pickle.dump(_data(), requests)
        yield ask


def _in_turns(*measures: Callable[[], float], rounds: int = _ROUNDS) -> tuple[float, float, float]:
    """The median seconds of each of two measures, and the median of the first over the second."""
    times = [[measure() for measure in measures] for _ in range(rounds + 1)][1:]  # the first loads
    first, second = map(statistics.median, zip(*times, strict=True))
    return first, second, statistics.median(one / other for one, other in times)


def fresh(release: Path, release_cache: str) -> None:
    print("\nThe first 300 calls with nothing compiled, the very first aside:")
    with tempfile.TemporaryDirectory() as empty:
        for name, root, folder in (("now", ROOT, empty), (RELEASE, release, release_cache)):
            with _version(root, NUMBA_CACHE_DIR=folder) as ask:
                times = ask("calls")[1:]
            print(
                f"{name}: the slowest {max(times):.2f} s, the median {statistics.median(times):.3f}"
                f" s, the median of the first ten {statistics.median(times[:10]):.3f} s"
            )


def ratios(release: Path, release_cache: str) -> None:
    print(f"\n| One core | Now, ms | {RELEASE}, ms | Share of the time | Times the speed |")
    with _version(ROOT) as now, _version(release, NUMBA_CACHE_DIR=release_cache) as then:
        now("batch"), then("batch")  # a large job, so that both compile what they lack
        for title, job in _JOBS.items():
            ours, theirs, share = _in_turns(partial(now, job), partial(then, job))
            cells = f"{1e3 * ours:.2f} | {1e3 * theirs:.2f} | {share:.2f} | {1 / share:.2f}"
            print(f"| {title} | {cells} |")
        adding, removing = now("changes")
        print(f"One `Index.add` {1e3 * adding:.2f} ms, one `Index.remove` {1e3 * removing:.2f} ms")


def transformer(*_: object) -> None:
    pairs, minilm = _data()["pairs"], peers.SYSTEMS["MiniLM fp32"](1)

    def seconds(given: peers.Pairs) -> float:
        start = time.thread_time()
        minilm(given)
        return time.thread_time() - start

    def one_pair() -> float:
        return statistics.median(seconds([pair]) for pair in pairs[::14])

    with _version(ROOT) as now:
        now("batch")
        ours = [now("batch") for _ in range(_ROUNDS)]
        theirs = seconds(pairs)
        ours += [now("batch") for _ in range(_ROUNDS)]
        print(
            f"\nPairs a second: `similarity` {len(pairs) / statistics.median(ours):,.0f}, MiniLM "
            f"fp32 {len(pairs) / theirs:,.0f}, ratio {theirs / statistics.median(ours):.0f}"
        )
        theirs, own, ratio = _in_turns(one_pair, partial(now, "pair"), rounds=3)
        print(f"One pair: {1e3 * own:.2f} ms, MiniLM {1e3 * theirs:.2f} ms, ratio {ratio:.1f}")


def scaling(*_: object) -> None:
    with _version(ROOT, is_pinned=False) as now:
        gain = _in_turns(partial(now, "threads", 1), partial(now, "threads", 2))[2]
        print(f"\nTwo threads on STS-B's test split: {gain:.2f} times the speed of one")
        lengths = partial(now, "dedupe", 25_000), partial(now, "dedupe", 2500)
        long, short, growth = _in_turns(*lengths, rounds=3)
        print(
            f"`dedupe` of 8 texts: {short:.3f} s for 2,500 characters, {long:.3f} s for 25,000, "
            f"{growth:.1f} times as long"
        )


def server(*_: object) -> None:
    print()
    serving.report(_data()["pairs"])


PARTS = {part.__name__: part for part in (fresh, ratios, transformer, scaling, server)}

if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--only", nargs="+", choices=PARTS)
    given = options.parse_args()
    with tempfile.TemporaryDirectory() as release_cache:
        for part in given.only or PARTS:
            PARTS[part](checkout(RELEASE), release_cache)
            sys.stdout.flush()
