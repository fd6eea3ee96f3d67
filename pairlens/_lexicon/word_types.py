"""All that holds for a word wherever it stands, looked up once."""

import struct
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from pairlens._lexicon.common_words import UNKNOWN, load_common_words
from pairlens._lexicon.cues import STOP_WORDS
from pairlens._lexicon.frequency import frequency
from pairlens._lexicon.numerals import word_value
from pairlens._lexicon.wordnet import load_dictionary

# "%", "&" and the like carry meaning, though Unicode counts them as punctuation.
_PUNCTUATION = ".,;:!?'\"`()[]{}-_/\\*|~¡¿·•、。‹›"
_FIELDS = {
    "frequency": "d",
    "value": "d",  # as a number, or NaN
    "wordnet": "q",  # its number as a lemma, or -1
    "is_word": "?",
    "is_stop": "?",
}
_RECORD = np.dtype([(name, f"={code}") for name, code in _FIELDS.items()], align=True)
_pack = struct.Struct(f"={''.join(_FIELDS.values())}6x").pack


@lru_cache(maxsize=2**16)
def word_type(word: str) -> bytes:
    """Packed, because joining bytes is the quickest way to an array."""
    return _pack(
        frequency(word),
        word_value(word),
        load_dictionary().lemmas.get(word, -1),
        bool(word.strip(_PUNCTUATION)),
        word in STOP_WORDS,
    )


def word_types(words: Sequence[str], rows: np.ndarray | None = None) -> np.ndarray:
    """A record with the fields above for each lower-case word.

    `rows` are the words' among the common words, if the caller has found those already.
    """
    common = load_common_words()
    if rows is None:
        rows = common.find(words)
    records = common.types.take(rows, axis=0)
    if others := (rows == UNKNOWN).nonzero()[0].tolist():
        packed = b"".join([word_type(words[place]) for place in others])
        records[others] = np.frombuffer(packed, np.uint8).reshape(-1, _RECORD.itemsize)
    return records.view(_RECORD)[:, 0]
