"""Read one value of a record, so that it is the same from a CSV file, a sheet and a DataFrame."""

import datetime
import math
import re
from functools import lru_cache
from typing import Any

import numpy as np

from pairlens._lexicon.numerals import read_digits
from pairlens._lexicon.values import MOMENT, MONTHS, read_value
from pairlens._text.cleaning import clean

_NO_VALUE = {"n/a", "#n/a"}
#: These can be names or words, but no code, number or date.
_NO_FIGURE = {*_NO_VALUE, "na", "nan", "nat", "nil", "none", "null", "tbd", "unknown"}
_WHOLE = re.compile(r"-?\d+\.0")
_CURRENCY = r"(?:[$€£¥₹]|usd|eur|gbp|chf|cad|aud|us\$)"
_AMOUNT = re.compile(
    rf"(?P<sign>[-+(]?) ?{_CURRENCY}? ?(?P<minus>-?)(?P<digits>\.?\d(?:[\d.,' ]*\d)?)"
    rf"(?P<power>e[-+]?\d\d?)? ?{_CURRENCY}?\)? ?(?P<unit>%|[a-z]{{1,6}}\.?)?"
)
_TIME = re.compile(r"[t ]+\d\d?:\d\d[\d:.]*(?: ?[ap]m)?(?: ?(?:z|utc|[-+]\d\d:?\d\d))?$")
_DATE_PART = re.compile(r"\d+|[a-z]+")
_DATE = re.compile(r"(?:[a-z]{3,9}\b|\d{1,8}(?:st|nd|rd|th)?\b|of\b|[-/., ]){1,9}")


def as_value(cell: Any) -> str:
    """A cell of any type as one line of text, which is empty if the value is missing."""
    if isinstance(cell, list | tuple | np.ndarray):
        return ", ".join(filter(None, map(as_value, cell)))
    if isinstance(cell, bytes):
        cell = cell.decode("utf-8", "replace")
    text = str(cell)
    if not isinstance(cell, str) and text in ("None", "nan", "NaN", "NaT", "<NA>"):
        return ""
    text = " ".join(text.split())  # which also takes out the separator of fields
    if text.lower() in _NO_VALUE or not any(map(str.isalnum, clean(text))):
        return ""
    text = text.lower() if text in ("True", "False", "TRUE", "FALSE") else text
    return text[:-2] if _WHOLE.fullmatch(text) else text


@lru_cache(maxsize=2**14)
def read_quantity(value: str) -> tuple[float, str] | None:
    """The number that fills a cell, and its unit as written. A currency is left aside.

    >>> read_quantity("$1,299.50"), read_quantity("1.299,50 €"), read_quantity("12,5 kg")
    ((1299.5, ''), (1299.5, ''), (12.5, 'kg'))
    """
    if len(value) > 40 or not (found := _AMOUNT.fullmatch(clean(value).lower().strip())):
        return None
    if math.isnan(size := read_digits(found["digits"])):
        return None
    if found["power"]:
        size = float(f"{size * float('1' + found['power']):.15g}")
    is_negative = found["sign"] in ("-", "(") or found["minus"]
    return -size if is_negative else size, (found["unit"] or "").rstrip(".")


def _as_whole_date(parts: list[str]) -> str:
    """The numbers of a date with hyphens between them, and 1 for a missing month or day."""
    sizes = list(map(len, parts))
    if sizes == [8]:
        parts = [parts[0][:4], parts[0][4:6], parts[0][6:]]
    elif sizes == [4]:
        parts = [*parts, "1", "1"]
    elif sizes in ([4, 2], [2, 4]):
        parts = [max(parts, key=len), min(parts, key=len), "1"]
    return "-".join(parts)


@lru_cache(maxsize=2**14)
def read_dates(value: str) -> tuple[datetime.date, ...]:
    """The days that a value can mean: none, one, or two for such as 01/02/2024.

    A month or a year alone means its first day, and a time of day is left aside.

    >>> [[str(day) for day in read_dates(value)] for value in ("March 3rd, 2021", "01/02/2024")]
    [['2021-03-03'], ['2024-01-02', '2024-02-01']]
    """
    text = _TIME.sub("", clean(value[:60]).lower().strip())
    if not _DATE.fullmatch(text):
        return ()
    # A cell may be spelt in ways that would be no date in prose, such as 20210303 or 3-Mar-21.
    parts = [part for part in _DATE_PART.findall(text) if part.isdigit() or part in MONTHS]
    named_months = {MONTHS[part] for part in parts if part in MONTHS}
    whole = _as_whole_date([f"{MONTHS[part]:02}" if part in MONTHS else part for part in parts])
    found = read_value(whole, 0) if whole.count("-") == 2 else None
    if found is None or found.family != MOMENT or found.end < len(whole):
        return ()
    keys: Any = found.readings or [found.key]  # each is ("date", year, month, day)
    days = [datetime.date(*key[1:]) for key in keys]
    return tuple(sorted(day for day in days if named_months <= {day.month}))


def is_missing_figure(value: str) -> bool:
    """Whether a word such as "null" stands where a code, a number or a date should."""
    return value.lower() in _NO_FIGURE


def spell(cell: Any, kind: str) -> str:
    """A cell in the one spelling of its kind. What is no such number or date stays as it is."""
    value = as_value(cell)
    if kind in ("text", "name"):
        return value
    if kind == "number" and (number := read_quantity(value)):
        return f"{number[0] + 0:.15g} {number[1]}".strip()
    if kind == "date" and len(value) > 4 and len(days := read_dates(value)) == 1:
        return days[0].isoformat()
    return "" if is_missing_figure(value) else value
