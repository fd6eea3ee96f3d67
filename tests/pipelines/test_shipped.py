import csv
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

import pairlens
from pairlens._models.cards import model_card
from pairlens._models.loading import SHIPPED
from pairlens._text.cleaning import clean
from pairlens.features._pairs import Chunk

WORDS = "not never no 7 1,200 twenty Paris Anna the a dog sued must may . , ? % red and"
sentences = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=60).map(" ".join)


@pytest.fixture(scope="module")
def score():
    model = pairlens.load("similarity")
    return lambda *pairs: model.predict(pairs)


@given(st.text(min_size=1) | sentences)
@example("The parties shall not assign this Agreement. " * 300)
def test_any_text_scores_high_against_itself_and_low_against_nothing(score, text):
    assume(clean(text).strip())
    same, blank = score((text, text), (text, " "))
    assert same >= 4.8
    assert blank < 0.4


@given(sentences, sentences)
def test_swapping_the_texts_changes_nothing(score, a, b):
    assert score((a, b)) == score((b, a))


def test_unrelated_texts_score_near_zero(score, pairs, scores):
    assert score(("", ""), *np.array(pairs)[scores == 0]).max() < 0.6


def test_a_paraphrase_mostly_beats_a_near_copy_that_means_something_else(score, examples):
    with (examples / "minimal_pairs.tsv").open(encoding="utf-8") as file:
        triples = list(csv.DictReader(file, delimiter="\t"))
    closer, farther = (
        score(*((t["text"], t[key]) for t in triples)) for key in ("closer", "farther")
    )
    assert np.mean(closer > farther) > 0.85


@pytest.mark.parametrize(
    ("a", "b", "label"),
    [
        ("The valve is red.", "The valve is blue.", "contradiction"),
        ("The gasket is violet.", "The gasket is maroon.", "contradiction"),
        ("Three crates were shipped.", "Five crates were shipped.", "contradiction"),
        ("She owns 417 goats.", "She owns 523 goats.", "contradiction"),
        ("A poodle sleeps on the porch.", "A dog sleeps.", "entailment"),
        ("A bird sits on the fence.", "A sparrow sits on the fence.", "neutral"),
        ("The tenant paid the rent.", "The tenant paid the rent on Monday.", "neutral"),
    ],
)
def test_entailment_does_not_rest_on_words_that_it_has_seen(a, b, label):
    predictor = pairlens.load("entailment")._fitted
    inputs = predictor.inputs(predictor.analyse(chunk := Chunk(0, [(a, b)])), chunk)
    unseen = inputs._replace(keys=inputs.keys._replace(values=0 * inputs.keys.values))
    for given_inputs in (inputs, unseen):
        assert predictor.decide(predictor.ensemble.predict(given_inputs)) == [label]


@pytest.mark.parametrize(
    ("a", "true", "false"),
    [
        ("Tom is rich. Anna is poor.", "Anna is poor.", "Tom is poor."),
        ("Costs rose in Spain and fell in Peru", "Costs fell in Peru", "Costs fell in Spain"),
        ("She denied that the plant was closed", "She denied it", "The plant was closed"),
        ("If the dam breaks, we flee. It rains hard.", "It rains.", "The dam breaks."),
        ("Mia plays tennis and Leo plays chess.", "Leo plays chess.", "Mia plays chess."),
        ("The fee is $5. Dogs are welcome.", "Dogs are welcome.", "Dogs are welcome. It is $9."),
    ],
)
def test_entailment_needs_more_than_the_words(a, true, false):
    found = pairlens.load("entailment").predict([(a, true), (a, false)])
    assert (found == "entailment").tolist() == [True, False]


def test_a_blank_premise_entails_nothing():
    found = pairlens.load("entailment").predict([("", "A dog sleeps."), (" ", ""), ("Yes.", "")])
    assert found.tolist() == ["neutral"] * 3


def test_the_hybrid_knows_paraphrases_and_still_sees_a_changed_word():
    pytest.importorskip("onnxruntime", reason="needs the extra `encoder`")
    text = "The meeting was called off because of the storm."
    others = ["They cancelled the meeting due to the storm.", text.replace("was", "was not")]
    same, changed = pairlens.load("similarity-hybrid").predict([(text, own) for own in others])
    assert same > changed + 1


def test_without_its_extra_the_hybrid_says_how_to_install_it():
    program = (
        "import sys, pairlens; sys.modules['onnxruntime'] = sys.modules['huggingface_hub'] = None;"
        "pairlens.load('similarity-hybrid')"
    )
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "MissingExtraError" in ran.stderr
    assert "[encoder]" in ran.stderr


@pytest.mark.parametrize("name", SHIPPED)
def test_each_card_gives_data_licence_figures_and_failures(name):
    if name == "similarity-hybrid":
        pytest.importorskip("onnxruntime", reason="needs the extra `encoder`")
    card = model_card(name)
    assert all(card[key] for key in ("data", "licence", "figures", "fails_on"))
    assert any("by rule" in line for line in card["data"])


@pytest.mark.parametrize(
    ("name", "data", "least"), [("similarity", "stsb", 0.86), ("entailment", "snli", 0.775)]
)
def test_accuracy_on_development_data(data_folder, name, data, least):
    from scripts.corpora.datasets import benchmark

    assert next(iter(pairlens.evaluate(name, *benchmark(data, "dev")).metrics.values())) > least
