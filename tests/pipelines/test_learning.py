import csv
import pickle
import re

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy.stats import binomtest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score

import pairlens
from pairlens import PairlensError, audit, candidates, learn
from pairlens.pipelines._learning import pool
from pairlens.pipelines._learning.answers import Answer
from pairlens.pipelines._learning.logistic import Pull, fit_logistic, left_out_logits
from pairlens.pipelines._learning.promise import Samples
from scripts.benchmarks.made_records import catalogues, labelled_pairs, paired_row

SHOP, SUPPLIER, PARTNERS = catalogues(150, seed=3)
SHOP = [{"id": partner} | own for own, partner in zip(SHOP, PARTNERS, strict=True)]
SUPPLIER = [{"id": row} | own for row, own in enumerate(SUPPLIER)]


class Judge:
    """Two records match if their ids are equal. It notes what it was asked."""

    def __init__(self):
        self.asked = []

    def __call__(self, rows):
        self.asked += [(a["id"], b["id"]) for a, b in rows]
        return [a["id"] == b["id"] for a, b in rows]


def rows_in(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def X():
    return candidates(SHOP, SUPPLIER, top=3)


@pytest.fixture(scope="module")
def model(X):
    return learn(X, Judge(), budget=50)


def regression_problem():
    random = np.random.default_rng(0)
    X = np.column_stack([random.normal(size=(80, 4)), np.ones(80)])
    return X, (X[:, 0] + random.normal(size=80) > 0) * 1.0, Pull(np.zeros(5), np.ones(5))


def test_the_regression_is_that_of_scikit_learn():
    X, y, pull = regression_problem()
    reference = LogisticRegression(fit_intercept=False, tol=1e-8).fit(X, y)
    np.testing.assert_allclose(fit_logistic(X, y, pull), reference.coef_[0], atol=1e-4)
    held = Pull(np.arange(5.0), np.full(5, 1e9))
    np.testing.assert_allclose(fit_logistic(X, y, held), np.arange(5), atol=1e-4)


def test_left_out_logits_are_near_those_of_a_refit():
    X, y, pull = regression_problem()
    refits = [X[i] @ fit_logistic(np.delete(X, i, 0), np.delete(y, i), pull) for i in range(80)]
    found = left_out_logits(X, y, pull, fit_logistic(X, y, pull))
    np.testing.assert_allclose(found, refits, atol=0.03)


def test_candidates_hold_the_matches_and_the_cells_as_given(X):
    assert len(X) == 3 * len(SHOP)
    assert sum(a["id"] == b["id"] for a, b in X) >= 0.98 * len(SHOP)
    assert X[0][0] == SHOP[0]
    assert candidates(pd.DataFrame(SHOP), pl.DataFrame(SUPPLIER), top=3) == X
    assert len(candidates(SHOP, SUPPLIER, top=3, sample=10)) == 30


def test_candidates_of_one_list_come_once_and_in_its_order():
    texts = ["It rains.", "", "It is raining.", "It rains.", "A dog runs."]
    assert sorted(candidates(texts)) == [
        ("It is raining.", "A dog runs."),
        ("It rains.", "A dog runs."),
        ("It rains.", "It is raining."),
    ]
    assert candidates([]) == candidates(["Alone."]) == candidates(texts, []) == []


def test_a_column_that_one_table_lacks_is_no_field():
    others = [{"Title": own["title"], "stock": 5} for own in SUPPLIER[:5]]
    a, b = candidates(SHOP[:5], others)[0]
    assert (list(a), list(b)) == (["id", "title"], ["title"])
    with pytest.raises(PairlensError, match="others lack 'price'"):
        candidates(SHOP[:5], others, fields="title,price")


def test_few_answers_give_a_model_that_works_on_other_records(model):
    pairs, labels = labelled_pairs(60, seed=9)
    assert isinstance(model, pairlens.PairClassifier)
    assert model.classes_.tolist() == [0, 1]
    assert list(model.fields_) == ["title", "brand", "model", "price"]
    assert f1_score(labels, model.predict(pairs)) > 0.9


def test_the_model_is_saved_pickled_explained_and_refitted(model, X, tmp_path):
    pairlens.save(model, tmp_path / "m.pairlens")
    for copy in (pairlens.load(tmp_path / "m.pairlens"), pickle.loads(pickle.dumps(model))):
        np.testing.assert_array_equal(copy.predict_proba(X[:20]), model.predict_proba(X[:20]))
        assert copy.threshold_ == model.threshold_
    result = pairlens.compare(*X[0], model=model)
    total = result.base + sum(result.contributions.values())
    assert total == pytest.approx(result.probabilities[result.label])
    pairs, labels = labelled_pairs(15, seed=9)
    assert clone(model).fit(pairs, labels).score(pairs, labels) > 0.9


def test_no_pair_is_asked_twice_and_a_second_run_goes_on(X, tmp_path):
    judge, path = Judge(), tmp_path / "labels.csv"
    learn(X + [(b, a) for a, b in X[:50]], judge, budget=25, labels=path)
    assert len(judge.asked) == len(rows_in(path)) == 25
    longer = learn(X, judge, budget=40, labels=path)
    assert len(judge.asked) == len(set(judge.asked)) == len(rows_in(path)) == 40
    again = learn(X[::-1], judge, budget=40, labels=path)
    assert len(judge.asked) == 40
    np.testing.assert_allclose(again.predict_proba(X[:20]), longer.predict_proba(X[:20]))


def test_an_oracle_that_raises_loses_no_answer(X, tmp_path):
    judge = Judge()

    def failing(rows):
        for row in rows:
            if len(judge.asked) == 13:
                raise TimeoutError("no reply")
            yield judge([row])[0]

    with pytest.raises(TimeoutError, match="no reply") as error:
        learn(X, failing, labels=tmp_path / "labels.csv")
    expected = [int(a == b) for a, b in judge.asked]
    assert [int(row["label"]) for row in rows_in(tmp_path / "labels.csv")] == expected
    assert [row["label"] for row in error.value.labels] == expected


def test_the_answers_before_an_unclear_one_are_kept(X):
    with pytest.raises(PairlensError, match="answered 'It depends'") as error:
        learn(X[:12], lambda rows: [True, "No.", *["It depends"] * 8])
    assert [row["label"] for row in error.value.labels] == [1, 0]


def test_unsure_costs_a_question_and_is_no_label(X, tmp_path):
    def hesitant(rows):
        return [None, *Judge()(rows[1:])]

    model = learn(X, hesitant, budget=40, labels=tmp_path / "labels.csv")
    assert [row["label"] for row in rows_in(tmp_path / "labels.csv")].count("unsure") == 4
    assert model._fitted.card["training_pairs"] == 36
    assert pairlens.read_pairs(tmp_path / "labels.csv", fields="all").labelled.sum() == 36


def test_answers_about_other_pairs_are_used_and_count(X, examples, tmp_path):
    path, judge = tmp_path / "labels.csv", Judge()
    path.write_bytes((examples / "product_pairs.csv").read_bytes())
    assert learn(X, judge, budget=185, labels=path)._fitted.card["training_pairs"] == 185
    assert len(judge.asked) == 5


def test_a_large_pool_is_sampled(X, monkeypatch):
    monkeypatch.setattr(pool, "MOST_PAIRS", 30)
    learn(X, judge := Judge(), budget=100)
    assert len(judge.asked) == 30


@pytest.mark.parametrize(
    "container",
    [
        lambda rows: pd.DataFrame(rows, index=range(500, 500 + len(rows))),
        pl.DataFrame,
        pa.Table.from_pylist,
        lambda rows: pd.DataFrame(rows).to_dict("list"),
    ],
)
def test_the_oracle_gets_rows_in_the_container_of_x(X, container):
    table = container([paired_row(a, b) for a, b in X[:30]])

    def oracle(rows):
        assert type(rows) is type(table)
        return np.array(rows["left_id"]) == np.array(rows["right_id"])

    assert learn(table, oracle, budget=20, fields="all").predict(table).shape == (30,)
    assert audit(table, oracle).right == sum(a["id"] == b["id"] for a, b in X[:30])


def test_answers_that_teach_nothing_leave_the_ranking_of_the_shipped_model(pairs):
    random = np.random.default_rng(0)
    model = learn(np.array(pairs), lambda rows: random.random(len(rows)) < 0.5, budget=60)
    shipped = pairlens.load("similarity").predict(pairs)
    ranked = model.predict_proba(pairs)[np.argsort(shipped), 1]
    assert (np.diff(ranked) >= 0).all()
    assert ranked[-1] > ranked[0]


def test_texts_learn_what_the_shipped_model_does_not_know(pairs):
    pairs = [(a, b) for a, _ in pairs[:20] for _, b in pairs[:20]]
    middle = np.median([len(a) + len(b) for a, b in pairs])

    def are_long(rows):
        return [len(a) + len(b) > middle for a, b in rows]

    shipped = roc_auc_score(are_long(pairs), pairlens.load("similarity").predict(pairs))
    learnt = learn(pairs, are_long, budget=150).predict_proba(pairs)[:, 1]
    assert roc_auc_score(are_long(pairs), learnt) > max(shipped + 0.15, 0.8)


def test_a_promise_of_precision_is_kept_or_refused_with_the_labels(X, tmp_path):
    path = tmp_path / "labels.csv"
    with pytest.raises(PairlensError, match=r"cannot be reached.*support 0\.\d") as error:
        learn(X, Judge(), budget=50, min_precision=0.9, labels=path)
    assert len(error.value.labels) == len(rows_in(path)) == 50
    more = int(re.search(r"about (\d+) more", str(error.value))[1])
    model = learn(X, Judge(), budget=50 + more, min_precision=0.9, labels=path)
    assert [row["asked"] for row in rows_in(path)].count("chosen") == 25
    pairs, labels = labelled_pairs(100, seed=9)
    assert np.array(labels)[model.predict(pairs) == 1].mean() >= 0.9


def test_the_sample_keeps_the_promise_where_the_model_is_too_sure_of_itself():
    kept = []
    for seed in range(10):
        random = np.random.default_rng(seed)
        logits = random.normal(-2, 4, 3000)
        chances = 1 / (1 + np.exp(1 - logits))
        truth, order = random.random(3000) < chances, random.permutation(3000)
        answers = np.full(3000, Answer.UNASKED)
        for remaining in range(150, 0, -30):
            asked = Samples(logits, answers, order).questions(0.8, remaining)[:30]
            answers[asked] = truth[asked]
        promise = Samples(logits, answers, order).promise(0.8, 150)
        kept.append(chances[logits >= promise.logit].mean() >= 0.8)
    assert sum(kept) >= 9


def test_chosen_answers_are_no_sample():
    logits, order = np.linspace(5, -5, 1000), np.arange(1000)[::-1]
    answers = np.where(np.arange(1000) % 5 == 0, Answer.UNASKED, Answer.YES)
    with pytest.raises(PairlensError, match="cannot be reached"):
        Samples(logits, answers, order).promise(0.9, 800)


def test_an_audit_draws_at_random_and_gives_the_exact_interval():
    merges, asked = [(row, row < 700) for row in range(1000)], []

    def oracle(rows):
        asked.extend(rows)
        return [None if row % 10 == 0 else is_right for row, is_right in rows]

    result = audit(merges, oracle, n=95)
    judged = [is_right for row, is_right in asked if row % 10]
    assert len(set(asked)) == 95
    assert (result.precision, result.unsure) == (np.mean(judged), 95 - len(judged))
    assert (result.low, result.high) == pytest.approx(
        binomtest(sum(judged), len(judged)).proportion_ci()
    )
    assert result.low < 0.7 < result.high
    assert result.errors == [merge for merge in asked if merge[0] % 10 and not merge[1]]


def test_an_audit_takes_the_results_of_dedupe_and_match():
    texts = ["It rains.", "A dog runs.", "it rains"]
    found = audit(pairlens.dedupe(texts), lambda rows: [False] * len(rows))
    assert found.errors == [("It rains.", "it rains")]
    found = audit(pairlens.match(texts[2:], texts[:2], top=1), lambda rows: [False] * len(rows))
    assert found.errors == [("it rains", "It rains.")]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda X: learn(X, "me"), "oracle must be a function"),
        (lambda X: learn([], Judge()), "no pairs"),
        (lambda X: learn(X, Judge(), budget=0), "budget"),
        (lambda X: learn(X, Judge(), min_precision=90), "fraction"),
        (lambda X: learn(X, Judge(), labels="labels.txt"), "labels.csv"),
        (lambda X: learn(X, lambda rows: True), "one answer for each"),
        (lambda X: learn(X, lambda rows: [True]), "gave 1 answers"),
        (lambda X: learn(X, lambda rows: [0.8] * len(rows)), "answered 0.8"),
        (lambda X: learn(X, lambda rows: [False] * len(rows)), "0 yes and 12 no"),
        (lambda X: audit([], Judge()), "no merge"),
        (lambda X: audit(X, lambda rows: [None] * len(rows)), "unknown"),
    ],
)
def test_mistakes(X, call, message):
    with pytest.raises(PairlensError, match=message):
        call(X[:12])
