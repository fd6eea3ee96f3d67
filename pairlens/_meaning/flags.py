"""The judge's result as users see it: a verdict, and each difference with its words and places."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from pairlens._pickling import Pickled, public

Span = tuple[int, int]


@public()
@dataclass(frozen=True)
class Flag(Pickled):
    """A difference that changes the meaning; or, as a doubt, one that might.

    Attributes
    ----------
    kind : str
        Such as "negation", "number" or "word".
    a, b : str
        The words concerned in each text. One is empty if that text has none there.
    a_spans, b_spans : tuple of (int, int)
        The start and end of those words, in characters.
    """

    kind: str
    a: str
    b: str
    a_spans: tuple[Span, ...]
    b_spans: tuple[Span, ...]


@public()
@dataclass(frozen=True)
class Reason(Pickled):
    """A difference that does not change the meaning.

    Attributes
    ----------
    rule : str
        The name of the rule that shows it, such as "contraction", "value" or "passive".
    a, b : str
        The words concerned in each text. One is empty if that text has none there.
    a_spans, b_spans : tuple of (int, int)
        The start and end of those words, in characters.

    Examples
    --------
    >>> import pairlens
    >>> (reason,) = pairlens.compare("It is 1 km away.", "It is 1,000 m away.").reasons
    >>> reason.rule, reason.a, reason.b
    ('value', '1 km', '1,000 m')
    """

    rule: str
    a: str
    b: str
    a_spans: tuple[Span, ...]
    b_spans: tuple[Span, ...]


class Judgement(NamedTuple):
    """All that the judge says of one pair. The verdict is "same", "unsure" or "different"."""

    verdict: str
    flags: tuple[Flag, ...] = ()
    doubts: tuple[Flag, ...] = ()
    reasons: tuple[Reason, ...] = ()


def flags_cell(flags: Iterable[Flag]) -> str:
    """For a column of a table."""
    return "; ".join(f"{flag.kind}: {flag.a} / {flag.b}" for flag in flags)
