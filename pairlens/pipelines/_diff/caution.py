"""What counts as a change in a document, beyond what the flags of any two texts report.

The flags' model learnt from everyday sentences, where a dropped adjective often does no harm and
"by Friday" is "on Friday". In a contract each word is there for a reason, so these rules report
more. They also excuse a few things that plain-language revisions do all the time.
"""

import re
from collections import defaultdict
from itertools import product

import numpy as np
from rapidfuzz.distance import OSA, Prefix

from pairlens._lexicon.closed_classes import MODAL, NEGATION, OPEN, PRONOUN, VALUE, meaning
from pairlens._lexicon.frequency import frequency
from pairlens._lexicon.wordnet import load_dictionary
from pairlens._meaning import Differences
from pairlens._meaning.rules import GROUP_KINDS, HARMLESS, KIND, UNDECIDED
from pairlens._text.analysis import Tag
from pairlens.pipelines._diff.equivalents import are_equivalent

_DOUBTFUL = 0.3  # the probability from which a word is reported that replaced no synonym of it
_RARE = 1e-7  # the frequency below which a word may be a misspelling
# These come and go when a clause is put into plainer words.
_IDLE = frozenset(
    """
    accordance association basis case cases circumstance circumstances connection course deemed
    considered event fact given give gives made make makes manner means nature occur occurs place
    provided provide provides purpose purposes respect said same set forth such take takes thereof
    together way whereby wherein whereupon hereto hereof therein thereto
    age old point reason contained whatsoever herein thereby hereunder thereon thereunder foregoing
    aforesaid extent
    """.split()  # noqa: SIM905
)
# Nouns and verbs that limit or widen a duty when they are added: "try to", "at any time".
_HEDGES = """
    try tries attempt attempts endeavor endeavour seek seeks aim aims intend intends time
    """.split()  # noqa: SIM905
# No word of the left may replace one of the right, though the flags hold them to be alike.
_CONTRASTS = {
    "before, prior to": "on or before, during, on, upon, until, when, once",
    "after, following": "on or after, during",
    "by, no later than, not later than": "on",
    "to": "by, from",
    "over, above": "at least",
    "under, below": "at most, up to",
    "any": "all, each, every, both, some",
    "either": "both, each",
    "unless": "when, where",
    "should": "shall, must, will",
}
_CLASHES = {
    frozenset(pair)
    for left, right in _CONTRASTS.items()
    for pair in product(left.split(", "), right.split(", "))
}
# Near synonyms in everyday English, of which a contract means exactly one.
_TERMS_OF_ART = re.compile(
    r"suspen|terminat|expir|cancel|requir|request|ask|voidable|void|immediate|prompt|price|cost|court|tribunal"
    r"|material|substantial|seek|obtain|sole|exclusive|warrant|represent|guarant|"
    r"greater|lesser|higher|lower|sublicen|licen|subcontract|contract|subleas|leas|purchas|use"
)
# "Licensor" is not "licensee", nor "void" "voidable", though they have one root.
_OWN_MEANING = re.compile(r"(?:ee|[eo]r|able|ible|less)s?$")
_ENDING = re.compile(
    r"e?(?:|s|d|ing|ly|y|al|ally|ments?|(?:at|t|s)?ions?|[ae]n(?:ce|t)|ity|ive|ure|pt|ving|ves?|ved)"
)


def _spelling(word: str) -> str:
    """The same for the British and the American spelling."""
    return re.sub(r"(?<=...[iy])z", "s", re.sub(r"(?<=...)our", "or", word))


class _Caution:
    """Each rule reports some slots, or excuses some that the flags' own rules left undecided."""

    def __init__(self, differences: Differences) -> None:
        self.sides = sides = differences.sides
        self.verdict, self.probability = differences.verdict, differences.probability
        self.terms, self.slots = sides.terms, np.arange(len(sides.side))
        self.words = [sides.written(slot, slot).lower() for slot in self.slots.tolist()]
        self.before, self.after = sides.neighbour(-1), sides.neighbour(1)
        #: Only a space lies between it and the next.
        self.adjoins = self.terms["start"][self.after] == self.terms["end"] + 1

    def _are(self, *words: str) -> np.ndarray:
        return np.fromiter(map(frozenset(words).__contains__, self.words), bool, len(self.words))

    def _report(self, chosen: np.ndarray, kind: int | np.ndarray = UNDECIDED) -> None:
        """The chosen slots and their rivals. Those that have a kind of change keep it."""
        kinds, own = np.where(self.verdict >= 0, self.verdict, kind), np.flatnonzero(chosen)
        for slots in (own, self.sides.rival[own]):
            self.verdict[slots[slots >= 0]] = kinds[own[slots >= 0]]
            self.probability[slots[slots >= 0]] = 1

    def _report_pair(self, i: int, j: int, kind: int) -> None:
        if self.verdict[i] < 0 and self.verdict[j] < 0:
            self.sides.rival[[i, j]] = j, i  # so that one flag names both
            self.verdict[[i, j]], self.probability[[i, j]] = kind, 1

    def _excuse(self, slots: list[int] | np.ndarray) -> None:
        self.verdict[slots], self.probability[slots] = HARMLESS, 0

    def _is_one_word(self, i: int, j: int) -> bool:
        """In two parts of speech, as "receipt" and "receives" are, or once misspelt."""
        x, y = self.words[i], self.words[j]
        if _spelling(x) == _spelling(y):
            return True
        if self.terms["is_name"][[i, j]].any():
            return False
        rarer, commoner = sorted(map(frequency, (x, y)))
        lemmas = self.terms["lemma"][[i, j]]
        if lemmas.min() < 0 and OSA.distance(x, y) == 1 and rarer < max(_RARE, commoner / 50):
            return True
        if _OWN_MEANING.search(x) or _OWN_MEANING.search(y):
            return False
        derived, start = load_dictionary().wordnet.derived, Prefix.similarity(x, y)
        if lemmas[0] >= 0 and lemmas[1] in derived.values[slice(*derived.offsets[lemmas[0] :][:2])]:
            return True
        return start >= 4 and all(_ENDING.fullmatch(word[start:]) for word in (x, y))

    def excuse_forms(self) -> None:
        """A word that only changed its form, and one that says nothing by itself."""
        sides, waiting = self.sides, defaultdict[tuple[int, str], list[int]](list)
        is_word = (self.verdict == UNDECIDED) & (sides.group == OPEN)
        for slot in np.flatnonzero(is_word).tolist():
            side, start = sides.side[slot], self.words[slot][:2]
            others = waiting[side ^ 1, start]
            if mates := [other for other in others if self._is_one_word(slot, other)]:
                others.remove(mates[0])
                self._excuse([slot, mates[0]])
            else:
                waiting[side, start].append(slot)
        is_idle = self._are(*_IDLE) & ~self.terms["is_name"]
        is_sole = sides.site_sums(sides.mate < 0)[[sides.half, sides.half ^ 1]].max(axis=0) == 1
        is_swapped = is_sole & (sides.rival >= 0) & (is_word & ~is_idle)[sides.rival]
        self._excuse(np.flatnonzero(is_word & is_idle & ~is_swapped))

    def excuse_denials(self) -> None:
        """A prefix for "not": "non-refundable" and "will not be refunded"."""
        sides = self.sides
        is_lone = (sides.group == NEGATION) & (sides.mate < 0) & (sides.rival[self.after] >= 0)
        for slot in np.flatnonzero(is_lone).tolist():
            word, other = self.after[slot], sides.rival[self.after[slot]]
            denial = re.match(r"(?:non-?|un|in)(.{4})", self.words[other])
            if denial and self.words[word].startswith(denial[1]):
                self._excuse([slot, word, other])

    def excuse_doublets(self) -> None:
        """One half of a pair that says one thing twice, as "changed or modified" does."""
        is_lone = (self.verdict == UNDECIDED) & (self.sides.rival < 0)
        for joint in np.flatnonzero(self._are("and", "or")).tolist():
            pair = self.before[joint], self.after[joint]
            if pair[0] != joint != pair[1] and are_equivalent(*(self.words[own] for own in pair)):
                self._excuse([own for own in pair if is_lone[own]][:1])

    def excuse_prohibitions(self) -> None:
        """After "neither" or "no", "shall" forbids as "may" does."""
        sides, first = self.sides, self.sides.offsets[self.sides.side]
        is_modal = self._are("shall", "will", "may", "can")
        is_first = np.cumsum(is_modal) - np.cumsum(is_modal)[first] == 1
        forbids = is_modal & is_first & self._are("neither", "no", "none")[first]
        self._excuse(np.flatnonzero(forbids & (sides.rival >= 0) & forbids[sides.rival]))

    def excuse_repeated_subject(self) -> None:
        """Where one sentence became two, the second names the first one's subject again."""
        sides, sentence, key = self.sides, self.terms["sentence"], self.terms["key"]
        is_again = (sentence != sentence[self.before]) & (key == key[sides.offsets[sides.side]])
        self._excuse(np.flatnonzero(is_again & (self.verdict == UNDECIDED) & (sides.rival < 0)))

    def report_words(self) -> None:
        """A name or value without its equal; a qualifier or a list's member that came or went."""
        sides, terms, is_undecided = self.sides, self.terms, self.verdict == UNDECIDED
        is_content = is_undecided & sides.is_content
        has_rival = (sides.rival >= 0) & is_undecided[sides.rival]
        spare = sides.sums(is_content & ~has_rival).ravel()[sides.side ^ 1]
        is_alone = ~has_rival & (spare + sides.site_sums(is_content)[sides.half ^ 1] == 0)
        is_joint = self._are("and", "or", "nor", "and/or")
        is_listed = is_joint[self.before] | is_joint[self.after]
        is_listed |= terms["after_mark"] & terms["after_mark"][self.after]
        is_noun = np.isin(terms["tag"], (Tag.NOUN, Tag.PROPN))
        qualifies = np.isin(terms["tag"], (Tag.ADJ, Tag.ADV)) | is_noun[self.after] & self.adjoins
        is_phrase = sides.site_sums(is_content)[sides.half] > 1
        self._report(
            is_content & is_alone & (qualifies | is_listed | is_phrase | self._are(*_HEDGES))
        )
        keys = sides.side.astype(np.int64) << 32 | terms["key"]
        is_new = has_rival | is_listed | ~np.isin(keys ^ 1 << 32, keys)
        self._report(is_content & ((sides.group == VALUE) | terms["is_name"] & is_new))
        is_unrelated = has_rival & (sides.links["synonymy"] == 0)
        self._report(is_content & is_unrelated & (self.probability >= _DOUBTFUL))
        for slot in np.flatnonzero(is_content & has_rival).tolist():
            x, y = (_TERMS_OF_ART.match(self.words[own]) for own in (slot, sides.rival[slot]))
            if x and y and x[0] != y[0]:
                self._report_pair(slot, sides.rival[slot], KIND["word"])

    def report_values(self) -> None:
        """Values that only roughly agree: "30 days" and "one month", "March" and "March 1"."""
        sides, is_value = self.sides, self.sides.group == VALUE
        for slot in np.flatnonzero(is_value & (sides.rival >= 0) & is_value[sides.rival]).tolist():
            x, y = (sides.values[self.terms["value"][own]] for own in (slot, sides.rival[slot]))
            if x.key not in (y.key, *y.readings) and y.key not in x.readings:
                self._report_pair(slot, sides.rival[slot], KIND["number"])

    def report_contrasts(self) -> None:
        """Two small words of `_CONTRASTS`, before the same word."""
        sides = self.sides
        follower = sides.mate[self.after]
        is_placed = ~sides.is_content & (self.after > self.slots) & (follower >= 0)
        for slot in np.flatnonzero(is_placed).tolist():
            other = self.before[follower[slot]]
            is_elsewhere = (
                sides.mate[slot] >= 0 and self.words[sides.mate[slot]] == self.words[slot]
            )
            if {self.words[slot], self.words[other]} in _CLASHES and not is_elsewhere:
                self._report_pair(slot, other, GROUP_KINDS[sides.group[slot]])

    def report_duties(self) -> None:
        """A duty that is lifted, "need not" for "must not"; or weakened by "can" or "should"."""
        sides, is_negation = self.sides, self.sides.group == NEGATION
        is_modal = sides.group == MODAL
        is_duty = is_modal & (self.terms["meanings"] & meaning(MODAL, "must") != 0)
        is_lifted = is_duty & (
            is_negation[self.before] | self._are("need") & is_negation[self.after]
        )
        is_lifted &= ~self._are("must", "shall")
        for slot in np.flatnonzero(is_lifted & (sides.mate >= 0) & ~is_lifted[sides.mate]).tolist():
            self._report_pair(slot, sides.mate[slot], KIND["modal"])
        is_forbidding = is_modal & is_negation[self.after] & ~is_lifted
        is_turned = sides.sums(is_forbidding).ravel()
        self._report(is_lifted & (is_turned[sides.side ^ 1] > is_turned[sides.side]), KIND["modal"])
        is_weak = self._are("can", "could", "should") & (self.verdict == UNDECIDED)
        self._report(is_weak & ~self.terms["after_mark"], KIND["modal"])

    def report_permissions(self) -> None:
        """A prohibition became "may". The flags take that for "need not", which "may" does mean."""
        sides = self.sides
        is_negation = sides.group == NEGATION
        denials = sides.sums(is_negation | self.terms["is_negative"]).ravel()
        is_denied = is_negation[self.after] | is_negation[sides.offsets[sides.side]]
        is_denied &= self._are("shall", "must", "will") & (
            denials[sides.side] > denials[sides.side ^ 1]
        )
        is_allowed = self._are("may", "can") & ~is_negation[self.after]
        self._report(is_denied & (sides.rival >= 0) & is_allowed[sides.rival], KIND["modal"])

    def report_exchanges(self) -> None:
        """A name or value in the very place of another, though each also stands somewhere else."""
        sides, terms, is_anchor = self.sides, self.terms, self.sides.links["is_anchor"]
        is_noun = np.isin(terms["tag"], (Tag.NOUN, Tag.PROPN))
        is_named = terms["is_name"] | (sides.group == VALUE) | is_noun & (self.before == self.slots)
        by = sides.sums(self._are("by"))  # a passive turns them round, and so may a list
        is_joint = self._are("and", "or")
        is_loose = is_named & ~is_anchor & ~is_joint[self.before] & ~is_joint[self.after]
        is_loose &= (by[:, 0] == by[:, 1])[sides.side // 2]
        for slot in np.flatnonzero(is_loose).tolist():
            left, right = self.before[slot], self.after[slot]
            start = sides.offsets[sides.side[slot] ^ 1] if left == slot else sides.mate[left] + 1
            last = sides.offsets[(sides.side[slot] ^ 1) + 1] - 1
            other = last if right == slot else sides.mate[right] - 1
            is_placed = start == other and sides.side[other] == sides.side[slot] ^ 1
            is_other = is_placed and is_loose[other] and terms["key"][slot] != terms["key"][other]
            if is_other and max(sides.mate[slot], sides.mate[other]) >= 0:
                self._report_pair(
                    slot, other, KIND["number" if sides.group[slot] == VALUE else "name"]
                )

    def report_shifts(self) -> None:
        """A modifier that now stands before another noun, or "only" that left its party."""
        sides, tag, mate = self.sides, self.terms["tag"], self.sides.mate
        is_anchor = sides.links["is_anchor"]
        is_noun = np.isin(tag, (Tag.NOUN, Tag.PROPN)) | self.terms["is_name"]
        modifies = (is_noun | (tag == Tag.ADJ)) & (sides.group == OPEN)
        modifies &= self.adjoins & (is_noun & is_anchor)[self.after]
        is_party = (self.terms["is_name"] | (sides.group == PRONOUN))[self.after]
        is_shifted = modifies & modifies[mate] | self._are("only") & (is_party != is_party[mate])
        for slot in np.flatnonzero(is_shifted & (mate >= 0) & ~is_anchor).tolist():
            self._report_pair(slot, mate[slot], KIND["word"])


def be_cautious(differences: Differences) -> None:
    """Change the verdicts and probabilities of `differences` to those for a document."""
    caution = _Caution(differences)
    caution.excuse_forms()
    caution.excuse_denials()
    caution.excuse_doublets()
    caution.excuse_prohibitions()
    caution.excuse_repeated_subject()
    caution.report_contrasts()
    caution.report_values()
    caution.report_duties()
    caution.report_permissions()
    caution.report_exchanges()
    caution.report_shifts()
    caution.report_words()
