"""Check the user's pairs or texts, and cut pairs into chunks of bounded size."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pairlens._runtime.checks import MOST_CHARACTERS
from pairlens._runtime.errors import InputError, InputTypeError, TextTooLongError
from pairlens._runtime.parallel import Result, ordered_map, worker_count
from pairlens._runtime.progress import stage
from pairlens._text.analysis import Analyzer
from pairlens.features._answers.rows import Answer

Pair = tuple[str, str]
_EXAMPLE = '[("first text", "second text"), ...]'


def as_pairs(X: Any, *, answers: bool = False) -> list[Pair]:
    """The rows of a list of pairs, an array, or a pandas or Polars table.

    With `answers`, a row may start with a list of references, and may end with a question.
    """
    if type(X) is list:
        return [_as_pair(row, number, answers) for number, row in enumerate(X)]
    if isinstance(X, str | bytes | os.PathLike):
        raise InputTypeError(
            f"X is one string or path, but it must hold pairs of texts: {_EXAMPLE}. "
            "To read a file, use pairlens.read_pairs(path).X."
        )
    shape = getattr(X, "shape", ())
    if len(shape) > 1 and shape[1:] not in ((2,), (2 + answers,)):
        raise InputError(f"X must have exactly two columns of text, but its shape is {shape}.")
    if hasattr(X, "to_numpy"):
        X = X.to_numpy()
    if hasattr(X, "tolist"):
        X = X.tolist()
    if not isinstance(X, Iterable) or isinstance(X, Mapping | Set):
        raise InputTypeError(f"X must hold pairs of texts, {_EXAMPLE}, not a {type(X).__name__}.")
    return [_as_pair(row, number, answers) for number, row in enumerate(X)]


def _as_pair(row: Any, number: int, answers: bool) -> Pair:
    if type(row) is tuple and len(row) == 2 and type(row[0]) is type(row[1]) is str:
        return row
    if isinstance(row, Answer):
        return row
    if isinstance(row, str | bytes | Mapping | Set) or not hasattr(row, "__len__"):
        kind = "one string" if isinstance(row, str) else f"a {type(row).__name__}"
        raise InputTypeError(f"Row {number} of X is {kind}, not a pair of texts. Pass {_EXAMPLE}.")
    if answers and len(row) in (2, 3):
        return as_answer(row, number)
    if len(row) != 2:
        raise InputError(f"Row {number} of X has {len(row)} items, but a pair has two texts.")
    a, b = row
    return as_text(a, f"Text a of row {number}"), as_text(b, f"Text b of row {number}")


def as_answer(row: Iterable[Any], number: int) -> Answer:
    """From a reference or a list of them, an answer, and perhaps a question, which may be None."""
    given, answer, *rest = row
    question = rest[0] if rest else None
    is_one = isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable)
    references = [
        as_text(x, f"A reference of row {number}") for x in ([given] if is_one else given)
    ]
    if not references:
        raise InputError(f"Row {number} has no reference. Give it one, or drop the row.")
    is_missing = not isinstance(question, str) and str(question) in ("None", "nan", "<NA>")
    question = "" if is_missing else as_text(question, f"The question of row {number}")
    if len(question) > MOST_CHARACTERS:
        size = f"{len(question):,} characters, and the limit is {MOST_CHARACTERS:,}"
        raise TextTooLongError(number, f"the question has {size}. Shorten it.")
    return Answer.of(references, as_text(answer, f"The answer of row {number}"), question)


def as_texts(texts: Any, name: str) -> list[str]:
    """The items of a list, an array, or a pandas or Polars column. `name` is the argument's."""
    if isinstance(texts, str | bytes | os.PathLike):
        raise InputTypeError(f'{name} is one string or path, but it must be a list: ["a text"].')
    shape = getattr(texts, "shape", ())
    if shape[1:] not in ((), (1,)):
        raise InputError(f"{name} must be one column of text, but its shape is {shape}.")
    if shape:
        texts = np.ravel(texts.to_numpy() if hasattr(texts, "to_numpy") else texts).tolist()
    if not isinstance(texts, Iterable) or isinstance(texts, Mapping | Set):
        raise InputTypeError(f"{name} must be a list of texts, not a {type(texts).__name__}.")
    return [as_text(text, f"Row {row} of {name}") for row, text in enumerate(texts)]


def as_text(text: Any, place: str) -> str:
    """`text` if it is a string. `place` starts the error's sentence."""
    if isinstance(text, str):
        return str(text)
    if text is None or str(text) in ("nan", "<NA>"):
        raise InputTypeError(f'{place} is missing ({text}). Drop it, or use "" for an empty text.')
    raise InputTypeError(f"{place} is of type {type(text).__name__}, not a string.")


CHUNK_PAIRS = 2000
# A chunk also ends when it is this large, so that long texts take no more memory than short ones.
_CHUNK_CHARACTERS = 400_000
_CHUNK_CELLS = 50_000_000  # characters of a times characters of b, summed
_WORTH_A_THREAD = 10_000  # characters, which are about a hundred pairs of sentences


@dataclass(frozen=True)
class Chunk:
    """Consecutive pairs, and the number of the first among all."""

    first_row: int
    pairs: Sequence[Pair]
    #: By name, analyzers that already know these texts.
    analyzers: Mapping[str, Analyzer] = field(default_factory=dict)


def chunks(pairs: Sequence[Pair], workers: int = 1) -> Iterator[Chunk]:
    """Cut `pairs` into chunks of bounded size, and into enough to keep the workers busy."""
    most_characters = _CHUNK_CHARACTERS
    if workers > 1 and len(pairs) < 2 * workers * CHUNK_PAIRS:
        # Equal chunks, and as many for each worker, so that they all end together.
        total = sum(len(a) + len(b) for a, b in pairs)
        needed = max(len(pairs) / CHUNK_PAIRS, total / _CHUNK_CHARACTERS, 1)
        count = min(math.ceil(needed / workers) * workers, total // _WORTH_A_THREAD)
        most_characters = min(total // max(count, 1), most_characters)
    first = characters = cells = 0
    for row, (a, b) in enumerate(pairs):
        characters, cells = characters + len(a) + len(b), cells + len(a) * len(b)
        full = characters > most_characters or cells > _CHUNK_CELLS
        if full or row + 1 - first == CHUNK_PAIRS or row + 1 == len(pairs):
            yield Chunk(first, pairs[first : row + 1])
            first, characters, cells = row + 1, 0, 0


def map_chunks(
    function: Callable[[Chunk], Result], pairs: Sequence[Pair], n_jobs: int | None, title: str
) -> list[Result]:
    """The function's result for each chunk, in order."""
    pieces, results = list(chunks(pairs, worker_count(n_jobs))), []
    with stage(title, len(pairs)) as advance:
        mapped = ordered_map(function, pieces, n_jobs if len(pieces) > 1 else None)
        for chunk, result in zip(pieces, mapped, strict=True):
            results.append(result)
            advance(len(chunk.pairs))
    return results
