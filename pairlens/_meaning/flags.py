"""A difference in meaning as users see it: its kind, its words, and their places in the texts."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pairlens._lexicon.language import is_mostly_foreign
from pairlens._meaning.rules import KINDS
from pairlens._pickling import Pickled, public
from pairlens._text.cleaning import source_spans

Span = tuple[int, int]
FLAG_KINDS = (*KINDS, "language")
_CONTRACTION = re.compile(r"\b[a-z]+n'?t\b", re.IGNORECASE)
_SHOWN = 40  # characters of a text that is not English


@public()
@dataclass(frozen=True)
class Flag(Pickled):
    """A disagreement, of one of the `FLAG_KINDS`."""

    kind: str
    a: str  # the words concerned; "" if there are none on this side
    b: str
    a_spans: tuple[Span, ...]
    b_spans: tuple[Span, ...]


def flags_cell(flags: Iterable[Flag]) -> str:
    """For a column of a table."""
    return "; ".join(f"{flag.kind}: {flag.a} / {flag.b}" for flag in flags)


def with_language(found: list[Flag], texts: tuple[str, str], cleaned: list[str]) -> list[Flag]:
    """The flags as they are; or, if a text is not English, those that still hold."""
    foreign = [
        text[:_SHOWN] * is_mostly_foreign(own) for text, own in zip(texts, cleaned, strict=True)
    ]
    if not any(foreign):
        return found
    # Between languages, every word differs.
    return [flag for flag in found if flag.kind == "number"] + [
        Flag("language", foreign[0], foreign[1], (), ())
    ]


def given_spans(text: str, cleaned: str, spans: list[Span]) -> tuple[Span, ...]:
    """In the text as it was given. Half of a word such as "don't" stands for all of it."""
    wholes = []
    for start, end in spans:
        around = _CONTRACTION.finditer(cleaned, max(0, start - 8), end + 3)
        word = next((w.span() for w in around if w.start() < end and w.end() > start), (start, end))
        wholes.append((min(start, word[0]), max(end, word[1])))
    starts, ends = np.array([*dict.fromkeys(wholes)], int).reshape(-1, 2).T
    return tuple(source_spans(text, starts, ends))
