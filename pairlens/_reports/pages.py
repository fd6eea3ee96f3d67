"""A report's content, apart from the form in which it is shown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

# Control characters, lone surrogates, and the marks that reverse the direction of text.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Grid:
    """A table of finished cells. The columns in `text_columns` align left, the others right."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: Sequence[int] = (0,)


@dataclass(frozen=True)
class Page:
    """Tables, and the sentences that go below them."""

    title: str
    grids: Sequence[Grid]
    notes: Sequence[str] = ()


def visible(text: object) -> str:
    """A user's text on one line, with its control characters spelt out."""
    return _UNSAFE.sub(lambda m: " " if m[0] in "\t\n\r" else ascii(m[0])[1:-1], str(text))


def number(value: float | None, sign: str = "") -> str:
    """To three decimals."""
    return "undefined" if value is None else f"{value:{sign}z.3f}"


def span(bounds: Sequence[float | None] | None, sign: str = "") -> str:
    """An interval, or nothing if there is none."""
    if bounds is None or None in bounds:
        return ""
    return f"{number(bounds[0], sign)} to {number(bounds[1], sign)}"
