import pickle

import numpy as np
import pytest

import pairlens
from pairlens import PairlensError

ARTICLE = (
    "The café opened in 1990. Its owner is Ana Díaz. Tourists rarely find the street. "
    "The roof was repaired last spring. Coffee costs two euros."
)
TRUE, FALSE, OTHER = "The roof was repaired.", "Coffee does not cost two euros.", "Birds sing."


@pytest.fixture(scope="module")
def model():
    """It has learnt that a copy follows, that its negation contradicts, and little else."""
    things = ["door", "wall", "lamp", "gate", "floor", "pump", "fence", "stove"]
    X, y = [], []
    for thing, other in zip(things, things[1:] + things[:1], strict=True):
        premise = f"Rain fell. The {thing} was painted on Monday."
        X += [(premise, f"The {thing} was {said}.") for said in ("painted", "not painted")]
        X.append((premise, f"Cats like {other}s."))
        y += ["entailment", "contradiction", "neutral"]
    features = "copied_bigrams,one_sentence_share,new_negation"
    return pairlens.PairClassifier(features, members=["forest"], passages="evidence").fit(X, y)


def quoted(result):
    return [
        (result.b[slice(*own.span)], own.label, [result.a[slice(*span)] for span in own.a_spans])
        for own in result.evidence
    ]


def test_each_sentence_is_judged_by_the_sentences_that_bear_on_it(model):
    result = pairlens.compare(ARTICLE, f"{TRUE} {FALSE}", model=model)
    assert quoted(result) == [
        (TRUE, "entailment", ["The roof was repaired last spring."]),
        (FALSE, "contradiction", ["Coffee costs two euros."]),
    ]
    assert result.probabilities["contradiction"] == result.evidence[1].probability
    assert result.base + sum(result.contributions.values()) == pytest.approx(
        result.probabilities[result.label]
    )
    for shown in (repr(result), result.to_html()):
        assert "Coffee costs two euros." in shown
        assert "contradiction (" in shown


def test_a_text_follows_only_if_all_its_sentences_do(model):
    texts = [f"{TRUE} The café opened in 1990.", f"{TRUE} {OTHER}", f"{OTHER} {FALSE} {TRUE}"]
    found = model.predict([(ARTICLE, text) for text in texts])
    assert found.tolist() == ["entailment", "neutral", "contradiction"]


def test_a_claim_may_rest_on_two_sentences(model):
    (found,) = quoted(pairlens.compare(ARTICLE, "Ana Díaz repaired the roof.", model=model))
    assert found[2] == ["Its owner is Ana Díaz.", "The roof was repaired last spring."]


def test_a_retraction_is_part_of_the_evidence(model):
    premise = f"It rained. {TRUE} That is false. We left."
    assert quoted(pairlens.compare(premise, TRUE, model=model))[0][2] == [TRUE, "That is false."]


@pytest.mark.parametrize("marker", ["- ", "1. ", "\n"])
def test_the_items_of_a_list_are_sentences(model, marker):
    text = f"{marker}The roof was repaired\n{marker}Birds sing"
    found = quoted(pairlens.compare(ARTICLE, text, model=model))
    assert [label for _, label, _ in found] == ["entailment", "neutral"]


def test_a_row_depends_on_itself_alone_and_survives_saving(model, tmp_path):
    pairs = [
        (ARTICLE, TRUE),
        (TRUE, TRUE),
        ("", TRUE),
        (ARTICLE, f"{FALSE} {TRUE}"),
        ("? !", ". ?"),
    ]
    together = model.predict_proba(pairs)
    np.testing.assert_array_equal(np.vstack([model.predict_proba([p]) for p in pairs]), together)
    pairlens.save(model, tmp_path / "own")
    for copy in (pairlens.load(tmp_path / "own"), pickle.loads(pickle.dumps(model))):
        assert copy.passages == "evidence"
        np.testing.assert_allclose(copy.predict_proba(pairs), together)


def test_other_models_and_blank_texts_have_no_evidence(model):
    assert pairlens.compare(ARTICLE, TRUE).evidence == []
    assert pairlens.compare(" ", TRUE, model=model).evidence == []


@pytest.mark.parametrize(
    ("settings", "labels", "message"),
    [
        ({"passages": "evidence"}, ["yes", "no"], "the class 'entailment'"),
        ({"passages": "evidence", "symmetric": True}, ["entailment", "no"], "symmetric"),
        ({"passages": "sentences"}, ["entailment", "no"], "True, False or 'evidence'"),
    ],
)
def test_a_setting_that_cannot_work_is_named(settings, labels, message):
    with pytest.raises(PairlensError, match=message):
        pairlens.PairClassifier("length", **settings).fit([("a", "b")] * 4, labels * 2)
