"""The judge of meaning: two texts are the same only if every difference is shown to be harmless.

`pieces` and `terms` read each text. `sites` finds where two texts differ, and tries the rules that
give reasons. `pairing` and `structure` link the terms, `changes` flags what is surely a change, and
`edits` weighs the rest. `answers` makes a doubt of whatever has neither a reason nor a flag.
The one result feeds the features, `compare`, `dedupe`, `Index.find`, `grade` and `diff`.
"""

from collections.abc import Sequence

import numpy as np

from pairlens._lexicon.vectors import WordVectors, default_vectors
from pairlens._meaning.answers import Slots, give_answers
from pairlens._meaning.changes import kinds_by_rule
from pairlens._meaning.edits import change_probabilities
from pairlens._meaning.sides import Sides
from pairlens._meaning.terms import terms_of
from pairlens._text.analysis import Analysis


class Differences:
    """The judge's result for many pairs, as arrays. The answers are in `sides.sites`."""

    def __init__(self, sides: Sides) -> None:
        self.sides = sides
        #: For each slot: its kind of change by rule, HARMLESS or UNDECIDED.
        self.verdict = kinds_by_rule(sides)
        #: For each slot, that it changes the meaning.
        self.probability = change_probabilities(sides, self.verdict)
        self.slots = Slots(sides.by_side, sides.links, sides.slots, self.verdict, self.probability)
        #: For each pair: SAME, UNSURE or DIFFERENT.
        self.pair_verdicts = give_answers(self.slots, sides.pieces, sides.sites, sides.pairs)


def find_differences(
    texts: Sequence[str], analysis: Analysis, pairs: np.ndarray, vectors: WordVectors | None
) -> Differences:
    """`pairs` number the cleaned `texts`. `vectors` are the default ones, or None."""
    terms = terms_of(texts, analysis, analysis.types)
    vectors = vectors or default_vectors().embed(analysis.strings)
    return Differences(Sides(texts, analysis.strings, pairs, terms, vectors))
