"""The terms of each pair side by side, linked, with the sums that rules and features read."""

from collections.abc import Sequence

import numpy as np

from pairlens._lexicon.closed_classes import LIGHT, OPEN, VALUE
from pairlens._lexicon.measures import no_marks
from pairlens._lexicon.vectors import WordVectors
from pairlens._lexicon.wordnet import load_dictionary
from pairlens._meaning.pairing import LINK, link_equals, link_rivals
from pairlens._meaning.structure import PLACE, read_structure
from pairlens._meaning.terms import Terms
from pairlens._runtime.arrays import Ragged, row_numbers, take_rows

_TINY = 2  # content terms without a mate, on each side


class Sides:
    """One row a *slot*, which is a term of one pair. Pair p has the sides 2p and 2p + 1.

    Its two texts stand in the order of their strings, so that nothing depends on the order given.
    """

    def __init__(
        self,
        texts: Sequence[str],
        strings: list[str],
        pairs: np.ndarray,
        terms: Terms,
        vectors: WordVectors,
    ) -> None:
        self.strings, self.values, self.vectors = strings, terms.values, vectors
        self.turned = np.array([texts[b] < texts[a] for a, b in pairs.tolist()], bool)
        numbers = np.where(self.turned[:, None], pairs[:, ::-1], pairs).ravel()
        self.texts = [texts[number] for number in numbers.tolist()]
        self.offsets, self.terms = take_rows(Ragged(terms.offsets, terms.rows), numbers)
        self.side = row_numbers(self.offsets)
        self.links, self.places = np.zeros(len(self.side), LINK), np.zeros(len(self.side), PLACE)
        self.links["mate"] = self.links["rival"] = self.places["exchanged"] = -1
        wordnet = load_dictionary().wordnet
        link_equals(self.terms, self.offsets, self.links)
        link_rivals(
            self.terms, self.offsets, self.links, vectors.directions, wordnet, no_marks(wordnet)
        )
        read_structure(self.terms, self.offsets, self.links, self.places)

        self.group, self.mate, self.rival = (
            self.terms["group"],
            self.links["mate"],
            self.links["rival"],
        )
        self.is_content = (self.group == OPEN) | (self.group == VALUE)
        #: It has no equal in the other text, and is not one of the small words that come and go.
        self.differs = (self.mate < 0) & (self.terms["weight"] != LIGHT)
        #: The number of its site, doubled, plus its side: `half ^ 1` is the other text's half.
        self.half = 2 * self.links["site"] + self.side % 2
        self.weight = self.terms["idf"] * np.where(self.is_content, 1, 0.3)
        is_kept = (self.mate >= 0) | (self.links["synonymy"] > 0.3)
        #: For each side, the share of its weight that the other text has too.
        self.coverage = self.sums(self.weight * is_kept) / np.maximum(self.sums(self.weight), 1e-9)
        is_tiny = self.sums(self.differs & self.is_content).max(axis=1) <= _TINY
        is_alike = (self.coverage.max(axis=1) >= 0.5) & (self.coverage.min(axis=1) >= 0.25)
        #: For each pair, whether its texts are near copies.
        self.is_near = is_alike | is_tiny

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Sum one value a slot over each side, to shape (pairs, 2)."""
        return np.bincount(self.side, values, len(self.offsets) - 1).reshape(-1, 2)

    def given_sums(self, values: np.ndarray) -> np.ndarray:
        """As `sums`, with a first and then b."""
        sums = self.sums(values)
        return np.where(self.turned[:, None], sums[:, ::-1], sums)

    def site_sums(self, values: np.ndarray) -> np.ndarray:
        """Sum one value a slot over each half of each site. Index the result by `half`."""
        return np.bincount(self.half, values, self.half.max(initial=0) + 2)

    def neighbour(self, way: int) -> np.ndarray:
        """The slot before (-1) or after (1) each one, or itself at the end of its side."""
        first, last = self.offsets[self.side], self.offsets[self.side + 1] - 1
        return np.clip(np.arange(len(self.side)) + way, first, last)

    def written(self, first: int, last: int) -> str:
        """The text from one slot to another of its side."""
        return self.texts[self.side[first]][self.terms["start"][first] : self.terms["end"][last]]
