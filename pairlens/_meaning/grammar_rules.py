"""Reasons that lie in grammar: articles, agreement, optional words, and two ways to deny.

Each rule looks at piece `i` of the text `a` and piece `j` of the text `b`.
"""

import numpy as np

from pairlens._lexicon import small_words as small
from pairlens._lexicon.inflections import PAST, PLAIN, WITH_ING, WITH_S
from pairlens._meaning.pieces import has, is_name, is_nominal
from pairlens._meaning.reasons import (
    AGREEMENT,
    ARTICLE,
    NO_REASON,
    NUMBERING,
    OPTIONAL_WORD,
    PASSIVE,
    SAME_VALUE,
    TYPING_SLIP,
)
from pairlens._runtime.compiling import step
from pairlens._text.analysis import Tag

_LONGEST_NOUN_PHRASE = 6  # pieces


@step
def _is_idle_article(a: np.ndarray, i: int, b: np.ndarray, j: int) -> bool:
    """Not if the other text has another determiner, nor in "the dogs bark" against "dogs bark"."""
    if has(b[j], small.DETERMINER | small.QUANTIFYING) or has(b[j - 1], small.DETERMINER):
        has_owner = False  # "the terms of this lease" and "this lease's terms"
        for k in range(j + 1, min(j + 4, len(b))):
            has_owner |= has(b[k], small.POSSESSIVE)
        return has_owner and not has(a[i], small.INDEFINITE)
    if has(a[i + 1], small.TURNS_ON_ARTICLE | small.BREAK) or a[i]["value"] >= 0 or is_name(a[i]):
        return False
    head = i + 1
    while head < i + _LONGEST_NOUN_PHRASE and (
        a[head + 1]["tag"] == Tag.NOUN or a[head]["tag"] == Tag.ADJ or has(a[head], small.HYPHEN)
    ):
        if has(a[head + 1], small.EDGE):
            break
        head += 1
    is_plural = a[head]["tag"] == Tag.NOUN and a[head]["inflection"] != PLAIN
    return not is_plural or has(a[head + 1], small.OF)


@step
def _is_relative(a: np.ndarray, i: int) -> bool:
    """Whether it is a "that", "which" or "who" just after its noun."""
    is_pronoun = has(a[i], small.THAT) or (has(a[i], small.RELATIVE) and a[i]["tag"] == Tag.PRON)
    return is_pronoun and is_nominal(a[i - 1]) and not has(a[i + 1], small.BREAK)


@step
def _is_known_subject(a: np.ndarray, i: int) -> bool:
    """Whether it is a pronoun that its sentence began with."""
    if not has(a[i], small.SUBJECT):
        return False
    first = i
    while first > 1 and not a[first]["starts_sentence"]:
        first -= 1
    return first < i and a[first]["key"] == a[i]["key"]


@step
def dropped_word(a: np.ndarray, i: int, b: np.ndarray, j: int) -> int:
    """The reason why `b` may lack this word."""
    x, after = a[i], a[i + 1]
    if x["is_marker"]:
        return NUMBERING
    is_doubled = x["folded"] == a[i - 1]["folded"] and has(x, small.LETTERS) and x["value"] < 0
    if is_doubled and not (is_name(x) or has(x, small.DENYING | small.FORM_OF_HAVE)):
        return TYPING_SLIP
    if not has(x, small.STOP_WORD | small.NAMES_A_NUMBER):
        return NO_REASON
    if has(x, small.AND) and has(a[i - 1], small.PAUSE) and has(b[j - 1], small.PAUSE):
        return OPTIONAL_WORD  # "a hat, a coat, and a scarf"
    if has(a[i - 1], small.AND) and _is_known_subject(a, i):
        return OPTIONAL_WORD  # "I paid and I left"
    if has(x, small.ARTICLE):
        return ARTICLE if _is_idle_article(a, i, b, j) else NO_REASON
    if has(x, small.NAMES_A_NUMBER) and after["value"] >= 0:
        return OPTIONAL_WORD
    opens_clause = after["tag"] == Tag.PRON or after["tag"] == Tag.DET or after["tag"] == Tag.PROPN
    if has(x, small.THAT) and (x["tag"] == Tag.SCONJ or opens_clause) and not x["starts_sentence"]:
        return NO_REASON if has(b[j], small.DETERMINER) and not opens_clause else OPTIONAL_WORD
    return OPTIONAL_WORD if opens_clause and _is_relative(a, i) else NO_REASON


@step
def is_idle_relative(a: np.ndarray, i: int) -> bool:
    """Whether two pieces are the "that is" of "the file that is attached"."""
    is_present = has(a[i + 1], small.FORM_OF_BE) and has(a[i + 1], small.PRESENT_TENSE)
    if not (is_present and _is_relative(a, i)):
        return False
    return a[i + 2]["tag"] == Tag.VERB or a[i + 2]["tag"] == Tag.ADP


@step
def replaced_word(a: np.ndarray, i: int, b: np.ndarray, j: int) -> int:
    """The reason why `b` may have its word for this one. It is also asked the other way round."""
    x, y = a[i], b[j]
    if has(x, small.THAT) and _is_relative(a, i) and _is_relative(b, j):
        return OPTIONAL_WORD
    is_passive = a[i + 1]["tag"] == Tag.VERB and a[i + 1]["inflection"] == PAST
    if is_passive and has(x, small.FORM_OF_BE) and has(y, small.FORM_OF_GET):  # "got paid"
        return PASSIVE if has(x, small.PAST_TENSE) == has(y, small.PAST_TENSE) else NO_REASON
    if has(x, small.TO) and has(y, small.INTO):
        for k in range(max(i - 8, 1), i):
            if has(a[k], small.CONVERTING):
                return OPTIONAL_WORD
    if has(x, small.INDEFINITE) and y["size"] == 1 and y["tag"] == Tag.NUM and y["tokens"] == 1:
        is_counted = y["value"] >= 0 and not has(b[j + 1], small.BREAK | small.TURNS_ON_ARTICLE)
        return SAME_VALUE if is_counted and not is_name(x) else NO_REASON
    if x["key"] != y["key"] or x["starts_sentence"] != y["starts_sentence"]:
        return NO_REASON
    if x["cues"] & y["cues"] & (small.PRESENT_TENSE | small.PAST_TENSE):  # "is" and "are"
        return AGREEMENT
    are_verbs = x["tag"] == Tag.VERB and y["tag"] == Tag.VERB and not x["starts_sentence"]
    if are_verbs and x["inflection"] == PLAIN and y["inflection"] in (WITH_S, WITH_ING):
        return AGREEMENT
    is_misformed = are_verbs and x["inflection"] == y["inflection"] == PAST  # "payed", "has swam"
    return AGREEMENT if is_misformed else NO_REASON


@step
def is_shortened_clause(a: np.ndarray, i: int, y: np.void) -> bool:
    """Whether two pieces are the participle `y`: "before you go", or "those who work"."""
    verb = a[i + 1]
    if verb["key"] != y["key"] or y["inflection"] != WITH_ING or verb["inflection"] == WITH_ING:
        return False
    if _is_relative(a, i):
        return verb["inflection"] != PAST
    is_understood = has(a[i], small.YOU) or _is_known_subject(a, i)
    return is_understood and has(a[i - 1], small.SUBORDINATING)


@step
def _is_not(piece: np.void) -> bool:
    return has(piece, small.DENYING) and piece["tag"] == Tag.PART


@step
def same_negation(a: np.ndarray, i: int, b: np.ndarray, j: int) -> tuple[int, int]:
    """How many pieces of each text deny one thing, if `a` does so with "not"; or else (0, 0).

    Those are "is not paid" and "is unpaid", or "does not have any" and "has no".
    """
    if _is_not(a[i]) and has(a[i - 1], small.FORM_OF_BE) and b[j]["stem"] == a[i + 1]["form_key"]:
        # Something "undone" or "unlocked" was done or locked before.
        return (2, 1) if b[j]["tag"] == Tag.ADJ or not has(a[i - 1], small.PAST_TENSE) else (0, 0)
    if has(a[i], small.FORM_OF_DO) and _is_not(a[i + 1]) and a[i + 2]["key"] == b[j]["key"] >= 0:
        is_no = has(b[j + 1], small.DENYING) and has(b[j + 1], small.QUANTIFYING)
        if is_no and has(a[i], small.PAST_TENSE) == (b[j]["inflection"] == PAST):
            return 3 + has(a[i + 3], small.ANY), 2
    return 0, 0
