"""What one cell holds: nothing, a number, a text, or a text that looks like a formula."""

import datetime
import json
import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import orjson

Column = list[Any] | np.ndarray
Columns = Mapping[str, Column]

_INTEGER = re.compile(r"[+-]?[0-9]{1,18}")
_DECIMAL = re.compile(r"[+-]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u2060\ufeff"))
_SURROGATE = re.compile("[\ud800-\udfff]")
# A spreadsheet may trim blanks before it looks for a sign, and takes full-width signs too.
_FORMULA_START = re.compile(r"[\t\r]|[\s\x00-\x1f\u200b-\u200f\u2060\ufeff]*[=+\-@＝＋－＠]")
_QUOTE_MARK = re.compile(r"(?<!\w)'|'(?!\w)")  # and not the apostrophe of "it's"
_QUOTED_WORD = re.compile(r"'[^'\s]*\w'(?!\w)")


class ShownInt(int):
    """A whole number that its sheet shows as `shown`, such as "$5.00"."""


class ShownFloat(float):
    """A fraction that its sheet shows as `shown`, such as "50%"."""


class ShownDate(datetime.datetime):
    """A date of which its sheet shows only a part as `shown`, such as "Mar-23"."""


class ShownTime(datetime.time):
    """A time of day that its sheet shows as `shown`."""


class ShownDuration(datetime.timedelta):
    """A length of time that its sheet shows as `shown`, such as "36:00"."""


def exact_value(cell: Any) -> Any:
    """A cell without what its sheet shows for it."""
    return getattr(cell, "exact", cell)


def is_blank(cell: Any) -> bool:
    """Whether a cell is null, NaN or only white space."""
    if isinstance(cell, str):
        return not cell or cell.isspace()
    return cell is None or (isinstance(cell, float) and math.isnan(cell))


def has_surrogate(text: str) -> bool:
    """Whether a text holds an undecoded byte or half a character, which UTF-8 cannot store."""
    return not text.isascii() and _SURROGATE.search(text) is not None


def tidy(text: str) -> str:
    """Remove zero-width characters and stray spaces."""
    return " ".join((text if text.isascii() else text.translate(_INVISIBLE)).split())


def as_number(cell: Any) -> int | float | None:
    """The finite number that a cell holds or spells, else None. A comma is a decimal comma."""
    text = tidy(as_text(cell)).replace("\N{MINUS SIGN}", "-")
    if _INTEGER.fullmatch(text):
        return int(text)
    digits = text.removesuffix("%").rstrip()
    if not _DECIMAL.fullmatch(digits):
        return None
    number = float(digits.replace(",", ".")) / (1 if digits == text else 100)
    return number if math.isfinite(number) else None


def as_text(cell: Any) -> str:
    """Spell a cell of any type. Null and NaN are the empty text."""
    if isinstance(cell, str):
        return cell
    if is_blank(cell := exact_value(cell)):
        return ""
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    if isinstance(cell, bytes):
        return cell.decode("utf-8", "backslashreplace")
    if isinstance(cell, bool | list | tuple | dict):
        return json.dumps(cell, ensure_ascii=False, default=as_text)
    return str(cell)


def is_float32(column: Column) -> bool:
    """Whether a column is a float32 array, as features are."""
    return isinstance(column, np.ndarray) and column.dtype == np.float32


def float32_digits(column: Column, missing: str) -> list[str]:
    """Each float32 with the fewest digits that read back the same, or `missing` if not finite."""
    text = orjson.dumps(np.ascontiguousarray(column), option=orjson.OPT_SERIALIZE_NUMPY).decode()
    return text[1:-1].replace("null", missing).split(",")[: len(column)]


def as_list(column: Column) -> list[Any]:
    """A column as plain Python values. A float32 becomes the float with its shortest digits."""
    if is_float32(column):
        return list(map(float, float32_digits(column, "nan")))
    return [cell.item() if isinstance(cell, np.generic) else cell for cell in column]


def _is_formula(text: str) -> bool:
    # A text that only looks escaped gets one more apostrophe, so that escaping can be undone.
    bare = text.lstrip("'")
    if not _FORMULA_START.match(bare) or bare.strip(" ") == "-":
        return False
    if text[1:] == bare and (_QUOTED_WORD.match(text) or len(_QUOTE_MARK.findall(bare)) % 2):
        return False  # a later apostrophe closes the first, as in: '=' assigns a value.
    return bare[0] in "\t\r" or as_number(bare) is None


def escape_formula(text: str) -> str:
    """Put an apostrophe before a text that a spreadsheet would run. A number is left alone."""
    return "'" + text if _is_formula(text) else text


def unescape_formula(text: str) -> str:
    """Undo `escape_formula`."""
    return text[1:] if text.startswith("'") and _is_formula(text) else text
