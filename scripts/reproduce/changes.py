"""Whether a changed meaning is ranked lower, flagged and kept apart, and a restatement is not.

`triples.tsv` is model-labelled, by a writer who had not seen the rules. Once anyone reads it to
work on the rules, it measures nothing: replace it with a fresh batch.
"""

import csv
from pathlib import Path
from typing import NamedTuple

import numpy as np

import pairlens
from pairlens._models.rating import Rater
from scripts.benchmarks import peers
from scripts.corpora import datasets
from scripts.reproduce.figures import Table

_HEAD = ["Merged", "Left for review", "Flagged", "With `--unsure merge`", "Merged by MiniLM"]
_COSINE = 0.9  # from which a semantic cache commonly takes two texts as the same


class _Outcomes(NamedTuple):
    """For each pair, in the order of `_HEAD`: what `dedupe` does with it alone."""

    merged: np.ndarray
    held: np.ndarray
    flagged: np.ndarray
    merged_if_unsure: np.ndarray
    merged_by_peer: np.ndarray


def _outcomes(pairs: peers.Pairs) -> _Outcomes:
    rater = Rater("similarity", None, n_jobs=-1)
    reaches = np.array(rater.unstored_scores(pairs)) >= rater.threshold(None)
    found, careful, bold = (
        rater.judgements(pairs),
        *(rater.policy("all", x) for x in (None, "merge")),
    )
    return _Outcomes(
        reaches & [*map(careful.merges, found)],
        reaches & [*map(careful.holds, found)],
        np.array([bool(own.flags) for own in found]),
        reaches & [*map(bold.merges, found)],
        peers.SYSTEMS["MiniLM fp32"](2)(pairs) >= _COSINE,
    )


def _row(title: str, pairs: peers.Pairs) -> list[str]:
    return [title, f"{len(pairs):,}", *(f"{own.mean():.1%}" for own in _outcomes(pairs))]


def _triples(other: str, style: str | None = None) -> peers.Pairs:
    """Each text with its column `other`."""
    with Path(__file__).with_name("triples.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [(row["text"], row[other]) for row in rows if style in (None, row["style"])]


def _edits(name: str, label: str) -> peers.Pairs:
    data = datasets.json_pairs(name, "dev")
    return data.take(data.y == label).X


def changes() -> Table:
    return [
        ["Pairs", "Count", *_HEAD],
        _row("Changes of meaning, model-labelled", _triples("farther")),
        _row("People's changes of scope, CONDAQA", _edits("condaqa", "scope")),
        _row("People's undone negations, CONDAQA", _edits("condaqa", "affirmative")),
        _row("All restatements, model-labelled", _triples("closer")),
        _row("Those with one small edit", _triples("closer", "small")),
        _row(
            "Those with a slip of typing, case, spacing or final stop", _triples("closer", "slip")
        ),
        _row("Those that are freely reworded", _triples("closer", "loose")),
        _row("People's edits for fluency, IteraTeR", _edits("iterater", "fluency")),
    ]


def ranking() -> Table:
    names = ("similarity", "similarity-hybrid")
    scorers = [*(pairlens.load(name).predict for name in names), peers.SYSTEMS["MiniLM fp32"](2)]
    rates = (np.mean(score(_triples("closer")) > score(_triples("farther"))) for score in scorers)
    return [
        ["", *(f"`{name}`" for name in names), "all-MiniLM-L6-v2"],
        ["The restatement scores higher than the change", *(f"{own:.0%}" for own in rates)],
    ]


def merges() -> Table:
    X, y = datasets.json_pairs("quora", "dev")
    found, is_duplicate = _outcomes(X), y == 1
    merged = (found.merged, found.merged_if_unsure, found.merged_by_peer)
    return [
        [f"{len(y):,} pairs of Quora", "By default", "With `--unsure merge`", "MiniLM"],
        ["Merges that are right", *(f"{is_duplicate[own].mean():.1%}" for own in merged)],
        ["Duplicates that are merged", *(f"{own[is_duplicate].mean():.1%}" for own in merged)],
    ]


TABLES = (changes, ranking, merges)
