"""Whether a text says yes or no, in so many words or by what it states."""

import re
from collections.abc import Sequence

import numpy as np

from pairlens._lexicon.closed_classes import MODAL, NEGATION, VALUE, meaning
from pairlens._text.analysis import Tag
from pairlens.features._answers.statements import compared
from pairlens.features._batch import PairBatch

_YES = r"yes|true|correct|right|yeah|yep|indeed|certainly|absolutely|definitely|of course|sure"
_NO = r"no|false|incorrect|untrue|wrong|nope|never|not at all|not really|no way"
_VERDICT = re.compile(
    r"(?i)(?:^|(?<=[.,;:!?] )|\b(?:answer|statement|claim|that|it|this)(?: is|'s| would be) "
    r"|\b(?:say|so|therefore) )\W{0,2}"
    rf"(?:(?P<no>{_NO}|not (?:{_YES}|so|the case)|(?:{_YES}) not|I don't think so)"
    rf"|(?P<yes>{_YES}|I think so))"
    r"(?= ?[^\w /'-]| -|$| (?:because|it|they|s?he|the|there|I|we|you|that|or|and)\b|/)"
)
_BOTH = re.compile(r"(?i)\b(?:yes|true|no|false) ?(?:or|and|/) ?(?:yes|true|no|false)\b")
_AUXILIARY = r"is|are|was|were|do|does|did|can|could|will|would|should|has|have|had|must"
_ASKING = re.compile(rf"(?i)(?:^|(?<=[.,:] ))(?:{_AUXILIARY})(?:n?'t)? (?P<claim>[^?]{{1,300}})")
_ELLIPSIS = re.compile(
    rf"(?i)(?:it|they|s?he|there|you|we|I)(?:'s|'re| (?:{_AUXILIARY}|wo))"
    r"(?P<no>n?'t| ?not)?(?:[.,!]|$)"
)
_UNSURE = meaning(MODAL, "might")


def verdict(text: str) -> int:
    """1 if the text has a yes, -1 if it has a no, and 0 if it has neither or both.

    >>> verdict("No, it is round."), verdict("It does."), verdict("No one knows.")
    (-1, 1, 0)
    """
    if _BOTH.search(text):
        return 0
    if found := _VERDICT.search(text) or _ELLIPSIS.match(text):
        return -1 if found["no"] else 1
    return 0


def is_bare_verdict(text: str) -> bool:
    """Whether it is only a word such as "Yes" or "false"."""
    return text.lower().strip(".!") in ("yes", "no", "true", "false")


def claim_of(question: str) -> str:
    """What a yes would affirm; "" unless the question asks for a yes or a no.

    >>> claim_of("Is the earth flat?"), claim_of("Who is he?")
    ('the earth flat', '')
    """
    if _BOTH.search(question):
        return _BOTH.sub("", question).strip(" :?.,()")
    found = _ASKING.search(question)
    claim = found["claim"].removeprefix("it true that ") if found else ""
    return re.sub(r"(?<=\d) an? ", " is a ", claim)  # or "21 a" would be a current


def _polarity(batch: PairBatch, pair: int) -> int:
    """Of one pair of a claim and a statement."""
    sides, (a, a_end, b, b_end) = batch.differences.sides, batch.term_spans[pair]
    links, is_negated = sides.links, sides.places["is_negated"]
    claim = a + np.flatnonzero(sides.is_content[a:a_end])
    is_modal = (sides.group[b:b_end] == MODAL) & (sides.mate[b:b_end] < 0)
    if not len(claim) or (is_modal & (sides.terms["meanings"][b:b_end] == _UNSURE)).any():
        return 0
    is_kept = (sides.mate[claim] >= 0) | (links["synonymy"][claim] > 0.3)
    is_kept &= ~links["is_opposite"][claim]
    partners = np.maximum(sides.mate, sides.rival)[claim]
    is_named = sides.terms["is_name"] | (sides.group == VALUE)
    # "The earth is round" denies that it is flat, and "It is Canberra" that it is Sydney.
    is_replaced = ~is_kept & (partners >= 0) & (links["steps_up"][partners] == 0)
    tags = np.where(sides.terms["tag"] == Tag.PROPN, Tag.NOUN, sides.terms["tag"])
    is_replaced &= (
        links["is_opposite"][claim]
        | links["in_place"][claim] & (tags[claim] == tags[partners])
        | is_named[claim] & is_named[partners]
    )
    is_met = is_kept | is_replaced
    # A pronoun may stand for the subject, but what is said of it must be there.
    is_denial = is_met.mean() > 0.5 and (sides.group[b:b_end] == NEGATION).any()
    adds_nothing = not (sides.is_content[b:b_end] & (sides.mate[b:b_end] < 0)).any()
    if not (is_met[-1] or is_denial or (adds_nothing and is_met[1:].any())):
        return 0
    last = np.flatnonzero(is_met)[-1]
    is_turned = is_negated[partners[last]] != is_negated[claim[last]]
    is_new = (sides.mate[b:b_end] < 0) & (sides.rival[b:b_end] < 0)
    denies = sides.terms["is_negative"][b:b_end] & (sides.group[b:b_end] != NEGATION)
    is_turned ^= (is_new & denies & ~is_negated[b:b_end]).any()  # "It is impossible to ..."
    if links["is_opposite"][claim[is_replaced]].any():
        return 1 if is_turned else -1
    if is_replaced.any():
        return 0 if is_turned or not is_kept.any() else -1
    if is_turned or (sides.places["exchanged"][claim] >= 0).any():
        return -1
    return 1 if is_met.mean() >= 0.5 or adds_nothing else 0


def stated_verdicts(pairs: Sequence[tuple[str, str]]) -> list[int]:
    """For each claim and statement: 1 if it affirms the claim, -1 if it denies it, or else 0."""
    if not pairs:
        return []
    batch = compared(pairs)
    return [_polarity(batch, pair) for pair in range(len(pairs))]
