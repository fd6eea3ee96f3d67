"""Whether the sites where the two texts differ change the meaning, and in which way."""

import numpy as np

from pairlens.features._batch import Column, Family, PairBatch, ratio

_SMALL_WORDS = ("quantifier", "question", "pronoun", "connective", "relation", "symbol")
_COUNTED = {
    "negations": (("negation",), "Negations of what the other text affirms"),
    "opposites": (("opposite",), "Opposites that no negation or exchange cancels"),
    "values": (("number", "name"), "Amounts, dates, codes and countries against others"),
    "roles": (("role",), "Two terms that changed places"),
    "modals": (("modal",), "Changes of obligation or certainty"),
    "small_words": (
        _SMALL_WORDS,
        "Changed quantifiers, question words, pronouns, symbols and the like",
    ),
}


def _compute(batch: PairBatch) -> np.ndarray:
    found = batch.differences
    sides, chance = found.sides, found.probability
    share = found.share
    unchanged = np.exp(sides.sums(share * np.log1p(-0.999 * chance)).sum(axis=1))
    likeliest = np.zeros(len(batch.pairs))
    np.maximum.at(likeliest, sides.side // 2, chance)
    changes = sides.sums(share * chance).sum(axis=1) / batch.sentence_counts.min(axis=1)

    return np.column_stack(
        [
            sides.is_near,
            1 - unchanged,
            likeliest,
            changes / (changes + 2),
            ratio(sides.given_sums(chance * sides.weight), sides.given_sums(sides.weight)),
            *(batch.per_sentence(found.count(*kinds)) for kinds, _ in _COUNTED.values()),
        ]
    )


FAMILY = Family(
    "differences",
    (
        Column("near_copy", "Whether the texts share enough for each difference to be judged."),
        Column("any_change", "The probability that some difference changes the meaning."),
        Column("likeliest_change", "The highest such probability of one difference."),
        Column("expected_changes", "n / (n + 2), for the expected changes per sentence."),
        Column(
            "changed_share_a", "Share of a's terms that change the meaning, weighted by rarity."
        ),
        Column("changed_share_b", "The same for b."),
        *(
            Column(f"changed_{name}", f"{said}, per sentence.")
            for name, (_, said) in _COUNTED.items()
        ),
    ),
    _compute,
    needs=("differences",),
)
