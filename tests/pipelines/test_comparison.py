import csv
import itertools
import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pairlens
from pairlens import compare
from pairlens._models.shapley import shapley_values
from pairlens.ensemble._fitted import Inputs

A, B = "The tenant didn’t pay the café 30 euros.", "A lodger paid the cafe ninety euros."
WORDS = "the dog man chased was by not n't never 2 five days must may hot cold and . , from to é"
sentences = st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join)


def flags(a, b):
    return [(flag.kind, flag.a, flag.b) for flag in compare(a, b).flags]


@pytest.mark.parametrize(
    ("a", "b", "flag"),
    [
        ("I like it.", "I don't like it.", ("negation", "like", "don't like")),
        ("Prices rose in May.", "Prices fell in May.", ("opposite", "rose", "fell")),
        ("It cost $3 million.", "It cost $4 million.", ("number", "$3 million", "$4 million")),
        ("Ann sued Bob.", "Bob sued Ann.", ("role", "Ann sued Bob", "Bob sued Ann")),
        ("Take 0.5 pills.", "Take 50 pills.", ("number", "0.5", "50")),
        ("Add 0.0000001 now.", "Add 0.0000004 now.", ("number", "0.0000001", "0.0000004")),
        (f"Pay {10**19} now.", f"Pay {10**19 + 1} now.", ("number", str(10**19), str(10**19 + 1))),
        (
            "Pay no more than that.",
            "Pay more than that.",
            ("relation", "no more than", "more than"),
        ),
        ("You may leave.", "You must leave.", ("modal", "may", "must")),
        (
            "Der Hund ist im Garten.",
            "The dog is outside.",
            ("language", "Der Hund ist im Garten.", ""),
        ),
        ("", "狗在花园里", ("language", "", "狗在花园里")),
    ],
)
def test_a_flag_names_the_words_on_each_side_in_either_order(a, b, flag):
    assert flags(a, b) == [flag]
    assert flags(b, a) == [(flag[0], flag[2], flag[1])]


def test_flags_on_the_minimal_pairs(examples):
    with (examples / "minimal_pairs.tsv").open(encoding="utf-8") as file:
        triples = list(csv.DictReader(file, delimiter="\t"))
    # Many of these paraphrases are free. Only the learnt model, and no rule, may doubt them.
    alarms = [{flag[0] for flag in flags(t["text"], t["closer"])} for t in triples]
    assert set().union(*alarms) <= {"word", "addition"}
    assert np.mean([bool(own) for own in alarms]) < 0.36
    right = [t["kind"] in [flag[0] for flag in flags(t["text"], t["farther"])] for t in triples]
    assert np.mean(right) > 0.95


def test_a_bound_is_no_negation():
    assert flags("Pay no later than 30 days from now.", "Pay within 30 days from now.") == []


def test_names_and_jargon_are_english():
    assert flags("Nguyen Van Thieu met Xi Jinping.", "The kubelet restarts crashed pods.") == []


@given(sentences | st.text(max_size=20), sentences)
def test_spans_point_into_the_given_texts(a, b):
    result = compare(a, b)
    for link in result.alignment:
        assert (a[slice(*link.a_span)], b[slice(*link.b_span)]) == (link.a, link.b)
    for side, text in (("a", a), ("b", b)):
        assert all(text[slice(*word.span)] == word.text for word in result.unmatched[side])
        assert all(getattr(flag, side) in text for flag in result.flags)


@pytest.mark.parametrize(("a", "b"), [(A, B), (B, A)])
def test_the_alignment_is_the_one_that_the_features_used(a, b):
    result = compare(a, b)
    content = {"tenant", "lodger", "pay", "paid", "café", "cafe", "euros"}
    linked = sum((link.a in content) + (link.b in content) for link in result.alignment)
    alone = len(result.unmatched["a"] + result.unmatched["b"])
    share = pairlens.PairFeatures("aligned_share", symmetric=True).transform([(a, b)]).item()
    assert share == pytest.approx(linked / (linked + alone))
    assert {"30", "ninety"} <= {word.text for side in "ab" for word in result.unmatched[side]}


def test_contributions_add_up_and_never_vary(regressor, classifier, pairs, answers):
    voter = pairlens.PairClassifier(
        "ngram", recipe="classic", prior="entailment", threshold=0.1
    ).fit(pairs, answers)
    for model in ("similarity", "entailment", regressor, classifier, voter):
        result = compare(A, B, model=model)
        whole = result.probabilities[result.label] if result.probabilities else result.score
        assert result.base + sum(result.contributions.values()) == pytest.approx(whole, abs=1e-9)
        assert compare(A, B, model=model).to_dict() == result.to_dict()
    assert list(result.contributions) == ["ngram", "prior"]
    assert result.flags == compare(A, B).flags
    assert compare(A, B, model=regressor).score == regressor.predict([(A, B)])[0]


def test_contributions_are_the_exact_shapley_values_of_a_small_model(pairs, scores):
    model = pairlens.SimilarityRegressor("length,lcs,lin,bleu", members=["svm", "xgboost"])
    predictor = model.fit(pairs, scores)._fitted
    own, families = predictor.reader.extract([(A, B)]), np.array(predictor.reader.families)

    def worth(coalition):
        table = np.where(np.isin(families, coalition), own, predictor.background.table)
        return predictor.ensemble.predict(Inputs(table)).mean()

    expected = dict.fromkeys(families.tolist(), 0)
    for order in itertools.permutations(list(expected)):
        for place, family in enumerate(order):
            expected[family] += (worth(order[: place + 1]) - worth(order[:place])) / math.factorial(
                4
            )
    result = compare(A, B, model=model)
    assert result.contributions == pytest.approx(expected)
    assert result.base == pytest.approx(worth([]))


def test_sampled_values_are_exact_for_games_of_pairs():
    random = np.random.default_rng(0)
    bonus, shift = np.triu(random.normal(size=(14, 14))), random.normal(size=(5, 14))

    def game(background, plays):
        return (plays @ bonus * plays).sum(axis=1) + (shift[background] * ~plays).sum(axis=1)

    expected = (bonus.sum(axis=0) + bonus.sum(axis=1)) / 2 - shift.mean(axis=0)
    assert shapley_values(game, 14, 5)[1] == pytest.approx(expected)


def test_sampled_values_are_close_to_the_exact_ones(pairs, scores):
    model = pairlens.SimilarityRegressor("classic,leftovers", members=["svm", "xgboost"]).fit(
        pairs, scores
    )
    result = compare(A, B, model=model)
    exact = model._fitted.explain(result._batch, result._chunk, 0, most_trials=10**6)[1]
    assert result.contributions != exact
    assert result.contributions == pytest.approx(exact, abs=0.02)


def test_the_score_alone_explains_nothing(monkeypatch):
    monkeypatch.delattr("pairlens.pipelines._explanation.comparison.Findings")
    monkeypatch.delattr("pairlens._models.predictor.family_shares")
    assert 0 <= compare(A, B).score <= 5


def test_the_json_has_its_documented_keys():
    found = json.loads(json.dumps(compare(A, B, model="entailment").to_dict()))
    assert {"label", "probabilities", "base", "contributions", "flags", "alignment"} <= found.keys()
    assert found["alignment"][0].keys() == {"a", "b", "a_span", "b_span", "reason", "strength"}


def test_a_missing_text_is_refused():
    with pytest.raises(pairlens.PairlensError, match="Text b is missing"):
        compare("a", None)


@pytest.mark.parametrize(
    ("frame", "x", "y", "kinds"),
    [
        ("The {} pays the {} each month.", "tenant", "landlord", ["role"]),
        ("The {} must notify the {} in writing.", "employer", "employee", ["role"]),
        ("Move my booking from {} to {}.", "Monday", "Tuesday", ["role"]),
        ("The {} and the {} share the cost.", "tenant", "landlord", []),
    ],
)
def test_related_words_that_change_places_are_followed(frame, x, y, kinds):
    result = pairlens.compare(frame.format(x, y), frame.format(y, x))
    assert [flag.kind for flag in result.flags] == kinds
    assert (result.score < 4) == bool(kinds)


@pytest.mark.parametrize(
    ("a", "b", "flagged"),
    [
        ("2024-03-04", "2024-04-03", True),
        ("10:15", "15:10", True),
        ("3pm", "3am", True),
        ("A1234", "B1234", True),
        ("version 3.1", "version 3.10", True),
        ("$3.5", "$3.50", False),
        ("3.5%", "3.50%", False),
        ("COVID-19", "covid19", False),
        ("3pm", "3 pm", False),
        ("e-mail", "x-ray", False),
    ],
)
def test_dates_versions_and_ids_are_compared_whole(a, b, flagged):
    flags = pairlens.compare(f"The note says {a} today.", f"The note says {b} today.").flags
    assert [flag.kind for flag in flags if flag.kind != "word"] == ["number"] * flagged


def test_only_the_shipped_scale_is_put_into_words(regressor):
    assert "they mean the same" in repr(pairlens.compare("A dog runs.", "A dog runs."))
    assert (
        repr(pairlens.compare("A dog.", "A dog.", model=regressor)).splitlines()[0].endswith("to 5")
    )
