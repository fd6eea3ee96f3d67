"""Judge the differences that no rule decides, with a small model of boosted trees.

An *edit* is a term that its rival replaces, or a term that only one text has.
`scripts/building/train_edits.py` trains the model on the columns of `describe`.
"""

from typing import NamedTuple

import numpy as np

from pairlens._lexicon.tables import once, read_table
from pairlens._meaning.kinds import UNDECIDED
from pairlens._meaning.sides import SYNONYMOUS, Sides
from pairlens._runtime.arrays import Ragged
from pairlens._runtime.compiling import kernel, step
from pairlens._runtime.trees import Trees
from pairlens._text.analysis import Tag

_TAGS = np.zeros(len(Tag))  # so that like tags lie together
_TAGS[[Tag.INTJ, Tag.ADV, Tag.VERB, Tag.ADJ, Tag.NOUN, Tag.PROPN, Tag.NUM]] = range(1, 8)

#: Each of these gives two columns: the lesser and the greater value of a term and its rival.
_OF_A_TERM = (
    *("idf", "vector_length", "letters", "tag", "group", "weight", "in_wordnet", "is_name"),
    *("steps_up", "in_phrase", "tag_before", "tag_after", "kept_neighbours", "is_repeated"),
    *("stretch_terms", "stretch_weight", "text_terms", "coverage"),
)
_OF_AN_EDIT = (
    *("has_rival", "cosine", "synonymy", "path", "lin", "in_place", "shares_root", "same_end"),
    *("same_stretch", "other_stretch_terms", "other_text_terms", "open_sites"),
)
COLUMNS = (*_OF_AN_EDIT, *(f"{end}_{name}" for end in ("least", "most") for name in _OF_A_TERM))
_EDIT_COLUMNS, _TERM_COLUMNS = len(_OF_AN_EDIT), len(_OF_A_TERM)


class _Arrays(NamedTuple):
    terms: Ragged
    links: np.ndarray
    slots: np.ndarray
    pairs: np.ndarray
    kinds: np.ndarray
    lengths: np.ndarray  # of each string's vector


@step
def _undecided(own: _Arrays, side: int, stretch: int) -> tuple[int, float, int]:
    """A side's undecided content terms: how many in a stretch, their weight, how many in all."""
    inside, weight, total = 0, 0.0, 0
    for k in range(own.terms.offsets[side], own.terms.offsets[side + 1]):
        if own.kinds[k] == UNDECIDED and own.slots[k]["is_content"]:
            total += 1
            if own.links[k]["stretch"] == stretch:
                inside, weight = inside + 1, weight + own.lengths[own.terms.values[k]["form"]]
    return inside, weight, total


@step
def _describe_term(own: _Arrays, i: int, row: np.ndarray) -> None:
    """Fill `row` with the values of `_OF_A_TERM`."""
    terms, offsets, side = own.terms.values, own.terms.offsets, own.slots[i]["side"]
    term, is_repeated = terms[i], False
    row[0], row[1], row[2] = term["idf"], own.lengths[term["form"]], term["end"] - term["start"]
    row[3], row[4], row[5] = _TAGS[term["tag"]], term["group"], term["weight"]
    row[6], row[7] = term["lemma"] >= 0, term["is_name"]
    row[8], row[9] = own.links[i]["steps_up"], term["phrase"] >= 0
    # The words around it tell a modifier from a word of a phrase or of an aside.
    row[10], row[11], row[12] = -1, -1, 0
    if i > offsets[side]:
        row[10] = (
            -1 if term["after_mark"] else _TAGS[terms[i - 1]["tag"]] + 8 * terms[i - 1]["group"]
        )
        row[12] += own.links[i - 1]["mate"] >= 0
    if i + 1 < offsets[side + 1]:
        after = terms[i + 1]
        row[11] = -1 if after["after_mark"] else _TAGS[after["tag"]] + 8 * after["group"]
        row[12] += own.links[i + 1]["mate"] >= 0
    for k in range(offsets[side ^ 1], offsets[(side ^ 1) + 1]):
        is_repeated |= terms[k]["key"] == term["key"]
    row[13] = is_repeated
    row[14], row[15], row[16] = _undecided(own, side, own.links[i]["stretch"])
    row[17] = own.pairs[side // 2]["coverage"][side % 2]


@kernel
def _describe(own: _Arrays) -> tuple[np.ndarray, np.ndarray]:
    edits, count = np.empty(len(own.kinds), np.int64), 0
    for i in range(len(own.kinds)):
        rival, side = own.links[i]["rival"], own.slots[i]["side"]
        is_second = 0 <= rival < i and own.kinds[rival] == UNDECIDED
        if own.kinds[i] == UNDECIDED and own.pairs[side // 2]["is_near"] and not is_second:
            edits[count], count = i, count + 1
    table = np.zeros((count, _EDIT_COLUMNS + 2 * _TERM_COLUMNS), np.float32)
    both = np.empty((2, _TERM_COLUMNS), np.float32)
    for number in range(count):
        i, row = edits[number], table[number]
        link, side = own.links[i], own.slots[i]["side"]
        has_rival = link["rival"] >= 0 and own.kinds[link["rival"]] == UNDECIDED
        j = link["rival"] if has_rival else i
        row[0], row[1], row[2], row[3] = has_rival, link["cosine"], link["synonymy"], link["path"]
        row[4], row[5], row[6] = link["lin"], link["in_place"], link["shares_root"]
        row[7] = has_rival and own.terms.values[i]["ends"] & own.terms.values[j]["ends"] != 0
        row[8] = has_rival and link["stretch"] == own.links[j]["stretch"]
        if not has_rival:  # where its meaning may have gone
            row[9], _, row[10] = _undecided(own, side ^ 1, link["stretch"])
        row[11] = own.pairs[side // 2]["open_sites"]
        for turn in range(2):
            _describe_term(own, j if turn else i, both[turn])
        for k in range(_TERM_COLUMNS):
            row[_EDIT_COLUMNS + k] = min(both[0, k], both[1, k])
            row[_EDIT_COLUMNS + _TERM_COLUMNS + k] = max(both[0, k], both[1, k])
    return edits[:count], table


def describe(sides: Sides, kinds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A slot for each edit of the near copies, and its `COLUMNS`.

    Of two rivals, the slot is the first. No column depends on which text that is.
    """
    lengths = sides.vectors.lengths
    return _describe(_Arrays(sides.by_side, sides.links, sides.slots, sides.pairs, kinds, lengths))


@once
def _model() -> Trees:
    return Trees(**read_table("edits"))


@kernel
def _spread(
    links: np.ndarray, slots: np.ndarray, kinds: np.ndarray, edits: np.ndarray, logits: np.ndarray
) -> np.ndarray:
    probabilities = np.empty(len(kinds))
    for i in range(len(kinds)):
        probabilities[i] = kinds[i] >= 0
        if (
            kinds[i] == UNDECIDED
        ):  # texts that are worded differently are not worth the model's time
            probabilities[i] = 0.8 if slots[i]["is_content"] else 0.3
            if links[i]["synonymy"] > SYNONYMOUS:
                probabilities[i] = 0.2
    for number, i in enumerate(edits):
        probabilities[i], rival = 1 / (1 + np.exp(-logits[number, 0])), links[i]["rival"]
        if rival >= 0 and kinds[rival] == UNDECIDED:
            probabilities[rival] = probabilities[i]
    return probabilities


def change_probabilities(sides: Sides, kinds: np.ndarray) -> np.ndarray:
    """For each slot, how likely it is to change the meaning. It is 0 or 1 if a rule has decided."""
    edits, table = describe(sides, kinds)
    return _spread(sides.links, sides.slots, kinds, edits, _model().evaluate(table))
