"""What the lexicon says of the 65,000 commonest words, worked out ahead of time.

Looking a word up in Python costs more than all the features of a pair. The table only saves time:
`scripts/building/build_common_words.py` fills it from the functions that serve the other words.
"""

from collections.abc import Sequence
from itertools import count, repeat
from typing import NamedTuple

import numpy as np

from pairlens._lexicon.tables import once, read_table, unpack_strings
from pairlens._runtime.arrays import Ragged, offsets_of

UNKNOWN = 0  # the row of a word that the table lacks


class CommonWords(NamedTuple):
    """One row a word, in lower case."""

    words: list[str]
    rows: dict[str, int]
    types: np.ndarray  # the bytes of its `word_type`
    lemmas: np.ndarray  # (words, tags): the row of its lemma
    pieces: Ragged  # its rows in WordLlama's table
    phrase_keys: np.ndarray  # of WordNet's phrases, sorted: the rows of their words, 16 bits each
    phrase_lemmas: np.ndarray

    def find(self, words: Sequence[str]) -> np.ndarray:
        """The row of each word, or UNKNOWN."""
        return np.fromiter(map(self.rows.get, words, repeat(UNKNOWN)), np.int64, len(words))


@once
def load_common_words() -> CommonWords:
    table = read_table("common_words")
    words = unpack_strings(table["words"])
    return CommonWords(
        words=words,
        rows=dict(zip(words, count())),
        types=np.ascontiguousarray(table["types"].T),  # stored by column, which compresses better
        lemmas=np.ascontiguousarray((table["lemmas"] + np.arange(len(words), dtype=np.uint16)).T),
        pieces=Ragged(offsets_of(table["piece_counts"]), table["pieces"].astype(np.int32)),
        phrase_keys=table["phrase_keys"],
        phrase_lemmas=table["phrase_lemmas"],
    )
