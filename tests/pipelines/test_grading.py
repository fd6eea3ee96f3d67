import csv
import json

import numpy as np
import pandas as pd
import pytest

import pairlens
from pairlens import PairlensError, PairlensWarning


@pytest.fixture(scope="module")
def quiz(examples):
    return pd.read_json(examples / "quiz.jsonl", lines=True, dtype=False)


def graded(quiz, **options):
    return pairlens.grade(quiz.answer, quiz.references, questions=quiz.question, **options)


def test_the_quiz_is_graded_as_it_is_labelled(quiz):
    grades = graded(quiz)
    assert grades.correct.tolist() == (quiz.label == 1).tolist()
    assert (grades.correct == (grades.probability > 0.5)).all()
    assert grades.reference[5] == "Deimos"


def test_a_grade_depends_on_its_own_row_alone(quiz):
    together = graded(quiz).probability
    assert graded(quiz[::-1], n_jobs=2).probability[::-1].tolist() == together.tolist()
    assert graded(quiz[3:4]).probability[0] == together[3]


def test_the_right_reference_is_found_among_many():
    others = [f"the town of {name}" for name in ("Alba", "Brno", "Cork", "Derby", "Essen", "Faro")]
    grades = pairlens.grade(["It is Ghent."] * 2, [[*others, "Ghent"], others])
    assert grades.correct.tolist() == [True, False]
    assert grades.reference[0] == "Ghent"


def test_words_from_the_question_earn_nothing():
    question = "Which planet of the solar system is the largest?"
    reference = "Jupiter is the largest planet of the solar system"
    answers = ["Saturn is the largest planet of the solar system", "Jupiter"]
    grades = pairlens.grade(answers, [reference] * 2, questions=[question] * 2)
    assert grades.correct.tolist() == [False, True]


def test_a_blank_answer_is_wrong_and_no_answers_are_no_error():
    grades = pairlens.grade(["", " "], ["Oslo", ""], questions=[None, np.nan])
    assert grades.probability.tolist() == [0, 0]
    assert not grades.correct.any()
    assert len(pairlens.grade([], [])) == 0


def test_a_threshold_decides(quiz):
    grades = graded(quiz, threshold=0.97)
    assert (grades.correct == (grades.probability >= 0.97)).all()
    assert grades.correct.sum() < quiz.label.sum()


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("Oslo", ["Oslo"]), {}, "must be a list"),
        ((["Oslo"], ["Oslo", "Christiania"]), {}, "Put those of one answer in a list"),
        ((["Oslo"], [[]]), {}, "has no reference"),
        (([None], ["Oslo"]), {}, "Row 0 of answers"),
        ((["Oslo"], ["Oslo"]), {"questions": "Where?"}, "questions must be a list"),
        ((["Oslo"], ["Oslo"]), {"model": "similarity"}, "gives scores"),
        ((["Oslo"], ["Oslo"]), {"model": "entailment"}, "has 3 classes"),
    ],
)
def test_a_mistake_is_named(arguments, options, message):
    with pytest.raises(PairlensError, match=message):
        pairlens.grade(*arguments, **options)


def test_a_grader_of_ones_own_is_saved_and_knows_which_class_is_right(quiz, tmp_path):
    X = list(zip(quiz.references, quiz.answer, quiz.question, strict=True)) * 3
    y = np.where(quiz.label, "correct", "wrong").tolist() * 3  # the right one is the first class
    model = pairlens.PairClassifier("grading", members=["forest"]).fit(X, y)
    pairlens.save(model, tmp_path / "own")
    grades = graded(quiz, model=tmp_path / "own")
    assert grades.correct.tolist() == (quiz.label == 1).tolist()
    np.testing.assert_allclose(grades.probability, graded(quiz, model=model).probability)


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("spelt", [json.dumps, repr, lambda own: str(np.array(own))])
def test_a_file_gives_the_same_however_its_lists_are_spelt(quiz, tmp_path, spelt):
    quiz.assign(references=quiz.references.map(spelt)).to_csv(tmp_path / "in.csv", index=False)
    assert pairlens.grade_file(tmp_path / "in.csv", tmp_path / "out.csv") == len(quiz)
    rows, grades = read(tmp_path / "out.csv"), graded(quiz)
    assert [*rows[0]] == [*quiz.columns, "correct", "p_correct", "best_reference", "flags"]
    assert [row["best_reference"] for row in rows] == grades.reference
    found = [float(row["p_correct"]) for row in rows]
    np.testing.assert_allclose(found, grades.probability, atol=1e-6)
    assert graded(pd.read_csv(tmp_path / "in.csv")).reference == grades.reference


def test_a_broken_list_names_its_line(tmp_path):
    (tmp_path / "in.csv").write_text('references,answer\nOslo,Oslo\n"[""Rome"", ",Rome\n')
    with pytest.raises(PairlensError, match=r"in\.csv, line 3.*is not a list"):
        pairlens.grade_file(tmp_path / "in.csv", tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()


def test_references_that_are_joined_in_one_string_are_refused(tmp_path):
    (tmp_path / "in.csv").write_text("references,answer\nRome,Rome\nOslo|Bergen,Oslo\n")
    with pytest.raises(PairlensError, match=r"line 3.*as a list"):
        pairlens.grade_file(tmp_path / "in.csv", tmp_path / "out.csv")


@pytest.mark.parametrize(
    ("row", "message"),
    [("Oslo,", "a blank answer"), (",Oslo", "no reference")],
)
def test_a_doubtful_row_is_graded_with_a_warning(tmp_path, row, message):
    (tmp_path / "in.csv").write_text(f"references,answer\nRome,Rome\n{row}\n")
    with pytest.warns(PairlensWarning, match=message):
        assert pairlens.grade_file(tmp_path / "in.csv", tmp_path / "out.csv") == 2
