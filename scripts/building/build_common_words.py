"""Work out ahead of time what the lexicon says of the commonest words."""

import numpy as np

from pairlens._lexicon.frequency import load_frequencies
from pairlens._lexicon.tables import pack_strings, table_path
from pairlens._lexicon.vectors import default_vectors
from pairlens._lexicon.word_types import word_type
from pairlens._lexicon.wordnet import load_dictionary
from pairlens._text.analysis import Tag
from pairlens._text.builtin import lemmatize

SIZE = 2**16 - 1
MARKS = [*".,;:!?'\"()[]-/&%$#*+=", "--", "...", "n't", "'s", "'re", "'m", "'ve", "'ll", "'d"]


def main() -> None:
    shares, lemmas = load_frequencies(), load_dictionary().lemmas
    common = [word for word in sorted(shares, key=lambda word: -shares[word]) if word.isalpha()]
    chosen = dict.fromkeys([" ", *MARKS, *map(str, range(101)), *map(str, range(1900, 2041))])
    for word in common:  # each with its lemmas
        if len(chosen) + len(own := {word, *(lemmatize(word, tag) for tag in Tag)}) <= SIZE:
            chosen |= dict.fromkeys(sorted(own))
    words = list(chosen)
    rows = {word: row for row, word in enumerate(words)}
    lemma_rows = np.array([[rows.get(lemmatize(word, tag), 0) for word in words] for tag in Tag])
    pieces = [default_vectors().pieces(word) for word in words]
    phrases = sorted(
        (sum(rows[word] << 16 * k for k, word in enumerate(parts)), number)
        for lemma, number in lemmas.items()
        if 2 <= len(parts := lemma.split("_")) <= 4 and all(word in rows for word in parts)
    )
    np.savez_compressed(
        table_path("common_words"),
        words=pack_strings(words),
        types=np.frombuffer(b"".join(map(word_type, words)), np.uint8)
        .reshape(len(words), -1)
        .T.copy(),
        lemmas=(lemma_rows - np.arange(len(words))).astype(np.uint16),
        piece_counts=np.array(list(map(len, pieces)), np.uint8),
        pieces=np.concatenate(pieces).astype(np.uint16),
        phrase_keys=np.array([key for key, _ in phrases], np.uint64),
        phrase_lemmas=np.array([number for _, number in phrases], np.int32),
    )


if __name__ == "__main__":
    main()
