"""The shipped grader on the kinds of answer that word overlap gets wrong."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pairlens

KINDS = ["working", "choices", "yes or no", "formulas", "values", "refusals", "contradictions"]


@pytest.fixture(scope="module")
def cases():
    rows = []
    for line in Path(__file__).with_name("graded_answers.txt").read_text("utf-8").splitlines():
        mark, _, text = line.replace("\\n", "\n").partition(" ")
        if mark == "==":
            kind = text
        elif mark == "Q":
            question, reference = text.rsplit(" | ", 1)
        elif mark in "+-":
            rows.append((kind, question, reference, text, mark == "+"))
    table = pd.DataFrame(rows, columns=["kind", "question", "reference", "answer", "label"])
    grades = pairlens.grade(table.answer, table.reference, questions=table.question)
    return table.assign(correct=grades.correct)


@pytest.mark.parametrize("kind", KINDS)
def test_nine_in_ten_are_graded_rightly_and_few_wrong_ones_pass(cases, kind):
    own = cases[cases.kind == kind]
    mistakes = own.answer[own.correct != own.label].tolist()
    assert (own.correct == own.label).mean() >= 0.9, mistakes
    assert own.correct[~own.label].mean() <= 0.05, mistakes


def test_a_near_copy_whose_meaning_is_changed_is_wrong_and_a_restatement_is_right(examples):
    with (examples / "minimal_pairs.tsv").open(encoding="utf-8") as file:
        triples = list(csv.DictReader(file, delimiter="\t"))
    texts = [triple["text"] for triple in triples]
    changed, restated = (
        pairlens.grade([triple[key] for triple in triples], texts).correct
        for key in ("farther", "closer")
    )
    assert np.mean(changed) <= 0.05
    assert np.mean(restated) >= 0.7
