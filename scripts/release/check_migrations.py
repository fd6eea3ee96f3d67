"""Measure what opening the models and indexes of earlier releases costs them in accuracy.

Each release is run from git. It trains and saves full-sized models, which are kept in build/, and
predicts with them. Today's code then opens the same files. It fails if a limit is missed.
"""

import pickle
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import f1_score

import pairlens
from scripts.corpora.datasets import benchmark, data_file, graded, json_pairs
from scripts.release import earlier


class Case(NamedTuple):
    """A model to save, and how far its figure may move."""

    name: str
    recipe: Any  # a shipped model's name; or an estimator's name, its parameters, X and y
    test: tuple[Any, np.ndarray]
    metric: str
    limit: float


def _products(split: str) -> tuple[Any, np.ndarray]:
    pairs = pairlens.read_pairs(data_file("records", f"abt-buy/{split}.csv.gz"), fields="all")
    return pairs.X, pairs.y


def cases(release: str) -> Iterator[Case]:
    sts, sick = (tuple(benchmark(name, "train")) for name in ("stsb", "sick-e"))
    sts_test, sick_test = benchmark("stsb", "test"), benchmark("sick-e", "test")
    classic = {"features": "classic", "recipe": "classic"}
    yield Case("classic", ("SimilarityRegressor", classic, *sts), sts_test, "pearson", 1e-6)
    yield Case("regressor", ("SimilarityRegressor", {}, *sts), sts_test, "pearson", 0.01)
    yield Case("similarity", "similarity", sts_test, "pearson", 0.01)
    yield Case("classifier", ("PairClassifier", {}, *sick), sick_test, "accuracy", 0.02)
    yield Case("entailment", "entailment", benchmark("snli", "test"), "accuracy", 0.02)
    if release != "0.1.0":
        rows = graded("evouna", "nq")[::3] + graded("scientsbank", "test-unseen-questions")
        answers = [row[:3] for row in rows], np.array([row.label for row in rows])
        yield Case("answer", "answer", answers, "accuracy", 0.02)
        recipe = "PairClassifier", {"fields": "all"}, *_products("train")
        yield Case("records", recipe, _products("test"), "f1", 0.01)


def save_model(path: str, recipe: Any, X: Any) -> np.ndarray:
    """Runs in the earlier release. Returns its predictions."""
    import pairlens

    if isinstance(recipe, str):
        model = pairlens.load(recipe)
    else:
        model = getattr(pairlens, recipe[0])(**recipe[1], n_jobs=-1).fit(*recipe[2:])
    pairlens.save(model, path)
    return model.predict(X)


def save_index(path: str, texts: list[str], queries: list[str]) -> list[int]:
    """Runs in the earlier release. Returns the row of each query's best match."""
    import pickle

    import pairlens

    index = pairlens.Index(texts)
    if hasattr(index, "save"):
        index.save(path)
    else:
        with open(path, "wb") as file:
            pickle.dump(index, file)
    return [found[0].candidate_row for found in index.match(queries, top=1)]


def _then(release: str, path: Path, function: Any, *arguments: Any) -> Any:
    """What the function gave in that release, when it wrote `path`."""
    if not (kept := path.with_suffix(".result")).exists():
        kept.write_bytes(pickle.dumps(earlier.call(release, function, str(path), *arguments)))
    return pickle.loads(kept.read_bytes())


def _figure(metric: str, truth: np.ndarray, predicted: np.ndarray) -> float:
    if metric == "pearson":
        return np.corrcoef(truth, predicted)[0, 1]
    return f1_score(truth, predicted) if metric == "f1" else np.mean(truth == predicted)


def check(release: str) -> Iterator[tuple[str, bool]]:
    """A line for each stored file, and whether it keeps its limit."""
    folder = earlier.checkout(release)
    for name, recipe, (X, y), metric, limit in cases(release):
        then = _then(release, path := folder / f"{name}.pairlens", save_model, recipe, X)
        now = pairlens.load(path).predict(X)
        before, after = _figure(metric, y, then), _figure(metric, y, now)
        agreement = _figure("pearson" if metric == "pearson" else "accuracy", then, now)
        is_kept = abs(after - before) <= limit and (metric != "pearson" or agreement >= 0.97)
        yield f"{name}: {metric} {before:.3f}, now {after:.3f}; agreement {agreement:.3f}", is_kept

    pairs, labels = json_pairs("quora", "dev")
    texts = list(dict.fromkeys(b for _, b in pairs[:3000]))
    queries = [a for (a, _), label in zip(pairs[:3000], labels, strict=False) if label]
    then = _then(release, path := folder / "quora.index", save_index, texts, queries)
    index = pickle.loads(path.read_bytes()) if release == "0.1.0" else pairlens.Index.load(path)
    share = np.mean(np.equal(then, [found[0].candidate_row for found in index.match(queries)]))
    is_whole = index.candidates == texts and index.ids == list(range(len(texts)))
    yield f"index: the same best match for {share:.1%} of queries", is_whole and share >= 0.95


if __name__ == "__main__":
    warnings.simplefilter("ignore", pairlens.PairlensWarning)
    are_kept = []
    for version in earlier.COMMITS:
        for line, holds in check(version):
            print(version, line, "" if holds else "MISSED", flush=True)
            are_kept.append(holds)
    sys.exit(not all(are_kept))
