import io
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss, make_scorer, r2_score
from sklearn.model_selection import KFold, cross_val_predict

from pairlens import Feature, PairClassifier, PairlensError, SimilarityRegressor, ablate
from pairlens.ensemble._recipes import Recipe

FAMILIES = {"signal": ["s1", "s2"], "noise": ["n1", "n2"]}


@pytest.fixture(scope="module")
def planted():
    values = np.random.default_rng(0).normal(size=(300, 5))
    X = pd.DataFrame(values[:, :4], columns=["s1", "s2", "n1", "n2"])
    return X, 2 * values[:, 0] + values[:, 1] + values[:, 4]


@pytest.fixture(scope="module")
def linear():
    return SimilarityRegressor("precomputed", members=[Ridge()])


@pytest.fixture(scope="module")
def result(planted, linear):
    return ablate(linear, *planted, families=FAMILIES, studies="all", cv=3, repeats=1)


def by_key(result):
    return {(row.study, row.name): row for row in result.rows}


def test_a_planted_signal_is_found(result):
    rows = by_key(result)
    assert result.full == pytest.approx(np.sqrt(5 / 6), abs=0.03)
    assert rows["without", "signal"].high < -0.5
    assert rows["only", "noise"].high < -0.5
    assert rows["permutation", "signal"].high < -0.5
    assert abs(rows["permutation", "noise"].delta) < 0.01
    assert (rows["without", "signal"].significant, rows["without", "noise"].significant) == (1, 0)
    assert [row.name for row in result.rows if row.study == "curve"] == ["25", "50", "100"]
    assert rows["curve", "25"].score < rows["curve", "100"].score
    assert all(row.delta == pytest.approx(row.score - result.full) for row in result.rows)


def plain_r2(true, predicted):
    return 1 - np.mean((true - predicted) ** 2) / np.var(true)


def test_rows_equal_fitting_each_variant_by_hand(planted):
    X, y = planted
    model, cv = SimilarityRegressor("precomputed", members=["svm", Ridge()]), KFold(3)
    rows = by_key(
        ablate(
            model,
            X,
            y,
            families=FAMILIES,
            cv=cv,
            scoring=make_scorer(plain_r2),
            repeats=1,
            n_jobs=2,
        )
    )
    for key, columns, changes in [
        (("only", "signal"), ["s1", "s2"], {}),
        (("member", "svm"), X.columns, {"members": ["svm"], "combine": "vote"}),
        (("member", "voting"), X.columns, {"combine": "vote"}),
        (("member", "stacking"), X.columns, {}),
    ]:
        predicted = cross_val_predict(clone(model).set_params(**changes), X[columns], y, cv=cv)
        assert rows[key].score == pytest.approx(r2_score(y, predicted))


def test_probability_scorers_work_on_a_test_set(planted):
    X, y = planted[0], np.where(planted[1] > 0, "same", "other")
    model = PairClassifier("precomputed", members=[LogisticRegression(), "svm"])
    found = ablate(
        model, X[:200], y[:200], test=(X[200:], y[200:]), studies="member", scoring="roc_auc"
    )
    assert by_key(found)["member", "svm"].score > 0.85
    model.set_params(members=["svm"])
    found = ablate(
        model,
        X[:200],
        y[:200],
        test=(X[200:], y[200:]),
        studies="without",
        families={"all": range(4)},
        scoring="neg_log_loss",
    )
    assert found.full == pytest.approx(
        -log_loss(y[200:], model.fit(X[:200], y[:200]).predict_proba(X[200:]))
    )


class Spy(Ridge):
    labels_seen: ClassVar = []

    def fit(self, X, y):
        self.labels_seen.append(y)
        return super().fit(X, y)


def test_no_scaler_or_member_sees_a_held_out_row(planted, monkeypatch):
    X, y = planted[0].to_numpy().copy(), (planted[1] > 0) * 5.0
    X[200:], y[200:] = X[200:] + 1000, 2.5  # marks that would show in any fit
    tables, scaler = [], Recipe.scaler
    monkeypatch.setattr(Recipe, "scaler", lambda self, X: tables.append(X) or scaler(self, X))
    model = SimilarityRegressor("precomputed", members=[Spy()])
    ablate(model, X, y, cv=[(np.arange(200), np.arange(200, 300))], studies="all", repeats=1)
    ablate(model, X[:200], y[:200], test=(X[200:], y[200:]), studies="all", repeats=1)
    assert len(tables) > 30
    assert max(table.max() for table in tables) < 100
    assert set(np.concatenate(Spy.labels_seen)) == {0, 5}


def test_groups_keep_a_memorised_label_from_scoring():
    random = np.random.default_rng(0)
    groups = np.arange(240) // 6
    X, y = random.normal(size=(40, 8))[groups], random.normal(size=40)[groups]
    model = SimilarityRegressor("precomputed", members=["svm"], combine="vote")
    options = {"studies": "only", "families": {"all": range(8)}, "repeats": 1}
    assert ablate(model, X, y, **options).full > 0.8
    assert ablate(model, X, y, groups=groups, **options).full < 0.4


def test_features_are_extracted_once_and_their_cost_is_given(pairs, scores):
    calls = []
    mine = Feature("mine", lambda a, b: calls.append(a.text) or len(a.text), family="own")
    model = SimilarityRegressor(["length", "syntax", mine], members=["svm"], combine="vote")
    found = ablate(model, pairs, scores, cv=2, repeats=1)
    assert len(calls) == len(pairs)
    assert [row.name for row in found.rows if row.study == "only"] == ["length", "syntax", "own"]
    rows = by_key(found)
    # Without the cheap family, the parsing is still to be paid for.
    assert rows["without", "length"].seconds >= rows["only", "syntax"].seconds
    assert rows["only", "syntax"].seconds > rows["only", "length"].seconds
    assert not hasattr(model, "_fitted")


def test_the_result_turns_into_tables(result):
    frame = result.to_frame()
    assert list(frame.columns) == [
        *("study", "name", "score", "delta", "low", "high", "seconds"),
        *("metric", "p", "significant", "features"),
    ]
    assert pd.read_csv(io.StringIO(result.to_csv())).score.tolist() == pytest.approx(
        frame.score.tolist()
    )
    assert f"| only | signal | {result.rows[0].score:.3f} |" in result.to_markdown()
    assert f"only & signal & {result.rows[0].score:.3f} &" in result.to_latex()
    assert len(result.figures()) == 6


def test_family_names_stay_text(planted, linear):
    found = ablate(linear, *planted, families={"=a|b_$%<i>": [0]}, studies="only", cv=2, repeats=1)
    assert ",'=a|b" in found.to_csv()
    assert r"=a\|b\_\$%\<i\>" in found.to_markdown()
    assert r"=a\textbar{}b\_\$\%\textless{}i" in found.to_latex()
    assert "<i>" not in found.to_html()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"studies": "best"}, "no study 'best'"),
        ({"families": {"x": ["nope"]}}, "names 'nope'"),
        ({"cv": [(np.arange(60), np.arange(20))]}, "two separate sets"),
        ({"cv": [(np.arange(60), [999])]}, "two separate sets"),
        ({"groups": np.arange(300) % 2}, "three or more groups"),
        ({"cv": 1}, "2 or more folds"),
        ({"repeats": 0}, "repeats must be a whole number of 1 or more"),
        ({"scoring": ["rmse", "rmse"]}, "two metrics called 'rmse'"),
        ({"scoring": "nope"}, "no scoring 'nope'"),
        ({"scoring": "accuracy"}, "does not suit"),
        ({"test": "file.csv"}, "test=\\(X_test, y_test\\)"),
    ],
)
def test_mistakes_are_named(options, message, planted, linear):
    with pytest.raises(PairlensError, match=message):
        ablate(linear, *planted, **options)


def test_select_finds_the_signal_from_the_training_rows_alone(planted, linear):
    X, y = planted
    test = (X[200:], X["n1"][200:])  # whose labels would lead to another choice
    rows = ablate(linear, X[:200], y[:200], test=test, studies="select", repeats=1).rows
    assert [row.features for row in rows[:2]] == [["s1"], ["s1", "s2"]]


def test_a_selected_set_can_be_pasted_and_gives_its_score(pairs, scores):
    model, test = SimilarityRegressor("classic", members=["svm"]), (pairs[60:], scores[60:])
    study = ablate(model, pairs[:60], scores[:60], test=test, studies="select", repeats=1)
    row = by_key(study)["select", "best 5, no alignment"]
    cell = study.to_frame().set_index("name").features[row.name]
    predicted = model.set_params(features=cell).fit(pairs[:60], scores[:60]).predict(test[0])
    assert row.score == pytest.approx(np.corrcoef(predicted, test[1])[0, 1])
    assert cell in study.to_markdown()
    assert "Fewer features" in study.figures()


@pytest.mark.parametrize("kind", [SimilarityRegressor, PairClassifier])
def test_the_shortcut_for_large_tables_gives_the_scores_of_whole_fits(kind, monkeypatch):
    X = np.random.default_rng(0).normal(size=(2200, 4))
    y, X = X[:, 0] + np.abs(X[:, 1]) + X[:, 3] / 2, X[:, :3]
    y = y > 1 if kind is PairClassifier else y
    model = kind(
        "precomputed", members=["svm", LogisticRegression() if kind is PairClassifier else Ridge()]
    )
    options = {"test": (X[1600:], y[1600:]), "studies": "only,without", "repeats": 1}
    quick = ablate(model, X[:1600], y[:1600], **options)
    monkeypatch.setattr("pairlens.pipelines._ablation.studies._FEWEST_FOR_SHORTCUT", 10**9)
    whole = ablate(model, X[:1600], y[:1600], **options)
    for ours, theirs in zip(quick.rows, whole.rows, strict=True):
        assert theirs.low - 0.002 <= ours.delta <= theirs.high + 0.002


def test_the_permutation_study_shuffles_a_family_as_a_whole():
    """The label is the difference of two columns, which a shuffle of whole rows keeps in range."""
    shared, y = np.random.default_rng(0).normal(size=(2, 400))
    X = np.column_stack([10 * shared + y, 10 * shared])
    options = {"studies": "permutation", "scoring": "rmse", "cv": 2, "repeats": 1}
    (row,) = ablate(Ridge(), X, y, families={"both": [0, 1]}, **options).rows
    assert (row.name, row.score) == ("both", pytest.approx(np.sqrt(2), abs=0.15))
    assert min(row.score for row in ablate(Ridge(), X, y, **options).rows) > 10
