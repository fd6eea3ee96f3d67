"""What the judge knows of a token from its spelling alone, looked up once."""

import re
import struct
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from pairlens._lexicon.common_words import UNKNOWN, load_common_words
from pairlens._lexicon.cues import NEGATIVE, SCALE_ENDS, STOP_WORDS, cues, negated_stem
from pairlens._lexicon.phrases import UNLISTED, load_phrases
from pairlens._lexicon.small_words import ENDS_IN_S, GRAMMAR_CUES, LETTERS, STOP_WORD
from pairlens._lexicon.values import ends_value, may_start_value

_FIELDS = {
    "cues": "q",  # the bits of `cues` and `small_words`
    "ends": "q",  # of the scales in `cues`
    "word": "i",  # its number among the listed words, or UNLISTED
    "common_row": "i",  # in the table of common words
    "key": "i",  # a hash that ignores hyphens
    "stem": "i",  # the key of the word that its prefix denies, or -1
    "american": "i",  # the key of its American spelling
    "may_start_value": "?",
    "ends_value": "?",
}
SPELLING = np.dtype([(name, f"={code}") for name, code in _FIELDS.items()], align=True)
_pack = struct.Struct(f"={''.join(_FIELDS.values())}2x").pack
_DENYING = re.compile(r"(?:non-?|un-?(?!der|i[cfotv]|til|less)|anti-)(.{3,})")
_BRITISH = re.compile(
    r"""(?<=\w{3})our(?=(?:s|ed|ing|ites?|abl[ey]|ful|less|hoods?|al)?$)   # colour
    | (?<=\w{3})[iy]s(?=e[ds]?$|ers?$|ing$|ation)                        # organise
    | (?<=\w\wt|fib)re(?=s?$)                                            # centre
    | (?<=\w{3}[ae])ll(?=ed$|ing$|ers?$)                                 # travelled
    | (?<=def|off|lic|ret)ence | (?<=al)ogue | [ao]e(?=[dms]\w{3}|mi[ac])  # licence, anaemia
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
    bits |= LETTERS * word.isalpha() | STOP_WORD * (word in STOP_WORDS)
    bits |= ENDS_IN_S * word.endswith("s")
    stem = negated_stem(word) if bits & NEGATIVE else None
    if not stem and (denial := _DENYING.fullmatch(word)):
        stem = denial[1]
    return _pack(
        bits,
        SCALE_ENDS.get(word, 0),
        load_phrases().words.get(word, UNLISTED),
        load_common_words().rows.get(word, UNKNOWN),
        _key(word),
        _key(stem) if stem else -1,
        _key(_BRITISH.sub(lambda found: _AMERICAN[found[0]], word)),
        may_start_value(word or " "),
        ends_value(word),
    )


def spellings_of(words: Sequence[str]) -> np.ndarray:
    """A record of the type SPELLING for each lower-case word."""
    return np.frombuffer(bytearray().join(map(_spelling, words)), SPELLING)
