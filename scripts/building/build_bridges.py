"""Fit the bridges, which estimate an earlier release's features from today's.

Each release is run from git over public pairs. A feature that has gone, or whose values have moved
much, gets a small model of boosted trees. The classic 47 never do: a change to one is a correction.
"""

import json
import random
from functools import cache
from typing import Any

import numpy as np
import xgboost

from pairlens._migrations.bridges import BRIDGED_RELEASES, TOP, bridge_path
from pairlens._runtime.trees import Trees
from pairlens.ensemble._export import export
from pairlens.features._registry import SETS
from scripts.building.training_data import rewriting
from scripts.building.training_data.edited_pairs import sentences, shortened
from scripts.building.training_data.made_pairs import rewritten
from scripts.building.training_data.valued_pairs import valued
from scripts.corpora.datasets import benchmark, free_stsb, graded, json_pairs
from scripts.release import earlier

# The bridge reads no family that needs the parser or is slow, so an old model stays quick.
PAIR_INPUTS = "length,ngram,alignment,leftovers,differences,counterparts,inference"
ANSWER_INPUTS = "answer,length,differences,counterparts"
MOVED = 0.002  # the share of a feature's variance, from which a change needs a bridge
LEAST_AT_TOP = 0.03  # the share of rows at a feature's highest value, from which that is predicted
LEAST_USUAL = 0.01  # the share of rows with one value, from which estimates near it become it
MOST_INPUTS = 24  # of one feature's model
Columns = dict[str, np.ndarray]


@cache
def near_copies() -> list[tuple[str, str]]:
    """Edited by rule. Few public pairs are such, and it is on these that the releases differ."""
    draw, copies, found = random.Random(0), [(text, text) for text in sentences()], []
    for rule in (rewriting.antonym, rewriting.negated, rewriting.swapped_words, shortened):
        found += [(a, b) for a, b, _ in rewritten(rule, copies, 700, draw)]
    for text, same, changed in valued(sentences(), 500, draw):
        found += [(text, same), (text, changed)]
    return found


def public_pairs() -> list[tuple[str, str]]:
    """Pairs of many kinds, from training splits whose licence allows it."""
    draw, pairs = random.Random(0), [*free_stsb().X, *near_copies()]
    pairs += draw.sample(benchmark("snli", "train").X, 5000)
    for source, split, count in (
        ("mnli", "train", 4000),
        ("snli-counterfactual", "train", 3000),
        ("wiki-nli", "train", 3000),
        ("iterater", "train", 1500),
        ("mqr", "dev", 1000),
        ("contractnli", "train", 500),
    ):
        pairs += draw.sample(json_pairs(source, split).X, count)
    # A symmetric model may see either text first.
    return [(b, a) if draw.random() < 0.3 else (a, b) for a, b in pairs if a and b]


def public_answers() -> list[tuple[str, str, str]]:
    """Rows of a reference, an answer and a question."""
    draw, rows = random.Random(0), []
    for source, split in (("evouna", "trivia"), ("evouna", "nq"), ("scientsbank", "train")):
        rows += draw.sample(graded(source, split), 4500)
    rows += graded("beetle", "train")[::3]
    found = [(row.references[0], row.answer, row.question) for row in rows if row.answer.strip()]
    return found + [(a, b, "") for a, b in near_copies()]


def features_of(rows: list[Any], wanted: str | None) -> tuple[dict[str, list[str]], Columns]:
    """The features of each family, and the values of those wanted. None wants all but two."""
    import pairlens
    from pairlens.features._registry import FAMILIES

    families = {name: [c.name for c in family.columns] for name, family in FAMILIES.items()}
    others = [name for name in families if name not in ("encoder", "answer")]
    transformer = pairlens.PairFeatures(wanted or others, n_jobs=-1)
    columns = transformer.transform(rows).T
    return families, dict(zip(transformer.get_feature_names_out(), columns, strict=True))


def _trees(table: np.ndarray, target: np.ndarray, count: int) -> xgboost.XGBRegressor:
    settings = {"max_depth": 5, "learning_rate": 0.25, "min_child_weight": 5, "n_jobs": 1}
    least_gain = 3 * float(target.var())  # so that an easy feature gets few nodes
    return xgboost.XGBRegressor(n_estimators=count, gamma=least_gain, **settings).fit(table, target)


def _arrays(model: xgboost.XGBRegressor) -> Trees:
    trees = export("bridge", model).arrays
    is_leaf = trees.left == np.arange(len(trees.left))
    trees.values[:] = (trees.values * is_leaf[:, None]).astype(np.float16)  # which compresses
    return trees


def fit_estimate(
    name: str, old: np.ndarray, today: Columns
) -> tuple[dict[str, Any], dict[str, Trees], float]:
    """One feature's entry in the catalogue, its trees by suffix, and the R² on every tenth row.

    If the feature still exists, the trees only correct today's value, which keeps its rare values.
    """
    corrects = name in today and np.var(old - today[name]) < old.var()
    target = old - today[name] if corrects else old
    names, table = np.array(list(today)), np.column_stack(list(today.values()))
    gains = _trees(table, target, 20).get_booster().get_score(importance_type="total_gain")
    chosen = sorted(int(key[1:]) for key in sorted(gains, key=gains.get)[-MOST_INPUTS:]) or [0]
    chosen = sorted({*chosen, list(today).index(name)}) if corrects else chosen
    table, is_held = table[:, chosen], np.arange(len(old)) % 10 == 0
    model = _trees(table[~is_held], target[~is_held], 40)
    error = np.mean((model.predict(table[is_held]) - target[is_held]) ** 2)
    trees = {"": _arrays(model)}
    if np.mean(is_top := old == old.max()) > LEAST_AT_TOP:
        trees[TOP] = _arrays(_trees(table[~is_held], is_top[~is_held].astype(float), 12))
    # Below half of its least usual value, a feature that is often 0 is taken to be 0.
    noise = np.quantile(np.abs(old[old != 0]), 0.05) / 2 if 0.2 < np.mean(old == 0) < 1 else 0
    values, counts = np.unique(old, return_counts=True)
    entry = {
        "inputs": names[chosen].tolist(),
        "range": [float(old.min()), float(old.max())],
        "noise": float(noise),
        "usual": values[counts > LEAST_USUAL * len(old)].tolist(),
        "corrects": bool(corrects),
        "has_top": TOP in trees,
    }
    return entry, trees, 1 - error / (old.var() or 1)


def build(release: str) -> None:
    estimates, arrays = {}, {}
    for rows, wanted, inputs in (
        (public_pairs(), None, PAIR_INPUTS),
        (public_answers(), "answer", ANSWER_INPUTS),
    ):
        families, old = earlier.call(release, features_of, rows, wanted)
        today, sources = features_of(rows, wanted)[1], features_of(rows, inputs)[1]
        for name, values in old.items():
            is_kept = name in today and np.mean((today[name] - values) ** 2) <= MOVED * values.var()
            if name not in SETS["classic"] and not is_kept:
                itself = {name: today[name]} if name in today else {}
                estimates[name], trees, explained = fit_estimate(name, values, sources | itself)
                for suffix, own in trees.items():
                    arrays |= {f"{name}{suffix}/{key}": part for key, part in own._asdict().items()}
                print(f"{release} {name}: R² {explained:.3f}")
    catalogue = json.dumps({"families": families, "estimates": estimates}).encode()
    arrays["catalogue"] = np.frombuffer(catalogue, np.uint8)
    np.savez_compressed(bridge_path(release), **arrays)


if __name__ == "__main__":
    for version in sorted(set(BRIDGED_RELEASES.values())):
        build(version)
