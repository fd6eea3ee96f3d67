import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pairlens._runtime.arrays import offsets_of
from pairlens.pipelines._search.shortlists import Finder, highest
from pairlens.pipelines._search.sketches import Sketches

TEXTS = st.lists(
    st.tuples(
        st.lists(st.integers(-127, 127), min_size=3, max_size=3),
        st.dictionaries(st.integers(0, 5), st.sampled_from([0.25, 0.5, 1.0])),
    ),
    min_size=1,
    max_size=5,
)


def sketches(texts):
    vectors, keyed = zip(*texts, strict=True)
    return Sketches.of(
        np.array(vectors, np.int8),
        offsets_of([len(own) for own in keyed]),
        np.array([key for own in keyed for key in own], np.uint32),
        np.array([weight for own in keyed for weight in own.values()], np.float32),
    )


@given(st.lists(st.integers(-3, 3)), st.integers(0, 9))
def test_the_highest_are_the_start_of_a_stable_sort(values, count):
    in_order = sorted(range(len(values)), key=lambda place: -values[place])
    assert highest(np.array(values), count).tolist() == in_order[:count]


@given(TEXTS, TEXTS)
def test_closeness_is_the_cosine_plus_the_products_of_shared_keys(queries, texts):
    def textbook(query, text):
        lengths = max(np.linalg.norm(query[0]), 1) * max(np.linalg.norm(text[0]), 1)
        shared = sum(weight * text[1].get(key, 0) for key, weight in query[1].items())
        return np.dot(query[0], text[0]) / lengths + shared

    chosen = np.arange(len(texts))[::-2].copy()
    wanted = [[textbook(query, texts[place]) for place in chosen] for query in queries]
    found = Finder(sketches(texts)).closeness(sketches(queries), chosen)
    np.testing.assert_allclose(found, wanted, atol=1e-5)
