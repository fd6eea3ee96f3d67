"""Set one model's predictions beside the labels, and choose the metrics that suit both."""

import re
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from pairlens.ensemble.labels import answer, as_scores, class_numbers, spelling
from pairlens.errors import InputError, InputTypeError
from pairlens.pipelines.evaluation import metrics
from pairlens.pipelines.evaluation.metrics import Metric
from pairlens.pipelines.models.loading import as_predictor, is_ours
from pairlens.pipelines.models.signature import name_features, name_recipe

_DENIAL = re.compile(r"(?:not?|non)[ _-](?P<any>.+)|(?:not|non|un|dis|ir|in|mis)(?P<stem>.+)")
_NEGATIVES = ("different", "negative", "incorrect", "wrong", "other")


@dataclass(frozen=True)
class Predictions:
    """What a model said of each row."""

    values: np.ndarray  # scores or labels
    classes: np.ndarray | None
    confidence: np.ndarray | None  # (rows, classes); a higher value makes a class likelier
    settings: dict[str, Any]  # for the signature


def predictions_of(model: Any, X: Any, n_jobs: int | None) -> Predictions:
    """`model` is one of ours, or any fitted scikit-learn estimator or pipeline."""
    if is_ours(model):
        predictor = as_predictor(model)
        outputs = predictor.outputs(X, n_jobs or getattr(model, "n_jobs", None))
        settings = {
            "features": name_features(predictor.extractor, predictor.feature_names),
            "recipe": name_recipe(
                predictor.settings, [m.name for m in predictor.ensemble.members], predictor.prior
            ),
            "seed": predictor.settings["random_state"],
        }
        confidence = None if predictor.classes is None else outputs
        return Predictions(predictor.decide(outputs), predictor.classes, confidence, settings)
    if isinstance(model, type) or not hasattr(model, "predict"):
        raise InputTypeError(f"The model must be fitted, a path or a name; not {model!r:.40}.")
    classes, confidence = getattr(model, "classes_", None), None
    if hasattr(model, "predict_proba"):
        confidence = model.predict_proba(X)
    elif classes is not None and len(classes) == 2 and hasattr(model, "decision_function"):
        confidence = np.outer(model.decision_function(X), [-1, 1])
    return Predictions(
        np.ravel(model.predict(X)), classes, confidence, {"model": type(model).__name__}
    )


@dataclass(frozen=True)
class Judged:
    """Labels and predictions as numbers: scores, or places in `classes`."""

    true: np.ndarray | None  # None for a scoring model against words
    predicted: np.ndarray
    classes: list[Any] | None
    positive: Any  # the label that means yes, if the labels are yes and no
    is_positive: np.ndarray | None
    strength: np.ndarray | None  # how much the model leans to yes
    badness: np.ndarray  # above 0 for an error, and highest for the worst

    def take(self, rows: np.ndarray) -> Self:
        """Only these rows."""
        parts: Any = {k: v[rows] if isinstance(v, np.ndarray) else v for k, v in vars(self).items()}
        return type(self)(**parts)

    def metrics(self) -> dict[str, Metric]:
        """Those that suit this model and these labels."""
        found = {}
        if self.true is not None:
            names = ("accuracy", "f1_macro") if self.classes else ("pearson", "spearman", "rmse")
            found = {name: getattr(metrics, name)(self.true, self.predicted) for name in names}
            if self.classes and len(self.classes) == 2:
                found["f1"] = metrics.f1(
                    self.true, self.predicted, self.classes.index(self.positive)
                )
        if self.is_positive is not None and self.strength is not None:
            found["roc_auc"] = metrics.roc_auc(self.is_positive, self.strength)
            found["average_precision"] = metrics.average_precision(self.is_positive, self.strength)
        return found


def _positive_place(labels: list[Any], positive: Any) -> int:
    places = [place for place, label in enumerate(labels) if spelling(label) == spelling(positive)]
    if not places and answer(positive) is not None:
        places = [place for place, label in enumerate(labels) if answer(label) == answer(positive)]
    if not places or len(labels) > 2:
        raise InputError(
            f"The positive label {positive!r} must be one of two labels: {labels[:5]}."
        )
    return places[0]


def _denies(label: str, other: str) -> bool:
    """As "not duplicate" does, or "unrelated" beside "related". "unchanged" need not mean no."""
    label, other = label.casefold(), other.casefold()
    denial = _DENIAL.fullmatch(label)
    alike = other.startswith(("similar", "related", "relevant", "dup", "match", "equi", "para"))
    return label in _NEGATIVES or bool(
        denial and (denial["any"] or (alike and denial["stem"] == other))
    )


def yes_label(labels: np.ndarray, positive: Any) -> Any:
    """The label that a high score stands for, or None if the labels are not yes and no."""
    distinct = np.unique(labels).tolist()
    if positive is not None:
        return distinct[_positive_place(distinct, positive)]
    if len(distinct) != 2:
        return None
    if {answer(label) for label in distinct} == {False, True}:
        return max(distinct, key=lambda label: bool(answer(label)))
    if labels.dtype.kind != "U":
        return None
    affirmative = [x for x, y in (distinct, distinct[::-1]) if not _denies(x, y)]
    if len(affirmative) != 1:
        raise InputError(f"Which of {distinct} means yes? Say so with --positive, or positive=.")
    return affirmative[0]


def judge(predictions: Predictions, labels: np.ndarray, positive: Any) -> Judged:
    """`positive` is the label that means yes; by default it is worked out."""
    if predictions.classes is None:
        return _judge_scores(predictions.values.astype(float), labels, positive)
    classes, confidence = predictions.classes.tolist(), predictions.confidence
    true = class_numbers(labels, predictions.classes)
    predicted = class_numbers(predictions.values, predictions.classes)
    badness = (true != predicted) * 1.0
    if confidence is not None:
        rows = np.arange(len(true))
        badness *= 1 + np.abs(confidence[rows, predicted] - confidence[rows, true])
    if len(classes) != 2 and positive is None:
        return Judged(true, predicted, classes, None, None, None, badness)
    yes = 1 if positive is None else _positive_place(classes, positive)
    strength = None if confidence is None else confidence[:, yes]
    return Judged(true, predicted, classes, classes[yes], true == yes, strength, badness)


def _judge_scores(scores: np.ndarray, labels: np.ndarray, positive: Any) -> Judged:
    yes = yes_label(labels, positive)
    if yes is None:
        if labels.dtype.kind == "U":
            raise InputError(
                f"The model gives scores, but the labels are {np.unique(labels).tolist()[:5]}. "
                "It needs scores, or both yes and no. For classes, choose a classifier."
            )
        true = as_scores(labels, len(labels))
        return Judged(true, scores, None, None, None, None, np.abs(true - scores))
    is_yes = labels == yes
    badness = np.where(is_yes, scores.max() - scores, scores - scores.min())
    numbers = None if labels.dtype.kind == "U" else labels.astype(float)
    return Judged(numbers, scores, None, yes, is_yes, scores, badness)
