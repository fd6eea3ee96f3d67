"""A chunk of pairs with all that the families share, and what a family declares about itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from pairlens._lexicon.frequency import sif_weights
from pairlens._lexicon.vectors import (
    PieceVectors,
    VectorSource,
    WordVectors,
    default_vectors,
    sum_pieces,
)
from pairlens._lexicon.wordnet import load_dictionary
from pairlens._meaning import Differences, find_differences
from pairlens._runtime.arrays import Ragged, lengths_of, offsets_of
from pairlens._runtime.compiling import kernel
from pairlens._text.analysis import Analyzer, number_strings
from pairlens._text.phrases import join_phrases
from pairlens._text.tokenizer import code_points
from pairlens.features._aligner import Alignment, Settings, align
from pairlens.features._cosines import best_cosines, word_cosines
from pairlens.features._overlap import ngram_counts
from pairlens.features._scopes import Scopes, read_scopes
from pairlens.features._words import Words, count_per_text, words_of

Part = TypeVar("Part")


class _part(Generic[Part]):
    """`functools.cached_property` without the lock that, before Python 3.12, all batches share."""

    def __init__(self, compute: Callable[[Any], Part]) -> None:
        self._compute = compute

    def __get__(self, batch: Any, owner: type) -> Part:
        value = batch.__dict__[self._compute.__name__] = self._compute(batch)
        return value


@kernel
def _lay_out_sides(
    word_offsets: np.ndarray, pairs: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A batch's `spans`, and the offsets and values of its `slots`."""
    spans = np.empty((len(pairs), 4), np.int64)
    offsets = np.zeros(2 * len(pairs) + 1, np.int64)
    for p in range(len(pairs)):
        for side in range(2):
            start, end = word_offsets[pairs[p, side]], word_offsets[pairs[p, side] + 1]
            spans[p, 2 * side], spans[p, 2 * side + 1] = start, end
            offsets[2 * p + side + 1] = offsets[2 * p + side] + end - start
    words = np.empty(offsets[-1], np.int64)
    for side in range(len(offsets) - 1):
        for slot in range(offsets[side], offsets[side + 1]):
            words[slot] = spans[side // 2, side % 2 * 2] + slot - offsets[side]
    return spans, offsets, words


@kernel
def _spell_out(forms: Ragged, letters: Ragged) -> tuple[np.ndarray, np.ndarray]:
    """The offsets and values of a batch's `characters`."""
    room = len(forms.values)
    for form in forms.values:
        room += letters.offsets[form + 1] - letters.offsets[form]
    offsets, values = np.zeros(len(forms.offsets), np.int64), np.empty(room, np.int64)
    size = 0
    for text in range(len(offsets) - 1):
        for i in range(forms.offsets[text], forms.offsets[text + 1]):
            if i > forms.offsets[text]:
                values[size], size = ord(" "), size + 1
            for k in range(letters.offsets[forms.values[i]], letters.offsets[forms.values[i] + 1]):
                values[size], size = letters.values[k], size + 1
        offsets[text + 1] = size
    return offsets, values[:size]


@kernel
def _spans_as_given(offsets: np.ndarray, turned: np.ndarray) -> np.ndarray:
    spans = np.empty((len(turned), 4), np.int64)
    for p in range(len(turned)):
        a, b = 2 * p + int(turned[p]), 2 * p + 1 - int(turned[p])
        spans[p, 0], spans[p, 1] = offsets[a], offsets[a + 1]
        spans[p, 2], spans[p, 3] = offsets[b], offsets[b + 1]
    return spans


class PairBatch:
    """Pairs of cleaned texts. Each distinct text is analysed once."""

    def __init__(
        self,
        pairs: Sequence[tuple[str, str]],
        swapped: np.ndarray,
        analyzer: Analyzer,
        vectors: VectorSource,
        *,
        parse: bool,
    ) -> None:
        numbers: dict[str, int] = {}
        flat = number_strings([text for pair in pairs for text in pair], numbers)
        #: Each pair as two text numbers: as it was given, and in the order that the features see.
        self.given = flat.astype(np.int64).reshape(-1, 2)
        self.swapped = swapped
        self.every_pair = self.given
        if np.count_nonzero(swapped):
            self.every_pair = np.where(swapped[:, None], self.given[:, ::-1], self.given)
        self.texts = list(numbers)
        self.unphrased = self.analysis = analyzer.analyze(self.texts, parse=parse)
        if vectors.phrases:
            self.analysis = join_phrases(self.analysis, vectors.phrases)
        self.source = vectors
        self.rows = pairs  # a `Reader` puts the rows here as they were given, with their questions
        #: The places in `every_pair` of `pairs`, which are those without a blank text.
        self.filled = (~self.is_blank).nonzero()[0]
        self.pairs = self.every_pair.take(self.filled, axis=0)
        #: The columns of each family that has been computed, by its name.
        self.computed: dict[str, np.ndarray] = {}

    @_part
    def is_blank(self) -> np.ndarray:
        """For each of `every_pair`, whether a text has no token."""
        is_empty = (lengths_of(self.analysis.offsets) == 0)[self.every_pair]
        return is_empty[:, 0] | is_empty[:, 1]

    @_part
    def is_identical(self) -> np.ndarray:
        """For each of `every_pair`, whether its texts differ in spacing at most."""
        texts = self.texts
        letters = [len(text) - text.count(" ") for text in texts]
        return np.array(
            [
                letters[a] == letters[b] and texts[a].split() == texts[b].split()
                for a, b in self.given.tolist()
            ]
        )

    @_part
    def types(self) -> np.ndarray:
        """The `word_types` of the analysis's strings."""
        types = self.analysis.types
        if (own := self.source.frequencies(self.analysis.strings)) is not None:
            types = types.copy()
            types["frequency"] = own
        return types

    @_part
    def words(self) -> Words:
        return words_of(self.analysis, self.types)

    @_part
    def forms(self) -> Ragged:
        """Each text's `words.form`."""
        return Ragged(self.words.offsets, self.words.form)

    @_part
    def sif(self) -> np.ndarray:
        """The SIF weight of each row of `words`."""
        return sif_weights(self.types["frequency"])[self.words.form]

    @_part
    def spans(self) -> np.ndarray:
        """For each pair, the rows of `words` where a starts and ends, then those of b."""
        return self._sides[0]

    @_part
    def _sides(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return _lay_out_sides(self.words.offsets, self.pairs)

    @_part
    def letters(self) -> Ragged:
        """The characters of each of the analysis's strings."""
        strings = self.analysis.strings
        return Ragged(offsets_of(list(map(len, strings))), code_points("".join(strings)))

    @_part
    def characters(self) -> Ragged:
        """Each text's words in lower case, with one space between them."""
        return Ragged(*_spell_out(self.forms, self.letters))

    @_part
    def word_ngrams(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The `ngram_counts` of words, up to four."""
        return ngram_counts(self.forms, self.pairs, 4)

    @_part
    def pieces(self) -> Ragged:
        """Each form's rows in the table of the default vectors."""
        forms = slice(self.analysis.form.max(initial=-1) + 1)
        return default_vectors().split(
            self.analysis.strings[forms], self.analysis.common_rows[forms]
        )

    @_part
    def vectors(self) -> WordVectors:
        """Indexed by `words.form`."""
        if isinstance(self.source, PieceVectors):
            return sum_pieces(self.source.table, self.pieces)
        return self.source.embed(self.analysis.strings[: self.words.form.max(initial=-1) + 1])

    @_part
    def cosines(self) -> Ragged:
        return word_cosines(self.words, self.spans, self.vectors.directions)

    @_part
    def alignment(self) -> Alignment:
        wordnet = load_dictionary().wordnet
        return align(self.words, self.spans, self.cosines, self.letters, wordnet, Settings())

    @_part
    def slots(self) -> Ragged:
        """The word behind each row of `alignment`. Pair p has its a in row 2p, its b in 2p + 1."""
        return Ragged(*self._sides[1:])

    @_part
    def best_cosines(self) -> np.ndarray:
        """One for each slot."""
        return best_cosines(self.cosines, self.slots.offsets)

    @_part
    def differences(self) -> Differences:
        """Of `pairs`. It always reads the default vectors, as its model was trained on those."""
        vectors = self.vectors if isinstance(self.source, PieceVectors) else None
        return find_differences(self.texts, self.unphrased, self.pairs, vectors)

    @_part
    def term_spans(self) -> np.ndarray:
        """For each pair, the slots of `differences.sides` where a starts and ends, then b's."""
        sides = self.differences.sides
        return _spans_as_given(sides.offsets, sides.turned)

    @_part
    def scopes(self) -> Scopes:
        """For each row of `words`: its sentence, and the denials and the like that it is under."""
        return read_scopes(self.analysis, self.words)

    @_part
    def sentence_counts(self) -> np.ndarray:
        """Of each side, shape (pairs, 2)."""
        return count_per_text(self.analysis.sentence_start, self.analysis.offsets)[self.pairs]

    def pair_sums(self, values: np.ndarray) -> np.ndarray:
        """Sum one value a slot over each pair."""
        return self.side_sums(values).sum(axis=1)

    def side_sums(self, values: np.ndarray) -> np.ndarray:
        """Sum one value a slot over each side of each pair, to shape (pairs, 2)."""
        sums = np.add.reduceat(values, self.slots.offsets[:-1], dtype=np.float64)
        return sums.reshape(-1, 2)


STEPS = ("trees", "cosines", "alignment", "differences")


class Column(NamedTuple):
    """One feature's name, meaning and range."""

    name: str
    meaning: str
    low: float = 0.0
    high: float = 1.0


@dataclass(frozen=True)
class Family:
    """Features that one calculation gives.

    `compute` returns a row for each of the batch's `pairs`. Those leave out the pairs with a
    blank text, whose features are 0, unless the family `scores_blanks` and returns every row.
    `needs` names the costly shared steps that it reads: some of `STEPS`.
    """

    name: str
    columns: tuple[Column, ...]
    compute: Callable[[PairBatch], np.ndarray]
    needs: tuple[str, ...] = ()
    scores_blanks: bool = False


def squashed(counts: np.ndarray, half: float = 2) -> np.ndarray:
    """From 0 towards 1, and 0.5 at `half`."""
    return counts / (counts + half)


def ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """`part / whole`, and 0 where `whole` is 0."""
    return part / np.where(whole == 0, 1, whole)
