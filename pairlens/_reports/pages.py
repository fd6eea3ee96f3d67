"""A report's content as plain tables and sentences, and how numbers are written in them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pairlens._runtime.errors import MissingExtraError

# Control characters, lone surrogates, and the marks that reverse the direction of text.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Grid:
    """A table of finished cells. The columns in `text_columns` align left, the others right."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: Sequence[int] = (0,)
    footnote: str = ""  # in Markdown and LaTeX, where a table stands without its page
    sections: Sequence[int] = ()  # the rows above which LaTeX draws a rule


@dataclass(frozen=True)
class Page:
    """Tables, with the sentences that go below them, and the `opening` ones that go above."""

    title: str
    grids: Sequence[Grid]
    notes: Sequence[str] = ()
    opening: Sequence[str] = ()


def visible(text: object) -> str:
    """A user's text on one line, with its control characters spelt out."""
    return _UNSAFE.sub(lambda m: " " if m[0] in "\t\n\r" else ascii(m[0])[1:-1], str(text))


def number(value: float | None, sign: str = "") -> str:
    """To three decimals."""
    return "undefined" if value is None else f"{value:{sign}z.3f}"


def difference(value: float | None) -> str:
    """With its sign, and with more than three decimals if it would otherwise look like zero."""
    if value is None:
        return "undefined"
    if abs(value) < 1e-9:
        return "0"
    decimals = 3
    while not round(value, decimals):
        decimals += 1
    return f"{value:+.{decimals}f}"


def span(
    bounds: Sequence[float | None] | None, write: Callable[[float | None], str] = number
) -> str:
    """An interval, or nothing if there is none."""
    if bounds is None or None in bounds:
        return ""
    return f"{write(bounds[0])} to {write(bounds[1])}"


def p_value(p: float | None) -> str:
    """Such as "0.042" or "<0.001"; nothing if there is none."""
    if p is None:
        return ""
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def joined(words: Sequence[str], conjunction: str = "and") -> str:
    """Such as "a, b and c"."""
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def as_frame(columns: Mapping[str, Any]) -> Any:
    try:
        import pandas
    except ImportError:
        raise MissingExtraError("A DataFrame needs pandas. Run: pip install pandas") from None
    return pandas.DataFrame(columns)
