"""How common a word is in English, and the weights that follow from it."""

import re
from decimal import Context

import numpy as np

from pairlens._lexicon.tables import once, read_table, unpack_strings

RAREST = 3e-8  # the frequency given to a word that the table lacks
SIF_A = 1e-3  # Arora et al. 2017
_DIGIT = re.compile(r"\d")


@once
def load_frequencies() -> dict[str, float]:
    """Each common word's share of running English text."""
    table = read_table("frequency")
    # A power of floats has another last bit on other processors. Decimals are the same everywhere.
    exact = Context(prec=20)
    fractions = [float(exact.power(10, exact.divide(-step, 100))) for step in range(100)]
    decades, steps = np.divmod(table["centibels"].astype(np.int64), 100)
    shares = np.array(fractions)[steps] / 10**decades
    return dict(zip(unpack_strings(table["words"]), shares.tolist(), strict=True))


def frequency(word: str) -> float:
    """The share of running text of a lower-case word."""
    known = load_frequencies()
    if word.isalpha() or word in known:
        return known.get(word, RAREST)
    # The table pools numbers by their shape: "00" stands for all with two digits.
    shape, digits = _DIGIT.subn("0", word)
    return max(known.get(shape, 0.0) / 10 ** min(digits, 3), RAREST)


def idf_weights(frequency: np.ndarray) -> np.ndarray:
    """Inverse document frequency, taking a document to be ten words."""
    return np.log1p(0.1 / frequency).astype(np.float32)


def sif_weights(frequency: np.ndarray) -> np.ndarray:
    """Smooth inverse frequency, a / (a + frequency)."""
    return (SIF_A / (SIF_A + frequency)).astype(np.float32)
