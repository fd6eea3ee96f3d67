"""Our kernels predict as the libraries do."""

import numpy as np
import pytest
from sklearn.datasets import make_classification

from pairlens.ensemble import fitting
from pairlens.ensemble.export import export
from pairlens.ensemble.folds import make_folds
from pairlens.ensemble.recipes import RECIPES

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
    np.testing.assert_allclose(member.respond(new), expected, atol=2e-5)
    np.testing.assert_allclose(member.vote(new, n_classes), model.predict(new), atol=2e-5)
    member.validate(8, n_classes)


@pytest.mark.parametrize("n_classes", [0, 2, 3])
@pytest.mark.parametrize("combine", ["stack", "vote"])
def test_the_ensemble_equals_scikit_learns(combine, n_classes, monkeypatch):
    X, y, new = problem(n_classes)
    fitted, fit = [], fitting.fit_library_ensemble
    monkeypatch.setattr(
        fitting, "fit_library_ensemble", lambda *given: fitted.append(fit(*given)) or fitted[0]
    )
    ours = fitting.fit_ensemble(
        fitting.make_plan("tuned", DENSE_MEMBERS, combine, n_classes > 0, 0), X, y
    )
    outputs, scaled = ours.predict(new), ours.scaler.apply(new)
    if not n_classes:
        np.testing.assert_allclose(
            outputs[:, 0], np.clip(fitted[0].predict(scaled), 0, 5), atol=2e-5
        )
    elif combine == "stack":
        np.testing.assert_allclose(outputs, fitted[0].predict_proba(scaled), atol=2e-5)
    else:
        np.testing.assert_array_equal(outputs.argmax(axis=1), fitted[0].predict(scaled))
        assert set(outputs.ravel()) <= {0, 0.25, 0.5, 0.75, 1}
    np.testing.assert_array_equal(outputs, np.vstack([ours.predict(row[None]) for row in new]))


def test_values_beyond_the_training_range_are_clipped():
    X, y, new = problem(0)
    ensemble = fitting.fit_ensemble(fitting.make_plan("classic", "svm", "vote", False, 0), X, y)
    far, edge = new.copy(), new.copy()
    far[:, 2], edge[:, 2] = 1e9, X[:, 2].max()
    np.testing.assert_array_equal(ensemble.predict(far), ensemble.predict(edge))


@pytest.mark.parametrize("classifies", [False, True])
def test_folds_are_shuffled_and_keep_groups_together(classifies):
    y, groups = np.arange(60) % 2, np.arange(60) // 5
    for train, held in make_folds(y, groups, classifies=classifies, count=3, seed=0):
        assert not set(groups[train]) & set(groups[held])
    held = make_folds(y, None, classifies=classifies, count=3, seed=0)[0][1]
    assert np.ptp(held) > 40
