"""Whether b follows from a: which way each difference points, and where in a to look.

Dropping a modifier, or using a more general word, makes a weaker claim. Under a negation, "few",
"if" or the noun of "every", it makes a stronger one (MacCartney and Manning 2009).
"""

import numpy as np

from pairlens._lexicon.closed_classes import NEGATION, QUANTIFIER, meaning
from pairlens._meaning.sides import Sides
from pairlens.features._batch import Column, Family, PairBatch, ratio, squashed

_STRONG, _WEAK = meaning(QUANTIFIER, "all", "only", "most"), meaning(QUANTIFIER, "some")


def _best_sentence(sides: Sides, is_a: np.ndarray, partner: np.ndarray) -> np.ndarray:
    """Three columns, for the sentence of a that holds the most of b."""
    pair, n_pairs = sides.side // 2, len(sides.turned)
    starts = (np.diff(sides.terms["sentence"], prepend=-1) != 0) | (
        np.diff(sides.side, prepend=-1) != 0
    )
    sentence, owner = np.cumsum(starts) - 1, pair[starts]
    held = np.bincount(sentence, sides.weight[partner] * (is_a & (partner >= 0)), len(owner))
    order = np.lexsort((~is_a[starts], -held, owner))
    best = np.full(n_pairs, -1)
    best[owner[order[::-1]]] = order[::-1]
    within = is_a & (sentence == best[pair])

    def summed(values: np.ndarray) -> np.ndarray:
        return np.bincount(pair, values, n_pairs)

    is_negation, linked = sides.group == NEGATION, within & (partner >= 0)
    return np.column_stack(
        [
            np.minimum(
                ratio(summed(sides.weight[partner] * linked), summed(sides.weight * ~is_a)), 1
            ),
            ratio(summed(sides.weight * linked), summed(sides.weight * within)),
            (summed(is_negation & within) > 0) != (summed(is_negation & ~is_a) > 0),
        ]
    )


def _compute(batch: PairBatch) -> np.ndarray:
    found = batch.differences
    sides, links, rival = found.sides, found.sides.links, found.sides.rival
    is_a = sides.side % 2 == sides.turned[sides.side // 2]
    # A term that only one text has, or a more specific one, makes its own text the stronger.
    narrows = sides.differs & sides.is_content & np.where(rival < 0, True, links["steps_up"] > 0)
    strengthens_a = is_a != sides.places["is_downward"]
    points = (found.probability * narrows * way for way in (strengthens_a, ~strengthens_a))
    is_lone_quantifier = (sides.group == QUANTIFIER) & sides.differs & ~is_a
    is_related = (links["synonymy"] > 0.3) | (links["steps_up"] > 0) | links["shares_root"]
    is_related |= (rival >= 0) & (links["steps_up"][rival] > 0)
    partner = np.where(sides.mate >= 0, sides.mate, np.where(is_related, rival, -1))
    is_new = ~is_a & (partner < 0) & sides.is_content

    def summed(values: np.ndarray) -> np.ndarray:
        return sides.sums(values).sum(axis=1)

    return np.column_stack(
        [
            *(squashed(summed(own)) for own in points),
            ratio(summed(sides.places["is_downward"] & (sides.mate < 0)), summed(sides.mate < 0)),
            *(
                summed(is_lone_quantifier & (sides.terms["meanings"] & m != 0)) > 0
                for m in (_STRONG, _WEAK)
            ),
            squashed(summed(is_new * (1 - np.maximum(links["cosine"], 0)))),
            squashed(summed(is_new & (rival < 0))),
            _best_sentence(sides, is_a, partner),
        ]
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
