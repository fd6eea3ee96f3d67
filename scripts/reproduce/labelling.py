"""What a few hundred labels give with `learn`, and how often a promise of precision is kept."""

import random
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from sklearn.metrics import f1_score, roc_auc_score

import pairlens
from pairlens._models.predictor import Predictor
from pairlens.ensemble._fitted import Inputs
from pairlens.pipelines._estimators import extract_inputs
from pairlens.pipelines._learning.answers import BATCH, Answer
from pairlens.pipelines._learning.label_file import LabelFile
from pairlens.pipelines._learning.learning import consult
from pairlens.pipelines._learning.pool import Pool
from pairlens.pipelines._learning.session import Session
from scripts.corpora.datasets import Labelled, data_file, json_pairs, json_rows
from scripts.reproduce.figures import Table
from scripts.reproduce.records import SETS

TITLES = SETS | {"banking77": "BANKING77", "quora": "Quora"}
_MOST_LABELS = 500  # that wait for the advice to stop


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


@cache
def _test_inputs(name: str) -> Inputs:
    pool = _pool(name)
    rows = pool.extractor.pairs(_data(name)[1].X)
    return extract_inputs(rows, pool.extractor, True, pool.prior, None)


def _outputs(name: str, model: Predictor) -> np.ndarray:
    """For the held-out pairs, whose features are the same for every model of one data set."""
    return model.ensemble.predict(_test_inputs(name))


def _f1(name: str, model: Predictor) -> float:
    return f1_score(_data(name)[1].y, model.decide(_outputs(name, model)))


def _answer(name: str, session: Session) -> Session:
    """Let the data set's labels stand in for a person."""
    y = np.asarray(_data(name)[0].y)
    consult(session, lambda rows: y[rows], np.arange(len(y)))
    return session


def _at_random(name: str, session: Session, seed: int) -> Predictor:
    """The same learner, given random pairs."""
    pool, y = session.pool, _data(name)[0].y
    ids = random.Random(seed).sample(pool.ids, session.budget)
    pool.file.record({id: Answer(int(y[pool.row(id)])) for id in ids}, at_random=False)
    return session.model()


def _spread(values: Sequence[float], digits: int = 3) -> str:
    figures = (np.mean(values), min(values), max(values))
    return "{} ({} to {})".format(*(f"{figure:.{digits}f}" for figure in figures))


def _course(name: str, session: Session) -> tuple[float, float, int, float]:
    """The F1 after 60 labels and after 200; when `learn` first says to stop, and the F1 then."""
    scores, stop = {}, 0
    for session.budget in range(60, _MOST_LABELS + 1, BATCH):
        if not stop and (_answer(name, session).has_settled() or session.budget == _MOST_LABELS):
            stop = session.budget
        if session.budget in (60, 200, stop):
            scores[session.budget] = _f1(name, _answer(name, session).model())
    return scores[60], scores[200], stop, scores[stop]


def chosen_labels() -> Table:
    """F1 on the test split, over ten seeds."""
    rows = [["Set", "200 random", "60 chosen", "200 chosen", "Told to stop after", "F1 by then"]]
    for name in SETS:
        drawn = enumerate(_sessions(name, 10, 200))
        at_random = [_f1(name, _at_random(name, session, seed)) for seed, session in drawn]
        courses = [_course(name, session) for session in _sessions(name, 10, 200)]
        few, many, stops, stopped = zip(*courses, strict=True)
        figures = [*map(_spread, (at_random, few, many)), _spread(stops, 0), _spread(stopped)]
        rows.append([TITLES[name], *figures])
    return rows


def chosen_text_labels() -> Table:
    """ROC AUC on held-out pairs, over ten seeds."""
    rows = [["Set", "The shipped model", "50 chosen labels", "300 chosen labels"]]
    for name in ("banking77", "quora"):
        test = _data(name)[1]
        shipped = roc_auc_score(test.y, pairlens.load("similarity").predict(test.X))
        rows.append([TITLES[name], f"{shipped:.3f}"])
        for budget in (50, 300):
            models = (_answer(name, session).model() for session in _sessions(name, 10, budget))
            learnt = [roc_auc_score(test.y, _outputs(name, model)[:, 1]) for model in models]
            rows[-1].append(_spread(learnt))
    return rows


def _trained(name: str, n_labels: int, least: float, seed: int) -> Predictor:
    """As `train --prior similarity --symmetric --min-precision` does it, on random labels."""
    data = _data(name)[0]
    rows = random.Random(seed).sample(range(len(data.y)), n_labels)
    model = pairlens.PairClassifier(prior="similarity", symmetric=True, min_precision=least)
    return model.fit([data.X[row] for row in rows], np.asarray(data.y)[rows])._fitted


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
                    model = _answer(name, session).model()
                else:
                    model = _trained(name, n_labels, least, seed)
            except pairlens.PairlensError:
                continue
            accepted = model.decide(_outputs(name, model)) == 1
            precisions.append(y[accepted].mean())
            recalls.append(accepted[y == 1].mean())
        kept = sum(precision >= least for precision in precisions)
        counts = (n_labels, least, 20 - len(precisions), kept, len(precisions) - kept)
        recall = f"{np.mean(recalls):.2f}" if recalls else ""
        rows.append([TITLES[name], f"`{command}`", *map(str, counts), recall])
    return rows


TABLES = (chosen_labels, chosen_text_labels, promises)
