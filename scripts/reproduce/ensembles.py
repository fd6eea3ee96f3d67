"""The tables of Babu (2018) about the classic ensemble. Its figures are in chapter 4."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from joblib import Parallel, delayed

import pairlens
from pairlens.ensemble._fitted import Inputs
from pairlens.features._registry import SETS
from scripts.corpora.datasets import benchmark
from scripts.reproduce.figures import TITLES, Table, estimator, figure, measured, remembered

_classic = partial(estimator, recipe="classic")


@remembered
def _ensemble(name: str) -> Any:
    return _classic(name, features="classic").fit(*benchmark(name, "train"))


def classic() -> Table:
    published = {
        "stsb": "0.802, ECNU 2017's boosting",
        "sick-r": "0.828, ECNU 2014",
        "sick-e": "0.846, Illinois-LH",
        "mrpc": "0.774, translation metrics",
    }
    return [
        ["Data", "pairlens", "Published"],
        *(
            [TITLES[name], measured(_ensemble(name), benchmark(name, "test")), theirs]
            for name, theirs in published.items()
        ),
    ]


def members() -> Table:
    published = {
        "snli": ("0.752", "0.754", "0.767", "0.769"),
        "stsb": ("0.762", "0.775", "0.775", "0.754"),
    }
    columns = [["Model", "SVM", "Random forest", "Gradient boosting", "The ensemble"]]
    for name, theirs in published.items():
        predictor, (X, y) = _ensemble(name)._fitted, benchmark(name, "test")
        inputs, whole = Inputs(predictor.reader.extract(X)), predictor.ensemble
        alone = [replace(whole, members=(member,), stacker=None) for member in whole.members]
        ours = [figure(predictor.decide(part.predict(inputs)), y) for part in (*alone, whole)]
        columns += [[TITLES[name], *ours], ["Published", *theirs]]
    return list(zip(*columns, strict=True))


@remembered
def _with_features(name: str, features: str) -> str:
    model = _classic(name, features=features).set_params(n_jobs=1)
    return measured(model.fit(*benchmark(name, "train")), benchmark(name, "test"))


def ablation() -> Table:
    published = {"ngram": "0.638", "sequence": "0.474", "alignment": "0.667", "embedding": "0.706"}
    names, test = SETS["classic"], benchmark("stsb", "test")
    model = _classic("stsb", features="classic")
    study = pairlens.ablate(model, *benchmark("stsb", "train"), test=test, studies="only,without")
    alone, without = (
        [row for row in study.rows if row.study == kind] for kind in ("only", "without")
    )
    snli = Parallel(n_jobs=-1)(delayed(_with_features)("snli", family) for family in names)
    return [
        ["Family", "Alone, SNLI", "Published", "Alone, STS-B", "Change without it, STS-B"],
        *(
            [
                f"`{family}`",
                accuracy,
                published.get(family, ""),
                f"{only.score:.3f}",
                f"{rest.delta:+z.3f} ({rest.low:+z.3f} to {rest.high:+z.3f})",
            ]
            for family, accuracy, only, rest in zip(names, snli, alone, without, strict=True)
        ),
    ]


def _coverage(n: int, side: int) -> pairlens.Feature:
    """The share of one text's n-grams of lemmas that the other has too."""

    def share(*texts: Any) -> float:
        grams = [set(zip(*(t.lemmas[k:] for k in range(n)), strict=False)) for t in texts]
        return len(grams[0] & grams[1]) / max(1, len(grams[side]))

    return pairlens.Feature(f"coverage_{n}_{side}", share)


def snli_gap() -> Table:
    """Why our figures on SNLI are below the thesis's. XGBoost alone stands in for the ensemble."""
    train, test = benchmark("snli", "train"), benchmark("snli", "test")
    third = train.take(np.random.default_rng(0).random(len(train.y)) < 1 / 3)
    directed = ["ngram", *(_coverage(n, side) for n in (1, 2, 3) for side in (0, 1))]
    trials = {
        "`ngram`": ("ngram", train, []),
        "`ngram`, and each text's share of n-grams in the other": (directed, train, []),
        "`classic`, from a third of the pairs": ("classic", third, []),
        "`classic`": ("classic", train, []),
        "`full`": ("full", train, []),
        "`classic`, and the member `words`": ("classic", train, ["words"]),
    }
    rows = [["XGBoost on", TITLES["snli"]]]
    for title, (features, data, more) in trials.items():
        combine = "stack" if more else "vote"
        model = estimator("snli", features=features, members=["xgboost", *more], combine=combine)
        rows.append([title, measured(model.fit(*data), test)])
    return rows


TABLES = (classic, members, ablation, snli_gap)
