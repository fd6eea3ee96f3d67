import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from rapidfuzz.distance import OSA

from pairlens._runtime.arrays import Ragged, offsets_of
from pairlens._runtime.assignment import match_greedily
from pairlens._text.tokenizer import code_points
from pairlens.features._aligner import REASONS, Settings, is_one_slip
from tests.features.textbook import analyse, greedy, texts


def links(a, b):
    batch, x, y = analyse(a, b)
    found = zip(
        x, batch.alignment.partner - batch.spans[0, 2], batch.alignment.reason, strict=False
    )
    return {(word.form, y[j].form): REASONS[reason] for word, j, reason in found if reason}


@given(
    arrays(np.float32, array_shapes(min_dims=2, max_dims=2, max_side=7), elements=st.integers(0, 5))
)
def test_matching_equals_taking_the_sorted_scores_in_turn(scores):
    partners = match_greedily(scores, 1.0)
    assert {i: j for i, j in enumerate(partners) if j >= 0} == greedy(scores, 1.0)


@given(st.text("ab", min_size=4, max_size=5), st.text("ab", min_size=3, max_size=6))
def test_a_slip_is_one_edit(a, b):
    letters = Ragged(offsets_of([len(a), len(b)]), code_points(a + b))
    assert is_one_slip(letters, 0, 1) == (OSA.distance(a, b) <= 1)


@pytest.mark.parametrize(
    ("a", "b", "reason"),
    [
        ("dog", "dog", "same word"),
        ("mice", "mouse", "lemma"),
        ("sofa", "couch", "synonym"),
        ("poodle", "dog", "more general"),
        ("elephant", "elepahnt", "near spelling"),
        ("wedding", "bride", "near vector"),
        ("horse", "house", None),
        ("c++", "c#", None),
        ("winner", "loser", None),
    ],
)
def test_reasons(a, b, reason):
    assert links(f"I saw the {a} today", f"I saw the {b} today").get((a, b)) == reason


def test_numbers_align_by_value_only():
    assert links("in 30 days", "in thirty days")["30", "thirty"] == "synonym"
    assert ("12", "21") not in links("in 12 days", "in 21 days")
    assert ("-5", "5") not in links("it is -5 outside", "it is 5 outside")


def test_context_settles_ties():
    batch, *_ = analyse("the dog bit the man", "the man fed the dog")
    assert (batch.alignment.partner[:5] - 5).tolist() == [3, 4, -6, 0, 1]


@given(texts)
def test_a_text_aligns_whole_with_itself(text):
    batch, words, _ = analyse(text, text)
    assert batch.alignment.partner.tolist() == 2 * list(range(len(words)))


def test_the_aligner_beats_identical_words_on_its_training_data(data_folder):
    from scripts.building.tune_aligner import Gold

    gold = Gold("train")
    assert gold.scores(gold.aligned(Settings()))[2] > gold.scores(gold.identical())[2] + 0.05
