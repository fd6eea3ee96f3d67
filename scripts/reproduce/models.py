"""The shipped models beside their peers, and the default estimators."""

import re
from functools import partial
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np
from sklearn.model_selection import GroupKFold

import pairlens
from scripts.benchmarks import peers
from scripts.building.training_data import spliced_pairs
from scripts.corpora import datasets
from scripts.corpora.datasets import Labelled, benchmark
from scripts.reproduce.figures import TITLES, Table, estimator, figure, measured, pearson


def shipped() -> Table:
    systems = [partial(_scores, name) for name in ("similarity", "similarity-hybrid")]
    systems += [peers.SYSTEMS[name](2) for name in ("MiniLM fp32", "WordLlama")]
    sets = {
        TITLES["stsb"]: benchmark("stsb", "test"),
        **{f"SemEval {n}, Pearson": datasets.other_sts(n) for n in datasets.OTHER_STS},
        "LawSents, Pearson": datasets.lawsents(),
        "Five STS-B development pairs of like score joined, Pearson": datasets.paragraphs(),
    }
    rows = [
        [title, *(figure(system(X), y) for system in systems)] for title, (X, y) in sets.items()
    ]
    for title, (X, y) in {
        "PAWS, the 2,000 rows not trained on, ROC AUC": datasets.paws("test"),
        "Quora, ROC AUC": datasets.json_pairs("quora", "dev"),
    }.items():
        rows.append([title, *(figure(system(X), y, "roc_auc") for system in systems)])
    return [["Data", "`similarity`", "`similarity-hybrid`", "all-MiniLM-L6-v2", "WordLlama"], *rows]


def _scores(name: str, X: peers.Pairs) -> np.ndarray:
    return pairlens.load(name).set_params(n_jobs=-1).predict(X)


def entailment() -> Table:
    matched = datasets.json_pairs("mnli", "dev-matched")
    wikipedia = datasets.json_pairs("wiki-nli", "dev")
    sets = {
        "MultiNLI matched": matched,
        "The same without its first 4,000 pairs": matched.take(slice(4000, None)),
        "Pairs on Wikipedia sentences, development split": wikipedia,
        "The same, every second pair": wikipedia.take(slice(1, None, 2)),
        "SNLI": benchmark("snli", "test"),
        "SNLI revised by people": datasets.json_pairs("snli-counterfactual", "test"),
        "ContractNLI, development split": datasets.json_pairs("contractnli", "dev"),
        "SICK, not trained on": benchmark("sick-e", "test"),
    }
    rows = (
        [title, figure(_scores("entailment", X), np.char.lower(y.astype(str)))]
        for title, (X, y) in sets.items()
    )
    return [["Data", "Accuracy of `entailment`"], *rows]


def _bigram_share(a: str, b: str) -> float:
    source, claim = (list(pairwise(re.findall(r"\w+", text.lower()))) for text in (a, b))
    return len(set(claim) & set(source)) / max(len(set(claim)), 1)


def _summary_sentences() -> Labelled:
    """Made as for training, from other stories, and only where a rule gives the label."""
    stories = [[sentence for sentence, _ in story] for story in spliced_pairs.news("dev")]
    makers = {make: (label, n // 10) for make, (label, n) in spliced_pairs.MAKERS.items() if label}
    rows = spliced_pairs.spliced_pairs(stories, Random(2), dict(makers))
    rows += spliced_pairs.reworded_pairs("dev", Random(2))
    return Labelled([row[:2] for row in rows], np.array([row[2] for row in rows]))


def evidence() -> Table:
    """Statements against a long source."""
    model = pairlens.load("entailment")
    headers = ["ROC AUC", "Of the share of bigrams found", "True ones pass", "False ones pass"]
    rows = [["Statements", *headers]]
    for title, (X, y) in {
        "Fool Me Twice": datasets.json_pairs("fool-me-twice", "test"),
        "Cut, spliced or reworded from news, model-labelled": _summary_sentences(),
    }.items():
        outputs, is_true = model.predict_proba(X), y == "entailment"
        column = model.classes_.tolist().index("entailment")
        scores = outputs[:, column], np.array([_bigram_share(*pair) for pair in X])
        passes = outputs.argmax(axis=1) == column
        shares = (f"{passes[kept].mean():.0%}" for kept in (is_true, ~is_true))
        rows.append([title, *(figure(own, is_true, "roc_auc") for own in scores), *shares])
    return rows


def _fitted(name: str, **settings: Any) -> str:
    model = estimator(name, **settings).fit(*benchmark(name, "train"))
    return measured(model, benchmark(name, "test"))


def _few_labels(pool: Labelled, test: Labelled, size: int, **settings: Any) -> str:
    """The mean Pearson of five models, each trained on `size` pairs of the pool."""
    draws = (np.random.default_rng(n).choice(len(pool.y), size, replace=False) for n in range(5))
    models = (estimator("stsb", **settings).fit(*pool.take(rows)) for rows in draws)
    return f"{np.mean([pearson(model, test) for model in models]):.3f}"


def tuned() -> Table:
    answers, questions = datasets.mohler()
    predicted = np.zeros(len(questions))
    for train, held in GroupKFold(10, shuffle=True, random_state=0).split(*answers, questions):
        model = estimator("stsb").fit(*answers.take(train), groups=questions[train])
        predicted[held] = model.predict(answers.take(held).X)
    few = _few_labels(benchmark("stsb", "train"), benchmark("stsb", "test"), 300)
    return [
        ["Data", "Result"],
        *([TITLES[name], _fitted(name)] for name in ("stsb", "sick-r", "sick-e", "mrpc")),
        ["STS-B with `--features full,encoder`", _fitted("stsb", features="full,encoder")],
        ["STS-B with `--analyzer spacy`", _fitted("stsb", analyzer="spacy")],
        ["STS-B from 300 pairs, mean of five draws", few],
        [
            "Mohler's short answers, ten folds grouped by question, Pearson",
            figure(predicted, answers.y, groups=questions),
        ],
    ]


def prior() -> Table:
    answers, questions = datasets.mohler()
    is_held = np.isin(questions, np.unique(questions)[::2])
    seen = datasets.sentences_of("stsb", *datasets.SPLITS)
    sick = [benchmark("sick-r", split) for split in ("train", "test")]
    unseen = [[not set(map(datasets.plain, pair)) & seen for pair in part.X] for part in sick]
    rows = [["Data", "No labels", "50 labels", "With the prior", "100 labels", "With the prior"]]
    for title, pool, test in (
        ("Mohler, scored on other questions", answers.take(~is_held), answers.take(is_held)),
        ("SICK's pairs that share no sentence with STS-B", *map(Labelled.take, sick, unseen)),
    ):
        trials = [(size, base) for size in (50, 100) for base in (None, "similarity")]
        few = [_few_labels(pool, test, size, prior=base) for size, base in trials]
        rows.append([title, f"{pearson(pairlens.load('similarity'), test):.3f}", *few])
    return rows


def families() -> Table:
    added = ("leftovers", "differences", "counterparts", "inference", "intent", "strings")
    rows = [["Without", *(f"`{family}`" for family in added)]]
    for title, name, options in (
        ("STS-B's development split, Pearson", "stsb", {"test": benchmark("stsb", "dev")}),
        ("SICK entailment, three folds of its training split", "sick-e", {"cv": 3}),
    ):
        study = pairlens.ablate(
            estimator(name, members=["svm"], combine="vote"),
            *benchmark(name, "train"),
            families={family: family for family in added},
            studies="without",
            **options,
        )
        rows.append([title, *(f"{row.delta:+z.3f}" for row in study.rows)])
    return rows


TABLES = (shipped, entailment, evidence, tuned, prior, families)
