"""What each text's terms become in the other: kept, moved, replaced by a relative, or lost."""

import numpy as np

from pairlens._lexicon.closed_classes import NEGATION, OPEN, VALUE
from pairlens._meaning.answers import Slots
from pairlens._meaning.structure import AGENT, NO_ROLE, PATIENT
from pairlens._runtime.compiling import kernel, step
from pairlens.features._batch import Column, Family, PairBatch

_SISTERS = 0.5  # the least Lin similarity
_LOST = 0.3  # the probability of a change from which a term without an equal is lost
#: What is summed over the terms of one side. The first six are weighted by rarity.
_SUMS = np.dtype(
    [
        (name, np.float64)
        for name in """weight broader sisters replaced opposed negated_once content lost_values
        kept_values clashes gaps lost_names kept_names negations kept moved with_role other_role
        agents lost_agents patients lost_patients""".split()  # noqa: SIM905
    ]
)


@step
def _add_term(slots: Slots, places: np.ndarray, i: int, sums: np.void) -> None:
    term, link, place = slots.terms.values[i], slots.links[i], places[i]
    mate, rival, weight = link["mate"], link["rival"], slots.rows[i]["weight"]
    is_lost = mate < 0 and slots.probabilities[i] > _LOST
    is_value, is_name = term["group"] == VALUE, term["is_name"] and term["group"] == OPEN
    sums["weight"] += weight
    sums["content"] += slots.rows[i]["is_content"]
    sums["negations"] += term["group"] == NEGATION
    sums["opposed"] += weight * link["is_opposite"]
    sums["lost_values"] += is_value and is_lost
    sums["kept_values"] += is_value and not is_lost
    sums["lost_names"] += is_name and is_lost
    sums["kept_names"] += is_name and not is_lost
    sums["agents"] += place["role"] == AGENT
    sums["lost_agents"] += place["role"] == AGENT and is_lost
    sums["patients"] += place["role"] == PATIENT
    sums["lost_patients"] += place["role"] == PATIENT and is_lost
    if rival >= 0:
        other, is_broader = slots.terms.values[rival], slots.links[rival]["steps_up"] > 0
        sums["broader"] += weight * is_broader
        if is_lost and term["group"] == OPEN:
            is_kind = is_broader or link["steps_up"] > 0
            sums["sisters"] += weight * (not is_kind and link["lin"] > _SISTERS)
            sums["replaced"] += weight * link["in_place"]
        if is_lost and is_value and other["group"] == VALUE:
            gap = abs(term["size"] - other["size"]) / max(
                abs(term["size"]), abs(other["size"]), 1e-9
            )
            sums["clashes"] += 1
            sums["gaps"] += gap if gap < 1 else 1  # which takes in NaN, for values of no size
    if mate >= 0 and slots.rows[i]["is_content"]:
        sums["kept"] += 1
        sums["moved"] += not link["is_anchor"] and link["excuse"] < 0
        sums["negated_once"] += weight * (place["is_negated"] != places[mate]["is_negated"])
        if place["role"] != NO_ROLE and places[mate]["role"] != NO_ROLE:
            sums["with_role"] += 1
            sums["other_role"] += place["role"] != places[mate]["role"] and link["excuse"] < 0


@step
def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


@kernel
def _summarise(
    slots: Slots, places: np.ndarray, pairs: np.ndarray, turned: np.ndarray, sums: np.ndarray
) -> np.ndarray:
    """`sums` are zeroed, with a row for each side."""
    for i in range(len(places)):
        _add_term(slots, places, i, sums[slots.rows[i]["side"]])
    table = np.empty((len(pairs), 22))
    for pair, row in enumerate(table):
        first = int(turned[pair])
        a, b = sums[2 * pair + first], sums[2 * pair + 1 - first]
        size_a, size_b = max(a["content"], 1.0), max(b["content"], 1.0)
        weight, content = a["weight"] + b["weight"], a["content"] + b["content"]
        row[0], row[1] = pairs[pair]["coverage"][first], pairs[pair]["coverage"][1 - first]
        row[2], row[3] = _share(a["broader"], a["weight"]), _share(b["broader"], b["weight"])
        row[4] = _share(a["sisters"] + b["sisters"], weight)
        row[5] = _share(a["replaced"] + b["replaced"], weight)
        row[6] = _share(a["opposed"] + b["opposed"], weight)
        row[7], row[8] = a["lost_values"] / size_a, b["lost_values"] / size_b
        row[9] = _share(a["kept_values"] + b["kept_values"], content)
        row[10] = _share(a["gaps"] + b["gaps"], a["clashes"] + b["clashes"])
        row[11], row[12] = a["lost_names"] / size_a, b["lost_names"] / size_b
        row[13] = min(row[11], row[12])
        row[14] = _share(a["kept_names"] + b["kept_names"], content)
        row[15], row[16] = a["negations"] > 0, b["negations"] > 0
        row[17] = _share(a["negated_once"] + b["negated_once"], weight)
        row[18] = _share(a["moved"] + b["moved"], a["kept"] + b["kept"])
        row[19] = _share(a["other_role"] + b["other_role"], a["with_role"] + b["with_role"])
        row[20] = _share(a["lost_agents"] + b["lost_agents"], a["agents"] + b["agents"])
        row[21] = _share(a["lost_patients"] + b["lost_patients"], a["patients"] + b["patients"])
    return table


def _compute(batch: PairBatch) -> np.ndarray:
    sides = batch.differences.sides
    sums = np.zeros(2 * len(sides.pairs), _SUMS)
    return _summarise(batch.differences.slots, sides.places, sides.pairs, sides.turned, sums)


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
