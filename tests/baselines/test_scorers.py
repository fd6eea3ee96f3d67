import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV

import pairlens
from pairlens._lexicon.frequency import frequency
from pairlens._lexicon.vectors import UNIT, default_vectors
from pairlens.baselines import SIF, MeanVector, SVMScorePredictor, TfIdf, Word2Sent
from tests.features.textbook import cosine, texts


@pytest.mark.parametrize(
    ("name", "estimator", "feature"),
    [
        ("word2sent-v1", Word2Sent(version=1), "word2sent_v1"),
        ("word2sent-v2", Word2Sent(), "word2sent_v2"),
        ("sif", SIF(), "sif_cosine"),
        ("mean", MeanVector(), "mean_cosine"),
    ],
)
def test_a_name_an_estimator_and_a_feature_agree(name, estimator, feature, pairs, scores):
    expected = pairlens.PairFeatures(feature).transform(pairs)[:, 0]
    np.testing.assert_array_equal(estimator.predict(pairs), expected)
    assert pairlens.load(name).get_params() == estimator.get_params()
    for model in (name, estimator):
        assert pairlens.evaluate(model, pairs, scores).predictions == pytest.approx(
            expected, abs=1e-9
        )
        result = pairlens.compare(*pairs[0], model=model)
        assert result.contributions == pytest.approx({name: expected[0]})


@given(texts, texts)
def test_tfidf(a, b):
    counts = [Counter(text.split()) for text in (a, b)]
    words = sorted(counts[0] + counts[1])
    u, v = (np.array([own[w] * math.log(1 + 0.1 / frequency(w)) for w in words]) for own in counts)
    assert TfIdf().predict([("", "x"), (a, b)]) == pytest.approx([0, cosine(u, v)], abs=1e-6)


@given(texts, texts)
def test_sigma_removes_its_share_of_the_component(a, b):
    def vector(text):
        directions, lengths = default_vectors().embed(text.split())
        weights = [0.001 / (0.001 + frequency(word)) for word in text.split()]
        pooled, component = weights * lengths @ directions / UNIT, default_vectors().component
        return pooled - 0.6 * (pooled @ component) * component

    assert pairlens.load("sif:0.6").predict([(a, b)]) == pytest.approx(
        cosine(vector(a), vector(b)), abs=1e-4
    )


def test_a_component_fitted_on_one_pair_takes_its_meaning_but_the_background_does_not():
    pair = [("A dog is running.", "A puppy runs.")]
    assert SIF().fit(pair).predict(pair) > 0.5
    assert SIF(component="fit").fit(pair).predict(pair) < -0.9


def test_the_negation_weight_spares_pairs_that_agree():
    X = [("He did not pay.", "He never paid."), ("He did not pay.", "He did pay.")]
    assert Word2Sent(negation_weight=0.4).predict(X) == pytest.approx(
        Word2Sent().predict(X) * [1, 0.6]
    )


def test_the_svm_predictor_gives_the_labels_scale_and_can_be_searched(pairs, scores):
    search = GridSearchCV(SVMScorePredictor(SIF()), {"scorer__sigma": [0, 1]}, cv=2).fit(
        pairs, 10 * scores
    )
    predicted = (
        clone(search.best_estimator_).set_params(C=10).fit(pairs, 10 * scores).predict(pairs)
    )
    assert 0 <= predicted.min() < 10 < 35 < predicted.max() <= 50
    assert np.corrcoef(predicted, scores)[0, 1] > 0.6


@pytest.mark.parametrize(
    "model", [SIF(sigma=2), Word2Sent(version=3), SIF(component="fit"), "sif:x"]
)
def test_bad_settings_are_refused(model):
    with pytest.raises(pairlens.PairlensError):
        pairlens.compare("a", "b", model=model)


def test_a_baseline_is_not_saved_as_a_model_file(tmp_path):
    with pytest.raises(pairlens.PairlensError, match="Use its name"):
        pairlens.save(SIF(), tmp_path / "m")


def test_negation_weight_sees_a_negation_that_is_a_phrase():
    pair = [("The bread contains gluten.", "The bread is free of gluten.")]
    plain, wary = (MeanVector(negation_weight=w).predict(pair).item() for w in (0, 0.5))
    assert wary == pytest.approx(plain / 2)
