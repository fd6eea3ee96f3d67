"""The kinds of flag and of doubt."""

import numpy as np

from pairlens._lexicon.closed_classes import GROUPS

#: A slot's or a site's *kind* is a place in this list. The last three are only ever doubts.
KINDS = (
    *("negation", "opposite", "number", "role", "modal", "quantifier", "question", "pronoun"),
    *("connective", "relation", "symbol", "name", "word", "addition", "tense", "plural", "order"),
    *("form", "case", "punctuation"),
)
KIND = {name: place for place, name in enumerate(KINDS)}
FLAG_KINDS = (*KINDS[:-3], "language")
#: In place of a slot's kind: it is no change; or no rule knows.
HARMLESS, UNDECIDED = -1, -2

_RENAMED = {"open": "word", "filler": "word", "frequency": "quantifier", "value": "number"}
_RENAMED |= dict.fromkeys(("bound", "preposition"), "relation")
#: The kind of a change within each closed class.
GROUP_KINDS = np.array([KIND[_RENAMED.get(name, name)] for name in GROUPS])
