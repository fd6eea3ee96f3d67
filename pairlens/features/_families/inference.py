"""Whether b follows from a: which way each difference points, and where in a to look.

Dropping a modifier, or using a more general word, makes a weaker claim. Under a negation, "few",
"if" or the noun of "every", it makes a stronger one (MacCartney and Manning 2009).
"""

import numpy as np

from pairlens._lexicon.closed_classes import NEGATION, QUANTIFIER, meaning
from pairlens._runtime.compiling import kernel, step
from pairlens.features._batch import Column, Family, PairBatch

_STRONG, _WEAK = meaning(QUANTIFIER, "all", "only", "most"), meaning(QUANTIFIER, "some")
_LEAST_SYNONYMY = 0.3


@step
def _partner(links: np.ndarray, slot: int) -> int:
    """The term's equal in the other text, or else a relative in its place, or else -1."""
    link = links[slot]
    if link["mate"] >= 0 or link["rival"] < 0:
        return link["mate"]
    is_kind = link["steps_up"] > 0 or links[link["rival"]]["steps_up"] > 0
    if is_kind or link["synonymy"] > _LEAST_SYNONYMY or link["shares_root"]:
        return link["rival"]
    return -1


@step
def _has_negation(terms: np.ndarray, first: int, last: int) -> bool:
    found = False
    for slot in range(first, last):
        found |= terms[slot]["group"] == NEGATION
    return found


@step
def _best_sentence(
    terms: np.ndarray, links: np.ndarray, weight: np.ndarray, a: int, a_end: int
) -> tuple[int, int, float]:
    """The slots of the sentence of a that holds the most of b, and the weight that it holds."""
    best_first, best_last, most = a, a, -1.0
    first, held = a, 0.0
    for slot in range(a, a_end):
        partner = _partner(links, slot)
        if partner >= 0:
            held += weight[partner]
        if slot + 1 == a_end or terms[slot + 1]["sentence"] != terms[slot]["sentence"]:
            if held > most:
                best_first, best_last, most = first, slot + 1, held
            first, held = slot + 1, 0.0
    return best_first, best_last, max(most, 0.0)


@kernel
def _inference(
    terms: np.ndarray,
    links: np.ndarray,
    places: np.ndarray,
    bounds: np.ndarray,
    weight: np.ndarray,
    is_content: np.ndarray,
    differs: np.ndarray,
    probability: np.ndarray,
) -> np.ndarray:
    """`bounds` has for each pair the slots where a starts and ends, then those of b."""
    table = np.zeros((len(bounds), 10))
    for pair in range(len(bounds)):
        a, a_end, b, b_end = bounds[pair]
        weaker = stronger = unmated = downward = new = added = weight_of_b = 0.0
        generalises = hedges = False
        for slot in range(min(a, b), max(a_end, b_end)):
            link, is_b, is_downward = links[slot], b <= slot < b_end, places[slot]["is_downward"]
            # A term that only one text has, or a more specific one, makes its own text stronger.
            narrows = link["rival"] < 0 or link["steps_up"] > 0
            if narrows and differs[slot] and is_content[slot]:
                if is_b == is_downward:
                    weaker += probability[slot]
                else:
                    stronger += probability[slot]
            if link["mate"] < 0:
                unmated += 1
                downward += is_downward
            if not is_b:
                continue
            weight_of_b += weight[slot]
            if terms[slot]["group"] == QUANTIFIER and differs[slot]:
                generalises |= terms[slot]["meanings"] & _STRONG != 0
                hedges |= terms[slot]["meanings"] & _WEAK != 0
            if is_content[slot] and _partner(links, slot) < 0:
                new += 1 - max(link["cosine"], 0.0)
                added += link["rival"] < 0

        first, last, held = _best_sentence(terms, links, weight, a, a_end)
        whole = linked = 0.0
        for slot in range(first, last):
            whole += weight[slot]
            if _partner(links, slot) >= 0:
                linked += weight[slot]

        row = table[pair]
        row[0], row[1] = weaker / (weaker + 2), stronger / (stronger + 2)
        row[2] = downward / max(unmated, 1.0)
        row[3], row[4] = generalises, hedges
        row[5], row[6] = new / (new + 2), added / (added + 2)
        row[7] = min(held / max(weight_of_b, 1e-9), 1.0)
        row[8] = linked / max(whole, 1e-9)
        row[9] = _has_negation(terms, first, last) != _has_negation(terms, b, b_end)
    return table


def _compute(batch: PairBatch) -> np.ndarray:
    sides = batch.differences.sides
    return _inference(
        sides.terms,
        sides.links,
        sides.places,
        batch.term_spans,
        sides.weight.astype(np.float64),
        sides.is_content,
        sides.differs,
        batch.differences.probability.astype(np.float64),
    )


FAMILY = Family(
    "inference",
    (
        Column("b_weaker", "n / (n + 2), for the differences that make b claim less than a."),
        Column("b_stronger", "The same for those that make b claim more."),
        Column("downward_share", "Share of the differences that lie under a negation or the like."),
        Column("b_generalises", "Whether b alone has a word such as 'all', 'most' or 'only'."),
        Column("b_hedges", "Whether b alone has a word such as 'some'."),
        Column(
            "new_in_b", "n / (n + 2), for b's terms with no relative in a, by how far they are."
        ),
        Column("added_in_b", "The same count, of those in whose place a has nothing."),
        Column("best_sentence_b", "Share of b that one sentence of a holds, at most."),
        Column("best_sentence_a", "Share of that sentence that b holds."),
        Column("best_sentence_negation", "Whether just one of that sentence and b has a negation."),
    ),
    _compute,
    needs=("differences",),
)
