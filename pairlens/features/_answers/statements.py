"""Read texts as terms, with what a text does with each: deny it, or offer it as one of several."""

import re
from collections.abc import Sequence

import numpy as np

from pairlens._lexicon.closed_classes import (
    CONNECTIVE,
    LIGHT,
    MODAL,
    NEGATION,
    OPEN,
    QUANTIFIER,
    VALUE,
    meaning,
)
from pairlens._lexicon.vectors import default_vectors
from pairlens._lexicon.word_types import word_types
from pairlens._meaning.terms import terms_of
from pairlens._runtime.arrays import offsets_of, row_numbers
from pairlens._text.analysis import Tag
from pairlens._text.analyzers import load_analyzer
from pairlens._text.tokenizer import code_points

_MONTH = r"(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]*(?: \d\d?(?:st|nd|rd|th)?,)?"
# Chat systems write Markdown and footnotes, whose marks often stick to the word before them.
_TIDYING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\*\*|__|`|\[\^?\d{1,3}\^?\]|(?<=[A-Za-z]{2})[¹²³⁰⁴-⁹]+(?=[.,]|$)", " "),
        (r"(?<=\b(?:1\d|20)\d\d)[¹²³⁰⁴-⁹]+", ""),
        (r"(?<!\S)\*(?=\w)|(?<=\w)\*(?![\w(])", ""),
        (r"(?<=[A-Za-z][a-z]{2})(?=\d{1,3}\b)|(?<=[a-z]{2})(?=[A-Z][a-z]{2}|\d{4})", " "),
        (
            r"(?<=\d{4})(?=(?:by|in|and|at|on|to|with)\b)|(?<=[A-Za-z]{2})(?<![Nn]on)-(?=[A-Za-z])",
            " ",
        ),
        (r"(?<=\b[A-Z])\.(?= (?:It|I|The|This|That|There)\b)", " ."),  # no initial
        (rf"(\b(?:in|since|{_MONTH}) (?:1[5-9]|20)\d\d)[1-9]{{1,3}}(?=\.(?!\d))", r"\1"),
        (r"(?<=\d )(B?)(?:CE|C\.E\.)(?!\w)", lambda era: "BC" if era[1] else "AD"),
        (r"\b((1\d|20)\d\d)-(\d\d)\b(?!-)", r"\1-\2\3"),  # "2001-02"
        (r"(?<=[A-Za-z]{2}) ?/ ?(?=[A-Z][a-z])", " or "),
        # The letter of an option is read as a code if a word such as "number" leads it.
        (
            r"^ *([A-Ha-h])[.) ]*$|\(([A-Ha-h])\)",
            lambda one: f" number {one[one.lastindex].upper()}",
        ),
        (
            r"(?<![\w'./-])(?<![A-Za-z] )(?=A(?:[,;)]|\.?$| (?:n?or|and|is|rather|instead)\b))",
            "number ",
        ),
        (r" +(?=[ ,])", ""),
    )
]
_EXCLUDING = meaning(CONNECTIVE, "except", "instead")
_OR, _AND = meaning(CONNECTIVE, "or", "both"), meaning(CONNECTIVE, "and")
_UNSURE = meaning(MODAL, "might", "likely")
_REJECTIONS = ("wrong", "incorrect", "false", "untrue", "mistake", "unlike")
_CORRECTION = re.compile(
    r"(?i)[.?!;,] (?:no|wait|actually),|\bbut (?:[\w']+ ){0,4}(?:actually|really|in fact)\b"
)
_VERDICTS = {
    **dict.fromkeys(("yes", "true", "correct", "yeah", "yep"), 1),
    **dict.fromkeys(("no", "false", "incorrect", "nope"), -1),
}
_FIRST_WORD = re.compile(
    r"\W*(?:(?:the )?(?:answer|statement|that|it|this)(?: is|'s|:) )?(\w+)"
    r"(?: ?[^\w /]|$| (?:because|it|they|s?he|the|there|i|we|you|that)\b)"
)


def tidied(text: str) -> str:
    """Without the marks of Markdown and footnotes.

    >>> tidied("It was sung by**Eddie Vedder**[1] in 19911.")
    'It was sung by Eddie Vedder in 1991.'
    """
    for pattern, replacement in _TIDYING:
        text = pattern.sub(replacement, text)
    return text.strip()


def verdict(text: str) -> int:
    """1 if the text opens with a yes, -1 with a no, and 0 otherwise."""
    found = _FIRST_WORD.match(text.lower())
    return _VERDICTS.get(found[1], 0) if found else 0


def _since(marked: np.ndarray) -> np.ndarray:
    """For each term, the last marked one up to it."""
    return np.maximum.accumulate(np.where(marked, np.arange(len(marked)), 0))


class Statements:
    """One row a term. Text i has the rows `offsets[i]:offsets[i + 1]`.

    A *mention* is a run of terms such as "Victor Hugo". A *series* is a run of mentions that
    commas, "and" or "or" join. The built-in analyzer and vectors are always used.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = list(map(tidied, texts))
        analysis = load_analyzer("builtin").analyze(self.texts, parse=False)
        self.offsets, self.terms, self.values = terms_of(
            self.texts, analysis, word_types(analysis.strings)
        )
        self.vectors = default_vectors().embed(analysis.strings)
        self.text = row_numbers(self.offsets)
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
        self._read_phrases()
        self._read_series()
        self._read_denials()
        self._read_corrections()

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

    def _read_phrases(self) -> None:
        """WordNet lists "French capital" for Paris, but that only describes it."""
        phrase = self.terms["phrase"]
        run = np.cumsum((np.diff(phrase, prepend=-1) != 0) | self.is_first) - 1
        is_capital = np.fromiter((word[0].isupper() for word in self.written), bool, len(run))
        is_lower = ~is_capital & self.is_content
        is_mixed = np.bincount(run, is_lower) * np.bincount(run, is_capital & self.terms["is_name"])
        describes = is_mixed + np.bincount(run, self._spelt("capital")) > 0
        #: The collocation of WordNet that it is part of, or -1.
        self.phrase = np.where(describes[run], -1, phrase)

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

    def _read_denials(self) -> None:
        is_but = self._spelt("but")
        is_exception = is_but & self.before(self.group == QUANTIFIER)  # "anything but"
        self.is_denial = (
            ((self.group == NEGATION) & ~self.after(self._spelt("doubt", "question", "wonder")))
            | self._are(CONNECTIVE, _EXCLUDING)
            | is_exception
            | (self._spelt("doubt") & self.before(self._spelt("i")))
            | (self._spelt("nor") & ~self.before(self.is_content))
        )
        is_listing = self._are(CONNECTIVE, _OR | _AND | _EXCLUDING) & ~is_but
        opens = self.after_pause | ((self.group == CONNECTIVE) & ~is_listing & ~is_exception)
        opens |= self._spelt("but not") | (self.is_and & self.after(self.is_denial))
        denials = offsets_of(self.is_denial)
        #: An odd number of denials comes before it in its clause.
        self.is_denied = (denials[:-1] - denials[_since(opens)]) % 2 == 1
        starts = offsets_of(self.is_content & (np.diff(self.mention, prepend=-1) > 0))
        #: The mentions from the last denial to it, its own included.
        self.reach = starts[1:] - starts[_since(self.is_denial)]
        # "Saturn is larger than Jupiter" does not give Jupiter.
        is_than = np.fromiter((word.endswith("than") for word in self.words), bool, len(opens))
        is_outdone = self.before(is_than & ~self.is_denial) & (self.group == OPEN)
        is_outdone = np.bincount(self.mention, is_outdone)[self.mention] > 0
        self.is_denied, self.reach[is_outdone] = self.is_denied ^ is_outdone, 1
        rejects = ((self.group == NEGATION) & self.is_denial) | self._spelt(*_REJECTIONS)
        rejects |= (self.group == MODAL) & self.after(rejects & ~self.after_pause)
        is_followed = self.after(rejects & ~self.after_pause) & self.is_content
        #: Its mention is the subject of a denial: "Paris is not the capital".
        self.is_rejected = np.bincount(self.mention, is_followed)[self.mention] > 0

    def _read_corrections(self) -> None:
        ends = [
            max((found.end() for found in _CORRECTION.finditer(text)), default=len(text))
            for text in self.texts
        ]
        #: It follows the text's last correction, as Lyon does in "Paris? No, Lyon".
        self.is_corrected = self.terms["start"] >= np.array(ends, int)[self.text]
