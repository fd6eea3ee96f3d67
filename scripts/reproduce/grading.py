"""How often the graders agree with people, on questions that they have not learnt from."""

import re
import zlib
from collections.abc import Sequence

import numpy as np
from sklearn.metrics import f1_score

import pairlens
from scripts.building.build_answer import grades, labels, trivia_grader
from scripts.corpora.datasets import Graded, graded, graded_mohler
from scripts.reproduce.figures import Table, figure


def is_development(row: Graded) -> bool:
    """The third of `nq` on which the features and settings were chosen."""
    return zlib.crc32(row.question.encode()) % 3 == 0


def _contains(row: Graded) -> bool:
    """Whether the answer holds a reference's words, apart from case, marks and articles."""

    def plain(text: str) -> str:
        return " ".join(x for x in re.findall(r"\w+", text.lower()) if x not in ("a", "an", "the"))

    return any(own in plain(row.answer) for own in map(plain, row.references) if own)


def _group(row: Graded) -> str:
    """Different questions of Beetle share a wording."""
    return f"{row.question} {row.references[0]}"


def _accuracy(correct: np.ndarray, rows: Sequence[Graded]) -> str:
    return figure(correct, labels(rows), groups=list(map(_group, rows)))


def grading_facts() -> Table:
    """The shipped recipe, trained on EVOUNA's `trivia`, on its `nq`."""
    rows = graded("evouna", "nq")
    correct, contains = grades(trivia_grader(), rows).correct, np.array([*map(_contains, rows)])
    seen = np.array([*map(is_development, rows)])
    table = [["Answers of `nq`", "Rows", "Trained on `trivia`", "Contains a reference"]]
    for title, kept in (("All", seen | ~seen), ("Development", seen), ("Held out", ~seen)):
        own = [rows[number] for number in np.flatnonzero(kept)]
        table.append(
            [title, f"{len(own):,}", *(_accuracy(x[kept], own) for x in (correct, contains))]
        )
    held = [row for row in rows if not is_development(row)]
    unasked = grades(trivia_grader(), [row._replace(question="") for row in held]).correct
    _, count, _, baseline = table[-1]
    return [*table, ["Held out, without the questions", count, _accuracy(unasked, held), baseline]]


def grading_students() -> Table:
    """The shipped model, and a default one trained on the set's own training split."""
    table = [["Set", "Grader", "Accuracy", "Macro F1"]]
    for title in ("SciEntsBank", "Beetle", "Mohler"):
        models: dict[str, object] = {"`answer`": "answer"}
        if title == "Mohler":
            rows = graded_mohler()
        else:
            train, rows = (graded(title.lower(), x) for x in ("train", "test-unseen-questions"))
            models["Trained on its training split"] = pairlens.PairClassifier("grading").fit(
                [row[:3] for row in train], labels(train), groups=list(map(_group, train))
            )
        found = {name: grades(model, rows).correct for name, model in models.items()}
        found["Always the commoner grade"] = np.full(len(rows), labels(rows).mean() > 0.5)
        for name, correct in found.items():
            f1 = f1_score(labels(rows), correct, average="macro")
            table.append([title, name, _accuracy(correct, rows), f"{f1:.3f}"])
    return table


TABLES = (grading_facts, grading_students)
