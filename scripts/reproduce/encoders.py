"""The tables of Babu (2018) about neural encoders. Published figures are from its chapter 4."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from joblib import Parallel, delayed

from pairlens.baselines import NeuralClassifier, NeuralRegressor
from scripts.corpora.datasets import SPLITS, benchmark
from scripts.reproduce.figures import Table, has_scores, measured, pearson, remembered

# Each training has one thread, so that its result does not depend on the number of cores.
SMALL = {"size": 64, "max_epochs": 8}  # of the BiLSTM, for the sweeps
_SAMPLE = slice(3000)  # of a training or development split


class Trained(NamedTuple):
    """A network and its figures."""

    model: Any
    minutes: str
    epochs: str
    on_training: str
    on_development: str
    on_test: str


@remembered
def trained(name: str, architecture: str, settings: dict[str, Any], source: str = "") -> Trained:
    """It stops early by the development split. `source` is the benchmark of a frozen encoder."""
    train, dev, test = (benchmark(name, split) for split in ("train", "dev", "test"))
    encoder = trained(source, architecture, {}).model if source else None
    model = (NeuralRegressor if has_scores(name) else NeuralClassifier)(
        architecture, encoder=encoder, **settings
    )
    dev, start = dev.take(_SAMPLE), time.process_time()
    model.fit(*train, X_val=dev.X, y_val=dev.y)
    minutes = (time.process_time() - start) / 60
    seen, held = (
        pearson(model, part) if has_scores(name) else model.score(*part)
        for part in (train.take(slice(None, None, len(train.y) // 3000)), dev)
    )
    figures = f"{minutes:.1f}", str(len(model.history_)), f"{seen:.3f}", f"{held:.3f}"
    return Trained(model, *figures, measured(model, test))


def _train_all(runs: Sequence[tuple[Any, ...]]) -> list[Trained]:
    return Parallel(n_jobs=-1)(delayed(trained)(*run) for run in runs)


def encoders() -> Table:
    published = {
        ("snli", "bilstm"): "0.840, 0.844",
        ("snli", "hierarchical-cnn"): "0.730, 0.798",
        ("snli", "cnn"): "0.716, 0.613",
        ("stsb", "bilstm"): "0.799, 0.785",
        ("stsb", "hierarchical-cnn"): "",
        ("stsb", "cnn"): "0.696, 0.614",
        ("sick-r", "bilstm"): "",
        ("sick-r", "hierarchical-cnn"): "",
        ("sick-r", "cnn"): "",
    }
    results = _train_all([(*key, {}) for key in published])
    data = {"snli": "SNLI", "stsb": "STS-B", "sick-r": "SICK"}
    return [
        ["Data", "Encoder", "Epochs", "Minutes", "Training", "Test", "Published: training, test"],
        *(
            [data[name], f"`{kind}`", r.epochs, r.minutes, r.on_training, r.on_test, theirs]
            for ((name, kind), theirs), r in zip(published.items(), results, strict=True)
        ),
    ]


def encoder_size() -> Table:
    published = {16: "500: 0.831", 32: "1,000: 0.840", 64: "1,500: 0.842", 256: "2,048: 0.844"}
    results = _train_all(
        [("snli", "bilstm", {} if size == 256 else SMALL | {"size": size}) for size in published]
    )
    return [
        ["Units a direction", "Epochs", "Minutes", "Development", "Test", "Published size: test"],
        *(
            [str(size), r.epochs, r.minutes, r.on_development, r.on_test, theirs]
            for (size, theirs), r in zip(published.items(), results, strict=True)
        ),
    ]


def encoder_pairs() -> Table:
    """How much of the gap to the thesis more pairs would close."""
    train, dev, test = (benchmark("snli", split) for split in SPLITS)
    dev, rows = dev.take(_SAMPLE), [["Training pairs", "Test"]]
    for step in (9, 3):
        part = train.take(slice(None, None, step))
        model = NeuralClassifier(**SMALL).fit(*part, X_val=dev.X, y_val=dev.y)
        rows.append([f"{len(part.y):,}", measured(model, test)])
    return [*rows, [f"{len(train.y):,}", trained("snli", "bilstm", SMALL).on_test]]


def optimizers() -> Table:
    published = {
        ("adam", 0.001, 0.2): "",
        ("adam", 0.001, 0.5): "",
        ("adam", 0.1, 0.2): "0.572",
        ("sgd", 0.1, 0.2): "0.844",
        ("sgd", 0.01, 0.2): "0.833",
        ("sgd", 0.001, 0.2): "0.779",
    }
    names = ("optimizer", "learning_rate", "dropout")
    changes = [{}, *(dict(zip(names, key, strict=True)) for key in list(published)[1:])]
    results = _train_all([("snli", "bilstm", SMALL | change) for change in changes])
    return [
        ["Optimiser", "Learning rate", "Dropout", "Epochs", "Development", "Test", "Published"],
        *(
            [*map(str, key), r.epochs, r.on_development, r.on_test, theirs]
            for (key, theirs), r in zip(published.items(), results, strict=True)
        ),
    ]


def transfer() -> Table:
    published = {"bilstm": "0.740", "hierarchical-cnn": "0.684", "cnn": ""}
    _train_all([("snli", kind, {}) for kind in published])
    stsb, sick = (
        _train_all([(name, kind, {}, "snli") for kind in published]) for name in ("stsb", "sick-r")
    )
    return [
        ["Frozen encoder", "STS-B", "Published", "SICK"],
        *(
            [f"`{kind}`", first.on_test, theirs, second.on_test]
            for (kind, theirs), first, second in zip(published.items(), stsb, sick, strict=True)
        ),
    ]


TABLES = (encoders, encoder_pairs, transfer, encoder_size, optimizers)
