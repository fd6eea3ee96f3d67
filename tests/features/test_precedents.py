import pickle
import random

import numpy as np
import pytest

import pairlens
from pairlens._models.loading import as_model
from pairlens.features._records import SEPARATOR
from pairlens.features._records.agreement import NOT, PARTLY, WHOLLY, agreements
from pairlens.features._records.precedents import Precedents
from pairlens.features._records.verdicts import judge_records
from scripts.benchmarks.made_records import labelled_pairs, labelled_people, people, twin


def unsure(model, pairs):
    reader = as_model(model).reader
    judged = judge_records(reader, reader.pairs(pairs), [True] * len(pairs))
    return np.array([own.verdict == "unsure" for own in judged])


@pytest.fixture(scope="module")
def products():
    return pairlens.PairClassifier(fields="all", members=["svm"]).fit(*labelled_pairs(60, seed=2))


@pytest.mark.parametrize(
    ("kind", "a", "b", "grade"),
    [
        ("name", "Anna Lee", "LEE, A.", NOT),
        ("name", "Anna Lee", "Anan Lee", NOT),
        ("name", "Robert Lee", "Bob Lee", NOT),
        ("name", "12 Mill Road", "12 Mill Rd", NOT),
        ("name", "Lee", "Anna Lee", NOT),
        ("name", "Anna Lee", "Zoe Lee", PARTLY),
        ("name", "Anna Lee", "L. Lee", PARTLY),
        ("name", "Maria", "Mia", WHOLLY),
        ("text", "700 kettle", "800 kettle", PARTLY),
        ("code", "KX-208W", "kx208", NOT),
        ("code", "KX-208W", "KX-209W", PARTLY),
        ("code", "KX-208W", "TR-488W", WHOLLY),
        ("number", "10", "19", PARTLY),
        ("number", "10", "21", WHOLLY),
        ("date", "2001-02-03", "2001-03-02", PARTLY),
        ("date", "2001-02-03", "1970-02-04", WHOLLY),
        ("name", "", "Anna", NOT),
    ],
)
def test_the_grades_of_disagreement(kind, a, b, grade):
    assert agreements(a, b, [kind])[0].disagreement == grade
    assert agreements(b, a, [kind]) == agreements(a, b, [kind])


def test_a_value_in_the_wrong_field_agrees():
    a, b = SEPARATOR.join(["Anna", "Lee", "KX-208"]), SEPARATOR.join(["Lee kx208", "Anna", ""])
    assert agreements(a, b, ["name", "name", "code"]) == [(1, NOT)] * 3


def test_too_little_is_unsure_and_ordinary_matches_are_not(products):
    blank = dict.fromkeys(products.fields_)
    thin = [{"price": 54}, {"price": 54, "brand": "Rerare Corp."}, {"title": "kettle"}, {}]
    assert unsure(products, [(blank | own, blank | own) for own in thin]).all()
    X, y = labelled_pairs(100, seed=7)
    assert unsure(products, [x for x, label in zip(X, y, strict=True) if label]).mean() <= 0.05


@pytest.mark.parametrize("one_name", [False, True])
def test_twins_are_unsure(one_name):
    def shaped(pairs):
        def joined(person):
            person = dict(person)
            return {"name": f"{person.pop('first')} {person.pop('last')}"} | person

        return [tuple(map(joined, pair)) for pair in pairs] if one_name else pairs

    X, y = labelled_people(80, seed=0)
    model = pairlens.PairClassifier(fields="all", members=["svm"]).fit(shaped(X), y)
    draw = random.Random(0)
    assert unsure(model, shaped([(own, twin(own, draw)) for own in people(50, seed=1)])).all()
    X, y = labelled_people(100, seed=2)
    matches = [pair for pair, label in zip(X, y, strict=True) if label]
    assert unsure(model, shaped(matches)).mean() <= 0.05


def test_what_the_matches_often_did_is_not_unsure_but_one_slip_is_no_precedent():
    def moved(count):
        return [(f"n{n}{SEPARATOR}Leeds", f"n{n}{SEPARATOR}York") for n in range(count)]

    stayed, kinds = [(f"n{n}{SEPARATOR}Leeds",) * 2 for n in range(100)], ["code", "name"]
    grades = agreements(*moved(1)[0], kinds)
    for count, doubted in ((1, [1]), (10, [])):
        matches = stayed + moved(count)
        assert Precedents.learn(matches, matches, kinds).exceeded(grades) == doubted


def test_the_precedents_are_stored(products, tmp_path):
    pairlens.save(products, tmp_path / "m.pairlens")
    for copy in (tmp_path / "m.pairlens", pickle.loads(pickle.dumps(products))):
        assert as_model(copy).reader.precedents == as_model(products).reader.precedents is not None


def test_without_precedents_any_field_but_a_number_is_enough():
    kinds = ["name", "number"]
    pairs = [(f"{name}{SEPARATOR}5",) * 2 for name in ("", "Anna")]
    supports = Precedents.unknown(kinds).supports
    assert [supports(agreements(*pair, kinds)) for pair in pairs] == [False, True]
