"""A model confirms no word that is in fewer than five distinct training texts."""

import pickle
import zlib

import numpy as np
import pytest

import pairlens
from pairlens._models.archive import read_archive
from pairlens.features._extractor import make_extractor
from pairlens.features._pairs import Chunk
from pairlens.features._records.weights import Weights
from pairlens.features._word_keys import difference_keys

THINGS = ["dog", "bill", "lamp", "train", "soup", "river"]


def keys_of(pairs):
    batch = make_extractor("length", False, "builtin", None).batch(Chunk(0, pairs))
    return set(difference_keys(batch).values.tolist())


def stored_numbers(model, path):
    pairlens.save(model, path)
    with path.open("rb") as file:
        arrays = read_archive(file)[1].values()
    return {n for array in arrays if array.dtype == np.int64 for n in array.ravel().tolist()}


def in_b(word, count):
    return [(f"The {thing} left.", f"The {thing} left {word}.") for thing in THINGS[:count]]


@pytest.mark.parametrize(
    ("secret", "is_kept"),
    [
        (lambda word: in_b(word, 5), True),
        (lambda word: in_b(word, 4) * 3, False),
        (lambda word: in_b(word, 4) + [(a, b.upper()) for a, b in in_b(word, 4)], False),
        (lambda word: [(f"{word} is ill.", f"The {thing} left.") for thing in THINGS], False),
        (lambda word: [(f"The {thing} left.", f"{word} is ill.") for thing in THINGS], False),
        (lambda word: [("Who left?", b) for _, b in in_b(word, 5)], True),
    ],
    ids=["five", "repeated rows", "other case", "one a", "one b", "five answers to one question"],
)
def test_only_a_word_of_five_distinct_texts_leaves_a_trace(secret, is_kept, pairs, tmp_path):
    X = secret("Zyxwold") + pairs[:10]  # so few that all are among the stored background rows
    model = pairlens.SimilarityRegressor("length", members=["words"], combine="vote")
    model.fit(X, np.arange(len(X)) % 5)
    telling = keys_of(secret("Zyxwold")) - keys_of(secret("Quarnby"))
    assert telling
    assert bool(telling & stored_numbers(model, tmp_path / "m")) == is_kept
    pickled = pickle.dumps(model)
    assert any(np.int64(key).tobytes() in pickled for key in telling) == is_kept


def test_a_stored_row_does_not_tell_which_common_words_stood_together():
    X = [(f"The {x} {y} left.", f"A {y} and {x} came.") for x in THINGS for y in THINGS if x < y]
    X += [(b, a) for a, b in X[:8]]
    model = pairlens.SimilarityRegressor("length", members=["words"], combine="vote")
    offsets, keys = model.fit(X, np.arange(len(X)) % 5)._fitted.background.keys
    stored = [set(row.tolist()) - {-1} for row in np.split(keys, offsets[1:-1])]
    known = set().union(*stored)
    assert known
    assert sum(keys_of([pair]) & known in stored for pair in X) <= 2  # by chance


@pytest.mark.parametrize(("count", "is_kept"), [(4, False), (5, True)])
def test_the_word_weights_of_records_leave_out_a_rare_word(count, is_kept):
    records = [f"zyxwold {thing}" for thing in THINGS[:count]]
    keys = Weights.learn([*records, *map(str.upper, records), *THINGS]).keys
    assert (~zlib.crc32(b"zyxwold") in keys) == is_kept
    assert (len(keys) > 0) == is_kept  # nor do its trigrams stay
