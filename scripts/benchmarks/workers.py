"""Whether forked workers finish a file sooner than threads do. It needs idle cores, and Linux."""

import argparse
import csv
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path

import pairlens
from scripts.corpora.datasets import benchmark

JOBS: dict[str, Callable[..., object]] = {
    "extract": pairlens.extract_file,
    "predict": pairlens.predict_file,
    "predict --explain": partial(pairlens.predict_file, explain=True),
}


@contextmanager
def _beside_a_thread() -> Iterator[None]:
    """A program that has another thread is never forked."""
    is_done = threading.Event()
    (thread := threading.Thread(target=is_done.wait)).start()
    try:
        yield
    finally:
        is_done.set()
        thread.join()


def _seconds(run: Callable[..., object], n_jobs: int, *, on_threads: bool) -> float:
    with _beside_a_thread() if on_threads else nullcontext():
        start = time.perf_counter()
        run(n_jobs=n_jobs)
        return time.perf_counter() - start


def main() -> None:
    options = argparse.ArgumentParser("python -m scripts.benchmarks.workers", description=__doc__)
    options.add_argument("--jobs", type=int, default=2)
    options.add_argument("--pairs", type=int, default=16_000)
    options.add_argument("--repeats", type=int, default=2, help="the quickest one counts")
    given = options.parse_args()
    ways = ((1, False), (given.jobs, True), (given.jobs, False))
    print("| Job | Threads, × one worker | Forked, × one worker |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "pairs.csv"), Path(folder, "output.csv")
        with source.open("w", encoding="utf-8", newline="") as file:
            pairs = benchmark("snli", "train").X[: given.pairs]
            csv.writer(file).writerows([("text_a", "text_b"), *pairs])
        for title, job in JOBS.items():
            run = partial(job, source, output)
            run()  # which loads the tables and the compiled code
            rounds = [
                [_seconds(run, count, on_threads=on_threads) for count, on_threads in ways]
                for _ in range(given.repeats)
            ]
            alone, threads, forked = map(min, zip(*rounds, strict=True))
            print(f"| `{title}` | {alone / threads:.2f} | {alone / forked:.2f} |", flush=True)


if __name__ == "__main__":
    main()
