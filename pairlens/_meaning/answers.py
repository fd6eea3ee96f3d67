"""Give each site its answer, which is a reason, a flag or a doubt; and each pair its verdict."""

from typing import NamedTuple

import numpy as np

from pairlens._lexicon import small_words as small
from pairlens._lexicon.closed_classes import OPEN
from pairlens._lexicon.inflections import PAST
from pairlens._meaning.kinds import KIND, UNDECIDED
from pairlens._meaning.pieces import has, is_name
from pairlens._meaning.reasons import CLOSE_SYNONYM, NO_REASON, SYNONYM
from pairlens._runtime.arrays import Ragged
from pairlens._runtime.compiling import kernel, step
from pairlens._text.analysis import Tag

#: A site's answer. It is FLAGGED_TERM if the flag is that of one of its terms.
REASON, DOUBT, FLAG, FLAGGED_TERM = range(4)
VERDICTS = ("same", "unsure", "different")
SAME, UNSURE, DIFFERENT = range(3)
#: Up to this probability of a change, two words that share a common sense are close synonyms.
SURE, COMMON_SENSE = 0.5, 0.35
#: From this probability of a change, an edit of a near copy is flagged; and one that stands alone.
LIKELY, LIKELY_ALONE = 0.75, 0.6

_NUMBER, _RELATION, _SYMBOL, _NAME, _WORD, _ADDITION = (
    KIND[name] for name in ("number", "relation", "symbol", "name", "word", "addition")
)
_TENSE, _PLURAL, _ORDER, _FORM, _CASE, _PUNCTUATION = (
    KIND[name] for name in ("tense", "plural", "order", "form", "case", "punctuation")
)
_PRESENT, _PAST, _FUTURE = range(3)
_MARKS_TENSE = small.FORM_OF_BE | small.FORM_OF_HAVE | small.FORM_OF_DO | small.FUTURE_TENSE
_IN_PROSE = small.BREAK | small.QUOTE | small.HYPHEN


class Slots(NamedTuple):
    """What is known of the terms."""

    terms: Ragged
    links: np.ndarray
    rows: np.ndarray  # of the type SLOT
    kinds: np.ndarray
    probabilities: np.ndarray


@step
def _tense(run: np.ndarray) -> int:
    """Of some auxiliaries and a verb."""
    if has(run[0], small.FUTURE_TENSE):
        return _FUTURE
    is_past = has(run[0], small.PAST_TENSE | small.FORM_OF_HAVE)
    if is_past or (run[0]["inflection"] == PAST and not has(run[0], small.AUXILIARY)):
        return _PAST
    return _PRESENT


@step
def _main_verb(run: np.ndarray) -> int:
    """The key of the verb after some auxiliaries; -1 if there is none, and -2 if more is there."""
    for k in range(len(run)):
        if not has(run[k], _MARKS_TENSE):
            return run[k]["key"] if k == len(run) - 1 and run[k]["tag"] == Tag.VERB else -2
    return -1


@step
def _kind_of_site(a: np.ndarray, b: np.ndarray, site: np.void) -> int:
    x, y = a[site["first"][0] : site["end"][0]], b[site["first"][1] : site["end"][1]]
    has_word = has_sign = has_value = has_name = False
    for run in (x, y):
        for piece in run:
            has_word |= not has(piece, small.MARK) and (
                has(piece, small.LETTERS | small.STOP_WORD) or piece["end"] - piece["start"] > 1
            )
            has_sign |= not has(piece, _IN_PROSE)
            has_value |= piece["value"] >= 0
            has_name |= is_name(piece)
    if not (has_word or has_value):
        return _SYMBOL if has_sign else _PUNCTUATION
    if min(len(x), len(y)) == 0:
        return _ADDITION
    is_recased = len(x) == len(y)
    for k in range(len(x) if is_recased else 0):
        is_recased &= x[k]["folded"] == y[k]["folded"]
    if is_recased:
        return _CASE
    if has_value:
        return _NUMBER
    if _main_verb(x) == _main_verb(y) != -2:
        return _TENSE if _tense(x) != _tense(y) else _FORM
    if len(x) == 1 and len(y) == 1:
        if x[0]["key"] == y[0]["key"]:
            return _PLURAL if x[0]["tag"] == Tag.NOUN and y[0]["tag"] == Tag.NOUN else _FORM
        are_prepositions = Tag.ADP in (x[0]["tag"], y[0]["tag"]) and not has_name
        if are_prepositions and max(x[0]["frequency"], y[0]["frequency"]) > 1e-4:
            is_loose = has(x[0], small.LOOSE_PREPOSITION) and has(y[0], small.LOOSE_PREPOSITION)
            is_other = has(x[0], small.DETERMINER) or has(y[0], small.DETERMINER)
            return _WORD if is_loose or is_other else _RELATION
    return _NAME if has_name else _WORD


@step
def _is_close_synonym(slots: Slots, i: int, a: np.ndarray, b: np.ndarray, site: np.void) -> bool:
    """Whether the term `i` is all of a site, and the model is sure that its rival says the same."""
    x, y = a[site["first"][0] : site["end"][0]], b[site["first"][1] : site["end"][1]]
    rival = slots.links[i]["rival"]
    if len(x) != 1 or len(y) != 1 or rival < 0 or slots.kinds[i] != UNDECIDED:
        return False
    one, other = slots.terms.values[i], slots.terms.values[rival]
    if one["group"] != OPEN or other["group"] != OPEN or other["start"] != y[0]["start"]:
        return False
    is_alike = x[0]["inflection"] == y[0]["inflection"] and x[0]["key"] != y[0]["key"]
    is_alike &= slots.links[i]["synonymy"] > COMMON_SENSE
    return is_alike and slots.probabilities[i] <= SURE and not (one["is_name"] or other["is_name"])


@step
def _is_unrelated(slots: Slots, pair: np.void, a: int, end: int) -> bool:
    """Whether the texts share few words, and the others have distant vectors."""
    closeness, whole = 0.0, 1e-9
    for i in range(a, end):
        if slots.rows[i]["differs"] and slots.rows[i]["is_content"]:
            closeness += slots.rows[i]["weight"] * slots.links[i]["cosine"]
            whole += slots.rows[i]["weight"]
    return (
        whole > 1
        and max(pair["coverage"][0], pair["coverage"][1]) < 0.2
        and closeness < 0.2 * whole
    )


@step
def _has_own_name(run: np.ndarray, other: np.ndarray) -> bool:
    """Whether the run has a proper noun that is nowhere in the other text."""
    for piece in run:
        is_own = is_name(piece) and piece["tag"] == Tag.PROPN
        for k in range(len(other) if is_own else 0):
            is_own &= other[k]["key"] != piece["key"] and other[k]["folded"] != piece["folded"]
        if is_own:
            return True
    return False


@step
def _flag_names(a: np.ndarray, b: np.ndarray, sites: np.ndarray) -> bool:
    """Flag the doubts with a name that only one text has, and say if there are any."""
    is_flagged = False
    for site in sites:
        x, y = a[site["first"][0] : site["end"][0]], b[site["first"][1] : site["end"][1]]
        if site["answer"] == DOUBT and (_has_own_name(x, b) or _has_own_name(y, a)):
            site["answer"], site["kind"], is_flagged = FLAG, _NAME, True
    return is_flagged


@step
def _settle_doubts(a: np.ndarray, b: np.ndarray, sites: np.ndarray, may_flag: bool) -> bool:
    """Name what only moved. Flag a small change that is all there is, and say if there is one.

    In a free paraphrase, another tense or order is often just wording. Alone, it is the point.
    """
    balance, doubts, has_word = np.int64(0), 0, False
    is_listed = False  # what moved took a comma with it, as an item of a list does
    is_phrase = True  # all that moved starts with a preposition
    for site in sites:
        may_flag &= site["reason"] != SYNONYM and site["reason"] != CLOSE_SYNONYM
        if site["answer"] == DOUBT:
            doubts += 1
            is_listed |= site["kind"] == _PUNCTUATION
            for side, text in enumerate((a, b)):
                run = text[site["first"][side] : site["end"][side]]
                is_phrase &= len(run) == 0 or (len(run) > 1 and run[0]["tag"] == Tag.ADP)
                for piece in run:
                    if not has(piece, small.MARK):
                        balance += (np.int64(piece["form_key"]) + 1) * (1 - 2 * side)
                        has_word |= site["kind"] != _CASE
    is_reordered, is_flagged = has_word and balance == 0, False
    for site in sites:
        if site["answer"] == DOUBT:
            if is_reordered and site["kind"] != _PUNCTUATION:
                site["kind"] = _ORDER
            is_telling = site["kind"] in (_TENSE, _PLURAL, _RELATION, _SYMBOL) and doubts == 1
            if may_flag and (
                is_telling or (site["kind"] == _ORDER and not (is_listed or is_phrase))
            ):
                site["answer"], is_flagged = FLAG, True
    return is_flagged


@kernel
def give_answers(slots: Slots, pieces: Ragged, sites: Ragged, pairs: np.ndarray) -> np.ndarray:
    """Fill each site's `kind` and `answer`, and return each pair's verdict."""
    verdicts, offsets = np.zeros(len(pairs), np.int64), slots.terms.offsets
    for number, pair in enumerate(pairs):
        a = pieces.values[pieces.offsets[2 * number] : pieces.offsets[2 * number + 1]]
        b = pieces.values[pieces.offsets[2 * number + 1] : pieces.offsets[2 * number + 2]]
        own = sites.values[sites.offsets[number] : sites.offsets[number + 1]]
        for site in own:
            if site["reason"] == NO_REASON:
                site["answer"] = DOUBT
                site["kind"] = _kind_of_site(a, b, site)
        first, middle, end = offsets[2 * number], offsets[2 * number + 1], offsets[2 * number + 2]
        is_flagged, least = False, LIKELY_ALONE if pair["open_sites"] == 1 else LIKELY
        pair["least_flagged"] = least if pair["is_near"] else 1
        for i in range(first, end):
            term, text = slots.terms.values[i], a if i < middle else b
            is_change = slots.probabilities[i] >= pair["least_flagged"]
            is_flagged |= is_change
            for piece in text[term["piece"] : term["piece"] + term["pieces"]]:
                if piece["site"] >= 0 and sites.values[piece["site"]]["answer"] == DOUBT:
                    site = sites.values[piece["site"]]
                    if is_change:
                        site["answer"] = FLAGGED_TERM
                    elif i < middle and _is_close_synonym(slots, i, a, b, site):
                        site["answer"], site["reason"] = REASON, CLOSE_SYNONYM
        is_flagged |= pair["is_near"] and not is_flagged and _flag_names(a, b, own)
        is_flagged |= _settle_doubts(a, b, own, not is_flagged)
        for site in own:
            if site["answer"] != REASON:
                verdicts[number] = UNSURE
        if is_flagged or (verdicts[number] == UNSURE and _is_unrelated(slots, pair, first, end)):
            verdicts[number] = DIFFERENT
    return verdicts
