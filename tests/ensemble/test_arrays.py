"""Our kernels predict as the libraries do."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from pairlens._runtime.arrays import Ragged
from pairlens.ensemble import _fitting as fitting
from pairlens.ensemble._blending import Blend
from pairlens.ensemble._export import export
from pairlens.ensemble._fitted import Ensemble, Inputs, Member, Scaler
from pairlens.ensemble._fitting import Examples
from pairlens.ensemble._folds import make_folds
from pairlens.ensemble._linear import Linear
from pairlens.ensemble._recipes import MEMBERS, RECIPES, make_plan

DENSE_MEMBERS = ["svm", "forest", "boosting", "xgboost"]


def problem(n_classes):
    X, y = make_classification(260, 8, n_informative=5, n_classes=n_classes or 2, random_state=0)
    X[:, 0] = X[:, 0].round()  # values that lie exactly on XGBoost's thresholds
    y = y if n_classes else np.clip(2.5 + X[:, 1] + y, 0, 5)
    return X[:160].astype(np.float32), y[:160], X[160:].astype(np.float32)


@pytest.mark.parametrize("n_classes", [0, 2, 4])
@pytest.mark.parametrize(
    ("recipe", "name"), [("tuned", "svm"), *(("classic", n) for n in DENSE_MEMBERS)]
)
def test_each_member_equals_its_library(recipe, name, n_classes):
    X, y, new = problem(n_classes)
    model = RECIPES[recipe].member(name, n_classes > 0, X.shape, 0).fit(X, y)
    member = export(name, model)
    method = next(m for m in ("predict_proba", "decision_function", "predict") if hasattr(model, m))
    expected = getattr(model, method)(new).reshape(len(new), -1)
    np.testing.assert_allclose(member.respond(Inputs(new)), expected, atol=2e-5)
    np.testing.assert_allclose(member.vote(Inputs(new), n_classes), model.predict(new), atol=2e-5)
    member.validate(8, n_classes)


@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize("combine", ["stack", "vote"])
def test_the_ensemble_equals_scikit_learns(combine, n_classes, monkeypatch):
    table, y, _ = problem(n_classes)
    random = np.random.default_rng(0)
    keys = Ragged(np.r_[0:1000:10, 1000:4001:50], random.integers(0, 900, 4000))
    X = Inputs(table[:, 1:], keys, table[:, :1].astype(float))
    calls, fit = [], fitting.fit_library_ensemble

    def recorded(*given):
        calls.append((given[2], fit(*given)))
        return calls[0][1]

    monkeypatch.setattr(fitting, "fit_library_ensemble", recorded)
    ours = fitting.fit_ensemble(
        make_plan("tuned", MEMBERS, combine, n_classes > 0, 0), Examples(X, y)
    ).ensemble
    ((matrix, theirs),) = calls
    outputs = ours.predict(X)
    if not n_classes:
        np.testing.assert_allclose(outputs[:, 0], np.clip(theirs.predict(matrix), 0, 5), atol=2e-5)
    elif combine == "stack":
        np.testing.assert_allclose(outputs, theirs.predict_proba(matrix), atol=2e-5)
    else:
        np.testing.assert_array_equal(outputs.argmax(axis=1), theirs.predict(matrix))
        assert set(outputs.ravel()) <= set(np.arange(7) / 6)  # five members and the prior
    alone = [ours.predict(X.take(np.array([row]))) for row in range(len(y))]
    np.testing.assert_array_equal(outputs, np.vstack(alone))


def test_values_beyond_the_training_range_are_clipped():
    X, y, new = problem(0)
    ensemble = fitting.fit_ensemble(
        make_plan("classic", "svm", "vote", False, 0), Examples(Inputs(X), y)
    ).ensemble
    far, edge = new.copy(), new.copy()
    far[:, 2], edge[:, 2] = 1e9, X[:, 2].max()
    np.testing.assert_array_equal(ensemble.predict(Inputs(far)), ensemble.predict(Inputs(edge)))


def test_the_tuned_svm_sees_a_bounded_number_of_rows():
    X, y, _ = problem(3)
    plan = make_plan("tuned", "svm", "vote", True, 0)
    plan = replace(plan, recipe=replace(plan.recipe, svm_rows=40))
    weights = fitting.fit_ensemble(plan, Examples(Inputs(X), y)).ensemble.members[0].arrays.weights
    assert 0 < weights.any(axis=1).sum() <= 40 + 3


def test_the_blend_moves_from_the_plain_mean_to_least_squares():
    X = np.random.default_rng(0).normal(size=(50, 3))
    y = 1 + X @ [2, 0.5, -1]
    free = LinearRegression(positive=True).fit(X, y)
    assert Blend(1e-9).fit(X, y).predict(X) == pytest.approx(free.predict(X))
    assert Blend(1e12, last_share=0.4).fit(X, y).coef_ == pytest.approx([0.2, 0.2, 0.6])


@pytest.mark.parametrize("classifies", [False, True])
def test_folds_are_shuffled_and_keep_groups_together(classifies):
    y, groups = np.arange(60) % 2, np.arange(60) // 5
    for train, held in make_folds(y, groups, classifies=classifies, count=3, seed=0):
        assert not set(groups[train]) & set(groups[held])
    held = make_folds(y, None, classifies=classifies, count=3, seed=0)[0][1]
    assert np.ptp(held) > 40


def test_scores_stay_within_the_labels_range():
    """The members' sum would give -5, 17.5 and 25."""
    scaler = Scaler(*np.array([[-9.0], [9.0], [0.0], [1.0]]))
    member = Member("steep", Linear(np.array([[7.5]]), np.array([0.0])), "score")
    ensemble = Ensemble(scaler, (member,), None, 0, (10.0, 20.0))
    assert ensemble.predict(Inputs(np.float32([[-1], [0.5], [1]]))).ravel().tolist() == [
        10,
        17.5,
        20,
    ]


@pytest.mark.parametrize("gamma", ["scale", "auto"])
def test_a_named_gamma_is_that_of_the_rows_that_the_svm_saw(gamma):
    X, y, new = problem(0)
    plan = make_plan("tuned", "svm", "vote", False, 0, {"svm__gamma": gamma})
    plan = replace(plan, recipe=replace(plan.recipe, svm_rows=30))
    fit = fitting.fit_ensemble(plan, Examples(Inputs(X), y))
    (member,), svm = fit.ensemble.members, fit.members["svm"]
    assert isinstance(member, Member)
    assert isinstance(svm, SVR)
    np.testing.assert_allclose(member.respond(Inputs(new))[:, 0], svm.predict(new), atol=2e-5)


def test_a_pipeline_passes_the_weights_to_its_last_step():
    X, y, _ = problem(0)
    weights = np.where(X[:, 2] > 0, 20.0, 0.1)
    nested = make_pipeline(StandardScaler(), make_pipeline(Ridge()))
    plan = make_plan("tuned", [("mine", nested)], nested, False, 0)
    data = Examples(Inputs(X), y, weights, span=(0, 5))
    fit = fitting.fit_ensemble(plan, data)
    scaled = StandardScaler().fit_transform(fit.ensemble.scaler.apply(X))
    expected = Ridge().fit(scaled, y, sample_weight=weights).coef_
    np.testing.assert_allclose(fit.members["mine"][-1][-1].coef_, expected, atol=1e-5)


@pytest.mark.parametrize("setting", [{"words__C": 4}, {"words__alpha": 0.25}])
def test_the_penalty_of_words_takes_either_name_under_any_scikit_learn(setting):
    words = make_plan("tuned", "words", "vote", True, 0, setting).member("words", (10, 2))
    if hasattr(LogisticRegression(), "alpha"):
        assert (words.alpha, words.C) == (0.25, LogisticRegression().C)
    else:
        assert words.C == 4
