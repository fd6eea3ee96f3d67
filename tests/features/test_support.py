from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pairlens
from pairlens.features._extractor import Reader
from pairlens.features._pairs import Chunk
from pairlens.features._registry import FAMILIES
from pairlens.features._tracing import _jump_cost, trace

COLUMNS = [*FAMILIES["support"].columns, *FAMILIES["claims"].columns]
WORDS = "not if or denied false Tom Anna rose fell in Peru the is 3 , . ? ;"
texts = st.text(max_size=20) | st.lists(st.sampled_from(WORDS.split()), max_size=14).map(" ".join)
CLOSED = "The plant was closed."
COSTS = "Costs rose in Spain and fell in Peru."


def features(*pairs):
    return pairlens.PairFeatures("support,claims").transform(list(pairs))


@pytest.mark.parametrize(
    ("name", "raised", "plain"),
    [
        (
            "under_denial_a",
            "She denied that the plant was closed.",
            "She knew the plant was closed.",
        ),
        ("under_denial_a", f"{CLOSED} That is not true.", f"{CLOSED} That is sad."),
        ("under_denial_a", f"{CLOSED} She denied it.", f"{CLOSED} She denied that she lied."),
        ("under_denial_a", "That the plant was closed is a myth.", f"She denied it, but {CLOSED}"),
        ("under_condition_a", "We leave if the plant was closed.", f"We left because {CLOSED}"),
        ("under_belief_a", "The plant was closed, he claimed.", "The plant was closed, he said."),
        ("under_negation_a", "No plant was closed.", "He was not there, and the plant was closed."),
        ("under_possibility_a", "The plant may be closed.", "In May the plant was closed."),
        ("copy_splices", "The plant was sold. A shop closed.", f"A shop was sold. {CLOSED}"),
        ("subject_displaced", "The plant grew and the shop was closed.", f"It grew. {CLOSED}"),
    ],
)
def test_a_feature_rises_with_what_the_premise_does(name, raised, plain):
    column = [own.name for own in COLUMNS].index(name)
    high, low = features((raised, CLOSED), (plain, CLOSED))[:, column]
    assert high > low == 0


@pytest.mark.parametrize(
    ("name", "raised", "plain"),
    [
        ("relations_displaced", "Costs fell in Spain.", "Costs fell in Peru."),
        ("crossed_both", "Costs fell in Spain.", "Costs fell in Peru."),
        ("copy_returns", "Costs fell in Spain.", "Costs rose in Spain."),
        ("new_absolute", "Costs rose only in Spain.", "Costs rose in Spain."),
        ("replacement_names", "Costs rose in Italy and fell in Peru.", "Prices rose in Spain."),
    ],
)
def test_a_feature_rises_with_what_the_claim_does(name, raised, plain):
    column = [own.name for own in COLUMNS].index(name)
    high, low = features((COSTS, raised), (COSTS, plain))[:, column]
    assert high > low == 0


@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=3))
def test_every_value_is_in_its_range_and_of_its_own_row(pairs):
    table = features(*pairs)
    assert (table >= [column.low for column in COLUMNS]).all()
    assert (table <= [column.high for column in COLUMNS]).all()
    np.testing.assert_array_equal(table[-1:], features(pairs[-1]))


def sentences(most):
    words = st.lists(st.sampled_from(["dog", "cat", "sun", "fox."]), min_size=1, max_size=most)
    return words.map(" ".join)


@given(sentences(7), sentences(4))
def test_tracing_finds_the_cheapest_of_all_ways(a, b):
    batch = Reader().batch(Chunk(0, [(a, b)]))
    (first, last, start, end), words, sentence = batch.spans[0], batch.words, batch.scopes.sentence
    sources = [
        [i for i in range(first, last) if words.lemma[i] == words.lemma[j]]
        for j in range(start, end)
    ]

    def cost(way):
        return sum(_jump_cost(sentence, *step) for step in pairwise(map(np.int64, way)))

    found = trace(words, sentence, batch.spans[0], np.full(end - start, -1))
    assert [source >= 0 for source in found] == list(map(bool, sources))
    assert cost(found[found >= 0]) == pytest.approx(min(map(cost, product(*filter(None, sources)))))
