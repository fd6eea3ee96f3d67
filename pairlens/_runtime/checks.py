"""The limits on texts, and checks of arguments and of the arrays that compiled code reads."""

from numbers import Integral
from typing import Any

import numpy as np

from pairlens._runtime.errors import InputError

MOST_CHARACTERS = 30_000
MOST_TOKENS = 5_000
LARGEST_SCORE = 1e30
FEWEST_TEXTS_OF_A_WORD = 5  # distinct training texts; a model keeps no trace of a rarer word


def as_count(name: str, value: Any, least: int = 1, most: int | None = None) -> int:
    """`value`, if it is a whole number within the bounds."""
    if isinstance(value, Integral) and least <= int(value) <= (most or int(value)):
        return int(value)
    bounds = f"from {least} to {most:,}" if most else f"of {least} or more"
    raise InputError(f"{name} must be a whole number {bounds}, not {value!r}.")


def require(condition: bool | np.bool_, problem: str) -> None:
    """Raise ValueError with `problem` unless the condition holds."""
    if not condition:
        raise ValueError(problem)


def require_array(array: object, dtype: type, shape: tuple[int | None, ...], name: str) -> None:
    """`array` must have this type and shape, None being any size, and be finite."""
    fits = (
        isinstance(array, np.ndarray)
        and array.dtype == dtype
        and array.flags.c_contiguous
        and array.ndim == len(shape)
        and all(wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True))
    )
    require(fits, f"{name} has the wrong type or shape")
    # Weights this large come from no training, and their products would overflow.
    largest = 1e39 if dtype is np.float64 else np.inf
    require((np.abs(array) < largest).all(), f"{name} is not finite")  # type: ignore[call-overload]
