"""Turn the options that `train` and `ablate` share into an estimator."""

from typing import Any

from pairlens._cli.options import (
    Extraction,
    Learning,
)
from pairlens._runtime.errors import InputError


def classifies(y: Any, learning: Learning) -> bool:
    from pairlens.pipelines._labelled_files import guess_task

    task = learning.task or guess_task(y)
    if task not in ("regress", "classify"):
        raise InputError(f"--task must be regress or classify, not {task!r}.")
    return task == "classify"


def prior_files(learning: Learning) -> list[str]:
    from pairlens._models.loading import as_model

    return [learning.prior, *as_model(learning.prior).vector_files()] if learning.prior else []


def reads_answers(features: str, learning: Learning) -> bool:
    from pairlens._models.loading import as_model
    from pairlens.features._extractor import Extractor
    from pairlens.features._registry import select

    if features != "precomputed" and Extractor(select(features)).reads_answers:
        return True
    return bool(learning.prior and as_model(learning.prior).reads_answers)


def make_estimator(
    rows: Any,
    features: str,
    fields: str | None,
    jobs: int | None,
    learning: Learning,
    extraction: Extraction,
) -> Any:
    import numpy as np

    from pairlens._models.references import right_class
    from pairlens.pipelines._estimators import PairClassifier, SimilarityRegressor

    kind = PairClassifier if classifies(rows.y, learning) else SimilarityRegressor
    rules = None
    if rows.are_answers:
        features, classes = "grading" if features == "full" else features, np.unique(rows.y)
        if (right := right_class(classes)) is not None:
            rules = {"blank": classes.tolist()[1 - right]}
    settings = learning.keywords() | extraction.keywords()
    return kind(features, fields=fields, rules=rules, n_jobs=jobs, **settings)
