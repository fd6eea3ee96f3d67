import pytest

import pairlens

DELIVER, INSURE = "Deliver the goods to the depot by noon.", "Insure the goods against theft."
CUSTOMS, TAXES = "Pay all customs duties.", "File the returns for the import taxes."
INSPECT, PAY = "Inspect the goods on arrival.", "Settle each invoice within 30 days."


def diff(old, new):
    return pairlens.diff("\n\n".join(old), "\n\n".join(new), model="mean", markup="none")


def passed(old, new):
    """The paragraphs that went to another section."""
    paragraphs = diff(old, new).paragraphs
    return [own.new for own in paragraphs if any(flag.kind == "section" for flag in own.flags)]


@pytest.mark.parametrize(
    ("supplier", "buyer"),
    [
        ("## Supplier", "## Buyer"),
        ("Duties of the Supplier", "Duties of the Buyer"),
        ("The Supplier:", "The Buyer:"),
        ("1. Supplier", "2. Buyer"),
        ("Phase 1", "Phase 2"),
        ("## Schedule 1", "## Schedule 2"),
    ],
)
def test_a_clause_that_passes_to_another_section_is_changed(supplier, buyer):
    old = [supplier, DELIVER, INSURE, CUSTOMS, buyer, INSPECT, PAY]
    new = [supplier, DELIVER, INSURE, buyer, CUSTOMS, INSPECT, PAY]
    (duty,) = (own for own in diff(old, new).paragraphs if own.status != "same" or own.moved)
    supplier, buyer = supplier.removeprefix("## "), buyer.removeprefix("## ")
    assert (duty.status, duty.new, duty.moved) == ("changed", CUSTOMS, True)
    assert (duty.old_heading, duty.heading) == (supplier, buyer)
    assert duty.moved_from == f"paragraph 3, under {supplier}"
    assert [(flag.kind, flag.a, flag.b) for flag in duty.flags] == [("section", supplier, buyer)]


def test_the_clauses_have_passed_if_it_is_the_heading_that_moved_or_is_new():
    old = ["# Supplier", DELIVER, CUSTOMS, TAXES, "# Buyer", PAY]
    assert passed(old, ["# Supplier", DELIVER, "# Buyer", CUSTOMS, TAXES, PAY]) == [CUSTOMS, TAXES]
    assert passed(old, ["# Supplier", DELIVER, CUSTOMS, "# Agent", TAXES, *old[4:]]) == [TAXES]
    assert len(passed(old, ["# Buyer", *old[1:4], "# Supplier", PAY])) == 4


def test_a_numbered_clause_is_a_section_without_a_heading():
    supplier, buyer = "1. The Supplier has these duties.", "2. The Buyer has these duties."
    old = [supplier, f"1.1 {DELIVER}", f"1.2 {CUSTOMS}", buyer, f"2.1 {PAY}"]
    new = [supplier, f"1.1 {DELIVER}", buyer, f"2.1 {CUSTOMS}", f"2.2 {PAY}"]
    assert passed(old, new) == [f"2.1 {CUSTOMS}"]


def test_a_subsection_that_goes_to_another_party_is_flagged_at_its_heading():
    old = ["# Supplier", DELIVER, "## Customs", CUSTOMS, TAXES, "# Buyer", PAY]
    assert passed(old, [*old[:2], *old[5:], *old[2:5]]) == ["Customs"]


SUPPLIER = ["## 1. Supplier", DELIVER, INSURE, "### Fees", "There are none."]
BUYER = ["## 2. Buyer", INSPECT, PAY, "### Fees", "There are none."]


@pytest.mark.parametrize(
    "new",
    [
        ["## 1. Buyer", *BUYER[1:], "## 2. Supplier", *SUPPLIER[1:]],
        [SUPPLIER[0], INSURE, DELIVER, *SUPPLIER[3:], *BUYER],
        [own.lstrip("# ") for own in SUPPLIER + BUYER],
        [own.replace("### ", "## ") for own in SUPPLIER + BUYER],
    ],
    ids=["sections swapped", "order within a section", "as plain text", "headings promoted"],
)
def test_moving_a_whole_section_or_restyling_it_is_no_change(new):
    assert {own.status for own in diff(SUPPLIER + BUYER, new).paragraphs} == {"same"}


@pytest.mark.parametrize(
    "new",
    [
        ["# Terms", *SUPPLIER, *BUYER],
        [*SUPPLIER[:2], "### Insurance", *SUPPLIER[2:], *BUYER],
        ["## 1. What the vendor does", *SUPPLIER[1:], *BUYER],
    ],
    ids=["a title", "a subheading", "a reworded heading"],
)
def test_a_new_heading_does_not_flag_what_stays_in_its_section(new):
    assert passed(SUPPLIER + BUYER, new) == []


def test_each_side_is_cited_by_its_own_number_and_headings():
    items = [f"(h) {INSURE}", f"(i) {CUSTOMS}", f"(j) {INSPECT}", f"(i) {TAXES}"]
    old = ["# C. Goods", "## 7. Delivery", DELIVER, *items]
    new = ["# D. Goods", "## 8. Delivery", DELIVER, *items]
    paragraphs = diff(old, new).paragraphs
    numbers = ["D", "D.8", "D.8", "D.8(h)", "D.8(i)", "D.8(j)", "D.8(j)(i)"]
    assert [own.new_number for own in paragraphs] == numbers
    assert [own.renumbered for own in paragraphs] == [True, True, False, True, True, True, True]
    text = paragraphs[2]
    assert (text.old_number, text.old_parents, text.old_heading) == (
        "C.7",
        ["C. Goods"],
        "7. Delivery",
    )
    assert (text.new_parents, text.heading, text.moved_from) == (["D. Goods"], "8. Delivery", None)
