"""The tables of Babu (2018) about the classic ensemble. Its figures are in chapter 4."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

import pairlens
from pairlens._reports.pages import difference, p_value, span
from pairlens.ensemble._fitted import Inputs
from pairlens.features._registry import FAMILY_OF, SETS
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


_FAMILIES = tuple(dict.fromkeys(FAMILY_OF[name].name for name in SETS["classic"]))
# The thesis's accuracy on SNLI, for the families that it tries alone.
_ALONE = {"embedding": "0.706", "alignment": "0.667", "ngram": "0.638", "sequence": "0.474"}
_MOST_TRAINING_PAIRS = 10_000  # of a study, since each variant's SVM takes quadratic time


@remembered
def _study(name: str) -> dict[tuple[str, str], Any]:
    """The variants, on the published split, with the pairs that its two parts share."""
    train = benchmark(name, "train")
    places = np.random.default_rng(0).permutation(len(train.y))
    study = pairlens.ablate(
        _classic(name, features="classic"),
        *train.take(places < _MOST_TRAINING_PAIRS),
        test=benchmark(name, "test"),
        keep_shared=True,
        studies="only,without,member" if name == "stsb" else "only,member",
    )
    rows = {(row.study, row.name): dict(vars(row)) for row in study.rows}
    return rows | {("full", ""): {"score": study.full}}


def _change(row: Any) -> list[str]:
    interval = span([row["low"], row["high"]], difference)
    return [f"{difference(row['delta'])} ({interval})", p_value(row["p"])]


def ablation() -> Table:
    rows = _study("stsb")
    return [
        ["Family", "Alone", "Change without it", "p"],
        ["All", f"{rows['full', '']['score']:.3f}", "", ""],
        *(
            [f"`{name}`", f"{rows['only', name]['score']:.3f}", *_change(rows["without", name])]
            for name in _FAMILIES
        ),
    ]


def snli_families() -> Table:
    rows = _study("snli")
    table = [["Family alone", "Accuracy", "Published", "Change from all 47 features", "p"]]
    table.append(["All", f"{rows['full', '']['score']:.3f}", "0.760", "", ""])
    for name in sorted(_FAMILIES, key=lambda name: -rows["only", name]["score"]):
        row = rows["only", name]
        table.append([f"`{name}`", f"{row['score']:.3f}", _ALONE.get(name, ""), *_change(row)])
    return table


def member_changes() -> Table:
    snli, stsb = _study("snli"), _study("stsb")
    return [
        ["In place of the ensemble", "Change on SNLI", "p", "Change on STS-B", "p"],
        *(
            [f"`{name}`", *_change(snli["member", name]), *_change(stsb["member", name])]
            for name in ("svm", "forest", "boosting", "voting", "stacking")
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


TABLES = (classic, members, member_changes, ablation, snli_families, snli_gap)
