"""Read short strings as words and codes, without case and punctuation."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from pairlens._lexicon.frequency import frequency, idf_weights
from pairlens._runtime.arrays import Ragged, offsets_of, row_numbers
from pairlens._text.tokenizer import code_points

_SHORT_FORMS = {
    "incorporated": "inc",
    "corporation": "corp",
    "company": "co",
    "limited": "ltd",
    "proprietary": "pty",
    "private": "pvt",
    "&": "and",
}
_LEGAL_FORMS = {
    *_SHORT_FORMS.values(),
    *("llc", "llp", "lp", "plc", "pte", "gmbh", "ag", "sa", "sarl", "srl", "bv", "nv", "ab", "oy"),
}
_SMALL_WORDS = {"a", "an", "and", "for", "in", "of", "on", "the", "to"}
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}(?!\d))")
_GAPS = str.maketrans(dict.fromkeys(",;:()[]|", " "))
_DECIMAL = re.compile(r"\d+\.\d+")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_PIECE = re.compile(r"[^\W_]+(?:(?:\+\+?|#)(?!\w))?|&")
_SHORTEST_CODE, _SHORTEST_NUMERIC_CODE = 4, 5  # characters


@lru_cache(maxsize=2**16)
def _words_in(run: str) -> tuple[str, ...]:
    """The words in a run of characters that has no space."""
    if _DECIMAL.fullmatch(number := run.strip(".$")):
        return (number.rstrip("0").rstrip("."),)
    pieces = _PIECE.findall(run.replace("'", ""))
    if pieces[1:] and (any(map(str.isdigit, run)) or max(map(len, pieces)) == 1):
        return ("".join(pieces),)
    return tuple(_SHORT_FORMS.get(piece, piece) for piece in pieces)


def split_words(text: str) -> list[str]:
    """The words of a cleaned text. A code, or a run of initials, is one word.

    >>> split_words("I.B.M. Corporation: KX-TS208W & Blu-ray, 2.50 m")
    ['ibm', 'corp', 'kxts208w', 'and', 'blu', 'ray', '2.5', 'm']
    """
    runs = _THOUSANDS.sub("", text.lower()).translate(_GAPS).split()
    return list(chain.from_iterable(map(_words_in, runs))) or text.split()


def is_code(word: str) -> bool:
    """Whether a word mixes letters and digits, or is a long run of digits."""
    if word.isalpha() or not word.isalnum():
        return False
    return len(word) >= (_SHORTEST_NUMERIC_CODE if word.isdigit() else _SHORTEST_CODE)


def _bare(words: list[str]) -> list[str]:
    """A company's name without a leading "the" and without its legal form."""
    start, end = int(len(words) > 1 and words[0] == "the"), len(words)
    while end > start + 1 and words[end - 1] in _LEGAL_FORMS:
        end -= 1
    return words[start:end]


def _strings(items: Iterable[str]) -> np.ndarray:
    return np.array(list(items), dtype=object)


def _numbered(rows: Iterable[Iterable[str]]) -> tuple[Ragged, list[str]]:
    """Each row's distinct items in their order, as places in the list of all distinct items."""
    distinct = list(map(dict.fromkeys, rows))
    flat = list(chain.from_iterable(distinct))
    places = {item: place for place, item in enumerate(dict.fromkeys(flat))}
    values = np.fromiter(map(places.__getitem__, flat), np.int32, len(flat))
    return Ragged(offsets_of(list(map(len, distinct))), values), list(places)


class Spellings:
    """Cleaned texts, in each form in which they are compared.

    Attributes
    ----------
    spaced, unspaced : each text's words, joined with and without spaces.
    bare : as `unspaced`, without a company's legal form.
    initials, main_initials : the first letters of the bare words; the same without small ones.
    words : each text's distinct words in their order, as places in `vocabulary`.
    numbers : each text's distinct runs of digits, also those inside words.
    lengths, first_letters, is_code, has_digit : one value for each word of `vocabulary`.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        words = list(map(split_words, texts))
        bare = list(map(_bare, words))
        self.spaced, self.unspaced = _strings(map(" ".join, words)), _strings(map("".join, words))
        self.bare = _strings(map("".join, bare))
        self.initials = _strings("".join([word[0] for word in own]) for own in bare)
        self.main_initials = _strings(
            "".join([word[0] for word in own if word not in _SMALL_WORDS]) for own in bare
        )
        self.numbers = _numbered(map(_NUMBER.findall, self.spaced))[0]
        self.words, vocabulary = _numbered(words)
        self.vocabulary = _strings(vocabulary)
        self.lengths = np.array(list(map(len, vocabulary)), np.int64)
        self.first_letters = code_points("".join([word[0] for word in vocabulary]))
        self.is_code = np.array(list(map(is_code, vocabulary)), bool)
        self.has_digit = np.array([bool(_NUMBER.search(word)) for word in vocabulary], bool)

    def english_weights(self) -> np.ndarray:
        """How rare each word of the vocabulary is in English: near 0 for "the", and at most 1."""
        return idf_weights(np.array(list(map(frequency, self.vocabulary)))) / 15.02

    def ngrams(self, size: int) -> Ragged:
        """The distinct runs of `size` characters in each of `unspaced`, as sorted 32-bit hashes.

        Each text is read with a space at both ends.
        """
        letters = code_points("".join([f" {text} " for text in self.unspaced])).astype(np.uint64)
        offsets = offsets_of([len(text) + 2 for text in self.unspaced])
        hashes = np.zeros(len(letters), np.uint64)
        for shift in range(size):
            hashes = (hashes ^ np.roll(letters, -shift)) * np.uint64(0x9E3779B97F4A7C15)
        text = row_numbers(offsets)
        is_whole = np.arange(len(text)) + size <= offsets[text + 1]
        keys = np.sort((text << 32 | (hashes >> np.uint64(32)).astype(np.int64))[is_whole])
        keys = keys[np.diff(keys, prepend=-1) > 0]
        return Ragged(np.searchsorted(keys >> 32, np.arange(len(offsets))), keys & 0xFFFFFFFF)
