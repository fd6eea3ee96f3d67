"""Measure the accuracy figures of docs/results.md on the test splits, a table at a time."""

import argparse
import csv
import time
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.model_selection import GroupKFold

import pairlens
from pairlens.baselines import SIF, SVMScorePredictor
from scripts import datasets
from scripts.datasets import Labelled, benchmark, data_folder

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


def probes() -> list[dict[str, str]]:
    """Model-labelled triples that nothing was developed on, in `probes` beside the data folder."""
    with (data_folder().parent / "probes" / "meaning.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def shipped() -> None:
    report("stsb", "similarity", benchmark("stsb", "test"))
    others = [report(name, "similarity", datasets.other_sts(name)) for name in datasets.OTHER_STS]
    print(f"mean of those three: {np.mean(others):.3f}")
    triples, model = probes(), pairlens.load("similarity")
    closer, farther = (
        model.predict([(t["text"], t[k]) for t in triples]) for k in ("closer", "farther")
    )
    print(f"probes: {(closer > farther).sum()} of {len(triples)}")
    report("paws", model, datasets.labelled(data_folder() / "paws" / "dev.tsv"), "roc_auc")
    report("paragraphs", model, datasets.paragraphs())
    report("snli", "entailment", benchmark("snli", "test"))
    report("sick-e, by the shipped model", "entailment", benchmark("sick-e", "test"))


def tuned() -> None:
    for name in ("stsb", "sick-r", "sick-e", "mrpc"):
        report(name, estimator(name).fit(*benchmark(name, "train")), benchmark(name, "test"))
    (X, y), questions = datasets.mohler()
    folds = GroupKFold(10, shuffle=True, random_state=0).split(X, y, questions)
    predicted = np.zeros(len(y))
    for train, held in folds:
        model = estimator("stsb").fit([X[i] for i in train], y[train], groups=questions[train])
        predicted[held] = model.predict([X[i] for i in held])
    print(f"mohler, ten folds by question: pearson {np.corrcoef(predicted, y)[0, 1]:.3f}")
    mean = few_labels(benchmark("stsb", "train"), benchmark("stsb", "test"), 300)
    print(f"stsb from 300 pairs, mean of five draws: pearson {mean:.3f}")


def few_labels(pool: Labelled, test: Labelled, size: int, **settings: Any) -> float:
    """The mean Pearson of five models, each trained on `size` pairs of the pool."""
    figures = []
    for seed in range(5):
        rows = np.random.default_rng(seed).choice(len(pool.y), size, replace=False)
        model = estimator("stsb", **settings).fit(*pool.take(rows))
        figures.append(np.corrcoef(model.predict(test.X), test.y)[0, 1])
    return float(np.mean(figures))


def prior() -> None:
    answers, questions = datasets.mohler()
    is_held = np.isin(questions, np.unique(questions)[::2])
    seen = datasets.sentences_of("stsb", *datasets.SPLITS)
    sick = [benchmark("sick-r", split) for split in ("train", "test")]
    unseen = [[not set(map(datasets.plain, pair)) & seen for pair in part.X] for part in sick]
    for title, pool, test in (
        ("mohler, other questions", answers.take(~is_held), answers.take(is_held)),
        ("sick-r, no sentence of STS-B", *map(Labelled.take, sick, unseen)),
    ):
        report(f"{title} ({len(test.y):,} pairs), no labels", "similarity", test)
        for size in (50, 100):
            alone, built = (
                few_labels(pool, test, size, prior=base) for base in (None, "similarity")
            )
            print(f"  {size} labels: {alone:.3f} from nothing, {built:.3f} with the prior")


def hybrid() -> None:
    model = estimator("stsb", features="full,encoder").fit(*benchmark("stsb", "train"))
    report("stsb, full,encoder", model, benchmark("stsb", "test"))


def flags() -> None:
    def kinds(a: str, b: str) -> set[str]:
        return {flag.kind for flag in pairlens.compare(a, b).flags}

    triples = probes()
    for kind in ("negation", "opposite", "number", "role"):
        own = [kind in kinds(t["text"], t["farther"]) for t in triples if t["kind"] == kind]
        print(f"farther pairs of kind {kind} with that flag: {sum(own)} of {len(own)}")
    wrong = sum(bool(kinds(triple["text"], triple["closer"])) for triple in triples)
    print(f"closer pairs flagged: {wrong} of {len(triples)}")
    same = [
        bool(kinds(*pair))
        for pair, score in zip(*benchmark("stsb", "dev"), strict=True)
        if score >= 4.8
    ]
    print(f"STS-B development pairs of 4.8 or more flagged: {sum(same)} of {len(same)}")


def legal() -> None:
    """The vectors are trained once, with the default settings, into build/."""
    vectors, folder = Path("build", "contracts.vectors"), data_folder() / "legal"
    if not vectors.exists():
        vectors.parent.mkdir(exist_ok=True)
        pairlens.train_vectors(folder / "contracts.txt.xz", vectors)
    law = datasets.labelled(folder / "lawSentence200.tsv")
    for title, own in (("legal vectors", vectors), ("default vectors", None)):
        for name in ("word2sent-v2", "word2sent-v1", "sif", "mean", "tfidf"):
            report(f"LawSents, {name}, {title}", pairlens.load(name, vectors=own), law)
        for sigma in (0, 1):
            fitted = SIF(sigma=sigma, component="fit", vectors=own).fit(law.X)
            report(f"LawSents, sif fitted on its 20 sentences, σ = {sigma}, {title}", fitted, law)
    report("LawSents, similarity", "similarity", law)
    train, test = (benchmark("sick-r", split) for split in ("train", "test"))
    report("sick-r, sif", "sif", test)
    report("sick-r, sif with the SVM predictor", SVMScorePredictor().fit(*train), test)


def analyzers() -> None:
    test = benchmark("stsb", "test")
    for name in ("builtin", "spacy"):
        model = (
            estimator("stsb", analyzer=name).fit(*benchmark("stsb", "train")).set_params(n_jobs=1)
        )
        start = time.perf_counter()
        model.predict(test.X)
        report(
            f"{name}, {len(test.X) / (time.perf_counter() - start):,.0f} pairs a second",
            model,
            test,
        )


TABLES = {
    table.__name__: table
    for table in (classic, shipped, tuned, prior, hybrid, flags, legal, analyzers)
}

if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("tables", nargs="+", choices=TABLES)
    for table in options.parse_args().tables:
        TABLES[table]()
