"""How the terms of a text hang together: in a name, in a list, or as one of several guesses."""

from collections.abc import Sequence

import numpy as np

from pairlens._lexicon.closed_classes import CONNECTIVE, LIGHT, MODAL, OPEN, VALUE, meaning
from pairlens._lexicon.vectors import default_vectors
from pairlens._meaning.sides import Sides
from pairlens._runtime.arrays import offsets_of
from pairlens._text.analysis import Tag
from pairlens._text.analyzers import load_analyzer
from pairlens._text.tokenizer import code_points
from pairlens.features._batch import PairBatch

_OR, _AND = meaning(CONNECTIVE, "or", "both"), meaning(CONNECTIVE, "and")
_UNSURE = meaning(MODAL, "might", "likely")


def compared(pairs: Sequence[tuple[str, str]], beside: Sequence[str] = ()) -> PairBatch:
    """Cleaned pairs for the judge, with the built-in analyzer and vectors.

    The texts `beside` them are only analysed. They follow the pairs in the batch's `given`.
    """
    # A full stop has no terms. Unlike a blank text, it keeps its pair's place among the others.
    rows = [(a.strip() or ".", b.strip() or ".") for a, b in pairs] + [(x, "") for x in beside]
    swapped = np.zeros(len(rows), bool)
    return PairBatch(rows, swapped, load_analyzer("builtin"), default_vectors(), parse=False)


def _since(marked: np.ndarray) -> np.ndarray:
    """For each term, the last marked one up to it."""
    return np.maximum.accumulate(np.where(marked, np.arange(len(marked)), 0))


class Statements:
    """One row for each slot of the judge's `sides`.

    A *mention* is a run of terms such as "Victor Hugo". A *series* is a run of mentions that
    commas, "and" or "or" join.
    """

    def __init__(self, sides: Sides) -> None:
        self.texts, self.text, self.terms = sides.texts, sides.side, sides.terms
        spans = zip(
            self.text.tolist(), *(self.terms[x].tolist() for x in ("start", "end")), strict=True
        )
        self.written = [self.texts[text][start:end] for text, start, end in spans]
        self.words = [word.lower() for word in self.written]
        self.is_first = np.diff(self.text, prepend=-1) != 0
        self.opens_sentence = self.is_first | (np.diff(self.terms["sentence"], prepend=-1) != 0)
        self._read_marks()
        # In a title such as "Dr. No", a word of a closed class is only a word.
        is_title = self.terms["is_name"] & ~self.terms["is_initialism"] & ~self.after_pause
        self.group = np.where(is_title & (self.terms["group"] != VALUE), OPEN, self.terms["group"])
        self.is_content = (self.group == OPEN) | (self.group == VALUE)
        is_light = self.terms["weight"] == LIGHT
        self.weight = self.terms["idf"] * np.select([self.is_content, is_light], [1, 0.1], 0.4)
        self._read_series()

    def _read_marks(self) -> None:
        characters = code_points("\n".join([*self.texts, ""]))
        first = offsets_of([len(text) + 1 for text in self.texts])[self.text]
        start = first + self.terms["start"]
        previous = np.where(self.is_first, first, np.roll(first + self.terms["end"], 1))

        def count(marks: bytes, since: np.ndarray) -> np.ndarray:
            counts = offsets_of(np.isin(characters, [*marks]))
            return counts[start] - counts[since]

        self.after_comma = count(b",;", previous) > 0
        self.after_stop = self.opens_sentence | (count(b":!?()", previous) > 0)
        self.after_pause = self.after_comma | self.after_stop
        self.after_quote = count(b'"', previous) > 0
        self.in_brackets = count(b"(", first) > count(b")", first)

    def _are(self, group: int, meanings: int) -> np.ndarray:
        return (self.group == group) & (self.terms["meanings"] & meanings != 0)

    def _spelt(self, *words: str) -> np.ndarray:
        return np.fromiter(map(frozenset(words).__contains__, self.words), bool, len(self.words))

    def before(self, values: np.ndarray) -> np.ndarray:
        """Whether the term before each one, in its sentence, is marked."""
        return np.roll(values, 1) & ~self.opens_sentence

    def after(self, values: np.ndarray) -> np.ndarray:
        """Whether the term after each one, in its sentence, is marked."""
        return np.roll(values & ~self.opens_sentence, -1)

    def _read_series(self) -> None:
        terms = self.terms
        self.is_or = self._are(CONNECTIVE, _OR) & ~self._spelt("either")
        self.is_and = self._are(CONNECTIVE, _AND) & ~self._spelt("but", "yet")
        self.is_unsure = self._are(MODAL, _UNSURE)
        is_verb = (terms["tag"] == Tag.VERB) & ~terms["is_name"] & ~self.is_first
        is_link = self._spelt("of") & self.before(terms["is_name"]) & self.after(terms["is_name"])
        is_part = (self.is_content & ~is_verb) | is_link
        goes_on = is_part & self.before(is_part) & ~self.after_pause & ~terms["after_be"]
        goes_on &= ~self.after_quote
        self.mention = np.cumsum(~goes_on) - 1
        # After "or", the alternative may start with small words: "or maybe it is in Lyon".
        is_joint = self.is_or | self.is_and
        is_small = ~self.is_content | self._spelt("else", "even")
        last = np.roll(_since(~is_small | is_joint | self.is_first), 1)
        is_led = is_joint[last] & ~self.is_first
        is_added = self.after_comma & ~terms["after_article"] & (is_part | self.is_unsure)
        is_added |= self.before(self.is_unsure & self.after_comma)
        self.series = np.cumsum(~(goes_on | is_led | is_added | is_joint) | self.is_first) - 1
