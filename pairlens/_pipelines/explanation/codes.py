"""Find dates, times, versions and ids that differ, although their numbers have the same values."""

import re

from pairlens._text.cleaning import clean

Span = tuple[int, int]
_RUN = re.compile(r"[^\W_]+(?:[-./:][^\W_]+)*")
_PART = re.compile(r"\d+|[^\W\d_]+")
_DECIMAL = re.compile(r"\d+\.\d+")


def _codes(text: str) -> dict[tuple[str, ...], re.Match[str]]:
    """By their parts, so that "COVID-19" is "covid19"."""
    runs = (run for run in _RUN.finditer(text) if not run[0].isalpha())
    parted = {tuple(_PART.findall(clean(run[0]).lower())): run for run in runs}
    return {k: run for k, run in parted.items() if len(k) > 1 and any(map(str.isdecimal, k))}


def _shape(parts: tuple[str, ...]) -> list[bool]:
    return [part.isdecimal() for part in parts]


def _is_version(run: re.Match[str]) -> bool:
    """Whether "3.10" is not "3.1": it has no sign of an amount, and follows a word."""
    before, after = run.string[: run.start()], run.string[run.end() :]
    return before.rstrip()[-1:].isalpha() and not after.startswith("%")


def _differ(a: tuple[str, ...], b: tuple[str, ...], x: re.Match[str], y: re.Match[str]) -> bool:
    if _DECIMAL.fullmatch(x[0]) and _DECIMAL.fullmatch(y[0]):  # unequal ones are quantities
        return float(x[0]) == float(y[0]) and a[1] != b[1] and _is_version(x) and _is_version(y)
    unpadded = [[part.lstrip("0") for part in parts] for parts in (a, b)]
    return _shape(a) == _shape(b) and unpadded[0] != unpadded[1]


def differing_codes(a: str, b: str) -> tuple[Span, Span] | None:
    """The first two of one shape that each stand in only one text.

    >>> differing_codes("Failed on 2024-03-04.", "It failed on 2024-04-03.")
    ((10, 20), (13, 23))
    """
    here, there = _codes(a), _codes(b)
    others = [parts for parts in there if parts not in here]
    for own in (parts for parts in here if parts not in there):
        for other in others:
            if _differ(own, other, here[own], there[other]):
                return here[own].span(), there[other].span()
    return None
