import math
from pathlib import Path

import numpy as np
import pytest

from pairlens._lexicon import measures
from pairlens._lexicon.wordnet import ADJECTIVE, NOUN, VERB, load_dictionary


def between(senses_a, senses_b, part):
    wordnet = load_dictionary().wordnet
    marks = measures.no_marks(wordnet)
    measures.mark(wordnet, np.array(senses_b, np.int32), marks)
    return measures.measure(wordnet, np.array(senses_a, np.int32), part, marks)


def senses(word, part):
    wordnet, lemmas, _ = load_dictionary()
    entry = 4 * lemmas[word] + part
    return wordnet.senses.values[slice(*wordnet.senses.offsets[entry : entry + 2])].tolist()


def test_all_five_measures_agree_with_nltk_on_3000_sense_pairs():
    with np.load(Path(__file__).with_name("nltk_measures.npz")) as recorded:
        pairs, expected = recorded["pairs"], recorded["values"].astype(float)
    ours = np.array([between([a], [b], part) for a, b, part in pairs.tolist()])
    path, leacock_chodorow, resnik, jiang_conrath, lin = expected.T
    bounded = np.column_stack(
        [
            path,
            leacock_chodorow / np.log(np.where(pairs[:, 2] == VERB, 2 * 13, 2 * 19)),
            resnik / 13,
            jiang_conrath / (1 + jiang_conrath),
            lin,
        ]
    )
    known = np.isfinite(bounded)
    assert known.all(axis=1).sum() >= 2000
    assert set(pairs[:, 2]) == {NOUN, VERB}
    np.testing.assert_allclose(ours[known], np.maximum(bounded[known], 0), atol=1e-5)


def test_dog_and_cat_are_four_steps_apart():
    path, leacock_chodorow, *_ = between(senses("dog", NOUN)[:1], senses("cat", NOUN)[:1], NOUN)
    assert path == 1 / 5
    assert leacock_chodorow == pytest.approx(-math.log(5 / 38) / math.log(38))


@pytest.mark.parametrize(("a", "b", "part"), [("bank", "line", NOUN), ("run", "think", VERB)])
def test_many_senses_give_the_best_of_each_two_in_either_order(a, b, part):
    a, b = senses(a, part), senses(b, part)
    best = np.max([between([i], [j], part) for i in a for j in b], axis=0)
    assert between(a, b, part) == pytest.approx(best)
    assert between(b, a, part) == pytest.approx(best)


def test_a_sense_is_closest_to_itself_and_no_measure_passes_one():
    dog = senses("dog", NOUN)[:1]
    own = np.array(between(dog, dog, NOUN))
    assert own[[0, 1, 3, 4]].tolist() == [1, 1, 1, 1]
    assert (own > between(dog, senses("wolf", NOUN), NOUN)).all()
    assert load_dictionary().wordnet.information.max() <= measures.MOST_INFORMATION


def test_other_parts_of_speech_have_defined_values():
    assert between(senses("dog", NOUN), senses("eat", VERB), NOUN) == (0, 0, 0, 0, 0)
    assert between(senses("big", ADJECTIVE), senses("large", ADJECTIVE), ADJECTIVE) == (1,) * 5
    assert between([], senses("dog", NOUN), NOUN) == (0, 0, 0, 0, 0)
