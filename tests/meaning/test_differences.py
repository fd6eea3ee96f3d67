"""The flags, and the features that come from them."""

import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pairlens
from pairlens._lexicon.values import read_value, values_agree
from pairlens.features._extractor import Reader
from pairlens.features._judging import judge
from pairlens.features._pairs import Chunk

WORDS = """the dog cat chased was by not n't no one never 2 five 3/4 - * / = ! days kg must may hot
cold and or . , from to at least went up US I A May 5pm log in login NYC New York City
non-toxic toxic"""
VALUE_WORDS = "hundred a half of per hour South Korea Monday third 3G $ 1.10 plus IV bar 2020 the"
sentences = st.lists(st.sampled_from(WORDS.split()), max_size=14).map(" ".join)
FAMILIES = pairlens.PairFeatures("differences,counterparts,inference")


def flags(a, b):
    return [(flag.kind, flag.a, flag.b) for flag in judge([(a, b)])[0].flags]


def in_a_sentence(words):
    return f"The depot lists {words} on its board."


@pytest.mark.parametrize(
    ("a", "b"),
    [
        *(("1 km", "1,000 m"), ("0.25 g", "250 milligrams"), ("212°F", "100 degrees Celsius")),
        *(("two weeks", "14 days"), ("a month", "30 days"), ("1 mile", "1.6 km"), ("50%", "half")),
        *(
            ("$1.5m", "1,500,000 dollars"),
            ("two and a half", "2.5"),
            ("thirty (30) days", "30 days"),
        ),
        *(("3 pm", "15:00"), ("noon", "12 p.m."), ("£5", "5 pounds"), ("60 km/h", "60 kph")),
        *(
            ("03/04/2026", "4 March 2026"),
            ("2026-03-04", "March 4th, 2026"),
            ("Sept.", "September"),
        ),
        *(("v4.2.1", "version 4.2.1"), ("KX-208", "kx208"), ("USA", "the United States")),
        *(
            ("Henry IV", "Henry 4"),
            ("log in", "login"),
            ("nontoxic", "non-toxic"),
            ("$3.10", "$3.1"),
        ),
    ],
)
def test_one_value_in_two_spellings_is_no_change(a, b):
    assert flags(in_a_sentence(a), in_a_sentence(b)) == []


@pytest.mark.parametrize(
    ("a", "b"),
    [
        *(("500 mg", "500 mcg"), ("5 mW", "5 MW"), ("8 Mb", "8 MB"), ("99 euros", "100 euros")),
        *(("9 working days", "9 days"), ("monthly", "yearly"), ("Monday", "Tuesday"), ("-5", "5")),
        *(("3 am", "3 pm"), ("03/04/2026", "04/03/2026"), ("v4.2.1", "v4.2.2"), ("$5", "€5")),
        *(("A+", "A-"), ("S21", "S21+"), ("C++", "C#"), ("1.5", "15"), ("20.5°C", "20.9°C")),
        *(("1001 kg", "1002 kg"), ("Python 3.1", "Python 3.10"), ("Plan B", "Plan C")),
    ],
)
def test_two_values_are_a_change_of_number(a, b):
    ((kind, here, there),) = flags(in_a_sentence(a), in_a_sentence(b))
    assert (kind, a.endswith(here), b.endswith(there)) == ("number", True, True)


@given(st.text("0123456789.,:/-$ apmMayIV%°Ck+x²", min_size=1, max_size=14), st.integers(0, 13))
def test_any_text_is_read_without_an_error_and_a_value_agrees_with_itself(text, start):
    start %= len(text)
    if value := read_value(text, start):
        assert start < value.end <= len(text)
        assert value.key == read_value(text, start).key
        values_agree(value, value)


@given(st.lists(st.sampled_from([*WORDS.split(), *VALUE_WORDS.split()]), max_size=9).map(" ".join))
def test_a_value_that_is_remembered_is_the_one_that_its_whole_text_gives(text):
    sides = Reader().batch(Chunk(0, [(f"See {text}", f"See {text} here")])).differences.sides
    for side, (place, start) in zip(sides.side, sides.terms[["value", "start"]], strict=True):
        if place >= 0:
            assert sides.values[place].key == read_value(sides.texts[side], start).key


@pytest.mark.parametrize(
    ("a", "b", "kinds"),
    [
        ("Board without a bag, and do not run.", "Board without a bag, and run.", ["negation"]),
        ("Pay 20 euros within 20 days.", "Pay 25 euros within 20 days.", ["number"]),
        ("Mara sings but does not dance.", "Mara does not sing but dances.", ["negation"] * 2),
        ("The seal is not cheap.", "The seal is expensive.", []),
        ("The seal is not cheap.", "The seal is cheap.", ["negation"]),
        ("The seal is cheap.", "The seal is expensive.", ["opposite"]),
        ("You need not knock.", "You must not knock.", ["modal"]),
        ("You may not knock.", "You must not knock.", []),
        ("A lamp is not required.", "A lamp is optional.", []),
        ("Most seedlings survived.", "Few seedlings survived.", ["quantifier"]),
        ("Where is the fair?", "When is the fair?", ["question"]),
        ("How do I descale it?", "How can I descale it?", []),
        ("Track my parcel.", "Track your parcel.", ["pronoun"]),
        ("Bring tea and coffee.", "Bring tea or coffee.", ["connective"]),
        ("Reply on Friday.", "Reply before Friday.", ["relation"]),
        ("Loop while x == y.", "Loop while x != y.", ["symbol"]),
        ("We fly to Austria.", "We fly to Australia.", ["name"]),
        ("The jacket is wool.", "The jacket is leather.", ["word"]),
        ("The pool is open.", "The pool is open during school holidays.", ["addition"]),
        ("4.2 The carrier insures it.", "7.1 The carrier insures it.", []),
        ("Nadia lent a drill to Piet.", "Piet borrowed a drill from Nadia.", []),
        ("Replace butter with oil.", "Replace oil with butter.", ["role"]),
        ("A tall man hugs a short woman.", "A short man hugs a tall woman.", ["role"]),
        ("Ana, Ben and Cal arrived.", "Cal, Ben and Ana arrived.", []),
        ("Prices rose in May.", "Prices went up in May.", []),
        ("plz halp me reset my pasword", "plz help me reset my password", []),
    ],
)
def test_each_kind_of_change_is_named(a, b, kinds):
    assert [flag[0] for flag in flags(a, b)] == kinds


def test_a_changed_word_is_found_after_a_long_shared_start(pairs):
    start = " ".join(a for a, _ in pairs[:40])
    assert flags(f"{start} Rent the trailer.", f"{start} Paint the trailer.") == [
        ("word", "Rent", "Paint")
    ]


@given(sentences, sentences)
def test_the_order_of_the_texts_changes_no_flag(a, b):
    assert flags(a, b) == [(kind, there, here) for kind, here, there in flags(b, a)]
    assert [flag for flag in flags(a, a) if flag[0] != "language"] == []


@given(st.lists(st.tuples(sentences, sentences), min_size=2, max_size=5))
def test_a_pair_is_judged_alone_as_it_is_among_others(pairs):
    alone = np.vstack([FAMILIES.transform([pair]) for pair in pairs])
    np.testing.assert_array_equal(FAMILIES.transform(pairs), alone)


def test_the_features_say_what_the_flags_say(features_of):
    found = features_of(
        "Ann sued Bob for 30 euros.", "Bob did not sue Ann for 40 euros.", "differences"
    )
    assert [found[f"changed_{kind}"] for kind in ("negations", "values", "roles", "modals")] == [
        1,
        1,
        1,
        0,
    ]
    assert features_of("USA", "United States")["any_change"] == 0


@pytest.mark.parametrize(
    ("a", "b", "weaker"),
    [
        ("A poodle barked.", "A dog barked.", True),
        ("No poodle barked.", "No dog barked.", False),
        ("She owns a wooden canoe.", "She owns a canoe.", True),
        ("She doesn't own a wooden canoe.", "She doesn't own a canoe.", False),
        ("Every wooden canoe leaks.", "Every canoe leaks.", False),
    ],
)
def test_a_more_general_claim_is_weaker_unless_it_is_under_a_negation(a, b, weaker, features_of):
    found = features_of(a, b, "inference")
    assert (found["b_weaker"] > 0, found["b_stronger"] > 0) == (weaker, not weaker)


def test_the_best_sentence_of_a_long_premise_is_found(features_of):
    found = features_of(
        "Rain fell all night. The ferry did not sail. Cafes were full.",
        "The ferry sailed.",
        "inference",
    )
    assert (found["best_sentence_b"], found["best_sentence_negation"]) == (1, 1)


def test_dedupe_keeps_the_development_changes_apart(examples):
    with (examples / "changed_meanings.tsv").open(encoding="utf-8") as file:
        triples = list(csv.DictReader(file, delimiter="\t"))
    closer, farther = (
        np.mean([pairlens.dedupe([t["text"], t[k]]).keep.sum() == 1 for t in triples])
        for k in ("closer", "farther")
    )
    assert farther <= 0.05
    assert closer >= 0.7


@pytest.mark.parametrize(
    ("a", "b", "kinds"),
    [
        ("1.5 Million users were affected.", "2.5 Million users were affected.", ["number"]),
        ("2.0 TDI engine oil", "1.6 TDI engine oil", ["number"]),
        ("4.2 The tenant pays the rent.", "5.1 The tenant pays the rent.", []),
        ("Adults 10, children 5", "Adults 5, children 10", ["role"]),
        ("Adults 10, children 5", "Children 5, adults 10", []),
        ("Great service 👍", "Great service 👎", ["symbol"]),
        ("Translate 猫 into English", "Translate 犬 into English", ["word"]),
    ],
)
def test_leading_numbers_labelled_values_and_other_scripts(a, b, kinds):
    assert [flag.kind for flag in pairlens.compare(a, b).flags] == kinds
