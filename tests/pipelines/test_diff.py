import json
import random
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pairlens
from pairlens.pipelines._diff import exact, likeness, pairing

CLAUSES = [
    "The tenant pays the rent on the first day of each month.",
    "We may inspect the roof, the gutters and the boiler after giving notice.",
    "Pets are allowed only with written consent from the agent.",
    "The deposit is held by an approved scheme until the keys are returned.",
    "Any dispute goes to mediation before it goes to a court.",
    "Smoking is forbidden in the stairwell and the shared garden.",
    "Bicycles belong in the cellar, which must stay locked.",
]


def diff(old, new, **options):
    old, new = (own if isinstance(own, str) else "\n\n".join(own) for own in (old, new))
    return pairlens.diff(old, new, **{"model": "mean", "markup": "none"} | options)


def rows(old, new):
    return [(own.status, own.old, own.new) for own in diff(old, new).paragraphs]


def flags(old, new):
    return [(x.kind, x.a, x.b) for own in diff(old, new).paragraphs for x in own.flags]


def findings(old, new):
    """The flags and the doubts."""
    paragraphs = diff(old, new).paragraphs
    return [(x.kind, x.a, x.b) for own in paragraphs for x in own.flags + own.doubts]


WORDS = st.sampled_from(["we", "you", "may", "not", "pay", "30", "days", "Rent", "and", "é", "$5"])
SENTENCE = st.sampled_from(CLAUSES) | st.lists(WORDS, min_size=1, max_size=8).map(
    lambda words: " ".join(words) + "."
)


@st.composite
def versions(draw):
    """Two documents from one stock of sentences, which each cuts into paragraphs in its own way."""
    old = draw(st.lists(SENTENCE, max_size=10))
    new = [*old]
    for _ in range(draw(st.integers(0, 4))):
        start = draw(st.integers(0, len(new)))
        taken = [new.pop(start) for _ in new[start : start + draw(st.integers(0, 3))]]
        place = draw(st.integers(0, len(new)))
        new[place:place] = draw(st.just(taken) | st.lists(SENTENCE, max_size=2))
    found = []
    for sentences in (old, new):
        text = "".join(own + draw(st.sampled_from([" ", "\n\n", "\n\n"])) for own in sentences)
        found.append([own.strip() for own in text.split("\n\n") if own])
    return found


@settings(max_examples=100)
@given(versions())
def test_every_paragraph_of_both_versions_appears_exactly_once(documents):
    paragraphs = diff(*documents).paragraphs
    old, new = (
        [part for own in paragraphs if (text := getattr(own, side)) for part in text.split("\n\n")]
        for side in ("old", "new")
    )
    assert Counter(old) == Counter(documents[0])
    assert new == documents[1]
    for own in paragraphs:
        assert (own.old is None, own.new is None) == (
            own.status == "added",
            own.status == "removed",
        )
        assert bool(own.flags or own.doubts) == (own.status == "changed")
        assert (own.score is None) == (own.status in ("added", "removed"))
        for flag in (x for x in own.flags if x.kind != "section"):
            assert flag.a in own.old
            assert flag.b in own.new


@given(st.text(), st.text())
def test_any_two_strings_are_compared(old, new):
    json.dumps(diff(old, new).to_dict(), allow_nan=False)
    assert {own.status for own in diff(old, old).paragraphs} <= {"same"}


def test_renumbered_and_reordered_clauses_find_their_partners():
    order = [3, 4, 5, 6, 0, 1, 2]
    edited = [own.replace("first", "last") for own in CLAUSES]
    result = diff(
        [f"{n}. {own}" for n, own in enumerate(CLAUSES, 1)],
        [f"2.{n} {edited[k]}" for n, k in enumerate(order, 1)],
    )
    assert [own.old for own in result.paragraphs] == [f"{k + 1}. {CLAUSES[k]}" for k in order]
    assert [own.status for own in result.paragraphs] == ["same"] * 4 + ["changed"] + ["same"] * 2
    assert [own.moved for own in result.paragraphs] == [False] * 4 + [True] * 3


def test_an_insertion_moves_nothing():
    result = diff(CLAUSES[1:], CLAUSES[:-1])
    assert [own.status for own in result.paragraphs] == ["added", *["same"] * 5, "removed"]
    assert result.counts["moved"] == 0


def test_a_split_and_a_join_are_one_entry():
    joined, split = " ".join(CLAUSES[:2]), "\n\n".join(CLAUSES[:2])
    assert rows([joined, CLAUSES[4]], [split, CLAUSES[4]])[0] == ("same", joined, split)
    assert rows([split, CLAUSES[4]], [joined, CLAUSES[4]])[0] == ("same", split, joined)
    assert flags(joined, split.replace("may", "must")) == [("modal", "may", "must")]


def test_an_unrelated_clause_in_the_same_place_is_no_partner():
    found = rows(CLAUSES[:3], [CLAUSES[0], CLAUSES[4] + " " + CLAUSES[5], CLAUSES[2]])
    assert [own[0] for own in found] == ["same", "removed", "added", "same"]


@pytest.mark.parametrize(
    "new",
    [
        '7.2 You must pay the "Fee" when it is due.',
        '(b) You must pay the "Fee" when it is due.',
        '* You must pay the "Fee" when it is due.',
        'You must pay the\n"Fee" when it\r\nis due.',
        "You must pay the “Fee” when it is due.",
        "You **must** pay the _Fee_ when it is due.",
    ],
)
def test_numbers_markers_wrapping_quotes_and_emphasis_are_ignored(new):
    assert [own[0] for own in rows('1. You must pay the "Fee" when it is due.', new)] == ["same"]


def test_an_amount_that_starts_a_paragraph_is_no_clause_number():
    assert (
        rows("1.5 million shares are issued.", "2.5 million shares are issued.")[0][0] == "changed"
    )


@pytest.mark.parametrize(
    ("old", "new", "a", "b"),
    [
        ("The fee is $100.", "The fee is $150.", "100", "150"),
        ("Pay within 30 days.", "Pay within one month.", "30 days", "one month"),
        ("The Buyer pays the tax.", "The Seller pays the tax.", "Buyer", "Seller"),
        ("Acme shall repay Borel.", "Borel shall repay Acme.", "Acme", "Borel"),
        ("We repair it at its cost.", "We repair it at your cost.", "its", "your"),
        ("We shall refund the fee.", "We may refund the fee.", "shall", "may"),
        ("You must not sell it.", "You need not sell it.", "must", "need"),
        ("Neither party shall assign it.", "Either party may assign it.", "shall", "may"),
        ("We are liable for delay.", "We are not liable for delay.", "", "not"),
        ("The laws of Texas apply.", "The laws of Ohio apply.", "Texas", "Ohio"),
        ("We repair and replace it.", "We repair or replace it.", "and", "or"),
        ("We refund the fee.", "We refund the fee unless you are late.", "", "unless"),
        ("You may enter if we agree.", "You may enter.", "if", ""),
        ("We need your written consent.", "We need your consent.", "written", ""),
        ("We may suspend the account.", "We may terminate the account.", "suspend", "terminate"),
        ("The Seller has paid the tax.", "The Seller will pay the tax.", "has", "will"),
        ("She will re-sign the lease.", "She will resign the lease.", "re", "resign"),
        ("See [the rules](/a).", "See [the rules](/b).", "/a", "/b"),
    ],
)
def test_a_material_edit_is_changed_and_its_words_are_named(old, new, a, b):
    assert [own[0] for own in rows(old, new)] == ["changed"]
    assert any(a in x and b in y for _, x, y in findings(old, new))
    assert [own[0] for own in rows(new, old)] == ["changed"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("You shall pay prior to delivery.", "You must pay before delivery."),
        ("In the event that it breaks, we shall notify you.", "If it breaks, we will tell you."),
        ("Pay within thirty (30) days.", "Pay within 30 days."),
        ("The Buyer hereby agrees to purchase the goods.", "The Buyer agrees to buy the goods."),
        ("The terms of this Agreement apply.", "This Agreement's terms apply."),
        ("The fee is paid by the Buyer.", "The Buyer pays the fee."),
    ],
)
def test_an_edit_that_keeps_the_meaning_is_reworded(old, new):
    assert rows(old, new) == [("reworded", old, new)]


def test_a_reference_may_follow_its_clause_but_not_leave_it():
    old = ["1. " + CLAUSES[0], "2. " + CLAUSES[1], "3. Section 2 survives the lease."]
    new = ["1. " + CLAUSES[4], "2. " + CLAUSES[0], "3. " + CLAUSES[1]]
    assert rows(old, [*new, "4. Section 3 survives the lease."])[-1][0] == "reworded"
    assert flags(old, [*new, "4. Section 1 survives the lease."]) == [("reference", "2", "1")]


def test_numbers_may_change_places_only_within_one_reference():
    text = "Section {} applies to you, and Section {} to us."
    swapped = [("reference", "4", "5"), ("reference", "5", "4")]
    assert flags(text.format(4, 5), text.format(5, 4)) == swapped
    text = "Sections {} and {} apply to you."
    assert flags(text.format(4, 5), text.format(5, 4)) == []


def test_a_whole_sentence_that_came_or_went_is_one_flag():
    short, long = "We ship it. You pay.", "We ship it. Risk passes under Section 14. You pay."
    assert findings(short, long) == [("addition", "", "Risk passes under Section 14.")]
    assert findings(long, short) == [("addition", "Risk passes under Section 14.", "")]


def test_a_hyphen_at_the_end_of_a_line_is_no_edit():
    old = "The tenant keeps the rooms clean, and pays for what is re-\nquired by law."
    assert [own[0] for own in rows(old, old.replace("-\n", ""))] == ["same"]


def test_an_item_that_went_to_another_list_is_changed():
    old = "You may:\n\n- keep a cat\n- paint the walls\n\nYou may not:\n\n- smoke\n- sublet"
    new = "You may:\n\n- keep a cat\n\nYou may not:\n\n- paint the walls\n- smoke\n- sublet"
    assert flags(old, new) == [("list", "You may:", "You may not:")]


@pytest.mark.parametrize("between", [". ", ", "])
def test_one_word_is_found_in_a_paragraph_too_long_for_a_pair(between):
    parts = [f"We shall keep box {n} dry and store it on shelf {n}" for n in range(800)]
    old = between.join(parts)
    new = old.replace("shall keep box 500 ", "may keep box 500 ")
    assert len(old) > 30_000
    ((flag,),) = (own.flags for own in diff(old, new).paragraphs)
    start = old.index("shall keep box 500 ")
    assert (flag.a_spans, flag.b_spans) == (((start, start + 5),), ((start, start + 3),))


def test_ten_times_the_paragraphs_take_about_ten_times_the_comparisons(monkeypatch):
    calls, shared, draw = Counter(), likeness.Weights.shared, random.Random(0)
    for size in (100, 1000):
        monkeypatch.setattr(
            likeness.Weights, "shared", lambda *own, n=size: calls.update([n]) or shared(*own)
        )
        old = [" ".join(f"w{draw.randrange(5 * size)}" for _ in range(20)) for _ in range(size)]
        order = draw.sample(range(size), size)
        groups = pairing.pair_up(old, [old[k] + " x" for k in order], ([False] * size,) * 2)
        assert {(own.old[0], own.new[0]) for own in groups} == {(k, n) for n, k in enumerate(order)}
    assert calls[1000] < 15 * calls[100]


def test_the_model_gives_the_score_and_has_no_say_in_the_status(regressor):
    pair = "We shall refund the fee.", "We may refund the fee."
    (own,) = diff(*pair, model=regressor).paragraphs
    assert own.score == pytest.approx(regressor.predict([pair])[0])
    assert own.flags == diff(*pair).paragraphs[0].flags


def test_an_edit_in_another_language_is_not_passed_as_reworded():
    old = "Der Mieter darf die Wohnung jederzeit ohne Zustimmung des Vermieters untervermieten."
    assert [own[0] for own in flags(old, old.replace("ohne", "nach"))] == ["language"]


@pytest.mark.parametrize("wrong", [None, b"text", ["A paragraph."]])
def test_a_document_must_be_one_string(wrong):
    with pytest.raises(pairlens.PairlensError, match="new must be the document's text"):
        pairlens.diff("A paragraph.", wrong)


def test_real_terms_of_service(data_folder):
    old, new = (
        (data_folder / "documents" / f"terms-of-service-{side}.md").read_text("utf-8")
        for side in ("old", "new")
    )
    result = diff(old, new)
    (law,) = (own for own in result.paragraphs if "injunctive relief" in (own.new or ""))
    assert (law.status, law.heading) == ("changed", "1. Governing Law")
    assert re.fullmatch(r"However, any claim .* in any jurisdiction\.", law.flags[0].b)
    assert (result.counts["removed"], result.counts["moved"]) == (0, 0)


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("Store it at -20 °C.", "Store it at 20 °C.", "number"),
        ("The balance is -$500.", "The balance is $500.", "number"),
        ("- 1.5 Million calls a month", "- 2.5 Million calls a month", "number"),
        ("- 99.9 Uptime guarantee", "- 95.5 Uptime guarantee", "number"),
        ("The tenant may not sublet it.", "The tenant may ~~not~~ sublet it.", "negation"),
        ("Give notice of thirty\n(30) days.", "Give notice of thirty\n(15) days.", "number"),
        (
            "The supplier sends one invoice, which is to be issued by June\n30. Then we pay.",
            "The supplier sends one invoice, which is to be issued by June\n15. Then we pay.",
            "number",
        ),
    ],
)
def test_a_sign_or_a_number_is_not_lost_as_formatting(old, new, kind):
    assert kind in [flag[0] for flag in findings(old, new)]
    assert kind in [flag[0] for flag in findings(new, old)]


@pytest.mark.parametrize("cells", [("$10", "$20"), ("yes", "no"), ("✓", "✗"), ("free", "")])
def test_a_value_in_another_column_is_a_change(cells):
    table = "| Plan | Basic | Pro |\n|---|---|---|\n| Support by phone | {} | {} |"
    found = rows(table.format(*cells), table.format(*cells[::-1]))
    assert [own[0] for own in found] == ["same", "changed"]


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("Signed: [an image 3fa9c1ab]", "Signed: [an image 3fa9c1ac]", "object"),
        ("The dose is ⟦w/n⟧ a day.", "The dose is ⟦n/w⟧ a day.", "formula"),
        ("Pets: ☒ yes ☐ no", "Pets: ☐ yes ☒ no", "symbol"),
        ("It is sold by the m² here.", "It is sold by the m³ here.", "symbol"),
        ("Pay. [footnote: If asked.] Go.", "Pay. Go. [footnote: If asked.]", "note"),
    ],
)
def test_what_is_not_words_cannot_be_reworded(old, new, kind):
    assert [own[0] for own in rows(old, new)] == ["changed"]
    assert kind in [flag.kind for flag in exact.exact_flags(old, new)]
    assert not [*exact.exact_flags(f"Note this. {old}", f"Please note. {old}")]


def test_a_model_of_records_is_refused():
    X = [({"name": a}, {"name": b}) for a in ("Acme", "Bolt", "Cato") for b in ("Acme", "Bolt")]
    model = pairlens.PairClassifier(fields="all", members=["svm"]).fit(X, [a == b for a, b in X])
    with pytest.raises(pairlens.PairlensError, match="compares records"):
        diff("One.", "Two.", model=model)
