import csv
import itertools

import pytest

import pairlens


@pytest.fixture(scope="session")
def large_file(pairs, tmp_path_factory):
    """Eight chunks of distinct rows."""
    path = tmp_path_factory.mktemp("large") / "pairs.csv"
    rows = ((n, f"{a} {n}", b) for n, (a, b) in zip(range(15_000), itertools.cycle(pairs)))
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "text_a", "text_b"), *rows])
    return path


@pytest.fixture(scope="session")
def unbroken(large_file):
    """What `predict` writes for it."""
    pairlens.predict_file(large_file, large_file.with_name("expected.csv"))
    return large_file.with_name("expected.csv").read_bytes()
