"""The rules that find a change among the terms: values, negation, closed classes and roles.

They only raise flags, or hold one back. What they call harmless is still a doubt, unless its site
has a reason. Each rule decides only what those before it have left.
"""

from typing import NamedTuple

import numpy as np

from pairlens._lexicon.closed_classes import (
    BOUND,
    HEAVY,
    MODAL,
    NEGATION,
    QUANTIFIER,
    SYMBOL,
    VALUE,
    meaning,
)
from pairlens._lexicon.values import AMOUNT, COUNTRY, LITERAL, values_agree
from pairlens._meaning.kinds import GROUP_KINDS, HARMLESS, KIND, UNDECIDED
from pairlens._meaning.sides import SYNONYMOUS, Sides
from pairlens._meaning.tokens import wide
from pairlens._runtime.compiling import kernel, step
from pairlens._text.analysis import Tag

_NEGATION, _OPPOSITE, _NUMBER, _ROLE, _SYMBOL, _NAME, _WORD = (
    KIND[name] for name in ("negation", "opposite", "number", "role", "symbol", "name", "word")
)
_MUST, _MAY, _CAN = (meaning(MODAL, name) for name in ("must", "may", "can"))
_BOTH = meaning(QUANTIFIER, "both")
_NEGATION_REACH = 5  # terms from a negation to the opposite that it cancels
#: What Python knows of a slot and its rival: equal as far as they go; or in a script of their own.
_AGREES, _FOREIGN_WORD, _FOREIGN_SIGN = range(1, 4)


class _Pair(NamedTuple):
    """One pair has the slots from `a` to `b` and from `b` to `end`, of the arrays of all pairs."""

    terms: np.ndarray
    links: np.ndarray
    places: np.ndarray
    slots: np.ndarray
    kinds: np.ndarray
    a: int
    b: int
    end: int
    is_near: bool


@step
def _side(pair: _Pair, i: int) -> tuple[int, int]:
    return (pair.a, pair.b) if i < pair.b else (pair.b, pair.end)


@step
def _other_side(pair: _Pair, i: int) -> tuple[int, int]:
    return (pair.b, pair.end) if i < pair.b else (pair.a, pair.b)


@step
def _next(pair: _Pair, i: int) -> int:
    """The slot after this one, or itself at the end of its side."""
    return min(i + 1, _side(pair, i)[1] - 1)


@step
def _is_replaced(pair: _Pair, i: int) -> bool:
    """Whether its rival stands where it does, or elsewhere in a near copy."""
    link = pair.links[i]
    if link["rival"] < 0 or link["excuse"] >= 0:
        return False
    is_beside = link["stretch"] == pair.links[link["rival"]]["stretch"]
    return link["in_place"] or (pair.is_near and (is_beside or pair.slots[i]["is_content"]))


@step
def _decide(pair: _Pair, i: int, kind: int) -> None:
    """For a slot that is undecided, and for its rival."""
    if pair.kinds[i] == UNDECIDED:
        pair.kinds[i] = kind
        if pair.links[i]["rival"] >= 0:
            pair.kinds[pair.links[i]["rival"]] = kind


@step
def _judge_value(pair: _Pair, i: int, agrees: bool, is_related: bool) -> None:
    term, rival = pair.terms[i], pair.links[i]["rival"]
    if rival >= 0 and pair.terms[rival]["group"] == VALUE:
        families = (term["meanings"], pair.terms[rival]["meanings"])
        if agrees:
            _decide(pair, i, HARMLESS)
        elif is_related or _is_replaced(pair, i):
            kind = _SYMBOL if LITERAL in families else _NAME if COUNTRY in families else _NUMBER
            _decide(pair, i, kind)
    elif rival < 0 and term["meanings"] == AMOUNT:
        # A count against "a": "one dog" is "a dog", and "two dogs" is not.
        after = pair.links[_next(pair, i)]
        counted = max(after["mate"], after["rival"])
        if term["size"] == 1 and term["tag"] == Tag.NUM:
            _decide(pair, i, HARMLESS)
        elif counted >= 0 and pair.terms[counted]["after_article"]:
            _decide(pair, i, _NUMBER)


@step
def _is_turned(pair: _Pair, i: int) -> bool:
    """Whether both texts have this term, and only its own denies it."""
    link = pair.links[i]
    same = link["rival"] if link["mate"] < 0 and link["synonymy"] > SYNONYMOUS else link["mate"]
    if same < 0 or pair.terms[i]["group"] == NEGATION:
        return False
    return pair.places[i]["is_negated"] and not pair.places[same]["is_negated"]


@step
def _turns_clause(pair: _Pair, i: int) -> bool:
    clause, found = pair.places[i]["clause"], False
    for k in range(clause, _side(pair, i)[1]):
        if pair.places[k]["clause"] != clause:
            break
        found |= _is_turned(pair, k)
    return found


@step
def _cancelling_term(pair: _Pair, i: int) -> int:
    """An opposite or a second negation that undoes this negation; or -1.

    So "not open" is not flagged against "closed", nor "need not" against "optional".
    """
    first, last = _side(pair, i)
    for k in range(max(first, i - 1), min(last, i + 1 + _NEGATION_REACH)):
        term, link = pair.terms[k], pair.links[k]
        if pair.places[k]["clause"] != pair.places[i]["clause"] or pair.kinds[k] != UNDECIDED:
            continue
        is_duty = term["group"] == MODAL and term["meanings"] & _MUST != 0
        if is_duty and link["rival"] >= 0 and pair.terms[link["rival"]]["group"] == MODAL:
            if pair.terms[link["rival"]]["meanings"] & _MAY:
                return k
        elif k > i and (link["is_opposite"] or (term["group"] == NEGATION and k <= i + 2)):
            return k
    return -1


@step
def _judge_negation(pair: _Pair, i: int) -> None:
    link, after = pair.links[i], _next(pair, i)
    if link["mate"] >= 0:  # it may have moved to another word
        other = wide(link["mate"])
        has_moved = not link["is_anchor"] and link["excuse"] < 0 and _is_turned(pair, after)
        if has_moved and _is_turned(pair, _next(pair, other)):
            pair.kinds[i] = _NEGATION
        return
    if pair.kinds[i] != UNDECIDED:
        return
    cancelling = _cancelling_term(pair, i)
    if cancelling >= 0:
        _decide(pair, i, HARMLESS)
        _decide(pair, cancelling, HARMLESS)
        for k in (max(i - 1, _side(pair, i)[0]), after):  # "cannot" is "unable to"
            if pair.terms[k]["group"] == MODAL and pair.terms[k]["meanings"] & (_CAN | _MAY):
                _decide(pair, k, HARMLESS)
        return
    new_words, is_excused = 0, False  # the other text may deny with a word such as "ban"
    for k in range(pair.a, pair.end):
        if pair.links[k]["stretch"] == link["stretch"] and pair.slots[k]["differs"]:
            if (k < pair.b) == (i < pair.b):
                new_words += pair.slots[k]["is_content"]
            else:
                is_excused |= pair.terms[k]["is_negative"] and pair.terms[k]["group"] != NEGATION
    is_felt = _turns_clause(pair, i) or (pair.is_near and new_words <= 1)
    if is_felt and not (is_excused and not _is_turned(pair, after)):
        pair.kinds[i] = _NEGATION


@step
def _judge_replacement(pair: _Pair, i: int, known: int) -> None:
    term, rival = pair.terms[i], pair.terms[pair.links[i]["rival"]]
    is_closed, group = not pair.slots[i]["is_content"], term["group"]
    if group in (BOUND, SYMBOL) and term["end"] - term["start"] <= 3 and term["lemma"] < 0:
        _decide(pair, i, _SYMBOL)
    elif known > _AGREES:  # the model knows nothing of emoji, ticks and other scripts
        _decide(pair, i, _WORD if known == _FOREIGN_WORD else _SYMBOL)
    elif pair.links[i]["is_opposite"]:
        _decide(pair, i, _OPPOSITE)
    elif is_closed:
        against_count = group == QUANTIFIER and rival["group"] == VALUE
        if group == rival["group"] or (against_count and not term["meanings"] & _BOTH):
            _decide(pair, i, GROUP_KINDS[group])


@step
def _judge_addition(pair: _Pair, i: int) -> None:
    """A heavy word, such as "only" or "unless", with nothing in its place."""
    first, last = _other_side(pair, i)
    for k in range(first, last):
        if pair.kinds[k] == UNDECIDED and pair.links[k]["stretch"] == pair.links[i]["stretch"]:
            return
    is_aside = pair.terms[i]["group"] == MODAL  # as in "if I may", where no shared word is near
    first, last = _side(pair, i)
    for k in range(first, last):
        if pair.places[k]["clause"] == pair.places[i]["clause"] and pair.slots[k]["is_content"]:
            is_aside &= pair.links[k]["mate"] < 0
    if not is_aside:
        _decide(pair, i, GROUP_KINDS[pair.terms[i]["group"]])


@step
def _judge_pair(pair: _Pair, known: np.ndarray, is_related: bool) -> None:
    terms, links, kinds = pair.terms, pair.links, pair.kinds
    for i in range(pair.a, pair.end):
        if pair.slots[i]["differs"] or _is_replaced(pair, i):
            kinds[i] = UNDECIDED
    for i in range(pair.a, pair.end):
        if terms[i]["group"] == VALUE and kinds[i] == UNDECIDED:
            _judge_value(pair, i, known[i] == _AGREES, is_related)
    for i in range(pair.a, pair.end):
        if terms[i]["group"] == NEGATION:
            _judge_negation(pair, i)
    for i in range(pair.a, pair.end):
        if pair.places[i]["is_converse"]:
            _decide(pair, i, HARMLESS)
        elif _is_replaced(pair, i):
            _judge_replacement(pair, i, known[i])
    for i in range(pair.a, pair.end):
        if kinds[i] == UNDECIDED and not pair.slots[i]["differs"]:
            kinds[i] = HARMLESS
    for i in range(pair.a, pair.end):
        is_lone = kinds[i] == UNDECIDED and links[i]["rival"] < 0
        if is_lone and pair.is_near and terms[i]["weight"] == HEAVY:
            _judge_addition(pair, i)
        if pair.places[i]["exchanged"] >= 0 and links[i]["excuse"] < 0:
            kinds[i] = _ROLE


@kernel
def _find_kinds(
    terms: np.ndarray,
    offsets: np.ndarray,
    links: np.ndarray,
    places: np.ndarray,
    slots: np.ndarray,
    pairs: np.ndarray,
    known: np.ndarray,
) -> np.ndarray:
    kinds = np.full(len(terms), HARMLESS, np.int64)
    for number, own in enumerate(pairs):
        if own["open_sites"]:
            a, b, end = offsets[2 * number], offsets[2 * number + 1], offsets[2 * number + 2]
            pair = _Pair(terms, links, places, slots, kinds, a, b, end, own["is_near"])
            _judge_pair(pair, known, max(own["coverage"][0], own["coverage"][1]) >= 0.2)
    return kinds


@kernel
def _questions(terms: np.ndarray, links: np.ndarray) -> np.ndarray:
    """The values and unknown words that have a rival: the slot, both values, and the form."""
    rows, size = np.empty((len(terms), 4), np.int64), 0
    for slot, term in enumerate(terms):
        rival = links[slot]["rival"]
        if rival >= 0 and (term["value"] >= 0 or term["lemma"] < 0):
            rows[size, 0], rows[size, 1] = slot, term["value"]
            rows[size, 2], rows[size, 3] = terms[rival]["value"], term["form"]
            size += 1
    return rows[:size]


def kinds_by_rule(sides: Sides) -> np.ndarray:
    """For each slot: its kind of change, HARMLESS or UNDECIDED."""
    terms, known = sides.terms, np.zeros(len(sides.terms), np.int8)
    for slot, value, other, form in _questions(terms, sides.links).tolist():
        if min(value, other) >= 0:
            known[slot] = _AGREES * values_agree(sides.values[value], sides.values[other])
        elif max(written := sides.strings[form]) >= "\u0370":
            known[slot] = _FOREIGN_WORD if written.isalpha() else _FOREIGN_SIGN
    return _find_kinds(
        terms, sides.offsets, sides.links, sides.places, sides.slots, sides.pairs, known
    )
