"""Judge the differences that no rule explains, with a small model of boosted trees.

An *edit* is a term that its rival replaces, or a term that only one text has.
`scripts/building/train_edits.py` trains the model on the columns of `describe`.
"""

import numpy as np
from rapidfuzz.distance import OSA, Indel, Prefix
from rapidfuzz.process import cpdist

from pairlens._lexicon.pooling import cosine, sum_pool
from pairlens._lexicon.tables import once, read_table
from pairlens._meaning.sides import Sides
from pairlens._runtime.arrays import Ragged, offsets_of
from pairlens._runtime.trees import Trees
from pairlens._text.analysis import Tag

_TAGS = np.zeros(len(Tag))  # so that like tags lie together
_TAGS[[Tag.INTJ, Tag.ADV, Tag.VERB, Tag.ADJ, Tag.NOUN, Tag.PROPN, Tag.NUM]] = range(1, 8)


def edit_slots(sides: Sides, undecided: np.ndarray) -> np.ndarray:
    """One slot for each edit. Of two rivals, that is the first."""
    return np.flatnonzero(
        undecided & ((sides.rival < 0) | (sides.side % 2 == 0) | ~undecided[sides.rival])
    )


def _pooled_cosines(sides: Sides, chosen: np.ndarray, halves: np.ndarray) -> np.ndarray:
    """For each slot: the cosine of the `chosen` terms of its half with those of the other half."""
    slots = np.flatnonzero(chosen)
    slots = slots[np.argsort(halves[slots], kind="stable")]
    wholes, whole = np.unique(halves[slots] // 2, return_inverse=True)
    offsets = offsets_of(np.bincount(2 * whole + halves[slots] % 2, minlength=2 * len(wholes)))
    pooled = sum_pool(
        Ragged(offsets, sides.terms["form"][slots]), sides.vectors, np.ones(len(slots), np.float32)
    )
    found = np.zeros(len(chosen))
    found[slots] = cosine(pooled, np.arange(len(pooled)).reshape(-1, 2))[whole]
    return found


def _spellings(sides: Sides, own: np.ndarray, other: np.ndarray) -> dict[str, np.ndarray]:
    first, second = ([sides.strings[n] for n in terms["form"].tolist()] for terms in (own, other))
    sizes = np.array([list(map(len, first)), list(map(len, second))])
    shorter, longer = sizes.min(axis=0), sizes.max(axis=0)
    undotted = [[word.rstrip(".") or word for word in words] for words in (first, second)]
    kept = np.ptp([list(map(len, words)) for words in undotted], axis=0)
    return {
        "edit_distance": cpdist(first, second, scorer=OSA.distance),
        "shorter": shorter,
        "longer": longer,
        "common_prefix": cpdist(first, second, scorer=Prefix.similarity) / shorter,
        # An abbreviation only leaves letters out.
        "letters_not_kept": cpdist(*undotted, scorer=Indel.distance) - kept,
    }


def describe(sides: Sides, undecided: np.ndarray, slots: np.ndarray) -> dict[str, np.ndarray]:
    """The model's columns for the edits at `slots`. None depends on which text comes first."""
    terms, links = sides.terms, sides.links
    has_rival = (sides.rival[slots] >= 0) & undecided[sides.rival[slots]]
    rivals = np.where(has_rival, sides.rival[slots], slots)
    own, other, link = terms.take(slots), terms.take(rivals), links.take(slots)
    columns: dict[str, np.ndarray] = {"has_rival": has_rival}

    def both(name: str, values: np.ndarray) -> None:
        columns[f"least_{name}"] = np.minimum(values[slots], values[rivals])
        columns[f"most_{name}"] = np.maximum(values[slots], values[rivals])

    content, before, after = undecided & sides.is_content, sides.neighbour(-1), sides.neighbour(1)
    everywhere, lengths = np.arange(len(terms)), sides.vectors.lengths[terms["form"]]
    both("idf", terms["idf"])
    both("length", lengths)
    both("tag", _TAGS[terms["tag"]])
    both("group", sides.group)
    both("in_wordnet", terms["lemma"] >= 0)
    both("is_name", terms["is_name"])
    both("steps_up", links["steps_up"])
    columns |= {
        name: link[name]
        for name in ("cosine", "synonymy", "path", "lin", "in_place", "is_opposite", "shares_root")
    }
    columns |= {name: values * has_rival for name, values in _spellings(sides, own, other).items()}
    columns["same_site"] = sides.half[slots] == sides.half[rivals] ^ 1
    columns["same_end"] = has_rival & (own["ends"] & other["ends"] != 0)
    columns["meaning"] = np.log2(np.maximum(own["meanings"], other["meanings"]) + 1.0)
    columns["weight"] = np.maximum(own["weight"], other["weight"])

    # The words around it, which tell a modifier from a word of a phrase or of an aside.
    synonymy = np.where(terms["phrase"] >= 0, links["synonymy"], 0)
    in_phrase = [
        (terms["phrase"][n] == terms["phrase"]) & (n != everywhere) for n in (before, after)
    ]
    both(
        "phrase_synonymy",
        np.maximum(synonymy[before] * in_phrase[0], synonymy[after] * in_phrase[1]),
    )
    both("in_phrase", terms["phrase"] >= 0)
    both(
        "tag_before",
        np.where(terms["after_mark"], -1, _TAGS[terms["tag"][before]] + 8 * sides.group[before]),
    )
    is_last = (after == everywhere) | terms["after_mark"][after]
    both("tag_after", np.where(is_last, -1, _TAGS[terms["tag"][after]] + 8 * sides.group[after]))
    both("kept_neighbours", (sides.mate[before] >= 0) * 1 + (sides.mate[after] >= 0))
    clause = sides.places["clause"]
    both(
        "kept_in_clause",
        np.bincount(clause, (sides.mate >= 0) & sides.is_content, len(clause))[clause] > 0,
    )
    both("is_first", before == everywhere)
    keys = sides.side.astype(np.int64) << 32 | terms["key"]
    known, asked = np.sort(keys), np.append(slots, rivals)
    wanted, is_repeated = keys[asked] ^ 1 << 32, np.zeros(len(keys), bool)
    is_repeated[asked] = known.take(np.searchsorted(known, wanted), mode="clip") == wanted
    both("is_repeated", is_repeated)

    # Its site, and the rest of the two texts, where its meaning may have gone.
    for scope, halves in (("site", sides.half), ("text", sides.side)):
        size = halves.max() + 2
        counts, weights = (np.bincount(halves, x, size) for x in (content, content * lengths))
        for name, sums in (("terms", counts), ("weight", weights)):
            here, there = sums[halves[slots]], sums[halves[slots] ^ 1]
            columns[f"{scope}_{name}"] = np.where(has_rival, np.maximum(here, there), here)
            columns[f"other_{scope}_{name}"] = np.where(has_rival, np.minimum(here, there), there)
        both(f"{scope}_cosine", _pooled_cosines(sides, undecided, halves))
    return columns


@once
def _model() -> Trees:
    return Trees(**read_table("edits"))


def change_probabilities(sides: Sides, undecided: np.ndarray, slots: np.ndarray) -> np.ndarray:
    """How likely each of the edits at `slots` is to change the meaning."""
    table = np.column_stack([*describe(sides, undecided, slots).values()]).astype(np.float32)
    return 1 / (1 + np.exp(-_model().evaluate(table)[:, 0]))
