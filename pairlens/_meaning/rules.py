"""Explain the differences that need no learning: values, closed classes, negation and roles."""

import re
from typing import Any

import numpy as np

from pairlens._lexicon import closed_classes as closed
from pairlens._lexicon.closed_classes import (
    HEAVY,
    LIGHT,
    MODAL,
    NEGATION,
    QUANTIFIER,
    VALUE,
    meaning,
)
from pairlens._lexicon.values import AMOUNT, COUNTRY, values_agree
from pairlens._meaning.sides import Sides
from pairlens._text.analysis import Tag

#: The kinds of change. A slot's *verdict* is a place in this list, HARMLESS or UNDECIDED.
KINDS = (
    *("negation", "opposite", "number", "role", "modal", "quantifier", "question", "pronoun"),
    *("connective", "relation", "symbol", "name", "word", "addition"),
)
KIND = {name: place for place, name in enumerate(KINDS)}
HARMLESS, UNDECIDED = -1, -2
_RENAMED = {"open": "word", "filler": "word", "frequency": "quantifier", "value": "number"}
_RENAMED |= dict.fromkeys(("bound", "preposition"), "relation")
GROUP_KINDS = np.array([KIND[_RENAMED.get(name, name)] for name in closed.GROUPS])
_NEGATION_REACH = 5  # terms from a negation to the opposite that it cancels
_SQUEEZED = re.compile(r"[^\w+#]|_")


class Verdicts:
    """Each slot's verdict. Each rule decides only what those before it have left."""

    def __init__(self, sides: Sides) -> None:
        self.sides = sides
        self.is_near = sides.is_near[sides.side // 2]
        in_place = (
            sides.links["in_place"]
            | (sides.rival >= 0) & (sides.half == sides.half[sides.rival] ^ 1) & self.is_near
        )
        #: Its rival stands where it does, or elsewhere in a near copy.
        self.is_replaced = in_place | ((sides.rival >= 0) & self.is_near & sides.is_content)
        self.kind = np.where(sides.differs | self.is_replaced, UNDECIDED, HARMLESS)
        for rule in (
            self._spellings,
            self._values,
            self._negations,
            self._replacements,
            self._additions,
        ):
            rule()
        self.kind[sides.places["exchanged"] >= 0] = KIND["role"]

    def _decide(self, slots: Any, kind: Any) -> None:
        """For those of the slots that are undecided, and for their rivals."""
        slots = np.asarray(slots, np.int64)
        is_open = self.kind[slots] == UNDECIDED
        kinds, slots = np.broadcast_to(kind, slots.shape)[is_open], slots[is_open]
        rivals = self.sides.rival[slots]
        self.kind[slots], self.kind[rivals[rivals >= 0]] = kinds, kinds[rivals >= 0]

    def _spellings(self) -> None:
        """One spelling in several terms: "log in" and "login", "New York City" and "NYC"."""
        sides, terms = self.sides, self.sides.terms
        lone = sides.mate < 0
        counts, letters = (sides.site_sums(lone * n) for n in (1, terms["end"] - terms["start"]))
        own, other = sides.half, sides.half ^ 1
        is_split = (
            (counts[own] > counts[other])
            & (counts[other] == 1)
            & (abs(letters[own] - letters[other]) <= 2)
        )
        halves = zip(own[lone & is_split].tolist(), sides.side[lone & is_split] // 2, strict=True)
        for half, pair in dict(halves).items():
            near = np.arange(*sides.offsets[2 * pair : 2 * pair + 3 : 2])
            parts, whole = (near[lone[near] & (own[near] == h)] for h in (half, half ^ 1))
            one, two = (sides.written(s[0], s[-1]).lower() for s in (parts, whole))
            if _SQUEEZED.sub("", one) == _SQUEEZED.sub("", two) and not re.search(
                r"\d[.,:]\d", one + two
            ):
                self.kind[parts] = self.kind[whole] = HARMLESS
        for slot in np.flatnonzero(
            lone & terms["is_initialism"] & (terms["surface"] >= 0)
        ).tolist():
            short = sides.written(slot, slot).replace(".", "").removesuffix("s").lower()
            others = np.arange(*sides.offsets[(sides.side[slot] ^ 1) + np.arange(2)])
            others = others[lone[others] & (terms["weight"][others] != LIGHT)]
            text = sides.texts[sides.side[slot] ^ 1]
            first = "".join(
                text[start].lower()[0] for start in terms["start"][others].tolist()
            ).find(short)
            if len(short) > 1 and first >= 0:
                self.kind[slot] = self.kind[others[first : first + len(short)]] = HARMLESS

    def _values(self) -> None:
        sides, terms, rival = self.sides, self.sides.terms, self.sides.rival
        is_value, is_related = sides.group == VALUE, sides.coverage.max(axis=1) >= 0.2
        are_compared = self.is_replaced | is_related[sides.side // 2]
        slots = np.flatnonzero(is_value & (rival > np.arange(len(rival))) & is_value[rival])
        numbers = zip(
            terms["value"][slots].tolist(), terms["value"][rival[slots]].tolist(), strict=True
        )
        agree = np.array([values_agree(sides.values[x], sides.values[y]) for x, y in numbers], bool)
        self._decide(slots[agree], HARMLESS)
        slots = slots[are_compared[slots]]
        is_country = (terms["meanings"][slots] == COUNTRY) | (
            terms["meanings"][rival[slots]] == COUNTRY
        )
        self._decide(slots, np.where(is_country, KIND["name"], KIND["number"]))
        # A count against "a": "one dog" is "a dog", and "two dogs" is not.
        after = sides.neighbour(1)
        counts = is_value & sides.differs & (rival < 0) & (terms["meanings"] == AMOUNT)
        counted = np.maximum(sides.mate[after], rival[after])
        slots = np.flatnonzero(counts)
        is_one = np.array([sides.values[n].key == ("", 1) for n in terms["value"][slots]], bool)
        self._decide(slots[is_one & (terms["tag"][slots] != Tag.ADJ)], HARMLESS)
        slots = slots[counted[slots] >= 0]
        self._decide(slots[terms["after_article"][counted[slots]]], KIND["number"])

    def _negations(self) -> None:
        sides, places, terms = self.sides, self.sides.places, self.sides.terms
        is_negation, mate = sides.group == NEGATION, sides.mate
        is_opposite = sides.links["is_opposite"] | self._is_duty_against_leave()
        same = np.where(mate >= 0, mate, np.where(sides.links["synonymy"] > 0.3, sides.rival, -1))
        turned = (same >= 0) & places["is_negated"] & ~places["is_negated"][same] & ~is_negation
        turned_in = np.bincount(places["clause"], turned, len(turned))[places["clause"]] > 0
        moved = is_negation & (mate >= 0) & ~sides.links["is_anchor"] & turned_in & turned_in[mate]
        after = sides.neighbour(1)
        self.kind[moved & turned[after] & turned[after[mate]]] = KIND["negation"]
        content = sides.site_sums(sides.differs & sides.is_content)
        excuses = sides.site_sums(sides.differs & terms["is_negative"] & ~is_negation)
        may_cancel = sides.sums(is_opposite | is_negation & (mate < 0)).ravel()[sides.side] > 1
        for slot in np.flatnonzero(is_negation & (mate < 0) & may_cancel).tolist():
            first, last = sides.offsets[sides.side[slot] : sides.side[slot] + 2]
            scope = np.arange(max(first, slot - 1), min(last, slot + 1 + _NEGATION_REACH))
            scope = scope[
                (places["clause"][scope] == places["clause"][slot])
                & (self.kind[scope] == UNDECIDED)
            ]
            cancels = scope[
                (is_opposite[scope] & (scope > slot))
                | (is_opposite[scope] & (sides.group[scope] == MODAL))
            ]
            twice = scope[is_negation[scope] & (scope > slot) & (scope <= slot + 2)]
            if self.kind[slot] == UNDECIDED and (len(cancels) or len(twice)):
                self._decide([slot, [*cancels, *twice][0]], HARMLESS)
        is_excused = (excuses[sides.half ^ 1] > 0) & ~turned[after]
        is_felt = turned_in | (self.is_near & (content[sides.half] <= 1))
        lone = is_negation & (mate < 0) & is_felt & ~is_excused
        self._decide(np.flatnonzero(lone), KIND["negation"])

        # "cannot" is "unable to", and "must not" is "may not".
        beside = (is_negation & (self.kind == HARMLESS))[[sides.neighbour(-1), after]].any(axis=0)
        self._decide(
            np.flatnonzero(
                beside
                & (sides.group == MODAL)
                & (sides.rival < 0)
                & (terms["meanings"] & meaning(MODAL, "can", "may") != 0)
            ),
            HARMLESS,
        )

    def _is_duty_against_leave(self) -> np.ndarray:
        """So that "need not" and "optional" cancel, as a negation and an opposite do."""
        sides, meanings = self.sides, self.sides.terms["meanings"]
        are_modals = (
            (sides.group == MODAL) & (sides.rival >= 0) & (sides.group[sides.rival] == MODAL)
        )
        return (
            are_modals
            & (meanings & meaning(MODAL, "must") != 0)
            & (meanings[sides.rival] & meaning(MODAL, "may") != 0)
        )

    def _replacements(self) -> None:
        sides, group, terms = self.sides, self.sides.group, self.sides.terms
        self._decide(np.flatnonzero(sides.places["is_converse"]), HARMLESS)
        is_symbol = (
            (terms["end"] - terms["start"] <= 3)
            & (terms["lemma"] < 0)
            & np.isin(group, (closed.BOUND, closed.SYMBOL))
        )
        is_closed = self.is_replaced & ~sides.is_content
        self._decide(np.flatnonzero(is_closed & is_symbol), KIND["symbol"])
        # The model knows nothing of emoji, ticks and other scripts.
        is_unknown = self.is_replaced & sides.differs & (terms["lemma"] < 0)
        for slot in np.flatnonzero(is_unknown).tolist():
            if max(written := sides.strings[terms["form"][slot]]) >= "\u0370":
                self._decide([slot], KIND["word" if written.isalpha() else "symbol"])
        for slot in np.flatnonzero(is_closed & (group == closed.BOUND)).tolist():
            own, other = (sides.written(s, s).lower() for s in (slot, sides.rival[slot]))
            if own in (f"no {other}", f"not {other}"):
                self._decide([slot], KIND["negation"])
        self._decide(
            np.flatnonzero(self.is_replaced & sides.links["is_opposite"]), KIND["opposite"]
        )
        is_both = terms["meanings"] & meaning(QUANTIFIER, "both") != 0
        against_count = (group == QUANTIFIER) & (group[sides.rival] == VALUE) & ~is_both
        slots = np.flatnonzero(is_closed & ((group == group[sides.rival]) | against_count))
        self._decide(slots, GROUP_KINDS[group[slots]])
        self.kind[(self.kind == UNDECIDED) & ~sides.differs] = HARMLESS

    def _additions(self) -> None:
        """A heavy word, such as "only" or "unless", with nothing in its place."""
        sides = self.sides
        is_alone = sides.site_sums(self.kind == UNDECIDED)[sides.half ^ 1] == 0
        clause, is_kept = sides.places["clause"], (sides.mate >= 0) & sides.is_content
        is_aside = (np.bincount(clause, is_kept, len(clause))[clause] == 0) & (sides.group == MODAL)
        is_heavy = (sides.terms["weight"] == HEAVY) & ~is_aside & (sides.rival < 0)
        slots = np.flatnonzero(is_heavy & is_alone & self.is_near)
        self._decide(slots, GROUP_KINDS[sides.group[slots]])
