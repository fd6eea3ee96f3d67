"""Record what a release computes, saves and offers, so that later versions are held to it.

Run it for each release, with that release installed:

    python -m scripts.release.pin_release tests/migrations/0.3.0

It needs the extras `neural` and `vectors`. It adds the files that the folder lacks, and never
replaces one. It uses only public names, so an earlier release can run it too.
"""

import argparse
import csv
import dataclasses
import inspect
import json
import lzma
import pickle
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import typer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline

import pairlens
from pairlens import Feature, PairClassifier, PairFeatures, SimilarityRegressor, baselines
from pairlens._cli.main import app

ROOT = Path(__file__).parents[2]
QUERIES = ["The store is closed.", "A man is playing an instrument.", "Prices did not rise."]


def pinned_pairs() -> list[tuple[str, str]]:
    """Pairs that set off every rule and word list of the features."""
    lines = (ROOT / "tests" / "migrations" / "pairs.jsonl").read_text("utf-8").splitlines()
    return [tuple(json.loads(line)) for line in lines]


def everyday_pairs() -> list[tuple[str, str, bool]]:
    """Ordinary pairs, and whether the texts of each are alike."""
    path = ROOT / "tests" / "migrations" / "everyday_pairs.jsonl"
    return [tuple(json.loads(line)) for line in path.read_text("utf-8").splitlines()]


def commas(a: Any, b: Any) -> float:
    """Stands for a feature that a user wrote. Pickles refer to it by this module and name."""
    return a.tokens.count(",") - b.tokens.count(",")


def answer_rows() -> list[tuple[str, str, str]]:
    """The reference, the answer and the question of each example."""
    with (ROOT / "examples" / "answers.csv").open(encoding="utf-8") as file:
        return [(row["reference"], row["answer"], row["question"]) for row in csv.DictReader(file)]


def product_pairs() -> Any:
    """Labelled pairs of records."""
    return pairlens.read_pairs(ROOT / "examples" / "product_pairs.csv", fields="all")


def outputs(name: str, thing: Any) -> np.ndarray:
    """The numbers that a model, transformer or index gives for some of the pinned pairs."""
    if isinstance(thing, pairlens.Index):
        found = thing.match(QUERIES, top=3)
        return np.array([(m.candidate_row, m.score) for own in found for m in own])
    return _numbers(name, thing, pinned_pairs()[::8])


def everyday_outputs(name: str, thing: Any) -> np.ndarray:
    """The same for the everyday pairs. An index gives its best rows, for queries that have one."""
    if isinstance(thing, pairlens.Index):
        held = {found.candidate for found in thing.match(QUERIES[:1], top=64)[0]}
        queries = [a for a, b, is_alike in everyday_pairs() if is_alike and b in held]
        return np.array([own[0].candidate_row for own in thing.match(queries, top=1)])
    return _numbers(name, thing, [(a, b) for a, b, _ in everyday_pairs()])


def opened(path: Path) -> Any:
    """What a pinned file holds."""
    if path.suffix == ".pairlens":
        return pairlens.load(path)
    return pickle.loads(lzma.decompress(path.read_bytes()))


def _numbers(name: str, thing: Any, X: Any) -> np.ndarray:
    if "records" in name:
        X = product_pairs().X
    elif "answer" in name:
        X = answer_rows()
    elif "precomputed" in name:
        X = PairFeatures("classic").transform(X)
    method = next(m for m in ("predict_proba", "predict", "transform") if hasattr(thing, m))
    return getattr(thing, method)(X)


def parameters(function: Any) -> list[list[str]]:
    """The name, kind and default of each parameter."""
    found = inspect.signature(function).parameters.values()
    return [[p.name, p.kind.name, "" if p.default is p.empty else repr(p.default)] for p in found]


def interface() -> dict[str, Any]:
    """Every public name with its parameters, and every command with its arguments and flags."""
    names: dict[str, Any] = {}
    for module in (pairlens, baselines):
        for name in sorted(set(module.__all__) - {"__version__"}):
            thing, path = getattr(module, name), f"{module.__name__}.{name}"
            is_result = inspect.isclass(thing) and not hasattr(thing, "fit")
            has_constructor = not is_result or name in ("Feature", "Index")
            names[path] = parameters(thing) if has_constructor else None
            for field in dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ():
                if not field.name.startswith("_"):
                    names[f"{path}.{field.name}"] = None
            for key, member in inspect.getmembers(thing) if inspect.isclass(thing) else ():
                inner = getattr(member, "fget", None) or getattr(member, "func", member)
                is_ours = str(getattr(inner, "__module__", "")).startswith("pairlens")
                if is_ours and not key.startswith("_"):
                    names[f"{path}.{key}"] = parameters(member) if inner is member else None
    commands = {
        name: {
            flag: repr(option.default)
            for option in command.params
            for flag in (*option.opts, *option.secondary_opts)
        }
        for name, command in typer.main.get_command(app).commands.items()
    }
    return {"names": names, "commands": commands}


def models() -> tuple[dict[str, Any], dict[str, Any]]:
    """What goes into model files, and what goes into pickles. Few rows keep both small."""
    train = pairlens.read_pairs(ROOT / "examples" / "train.csv")
    X, y = train.X[::2], train.y[::2]
    two, three = np.where(y >= 3, "yes", "no"), np.digitize(y, [2, 4])
    table = PairFeatures("classic").transform(X)
    small = SimilarityRegressor("ngram,leftovers", members=["svm", "words"]).fit(X, y)
    network = baselines.NeuralRegressor("cnn", size=4, max_epochs=2).fit(X, y)
    saved = {
        "tuned": SimilarityRegressor().fit(X, y),
        "classic": SimilarityRegressor("classic", recipe="classic", symmetric=True).fit(X, y),
        "three-classes": PairClassifier(members=["svm", "xgboost", "words"]).fit(X, three),
        "voting": PairClassifier("classic", recipe="classic", threshold=0.6).fit(X, two),
        "prior": PairClassifier(members=["svm"], prior=small).fit(X, two),
        "precomputed": SimilarityRegressor("precomputed", members=["svm"]).fit(table, y),
        "own-vectors": SimilarityRegressor("embedding", members=["svm"], vectors="words.vectors"),
        "network": network,
        "shipped-similarity": pairlens.load("similarity"),
    }
    saved["own-vectors"].fit(X, y)
    mine = ["full", Feature("commas", commas)]
    pickled = {
        "own-member": SimilarityRegressor(mine, members=["svm", Ridge()]).fit(X, y),
        "own-classifier": PairClassifier(
            members=["words", ("mine", LogisticRegression())], min_precision=0.7
        ).fit(X, two),
        "cosine-prior": SimilarityRegressor("length", members=["svm"], prior="sif").fit(X, y),
        "model-prior": saved["prior"],
        "precomputed": saved["precomputed"],
        "pipeline": make_pipeline(PairFeatures("full"), Ridge()).fit(X, y),
        "unfitted-features": PairFeatures(mine),
        "mean": baselines.MeanVector(negation_weight=0.5),
        "tfidf": baselines.TfIdf(),
        "word2sent": baselines.Word2Sent(version=1),
        "sif": baselines.SIF(sigma=0.8, component="fit").fit(X),
        "svm-predictor": baselines.SVMScorePredictor().fit(X, y),
        "network": baselines.NeuralClassifier("cnn", encoder=network, max_epochs=2).fit(X, two),
        "index": pairlens.Index([b for _, b in X] + ["", X[0][1]], model=small),
        "index-of-a-cosine": pairlens.Index([b for _, b in X[:9]], model="sif"),
    }
    pairlens.save(saved["prior"], "temporary")
    pickled["loaded-with-prior"] = pairlens.load("temporary")
    Path("temporary").unlink()
    own_model = make_pipeline(PairFeatures("full"), Ridge(10)).fit(X, y)
    pickled["index-of-a-pipeline"] = pairlens.Index([b for _, b in X[:9]], model=own_model)
    if pairlens.__version__ == "0.1.0":
        return saved, pickled

    products = product_pairs()
    records = PairClassifier(fields="all", members=["svm"]).fit(products.X[::2], products.y[::2])
    saved |= {"shipped-answer": pairlens.load("answer"), "records": records}
    ensemble = pairlens.EnsembleClassifier(members=["svm", LogisticRegression()])
    pickled |= {
        "ensemble": make_pipeline(PairFeatures("full"), ensemble).fit(X, three),
        "own-prior": SimilarityRegressor("length", members=["svm"], prior=own_model).fit(X, y),
        "records": records,
        "features-of-records": PairFeatures(fields="all").fit(products.X).set_params(n_jobs=1),
    }
    return saved, pickled


def results() -> dict[str, Any]:
    """One result of each job, as a user might pickle it."""
    pairs = pairlens.read_pairs(shutil.copy(ROOT / "examples" / "test.csv", "."))
    Path("test.csv").unlink()  # it was read from here, so that the result names no folder
    texts = ["Pay 30 euros.", "Pay 90 euros.", "pay thirty euros"]
    quick = SimilarityRegressor("ngram,length", members=["svm"])
    found = {
        "pairs": pairs,
        "evaluation": pairlens.evaluate("sif", pairs.X, pairs.y),
        "ablation": pairlens.ablate(quick, pairs.X, pairs.y, cv=2),
        "matches": pairlens.match(texts[:1], texts[1:]),
        "duplicates": pairlens.dedupe(texts),
        "alignment": pairlens.compare(*texts[:2]).alignment,
    }
    if pairlens.__version__ != "0.1.0":
        found["diff"] = pairlens.diff(*texts[:2])
        X, y = pairs.X, pairs.y >= 3
        grader = PairClassifier("ngram", members=["svm"]).fit(X, y)
        found["grades"] = pairlens.grade(texts[1:], texts[:1] * 2, model=grader)
    return found


def _record_features() -> None:
    features = PairFeatures("full")
    np.savez_compressed(
        "features.npz",
        names=features.get_feature_names_out().astype(str),
        builtin=features.transform(pinned_pairs()),
        symmetric=PairFeatures("full", symmetric=True).transform(pinned_pairs()),
    )


def _record_vectors() -> None:
    corpus, texts = Path("corpus.txt"), [text for pair in pinned_pairs()[150:] for text in pair]
    corpus.write_text("\n".join(texts * 3), "utf-8")
    pairlens.train_vectors(corpus, "words.vectors", phrases=True, dimensions=8, min_count=12)
    corpus.unlink()


def _record_models() -> None:
    recorded = dict(np.load("outputs.npz")) if Path("outputs.npz").exists() else {}
    saved, pickled = models()
    # A model file records where its vectors were. A bare name says that they lie beside it.
    vectors = saved["own-vectors"]._fitted
    vectors = getattr(vectors, "reader", None) or vectors.extractor
    object.__setattr__(vectors.vectors, "path", "words.vectors")
    for name, model in saved.items():
        if (file := f"{name}.pairlens") not in recorded:
            pairlens.save(model, file)
            recorded[file] = outputs(name, model)
    for name, thing in pickled.items():
        if (file := f"{name}.pickle.xz") not in recorded:
            recorded[file] = outputs(name, thing)
            Path(file).write_bytes(lzma.compress(pickle.dumps(thing)))
    np.savez_compressed("outputs.npz", **recorded)


def _record_everyday_outputs() -> None:
    recorded = {}
    for name in np.load("outputs.npz"):
        if "features" not in name:  # whose columns features.npz holds
            recorded[name] = everyday_outputs(name, opened(Path(name))).astype(np.float32)
    np.savez_compressed("everyday.npz", **recorded)


def _record_results() -> None:
    Path("results.xz").write_bytes(lzma.compress(pickle.dumps(results())))


def _record_interface() -> None:
    lines = (
        f' "{part}": {{\n' + ",\n".join(f"  {json.dumps({k: v})[1:-1]}" for k, v in own.items())
        for part, own in interface().items()
    )
    Path("interface.json").write_text("{\n" + "\n },\n".join(lines) + "\n }\n}\n", "utf-8")


def record() -> None:
    """Write whatever is missing into the working folder."""
    for file, write in (
        ("features.npz", _record_features),
        ("words.vectors", _record_vectors),
        ("results.xz", _record_results),
        ("interface.json", _record_interface),
    ):
        if not Path(file).exists():
            write()
    _record_models()
    if not Path("everyday.npz").exists():
        _record_everyday_outputs()


if __name__ == "__main__":
    import contextlib

    from scripts.release import pin_release  # so that a pickle names it, and not __main__

    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    (folder := options.parse_args().folder).mkdir(exist_ok=True)
    with contextlib.chdir(folder):
        pin_release.record()
