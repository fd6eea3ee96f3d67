import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pairlens
from pairlens.features._registry import FAMILIES

COLUMNS = FAMILIES["answer"].columns
WORDS = "not or and no yes maybe Rome Ada 1815 May 3 km the is wrong , . ? ( )"
texts = st.text(max_size=20) | st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join)


def features(*rows):
    return pairlens.PairFeatures("answer").transform(list(rows))


@pytest.mark.parametrize(
    ("name", "reference", "question", "raised", "plain"),
    [
        ("reference_contained", "Ada Lovelace", "", "It was Ada Lovelace.", "Lovelace, Ada"),
        ("reference_opposed", "It rises.", "", "It falls.", "It climbs."),
        ("reference_items_missing", "salt and pepper", "", "salt", "pepper and salt"),
        ("answer_denies", "Rome", "", "It is not Rome.", "It is Rome."),
        ("answer_rejects", "Rome", "", "Rome cannot be.", "Rome is right."),
        ("answer_displaces", "Rome", "", "Rome has a claim, but I say Milan.", "Rome, in Italy."),
        ("answer_alternatives", "Rome", "", "Rome or Milan", "Rome, in Italy"),
        ("answer_refuses", "Rome", "", "I don't know.", "Milan"),
        ("answer_in_question", "Rome", "Which city is the capital?", "The capital city", "Rome"),
        ("value_replaced", "3 km", "", "3 miles", "3000 m"),
    ],
)
def test_a_feature_rises_with_what_it_names(name, reference, question, raised, plain):
    column = [own.name for own in COLUMNS].index(name)
    high, low = features((reference, raised, question), (reference, plain, question))[:, column]
    assert high > low == 0


@given(st.lists(st.tuples(texts, texts, texts), min_size=1, max_size=3))
def test_every_value_is_in_its_range_and_of_its_own_row(rows):
    table = features(*rows)
    assert (table >= [column.low for column in COLUMNS]).all()
    assert (table <= [column.high for column in COLUMNS]).all()
    np.testing.assert_array_equal(table[-1:], features(rows[-1]))
