"""The names of the rules that show a difference to be harmless."""

from pairlens._lexicon.phrases import LISTED_RULES

_OWN_RULES = (
    *("spacing", "case", "final stop", "punctuation", "joined words", "typing slip", "value"),
    *("numbering", "initials", "article", "agreement", "optional word", "same negation"),
    *("moved phrase", "list order", "passive", "possessive", "close synonym", "participle"),
    "typography",
)
#: A site's *reason* is a place in this list. Those of the listed phrases come first.
RULES = (*LISTED_RULES, *_OWN_RULES)
CONTRACTION, SPELLING, ABBREVIATION, COURTESY, ASIDE, SYNONYM = map(
    RULES.index, ("contraction", "spelling", "abbreviation", "courtesy", "aside", "synonym")
)
(
    SPACING,
    CASE,
    FINAL_STOP,
    PUNCTUATION,
    JOINED_WORDS,
    TYPING_SLIP,
    SAME_VALUE,
    NUMBERING,
    INITIALS,
    ARTICLE,
    AGREEMENT,
    OPTIONAL_WORD,
    SAME_NEGATION,
    MOVED_PHRASE,
    LIST_ORDER,
    PASSIVE,
    POSSESSIVE,
    CLOSE_SYNONYM,
    PARTICIPLE,
    TYPOGRAPHY,
) = range(len(LISTED_RULES), len(RULES))
#: The rules that hold in any language.
OF_FORM = ("spacing", "case", "final stop", "typography")
NO_REASON = -1
