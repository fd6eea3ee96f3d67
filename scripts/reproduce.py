"""Measure the accuracy figures of docs/results.md on the test splits, a table at a time."""

import argparse
from typing import Any

import pairlens
from scripts.datasets import Labelled, benchmark

BENCHMARKS = ("stsb", "sick-r", "sick-e", "mrpc", "snli")


def estimator(name: str, **settings: Any) -> Any:
    """The kind that the benchmark needs."""
    scores = name in ("stsb", "sick-r")
    return (pairlens.SimilarityRegressor if scores else pairlens.PairClassifier)(
        n_jobs=-1, **settings
    )


def report(title: str, model: Any, data: Labelled, metric: str | None = None) -> float:
    """Print one figure with its 95% interval."""
    result = pairlens.evaluate(model, *data)
    metric = metric or next(iter(result.metrics))
    low, high = result.intervals[metric]
    print(f"{title}: {metric} {result[metric]:.3f} ({low:.3f} to {high:.3f})", flush=True)
    return result[metric]


def classic() -> None:
    for name in BENCHMARKS:
        model = estimator(name, features="classic", recipe="classic").fit(*benchmark(name, "train"))
        report(name, model, benchmark(name, "test"))


TABLES = {"classic": classic}

if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("tables", nargs="+", choices=TABLES)
    for table in options.parse_args().tables:
        TABLES[table]()
