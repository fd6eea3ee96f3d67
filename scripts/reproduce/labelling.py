"""What a few hundred labels give with `learn`, and how often a promise of precision is kept."""

import random
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from sklearn.metrics import f1_score, roc_auc_score

import pairlens
from pairlens.pipelines._learning.answers import Answer
from pairlens.pipelines._learning.label_file import LabelFile
from pairlens.pipelines._learning.learning import consult
from pairlens.pipelines._learning.pool import Pool
from pairlens.pipelines._learning.session import Session
from pairlens.pipelines._saving import as_estimator
from scripts.corpora.datasets import Labelled, data_file, json_pairs, json_rows
from scripts.reproduce.figures import Table
from scripts.reproduce.records import SETS

TITLES = SETS | {"banking77": "BANKING77", "quora": "Quora"}


def _neighbours(split: str) -> Labelled:
    """1,000 requests, each with its three nearest by the shipped model. One intent is a match."""
    rows = json_rows("banking77", split)
    texts = [row["text"] for row in rows]
    asked = random.Random(0).sample(range(len(rows)), 1000)
    found = pairlens.match([texts[row] for row in asked], texts, top=4)
    pairs = [
        (row, match.candidate_row)
        for row, matches in zip(asked, found, strict=True)
        for match in matches
        if match.candidate_row != row
    ]
    y = np.array([rows[a]["intent"] == rows[b]["intent"] for a, b in pairs], int)
    return Labelled([(texts[a], texts[b]) for a, b in pairs], y)


@cache
def _data(name: str) -> tuple[Any, Any]:
    """The pairs that may be asked about, and those to report on."""
    if name == "banking77":
        return _neighbours("train"), _neighbours("test")
    if name == "quora":  # its first 7,000 pairs were development data
        X, y = json_pairs("quora", "dev")[:2]
        return Labelled(X[:7000], y[:7000]), Labelled(X[7000:], y[7000:])
    train, test = (
        pairlens.read_pairs(
            data_file("records", f"{name}/{split}.csv.gz"), fields="all", markup="none"
        )
        for split in ("train", "test")
    )
    return train, test


@cache
def _pool(name: str) -> Pool:
    return Pool(_data(name)[0].X, None, None, 0, None)


def _sessions(name: str, seeds: int, budget: int, least: float | None = None) -> Iterator[Session]:
    """As `learn` begins under each seed, but with the features extracted only once."""
    pool = _pool(name)
    for seed in range(seeds):
        pool.file = LabelFile(None, list(pool.extractor.fields), pool.sides, pool.identify)
        yield Session(pool, budget, least, seed)


def _answered(name: str, session: Session) -> Any:
    """The model after the data set's labels have stood in for a person."""
    y = np.asarray(_data(name)[0].y)
    consult(session, lambda rows: y[rows], np.arange(len(y)))
    return as_estimator(session.model())


def _at_random(name: str, session: Session, seed: int) -> Any:
    """The same learner, given random pairs."""
    pool, y = session.pool, _data(name)[0].y
    ids = random.Random(seed).sample(pool.ids, session.budget)
    pool.file.record({id: Answer(int(y[pool.row(id)])) for id in ids}, at_random=False)
    return as_estimator(session.model())


def _spread(values: list[float]) -> str:
    return f"{np.mean(values):.3f} ({min(values):.3f} to {max(values):.3f})"


def chosen_labels() -> Table:
    """F1 on the test split, over ten seeds."""
    rows = [["Set", "200 random labels", "60 chosen", "200 chosen"]]
    for name in SETS:
        test = _data(name)[1]
        columns = (
            (_at_random(name, own, seed) for seed, own in enumerate(_sessions(name, 10, 200))),
            (_answered(name, own) for own in _sessions(name, 10, 60)),
            (_answered(name, own) for own in _sessions(name, 10, 200)),
        )
        scores = ([f1_score(test.y, model.predict(test.X)) for model in own] for own in columns)
        rows.append([TITLES[name], *map(_spread, scores)])
    return rows


def chosen_text_labels() -> Table:
    """ROC AUC on held-out pairs, over ten seeds."""
    rows = [["Set", "The shipped model", "300 chosen labels"]]
    for name in ("banking77", "quora"):
        test = _data(name)[1]
        shipped = roc_auc_score(test.y, pairlens.load("similarity").predict(test.X))
        models = (_answered(name, session) for session in _sessions(name, 10, 300))
        learnt = [roc_auc_score(test.y, model.predict_proba(test.X)[:, 1]) for model in models]
        rows.append([TITLES[name], f"{shipped:.3f}", _spread(learnt)])
    return rows


def _trained(name: str, n_labels: int, least: float, seed: int) -> Any:
    """As `train --prior similarity --symmetric --min-precision` does it, on random labels."""
    data = _data(name)[0]
    rows = random.Random(seed).sample(range(len(data.y)), n_labels)
    model = pairlens.PairClassifier(prior="similarity", symmetric=True, min_precision=least)
    return model.fit([data.X[row] for row in rows], np.asarray(data.y)[rows])


def promises() -> Table:
    """Over 20 seeds: how often a request is refused, and how often the held-out pairs miss it."""
    rows = [["Set", "Command", "Labels", "Request", "Refused", "Kept", "Missed", "Mean recall"]]
    for name, command, n_labels, least in (
        ("abt-buy", "learn", 300, 0.9),
        ("amazon-google", "learn", 300, 0.7),
        ("quora", "learn", 300, 0.8),
        ("quora", "learn", 300, 0.9),
        ("quora", "train", 300, 0.9),
        ("quora", "train", 1000, 0.7),
    ):
        test, precisions, recalls = _data(name)[1], [], []
        y = np.asarray(test.y)
        for seed, session in enumerate(_sessions(name, 20, n_labels, least)):
            try:
                if command == "learn":
                    model = _answered(name, session)
                else:
                    model = _trained(name, n_labels, least, seed)
            except pairlens.PairlensError:
                continue
            accepted = model.predict(test.X) == 1
            precisions.append(y[accepted].mean())
            recalls.append(accepted[y == 1].mean())
        kept = sum(precision >= least for precision in precisions)
        counts = (n_labels, least, 20 - len(precisions), kept, len(precisions) - kept)
        recall = f"{np.mean(recalls):.2f}" if recalls else ""
        rows.append([TITLES[name], f"`{command}`", *map(str, counts), recall])
    return rows


TABLES = (chosen_labels, chosen_text_labels, promises)
