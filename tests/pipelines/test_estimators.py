import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import pairlens
from pairlens import Feature, PairClassifier, PairFeatures, PairlensError, SimilarityRegressor

QUICK = {"members": ["svm"]}


def same_start(a, b):
    return a.lemmas[:1] == b.lemmas[:1]


def test_models_learn_something_that_holds_on_new_pairs(regressor, classifier, examples):
    test = pairlens.read_pairs(examples / "test.csv")
    assert np.corrcoef(regressor.predict(test.X), test.y)[0, 1] > 0.6
    assert np.mean((classifier.predict(test.X) == "yes") == (test.y >= 3.5)) > 0.65
    assert is_regressor(regressor)
    assert is_classifier(classifier)


def test_the_same_seed_gives_the_same_model_on_any_number_of_jobs(regressor, pairs, scores):
    again = clone(regressor).set_params(n_jobs=2).fit(pairs, scores)
    np.testing.assert_array_equal(again.predict(pairs), regressor.predict(pairs))
    other = clone(regressor).set_params(random_state=1).fit(pairs, scores)
    assert (other.predict(pairs) != regressor.predict(pairs)).any()


def test_a_pair_scores_the_same_alone_and_after_pickling(regressor, pairs):
    alone = [regressor.predict([pair])[0] for pair in pairs]
    assert pickle.loads(pickle.dumps(regressor)).predict(pairs).tolist() == alone
    assert regressor.predict([]).shape == (0,)


def test_scores_follow_the_scale_of_the_labels(table, scores):
    model = SimilarityRegressor("precomputed", **QUICK)
    plain = model.fit(table, scores).predict(table)
    scaled = model.fit(table, 100 + 20 * scores).predict(table)
    np.testing.assert_allclose(scaled, 100 + 20 * plain, atol=0.05)
    assert 100 <= model.predict(table * 50).min() <= model.predict(table * 50).max() <= 200


def test_grid_search_runs_in_two_processes(pairs, scores):
    grid = {"features": ["length", "alignment"]}
    search = GridSearchCV(SimilarityRegressor(**QUICK), grid, cv=2, n_jobs=2, error_score="raise")
    assert search.fit(pd.DataFrame(pairs), scores).best_params_ == {"features": "alignment"}


def test_cross_validation_takes_lists_and_probability_scorers(pairs, answers):
    found = cross_val_score(PairClassifier(**QUICK), pairs, answers, cv=3, scoring="roc_auc")
    assert found.mean() > 0.6


def test_precomputed_features_give_the_same_model(pairs, scores):
    direct = SimilarityRegressor("classic", **QUICK).fit(pairs, scores)
    staged = make_pipeline(PairFeatures(), SimilarityRegressor("precomputed", **QUICK))
    np.testing.assert_array_equal(staged.fit(pairs, scores).predict(pairs), direct.predict(pairs))


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_precomputed_columns_are_found_by_name(frame, table, scores):
    columns = {"p": table[:, 3], "q": table[:, 39]}
    model = SimilarityRegressor("precomputed", **QUICK).fit(frame(columns), scores)
    turned = frame(dict(reversed(columns.items())))
    np.testing.assert_array_equal(model.predict(turned), model.predict(table[:, [3, 39]]))
    with pytest.raises(PairlensError, match=r"lacks columns .*: q"):
        model.predict(frame({"p": table[:, 3], "r": table[:, 4]}))


@pytest.mark.parametrize("labels", [("no", "yes"), (3, 7), (False, True), (0.0, 1.0)])
@pytest.mark.parametrize("container", [list, np.array, pd.Series, pl.Series])
def test_labels_come_back_as_they_were_given(labels, container, table, scores):
    y = container([labels[int(score >= 3.5)] for score in scores])
    model = PairClassifier("precomputed", **QUICK).fit(table, y)
    assert model.classes_.tolist() == list(labels)
    assert type(model.predict(table).tolist()[0]) is type(labels[0])


@pytest.mark.parametrize("combine", ["stack", "vote"])
def test_predict_agrees_with_predict_proba(combine, table, scores):
    model = PairClassifier("precomputed", members=["svm", "xgboost"], combine=combine)
    probabilities = model.fit(table, (scores // 2).astype(int)).predict_proba(table)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    np.testing.assert_array_equal(model.predict(table), probabilities.argmax(axis=1))


def test_the_threshold_can_change_without_refitting(classifier, pairs):
    model = pickle.loads(pickle.dumps(classifier))
    yes = model.predict_proba(pairs)[:, 1]
    predicted = model.set_params(threshold=np.sort(yes)[-10]).predict(pairs)
    assert (predicted == "yes").sum() == 10


def test_weights_decide_between_conflicting_labels(table, scores):
    X, y = np.vstack([table, table]), np.r_[scores, 5 - scores]
    model = SimilarityRegressor("precomputed", recipe="classic")
    groups = np.r_[:90, :90]
    heavy = model.fit(X, y, sample_weight=np.repeat([1, 20], 90), groups=groups).predict(table)
    assert np.corrcoef(heavy, scores)[0, 1] < -0.7


def test_rows_of_weight_zero_count_for_nothing(table, scores):
    model = SimilarityRegressor("precomputed", **QUICK)
    weighted = model.fit(table, scores, sample_weight=np.arange(90) < 60).predict(table)
    np.testing.assert_allclose(weighted, model.fit(table[:60], scores[:60]).predict(table))


def test_own_members_and_features_work_and_pickle(pairs, scores, answers):
    features = ["embedding", Feature("same_start", same_start)]
    model = SimilarityRegressor(features, members=[Ridge(), ("near", KNeighborsRegressor()), "svm"])
    predicted = model.fit(pairs, scores).predict(pairs)
    assert np.corrcoef(predicted, scores)[0, 1] > 0.6
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).predict(pairs), predicted)
    margins = PairClassifier(features, members=[LinearSVC(), LinearSVC(C=0.1)]).fit(pairs, answers)
    assert margins.score(pairs, answers) > 0.7


@pytest.mark.parametrize("recipe", ["classic", "tuned"])
def test_tiny_training_sets_train_and_are_not_turned_upside_down(recipe, pairs):
    X = [pairs[0], pairs[1], pairs[6], pairs[15]]  # two alike, two unrelated
    with pytest.warns(pairlens.PairlensWarning, match="vote instead"):
        predicted = SimilarityRegressor(recipe=recipe).fit(X, [5, 4.5, 0, 0.5]).predict(X)
    assert predicted[:2].min() > predicted[2:].max() + 1
    model = PairClassifier(recipe=recipe, combine="vote").fit(X, [1, 1, 0, 0])
    assert model.predict(X).tolist() == [1, 1, 0, 0]


def test_constant_labels_and_a_class_of_two_train(pairs):
    assert set(SimilarityRegressor().fit(pairs[:20], [2] * 20).predict(pairs)) == {2}
    y = ["a", "b"] * 10 + ["c"] * 2
    assert PairClassifier().fit(pairs[:22], y).predict_proba(pairs).shape == (90, 3)


def test_weights_work_under_metadata_routing(table, scores):
    model, weights = SimilarityRegressor("precomputed", **QUICK), np.arange(90) + 1
    expected = model.fit(table, scores, sample_weight=weights).predict(table)
    with sklearn.config_context(enable_metadata_routing=True):
        model.fit(table, scores, sample_weight=weights)
    np.testing.assert_array_equal(model.predict(table), expected)


def test_the_words_member_learns_which_words_matter():
    things = ["lamp", "sofa", "desk", "oven", "door", "bike", "coat", "ring", "boat", "tent"]
    X = [(f"The {t} is here.", f"The {t} is {w}.") for t in things for w in ("damp", "pale")] * 2
    model = PairClassifier("length", members=["words"]).fit(X, [0, 1] * 20)
    new = [("My hat is here.", "My hat is damp."), ("My hat is here.", "My hat is pale."), ("", "")]
    assert model.predict(new).tolist()[:2] == [0, 1]


def test_a_prior_helps_few_labels_and_travels_in_the_file(regressor, examples, tmp_path):
    few, test = (pairlens.read_pairs(examples / name) for name in ("test.csv", "train.csv"))
    pairlens.save(regressor, tmp_path / "base")
    model = SimilarityRegressor("length", members=["svm", "words"])
    alone = model.fit(few.X, few.y).score(test.X, test.y)
    assert (
        model.set_params(prior=tmp_path / "base").fit(few.X, few.y).score(test.X, test.y)
        > alone + 0.3
    )
    pairlens.save(model, tmp_path / "built")
    (tmp_path / "base").unlink()
    loaded = pairlens.load(tmp_path / "built")
    for again in (
        loaded,
        clone(loaded).fit(few.X, few.y),
        clone(model.set_params(prior=regressor)).fit(few.X, few.y),
    ):
        np.testing.assert_array_equal(again.predict(test.X), model.predict(test.X))


@pytest.mark.parametrize(
    ("model", "y", "more", "message"),
    [
        (SimilarityRegressor(), [1, 2, 3], {}, "X has 6 rows, but y has 3 values"),
        (SimilarityRegressor(), None, {}, "y must have one value for each row"),
        (SimilarityRegressor(), [1, 2, np.nan, 1, 2, 3], {}, "Row 2 of y is missing"),
        (SimilarityRegressor(), list("ababab"), {}, "use PairClassifier"),
        (SimilarityRegressor(), range(6), {"sample_weight": [1, 1, 1, 0, 0, 0]}, "at least 4"),
        (SimilarityRegressor(), range(6), {"sample_weight": [-1] * 6}, "0 or more"),
        (
            SimilarityRegressor("precomputed", prior="similarity"),
            range(6),
            {},
            "A prior scores texts",
        ),
        (SimilarityRegressor(recipe="best"), range(6), {}, "no recipe 'best'"),
        (SimilarityRegressor(combine="mean"), range(6), {}, "'stack' or 'vote'"),
        (SimilarityRegressor(members=[LinearSVC()]), range(6), {}, "scikit-learn regressor"),
        (SimilarityRegressor(random_state=-1), range(6), {}, "The seed must be"),
        (SimilarityRegressor(n_jobs=0), range(6), {}, "n_jobs must be"),
        (SimilarityRegressor("precomputed"), range(6), {}, "table of numbers"),
        (PairClassifier(), list("aaaaaa"), {}, "every label is 'a'"),
        (PairClassifier(), list("aaaaab"), {}, "at least 2 examples, but these have fewer: 'b'"),
        (PairClassifier(), ["a", 1] * 3, {}, "mixes strings"),
        (PairClassifier(), np.arange(6) / 4, {}, "Use SimilarityRegressor"),
        (PairClassifier(threshold=0.5), list("aabbcc"), {}, "needs two classes"),
        (PairClassifier(threshold=3), list("aaabbb"), {}, "from 0 to 1"),
    ],
)
def test_mistakes_are_named(model, y, more, message, pairs):
    with pytest.raises(PairlensError, match=message) as caught:
        model.fit(pairs[:6], y, **more)
    assert isinstance(caught.value, ValueError)


def test_groups_that_cannot_be_held_out_are_refused(table, scores, answers):
    with pytest.raises(PairlensError, match="one group"):
        SimilarityRegressor("precomputed").fit(table, scores, groups=[1] * 90)
    with pytest.raises(PairlensError, match="too few groups"):
        PairClassifier("precomputed").fit(table, answers, groups=answers)


def test_an_unfitted_model_says_so(pairs):
    with pytest.raises(NotFittedError, match="Call fit") as caught:
        PairClassifier().predict_proba(pairs)
    assert isinstance(caught.value, PairlensError)


def test_the_classic_ensemble_is_accurate_on_development_data(data_folder):
    from scripts.corpora.datasets import benchmark

    model = SimilarityRegressor("classic", recipe="classic", n_jobs=2).fit(
        *benchmark("stsb", "train")
    )
    assert pairlens.evaluate(model, *benchmark("stsb", "dev")).pearson > 0.85


def test_few_noisy_labels_give_no_member_beside_a_prior_a_negative_weight(pairs):
    noise = np.random.default_rng(0).permutation(len(pairs)) % 2
    model = PairClassifier("ngram", prior="similarity").fit(pairs, noise)
    assert (model._fitted.ensemble.stacker.arrays.weights >= 0).all()


@pytest.mark.parametrize("kind", ["scores", "classes"])
def test_rules_fix_the_answers_for_identical_and_blank_texts(
    kind, pairs, scores, answers, tmp_path
):
    estimator, y, rules = SimilarityRegressor, scores, {"identical": 1.5, "blank": 3.5}
    if kind == "classes":
        estimator, y, rules = PairClassifier, answers, {"identical": "no", "blank": "yes"}
    plain = estimator("ngram", members=["svm"]).fit(pairs, y)
    pairlens.save(clone(plain).set_params(rules=rules).fit(pairs, y), tmp_path / "m")
    model = pairlens.load(tmp_path / "m")
    X = [("A  dog.", "A dog. "), ("", "A dog."), ("A dog.", " "), ("", ""), ("5 mW", "5 MW")]
    wanted = [rules["identical"], *[rules["blank"]] * 3, plain.predict(X)[-1]]
    assert (model.rules, model.predict(X).tolist()) == (rules, wanted)
    result = pairlens.compare(*X[0], model=model)
    assert result.contributions["rules"] != 0
    assert result.base + sum(result.contributions.values()) == pytest.approx(result.score or 1)


@pytest.mark.parametrize("rules", [{"blank": "maybe"}, {"equal": "yes"}, "blank", {"blank": None}])
def test_unsound_rules_are_refused(rules, pairs, answers):
    with pytest.raises(pairlens.PairlensError):
        PairClassifier(rules=rules).fit(pairs, answers)
