"""Time pairlens beside its peers, in one run. Run it on an idle machine.

Each measurement has a process of its own, for its peak memory. Times run from raw strings to
scores, with code compiled and tables loaded, but with no word remembered from an earlier repeat.
"""

import argparse
import contextlib
import csv
import itertools
import multiprocessing
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import psutil

import pairlens
from scripts.benchmarks import peers
from scripts.corpora.datasets import SPLITS, benchmark, contract_paragraphs, data_file, labelled
from scripts.reproduce import revisions

PAIR = ("A man plays a guitar.", "A man is playing an instrument.")
SHARE = "pss" if sys.platform == "linux" else "rss"  # counts a shared page once
COMMAND = (sys.executable, "-m", "pairlens")


def seconds(work: Callable[[], Any], budget: float = 3.0) -> float:
    """The median of as many repeats as start within the budget."""
    times = []
    while sum(times) < budget:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def with_memory(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    unit = 1e6 if sys.platform == "darwin" else 1e3
    return function(*arguments), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit


def apart(function: Callable[..., Any], *arguments: Any, threads: int = 1) -> tuple[Any, float]:
    """The function's result and its peak memory in MB, from a new process."""
    for variable in ("RAYON_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ[variable] = str(threads)
    try:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            return pool.submit(with_memory, function, *arguments).result()
    finally:
        del os.environ["RAYON_NUM_THREADS"], os.environ["OPENBLAS_NUM_THREADS"]


def clauses() -> list[tuple[str, str]]:
    """200 pairs of contract clauses of 300 to 900 characters, no clause used twice."""
    chosen = random.Random(0).sample(
        sorted({p for p in contract_paragraphs() if 300 < len(p) < 900}), 400
    )
    return list(zip(chosen[::2], chosen[1::2], strict=True))


def measure(name: str, threads: int, pairs: peers.Pairs) -> float:
    system = peers.SYSTEMS[name](threads)
    system([PAIR])
    if name == "NLTK features":
        pairs = pairs[::20]
    return len(pairs) / seconds(lambda: system(pairs))


def throughput() -> None:
    print("| Pairs | Threads | System | Pairs a second | × MiniLM fp32 | Peak MB |")
    for (title, pairs), threads in itertools.product(
        [("STS-B", benchmark("stsb", "test").X), ("Clauses", clauses())], (1, 2)
    ):
        reference = None
        for name in peers.SYSTEMS:
            speed, memory = apart(measure, name, threads, pairs, threads=threads)
            reference = reference or speed
            cells = [title, threads, name, f"{speed:,.0f}", f"{speed / reference:.1f}"]
            print("|", " | ".join(map(str, cells)), f"| {memory:.0f} |", flush=True)


def stages() -> None:
    from pairlens._models.loading import as_model
    from pairlens.ensemble._fitted import Inputs
    from pairlens.features._costs import Costs
    from pairlens.features._pairs import chunks

    model = as_model("similarity")
    model.outputs([PAIR])
    for title, pairs in (("STS-B", benchmark("stsb", "test").X), ("Clauses", clauses())):
        costs = Costs(forget=peers.forget_words)
        for chunk in list(chunks(pairs)) * 5:
            _, table = costs.extract(model.reader, chunk)
            with costs.clock("ensemble"):
                model.ensemble.predict(Inputs(table))
        spent = {step: 1e6 * total / len(pairs) / 5 for step, total in costs.seconds.items()}
        print(f"{title}, µs a pair:", ", ".join(f"{step} {n:.0f}" for step, n in spent.items()))


def latency() -> None:
    def process(*command: str) -> Callable[[], Any]:
        return partial(subprocess.run, command, check=True, capture_output=True)

    pairlens.compare(*PAIR).to_dict()
    print(f"a whole explanation: {seconds(lambda: pairlens.compare(*PAIR).to_dict(), 1):.2f} s")
    reference = seconds(process(sys.executable, "-c", "import sklearn.ensemble"), 6)
    print(f"import sklearn.ensemble: {reference:.2f} s")
    for arguments in (["compare", *PAIR], ["--help"]):
        spent = seconds(process(*COMMAND, *arguments), 6)
        print(f"pairlens {arguments[0]}: {spent:.2f} s, {spent / reference:.2f} × that")


def first() -> None:
    """With an empty cache."""
    training_split = data_file("stsb", "sts-train.csv").resolve()
    for arguments in (["compare", *PAIR], ["predict", training_split], ["warm-up"]):
        with tempfile.TemporaryDirectory() as empty:
            variables, start = os.environ | {"NUMBA_CACHE_DIR": empty}, time.perf_counter()
            subprocess.run([*COMMAND, *arguments], env=variables, check=True, capture_output=True)
            print(f"the first {arguments[0]}: {time.perf_counter() - start:.1f} s", flush=True)


def endless_pairs() -> Iterator[tuple[str, str, float]]:
    """STS-B's training pairs over and over, each text with a word that was never seen before."""
    draw = random.Random(0)
    for pair, score in itertools.cycle(zip(*benchmark("stsb", "train"), strict=True)):
        a, b = (f"{text} {''.join(draw.choices('aeioubdklmnprst', k=8))}" for text in pair)
        yield a, b, score


def watched(*arguments: Any) -> tuple[float, float]:
    """The seconds that a command takes, and the peak MB of it and its workers together."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen([*COMMAND, *map(str, arguments), "--quiet"]) as process:
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(
                    peak, sum(getattr(member.memory_full_info(), SHARE) for member in family)
                )
            with contextlib.suppress(psutil.TimeoutExpired):
                process.wait(1)
        if process.wait():
            raise SystemExit(f"pairlens {arguments[0]} failed.")
    return time.perf_counter() - start, peak / 1e6


def scale() -> None:
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "pairs.csv"), Path(folder, "out.csv")
        for size, jobs in ((100_000, 1), (100_000, 2), (1_000_000, 2)):
            with source.open("w", newline="", encoding="utf-8") as file:
                rows = itertools.islice(endless_pairs(), size)
                csv.writer(file).writerows(itertools.chain([("a", "b", "score")], rows))
            spent, memory = watched("predict", source, "-o", output, "--jobs", jobs)
            print(
                f"predict {size:,} pairs, {jobs} jobs: {spent:.1f} s, {memory:.0f} MB", flush=True
            )


def train(size: int) -> float:
    rows = list(itertools.islice(endless_pairs(), size))
    model = pairlens.SimilarityRegressor(n_jobs=2)
    model.fit([row[:2] for row in rows[:50]], [row[2] for row in rows[:50]])
    return seconds(lambda: model.fit([row[:2] for row in rows], [row[2] for row in rows]))


def training() -> None:
    for size in (10_000, 100_000):
        spent, memory = apart(train, size)
        print(f"train on {size:,} pairs, 2 jobs: {spent:.0f} s, {memory:.0f} MB", flush=True)


def dedupe() -> None:
    """On distinct real sentences: captions, news, forums and Wikipedia."""
    sets = [benchmark(n, s) for n in ("snli", "stsb", "sick-r", "mrpc") for s in SPLITS]
    sets.append(labelled(data_file("paws", "dev.tsv")))
    texts = sorted({text for data in sets for pair in data.X for text in pair})
    with tempfile.TemporaryDirectory() as folder:
        source, output, times = Path(folder, "texts.txt"), Path(folder, "out.csv"), []
        for size in (10_000, 100_000):
            source.write_text("\n".join(random.Random(0).sample(texts, size)), "utf-8")
            spent, memory = watched("dedupe", source, "-o", output, "--jobs", 2)
            print(f"dedupe {size:,} texts, 2 jobs: {spent:.0f} s, {memory:.0f} MB", flush=True)
            times.append(spent)
    print(f"ten times the texts take {times[1] / times[0]:.1f} × the time")


def diff_seconds(pages: int, share: float) -> float:
    """Of processor time, for contract clauses of which a `share` are edited."""
    pool = revisions.clauses("dev")
    size = round(500 * pages / statistics.mean(len(clause.split()) for clause in pool))
    old, new, _ = revisions.documents(pool, size, random.Random(0), {}, share)
    pairlens.diff(*PAIR)
    start = time.process_time()
    pairlens.diff(old, new, markup="none").to_html()
    return time.process_time() - start


def diff() -> None:
    """A page is 500 words."""
    for share in (0.05, 0.4):
        short, long = (apart(diff_seconds, pages, share)[0] for pages in (100, 1000))
        print(
            f"diff, {share:.0%} of clauses edited: 100 pages {short:.1f} s, "
            f"1,000 pages {long:.1f} s, {long / short:.1f} × the time",
            flush=True,
        )


PARTS = {
    part.__name__: part
    for part in (throughput, stages, latency, first, scale, training, dedupe, diff)
}

if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--only", nargs="+", choices=PARTS)
    for part in options.parse_args().only or PARTS:
        PARTS[part]()
