"""Time the linking of records, on one thread and in processor time."""

import time
from typing import Any

import numpy as np

import pairlens
from pairlens.pipelines._search.collection import collect
from scripts.benchmarks import made_records
from scripts.benchmarks.speed import apart

_SAMPLE = 2000  # queries whose shortlists are looked at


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
    queries = rater.reader.texts([shop[row] for row in sample], "queries")
    asked, places = collect(queries, rater, "queries")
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


if __name__ == "__main__":
    link()
