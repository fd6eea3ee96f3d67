"""Whether the sites where the two texts differ change the meaning, and in which way."""

import numpy as np

from pairlens._meaning.answers import DOUBT, FLAG, REASON, SAME, Slots
from pairlens._meaning.kinds import KIND, KINDS
from pairlens._runtime.arrays import Ragged
from pairlens._runtime.compiling import kernel
from pairlens.features._batch import Column, Family, PairBatch

_SMALL_WORDS = ("quantifier", "question", "pronoun", "connective", "relation", "symbol")
_COUNTED = {
    "negations": (("negation",), "Negations of what the other text affirms"),
    "opposites": (("opposite",), "Opposites that no negation or exchange cancels"),
    "values": (("number", "name"), "Amounts, dates, codes and countries against others"),
    "roles": (("role", "order"), "Terms that changed places"),
    "modals": (("modal",), "Changes of obligation or certainty"),
    "small_words": (
        _SMALL_WORDS,
        "Changed quantifiers, question words, pronouns, symbols and the like",
    ),
    "forms": (("tense", "plural"), "A tense or a plural that is all that differs"),
}
_COLUMNS = (
    Column("near_copy", "Whether the texts share enough for each difference to be weighed."),
    Column("any_change", "The probability that some difference changes the meaning."),
    Column("likeliest_change", "The highest such probability of one difference."),
    Column("expected_changes", "n / (n + 2), for the expected changes per sentence."),
    Column("changed_share_a", "Share of a's terms that change the meaning, weighted by rarity."),
    Column("changed_share_b", "The same for b."),
    *(Column(f"changed_{name}", f"{said}, per sentence.") for name, (_, said) in _COUNTED.items()),
    Column("all_explained", "Whether every difference has a reason: the verdict is same."),
    Column("doubted_sites", "n / (n + 2), for the differences with neither a reason nor a flag."),
    Column("unexplained_share", "Share of the words and marks that differ without a reason."),
)
_WIDTH, _FIRST_COUNT, _AFTER_COUNTS = len(_COLUMNS), 6, 6 + len(_COUNTED)
_ROLE = KIND["role"]
#: The column that counts each kind of change, or -1.
_COLUMN_OF_KIND = np.full(len(KINDS), -1)
for _place, (_kinds, _) in enumerate(_COUNTED.values(), _FIRST_COUNT):
    _COLUMN_OF_KIND[[KIND[kind] for kind in _kinds]] = _place


@kernel
def _summarise(
    slots: Slots,
    sites: Ragged,
    piece_offsets: np.ndarray,
    pairs: np.ndarray,
    verdicts: np.ndarray,
    turned: np.ndarray,
    sentences: np.ndarray,
) -> np.ndarray:
    table, offsets = np.zeros((len(pairs), _WIDTH)), slots.terms.offsets
    for pair, row in enumerate(table):
        log_unchanged = likeliest = changes = 0.0
        for side in range(2):
            changed, whole = 0.0, 1e-9
            for i in range(offsets[2 * pair + side], offsets[2 * pair + side + 1]):
                kind, chance = slots.kinds[i], slots.probabilities[i] * (verdicts[pair] != SAME)
                # Two rivals are one change, as are the four terms of an exchange.
                share = 0.25 if kind == _ROLE else 0.5 if slots.links[i]["rival"] >= 0 else 1.0
                log_unchanged += share * np.log1p(-0.999 * chance)
                likeliest, changes = max(likeliest, chance), changes + share * chance
                changed += chance * slots.rows[i]["weight"]
                whole += slots.rows[i]["weight"]
                if kind >= 0 and _COLUMN_OF_KIND[kind] >= 0:
                    row[_COLUMN_OF_KIND[kind]] += share
            row[4 + (side ^ turned[pair])] = changed / whole
        doubts = unexplained = 0
        for site in sites.values[sites.offsets[pair] : sites.offsets[pair + 1]]:
            doubts += site["answer"] == DOUBT
            for side in range(2 if site["answer"] != REASON else 0):
                unexplained += site["end"][side] - site["first"][side]
            if site["answer"] == FLAG:
                log_unchanged, likeliest, changes = np.log(0.001), 1.0, max(changes, 1.0)
                row[_COLUMN_OF_KIND[site["kind"]]] = 1
        fewer = min(sentences[pair, 0], sentences[pair, 1])
        row[0], row[1], row[2] = pairs[pair]["is_near"], 1 - np.exp(log_unchanged), likeliest
        row[3] = changes / (changes + 2 * fewer)
        for column in range(_FIRST_COUNT, _AFTER_COUNTS):
            row[column] = min(row[column] / fewer, 1.0)
        pieces = piece_offsets[2 * pair + 2] - piece_offsets[2 * pair] - 4  # without the edges
        row[_AFTER_COUNTS], row[_AFTER_COUNTS + 1] = verdicts[pair] == SAME, doubts / (doubts + 2)
        row[_AFTER_COUNTS + 2] = unexplained / pieces
    return table


def _compute(batch: PairBatch) -> np.ndarray:
    found, sides = batch.differences, batch.differences.sides
    return _summarise(
        found.slots,
        sides.sites,
        sides.pieces.offsets,
        sides.pairs,
        found.pair_verdicts,
        sides.turned,
        batch.sentence_counts,
    )


def negations(batch: PairBatch) -> np.ndarray:
    """The feature `changed_negations` alone."""
    return _compute(batch)[:, _FIRST_COUNT]


FAMILY = Family("differences", _COLUMNS, _compute, needs=("differences",))
