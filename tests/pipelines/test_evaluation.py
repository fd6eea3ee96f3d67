import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as reference
from sklearn.base import clone
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline

import pairlens
from pairlens import PairClassifier, PairlensError, evaluate
from pairlens.ensemble import _metrics as metrics


class Fixed:
    """Predicts its one input column."""

    def predict(self, X):
        return np.asarray(X)[:, 0]


@given(st.integers(0, 1000))
def test_each_metric_equals_its_reference_on_a_resample(seed):
    random = np.random.default_rng(seed)
    x, y, z = random.integers(0, 4, (3, 60))
    block = next(metrics.resamples(60, None, seed))[:5]
    counts = block[3].astype(int)
    for name, expected, true, predicted in [
        ("pearson", lambda a, b: stats.pearsonr(a, b)[0], x, y),
        ("spearman", lambda a, b: stats.spearmanr(a, b)[0], x, y),
        ("rmse", reference.root_mean_squared_error, x, y),
        ("accuracy", reference.accuracy_score, x, y),
        ("f1_macro", lambda a, b: reference.f1_score(a, b, average="macro"), x, y),
        ("f1", reference.f1_score, x % 2, z % 2),
        ("roc_auc", reference.roc_auc_score, x % 2, y),
        ("average_precision", reference.average_precision_score, x % 2, y),
    ]:
        found = getattr(metrics, name)(true, predicted)(block)[3]
        assert found == pytest.approx(
            expected(np.repeat(true, counts), np.repeat(predicted, counts))
        )


def test_the_interval_is_close_to_fishers():
    x, noise = np.random.default_rng(0).normal(size=(2, 500))
    result = evaluate(Fixed(), x[:, None], x + noise)
    expected = stats.pearsonr(x, x + noise).confidence_interval()
    assert result.intervals["pearson"] == pytest.approx(tuple(expected), abs=0.015)


def test_copies_of_a_row_do_not_narrow_a_grouped_interval():
    x, noise = np.repeat(np.random.default_rng(0).normal(size=(2, 40)), 16, axis=1)
    plain, grouped = (
        np.ptp(evaluate(Fixed(), x[:, None], x + noise, groups=groups).intervals["pearson"])
        for groups in (None, np.arange(640) // 16)
    )
    assert 3 < grouped / plain < 5.5  # the square root of 16


def test_worst_errors_and_values_of_by(regressor, pairs, scores, example_rows):
    labels = scores.copy()
    labels[7] = 100
    topics = np.array([row["topic"] for row in example_rows])
    result = evaluate(regressor, pairs, labels, by=topics)
    assert (result.worst[0]["row"], result.worst[0]["a"]) == (7, pairs[7][0])
    news = next(part for part in result.by if part["value"] == "news")
    rows = topics == "news"
    assert news["n"] == rows.sum()
    assert news["pearson"] == pytest.approx(
        np.corrcoef(result.predictions[rows], scores[rows])[0, 1]
    )


def test_confusion_and_per_class_figures(classifier, pairs, answers):
    labels = np.r_[answers[:20][::-1], answers[20:]]
    result, predicted = evaluate(classifier, pairs, labels), classifier.predict(pairs)
    assert result.confusion == reference.confusion_matrix(labels, predicted).tolist()
    precision, recall, *_ = reference.precision_recall_fscore_support(labels, predicted)
    assert [c["precision"] for c in result.per_class] == pytest.approx(precision)
    assert [c["recall"] for c in result.per_class] == pytest.approx(recall)
    assert evaluate(classifier, pairs, labels == "yes").accuracy == result["accuracy"]


def test_unknown_labels_are_named(classifier, pairs):
    with pytest.raises(PairlensError, match="does not know the labels 'maybe'"):
        evaluate(classifier, pairs[:2], ["YES", "maybe"])


@pytest.mark.parametrize(("no", "yes"), [(0, 1), ("No", "Yes"), ("not duplicate", "duplicate")])
def test_a_scoring_model_gets_a_threshold_on_yes_no_labels(no, yes):
    result = evaluate(Fixed(), [[1.0], [2.0], [3.0], [4.0], [5.0]], [no, yes, no, yes, yes])
    assert result.roc_auc == pytest.approx(5 / 6)
    assert result.average_precision == pytest.approx((1 + 1 + 3 / 4) / 3)
    assert (result.threshold, result.f1_at_threshold) == pytest.approx((2, 6 / 7))


def test_two_models_are_compared_on_the_same_resamples():
    x, z, noise = np.random.default_rng(0).normal(size=(3, 200))
    X, y = np.column_stack([x, z]), x + 0.4 * z + noise
    better = LinearRegression().fit(X, y)
    result = evaluate(better, X, y, against=Fixed())
    row = result.comparison["rows"][0]
    assert row["delta"] == pytest.approx(result.pearson - np.corrcoef(x, y)[0, 1])
    assert 0 < row["low"] < row["delta"] < row["high"]
    assert row["p_value"] < 0.05
    same = evaluate(better, X, y, against=better).comparison["rows"][0]
    assert (same["low"], same["high"], same["p_value"]) == (0, 0, 1)


def test_undefined_figures_are_explained_and_never_nan(classifier, table, pairs, scores):
    constant = evaluate(DummyRegressor().fit(table, scores), table, scores)
    assert constant.pearson is None
    assert "predicts the same for every row" in str(constant)
    single = evaluate(classifier, pairs, ["yes"] * 90)
    assert single.roc_auc is None
    assert "Every label is the same" in single.notes[0]
    for result in (constant, single, evaluate("similarity", pairs[:1], [2.5])):
        assert "NaN" not in json.dumps(result.to_dict())
        assert "nan" not in str(result).split()


def test_the_signature_names_the_settings_and_follows_the_data(regressor, pairs, scores):
    signature = evaluate(regressor, pairs, scores).signature
    assert signature.startswith(f"pairlens:{pairlens.__version__}|features:")
    assert "|recipe:tuned|seed:0|data:" in signature
    assert evaluate(regressor, np.array(pairs), list(scores)).signature == signature
    assert evaluate(regressor, pairs, scores[::-1]).signature != signature


def test_any_fitted_pipeline_can_be_evaluated(pairs, answers):
    model = make_pipeline(pairlens.PairFeatures("alignment"), LogisticRegression()).fit(
        pairs, answers
    )
    assert evaluate(model, pairs, answers).accuracy == model.score(pairs, answers)


def test_a_least_precision_holds_on_new_rows_and_is_saved(tmp_path):
    x, noise = np.random.default_rng(0).normal(size=(2, 3000))
    X, y = x[:, None], x + noise / 2 > 0
    model = PairClassifier("precomputed", members=[LogisticRegression()], min_precision=0.95)
    predicted = model.fit(X[:1000], y[:1000]).predict(X[1000:])
    assert model.threshold_ > 0.6
    assert 0.95 <= y[1000:][predicted].mean() < 0.99
    savable = clone(model).set_params(members=["svm"], min_precision=0.9).fit(X[:300], y[:300])
    pairlens.save(savable, tmp_path / "m")
    np.testing.assert_array_equal(pairlens.load(tmp_path / "m").predict(X), savable.predict(X))


def test_a_precision_reached_only_on_training_rows_is_refused():
    random = np.random.default_rng(0)
    model = PairClassifier("precomputed", members=["forest"], combine="vote", min_precision=0.95)
    with pytest.raises(PairlensError, match="cannot be reached"):
        model.fit(random.normal(size=(100, 5)), random.integers(0, 2, 100))


def test_two_kinds_of_model_are_judged_by_one_positive_label(pairs, answers):
    labels = np.where(answers == "yes", "duplicate", "not_duplicate")
    model = PairClassifier("alignment", members=["svm"]).fit(pairs, labels)
    guessed, told = (
        evaluate(model, pairs, labels, against="similarity", positive=p)
        for p in (None, "duplicate")
    )
    assert guessed.comparison == told.comparison


def test_labels_that_only_look_negative_are_not_guessed_at():
    with pytest.raises(PairlensError, match="--positive"):
        evaluate(Fixed(), [[1.0], [0.0]], ["unchanged", "changed"])
    assert evaluate(Fixed(), [[1.0], [0.0]], ["related", "unrelated"]).roc_auc == 1


def test_one_group_gives_no_interval():
    result = evaluate(Fixed(), [[1.0], [2.0], [4.0]], [1.5, 2, 3], groups=[0] * 3, against=Fixed())
    assert result.intervals["pearson"] is None
    assert result.comparison["rows"][0]["p_value"] is None


def test_a_least_precision_guards_the_class_that_means_yes():
    x, noise = np.random.default_rng(0).normal(size=(2, 2000))
    y = np.where(x + noise / 2 > 0, "duplicate", "not_duplicate")
    model = PairClassifier("precomputed", members=[LogisticRegression()], min_precision=0.95)
    found = model.fit(x[:, None], y).predict(x[:, None]) == "duplicate"
    assert 0.95 <= np.mean(y[found] == "duplicate") < 0.98


def test_an_outside_systems_scores_are_measured_and_compared(pairs, scores):
    theirs = pd.Series(scores + np.random.default_rng(0).normal(size=90), name="bert")
    alone = evaluate(theirs, None, scores)
    assert (alone.model, alone.n) == ("bert", 90)
    assert alone.pearson == pytest.approx(np.corrcoef(theirs, scores)[0, 1])
    both = evaluate("similarity", pairs, scores, against=theirs.tolist())
    frame = both.to_frame().set_index("metric")
    assert frame.against["rmse"] == pytest.approx(alone.rmse)
    assert frame.delta["pearson"] == pytest.approx(both.pearson - alone.pearson)
    assert f"pearson & {both.pearson:.3f} & {alone.pearson:.3f} &" in both.to_latex()
    with pytest.raises(PairlensError, match="90 rows, but the column of bert has 89"):
        evaluate(theirs[1:], pairs, scores)


def test_an_outside_systems_labels_are_measured_as_classes():
    assert evaluate(["Yes", "no", "maybe", "no"], None, ["yes", "no", "no", "yes"]).accuracy == 0.5
    assert evaluate([1, 0, 0, 0], None, ["yes", "no", "no", "yes"]).accuracy == 0.75
    with pytest.raises(PairlensError, match="name the classes alike"):
        evaluate(["same", "other"], None, ["yes", "no"])


@pytest.mark.parametrize("labels", [[0, 0, 1, 0, 1, 1, 1], [1.0, 2.5, 4.0, 3.9, 4.2, 5.0, 4.8]])
def test_a_threshold_for_scores_gives_precision_and_recall(labels):
    result = evaluate([1.2, 4.1, 3.0, 4.4, 4.0, 4.5, 4.9], None, labels, threshold=4)
    assert (result.threshold, result.precision, result.recall) == (4, 3 / 5, 3 / 4)
    assert result.intervals["precision"][0] < 3 / 5 < result.intervals["precision"][1]


def test_a_precision_without_errors_is_not_certain():
    result = evaluate([5.0] * 10 + [1.0] * 10, None, [1] * 10 + [0] * 10, threshold=4)
    # Wilson's lower bound for n of n is n / (n + 1.96 ** 2).
    assert result.intervals["precision"] == pytest.approx((10 / 13.84, 1), abs=1e-3)


def test_a_threshold_must_suit_the_scale(pairs, scores, answers, classifier):
    with pytest.raises(PairlensError, match="a score from 0 to 5, not 40"):
        evaluate("similarity", pairs, answers, threshold=40)
    with pytest.raises(PairlensError, match="another scale"):
        evaluate("sif", pairs, scores, threshold=0.8)
    said = classifier.predict_proba(pairs)[:, 1] >= 0.99
    expected = reference.recall_score(answers == "yes", said)
    assert evaluate(classifier, pairs, answers, threshold=0.99).recall == pytest.approx(expected)


def test_rmse_is_compared_only_on_one_scale(pairs, scores, regressor):
    def compared(other):
        result = evaluate("similarity", pairs, scores, against=other)
        return [row["metric"] for row in result.comparison["rows"]]

    assert compared(regressor) == ["pearson", "spearman", "rmse"]
    for other in ("sif", scores / 5, scores * 20):
        assert compared(other) == ["pearson", "spearman"]
