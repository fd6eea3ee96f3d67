"""Reasons for two runs of pieces that changed places.

One text has "A x B" and the other "B y A", where the *links* x and y are short, and may be empty.
The rules use tags, not a parse, so each asks that its runs are plainly whole phrases.
"""

from typing import NamedTuple

import numpy as np

from pairlens._lexicon import small_words as small
from pairlens._lexicon.inflections import PAST, WITH_ING
from pairlens._lexicon.values import AMOUNT, MOMENT
from pairlens._meaning.pieces import IS_ORDERED, has, is_nominal, lists_on, starts_clause
from pairlens._meaning.reasons import LIST_ORDER, MOVED_PHRASE, NO_REASON, PASSIVE, POSSESSIVE
from pairlens._runtime.compiling import step
from pairlens._text.analysis import Tag

LONGEST_LINK = 5  # pieces, as in "will have been paid by"


class Order(NamedTuple):
    """Where the first run, the link and the second run start in one text, and where they end."""

    first: int
    link: int
    second: int
    end: int


@step
def _is_noun_phrase(text: np.ndarray, start: int, end: int) -> bool:
    """Without a quantifier or a negation, whose scope would change with its place."""
    for k in range(start, end):
        piece = text[k]
        if has(piece, small.QUANTIFYING | small.DENYING | small.FOCUSING):
            return False
        is_modifier = piece["tag"] == Tag.ADJ or has(piece, small.DETERMINER)
        is_modifier |= k > start and has(text[k - 1], small.DETERMINER)  # "a driving licence"
        joins = k > start and has(piece, small.OF | small.HYPHEN)
        if not (is_nominal(piece) or (k < end - 1 and (is_modifier or joins))):
            return False
    return end > start


@step
def _opens_phrase(text: np.ndarray, k: int) -> bool:
    """Whether nothing before this piece modifies it."""
    before = text[k - 1]
    if has(before, small.POSSESSIVE | small.OF | small.HYPHEN | small.QUANTIFYING | small.FOCUSING):
        return False
    is_modifier = before["tag"] == Tag.ADJ or (is_nominal(before) and before["tag"] != Tag.PRON)
    return not is_modifier or before["starts_sentence"] or has(text[k], small.DETERMINER)


@step
def _closes_phrase(text: np.ndarray, end: int) -> bool:
    """Whether nothing from `end` on belongs to the noun before it."""
    after = text[end]
    if has(after, small.POSSESSIVE | small.OF | small.HYPHEN | small.RELATIVE | small.THAT):
        return False
    return not is_nominal(after) or after["family"] == MOMENT or after["tag"] == Tag.PRON


@step
def _is_adjunct(text: np.ndarray, start: int, end: int) -> bool:
    """Whether it is one preposition with its noun phrase, or a time such as "last week"."""
    first = text[start]
    if first["family"] == MOMENT or has(first, small.TIMING):
        return end - start == 1 or (end - start == 2 and text[start + 1]["value"] >= 0)
    is_preposition = first["tag"] == Tag.ADP or has(first, small.TO | small.FRONTING)
    is_one_word = end - start == 2 and text[start + 1]["inflection"] == WITH_ING  # "to checking"
    has_object = is_one_word or _is_noun_phrase(text, start + 1, end)
    return is_preposition and has_object and not has(first, small.OF)


@step
def _is_free_adverb(piece: np.void) -> bool:
    is_bound = has(piece, small.FOCUSING | small.DENYING | small.ASKING | small.PARTICLE)
    return piece["tag"] == Tag.ADV and not is_bound


@step
def _may_pass(text: np.ndarray, order: Order) -> bool:
    """Whether the first run is an adverb that bears on the same verb after the second run.

    That run is a subject, auxiliaries, or a verb with its object, as in "quickly close the door".
    """
    before, after, verbs = text[order.first - 1], text[order.end], 0
    if not _is_free_adverb(text[order.first]) or has(before, small.DENYING | small.FOCUSING):
        return False
    for k in range(order.second, order.end):
        piece = text[k]
        if has(piece, small.DENYING | small.QUANTIFYING | small.FOCUSING | small.SAYING):
            return False
        is_link = piece["tag"] == Tag.CCONJ or piece["tag"] == Tag.SCONJ or piece["tag"] == Tag.PART
        if is_link or has(piece, small.BREAK | small.RELATIVE):
            return False
        verbs += piece["tag"] == Tag.VERB
    if verbs == 0:
        return after["tag"] == Tag.VERB or has(after, small.AUXILIARY)
    is_whole = _closes_phrase(text, order.end) and after["tag"] != Tag.ADJ
    return verbs == 1 and is_whole and before["tag"] != Tag.VERB and after["tag"] != Tag.VERB


@step
def _embeds_clause(text: np.ndarray, start: int, end: int) -> bool:
    """Whether a phrase after this clause could belong to a second one inside it."""
    verbs = 0
    for k in range(start, end):
        piece, after = text[k], text[k + 1]
        is_verb = piece["tag"] == Tag.VERB
        verbs += is_verb
        if has(piece, small.SUBORDINATING) or (is_verb and has(piece, small.SAYING)):
            return True
        if is_verb and piece["inflection"] == PAST and has(after, small.TO):  # "decided to leave"
            return True
        if piece["tag"] == Tag.CCONJ and (after["tag"] == Tag.VERB or after["tag"] == Tag.PRON):
            return True
        if verbs and (has(piece, small.RELATIVE) or piece["tag"] == Tag.SCONJ):
            return True
    return verbs > 2


@step
def _may_front(text: np.ndarray, order: Order) -> bool:
    """Whether the first run is an adjunct that bears on all the second, wherever it stands.

    "On Monday he said that he would pay" is not "He said that he would pay on Monday".
    """
    first = text[order.first]
    is_denied = is_focused = is_reported = has_verb = has_amount = False
    for k in range(order.second, order.end):
        is_denied |= has(text[k], small.DENYING)
        is_focused |= has(text[k], small.FOCUSING) and k > order.second
        is_reported |= has(text[k], small.IF)
        is_reported |= has(text[k], small.SAYING) and text[k]["tag"] == Tag.VERB
    for k in range(order.first, order.link):
        has_verb |= text[k]["tag"] == Tag.VERB and text[k]["inflection"] != WITH_ING
        has_amount |= text[k]["family"] == AMOUNT and not has(first, small.TIMING)
    if has(text[order.end - 1], small.DENYING | small.FOCUSING):  # "only if"
        return False
    if has(first, small.IF):
        return not is_reported
    if is_focused or _embeds_clause(text, order.second, order.end):
        return False
    if has(first, small.TO):  # a purpose: "To reset it, press the key."
        return has_verb and order.second > order.link and not is_denied
    if has(first, small.SUBORDINATING) or (
        order.link - order.first == 1 and _is_free_adverb(first)
    ):
        return not is_denied
    is_phrase = has(first, small.FRONTING | small.TIMING) or first["family"] == MOMENT
    # "For an hour I did not sleep" is not "I did not sleep for an hour".
    return is_phrase and not has_verb and not (is_denied and has_amount)


@step
def _are_arguments(text: np.ndarray, order: Order) -> bool:
    """Whether both runs can be a verb's subject or object.

    Two quantifiers, or a negation, would change their scope with their place.
    """
    quantifiers = 0
    for start, end in ((order.first, order.link), (order.second, order.end)):
        last = text[end - 1]
        if not (is_nominal(last) or (end - start > 1 and has(text[end - 2], small.DETERMINER))):
            return False
        for k in range(start, end):
            piece = text[k]
            quantifiers += has(piece, small.QUANTIFYING) or piece["tag"] == Tag.NUM
            is_verb = piece["tag"] == Tag.VERB and not has(text[k - 1], small.DETERMINER)
            is_mark = has(piece, small.BREAK) and not has(piece, small.HYPHEN)
            if is_verb or is_mark or has(piece, small.DENYING | small.FOCUSING | small.AUXILIARY):
                return False
        if text[start]["tag"] == Tag.ADP or text[start]["tag"] == Tag.CCONJ:
            return False
    return quantifiers < 2


@step
def _is_passive(active: np.ndarray, passive: np.ndarray) -> bool:
    """Whether two links are "pays" and "is paid by", or the like, in one tense."""
    helpers = len(active) - 1
    if helpers < 0 or len(passive) != helpers + 3 or not has(passive[-1], small.BY):
        return False
    verb, be, participle = active[-1], passive[-3], passive[-2]
    is_same_verb = verb["key"] == participle["key"] or verb["folded"] == participle["folded"]
    if not (is_same_verb and has(be, small.FORM_OF_BE)) or participle["inflection"] == WITH_ING:
        return False
    for k in range(helpers):
        same_tense = has(active[k], small.PAST_TENSE) == has(passive[k], small.PAST_TENSE)
        if not (has(active[k], small.AUXILIARY) and active[k]["key"] == passive[k]["key"]):
            return False
        if not same_tense:
            return False
    is_past = verb["inflection"] == PAST or verb["folded"] == participle["folded"]
    return helpers > 0 or is_past == has(be, small.PAST_TENSE)


@step
def _are_parallel(text: np.ndarray, order: Order) -> bool:
    """Whether both runs are a noun with one preposition: "$12 for adults", "$7 for children"."""
    for k in range(order.first + 1, order.link - 1):
        for m in range(order.second + 1, order.end - 1):
            if text[k]["tag"] == Tag.ADP and text[k]["folded"] == text[m]["folded"]:
                return (
                    _is_noun_phrase(text, order.first, k)
                    and _is_noun_phrase(text, k + 1, order.link)
                    and _is_noun_phrase(text, order.second, m)
                    and _is_noun_phrase(text, m + 1, order.end)
                )
    return False


@step
def _is_list(text: np.ndarray, order: Order) -> bool:
    """Whether the runs are two members of a list whose order says nothing."""
    before, after, last = text[order.first - 1], text[order.end], text[order.second - 1]
    if before["style"] & IS_ORDERED or has(before, small.AND_OR):
        return False
    is_last = has(last, small.AND_OR) and not has(after, small.AND_OR)
    goes_on = has(after, small.COMMA | small.AND_OR) and lists_on(text, order.end)
    is_listed = is_last or (has(last, small.COMMA) and goes_on)
    if not (is_listed and has(text[order.link], small.AND_OR | small.COMMA)):
        return False
    for k in range(order.link, order.second - 1):
        if not (has(text[k], small.COMMA) or is_nominal(text[k])):
            return False
    are_single = order.link - order.first == 1 and order.end - order.second == 1
    if are_single and text[order.first]["tag"] == Tag.ADJ and text[order.second]["tag"] == Tag.ADJ:
        return before["tag"] != Tag.ADV and not has(before, small.DENYING)
    are_nouns = _are_parallel(text, order) or (
        _is_noun_phrase(text, order.first, order.link)
        and _is_noun_phrase(text, order.second, order.end)
    )
    return are_nouns and _opens_phrase(text, order.first) and _closes_phrase(text, order.end)


@step
def _is_free_move(text: np.ndarray, order: Order) -> bool:
    """For two runs with no link: whether the first may as well follow the second."""
    before, first = text[order.first - 1], text[order.first]
    if _is_adjunct(text, order.first, order.link) and _is_adjunct(text, order.second, order.end):
        return first["folded"] != text[order.second]["folded"] and _closes_phrase(text, order.end)
    if order.link - order.first > 1:
        return False
    if _may_pass(text, order):
        return True
    if not (_is_noun_phrase(text, order.second, order.end) and _closes_phrase(text, order.end)):
        return False
    if has(first, small.PARTICLE):  # "turn off the light"
        return before["tag"] == Tag.VERB or before["starts_sentence"]
    asks = has(before, small.ASKING) or (
        order.first > 1 and has(text[order.first - 2], small.ASKING)
    )
    return asks and has(first, small.FORM_OF_BE)  # "where is it", and "tell me where it is"


@step
def _is_aside(text: np.ndarray, order: Order) -> bool:
    """Whether the first run, which a comma sets off, is a person addressed or a source."""
    first, has_verb = text[order.first], False
    for k in range(order.second, order.end):
        has_verb |= text[k]["tag"] == Tag.VERB
    is_addressed = order.link - order.first == 1 and first["tag"] == Tag.PROPN and has_verb
    is_source = has(text[order.first + 1], small.TO) and has(first, small.FRONTING)
    is_source = is_source and _is_noun_phrase(text, order.first + 2, order.link)  # "according to"
    return starts_clause(text, order.first) and (is_addressed or is_source)


@step
def _is_compound(text: np.ndarray, order: Order, other_link: np.ndarray) -> bool:
    """Whether the runs are "purchase" and "date", for "date of purchase" in the other text."""
    joins = has(other_link[0], small.LOOSE_PREPOSITION | small.TO) and len(other_link) <= 2
    if not joins or (len(other_link) == 2 and not has(other_link[1], small.ARTICLE)):
        return False
    for k in range(order.first, order.end):
        if text[k]["tag"] != Tag.NOUN or text[k]["value"] >= 0:
            return False
    is_whole = _opens_phrase(text, order.first) and _closes_phrase(text, order.end)
    return is_whole and not has(text[order.end - 1], small.TURNS_IN_COMPOUNDS)


@step
def exchange_reason(a: np.ndarray, here: Order, b: np.ndarray, there: Order) -> int:
    """The reason why the runs of `a` may stand as in `b`. It is also asked the other way round."""
    link, other_link = a[here.link : here.second], b[there.link : there.second]
    if len(other_link) == 0 and (len(link) == 0 or (len(link) == 1 and has(link[0], small.COMMA))):
        is_sentence = starts_clause(a, here.first) and has(
            a[here.end], small.STOP | small.QUESTION_MARK | small.EDGE
        )
        if (is_sentence and _may_front(a, here)) or (len(link) == 0 and _is_free_move(a, here)):
            return MOVED_PHRASE
    if len(other_link) == 0:
        return NO_REASON
    is_same_link = len(link) == len(other_link)
    for k in range(len(link) if is_same_link else 0):
        is_same_link &= link[k]["written"] == other_link[k]["written"]
    if is_same_link and len(link) == 1 and has(link[0], small.COMMA) and _is_aside(a, here):
        return MOVED_PHRASE
    if len(link) == 0 and _is_compound(a, here, other_link):
        return POSSESSIVE
    if is_same_link:
        return LIST_ORDER if _is_list(a, here) else NO_REASON
    if not (_are_arguments(a, here) and _closes_phrase(a, here.end)):
        return NO_REASON
    before = a[here.first - 1]
    if len(link) == 0:  # "send Ann the file"
        gives = has(before, small.GIVING) and len(other_link) == 1 and has(other_link[0], small.TO)
        return MOVED_PHRASE if gives else NO_REASON
    opens = _opens_phrase(a, here.first)
    if len(link) == 1 and has(link[0], small.POSSESSIVE) and has(other_link[0], small.OF):
        repeats_article = len(other_link) == 2 and other_link[1]["folded"] == before["folded"]
        is_plain = opens or has(a[here.first], small.DETERMINER)
        is_plain &= _is_noun_phrase(a, here.first, here.link)
        is_plain &= _is_noun_phrase(a, here.second, here.end)
        return POSSESSIVE if is_plain and (len(other_link) == 1 or repeats_article) else NO_REASON
    is_subject = opens and not has(before, small.DETERMINER) and before["tag"] != Tag.ADP
    return PASSIVE if is_subject and _is_passive(link, other_link) else NO_REASON
