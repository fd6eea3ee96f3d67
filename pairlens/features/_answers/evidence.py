"""The terms of each pair's reference and answer, and how well the other text meets each one.

The judge of meaning links them, and says which are negated, synonymous or opposed.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from pairlens._lexicon.closed_classes import OPEN, VALUE
from pairlens._lexicon.vectors import word_cosine
from pairlens._runtime.arrays import offsets_of, ranges, row_numbers
from pairlens._runtime.compiling import kernel
from pairlens.features._answers.amounts import Amount, value_in, value_match
from pairlens.features._answers.rulings import Reading
from pairlens.features._answers.statements import Statements, compared
from pairlens.features._batch import ratio

FOUND = 0.55  # the least match that counts as a mention of a term
MOST_COMPARED = 40  # values or misspelt words of a text, that are compared one by one
_TYPO = 0.72  # the least share of its letters that a misspelt word keeps
_ASKED_PART = re.compile(r"(?i)\b(?:what|which|the)(?: \w+)?? (year|month|day|date)\b(?! and)")


class Side:
    """The terms of each pair's reference, or of its answer. One row a *slot*, a term of one pair.

    The methods take one value a slot. Unless they say otherwise, they return one value a pair.
    """

    def __init__(self, read: Statements, spans: np.ndarray) -> None:
        lengths = spans[:, 1] - spans[:, 0]
        #: `term` is each slot's row in `read`.
        self.offsets, self.term = offsets_of(lengths), ranges(spans[:, 0], lengths)
        self.pair = row_numbers(self.offsets)
        self.terms, self.weight = read.terms[self.term], read.weight[self.term]
        self.is_content, self.is_value = read.is_content[self.term], read.group[self.term] == VALUE
        #: How well the other text meets each slot: by the same lemma or value; also by a synonym, a
        #: short form or a misspelling; and also by a near vector.
        self.same, self.alike, self.near = np.zeros((3, len(self.term)))
        self.in_question = np.zeros(len(self.term), bool)

    def slots(self, pair: int) -> slice:
        return slice(*self.offsets[pair : pair + 2].tolist())

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.pair, values, len(self.offsets) - 1)

    def any(self, values: np.ndarray) -> np.ndarray:
        return self.sum(values) > 0

    def max(self, values: np.ndarray) -> np.ndarray:
        found = np.zeros(len(self.offsets) - 1)
        np.maximum.at(found, self.pair, values)
        return found

    def mean(self, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return ratio(self.sum(values * weights), self.sum(weights))

    def count_before(self, chosen: np.ndarray) -> np.ndarray:
        """For each slot, the chosen ones before it in its text."""
        counts = offsets_of(chosen)
        return counts[:-1] - counts[self.offsets[self.pair]]

    def is_first(self, chosen: np.ndarray) -> np.ndarray:
        """For each slot, whether it is the first chosen one of its text."""
        return chosen & (self.count_before(chosen) == 0)

    def starts(self, runs: np.ndarray) -> np.ndarray:
        """For each slot, whether it starts one of the `runs` of terms, such as a mention."""
        return (np.diff(runs[self.term], prepend=-1) != 0) | (np.diff(self.pair, prepend=-1) != 0)

    def spread(self, runs: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        """For each slot, whether it shares its run with a chosen one."""
        own = np.cumsum(self.starts(runs)) - 1
        return np.bincount(own, chosen)[own] > 0


@kernel
def _nearest(
    forms: np.ndarray, is_word: np.ndarray, spans: np.ndarray, directions: np.ndarray
) -> np.ndarray:
    """For each term that `is_word`, its best cosine with such a term of the other text."""
    best = np.zeros(len(forms))
    for a, a_end, b, b_end in spans:
        for i in range(a, a_end):
            for j in range(b, b_end if is_word[i] else b):
                if is_word[j]:
                    cosine = min(word_cosine(directions, forms[i], forms[j]), 1.0)
                    best[i], best[j] = max(best[i], cosine), max(best[j], cosine)
    return best


class Evidence:
    """For rows that have been read, and the `accepted` of each one's `Answer`.

    The reference's *wanted* terms are its content terms that the question does not give away.
    """

    def __init__(self, rows: Sequence[Reading], accepted: Sequence[str]) -> None:
        self.rows = rows
        questions = [row.question for row in rows]
        self.batch = batch = compared([row[:2] for row in rows], [*questions, *accepted])
        self.sides = sides = batch.differences.sides
        self.read = read = Statements(sides)
        self.reference = a = Side(read, batch.term_spans[:, :2])
        self.answer = b = Side(read, batch.term_spans[:, 2:])
        in_question = self._occur_in(1)
        content = a.is_content | ~a.any(a.is_content)[a.pair]
        new = content & ~in_question[a.term]
        # A question that offers a choice holds the whole reference.
        self.is_wanted = np.where(a.any(new)[a.pair], new, content)

        #: Of all the terms of `read`: the one that meets it best in the other text, or -1.
        self.partner = np.where(sides.mate >= 0, sides.mate, sides.rival).astype(np.int64)
        same, alike = (sides.mate >= 0) * 1.0, self._judged_likeness()
        self._match_values(same)
        self._match_spellings(alike, same)
        # A word that the answer repeats from the question meets only itself.
        is_echo = np.zeros(len(same), bool)
        is_echo[b.term] = in_question[b.term]
        alike[is_echo | (is_echo[self.partner] & (self.partner >= 0))] = 0
        same, alike = self._for_repeats(same), self._for_repeats(np.maximum(same, alike))
        is_word = (read.group == OPEN) & ~is_echo
        forms = np.ascontiguousarray(sides.terms["form"])
        near = np.maximum(
            alike, _nearest(forms, is_word, batch.term_spans, sides.vectors.directions)
        )
        for side in (a, b):
            side.same, side.alike, side.near = same[side.term], alike[side.term], near[side.term]
            side.in_question = in_question[side.term]

        #: Of the answer's slots: whether it meets a wanted term, and if just one text negates that.
        wanted = np.zeros(len(same))
        wanted[self.partner[a.term[self.is_wanted & (a.alike >= FOUND)]]] = 1
        self.is_hit = (self._for_repeats(wanted)[b.term] > 0) & (b.alike >= FOUND)
        is_negated = sides.places["is_negated"]
        is_denial = a.any(is_negated[a.term] & self.is_wanted)
        self.is_turned = self.is_hit & (is_negated[b.term] != is_denial[b.pair])
        self.is_accepted = self._occur_in(2)[b.term]
        #: Of the reference's slots. `upheld` is `alike` where both texts negate it, or neither.
        is_affirmed = self._for_repeats(~is_negated * 1.0) > 0
        partner = self.partner[a.term]
        agree = np.where(is_negated[a.term], is_negated[partner], is_affirmed[partner])
        self.upheld = a.alike * (agree | (partner < 0))
        self.is_opposed = sides.links["is_opposite"][a.term] & agree & (a.same == 0)
        self.weight = a.weight * np.where(read.in_brackets[a.term], 0.3, 1)
        #: The answer's content that neither the reference nor the question has.
        self.is_extra = b.is_content & (b.alike < 0.5) & ~b.in_question

    def _occur_in(self, block: int) -> np.ndarray:
        """For each term, whether its row's question (1) or accepted references (2) have it too."""
        analysis, terms, count = self.batch.analysis, self.sides.terms, len(self.rows)
        texts = self.batch.given[block * count :][:count, 0]
        lengths = np.diff(analysis.offsets)[texts]
        tokens = ranges(analysis.offsets[texts], lengths)
        pair, owner = self.sides.side // 2 << 32, np.repeat(np.arange(count), lengths) << 32
        known = np.concatenate([owner + analysis.form[tokens], owner + analysis.lemma[tokens]])
        found = np.isin(pair + terms["form"], known) | np.isin(pair + terms["key"], known)
        for term in np.flatnonzero(found & (terms["surface"] < 0)).tolist():  # of several tokens
            text = self.batch.texts[texts[self.sides.side[term] // 2]]
            found[term] = self.read.words[term] in text.lower()
        return found

    def _for_repeats(self, values: np.ndarray) -> np.ndarray:
        """The judge links a word once. This gives each term the best value of its repeats."""
        keys = (self.sides.side.astype(np.int64) << 32) + self.sides.terms["key"]
        distinct, places = np.unique(keys, return_inverse=True)
        best = np.zeros(len(distinct))
        np.maximum.at(best, places, values)
        return best[places]

    def _judged_likeness(self) -> np.ndarray:
        """For each term without an equal, how well what the judge found stands in for it."""
        sides, links = self.sides, self.sides.links
        is_value = (sides.group == VALUE) | (sides.group[sides.rival] == VALUE)
        has_rival = (sides.rival >= 0) & ~links["is_opposite"] & ~is_value
        is_excused = (self.batch.differences.probability == 0) & (sides.group == OPEN)
        is_kind = (links["steps_up"] > 0) & (links["steps_up"] <= 3)  # "spaniel" for "dog"
        is_kind[self.reference.term] = False
        return np.select(
            [
                is_excused & sides.differs,
                has_rival & ((links["synonymy"] > 0.2) | links["shares_root"]),
                has_rival & ((links["synonymy"] > 0) | is_kind | is_kind[sides.rival]),
            ],
            [0.9, 0.85, 0.5],
        )

    def values_at(self, terms: np.ndarray) -> list[Amount]:
        """The values of these rows of `read`."""
        sides = self.sides
        spans = sides.terms[terms][["value", "start", "end"]].tolist()
        return [
            value_in(sides.texts[side], sides.values[value], start, end)
            for side, (value, start, end) in zip(sides.side[terms].tolist(), spans, strict=True)
        ]

    def _link(self, matches: np.ndarray, term: int, other: int, match: float) -> None:
        if match > matches[term]:
            matches[term], matches[other] = match, max(match, matches[other])
            self.partner[term], self.partner[other] = other, term

    def _match_values(self, same: np.ndarray) -> None:
        """A value that is rounded, or a date that lacks a part, wherever it stands."""
        a, b = self.reference, self.answer
        is_missing = a.is_value & (same[a.term] == 0)
        for pair in np.flatnonzero(a.any(is_missing) & b.any(b.is_value)).tolist():
            i, j = a.slots(pair), b.slots(pair)
            ours = a.term[i][is_missing[i]][:MOST_COMPARED]
            theirs = b.term[j][b.is_value[j]][:MOST_COMPARED]
            asked, given = _ASKED_PART.search(self.rows[pair].question), self.values_at(theirs)
            for term, wanted in zip(ours.tolist(), self.values_at(ours), strict=True):
                for other, own in zip(theirs.tolist(), given, strict=True):
                    match = value_match(wanted, own, asked[1].lower() if asked else "")
                    self._link(same, term, other, match)

    def _match_spellings(self, alike: np.ndarray, same: np.ndarray) -> None:
        """A name that is misspelt, or spaced otherwise, wherever it stands."""
        a, b, words = self.reference, self.answer, self.read.words
        is_known = self.sides.terms["lemma"] >= 0
        is_missing = a.is_content & ~a.is_value & (same[a.term] == 0)
        for pair in np.flatnonzero(a.any(is_missing) & b.any(b.is_content)).tolist():
            ours, theirs = a.term[a.slots(pair)], b.term[b.slots(pair)].tolist()
            given = [words[term] for term in theirs]
            joined = [x + y for x, y in pairwise(given)]
            for term in ours[is_missing[a.slots(pair)]][:MOST_COMPARED].tolist():
                word = words[term]
                if word in joined:
                    for other in theirs[joined.index(word) :][:2]:
                        alike[term] = 0
                        self._link(alike, term, other, 1.0)
                elif term < ours[-1] and word + words[term + 1] in given:
                    for own in (term, term + 1):
                        self._link(alike, own, theirs[given.index(word + words[term + 1])], 1.0)
                elif len(word) > 3 and word.isalpha():
                    _, match, place = extractOne(word, given, scorer=OSA.normalized_similarity)
                    other = theirs[place]
                    if match >= _TYPO and not self.sides.links["is_opposite"][term]:
                        # "Mitosis" and "meiosis" are both words, and so no misspelling.
                        are_words = is_known[term] and is_known[other] and match < 1
                        self._link(alike, term, other, 0.3 if are_words else match)
