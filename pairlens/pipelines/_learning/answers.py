"""Answers, and how an oracle is asked for them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager, suppress
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from pairlens._io.cells import as_number, as_text, tidy
from pairlens._runtime.errors import InputError, InputTypeError

Oracle = Callable[[Any], Iterable[Any]]
BATCH = 10  # rows for one call of an oracle


class Answer(IntEnum):
    """Only NO and YES are labels. An OPEN pair has been put to someone, and an UNASKED one not."""

    NO = 0
    YES = 1
    UNSURE = -1
    OPEN = -2
    UNASKED = -3


class Questions(NamedTuple):
    """Pairs to ask about, by their ids."""

    ids: list[str]
    at_random: bool


_SPELLINGS = {
    **dict.fromkeys(("yes", "y", "true", "same", "match", "duplicate"), Answer.YES),
    **dict.fromkeys(("no", "n", "false", "different"), Answer.NO),
    **dict.fromkeys(("unsure", "not sure", "u", "?", "maybe", "skip", "n/a", "-"), Answer.UNSURE),
    "": Answer.OPEN,
}


def read_answer(cell: Any) -> Answer | None:
    """What a cell says, or None if that is not plain.

    >>> [read_answer(cell).name for cell in ("Yes ", "0,0", True, "?", "")]
    ['YES', 'NO', 'YES', 'UNSURE', 'OPEN']
    """
    if (number := as_number(cell)) in (0, 1):
        return Answer(int(number or 0))
    return _SPELLINGS.get(tidy(as_text(cell)).casefold().rstrip("."))


def rereadable(X: Any) -> Any:
    """`X` as it is, if its rows can be picked out; or else as a list."""
    is_stream = isinstance(X, Iterable) and not hasattr(X, "__getitem__")
    return list(X) if is_stream and not isinstance(X, Set) else X


def count_rows(X: Any) -> int:
    if isinstance(X, Mapping) and all(hasattr(column, "__len__") for column in X.values()):
        return min(map(len, X.values()), default=0)
    if isinstance(X, str | bytes | Set | Mapping) or not hasattr(X, "__len__"):
        raise InputTypeError(f"X must be a list, an array or a table of pairs, not {X!r:.40}.")
    return len(X)


def take_rows(X: Any, rows: Sequence[int]) -> Any:
    """Some rows of `X`, in its own kind of container. A pandas table keeps its index."""
    rows = list(map(int, rows))
    if isinstance(X, Mapping):
        return {name: take_rows(column, rows) for name, column in X.items()}
    if hasattr(X, "iloc"):
        return X.iloc[rows]
    if isinstance(X, np.ndarray) or hasattr(X, "to_arrow"):  # or Polars
        return X[rows]
    if hasattr(X, "take"):  # Arrow
        return X.take(rows)
    return (tuple if isinstance(X, tuple) else list)(X[row] for row in rows)


def check_oracle(oracle: Any) -> None:
    if not callable(oracle):
        raise InputTypeError(
            f"oracle must be a function from some rows of X to their answers, not {oracle!r:.40}."
        )


def _as_answer(given: Any) -> Answer:
    given = given.item() if isinstance(given, np.generic) else given
    if given is None or (not isinstance(given, str) and str(given) in ("nan", "<NA>")):
        return Answer.UNSURE
    answer = read_answer(given)
    if answer is None or answer == Answer.OPEN:
        raise InputError(f"The oracle answered {given!r:.40}. It must give True, False or None.")
    return answer


def ask(oracle: Oracle, X: Any, rows: Sequence[int]) -> Iterator[list[Answer]]:
    """The oracle's answers for these rows of `X`, in order, as soon as it has given them.

    A list comes whole. The answers of a generator come one by one.
    """
    given = oracle(take_rows(X, rows))
    wanted = f"It must give one answer for each of the {len(rows)} rows that it is shown"
    if isinstance(given, str | bytes | Mapping | Set) or not np.iterable(given):
        raise InputTypeError(f"The oracle gave {given!r:.40}. {wanted}.")
    if not isinstance(given, Iterator):
        answers = list(given.to_pylist() if hasattr(given, "to_pylist") else given)
        if len(answers) != len(rows):
            raise InputError(f"The oracle gave {len(answers)} answers. {wanted}.")
        read: list[Answer] = []
        try:
            read.extend(map(_as_answer, answers))
        except InputError:
            yield read  # the answers before an unclear one are kept
            raise
        yield read
        return
    count = 0
    for count, answer in enumerate(given, 1):
        if count > len(rows):
            raise InputError(f"The oracle gave too many answers. {wanted}.")
        yield [_as_answer(answer)]
    if count < len(rows):
        raise InputError(f"The oracle gave {count} answers. {wanted}.")


@contextmanager
def keeping(labels: Callable[[], Any]) -> Iterator[None]:
    """Whatever stops the work, even Ctrl-C, carries the answers so far as its `.labels`."""
    try:
        yield
    except BaseException as error:
        with suppress(AttributeError):  # a class of the user's may forbid new attributes
            if not hasattr(error, "labels"):
                error.labels = labels()  # type: ignore[attr-defined]
        raise
