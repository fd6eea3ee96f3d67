"""Train the model that judges edits, into pairlens/data/edits.npz.

Labels are of whole pairs, and a pair has changed if any of its edits is a change. So the trees
give each edit a probability, and learn from the probability that none of a pair's edits is one.
"""

import random
import zlib

import numpy as np
import xgboost

from pairlens._lexicon.tables import table_path
from pairlens._meaning.answers import COMMON_SENSE, LIKELY, SURE
from pairlens._meaning.changes import kinds_by_rule
from pairlens._meaning.edits import COLUMNS, describe
from pairlens._meaning.sides import Sides
from pairlens._meaning.terms import terms_of
from pairlens.ensemble._export import export
from pairlens.features._extractor import Reader
from pairlens.features._pairs import chunks
from scripts.building.training_data import ruled_pairs
from scripts.building.training_data.edited_pairs import (
    Edit,
    edits_by_people,
    edits_of_one_word,
    sentences,
)
from scripts.building.training_data.made_pairs import rewritten

# A known relation may only make a change less likely, and more unexplained words only more.
RISING = ("least_stretch_weight", "most_stretch_weight")
FALLING = ("synonymy", "same_end")


def labelled_pairs() -> dict[str, list[Edit]]:
    """By source."""
    draw, copies = random.Random(0), [(text, text) for text in sentences()]
    found = edits_by_people() | edits_of_one_word()
    for rules, is_change in ((ruled_pairs.HARMLESS, False), (ruled_pairs.CHANGING, True)):
        for rule, count in rules.items():
            made = rewritten(rule, copies, count, draw)
            found[rule.__name__] = [Edit(a, b, is_change) for a, b, _ in made]
    return found


def edit_table(rows: list[Edit]) -> tuple[np.ndarray, np.ndarray]:
    """The edits of the near copies that no rule decides, and the row that each comes from."""
    tables, owners = [], []
    for chunk in chunks([row[:2] for row in rows]):
        batch = Reader().batch(chunk)
        terms = terms_of(batch.texts, batch.analysis, batch.types)
        sides = Sides(batch.texts, batch.analysis.strings, batch.pairs, terms, batch.vectors)
        kinds, numbers = kinds_by_rule(sides), chunk.first_row + batch.filled
        # Where a rule or the order of words accounts for a change, the edits are not to blame.
        has_moved = (sides.mate >= 0) & sides.is_content & ~sides.links["is_anchor"]
        is_change = np.array([rows[number].is_change for number in numbers])
        is_open = ~(is_change & sides.sums((kinds >= 0) | has_moved).any(axis=1))
        slots, table = describe(sides, kinds)
        pair = sides.side[slots] // 2
        tables.append(table[is_open[pair]])
        owners.append(numbers[pair[is_open[pair]]])
    return np.vstack(tables), np.hstack(owners)


def fit(table: np.ndarray, owner: np.ndarray, changed: np.ndarray) -> xgboost.XGBRegressor:
    def objective(_: np.ndarray, logits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        p = 1 / (1 + np.exp(-logits.astype(float)))
        none = np.exp(np.bincount(owner, -np.logaddexp(0, logits)))[owner]
        blame = changed[owner] * np.minimum(p / np.maximum(1 - none, 1e-9), 1)  # given the label
        return p - blame, np.maximum(p * (1 - p) - blame * (1 - blame), p * (1 - p) / 4) + 1e-4

    signs = tuple((name in RISING) - (name in FALLING) for name in COLUMNS)
    settings = {
        "learning_rate": 0.15,
        "max_depth": 6,
        "min_child_weight": 4,
        "colsample_bytree": 0.6,
        "reg_lambda": 5,
    }
    model = xgboost.XGBRegressor(
        n_estimators=80,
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
    changed = np.array([row.is_change for row in rows])
    table, owner = edit_table(rows)
    is_held = np.array([zlib.crc32(row.a.encode()) % 4 == 0 for row in rows])[owner]
    logits = fit(table[~is_held], owner[~is_held], changed).predict(table, output_margin=True)
    chance = 1 / (1 + np.exp(-logits))
    is_synonym = (chance <= SURE) & (table[:, COLUMNS.index("synonymy")] > COMMON_SENSE)
    is_passed = np.bincount(owner, ~is_synonym, len(rows)) == 0
    is_flagged = np.bincount(owner, chance >= LIKELY, len(rows)) > 0
    print("Held out. Source; changes, and harmless pairs: in all, with reasons only, flagged")
    held = np.unique(owner[is_held])
    for name in sources:
        own = held[source[held] == name]
        groups = own[changed[own]], own[~changed[own]]
        counts = (f"{len(k)} {is_passed[k].sum()} {is_flagged[k].sum()}" for k in groups)
        print(name, *counts, sep="\t")
    trees = export("edits", fit(table, owner, changed)).arrays
    np.savez_compressed(table_path("edits"), **trees._asdict())


if __name__ == "__main__":
    main()
