"""What it costs that a model keeps no word of fewer than five distinct training texts."""

from typing import Any
from unittest.mock import patch

import pairlens
from pairlens.ensemble import _privacy
from pairlens.features._records import weights
from scripts.corpora.datasets import benchmark, data_file
from scripts.reproduce.figures import Table, estimator, figure

_FEWEST_TEXTS = (2, 5)
_MOST_PAIRS = 6000  # of a training split


def _figures(model: Any, train: Any, development: Any, metric: str | None = None) -> list[str]:
    """One for each of `_FEWEST_TEXTS`."""
    figures = []
    for count in _FEWEST_TEXTS:
        with (
            patch.object(_privacy, "FEWEST_TEXTS_OF_A_WORD", count),
            patch.object(weights, "FEWEST_TEXTS_OF_A_WORD", count),
        ):
            model.fit(train.X[:_MOST_PAIRS], train.y[:_MOST_PAIRS])
        figures.append(figure(model.predict(development.X), development.y, metric))
    return figures


def privacy() -> Table:
    rows = [["Development split", "Words of two texts or more", "Words of five or more"]]
    for name, title in (("stsb", "STS-B, Pearson"), ("snli", "SNLI, accuracy")):
        splits = benchmark(name, "train"), benchmark(name, "dev")
        rows.append([title, *_figures(estimator(name), *splits)])
    for name, title in (("abt-buy", "Abt-Buy, F1"), ("amazon-google", "Amazon-Google, F1")):
        files = (data_file("records", f"{name}/{split}.csv.gz") for split in ("train", "valid"))
        train, development = (pairlens.read_pairs(file, fields="all") for file in files)
        model = pairlens.PairClassifier(fields="all", threshold="f1", n_jobs=-1)
        rows.append([title, *_figures(model, train, development, "f1")])
    return rows


TABLES = (privacy,)
