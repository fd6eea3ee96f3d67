"""Reasons for a mark that one text lacks, or has another mark for.

Each rule looks at piece `i` of the text `a`, and at what the text `b` has in its place, at `j`.
"""

import numpy as np

from pairlens._lexicon import small_words as small
from pairlens._lexicon.cues import ING
from pairlens._lexicon.values import LITERAL
from pairlens._meaning.pieces import (
    HAS_BRACKETS,
    HAS_PUNCTUATION,
    HAS_QUOTES,
    IS_QUESTION,
    LOWER,
    has,
    is_name,
    is_nominal,
)
from pairlens._meaning.reasons import FINAL_STOP, NO_REASON, PUNCTUATION, SAME_VALUE
from pairlens._runtime.compiling import step
from pairlens._text.analysis import Tag


@step
def _is_final_stop(characters: np.ndarray, a: np.ndarray, i: int) -> bool:
    """Not the "!" of "5!", nor the "." of "git add ."."""
    is_last = has(a[i + 1], small.EDGE) or (has(a[i + 1], small.QUOTE) and i + 3 == len(a))
    if not (is_last and has(a[i], small.STOP | small.QUESTION_MARK)) or i == 1:
        return False
    if characters[a[i]["place"]] == ord("!"):
        return not (a[i - 1]["size"] > 0 and a[i - 1]["tokens"] == 1 and a[i - 1]["gap"] > 0)
    return a[i]["gap"] == 0 or has(a[i], small.QUESTION_MARK) or a[1]["casing"] != LOWER


@step
def _is_pause(a: np.ndarray, i: int) -> bool:
    """A comma or the like between words. A dash between numbers or letters may be a minus."""
    before, after = a[i - 1], a[i + 1]
    if not has(a[i], small.PAUSE | small.STOP):
        return False
    if has(a[i], small.HYPHEN):
        are_words = min(before["end"] - before["start"], after["end"] - after["start"]) > 1
        return are_words and min(a[i]["gap"], after["gap"]) > 0 and after["value"] < 0
    if after["gap"] > 0 or has(after, small.EDGE | small.QUOTE | small.CLOSING):
        return not has(before, small.EDGE)
    return has(before, small.LETTERS) and has(after, small.LETTERS)


@step
def _pause_matters(a: np.ndarray, i: int, other_style: int) -> bool:
    """Whether the words around a pause may be read in another way without it."""
    before, after = a[i - 1], a[i + 1]
    if has(before, small.DENYING):  # "No, more tea" and "Don't. Stop."
        return True
    if not other_style & HAS_PUNCTUATION:
        return False  # its writer uses no marks at all
    if has(after, small.RELATIVE):  # "the guests, who paid," may mean all of them
        return not is_name(before)
    if has(after, small.SAYING):  # "The teacher, said the pupil, is late."
        return has(a[i], small.COMMA) and not has(before, small.QUOTE)
    if has(after, small.SUBJECT) and (a[i + 2]["tag"] == Tag.VERB or a[i + 2]["tag"] == Tag.AUX):
        return False  # a clause starts
    opens_noun = is_nominal(after) or has(after, small.DETERMINER)
    if before["tag"] == Tag.VERB and not has(before, small.SAYING):  # "Let's eat, Grandma."
        return opens_noun
    if before["tag"] == Tag.PRON:  # "Call me, Al."
        return is_name(after)
    is_common_noun = after["tag"] == Tag.NOUN and not is_name(after) and after["value"] < 0
    return is_common_noun and before["tag"] == Tag.NOUN  # "chocolate, cake"


@step
def _is_idle_hyphen(a: np.ndarray, i: int) -> bool:
    """As in "well-known"; but "man-eating" is not "man eating"."""
    before, after = a[i - 1], a[i + 1]
    if a[i]["gap"] or after["gap"] or has(before, small.BREAK) or has(after, small.BREAK | ING):
        return False
    for word in (before, after):
        if word["end"] - word["start"] == 1 and not has(word, small.ARTICLE) and word["value"] < 0:
            return False
    return has(before, small.LETTERS) or has(after, small.LETTERS)


@step
def _is_idle_quote(characters: np.ndarray, a: np.ndarray, i: int) -> bool:
    """Around a name, a title or code. Around other words, quotation marks may mock them."""
    if characters[a[i]["place"]] == ord("`"):
        return True
    if a[i + 1]["gap"] == 0 and not has(a[i + 1], small.BREAK):
        return a[i + 1]["casing"] != LOWER or a[i + 1]["family"] == LITERAL
    closes = False  # without an opening one, it is an apostrophe or means inches
    for k in range(1, i):
        closes |= a[k]["written"] == a[i]["written"] and a[k]["gap"] > 0
    return closes or (has(a[i - 1], small.ENDS_IN_S) and a[i - 1]["value"] < 0)  # "the boys' room"


@step
def _is_unbalanced(text: np.ndarray) -> bool:
    """Whether a bracket lacks its partner."""
    balance = 0
    for piece in text:
        balance += int(has(piece, small.OPENING)) - int(has(piece, small.CLOSING))
    return balance != 0


@step
def _is_idle_bracket(a: np.ndarray, i: int, b: np.ndarray) -> bool:
    """One that a text forgot, or one that sets words apart. "(500)" and "2(x + 1)" need theirs."""
    inner, outer = (a[i + 1], a[i]) if has(a[i], small.OPENING) else (a[i - 1], a[i + 1])
    is_word = has(inner, small.LETTERS) and inner["end"] - inner["start"] > 1
    stands_apart = outer["gap"] > 0 or has(outer, small.EDGE | small.PAUSE | small.STOP)
    if _is_unbalanced(a) or _is_unbalanced(b):
        return stands_apart and not has(inner, small.MARK)
    return stands_apart and is_word and not b[0]["style"] & HAS_BRACKETS


@step
def dropped_mark(characters: np.ndarray, a: np.ndarray, i: int, b: np.ndarray, j: int) -> int:
    """The reason why `b` may lack this mark."""
    mark, style = a[i], b[0]["style"]
    if _is_final_stop(characters, a, i):
        is_asked = (mark["style"] | style) & IS_QUESTION or (
            not style & HAS_PUNCTUATION and b[1]["casing"] == LOWER
        )
        return FINAL_STOP if is_asked or not has(mark, small.QUESTION_MARK) else NO_REASON
    is_idle = False
    if _is_pause(a, i) or (has(mark, small.QUESTION_MARK) and not style & HAS_PUNCTUATION):
        is_idle = not _pause_matters(a, i, style)
    elif has(mark, small.HYPHEN):
        is_idle = _is_idle_hyphen(a, i) and b[j]["gap"] > 0
    elif has(mark, small.QUOTE):
        is_idle = not style & HAS_QUOTES and _is_idle_quote(characters, a, i)
    elif has(mark, small.ANGLE) and not style & HAS_BRACKETS:  # "<ann@example.org>"
        inside = a[i + 1] if characters[mark["place"]] == ord("<") else a[i - 1]
        is_idle = inside["family"] == LITERAL and min(a[i + 1]["gap"], mark["gap"]) == 0
    elif has(mark, small.OPENING | small.CLOSING):
        # The other text may have opened its aside with a comma.
        ends_aside = has(mark, small.CLOSING) and has(a[i + 1], small.BREAK)
        is_idle = _is_idle_bracket(a, i, b) or (ends_aside and not style & HAS_BRACKETS)
    return PUNCTUATION if is_idle else NO_REASON


@step
def replaced_mark(characters: np.ndarray, a: np.ndarray, i: int, b: np.ndarray, j: int) -> int:
    """The reason why `b` may have its piece for this mark. It is also asked the other way round."""
    x, y = a[i], b[j]
    if _is_final_stop(characters, a, i) and _is_final_stop(characters, b, j):
        is_alike = has(x, small.QUESTION_MARK) == has(y, small.QUESTION_MARK)
        return FINAL_STOP if is_alike or (x["style"] | y["style"]) & IS_QUESTION else NO_REASON
    if has(x, small.HYPHEN) and has(y, small.TO) and min(a[i - 1]["value"], a[i + 1]["value"]) >= 0:
        return NO_REASON if a[i - 1]["size"] > a[i + 1]["size"] else SAME_VALUE  # a range
    if has(x, small.DASH) and has(y, small.DASH):
        is_option = x["gap"] > 0 and a[i + 1]["gap"] == 0
        is_sum = a[i - 1]["value"] >= 0 and not a[i - 1]["size"] < a[i + 1]["size"]
        is_between = not (has(a[i - 1], small.BREAK) or has(a[i + 1], small.BREAK))
        if is_between and not (is_option or is_sum) and a[i - 1]["family"] != LITERAL:
            return PUNCTUATION
    if has(x, small.QUOTE) and has(y, small.QUOTE):
        is_length = a[i - 1]["size"] > 0 and x["gap"] == 0  # feet or inches
        return NO_REASON if is_length else PUNCTUATION
    if _is_pause(b, j):
        has_no_brackets = not y["style"] & HAS_BRACKETS
        opens_aside = has(x, small.OPENING) and x["gap"] > 0 and has(a[i + 1], small.LETTERS)
        if _is_pause(a, i) or (has_no_brackets and (opens_aside or has(x, small.CLOSING))):
            return PUNCTUATION
    return NO_REASON
