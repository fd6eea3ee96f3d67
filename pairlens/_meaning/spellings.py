"""What the judge knows of a token from its spelling alone, looked up once."""

import re
import struct
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from pairlens._lexicon.cues import NEGATIVE, SCALE_ENDS, STOP_WORDS, cues, negated_stem
from pairlens._lexicon.phrases import UNLISTED, load_phrases
from pairlens._lexicon.small_words import ENDS_IN_S, GRAMMAR_CUES, LETTERS, STOP_WORD
from pairlens._lexicon.values import bounds_of_values

_FIELDS = {
    "cues": "q",  # the bits of `cues` and `small_words`
    "ends": "q",  # of the scales in `cues`
    "word": "i",  # its number among the listed words, or UNLISTED
    "key": "i",  # a hash that ignores hyphens
    "stem": "i",  # the key of the word that its prefix denies, or -1
    "american": "i",  # the key of its American spelling
    "may_start_value": "?",
    "ends_value": "?",
}
SPELLING = np.dtype([(name, f"={code}") for name, code in _FIELDS.items()], align=True)
_pack = struct.Struct(f"={''.join(_FIELDS.values())}6x").pack
_DENYING = re.compile(r"(?:non-?|un-?(?!der|i[cfotv]|til|less)|anti-)(.{3,})")
# Each branch starts with a letter, and only then looks behind, so `re` skips the other letters.
_BRITISH = re.compile(
    r"""our (?<=\w{6}) (?=(?:s|ed|ing|ites?|abl[ey]|ful|less|hoods?|al)?$)  # colour
    | is (?<=\w{5}) (?=e[ds]?$|ers?$|ing$|ation)                          # organise
    | ys (?<=\w{5}) (?=e[ds]?$|ers?$|ing$|ation)                          # analyse
    | re (?<=\w\wtre|fibre) (?=s?$)                                       # centre
    | ll (?<=\w{3}[ae]ll) (?=ed$|ing$|ers?$)                              # travelled
    | ence (?<=defence|offence|licence|retence) | ogue (?<=alogue)
    | ae (?=[dms]\w{3}|mi[ac]) | oe (?=[dms]\w{3}|mi[ac])                 # anaemia
    """,
    re.VERBOSE,
)
_AMERICAN = {"our": "or", "is": "iz", "ys": "yz", "re": "er", "ll": "l", "ence": "ense"}
_AMERICAN |= {"ogue": "og", "ae": "e", "oe": "e"}


def _key(word: str) -> int:
    return zlib.crc32((word.replace("-", "") or word).encode("utf-8", "replace")) >> 1


@lru_cache(maxsize=2**16)
def _spelling(word: str) -> bytes:
    """Packed, because joining bytes is the quickest way to an array."""
    bits = cues(word) | GRAMMAR_CUES.get(word, 0)
    if word.isalpha():
        bits |= LETTERS
    if word in STOP_WORDS:
        bits |= STOP_WORD
    if word[-1:] == "s":
        bits |= ENDS_IN_S
    stem = negated_stem(word) if bits & NEGATIVE else None
    if not stem and (denial := _DENYING.fullmatch(word)):
        stem = denial[1]
    key = american = _key(word)
    if _BRITISH.search(word):
        american = _key(_BRITISH.sub(lambda found: _AMERICAN[found[0]], word))
    return _pack(
        bits,
        SCALE_ENDS.get(word, 0),
        load_phrases().words.get(word, UNLISTED),
        key,
        _key(stem) if stem else -1,
        american,
        *bounds_of_values(word),
    )


def spellings_of(words: Sequence[str]) -> np.ndarray:
    """A record of the type SPELLING for each lower-case word."""
    return np.frombuffer(bytearray().join(map(_spelling, words)), SPELLING)
