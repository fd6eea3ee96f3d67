"""How well `match` finds the best candidate."""

import random

import numpy as np

import pairlens
from pairlens.pipelines._search import shortlists
from scripts.benchmarks import peers
from scripts.corpora.datasets import benchmark
from scripts.reproduce.figures import Table, figure


def _share(hits: np.ndarray) -> str:
    return figure(np.asarray(hits), np.ones(len(hits), bool))


def shortlist() -> Table:
    """500 first sentences of STS-B's test split, against its second ones and others."""
    test, draw = benchmark("stsb", "test").X, random.Random(0)
    queries = draw.sample(sorted({a for a, _ in test}), 500)
    partners = sorted({b for _, b in test})
    others = sorted({b for _, b in benchmark("stsb", "dev").X} - set(partners))
    candidates = partners + draw.sample(others, 2000 - len(partners))

    def best(**options: int) -> np.ndarray:
        found = pairlens.match(queries, candidates, top=1, n_jobs=-1, **options)
        return np.array([own[0].score for own in found])

    truth, exact = best(shortlist=len(candidates)), best()
    usual, shortlists.LARGEST_EXACT = shortlists.LARGEST_EXACT, 0
    try:
        approximate = best()
    finally:
        shortlists.LARGEST_EXACT = usual
    return [
        ["Search", "Shortlists that hold the best match"],
        ["Exact", _share(exact == truth)],
        ["Through the graph, as for a large collection", _share(approximate == truth)],
    ]


def partners(split: str = "test") -> Table:
    """For each pair scored 4 or more, whether b ranks first for a among all the distinct b."""
    data = benchmark("stsb", split)
    candidates = list(dict.fromkeys(b for _, b in data.X))
    queries, wanted = zip(*data.take(data.y >= 4).X, strict=True)
    firsts = {"pairlens": [own[0].candidate for own in pairlens.match(queries, candidates, top=1)]}
    for name, embed in (("all-MiniLM-L6-v2", peers.minilm(1)), ("WordLlama", peers.wordllama(1))):
        cosines = peers.units(embed(queries)) @ peers.units(embed(candidates)).T
        firsts[name] = [candidates[best] for best in cosines.argmax(axis=1)]
    return [
        ["System", f"Partners ranked first, of {len(wanted)}"],
        *([name, figure(np.array(own), np.array(wanted))] for name, own in firsts.items()),
    ]


TABLES = (shortlist, partners)
