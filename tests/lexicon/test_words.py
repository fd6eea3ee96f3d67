import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import numpy as np
import pytest
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from pairlens._lexicon.common_words import load_common_words
from pairlens._lexicon.frequency import RAREST, frequency, load_frequencies
from pairlens._lexicon.numerals import read_number, word_value
from pairlens._lexicon.tables import once, read_table
from pairlens._lexicon.vectors import UNIT, default_vectors, word_cosine, wordllama_files
from pairlens._lexicon.word_types import word_type
from pairlens._lexicon.wordnet import ADJECTIVE, NOUN, VERB, base_form
from pairlens._runtime.arrays import take_rows
from pairlens._text.analysis import Tag
from pairlens._text.builtin import lemmatize


@pytest.mark.parametrize(
    ("word", "part", "lemma"),
    [
        ("geese", NOUN, "goose"),
        ("boxes", NOUN, "box"),
        ("boss", NOUN, "boss"),
        ("news", NOUN, "news"),
        ("running", VERB, "run"),
        ("hoped", VERB, "hope"),
        ("found", VERB, "find"),
        ("bigger", ADJECTIVE, "big"),
        ("zzzs", NOUN, "zzzs"),
    ],
)
def test_base_forms(word, part, lemma):
    assert base_form(word, part) == lemma


def test_frequencies_follow_wordfreq_and_are_never_zero():
    wordfreq = pytest.importorskip("wordfreq")
    words = ["the", "guitar", "indemnify"]
    expected = [wordfreq.word_frequency(word, "en") for word in words]
    assert list(map(frequency, words)) == pytest.approx(expected, rel=0.01)
    assert frequency("qzxqzx") == RAREST


def test_a_word_vector_is_the_sum_of_its_wordllama_pieces():
    weights, tokenizer = wordllama_files()
    table = load_file(weights)["embedding.weight"].astype(float)
    encode = Tokenizer.from_file(str(tokenizer)).encode
    words = ["dog", "indemnification", "😀"]
    expected = np.array([table[encode(w, add_special_tokens=False).ids].sum(0) for w in words])
    directions, lengths = default_vectors().embed(words)
    np.testing.assert_allclose(directions * lengths[:, None] / UNIT, expected, atol=2e-3)
    a, b = expected[:2] / np.linalg.norm(expected[:2], axis=1, keepdims=True)
    assert word_cosine(directions, 0, 1) == pytest.approx(a @ b, abs=1e-4)


@pytest.mark.parametrize(
    ("phrase", "value", "taken"),
    [
        ("thirty days", 30, 1),
        ("twenty five", 25, 2),
        ("twenty first", 21, 2),
        ("3 million", 3e6, 2),
        ("2.5 bn", 2.5e9, 2),
        ("two hundred and five", 205, 4),
        ("one hundred thousand", 1e5, 3),
        ("two thousand five hundred", 2500, 4),
        ("thousand two hundred", 1200, 3),
        ("two and three", 2, 1),
        ("hundred and dogs", 100, 1),
        ("two three", 2, 1),
        ("20 five", 20, 1),
        ("-5", -5, 1),
    ],
)
def test_numbers_are_read_by_value(phrase, value, taken):
    assert read_number(phrase.split()) == (value, taken)


@pytest.mark.parametrize("word", ["nan", "infinity", "1.2.3", "a320", "1/0", "9" * 400, "²"])
def test_other_words_have_no_value(word):
    assert math.isnan(word_value(word))


def test_the_table_of_common_words_holds_what_the_functions_give():
    common = load_common_words()
    for row in range(1, len(common.words), 23):
        word = common.words[row]
        assert common.types[row].tobytes() == word_type(word)
        assert tuple(take_rows(common.pieces, np.array([row])).values) == default_vectors().pieces(
            word
        )
        for tag in Tag:
            assert common.words[common.lemmas[row, tag]] in (lemmatize(word, tag), " ")


def test_frequencies_are_the_same_on_every_processor():
    """Each is a correctly rounded root of ten, over a whole power of ten."""
    stored = read_table("frequency")["centibels"].tolist()
    for centibels, share in set(zip(stored, load_frequencies().values(), strict=True)):
        decades, rest = divmod(centibels, 100)
        assert share == float(Decimal(10) ** (Decimal(-rest) / 100)) / 10**decades


def test_threads_that_start_together_load_a_table_once():
    loads, together = [], threading.Barrier(4)
    load = once(lambda: loads.append(time.sleep(0.05)) or object())
    with ThreadPoolExecutor(4) as pool:
        tables = set(pool.map(lambda _: (together.wait(), load())[1], range(4)))
    assert (len(loads), len(tables)) == (1, 1)
