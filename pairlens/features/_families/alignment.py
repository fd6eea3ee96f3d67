"""How much of each text the word alignment covers."""

import numpy as np

from pairlens._runtime.arrays import Ragged
from pairlens._runtime.compiling import kernel, step
from pairlens._text.analysis import Tag
from pairlens.features._aligner import Alignment
from pairlens.features._batch import Column, Family, PairBatch
from pairlens.features._words import Words

_CLASSES = {
    "nouns": (Tag.NOUN, Tag.PROPN),
    "verbs": (Tag.VERB,),
    "adjectives": (Tag.ADJ,),
    "adverbs": (Tag.ADV,),
}
SHARE, IDF_A, IDF_B, SOFT, FIRST_CLASS = range(5)
N_COLUMNS = FIRST_CLASS + len(_CLASSES)
_COLUMN_OF_TAG = np.full(len(Tag), -1)
for _column, _tags in enumerate(_CLASSES.values(), FIRST_CLASS):
    _COLUMN_OF_TAG[list(_tags)] = _column


@step
def _add(sums: np.ndarray, p: int, column: int, covered: float, whole: float) -> None:
    sums[p, column, 0] += covered
    sums[p, column, 1] += whole


@kernel
def _coverage(words: Words, slots: Ragged, alignment: Alignment) -> np.ndarray:
    """Each column is a covered amount over a whole amount, or 1 if there is nothing to cover."""
    sums = np.zeros((len(slots.offsets) // 2, N_COLUMNS, 2))
    for side in range(len(slots.offsets) - 1):
        p = side // 2
        for slot in range(slots.offsets[side], slots.offsets[side + 1]):
            word = slots.values[slot]
            idf, aligned = words.idf[word], 1.0 if alignment.partner[slot] >= 0 else 0.0
            _add(sums, p, IDF_A + side % 2, idf * aligned, idf)
            _add(sums, p, SOFT, idf * alignment.strength[slot], idf)
            if words.content[word]:
                _add(sums, p, SHARE, aligned, 1.0)
            if _COLUMN_OF_TAG[words.tag[word]] >= 0:
                _add(sums, p, _COLUMN_OF_TAG[words.tag[word]], aligned, 1.0)
    shares = np.empty((len(sums), N_COLUMNS))
    for p in range(len(sums)):
        for column in range(N_COLUMNS):
            covered, whole = sums[p, column, 0], sums[p, column, 1]
            shares[p, column] = covered / whole if whole else 1.0
    return shares


def _compute(batch: PairBatch) -> np.ndarray:
    return _coverage(batch.words, batch.slots, batch.alignment)


FAMILY = Family(
    "alignment",
    (
        Column("aligned_share", "Share of both texts' content words that have a partner."),
        Column("aligned_idf_a", "Share of a's words that have a partner, weighted by rarity."),
        Column("aligned_idf_b", "Share of b's words that have a partner, weighted by rarity."),
        Column("aligned_soft", "Mean strength of each word's link, weighted by rarity."),
        *(
            Column(f"aligned_{name}", f"Share of the {name} that have a partner; 1 without any.")
            for name in _CLASSES
        ),
    ),
    _compute,
    needs=("cosines", "alignment"),
)
