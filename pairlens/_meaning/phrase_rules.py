"""Reasons from the list of equivalents: a phrase for another of its class, or an optional one."""

import numpy as np

from pairlens._lexicon import phrases
from pairlens._lexicon import small_words as small
from pairlens._lexicon.phrases import LONGEST, UNLISTED, Trie, follow
from pairlens._lexicon.values import MOMENT
from pairlens._meaning.pieces import (
    IS_CONTRACT,
    IS_REQUEST,
    has,
    is_name,
    lists_on,
    starts_clause,
)
from pairlens._meaning.reasons import ABBREVIATION, NO_REASON
from pairlens._meaning.tokens import wide
from pairlens._runtime.compiling import step

#: One listed phrase where it stands in a text, as a member of one class.
USE = np.dtype(
    [("node", np.int32), ("class", np.int32), ("size", np.int32), ("is_optional", bool)], align=True
)
MOST_USES = 48  # that start at one piece


@step
def _holds(limits: int, text: np.ndarray, first: int, after: int, style: int) -> bool:
    """Whether a class with these limits holds for the pieces from `first` up to `after`."""
    before, following = text[first - 1], text[after]
    if limits & phrases.AT_START and not starts_clause(text, first):
        return False
    if limits & phrases.AT_END and not has(following, small.BREAK):
        return False
    is_negated = has(before, small.DENYING) or has(following, small.DENYING)
    if limits & phrases.NOT_NEGATED and is_negated:
        return False
    if limits & phrases.IN_CONTRACT and not style & IS_CONTRACT:
        return False
    if limits & phrases.IN_REQUEST and not style & IS_REQUEST:
        return False
    if limits & phrases.BEFORE_QUESTION and not has(following, small.ASKING):
        return False
    if limits & phrases.BEFORE_VALUE and following["value"] < 0:
        return False
    if limits & phrases.BEFORE_DATE and following["family"] != MOMENT:
        return False
    if limits & phrases.BEFORE_LIST:
        return lists_on(text, after) and not has(following, small.OF)
    if limits & phrases.OPTIONAL and has(before, small.TO | small.ARTICLE):  # "hard to please"
        return limits & phrases.IN_CONTRACT != 0
    return not limits & phrases.AFTER_VALUE or before["value"] >= 0


@step
def find_uses(trie: Trie, text: np.ndarray, first: int, style: int, uses: np.ndarray) -> int:
    """Fill `uses` with the phrases that start at a piece, and return how many there are.

    `style` is that of both texts together.
    """
    node, after, count, has_name = wide(text[first]["word"]), first + 1, 0, False
    while node != UNLISTED and after - first <= LONGEST:
        # A capital inside a sentence marks a name or a defined term, for which no other will do.
        has_name |= is_name(text[after - 1]) and not has(text[after - 2], small.DETERMINER)
        has_name |= is_name(text[after - 1]) and after - first == 1
        for k in range(trie.classes.offsets[node], trie.classes.offsets[node + 1]):
            number = trie.classes.values[k]
            limits = trie.class_limits[number]
            fits = trie.class_rules[number] <= ABBREVIATION or not has_name
            if fits and count < len(uses) and _holds(limits, text, first, after, style):
                use, count = uses[count], count + 1
                use["node"], use["class"], use["size"] = node, number, after - first
                use["is_optional"] = limits & phrases.OPTIONAL != 0
        if style & IS_CONTRACT and has(text[after], small.COMMA):  # "including, but not limited to"
            after += 1
        node, after = follow(trie, node, text[after]["word"]), after + 1
    return count


@step
def shared_rule(trie: Trie, one: np.void, other: np.void) -> int:
    """The reason why one use may stand for another."""
    is_other_member = one["class"] == other["class"] and one["node"] != other["node"]
    return trie.class_rules[one["class"]] if is_other_member else NO_REASON
