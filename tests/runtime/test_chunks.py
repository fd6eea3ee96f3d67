from hypothesis import given
from hypothesis import strategies as st

from pairlens.features._pairs import CHUNK_PAIRS, chunks

PAIR = ("a" * 50, "b" * 50)


def sizes(count, workers):
    return [len(chunk.pairs) for chunk in chunks([PAIR] * count, workers)]


def test_a_small_input_is_shared_evenly_between_the_workers():
    assert sizes(1000, 1) == [1000]
    assert sizes(1000, 2) == [501, 499]
    assert len(sizes(2 * CHUNK_PAIRS + 1, 2)) == 4


def test_a_tiny_input_is_not_worth_a_thread():
    assert sizes(20, 8) == [20]


@given(st.lists(st.integers(0, 9000), max_size=40), st.integers(1, 5))
def test_chunks_hold_every_pair_once_and_in_order(lengths, workers):
    pairs, seen = [("a" * length, str(row)) for row, length in enumerate(lengths)], []
    for chunk in chunks(pairs, workers):
        assert chunk.first_row == len(seen)
        seen += chunk.pairs
    assert seen == pairs
