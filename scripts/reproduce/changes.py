"""Whether a changed meaning is ranked lower, flagged and kept apart, and a restatement is not."""

from typing import NamedTuple

import numpy as np

import pairlens
from pairlens._models.rating import Rater
from scripts.benchmarks import peers
from scripts.corpora import datasets
from scripts.reproduce.figures import Table

_HEAD = ["`similarity`", "`similarity-hybrid`", "all-MiniLM-L6-v2"]
_MODELS = ("similarity", "similarity-hybrid")
_COSINE = 0.9  # from which a semantic cache commonly takes two texts as the same


class _Judged(NamedTuple):
    scores: np.ndarray
    merged: np.ndarray


def _judged(pairs: peers.Pairs) -> list[_Judged]:
    """By each of the two models, with `dedupe` on each pair alone, and by MiniLM."""
    found = []
    for name in _MODELS:
        scores = pairlens.load(name).set_params(n_jobs=-1).predict(pairs)
        merged = scores >= Rater(name, None).threshold(None)  # no other pair can be merged
        for row in np.flatnonzero(merged):
            merged[row] = not pairlens.dedupe(pairs[row], model=name).keep[1]
        found.append(_Judged(scores, merged))
    cosines = peers.SYSTEMS["MiniLM fp32"](2)(pairs)
    return [*found, _Judged(cosines, cosines >= _COSINE)]


def _row(title: str, hits: list[np.ndarray]) -> list[str]:
    return [title, *(f"{np.mean(own):.0%}" for own in hits), *[""] * (len(_HEAD) - len(hits))]


def _flagged(pairs: peers.Pairs) -> list[np.ndarray]:
    return [np.array([bool(pairlens.compare(*pair).flags) for pair in pairs])] * len(_MODELS)


def _triples(name: str) -> Table:
    if not (triples := datasets.probes(name)):
        return [["No triples", *_HEAD]]
    restated, changed, across = (
        [(own[a], own[b]) for own in triples]
        for a, b in (("text", "closer"), ("text", "farther"), ("closer", "farther"))
    )
    near, far = _judged(restated), _judged(changed)
    return [
        [f"{len(triples)} triples", *_HEAD],
        _row(
            "The restatement scores higher than the change",
            [a.scores > b.scores for a, b in zip(near, far, strict=True)],
        ),
        _row("Changes flagged", _flagged(changed)),
        _row("Restatements flagged", _flagged(restated)),
        _row("Changes merged", [own.merged for own in far]),
        _row("Restatements merged", [own.merged for own in near]),
        _row("Restatement merged with the change", [own.merged for own in _judged(across)]),
    ]


def changes() -> Table:
    return _triples("changes")


def meanings() -> Table:
    return _triples("meaning")


def merges() -> Table:
    X, y = datasets.json_pairs("quora", "dev")
    found, is_duplicate = [own.merged for own in _judged(X)], y == 1
    return [
        [f"{len(y):,} pairs of Quora", *_HEAD],
        _row("Merges that are right", [is_duplicate[own] for own in found]),
        _row("Duplicates that are merged", [own[is_duplicate] for own in found]),
    ]


TABLES = (changes, meanings, merges)
