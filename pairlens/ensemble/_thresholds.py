"""Choose the probability from which a classifier says yes."""

import math
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
from scipy.special import betaincinv

from pairlens._runtime.errors import InputError
from pairlens.ensemble._class_names import yes_label
from pairlens.ensemble._labels import Labels
from pairlens.ensemble._metrics import cut_offs

#: The chance that one precision is below its lower bound, which so starts its 95% interval. The
#: best of many thresholds is below its own more often: at worst about one time in ten.
RISK = 0.025
_MOST_NEEDED = 100_000  # pairs; a need for more is out of reach


def check_precision(least: Any, n_classes: int) -> None:
    """Refuse a `min_precision` that cannot be used."""
    if least is None:
        return
    if not isinstance(least, Real) or not 0 < float(least) < 1:
        raise InputError(
            f"The least precision must be a fraction below 1, such as 0.95, not {least!r}."
        )
    if n_classes != 2:
        raise InputError(f"A least precision needs two classes, but there are {n_classes}.")


def lower_bound(right: Any, total: Any) -> np.ndarray:
    """The exact bound (Clopper and Pearson) of a share, from `right` of `total` random draws.

    >>> lower_bound([36, 0], [36, 5]).round(3).tolist()  # 0.025 ** (1 / 36), and nothing
    [0.903, 0.0]
    """
    right, total = np.asarray(right, float), np.asarray(total, float)
    return np.where(right > 0, betaincinv(np.maximum(right, 1e-9), total - right + 1, RISK), 0.0)


def sample_needed(right: np.ndarray, total: np.ndarray, least: float) -> np.ndarray:
    """For each sample, the size at which its bound would reach `least`; or infinity.

    The share of right pairs is taken to go on as it began. Half an error is added, since a short
    run without any is mostly luck.
    """
    share = right / (total + 0.5)
    # The bound rises with the size, so bisection finds the least size that is enough.
    low, high = np.ones(len(share)), np.full(len(share), float(_MOST_NEEDED))
    for _ in range(12):
        middle = np.sqrt(low * high)
        is_enough = lower_bound(share * middle, middle) >= least
        low, high = np.where(is_enough, low, middle), np.where(is_enough, middle, high)
    return np.where(high < _MOST_NEEDED, high, np.inf)


def more_labels(more: float, n_labels: int) -> str:
    """The remedy, if `more` labels would support a precision. It is infinite if none would."""
    if math.isinf(more):
        return (
            f"train a better model, with about {n_labels:,} more labels: "
            "this one is wrong too often even where it is surest"
        )
    return f"add about {10 * math.ceil(more / 10):,} more labels"


def refusal(least: float, supported: float, n_labels: int, remedy: str) -> str:
    """Why a precision is not promised, and what to do."""
    start = f"A precision of {least:g} cannot be reached with these {n_labels:,} labels."
    if supported < 0.01:
        return f"{start} They support none so far, so {remedy}."
    rounded = math.floor(100 * supported) / 100
    return f"{start} Allowing for luck, they support {rounded}. Ask for that, or {remedy}."


def threshold_for_precision(
    true: np.ndarray, probabilities: np.ndarray, least: float
) -> tuple[float, dict[str, float]]:
    """The threshold with the best recall whose precision is surely `least`, and its figures.

    The precision on these very rows would not do: the threshold that just reaches it has had luck.
    """
    thresholds, precision, recall, _ = cut_offs(true, probabilities)
    found = len(true) - np.searchsorted(np.sort(probabilities), thresholds)
    right = np.rint(precision * found)
    bounds = lower_bound(right, found)
    if bounds.max() < least:
        growth = (sample_needed(right, found, least) / found).min()
        remedy = more_labels(max((growth - 1) * len(true), 1), len(true))
        raise InputError(refusal(least, bounds.max(), len(true), remedy))
    best = np.argmax(np.where(bounds >= least, recall, -1))
    figures = {
        "precision": precision[best],
        "least_precision": bounds[best],
        "recall": recall[best],
        "recall_at_0.5": (probabilities >= 0.5)[true == 1].mean(),
    }
    return float(thresholds[best]), {name: round(float(x), 4) for name, x in figures.items()}


def threshold_for_f1(
    true: np.ndarray, probabilities: np.ndarray, weights: np.ndarray | None
) -> tuple[float, dict[str, float]]:
    """The middle one of the thresholds with nearly the best F1. The very best is mostly luck."""
    thresholds, precision, recall, f1 = cut_offs(true, probabilities, weights)
    good = np.flatnonzero(f1 >= f1.max() - 0.005)
    best = good[len(good) // 2]
    usual = (probabilities >= 0.5)[true == 1].mean()
    figures = {"precision": precision[best], "recall": recall[best], "f1": f1[best]}
    halfway = thresholds[best : best + 2].mean()  # to the next probability below
    return float(halfway), {
        k: round(float(x), 4) for k, x in (figures | {"recall_at_0.5": usual}).items()
    }


def _first_means_yes(classes: np.ndarray) -> bool:
    """As "duplicate" plainly does beside "not duplicate"."""
    with suppress(InputError):
        return yes_label(classes, None) == classes.item(0)
    return False


def matching_rows(labels: Labels) -> np.ndarray:
    """Which rows say yes, or score in the top fifth of the range. Of three classes, none does."""
    target = labels.target
    if labels.classes is None:
        says_yes = target >= target.max() - np.ptp(target) / 5
    elif len(labels.classes) == 2:
        says_yes = target == (0 if _first_means_yes(labels.classes) else 1)
    else:
        says_yes = np.zeros(len(target), bool)
    return says_yes & np.isin(np.arange(len(target)), labels.used)


def choose_threshold(
    classes: np.ndarray,
    target: np.ndarray,
    probabilities: np.ndarray,
    weights: np.ndarray | None,
    least: float | None,
) -> tuple[float, dict[str, Any]]:
    """The threshold for class 1: for the precision `least`, or else for F1. And its figures.

    They are those of class 1, unless the other plainly means yes.
    """
    guards_first = _first_means_yes(classes)
    if guards_first:
        target, probabilities = 1 - target, 1 - probabilities
    if least is None:
        own, figures = threshold_for_f1(target, probabilities, weights)
    else:
        own, figures = threshold_for_precision(target, probabilities, least)
    described = {"class": classes.item(0 if guards_first else 1), "threshold": own, **figures}
    return min(1.0, 1 - own + 1e-12) if guards_first else own, described
