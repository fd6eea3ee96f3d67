"""Find every site where two texts differ, and explain it as harmless or report it as a change.

`terms` reads each text, `pairing` and `structure` link the two, `rules` decides what is certain,
and `edits` judges the rest. The one result feeds the features, the flags, `dedupe` and `diff`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pairlens._lexicon.vectors import WordVectors, default_vectors
from pairlens._lexicon.word_types import word_types
from pairlens._meaning.edits import change_probabilities, edit_slots
from pairlens._meaning.rules import KIND, KINDS, UNDECIDED, Verdicts
from pairlens._meaning.sides import Sides
from pairlens._meaning.terms import terms_of
from pairlens._text.analysis import Analysis

LIKELY = 0.38  # the probability from which an edit is reported as a change


class Change(NamedTuple):
    """One reported site: its kind, and its characters in the cleaned a and b."""

    kind: str
    spans: tuple[list[tuple[int, int]], list[tuple[int, int]]]


class Differences:
    """For each slot of `sides`, its `verdict` by rule, and the `probability` of a change."""

    def __init__(self, sides: Sides) -> None:
        self.sides = sides
        self.verdict: np.ndarray = Verdicts(sides).kind
        self.is_near = sides.is_near[sides.side // 2]
        undecided = self.verdict == UNDECIDED
        # Texts that are worded differently are not worth the model's time.
        guess = np.where(sides.links["synonymy"] > 0.3, 0.2, np.where(sides.is_content, 0.8, 0.3))
        self.probability = np.where(undecided, guess, self.verdict >= 0)
        if len(slots := edit_slots(sides, undecided & self.is_near)):
            found, rivals = (
                change_probabilities(sides, undecided & self.is_near, slots),
                sides.rival[slots],
            )
            self.probability[slots] = found
            paired = (rivals >= 0) & undecided[rivals]
            self.probability[rivals[paired]] = found[paired]

    def count(self, *kinds: str) -> np.ndarray:
        """For each pair, the number of changes of these kinds that a rule found."""
        is_counted = np.isin(self.verdict, [KIND[kind] for kind in kinds])
        return self.sides.sums(self.share * is_counted).sum(axis=1)

    @property
    def share(self) -> np.ndarray:
        """Each slot's share of a change: two rivals are one, as are the four of an exchange."""
        return np.where(self.verdict == KIND["role"], 0.25, np.where(self.sides.rival >= 0, 0.5, 1))

    def changes(self, pair: int, *, loose: bool = False) -> list[Change]:
        """In their order. Unless the texts are near copies, or `loose`, only those by rule."""
        sides = self.sides
        slots = np.arange(*sides.offsets[[2 * pair, 2 * pair + 2]])
        is_reported = self.probability[slots] >= (LIKELY if loose or sides.is_near[pair] else 1)
        groups: dict[tuple[int, tuple[int, int]], set[int]] = {}
        for slot in slots[is_reported].tolist():
            key, own = self._concerned(slot)
            groups.setdefault(key, set()).update(own)
        found = []
        for (verdict, _), members in sorted(groups.items(), key=lambda item: item[0][::-1]):
            parts = [sorted(s for s in members if sides.side[s] % 2 == side) for side in (0, 1)]
            kind = KINDS[verdict] if verdict >= 0 else self._learnt_kind(parts)
            a, b = (sides.terms[part][["start", "end"]].tolist() for part in parts)
            found.append(Change(kind, (b, a) if sides.turned[pair] else (a, b)))
        return found

    def _concerned(self, slot: int) -> tuple[tuple[int, tuple[int, int]], list[int]]:
        """What tells its change from others, and the slots that the change names."""
        sides = self.sides
        verdict: int = self.verdict.item(slot)
        mate, rival, after = sides.mate[slot], sides.rival[slot], slot + 1
        own = [slot, *[rival] * int(rival >= 0)]
        if verdict == KIND["role"]:
            other = sides.places["exchanged"][slot]
            own = [slot, other, mate, sides.mate[other]]
        elif verdict in (KIND["negation"], KIND["number"]) and rival < 0:  # with what it bears on
            scope = range(after, min(after + 3, sides.offsets[sides.side[slot] + 1]))
            before = range(slot - 1, max(slot - 2, sides.offsets[sides.side[slot]] - 1), -1)
            linked = [s for s in (*scope, *before) if max(sides.mate[s], sides.rival[s]) >= 0]
            for target in sorted(linked, key=lambda s: sides.terms["weight"][s] < 0)[:1]:
                own += [target, max(sides.mate[target], sides.rival[target])]
        first = min(own)
        return (verdict, (int(sides.links["site"][first]), int(first) * (verdict >= 0))), own

    def _learnt_kind(self, parts: list[list[int]]) -> str:
        if not all(parts):
            return "addition"
        terms = self.sides.terms[parts[0] + parts[1]]
        return "name" if terms["is_name"].mean() > 0.5 else "word"


def find_differences(
    texts: Sequence[str], analysis: Analysis, pairs: np.ndarray, vectors: WordVectors | None
) -> Differences:
    """`pairs` number the cleaned `texts`. `vectors` are the default ones, or None."""
    terms = terms_of(texts, analysis, word_types(analysis.strings))
    vectors = vectors or default_vectors().embed(analysis.strings)
    return Differences(Sides(texts, analysis.strings, pairs, terms, vectors))
