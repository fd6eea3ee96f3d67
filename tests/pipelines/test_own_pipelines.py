"""The jobs take a user's own estimator or pipeline, or say why they cannot."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import pairlens
from pairlens import PairFeatures, PairlensError, PairScores, SimilarityRegressor


def test_an_estimator_of_numbers_is_evaluated_on_numbers_and_refuses_texts(table, pairs, scores):
    model = HistGradientBoostingRegressor(max_iter=5)
    with pytest.raises(PairlensError, match="not fitted"):
        pairlens.evaluate(model, table, scores)
    wanted = np.corrcoef(model.fit(table, scores).predict(table), scores)[0, 1]
    assert pairlens.evaluate(model, table, scores).pearson == pytest.approx(wanted)
    for job in (
        lambda: pairlens.evaluate(model, pairs, scores),
        lambda: pairlens.compare("a", "b", model=model),
        lambda: pairlens.match(["a"], ["b"], model=model),
        lambda: pairlens.ablate(model, pairs, scores),
    ):
        with pytest.raises(PairlensError, match="PairFeatures"):
            job()


@pytest.mark.parametrize("output", ["default", "pandas"])
def test_a_pipeline_is_explained_by_family(output, pairs, answers):
    model = make_pipeline(PairFeatures("length,embedding"), StandardScaler(), LogisticRegression())
    model.set_output(transform=output).fit(pairs, answers)
    pair = ("Pay 30 euros.", "Pay 40 euros.")
    result = pairlens.compare(*pair, model=model)
    assert (result.label, list(result.contributions)) == (
        model.predict([pair])[0],
        ["length", "embedding"],
    )
    assert result.base + sum(result.contributions.values()) == pytest.approx(
        model.predict_proba([pair]).max()
    )
    assert [flag.kind for flag in result.flags] == ["number"]


def test_a_pipeline_is_ablated_as_it_would_be_by_hand(pairs, scores):
    def pipeline(features):
        return make_pipeline(PairFeatures(features), StandardScaler(), Ridge(5))

    study = pairlens.ablate(pipeline("length,embedding"), pairs, scores, cv=KFold(3))
    by_hand = cross_val_predict(pipeline("embedding"), pairs, scores, cv=KFold(3))
    rows = {(row.study, row.name): row.score for row in study.rows}
    assert rows["without", "length"] == pytest.approx(np.corrcoef(by_hand, scores)[0, 1], abs=1e-5)
    assert "2.5" in repr(
        pairlens.compare("a", "b", model=pipeline("length").fit(pairs, [2.5] * 90))
    )
    with pytest.raises(PairlensError, match="'member' needs one of our ensembles"):
        pairlens.ablate(pipeline("length"), pairs, scores, studies="member")


def test_a_table_of_features_serves_a_model_that_needs_no_more(pairs, scores, table, regressor):
    frame = pd.DataFrame(table, columns=PairFeatures().get_feature_names_out()).assign(label=scores)
    model = SimilarityRegressor("ngram", members=["svm"]).fit(pairs, scores)
    np.testing.assert_array_equal(model.predict(frame), model.predict(pairs))
    assert (
        pairlens.evaluate(model, frame, scores).pearson
        == pairlens.evaluate(model, pairs, scores).pearson
    )
    with pytest.warns(pairlens.PairlensWarning, match="symmetric=True"):
        model.set_params(symmetric=True).fit(pairs, scores).predict(frame)
    with pytest.raises(PairlensError, match="'words' needs the texts"):
        model.set_params(members=["words"]).fit(pairs, scores).predict(frame)


def test_evaluate_shows_the_score_of_always_guessing_the_commonest_class(classifier, pairs):
    result = pairlens.evaluate(classifier, pairs, ["no"] * 81 + ["yes"] * 9)
    assert result.baseline == {
        "label": "no",
        "accuracy": 0.9,
        "f1_macro": pytest.approx(0.9 / 1.9),
        "f1": 0,
    }
    assert "commonest class, 'no', scores accuracy 0.900" in repr(result)


TEXTS = ["text_a", "text_b"]


def mixed_pipeline(features="length,embedding", topic=True):
    branches = [(make_pipeline(PairFeatures(features), StandardScaler()), TEXTS)]
    if topic:
        branches.append((OneHotEncoder(handle_unknown="ignore"), ["topic"]))
    branches.append(("passthrough", ["year"]))
    return make_pipeline(make_column_transformer(*branches), Ridge(5))


@pytest.mark.parametrize("has_test_set", [False, True])
def test_a_column_transformer_is_ablated_as_it_would_be_by_hand(has_test_set, example_rows, scores):
    table = pd.DataFrame(example_rows).assign(year=np.arange(90) % 7)
    options = {"studies": "without", "repeats": 1, "cv": KFold(3)}
    if has_test_set:
        options["test"] = (table[60:], scores[60:])
    train = slice(60 if has_test_set else 90)
    study = pairlens.ablate(mixed_pipeline(), table[train], scores[train], **options)
    rows = {row.name: row.score for row in study.rows}
    assert list(rows) == ["length", "embedding", "topic", "year"]
    for score, model in (
        (study.full, mixed_pipeline()),
        (rows["length"], mixed_pipeline("embedding")),
        (rows["topic"], mixed_pipeline(topic=False)),
    ):
        if has_test_set:
            predicted = model.fit(table[:60], scores[:60]).predict(table[60:])
        else:
            predicted = cross_val_predict(model, table, scores, cv=KFold(3))
        assert score == pytest.approx(np.corrcoef(predicted, scores[-len(predicted) :])[0, 1], 1e-4)


def test_a_pipeline_that_cannot_be_ablated_is_told_what_can(pairs, scores):
    with pytest.raises(PairlensError, match="ColumnTransformer") as caught:
        pairlens.ablate(make_pipeline(StandardScaler(), Ridge()), pairs, scores)
    assert "precomputed" not in str(caught.value)


def test_a_models_output_is_a_column_that_survives_cloning_and_pickling(classifier, pairs, scores):
    union = make_union(PairScores(), PairScores(classifier), PairFeatures("length"))
    model = clone(make_pipeline(union, Ridge())).fit(pairs, scores)
    opened = pickle.loads(pickle.dumps(model))
    names = opened[0].get_feature_names_out()[:3].tolist()
    assert [name.partition("__")[2] for name in names] == ["similarity", "score_no", "score_yes"]
    table = opened[0].transform(pairs)
    np.testing.assert_array_equal(table[:, 0], pairlens.load("similarity").predict(pairs))
    np.testing.assert_array_equal(table[:, 1:3], classifier.predict_proba(pairs))
    study = pairlens.ablate(model, pairs, scores, studies="only", cv=2, repeats=1)
    assert [row.name for row in study.rows] == ["similarity", "score", "length"]
