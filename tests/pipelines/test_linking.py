import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import pairlens
from pairlens import Index, PairClassifier, PairlensError, compare, dedupe, match
from pairlens.pipelines._search import shortlists
from scripts.benchmarks.made_records import catalogues, labelled_pairs, labelled_people, people

X, Y = labelled_pairs(80, seed=2)
SHOP, SUPPLIER, PARTNERS = catalogues(120, seed=3)


@pytest.fixture(scope="module")
def model():
    return PairClassifier(fields="all", members=["svm"]).fit(X, Y)


def test_a_saved_model_keeps_its_fields_and_word_weights(model, tmp_path):
    pairlens.save(model, tmp_path / "m.pairlens")
    pairs, labels = labelled_pairs(30, seed=4)
    for copy in (pairlens.load(tmp_path / "m.pairlens"), pickle.loads(pickle.dumps(model))):
        assert copy.fields_ == model.fields_
        np.testing.assert_array_equal(copy.predict_proba(pairs), model.predict_proba(pairs))
    np.testing.assert_array_equal(model.predict_proba(pairs[:1]), model.predict_proba(pairs)[:1])
    assert np.mean(model.predict(pairs) == labels) > 0.9


@pytest.mark.parametrize("largest_exact", [0, 20_000])
def test_two_catalogues_are_linked(model, largest_exact, monkeypatch):
    monkeypatch.setattr(shortlists, "LARGEST_EXACT", largest_exact)
    found = match(pd.DataFrame(SHOP), SUPPLIER, model=model, one_to_one=True)
    rows = [own[0].candidate_row if own else -1 for own in found]
    assert np.mean(np.equal(rows, PARTNERS)) > 0.95
    linked = [row for row in rows if row >= 0]
    assert len(set(linked)) == len(linked)
    assert found[0][0].score == model.predict_proba([(SHOP[0], SUPPLIER[rows[0]])])[0, 1]
    assert {"query_title", "candidate_price", "rank"} <= set(found.to_frame())


def test_the_shortlist_finds_a_code_in_any_field_and_spelling(model):
    blank = dict.fromkeys(SHOP[0])
    queries = [blank | {"title": own["model"].replace("-", "").lower()} for own in SHOP[:10]]
    found = match(queries, SHOP, model=model, top=1, shortlist=1, one_to_one=True)
    assert [own[0].candidate_row for own in found] == list(range(10))


def test_records_are_deduplicated_and_looked_up(model, tmp_path):
    rows = [SHOP[0], SHOP[50], SUPPLIER[PARTNERS[0]], dict.fromkeys(SHOP[0]), SHOP[50]]
    assert dedupe(rows, model=model).group.tolist() == [0, 1, 0, 3, 1]
    Index(rows[:2], ids=["x", "y"], model=model).save(tmp_path / "shop.index")
    index = Index.load(tmp_path / "shop.index")
    assert (index.find(rows[2]).candidate_id, index.find(SHOP[100])) == ("x", None)


def test_records_that_hold_only_an_equal_price_go_to_review(model):
    thin = dict.fromkeys(SHOP[0]) | {"price": 54}
    rows = [thin, SHOP[0], thin, SHOP[0]]
    result = dedupe(rows, model=model)
    assert (result.group.tolist(), result.review.tolist()) == ([0, 1, 2, 1], [-1, -1, 0, -1])
    assert dedupe(rows, model=model, unsure="merge").group.tolist() == [0, 1, 0, 1]
    index = Index(rows[:2], model=model)
    assert (index.find(thin), index.find(thin, unsure="merge").candidate_row) == (None, 0)
    assert index.match([thin], top=1).to_dict()["verdict"] == ["unsure"]
    assert "Verdict: unsure. The records share less" in repr(compare(thin, thin, model=model))
    assert compare(dict.fromkeys(thin), dict.fromkeys(thin), model=model).verdict == "unsure"


def test_twins_go_to_review_and_their_first_names_are_the_doubt():
    model = PairClassifier(fields="all", members=["svm"]).fit(*labelled_people(60, seed=0))
    person, stranger = people(2, seed=1)
    anna, zoe = person | {"first": "Anna"}, person | {"first": "Zoe"}
    again = anna | {"town": None}
    result = dedupe([anna, zoe, again, stranger], model=model)
    assert (result.group.tolist(), result.review.tolist()) == ([0, 1, 0, 3], [-1, 0, -1, -1])
    assert Index([anna], model=model).find(zoe) is None
    for one_to_one in (False, True):
        found = [match([own], [anna], model=model, one_to_one=one_to_one) for own in (again, zoe)]
        found.append(match([stranger], [anna], model=model, one_to_one=one_to_one))
        assert [own[0][0].verdict for own in found] == ["same", "unsure", "different"]
    compared = compare(anna, zoe, model=model)
    assert [(own.kind, own.a, own.b) for own in compared.doubts] == [("first", "Anna", "Zoe")]
    assert "Verdict: unsure" in compared.to_html()


def test_a_lower_threshold_merges_what_the_model_alone_calls_different(model):
    strict = pickle.loads(pickle.dumps(model)).set_params(threshold=1.0)
    rows = [SHOP[0], SUPPLIER[PARTNERS[0]]]
    assert compare(*rows, model=strict).verdict == "different"
    assert dedupe(rows, model=strict, threshold=0.5).group.tolist() == [0, 0]


def test_a_pipeline_of_records_can_match():
    steps = pairlens.PairFeatures(fields="all"), LogisticRegression(max_iter=999)
    pipeline = make_pipeline(*steps).fit(X, Y)
    [[found]] = match(SHOP[:1], SUPPLIER, model=pipeline, top=1)
    assert found.candidate_row == PARTNERS[0]


def test_a_pair_is_shown_field_by_field(model):
    a = {"title": "<b>Kettle</b> [red]", "brand": "Acme Inc.", "model": "KX-208W", "price": 80}
    b = pd.Series({"title": "kettle", "brand": None, "model": "kx208w", "price": "$100"})
    result = compare(a, b, model=model)
    assert [(own["field"], own["b"], own["similarity"]) for own in result.fields[1:]] == [
        ("brand", None, None),
        ("model", "kx208w", 1),
        ("price", "100", pytest.approx(0.8)),
    ]
    assert set(a) <= set(result.contributions)
    total = result.base + sum(result.contributions.values())
    assert total == pytest.approx(result.probabilities[result.label])
    assert "<b>Kettle</b> [red]" in repr(result)
    assert "<td>&lt;b&gt;Kettle&lt;/b&gt; [red]</td>" in result.to_html()


def test_each_field_is_a_family_of_an_ablation():
    estimator = PairClassifier(fields=["title", "price"], members=["svm"])
    result = pairlens.ablate(estimator, X, Y, cv=2, studies="only")
    assert {"title", "price", "all_fields"} <= set(result.to_frame()["name"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: match(["A kettle."], SHOP, model=m), "must be a table"),
        (lambda m: match([{"name": "x"}], SHOP, model=m), "queries lacks 'title'"),
        (lambda m: compare("A kettle.", SHOP[0], model=m), "dict with the fields title"),
        (lambda m: dedupe(SHOP, model=m, keep_apart="number"), "Records have no flags"),
        (lambda m: compare(SHOP[0], SHOP[1], model="sif"), "Text a"),
    ],
)
def test_mistakes(model, call, message):
    with pytest.raises(PairlensError, match=message):
        call(model)
