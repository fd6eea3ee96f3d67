"""Train the shipped model `answer`, from data whose licence allows it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from random import Random
from typing import Any

import numpy as np

import pairlens
from pairlens._lexicon.tables import DATA
from pairlens._models.references import SHORTLIST
from pairlens.features._answers.rows import Answer
from pairlens.features._registry import FAMILIES
from scripts.building.training_data.made_answers import made_answers
from scripts.corpora.datasets import Graded, free_stsb, graded, graded_mohler

# The trees may only raise the probability as one of these rises, or only lower it. That keeps them
# from learning the accidents of one data set.
_RAISING = """
    reference_contained reference_spelt reference_same reference_alike reference_near
    reference_upheld reference_whole reference_whole_upheld reference_best reference_worst
    reference_rarest reference_first reference_last reference_found answer_alike answer_near
    answer_cosine answer_sentence answer_mention answer_verdict value_closeness answer_ruling
""".split()  # noqa: SIM905
_LOWERING = """
    reference_missing reference_cut reference_opposed answer_names_before answer_choices_before
    answer_other_name answer_other_word answer_denies answer_rejects answer_alternatives
    answer_series answer_refuses value_missing value_replaced reference_items_missing answer_outdone
    reference_name_missing answer_change copy_change answer_displaces
""".split()  # noqa: SIM905


def _restatements() -> list[Graded]:
    """STS-B's pairs that are clearly alike or unlike, as answers in other words."""
    rows = zip(*free_stsb(), strict=True)
    return [Graded([a], b, "", int(y > 3)) for (a, b), y in rows if not 2.4 <= y <= 3.4]


def _against_other_references(rows: Sequence[Graded]) -> list[Graded]:
    """A model learns from a row's likeliest reference, but a wrong answer must fail them all."""
    return [
        row._replace(references=[reference])
        for row in rows
        if not row.label
        for reference in Answer.of(*row[:3]).references[1:SHORTLIST]
    ]


def weighted_rows(
    trivia: Sequence[Graded], nq: Sequence[Graded], long: Sequence[Graded]
) -> list[tuple[Sequence[Graded], float]]:
    """The parts of the training data, each with the weight of its rows."""
    short, random = [*trivia, *nq], Random(0)
    unasked = [row._replace(question="") for row in short[::3]]
    # The trivia questions list every alias of their answers. Users seldom give more than one.
    one_alias = [
        row._replace(references=[random.choice(row.references)])
        for row in trivia[1::2]
        if row.references[1:]
    ]
    made = made_answers(short, long)
    parts = [(short, 1.0), (unasked, 0.5), (one_alias, 0.15), (made, 0.35 * len(short) / len(made))]
    if long:
        # Their graders called a partly right explanation wrong, and passed only two in five. Most
        # teachers are kinder, so a right one counts for more than a wrong one.
        explained = [*long, *(row._replace(question="") for row in long[::3])]
        parts.append(([row for row in explained if row.label], 0.5))
        parts.append(([row for row in explained if not row.label], 0.2))
        parts += [(_against_other_references(long), 0.1), (_restatements(), 0.3)]
    return parts


def trained(
    trivia: Sequence[Graded], nq: Sequence[Graded] = (), long: Sequence[Graded] = ()
) -> pairlens.PairClassifier:
    """A grader, from rows with short references, and from `long` ones that have sentences."""
    parts = weighted_rows(trivia, nq, long)
    rows = [row for own, _ in parts for row in own]
    # From `reference_verbs`, the trees would learn to recognise single questions.
    names = [x.name for x in FAMILIES["answer"].columns if x.name != "reference_verbs"]
    trees = {
        "monotone_constraints": tuple((x in _RAISING) - (x in _LOWERING) for x in names),
        "n_estimators": 400,
        "learning_rate": 0.05,
    }
    model = pairlens.PairClassifier(
        names,
        members=["xgboost"],  # an SVM beside it did no better on development data
        member_params={f"xgboost__{name}": value for name, value in trees.items()},
        rules={"identical": 1, "blank": 0},
    )
    return model.fit(
        [row[:3] for row in rows],
        [row.label for row in rows],
        sample_weight=np.concatenate([np.full(len(own), weight) for own, weight in parts]),
        groups=[row.question or row.references[0] for row in rows],
    )


def grades(model: Any, rows: Sequence[Graded]) -> pairlens.Grades:
    references, answers, questions, _ = zip(*rows, strict=True)
    return pairlens.grade(answers, references, questions=questions, model=model)


def labels(rows: Sequence[Graded]) -> np.ndarray:
    return np.array([row.label for row in rows], bool)


@cache
def trivia_grader() -> pairlens.PairClassifier:
    """The shipped model has learnt from `nq`, so this one stands in for it there."""
    return trained(graded("evouna", "trivia"))


def _figures(model: Any) -> dict[str, float]:
    tests = {
        "EVOUNA's nq, by the same recipe trained on trivia alone": (
            trivia_grader(),
            graded("evouna", "nq"),
        ),
        "SciEntsBank, unseen questions": (model, graded("scientsbank", "test-unseen-questions")),
        "Beetle, unseen questions": (model, graded("beetle", "test-unseen-questions")),
        "Mohler's answers on computer science, right from 4 of 5": (model, graded_mohler()),
    }
    return {
        f"{title}, accuracy": round(float(np.mean(grades(own, rows).correct == labels(rows))), 3)
        for title, (own, rows) in tests.items()
    }


def main() -> None:
    trivia, nq = graded("evouna", "trivia"), graded("evouna", "nq")
    long = graded("scientsbank", "train") + graded("beetle", "train")
    model = trained(trivia, nq, long)._fitted
    card = {
        "data": [
            f"{len(trivia + nq):,} answers of question-answering systems from EVOUNA (Wang et al. "
            "2023), judged by people.",
            f"{len(long):,} students' answers from the training splits of SciEntsBank and Beetle "
            "(Dzikovska et al. 2013), judged by people. A third of all the rows are used again "
            "without their questions.",
            f"{len(_restatements()):,} pairs of the STS Benchmark's training split (Cer et al. "
            "2017), as right from a score above 3.4 and wrong below 2.4.",
            "The other pairs are made from those, and from sentences of the sources in NOTICE, and "
            "labelled by rule: denied, offered among alternatives, mentioned in passing, echoing "
            "the question, misspelt; names, dates, amounts, formulas, roles and opposites changed.",
        ],
        "fails_on": [
            "A right answer in other words, or one that takes knowledge to see as right.",
            "An answer of several sentences that mentions the reference in passing and settles on "
            "something else, without saying so.",
            "A part of a name, which may pass for the whole: 'York' for 'New York City'.",
            "Explanations of a sentence or more, of which it misjudges about three in ten. It "
            "passes many that are only partly right.",
            "Matrices, sums, integrals and proofs; code; and text that is not English.",
        ],
        "licence": "CC BY-SA 4.0; see NOTICE",
        "figures": _figures(model),
    }
    pairlens.save(replace(model, card=model.card | card), DATA / "answer.pairlens")


if __name__ == "__main__":
    main()
