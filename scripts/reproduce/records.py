"""How well records are matched and linked, and how often an index finds a request's intent."""

from collections import defaultdict
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

import pairlens
from scripts.benchmarks import peers
from scripts.corpora.datasets import data_file, json_rows
from scripts.reproduce.figures import Table, figure, remembered

SETS = {"abt-buy": "Abt-Buy", "amazon-google": "Amazon-Google", "dblp-acm": "DBLP-ACM"}
Values = tuple[str, ...]  # of one record


def _split(name: str, split: str) -> Any:
    return pairlens.read_pairs(data_file("records", f"{name}/{split}.csv.gz"), fields="all")


@remembered
def _trained(name: str) -> Any:
    """As `pairlens train --fields all --threshold f1` does it."""
    train = _split(name, "train")
    return pairlens.PairClassifier(fields="all", threshold="f1", n_jobs=-1).fit(train.X, train.y)


def _share(hits: list[bool]) -> str:
    return figure(np.array(hits), np.ones(len(hits), bool))


def records() -> Table:
    """One set of defaults, trained on each set's training split."""
    rows = [["Set", "Development F1", "Test F1"]]
    for name, title in SETS.items():
        splits = _split(name, "valid"), _split(name, "test")
        rows.append([title, *(figure(_trained(name).predict(x.X), x.y, "f1") for x in splits)])
    return rows


def _catalogues(name: str) -> tuple[list[Values], list[Values], dict[Values, set[Values]]]:
    """The left records with a match in the test split, all right records, and all known matches."""
    queries, candidates, partners = {}, {}, defaultdict(set)
    for split in ("train", "valid", "test"):
        data = _split(name, split)
        for pair, label in zip(data.X, data.y, strict=True):
            a, b = (tuple(record.values()) for record in pair)
            candidates[b] = None
            if label:
                partners[a].add(b)
            if label and split == "test":
                queries[a] = None
    return list(queries), list(candidates), partners


def _nearest_by_characters(queries: list[str], candidates: list[str]) -> np.ndarray:
    tfidf = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True)
    vectors = tfidf.fit_transform(queries + candidates)
    return (vectors[: len(queries)] @ vectors[len(queries) :].T).toarray().argmax(axis=1)


def linking() -> Table:
    """For each query, whether the first of all the candidates is a known match."""
    rows = [["Set", "Queries × candidates", "pairlens", "TF-IDF, all fields", "TF-IDF, titles"]]
    for name, title in SETS.items():
        model, (queries, candidates, partners) = _trained(name), _catalogues(name)
        sides = queries, candidates
        tables = [[dict(zip(model.fields_, x, strict=True)) for x in side] for side in sides]
        found = pairlens.match(*tables, model=model, top=1, n_jobs=-1)
        firsts = [
            [own[0].candidate_row for own in found],
            _nearest_by_characters(*([" ".join(x) for x in side] for side in sides)),
            _nearest_by_characters(*([x[0] for x in side] for side in sides)),
        ]
        shares = (
            _share([candidates[row] in partners[x] for x, row in zip(queries, own, strict=True)])
            for own in firsts
        )
        rows.append([title, f"{len(queries):,} × {len(candidates):,}", *shares])
    return rows


def intents() -> Table:
    """BANKING77's test queries against its training texts, with the default `Index`."""
    train, test = json_rows("banking77", "train"), json_rows("banking77", "test")
    texts, queries = ([row["text"] for row in rows] for rows in (train, test))
    found, embed = pairlens.Index(texts, n_jobs=-1).match(queries, top=1), peers.minilm(1)
    cosines = peers.units(embed(queries)) @ peers.units(embed(texts)).T
    firsts = {
        "pairlens": [own[0].candidate_row for own in found],
        "all-MiniLM-L6-v2": cosines.argmax(axis=1),
    }
    known, wanted = (np.array([row["intent"] for row in rows]) for rows in (train, test))
    return [
        ["System", f"Top matches with the right intent, of {len(test):,}"],
        *([name, figure(known[own], wanted)] for name, own in firsts.items()),
    ]


TABLES = (records, linking, intents)
