"""What each text's terms become in the other: kept, moved, replaced by a relative, or lost."""

import numpy as np

from pairlens._lexicon.closed_classes import NEGATION, OPEN, VALUE
from pairlens._meaning.sides import Sides
from pairlens._meaning.structure import AGENT, NO_ROLE, PATIENT
from pairlens.features._batch import Column, Family, PairBatch, ratio

_SISTERS = 0.5  # the least Lin similarity


def _value_gaps(sides: Sides, slots: np.ndarray) -> np.ndarray:
    """For each slot, how far its value is from its rival's, from 0 to 1."""
    sizes = np.array([value.size for value in sides.values] + [np.nan])[sides.terms["value"]]
    own, other, gaps = sizes[slots], sizes[sides.rival[slots]], np.zeros(len(sizes))
    gaps[slots] = np.fmin(ratio(np.abs(own - other), np.maximum(np.abs(own), np.abs(other))), 1)
    return gaps


def _compute(batch: PairBatch) -> np.ndarray:
    found = batch.differences
    sides, links, places = found.sides, found.sides.links, found.sides.places
    size, weight = np.maximum(sides.given_sums(sides.is_content), 1), sides.given_sums(sides.weight)
    mate, has_rival = sides.mate, sides.rival >= 0
    is_lost = (mate < 0) & (found.probability > 0.3)
    is_value, is_name = sides.group == VALUE, sides.terms["is_name"] & (sides.group == OPEN)
    is_replaced = has_rival & is_lost & (sides.group == OPEN)
    is_kind = (links["steps_up"] > 0) | (links["steps_up"][sides.rival] > 0)
    is_kept = (mate >= 0) & sides.is_content
    clash = is_value & has_rival & is_lost & is_value[sides.rival]
    lost_names = sides.given_sums(is_name & is_lost) / size

    def weighed(chosen: np.ndarray) -> np.ndarray:
        return ratio(sides.sums(sides.weight * chosen).sum(axis=1), weight.sum(axis=1))

    def share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
        return ratio(sides.sums(part & whole).sum(axis=1), sides.sums(whole).sum(axis=1))

    role = places["role"]
    return np.column_stack(
        [
            np.where(sides.turned[:, None], sides.coverage[:, ::-1], sides.coverage),
            ratio(
                sides.given_sums(sides.weight * (has_rival & (links["steps_up"][sides.rival] > 0))),
                weight,
            ),
            weighed(is_replaced & ~is_kind & (links["lin"] > _SISTERS)),
            weighed(is_replaced & links["in_place"]),
            weighed(links["is_opposite"]),
            sides.given_sums(is_value & is_lost) / size,
            share(is_value & ~is_lost, sides.is_content),
            ratio(
                sides.sums(_value_gaps(sides, np.flatnonzero(clash))).sum(axis=1),
                sides.sums(clash).sum(axis=1),
            ),
            lost_names,
            lost_names.min(axis=1),
            share(is_name & ~is_lost, sides.is_content),
            sides.given_sums(sides.group == NEGATION) > 0,
            weighed(is_kept & (places["is_negated"] != places["is_negated"][mate])),
            share(~links["is_anchor"], is_kept),
            share(role != role[mate], is_kept & (role != NO_ROLE) & (role[mate] != NO_ROLE)),
            share(is_lost, role == AGENT),
            share(is_lost, role == PATIENT),
        ]
    )


FAMILY = Family(
    "counterparts",
    (
        Column("kept_a", "Share of a's terms that b has, or has a synonym of, weighted by rarity."),
        Column("kept_b", "The same for b."),
        Column("broader_a", "Share of a's terms in whose place b has a more specific one."),
        Column("broader_b", "Share of b's terms in whose place a has a more specific one."),
        Column("sister_terms", "Share of the terms that another of the same kind replaces."),
        Column("replaced_terms", "Share of the terms with another in their very place."),
        Column("opposed_terms", "Share of the terms with an opposite in the other text."),
        Column("lost_values_a", "Values of a that b lacks, per content term."),
        Column("lost_values_b", "The same for b."),
        Column("kept_values", "Values in both texts, per content term."),
        Column("value_gap", "The mean difference of the values that clash, over the greater."),
        Column("lost_names_a", "Names of a that b lacks, per content term."),
        Column("lost_names_b", "The same for b."),
        Column("replaced_names", "The lesser of those two."),
        Column("kept_names", "Names in both texts, per content term."),
        Column("has_negation_a", "Whether a has a negation: not, never, without, failed to, ..."),
        Column("has_negation_b", "Whether b has one."),
        Column("negated_once", "Share of the terms that both texts have and only one negates."),
        Column("moved_terms", "Share of the shared terms that are out of order."),
        Column("other_roles", "Share of the shared nouns that have another role or preposition."),
        Column("lost_agents", "Share of the doers that the other text lacks."),
        Column("lost_patients", "Share of the things acted on that the other text lacks."),
    ),
    _compute,
    needs=("differences",),
)
