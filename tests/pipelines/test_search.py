import pickle
from copy import copy
from itertools import permutations

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import pairlens
from pairlens import Feature, Index, PairClassifier, PairlensError, dedupe, match
from pairlens._text.builtin import BuiltinAnalyzer
from pairlens.features import _batch
from pairlens.pipelines._search import duplicates, shortlists


@pytest.fixture(params=["exact", "graph"])
def _either_search(request, monkeypatch):
    if request.param == "graph":
        monkeypatch.setattr(shortlists, "LARGEST_EXACT", 0)


@pytest.fixture(scope="module")
def texts(pairs):
    return list(dict.fromkeys(text for pair in pairs for text in pair))


def given_scores(scores):
    """A model with these scores, for the pairs in either order, and 0 for all others."""

    class Model:
        def predict(self, X):
            return np.array(
                [5.0 if a == b else scores.get(a + b, scores.get(b + a, 0)) for a, b in X]
            )

    return Model()


@pytest.mark.parametrize(
    ("model", "column"), [("similarity", None), ("entailment", 1), ("word2sent-v2", None)]
)
def test_with_a_whole_shortlist_match_is_scoring_every_pair(model, column, texts):
    queries, candidates, loaded = texts[:6], texts[3:40], pairlens.load(model)
    for query, found in zip(queries, match(queries, candidates, model=model, top=3), strict=True):
        pairs = [(query, candidate) for candidate in candidates]
        scores = loaded.predict(pairs) if column is None else loaded.predict_proba(pairs)[:, column]
        best = np.argsort(-scores, kind="stable")[:3].tolist()
        assert [(m.rank, m.candidate_row, m.candidate, m.score) for m in found] == [
            (rank, row, candidates[row], scores[row]) for rank, row in enumerate(best, 1)
        ]
        for m in found:
            assert list(m.flags) == pairlens.compare(query, m.candidate, model=model).flags


@pytest.mark.usefixtures("_either_search")
def test_a_short_shortlist_finds_paraphrases(pairs, scores):
    close = [pair for pair, score in zip(pairs, scores, strict=True) if score >= 4.5]
    found = match([a for a, _ in close], [b for _, b in pairs], top=1, shortlist=4)
    assert np.mean([own[0].candidate == b for own, (_, b) in zip(found, close, strict=True)]) > 0.9


@pytest.mark.usefixtures("_either_search")
def test_a_rare_shared_word_finds_what_vectors_confuse():
    """The vector of a number is the sum of its digits' vectors, so all these have the same."""
    candidates = [f"Order {''.join(digits)} is late." for digits in permutations("123456")]
    [[found]] = match(["Order 645231 is delayed."], candidates, top=1, shortlist=1)
    assert found.candidate == "Order 645231 is late."


@pytest.mark.usefixtures("_either_search")
def test_an_index_is_asked_many_times_and_pickled(texts):
    index = Index(texts[10:])
    together = index.match(texts[:10], shortlist=10)
    assert [index.match([query], shortlist=10)[0][4].score for query in texts[:10]] == [
        own[4].score for own in together
    ]
    assert list(pickle.loads(pickle.dumps(index)).match(texts[:10], shortlist=10)) == list(together)


def test_each_text_is_analysed_once_even_with_a_prior(texts, pairs, scores, monkeypatch):
    model = pairlens.SimilarityRegressor("ngram", members=["svm"], prior="similarity")
    model.fit(pairs, scores)
    seen, analyze = [], BuiltinAnalyzer.analyze
    monkeypatch.setattr(
        BuiltinAnalyzer,
        "analyze",
        lambda self, x, parse: seen.extend(x) or analyze(self, x, parse=parse),
    )
    match(texts[:5] * 2, texts[5:30] * 2, model=model)
    assert sorted(seen) == sorted(texts[:30])
    seen.clear()
    dedupe(texts * 2, model=model)
    assert sorted(seen) == sorted(texts)


def test_blanks_copies_and_no_match():
    candidates = ["", "A dog runs.", "Taxes rose.", "A dog runs.", "A dog runs."]
    found = match([" ", "A dog is running.", "Snow is white."], candidates, top=2, min_score=3)
    assert [[m.candidate_row for m in own] for own in found] == [[], [1, 3], []]
    frame = found.to_frame()
    assert frame["query_row"].tolist() == [0, 1, 1, 2]
    assert frame["rank"].isna().tolist() == [True, False, False, True]
    assert len(match(["A dog."], candidates, top=99)[0]) == 4


def test_empty_collections():
    assert list(match(["A dog."], [])) == list(match(["A dog."], ["", "\u200b"])) == [[]]
    assert len(match([], ["A dog."])) == len(dedupe([])) == 0
    assert dedupe(["", ""]).keep.tolist() == [True, True]


@pytest.mark.parametrize(
    "container", [tuple, iter, np.array, pd.Series, pl.Series, pd.DataFrame, pl.DataFrame]
)
def test_containers(container):
    assert dedupe(container(["A dog runs.", "It rains.", "a dog runs"])).group.tolist() == [0, 1, 0]


def test_many_copies_cost_one_score():
    calls = []

    class Counting:
        def predict(self, X):
            calls.extend(X)
            return np.full(len(X), 5.0)

    result = dedupe(["A dog runs."] * 50_000, model=Counting(), threshold=4)
    assert (result.keep.sum(), set(result.group), set(result.score)) == (1, {0}, {5.0})
    assert len(match(["A dog."] * 50_000, result.texts, model=Counting())[-1]) == 5
    assert len(calls) == 2


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Please refund 30 euros to my card today.", "Please refund 300 euros to my card today."),
        ("The parcel has arrived at the office.", "The parcel has not arrived at the office."),
        ("The price of the ticket rose last week.", "The price of the ticket fell last week."),
        ("The tenant pays the landlord each month.", "The landlord pays the tenant each month."),
    ],
)
def test_a_flag_keeps_two_texts_apart_whatever_their_score(a, b):
    assert dedupe([a, b], model="mean", threshold=0.5).keep.all()
    assert dedupe([a, b], model="mean", threshold=0.5, keep_apart=()).keep.tolist() == [True, False]
    assert dedupe([a, b], model="mean", threshold=0.5, keep_apart="modal").keep.tolist() == [
        True,
        False,
    ]


@pytest.mark.parametrize("block", [1, 2, 2000])
def test_chains_do_not_merge_and_the_best_kept_row_wins(block, monkeypatch):
    monkeypatch.setattr(duplicates, "_BLOCK", block)
    model = given_scores({"pq": 4.5, "qr": 4.5, "ps": 4.0, "rs": 4.2, "pt": 3.99})
    result = dedupe([*"pqrst", "", "q"], model=model, threshold=4, keep_apart=())
    assert result.group.tolist() == [0, 0, 2, 2, 4, 5, 0]
    np.testing.assert_array_equal(result.score, [5, 4.5, 5, 4.2, 5, np.nan, 4.5])
    assert result.kept == ["p", "r", "t", ""]


@pytest.mark.usefixtures("_either_search")
@pytest.mark.parametrize("block", [7, 2000])
def test_dedupe_is_the_textbook_greedy_grouping(texts, block, monkeypatch):
    monkeypatch.setattr(duplicates, "_BLOCK", block)
    rows, model = (
        np.random.default_rng(0).permutation(texts[:70]).tolist(),
        pairlens.load("similarity"),
    )
    expected, kept = [], []
    for row, text in enumerate(rows):
        scores = model.predict([(rows[k], text) for k in kept])
        if not kept or scores.max() < 2.5:
            kept.append(row)
        expected.append(row if kept[-1] == row else kept[scores.argmax()])
    assert 20 < len(kept) < 60
    assert dedupe(rows, threshold=2.5, keep_apart=(), n_jobs=2).group.tolist() == expected


@pytest.mark.usefixtures("_either_search")
def test_a_flood_of_near_copies_cannot_hide_the_kept_row():
    flood = ["The dog is running in the park" + "." * n for n in range(60)]
    assert set(dedupe(["A dog runs in the park.", *flood], keep_apart=(), shortlist=2).group) == {0}


def test_a_model_that_has_learnt_the_reverse_is_refused(pairs, scores, texts):
    model = PairClassifier(members=["svm"]).fit(pairs, scores < 3)
    with pytest.raises(pairlens.PairlensError, match=r"duplicates of themselves.*--threshold"):
        dedupe(texts[:10], model=model)
    with pytest.warns(pairlens.PairlensWarning, match="not even duplicates of themselves"):
        dedupe(texts[:10], model=model, threshold=0.5)


def test_unclear_labels_are_asked_about(pairs, scores):
    y = np.where(scores >= 3.5, "joined", "split")
    model = PairClassifier(members=["svm"]).fit(pairs, y)
    with pytest.raises(PairlensError, match="means yes"):
        dedupe(["A dog runs."], model=model)
    [[found]] = match(["A dog runs."], ["It rains."], model=model, positive="joined")
    assert found.score == model.predict_proba([("A dog runs.", "It rains.")])[0, 0]


@pytest.mark.filterwarnings("ignore:By this model")
def test_a_wrapped_classifier_decides_by_its_own_threshold(classifier):
    for threshold, kept in ((0.0, 1), (1.0, 2)):
        wrapped = make_pipeline(copy(classifier).set_params(threshold=threshold))
        assert dedupe(["It is.", "It is!"], model=wrapped, keep_apart=()).keep.sum() == kept


class FirstFitsAll:
    def __init__(self, first):
        self.first = first

    def predict(self, X):
        return np.array([5.0 * (a in (self.first, b)) for a, b in X])


def test_texts_that_contradict_each_other_never_share_a_group():
    frame = "My parcel arrived broken and the courier refused it, so please refund {} to me."
    rows = [frame.format(x) for x in ("it", "30 euros", "300 euros", "30 euros!")]
    result = dedupe(rows, model=FirstFitsAll(rows[0]), threshold=3, keep_apart="number")
    assert result.group.tolist() == [0, 0, 2, 0]


def test_texts_that_are_not_english_are_kept():
    frame = "Ich möchte {} Rückerstattung für meine Bestellung"
    assert dedupe([frame.format("eine"), frame.format("keine")]).keep.all()


@pytest.mark.usefixtures("_either_search")
def test_a_twin_is_found_among_many_from_one_template():
    rows = [
        f"Backup {''.join(digits[:2])} of disk {''.join(digits[2:])} failed"
        for digits in permutations("1234")
    ]
    result = dedupe(rows + [f"{row.lower()}." for row in rows], shortlist=1)
    assert result.group.tolist() == [*range(24)] * 2


def test_one_to_one_links_the_best_pair_first():
    model = given_scores({"px": 4, "py": 3, "qx": 4.5, "qy": 1, "rx": 2, "ry": 2.5})

    def partners(queries, candidates, **options):
        found = match(list(queries), list(candidates), model=model, one_to_one=True, **options)
        return [[m.candidate_row for m in own] for own in found]

    assert partners("pqr", "xy") == [[1], [0], []]
    assert partners("pqr", "xy", min_score=3.5) == [[], [0], []]
    assert partners("qq q", "xyx") == [[0], [2], [], [1]]
    assert partners("p", "") == [[]]


@pytest.fixture(scope="module")
def document(texts):
    return "“Café” terms. " + " ".join(texts[:80]) + " {} " + " ".join(texts[80:])


@pytest.mark.parametrize(
    ("sentence", "flags"),
    [
        ("Pay in thirty days.", []),
        ("Pay in 90 days.", [("number", "30 days", "90 days")]),
        ("", [("addition", "Pay in 30 days.", "")]),
    ],
)
@pytest.mark.parametrize("turned", [False, True])
def test_one_change_in_a_long_text_is_flagged_in_its_place(document, sentence, flags, turned):
    a, b = document.format("Pay in 30 days."), document.format(sentence)
    if turned:
        a, b, flags = b, a, [(kind, y, x) for kind, x, y in flags]
    found = {m.candidate: m.flags for m in match([a], [b, "It rains."])[0]}[b]
    assert [(flag.kind, flag.a, flag.b) for flag in found] == flags
    assert all("".join(b[i:j] for i, j in flag.b_spans) == flag.b for flag in found)
    assert dedupe([a, b]).keep.tolist() == [True, bool(flags)]


def test_long_texts_are_never_compared_word_by_word(document, monkeypatch):
    sizes, find = [], _batch.find_differences
    monkeypatch.setattr(
        _batch, "find_differences", lambda x, *more: sizes.extend(map(len, x)) or find(x, *more)
    )
    rows = [document.format(f"Pay in {days} days.") for days in (30, 90)]
    match(rows[:1], rows[1:])
    dedupe(rows)
    assert 0 < max(sizes) < 200 < len(rows[0]) / 20


def test_the_very_same_text_wins_a_tie():
    [[found]] = match(["A dog runs."], ["a dog runs", "A dog runs."], top=1)
    assert (found.candidate_row, found.score) == (1, 5)


def test_the_default_thresholds(classifier):
    assert dedupe([]).threshold == 4.0
    assert dedupe([], model="sif").threshold == 0.8
    assert dedupe([], model=classifier).threshold == pytest.approx(0.5)


@pytest.mark.parametrize(
    "labels",
    [("no", "yes"), (0, 1), ("not_duplicate", "duplicate"), ("unique", "duplicate"), (3, 7)],
)
@pytest.mark.parametrize("threshold", [None, 0.2, 0.9])
@pytest.mark.filterwarnings("ignore:By this model")
def test_duplicates_are_what_the_users_classifier_calls_so(labels, threshold, pairs, scores):
    y = [labels[int(score >= 3.5)] for score in scores]
    model = PairClassifier(members=["svm"], threshold=threshold).fit(pairs, y)
    merged = [not dedupe(pair, model=model, keep_apart=()).keep[1] for pair in pairs[:25]]
    assert merged == (model.predict(pairs[:25]) == labels[1]).tolist()


def test_a_pipeline_and_a_users_feature_can_score(pairs, answers, texts):
    features = ["embedding", Feature("letters", lambda a, b: len(a.text) - len(b.tokens))]
    pipeline = make_pipeline(pairlens.PairFeatures(features), LogisticRegression(max_iter=999))
    for model in (pipeline, PairClassifier(features, members=["svm"])):
        [[found]] = match(texts[:1], texts[1:9], model=model.fit(pairs, answers), top=1)
        expected = model.predict_proba([(texts[0], other) for other in texts[1:9]])[:, 1].max()
        assert found.score == pytest.approx(expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: match("A dog.", ["A cat."]), "one string"),
        (lambda: match(["A dog."], ["A cat.", None]), "Row 1 of candidates is missing"),
        (lambda: match(["A dog."], ["A cat."], top=0), "top must be"),
        (lambda: match(["A dog."], ["A cat."], min_score=80), "from 0 to 5"),
        (lambda: match(["A dog."], ["A cat."], positive="yes"), "no positive class"),
        (lambda: match(["A."], ["B."], model="entailment", positive="x"), "Which of"),
        (lambda: dedupe(["A dog."], threshold=float("nan")), "threshold must be"),
        (lambda: dedupe(["A dog."], keep_apart="numbers"), "no flag 'numbers'"),
        (lambda: dedupe(np.array([["a", "b"]])), "one column"),
        (lambda: dedupe(["A.", "", "A.", "x" * 30_001]), "Row 3: one of the texts has 30,001"),
    ],
)
def test_mistakes(call, message):
    with pytest.raises(PairlensError, match=message):
        call()
