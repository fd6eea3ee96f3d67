"""What the order of the terms says: what is negated, and who does what to whom.

No parser is needed. Near copies make the same mistakes of these shallow rules on both sides.
"""

import numpy as np

from pairlens._lexicon.closed_classes import (
    BOUND,
    CONNECTIVE,
    MODAL,
    NEGATION,
    OPEN,
    PREPOSITION,
    PRONOUN,
    QUANTIFIER,
    QUESTION,
    SYMBOL,
    VALUE,
    meaning,
)
from pairlens._runtime.compiling import step
from pairlens._text.analysis import Tag

#: One row a slot, beside the terms.
PLACE = np.dtype(
    [
        ("role", np.int32),  # NO_ROLE, AGENT, PATIENT, or a number for its preposition
        ("clause", np.int32),  # the slot of its clause's first term
        ("exchanged", np.int32),  # the slot on its own side that it changed places with, or -1
        ("is_negated", bool),  # an odd number of negations comes before it in its clause
        ("is_downward", bool),  # after "no", "few" or "if": a more specific word says less there
        ("is_converse", bool),  # an opposite that an exchange undoes: "sold to", "bought from"
    ],
    align=True,
)
NO_ROLE, AGENT, PATIENT = range(3)
_BY, _NEAR, _TO = (meaning(PREPOSITION, name) for name in ("by", "near", "to"))
_COMPANY = 3 + 2 * meaning(PREPOSITION, "with")  # a doer and its company can change places
_OWNER = 3 + 2 * meaning(PREPOSITION, "of")
_LISTING, _IF = meaning(CONNECTIVE, "and", "or", "both"), meaning(CONNECTIVE, "if")
_AND = meaning(CONNECTIVE, "and")
_COMMUTING = meaning(SYMBOL, "plus", "times", "both", "either")
_EQUATING, _AT_MOST = meaning(BOUND, "equal", "unequal"), meaning(BOUND, "below", "most")
_ALL, _FEW = meaning(QUANTIFIER, "all"), meaning(QUANTIFIER, "few")
_REACH = 14  # terms


@step
def _is_nominal(x: np.void) -> bool:
    is_noun = x["tag"] == Tag.NOUN or x["tag"] == Tag.PROPN or x["is_name"]
    return x["group"] == VALUE or x["group"] == PRONOUN or (x["group"] == OPEN and is_noun)


@step
def _is(x: np.void, group: int, meanings: int) -> bool:
    return x["group"] == group and x["meanings"] & meanings != 0


@step
def _is_passive(terms: np.ndarray, i: int, first: int, last: int) -> bool:
    if terms[i]["ends_in_ing"] or terms[i]["tag"] != Tag.VERB:
        return False
    k = i  # "was not quickly paid"
    while (
        k > first
        and not terms[k]["after_be"]
        and (terms[k - 1]["tag"] == Tag.ADV or terms[k - 1]["group"] == NEGATION)
    ):
        k -= 1
    return terms[k]["after_be"] or (i + 1 < last and _is_by(terms[i + 1]))


@step
def _is_by(x: np.void) -> bool:
    return x["group"] == PREPOSITION and x["meanings"] == _BY


@step
def _read_side(terms: np.ndarray, places: np.ndarray, first: int, last: int) -> None:
    role, clause, subject = AGENT, first, first
    negated = downward = restricted = passive = False
    for i in range(first, last):
        x = terms[i]
        is_listing = _is(x, CONNECTIVE, _LISTING)
        opens = x["after_mark"] or (x["group"] == CONNECTIVE and not is_listing)
        opens |= negated and _is(x, CONNECTIVE, _AND)  # "not this but that"; "or" stays denied
        if is_listing:  # "and" opens a clause if a verb comes before the next noun or just after it
            for k in range(i + 1, min(i + 4, last)):
                opens |= subject > clause and (
                    terms[k]["tag"] == Tag.VERB
                    or terms[k]["group"] == MODAL
                    or terms[k]["group"] == NEGATION
                )
        if opens:
            role, clause, subject, negated, downward, restricted = AGENT, i, i, False, False, False
        place = places[i]
        place["exchanged"] = -1
        if x["group"] == OPEN and x["tag"] == Tag.VERB and not x["is_name"]:
            passive, restricted = _is_passive(terms, i, first, last), False
            for k in range(subject, i if passive or x["is_mutual"] else subject):
                if places[k]["role"] == AGENT:
                    places[k]["role"] = PATIENT if passive and not x["is_mutual"] else NO_ROLE
            role, subject = NO_ROLE if x["is_mutual"] else PATIENT, i + 1
        elif x["group"] == PREPOSITION or (x["group"] == BOUND and not x["meanings"] & _EQUATING):
            meanings = _TO if _is(x, PREPOSITION, _TO) else x["meanings"]
            role = AGENT if passive and _is_by(x) else 3 + 2 * meanings + (x["group"] == BOUND)
            role = NO_ROLE if _is(x, PREPOSITION, _NEAR) else role
        elif _is_nominal(x):
            role = AGENT if x["after_be"] else role
            place["role"] = _OWNER if x["is_owner"] else role
        place["clause"], place["is_negated"], place["is_downward"] = (
            clause,
            negated,
            downward != restricted,
        )
        negated ^= x["group"] == NEGATION
        downward ^= x["group"] == NEGATION or _is(x, CONNECTIVE, _IF) or _is(x, BOUND, _AT_MOST)
        downward ^= x["group"] == QUANTIFIER and x["meanings"] == _FEW
        restricted |= _is(x, QUANTIFIER, _ALL)


@step
def _exchange(links: np.ndarray, places: np.ndarray, i: int, k: int) -> None:
    if places[i]["exchanged"] < 0 and places[k]["exchanged"] < 0:
        here, there = links[i]["mate"], links[k]["mate"]
        places[i]["exchanged"], places[k]["exchanged"] = k, i
        places[here]["exchanged"], places[there]["exchanged"] = there, here


@step
def _exchanged_roles(
    terms: np.ndarray, links: np.ndarray, places: np.ndarray, a: int, b: int
) -> None:
    """Two terms of which each has the other's role in the other text."""
    for i in range(a, b):
        here, role = links[i]["mate"], places[i]["role"]
        if here < 0 or role == NO_ROLE or places[here]["role"] == role:
            continue
        if role + places[here]["role"] == AGENT + _COMPANY:
            continue
        for k in range(i + 1, min(i + _REACH, b)):
            there = links[k]["mate"]
            if (
                there < 0
                or terms[k]["sentence"] != terms[i]["sentence"]
                or terms[i]["key"] == terms[k]["key"]
            ):
                continue
            is_near = (
                terms[here]["sentence"] == terms[there]["sentence"] and abs(here - there) < _REACH
            )
            if (
                is_near
                and places[there]["role"] == role
                and places[k]["role"] == places[here]["role"] != NO_ROLE
            ):
                _exchange(links, places, i, k)


@step
def _joins_equals(x: np.void) -> bool:
    """Whether the two terms around this one can change places, and mean the same."""
    commutes = _is(x, SYMBOL, _COMMUTING) or _is(x, BOUND, _EQUATING)
    return commutes or _is(x, CONNECTIVE, _LISTING) or (x["is_mutual"] and x["group"] != CONNECTIVE)


@step
def _exchanged_places(
    terms: np.ndarray, links: np.ndarray, places: np.ndarray, a: int, b: int
) -> None:
    """Three runs of terms, of which the outer two have changed places: "tall man, short woman"."""
    for i in range(a, b - 2):
        here = links[i]["mate"]
        if here < 0 or (i > a and links[i - 1]["mate"] == here - 1):
            continue
        middle = i + 1
        while middle < b and links[middle]["mate"] == here + middle - i:
            middle += 1
        pivot, k = links[min(middle, b - 1)]["mate"], middle + 1
        while k < b and links[k]["mate"] == pivot + k - middle:
            k += 1
        if k >= b or pivot < 0 or pivot + k - middle != here or not 0 <= links[k]["mate"] < pivot:
            continue
        there, x, y = links[k]["mate"], terms[i], terms[k]
        is_whole = k + pivot - there <= b and links[k + pivot - there - 1]["mate"] == pivot - 1
        listed = (terms[middle]["after_mark"] or _joins_equals(terms[middle])) and (
            y["after_mark"] or _joins_equals(terms[k - 1])
        )
        listed |= k == middle + 1 and (terms[middle]["after_mark"] or y["after_mark"])
        if x["group"] == VALUE and y["group"] == VALUE and terms[middle]["group"] == OPEN:
            listed = False  # each belongs to its own label: "adults 10, children 5"
        is_alike = x["tag"] != Tag.ADV and y["tag"] != Tag.ADV
        is_phrase = x["group"] == PREPOSITION or x["group"] == CONNECTIVE or x["group"] == QUESTION
        same_voice = terms[middle]["after_be"] == terms[pivot]["after_be"]
        if (
            is_whole
            and is_alike
            and same_voice
            and not (listed or is_phrase or x["sentence"] != y["sentence"])
        ):
            _exchange(links, places, i, k)


@step
def _converses(terms: np.ndarray, links: np.ndarray, places: np.ndarray, a: int, b: int) -> None:
    """An opposite whose arguments have changed sides says the same: "A before B", "B after A"."""
    for i in range(a, b):
        j, left, right = links[i]["rival"], -1, -1
        for k in range(
            max(a, i - _REACH), min(i + _REACH, b) if j >= 0 and links[i]["is_opposite"] else a
        ):
            mate = links[k]["mate"]
            if mate >= 0 and _is_nominal(terms[k]) and terms[k]["sentence"] == terms[i]["sentence"]:
                left, right = k if k < i and mate > j else left, k if k > i and mate < j else right
        if left >= 0 and right >= 0:
            places[i]["is_converse"] = places[j]["is_converse"] = True
            for k in range(left, right + 1):
                if places[k]["exchanged"] >= 0:
                    other = places[k]["exchanged"]
                    for own in (k, np.int64(other)):
                        places[own]["exchanged"] = places[links[own]["mate"]]["exchanged"] = -1


@step
def read_structure(
    terms: np.ndarray, offsets: np.ndarray, links: np.ndarray, places: np.ndarray
) -> None:
    """Fill `places`."""
    for side in range(len(offsets) - 1):
        _read_side(terms, places, offsets[side], offsets[side + 1])
    for side in range(0, len(offsets) - 1, 2):
        _exchanged_roles(terms, links, places, offsets[side], offsets[side + 1])
        _exchanged_places(terms, links, places, offsets[side], offsets[side + 1])
        _converses(terms, links, places, offsets[side], offsets[side + 1])
