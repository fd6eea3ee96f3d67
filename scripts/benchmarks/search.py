"""Time the index, the linking of records, and searches among long texts. Run it on an idle machine.

Each part runs on one thread and reports processor time.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import pairlens
from scripts.benchmarks import made_records
from scripts.benchmarks.speed import apart
from scripts.corpora.datasets import contract_paragraphs, json_rows

_SAMPLE = 2000  # queries whose shortlists are looked at


def _seconds(work: Callable[[], Any]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def query() -> None:
    """One request at a time against BANKING77's training texts."""
    index = pairlens.Index([row["text"] for row in json_rows("banking77", "train")])
    asked = [row["text"] for row in json_rows("banking77", "test")[::15]]
    index.match(asked[:5])
    for name, work in {
        "match": lambda text: index.match([text]),
        "find": index.find,
        "add": lambda text: index.add([text], ids=[text]),
        "remove": lambda text: index.remove([text]),
    }.items():
        median = statistics.median(_seconds(partial(work, text)) for text in asked)
        print(f"{name}, one text: {1e3 * median:.1f} ms", flush=True)


def _linked(model: Any, size: int) -> tuple[float, float, float]:
    """The seconds, the share of right links, and the share of shortlists that hold the partner."""
    shop, supplier, partners = made_records.catalogues(size, seed=0)
    pairlens.match(shop[:50], supplier[:100], model=model)
    start = time.process_time()
    index = pairlens.Index(supplier, model=model)
    found = index.match(shop, one_to_one=True)
    spent = time.process_time() - start
    rows = np.array([own[0].candidate_row if own else -1 for own in found])
    sample, (rater, contents, settings) = range(0, size, size // _SAMPLE), index._state
    asked, places = rater.collect(rater.reader.texts([shop[row] for row in sample], ""), "queries")
    lists = contents.shortlists(asked.sketches, settings.shortlist, True, None)
    held = [contents.numbers[partners[r]] in lists[p] for r, p in zip(sample, places, strict=True)]
    return spent, float(np.mean(rows == partners)), float(np.mean(held))


def link() -> None:
    """Two made-up catalogues, one to one."""
    model = pairlens.PairClassifier(fields="all").fit(*made_records.labelled_pairs(700, seed=1))
    for size in (10_000, 100_000):
        (spent, right, recall), memory = apart(_linked, model, size)
        print(
            f"link {size:,} × {size:,}: {spent:.0f} s, {memory:.0f} MB, right links {right:.3f}, "
            f"shortlists with the partner {recall:.3f}",
            flush=True,
        )


def long() -> None:
    """Four texts of contract clauses, and a copy of each with two words changed."""
    clauses = sorted({own for own in contract_paragraphs() if 200 < len(own) < 900})
    wholes = [" ".join(random.Random(seed).sample(clauses, 100)) for seed in range(4)]
    pairlens.match([wholes[0][-2000:]], [wholes[1][-2000:]])
    for length in (250, 2500, 25_000):
        old = [text[:length] for text in wholes]
        new = [text.replace(" the ", " a ", 1).replace(" shall ", " may ", 1) for text in old]
        works = partial(pairlens.dedupe, old + new), partial(pairlens.match, new, old)
        spent = [min(_seconds(work) for _ in range(1 if length > 9999 else 3)) for work in works]
        print(f"{length:,} characters: dedupe {spent[0]:.3f} s, match {spent[1]:.3f} s", flush=True)


PARTS = {part.__name__: part for part in (query, link, long)}

if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--only", nargs="+", choices=PARTS)
    for part in options.parse_args().only or PARTS:
        PARTS[part]()
