"""Word vectors: WordLlama's token vectors, summed over a word's pieces, so no word is unknown."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from pairlens._lexicon.common_words import UNKNOWN, load_common_words
from pairlens._lexicon.tables import once, read_table
from pairlens._runtime.arrays import Ragged, ragged
from pairlens._runtime.compiling import kernel, step, uncompiled_form
from pairlens._runtime.errors import MissingExtraError

UNIT = 32767  # the length of a direction
_NO_PIECES = ragged([])


class WordVectors(NamedTuple):
    """Word `i` has the vector `directions[i] * lengths[i] / UNIT`.

    Sums of integers are exact in any order, so the compiler may vectorise a cosine and it still
    comes out the same on every machine.
    """

    directions: np.ndarray  # int16 (words, dimensions)
    lengths: np.ndarray  # float32 (words,)


@step
def word_cosine(directions: np.ndarray, a: int, b: int) -> float:
    """The cosine of two words."""
    total = np.int32(0)
    for d in range(directions.shape[1]):
        total = np.int32(total + np.int32(directions[a, d]) * np.int32(directions[b, d]))
    return min(1.0, max(-1.0, float(total) * (1.0 / UNIT**2)))


@uncompiled_form(word_cosine)
def _word_cosine_in_numpy(directions: np.ndarray, a: int, b: int) -> float:
    total = directions[a].astype(np.int64) @ directions[b]
    return min(1.0, max(-1.0, float(total) * (1.0 / UNIT**2)))


def sum_pieces(table: np.ndarray, pieces: Ragged) -> WordVectors:
    """One word for each row of `pieces`: the sum of those rows of `table`."""
    size, width = len(pieces.offsets) - 1, table.shape[1]
    vectors = WordVectors(np.empty((size, width), np.int16), np.empty(size, np.float32))
    _fill(table, pieces, vectors)
    return vectors


@step
def _sum_of_squares(values: np.ndarray) -> float:
    """In four running sums, which need not wait for each other."""
    first, second, third, fourth = 1e-30, 0.0, 0.0, 0.0
    whole = len(values) // 4
    for k in range(whole):
        first += values[4 * k] * values[4 * k]
        second += values[4 * k + 1] * values[4 * k + 1]
        third += values[4 * k + 2] * values[4 * k + 2]
        fourth += values[4 * k + 3] * values[4 * k + 3]
    for value in values[4 * whole :]:
        first += value * value
    return first + second + third + fourth


@kernel
def _fill(table: np.ndarray, pieces: Ragged, vectors: WordVectors) -> None:
    size, width = vectors.directions.shape
    total = np.empty(width, np.float32)
    for word in range(size):
        for d in range(width):
            total[d] = 0
        for k in range(pieces.offsets[word], pieces.offsets[word + 1]):
            piece = pieces.values[k]
            for d in range(width):
                total[d] += table[piece, d]
        square = _sum_of_squares(total)
        vectors.lengths[word] = np.sqrt(square)
        scale = np.float32(UNIT / np.sqrt(square))
        for d in range(width):
            vectors.directions[word, d] = np.int16(np.rint(total[d] * scale))


def word_vectors(table: np.ndarray) -> WordVectors:
    """One word for each float32 row."""
    rows = np.arange(len(table) + 1)
    return sum_pieces(table, Ragged(rows, rows[:-1].astype(np.int32)))


class VectorSource(Protocol):
    """Word vectors, and what is known of the corpus behind them."""

    @property
    def component(self) -> np.ndarray:
        """The direction that the SIF vectors of a background corpus have in common."""

    @property
    def phrases(self) -> frozenset[str]:
        """Terms to treat as one word."""

    def embed(self, words: Sequence[str]) -> WordVectors:
        """The vectors of lower-case words."""

    def frequencies(self, words: Sequence[str]) -> np.ndarray | None:
        """None leaves them at those of general English."""


def wordllama_files() -> tuple[Path, Path]:
    """The token vectors and the tokenizer. Importing wordllama would reconfigure logging."""
    spec = find_spec("wordllama")
    if spec is None or spec.origin is None:
        raise MissingExtraError("The word vectors are missing. Run: pip install 'wordllama<0.5'")
    folder = Path(spec.origin).parent
    return (
        folder / "weights" / "l2_supercat_256.safetensors",
        folder / "tokenizers" / "l2_supercat_tokenizer_config.json",
    )


@kernel
def _gather_pieces(
    rows: np.ndarray, common: Ragged, others: Ragged
) -> tuple[np.ndarray, np.ndarray]:
    """Each word's pieces: its row of `common`, or for an unknown word the next one of `others`."""
    room = len(others.values)
    for row in rows:
        room += common.offsets[row + 1] - common.offsets[row]
    offsets, values = np.zeros(len(rows) + 1, np.int64), np.empty(room, np.int32)
    size = n_unknown = 0
    for word, row in enumerate(rows):
        if row == UNKNOWN:
            for k in range(others.offsets[n_unknown], others.offsets[n_unknown + 1]):
                values[size], size = others.values[k], size + 1
            n_unknown += 1
        else:
            for k in range(common.offsets[row], common.offsets[row + 1]):
                values[size], size = common.values[k], size + 1
        offsets[word + 1] = size
    return offsets, values[:size]


class PieceVectors:
    """The default `VectorSource`."""

    phrases: frozenset[str] = frozenset()

    def __init__(self) -> None:
        weights, tokenizer = wordllama_files()
        self.table = load_file(weights)["embedding.weight"].astype(np.float32)
        self._tokenizer = tokenizer
        self.pieces = lru_cache(maxsize=2**16)(self._pieces)

    @cached_property
    def splitter(self) -> Any:
        """Only a word that is not a common one needs it."""
        return Tokenizer.from_file(str(self._tokenizer)).model

    def _pieces(self, word: str) -> tuple[int, ...]:
        return tuple([piece.id for piece in self.splitter.tokenize("▁" + word)])

    def split(self, words: Sequence[str], rows: np.ndarray | None = None) -> Ragged:
        """Each word's rows of `table`. `rows` are those among the common words, if known."""
        common = load_common_words()
        if rows is None:
            rows = common.find(words)
        places = (rows == UNKNOWN).nonzero()[0].tolist()
        others = ragged([self.pieces(words[place]) for place in places]) if places else _NO_PIECES
        return Ragged(*_gather_pieces(rows, common.pieces, others))

    def embed(self, words: Sequence[str]) -> WordVectors:
        return sum_pieces(self.table, self.split(words))

    @cached_property
    def component(self) -> np.ndarray:
        return read_table("component")["component"]

    def frequencies(self, words: Sequence[str]) -> None:
        return None


@once
def default_vectors() -> PieceVectors:
    """The default vectors, read once."""
    return PieceVectors()
