"""Train the model that judges edits, into pairlens/data/edits.npz.

Labels are of whole pairs, and a pair has changed if any of its edits is a change. So the trees
give each edit a probability, and learn from the probability that none of a pair's edits is one.
"""

import random
import zlib
from difflib import SequenceMatcher

import numpy as np
import xgboost
from sklearn.metrics import roc_auc_score

from pairlens._lexicon.tables import table_path
from pairlens._meaning import LIKELY
from pairlens._meaning.edits import describe, edit_slots
from pairlens._meaning.rules import UNDECIDED, Verdicts
from pairlens._meaning.sides import Sides
from pairlens._meaning.terms import terms_of
from pairlens.ensemble._export import export
from pairlens.features._extractor import Reader
from pairlens.features._pairs import chunks
from scripts.building.training_data import ruled_pairs
from scripts.building.training_data.edited_pairs import sentences, taught
from scripts.building.training_data.made_pairs import rewritten
from scripts.corpora.datasets import free_stsb

Labelled = tuple[str, str, bool]  # a, b, and whether the meaning has changed
REWRITES = ("onestop", "wikisplit", "mqr", "mnli", "banking77", "clinc150")
# A known relation may only make a change less likely, and more unexplained words only more.
RISING = ("site_terms", "site_weight")
FALLING = ("synonymy", "least_phrase_synonymy", "most_phrase_synonymy", "same_end")


def combined(changed: list[Labelled], same: list[Labelled], draw: random.Random) -> list[Labelled]:
    """Pairs that are reworded and changed at once: a known change, put into a harmless rewrite."""
    replacements: dict[str, list[str]] = {}
    for a, b, _ in changed:
        x, y = a.split(), b.split()
        edits = [edit for edit in SequenceMatcher(None, x, y).get_opcodes() if edit[0] != "equal"]
        if len(edits) == 1 and edits[0][0] == "replace" and edits[0][2] - edits[0][1] == 1:
            _, i, _, j, k = edits[0]
            replacements.setdefault(x[i], []).append(" ".join(y[j:k]))
    made = []
    for a, b, _ in same:
        words = b.split()
        if places := [
            i for i, word in enumerate(words) if word in replacements and word in a.split()
        ]:
            i = draw.choice(places)
            made.append(
                (
                    a,
                    " ".join([*words[:i], draw.choice(replacements[words[i]]), *words[i + 1 :]]),
                    True,
                )
            )
    return made


def labelled_pairs() -> dict[str, list[Labelled]]:
    """By source. Pairs that the teacher is unsure of are left out."""
    draw, copies = random.Random(0), [(text, text) for text in sentences()]
    labelled = taught()
    found = {
        name: [(a, b, p < 0.5) for a, b, p in own if not 0.2 < p < 0.8]
        for name, own in labelled.items()
    }
    # The teacher is too ready to take a merely related word for the same one.
    for name in ("near_vectors", "relatives", "sisters", "any_word"):
        found[name] = [(a, b, p < 0.7) for a, b, p in labelled[name] if not 0.7 <= p < 0.975]
    found["antonym"] = [row for row in found["antonym"] if row[2]]
    found["stsb"] = [
        (*pair, y < 4) for pair, y in zip(*free_stsb(), strict=True) if not 3 < y < 4.6
    ]
    for rules, label in ((ruled_pairs.HARMLESS, False), (ruled_pairs.CHANGING, True)):
        for rule, count in rules.items():
            found[rule.__name__] = [
                (a, b, label) for a, b, _ in rewritten(rule, copies, count, draw)
            ]
    same = [row for name in (*REWRITES, "synonyms", "aside") for row in found[name] if not row[2]]
    changed = [
        row
        for name in ("near_vectors", "sisters", "any_word", "lookalike")
        for row in found[name]
        if row[2]
    ]
    return found | {"combined": combined(changed, draw.sample(same, 5000), draw)}


def edit_table(rows: list[Labelled]) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """The edits of the near copies that no rule decides; each one's row; the columns' names."""
    tables, owners = [], []
    for chunk in chunks([row[:2] for row in rows]):
        batch = Reader().batch(chunk)
        terms = terms_of(batch.texts, batch.analysis, batch.types)
        sides = Sides(batch.texts, batch.analysis.strings, batch.pairs, terms, batch.vectors)
        verdict = Verdicts(sides).kind
        is_open = sides.is_near & (sides.sums(verdict >= 0).sum(axis=1) == 0)
        undecided = (verdict == UNDECIDED) & is_open[sides.side // 2]
        columns = describe(sides, undecided, slots := edit_slots(sides, undecided))
        tables.append(np.column_stack([*columns.values()]).astype(np.float32))
        owners.append(chunk.first_row + batch.filled[sides.side[slots] // 2])
    return np.vstack(tables), np.hstack(owners), list(columns)


def fit(
    table: np.ndarray, owner: np.ndarray, changed: np.ndarray, names: list[str]
) -> xgboost.XGBRegressor:
    def objective(_: np.ndarray, logits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        p = 1 / (1 + np.exp(-logits.astype(float)))
        none = np.exp(np.bincount(owner, -np.logaddexp(0, logits)))[owner]
        blame = changed[owner] * np.minimum(p / np.maximum(1 - none, 1e-9), 1)  # given the label
        return p - blame, np.maximum(p * (1 - p) - blame * (1 - blame), p * (1 - p) / 4) + 1e-4

    signs = tuple((name in RISING) - (name in FALLING) for name in names)
    settings = {
        "learning_rate": 0.12,
        "max_depth": 6,
        "min_child_weight": 4,
        "colsample_bytree": 0.6,
        "reg_lambda": 5,
    }
    model = xgboost.XGBRegressor(
        n_estimators=120,
        objective=objective,
        base_score=0.0,
        monotone_constraints=signs,
        n_jobs=1,
        **settings,
    )
    return model.fit(table, changed[owner])


def main() -> None:
    sources = labelled_pairs()
    rows = [row for own in sources.values() for row in own]
    source = np.repeat(list(sources), [len(own) for own in sources.values()])
    changed = np.array([row[2] for row in rows])
    table, owner, names = edit_table(rows)
    is_held = np.array([zlib.crc32(row[0].encode()) % 8 == 0 for row in rows])[owner]
    logits = fit(table[~is_held], owner[~is_held], changed, names).predict(
        table, output_margin=True
    )
    likeliest = np.full(len(rows), -np.inf)
    np.maximum.at(likeliest, owner, logits)
    print("Held out: source, pairs, changes reported, harmless pairs reported")
    held = np.unique(owner[is_held])
    for name in sources:
        own = held[source[held] == name]
        reported = 1 / (1 + np.exp(-likeliest[own])) >= LIKELY
        shares = (
            f"{reported[among].mean():.2f} of {among.sum()}" if among.any() else "-"
            for among in (changed[own], ~changed[own])
        )
        print(name, len(own), *shares, sep="\t")
    print(f"ROC AUC {roc_auc_score(changed[held], likeliest[held]):.3f}")
    trees = export("edits", fit(table, owner, changed, names)).arrays
    np.savez_compressed(table_path("edits"), **trees._asdict())


if __name__ == "__main__":
    main()
