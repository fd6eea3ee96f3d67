"""What a model or an outside system said of each row, and on which scale."""

import os
from dataclasses import dataclass
from typing import Any

import numpy as np

from pairlens._models.foreign import Foreign
from pairlens._models.model import Model
from pairlens._models.signature import digest
from pairlens._runtime.errors import InputError
from pairlens.ensemble._class_names import answer, spelling
from pairlens.ensemble._labels import as_column

_SLACK = 0.1  # the share of a scale's width by which its ends may differ


@dataclass(frozen=True)
class Predictions:
    """One system's."""

    name: str
    values: np.ndarray  # scores or labels
    classes: np.ndarray | None
    confidence: np.ndarray | None  # (rows, classes); a higher value makes a class likelier
    scale: tuple[float, float] | None  # the range of scores, if the model states it
    settings: dict[str, Any]  # for the signature

    def shares_scale(self, other: "Predictions") -> bool:
        """Whether both give scores, and state the same range for them."""
        if self.scale is None or other.scale is None:
            return False
        slack = _SLACK * (self.scale[1] - self.scale[0])
        return bool(np.allclose(self.scale, other.scale, rtol=0, atol=slack))

    def suits_scale_of(self, labels: np.ndarray) -> bool:
        """Whether these are scores on the labels' scale, as far as that can be told."""
        if self.classes is not None:
            return False
        if self.scale is not None:
            (low, high), width = self.scale, self.scale[1] - self.scale[0]
            is_inside = (
                low - _SLACK * width <= labels.min() <= labels.max() <= high + _SLACK * width
            )
            return bool(is_inside and labels.max() > low + width / 4)
        # A weak model's scores vary less than the labels, but their mean is still the labels'.
        is_centred = abs(self.values.mean() - labels.mean()) <= 0.75 * labels.std()
        return bool(is_centred and self.values.std() <= 2 * labels.std())


@dataclass(frozen=True)
class Outside:
    """The scores or labels that a system other than a model has given."""

    values: Any
    name: str


def as_outside(given: Any) -> Outside | None:
    """None if `given` stands for a model, and is not a column of predictions."""
    if isinstance(given, Outside):
        return given
    is_model = isinstance(given, str | bytes | os.PathLike | Model) or hasattr(given, "get_params")
    if is_model or hasattr(given, "predict") or not np.iterable(given):
        return None
    name = getattr(given, "name", None)  # of a pandas or Polars column
    return Outside(given, name if name and isinstance(name, str) else "the outside system")


def outside_predictions(outside: Outside, labels: np.ndarray, has_threshold: bool) -> Predictions:
    """Numbers are scores, unless they are just 0 and 1, for labels that say yes or no."""
    values = as_column(outside.values, len(labels), f"the column of {outside.name}")
    if values.dtype.kind not in "biufU" or (values.dtype.kind == "f" and np.isinf(values).any()):
        raise InputError(f"The predictions of {outside.name} must be finite scores, or labels.")
    settings = {"model": f"outside-{digest(values)}"}
    known = np.unique(labels)
    given = np.unique(values).tolist()
    are_both_answers = len(known) == 2 and None not in map(answer, [*known.tolist(), *given])
    if values.dtype.kind in "iuf" and (has_threshold or not are_both_answers):
        return Predictions(outside.name, values.astype(float), None, None, None, settings)
    # A class that only the system names is still a class, in which it is always wrong.
    spelt = set(map(spelling, known.tolist()))
    extra = [] if are_both_answers else [own for own in given if spelling(own) not in spelt]
    if len(extra) == len(given):
        raise InputError(
            f"{outside.name} gives {given[:5]}, but the labels are {known.tolist()[:5]}. "
            "Give scores, or name the classes alike."
        )
    classes = np.array([*known.tolist(), *extra], object) if extra else known
    return Predictions(outside.name, values, classes, None, None, settings)


def predictions_of(
    given: Any, model: Model, X: Any, threshold: float | None, n_jobs: int | None
) -> Predictions:
    """`model` is what `given` stands for. A classifier decides at `threshold`, if there is one."""
    if model.classes is not None:
        model = model.at_threshold(threshold)
    outputs = model.outputs(X, n_jobs or getattr(given, "n_jobs", None))
    confidence = None if model.classes is None else outputs
    if isinstance(model, Foreign) and not model.has_probabilities:
        confidence = None
        if model.n_classes == 2 and hasattr(given, "decision_function"):
            confidence = np.outer(given.decision_function(model.given(X)), [-1, 1])
    has_scale = model.classes is None and np.isfinite(model.label_range).all()
    return Predictions(
        model.name,
        model.decide(outputs, X),
        model.classes,
        confidence,
        model.label_range if has_scale else None,
        model.signature(),
    )
