"""The two texts of each pair side by side: their sites, and their terms with the links."""

from collections.abc import Sequence

import numpy as np

from pairlens._lexicon.closed_classes import LIGHT, OPEN, VALUE
from pairlens._lexicon.measures import no_marks
from pairlens._lexicon.phrases import load_phrases
from pairlens._lexicon.vectors import WordVectors
from pairlens._lexicon.wordnet import load_dictionary
from pairlens._meaning.pairing import LINK, link_equals, link_rivals
from pairlens._meaning.reasons import NO_REASON, SPACING
from pairlens._meaning.sites import SITE, find_sites
from pairlens._meaning.structure import PLACE, read_structure
from pairlens._meaning.terms import Terms
from pairlens._runtime.arrays import Ragged
from pairlens._runtime.compiling import kernel

#: One row a slot, beside the terms.
SLOT = np.dtype(
    [
        ("side", np.int64),
        ("weight", np.float64),  # its rarity; less for a word of a closed class
        ("is_content", bool),  # a value, or a word of no closed class
        ("differs", bool),  # it has no equal and no reason, and is no word that comes and goes
        ("is_unexplained", bool),  # one of its pieces lies in a site without a reason
    ],
    align=True,
)
#: One row a pair.
PAIR = np.dtype(
    [
        ("coverage", np.float64, 2),  # of each side, the share of its weight that the other has
        ("least_flagged", np.float64),  # the probability of a change from which a term is flagged
        ("open_sites", np.int32),  # how many sites have no reason by rule
        ("is_near", bool),  # its texts are near copies
    ],
    align=True,
)
_TINY = 2  # content terms that differ, on each side
SYNONYMOUS = 0.3  # the synonymy above which a rival counts as the same word


@kernel
def _gather(offsets: np.ndarray, rows: np.ndarray, texts: np.ndarray) -> tuple[np.ndarray, ...]:
    """The offsets and the rows of these texts, as copies."""
    ends = np.zeros(len(texts) + 1, np.int64)
    for side, text in enumerate(texts):
        ends[side + 1] = ends[side] + offsets[text + 1] - offsets[text]
    gathered = np.empty(ends[-1], rows.dtype)
    for side, text in enumerate(texts):
        for k in range(ends[side + 1] - ends[side]):
            gathered[ends[side] + k] = rows[offsets[text] + k]
    return ends, gathered


@kernel
def _begin(
    terms: Ragged, pieces: Ragged, sites: np.ndarray, links: np.ndarray, slots: np.ndarray
) -> None:
    """Fill what is known of each slot before the terms are linked."""
    for side in range(len(terms.offsets) - 1):
        for i in range(terms.offsets[side], terms.offsets[side + 1]):
            term, link, slot = terms.values[i], links[i], slots[i]
            link["mate"] = link["rival"] = link["excuse"] = -1
            slot["side"], slot["is_content"] = side, term["group"] in (OPEN, VALUE)
            slot["weight"] = term["idf"] * (1 if slot["is_content"] else 0.3)
            first = pieces.offsets[side] + term["piece"]
            for k in range(first, first + term["pieces"]):
                site = pieces.values[k]["site"]
                if site >= 0 and sites[site]["reason"] == NO_REASON:
                    slot["is_unexplained"] = True
                elif site >= 0 and sites[site]["reason"] != SPACING:
                    link["excuse"] = site
            if slot["is_unexplained"]:
                link["excuse"] = -1


@kernel
def _sum_up(
    terms: Ragged, sites: Ragged, links: np.ndarray, slots: np.ndarray, pairs: np.ndarray
) -> None:
    """Fill the rest of `slots`, and `pairs`."""
    for number, pair in enumerate(pairs):
        for k in range(sites.offsets[number], sites.offsets[number + 1]):
            pair["open_sites"] += sites.values[k]["reason"] == NO_REASON
        most_differing = 0
        for side in range(2):
            kept, whole, differing = 0.0, 1e-9, 0
            for i in range(terms.offsets[2 * number + side], terms.offsets[2 * number + side + 1]):
                link, slot = links[i], slots[i]
                is_matched = link["mate"] >= 0 or link["excuse"] >= 0 or pair["open_sites"] == 0
                slot["differs"] = not is_matched and terms.values[i]["weight"] != LIGHT
                differing += slot["differs"] and slot["is_content"]
                kept += slot["weight"] * (is_matched or link["synonymy"] > SYNONYMOUS)
                whole += slot["weight"]
            pair["coverage"][side], most_differing = kept / whole, max(most_differing, differing)
        one, other = pair["coverage"][0], pair["coverage"][1]
        is_alike = max(one, other) >= 0.5 and min(one, other) >= 0.25
        pair["is_near"] = is_alike or most_differing <= _TINY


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
        given = pairs.tolist()
        turned = [texts[b] < texts[a] for a, b in given]
        numbers = [number for pair in given for number in sorted(pair, key=texts.__getitem__)]
        #: For each pair, whether b is its first side.
        self.turned, order = np.array(turned, bool), np.array(numbers, np.int64)
        self.texts = [texts[number] for number in numbers]
        self.offsets, self.terms = _gather(terms.offsets, terms.rows, order)
        self.pieces = Ragged(*_gather(*terms.pieces, order))

        sites = np.zeros(len(self.pieces.values), SITE)
        offsets = find_sites(terms.characters, load_phrases().trie, self.pieces, sites)
        #: Those of each pair, from the last to the first.
        self.sites = Ragged(offsets, sites[: offsets[-1]])

        size, wordnet = len(self.terms), load_dictionary().wordnet
        self.links, self.places = np.zeros(size, LINK), np.zeros(size, PLACE)
        self.slots, self.pairs = np.zeros(size, SLOT), np.zeros(len(given), PAIR)
        _begin(self.by_side, self.pieces, sites, self.links, self.slots)
        link_equals(self.terms, self.offsets, self.links)
        link_rivals(
            self.terms, self.offsets, self.links, vectors.directions, wordnet, no_marks(wordnet)
        )
        read_structure(self.terms, self.offsets, self.links, self.places)
        _sum_up(self.by_side, self.sites, self.links, self.slots, self.pairs)

        self.group, self.mate = self.terms["group"], self.links["mate"]
        self.rival, self.side = self.links["rival"], self.slots["side"]
        self.weight, self.is_content = self.slots["weight"], self.slots["is_content"]
        self.differs, self.coverage = self.slots["differs"], self.pairs["coverage"]
        self.is_near = self.pairs["is_near"]

    @property
    def by_side(self) -> Ragged:
        """The terms."""
        return Ragged(self.offsets, self.terms)

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Sum one value a slot over each side, to shape (pairs, 2)."""
        return np.bincount(self.side, values, len(self.offsets) - 1).reshape(-1, 2)

    def given_sums(self, values: np.ndarray) -> np.ndarray:
        """As `sums`, with a first and then b."""
        sums = self.sums(values)
        return np.where(self.turned[:, None], sums[:, ::-1], sums)
