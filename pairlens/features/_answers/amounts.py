"""When an answer's amount or date is the reference's. `_lexicon.values` reads them."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from pairlens._lexicon.closed_classes import SENSES
from pairlens._lexicon.cues import STOP_WORDS
from pairlens._lexicon.values import AMOUNT, Value, read_value, values_agree
from pairlens._lexicon.wordnet import NOUN, base_form, commonness

Date = tuple[int | None, int | None, int | None]

#: How much the year, the month and the day count, by the part that the question asks for.
DATE_WEIGHTS = {"": (0.7, 0.2, 0.1), "year": (1.0, 0.0, 0.0), "month": (0.01, 1.0, 0.0)}
DATE_WEIGHTS |= dict.fromkeys(("day", "date"), (0.3, 0.3, 0.4))
_START = re.compile(r"(?<![^\s(\[=:~≈\"])[^\s(\[=:~≈\"]")
_DECIMAL = re.compile(r"[^\d.]*([\d,]*)(?:\.(\d+))?(?![\d,]* ?\d*/|[\d¼-¾⅐-⅞])")
_DECADE = re.compile(r"\d{3}0'?s")
_NEXT_WORD = re.compile(r" ([a-z]+)\b")
# A unit that the reader does not know, such as "mT"; or the rest of one: "/mol", "^2".
_SYMBOL = re.compile(
    r" ([a-zμ]{1,2}[A-ZΩ][a-z]?|[A-Z]{2}[a-z]?|M[a-x])\b|((?:/[A-Za-z]{1,3}\b|\^-?\d)+)"
)
_MINUS = re.compile(r"(?i)(?:\bnegative|(?:^|[:=] |\b(?:is|get|equals|about) )minus) $")
_NOT_A_COUNT = re.compile(r"(?i)(?:\b(?:the|this|that|which|no|each|any) one|\bone of)\b")


class Amount(NamedTuple):
    """A number in a text, with its unit if it has one."""

    value: Value
    written: str
    noun: str  # what it counts, as in "12 bananas"; or ""
    symbol: str = ""  # the part of its unit that `value` lacks

    @property
    def dimension(self) -> str:
        return _dimension(self.value)

    def is_in(self, text: str) -> bool:
        """Whether a text, such as the question, has the same amount."""
        return any(own.value.key == self.value.key for own in amounts_in(text))


def _dimension(value: Value) -> str:
    return value.key[0] if isinstance(value.key, tuple) else ""


def _noun_at(text: str, place: int) -> str:
    found = _NEXT_WORD.match(text, place)
    if not found or found[1] in STOP_WORDS or found[1] in SENSES or found[1] == "total":
        return ""
    uses = [commonness(base_form(found[1], part), part) for part in range(4)]
    return base_form(found[1], NOUN) if 4 * uses[NOUN] >= max(uses) else ""


def _negated(value: Value, written: str) -> Value:
    """A number in digits is read again with its sign, since a temperature has an offset."""
    if written[0].isdigit() and (signed := read_value(f"-{written}", 0)):
        return signed._replace(end=value.end)
    key = (_dimension(value), -value.size)
    return value._replace(key=key, numeral=-value.numeral, size=-value.size)


def amounts_in(text: str) -> Iterator[Amount]:
    """In their order."""
    done = 0
    for token in _START.finditer(text):
        start = token.start()
        if start < done or not (value := read_value(text, start)):
            continue
        is_negative = value.family == AMOUNT and _MINUS.search(text, max(start - 18, 0), start)
        if is_negative:
            value = _negated(value, text[start : value.end])
        done = value.end
        written = text[start:done]
        is_pronoun = written.lower() == "one" and _NOT_A_COUNT.search(
            text, max(start - 6, 0), done + 3
        )
        if value.family == AMOUNT and math.isfinite(value.numeral) and not is_pronoun:
            symbol = _SYMBOL.match(text, done)
            if symbol and bool(symbol[2]) == bool(_dimension(value)):
                done = symbol.end()
                yield Amount(value, text[start:done], "", symbol[0].strip())
            else:
                yield Amount(value, written, _noun_at(text, done))


def amount_of(text: str) -> Amount | None:
    """The amount that a whole text is, perhaps with the noun that it counts."""
    text = text.rstrip(".")
    if len(text) > 60 or not (amount := next(amounts_in(text), None)):
        return None
    is_whole = len(text.removeprefix(amount.written).split()) == bool(amount.noun)
    return amount if is_whole and text.startswith(amount.written) else None


def precision(written: str, numeral: float) -> tuple[float, int, int]:
    """The step of a number's last digit, its decimals and its significant digits.

    A fraction or a number in words is exact, and has the step 0.

    >>> precision("3.2 million", 3.2e6)
    (100000.0, 1, 2)
    """
    found = _DECIMAL.match(written)
    whole, decimals = (found[1].replace(",", ""), found[2] or "") if found else ("", "")
    digits = (whole + decimals).lstrip("0")
    if not 0 < len(digits) < 15:
        return 0.0, 0, 0
    return abs(numeral) / int(digits), len(decimals), len(digits)


def is_rounded(wanted: float, written: str, given: float, given_as: str) -> bool:
    """Whether two numbers are equal once they are rounded to the reference's digits.

    A whole number under 100 is exact. An answer may also have fewer digits than the reference, if
    it keeps two decimals.
    """
    if math.isclose(wanted, given, rel_tol=1e-14):
        return True
    step, decimals, digits = precision(written, wanted)
    if (decimals or digits > 2) and _rounds_to(given, wanted, step):
        return True
    step, decimals, digits = precision(given_as, given)
    return min(decimals, digits) >= 2 and _rounds_to(wanted, given, step)


def _rounds_to(exact: float, rounded: float, step: float) -> bool:
    """A half is rounded away from zero."""
    if not step or exact * rounded < 0:
        return False
    return -0.5 - 1e-9 <= (abs(exact) - abs(rounded)) / step < 0.5 - 1e-9


def is_same_amount(wanted: Amount, given: Amount) -> bool:
    """The answer may leave out the unit, but may not count something else in its place."""
    x, y = wanted.value, given.value
    has_units = all(own.dimension or own.symbol for own in (wanted, given))
    if wanted.symbol != given.symbol and has_units:
        return False
    if x.key == y.key:
        return True
    if wanted.dimension != given.dimension:
        if wanted.dimension and given.dimension:
            return values_agree(x, y)
        is_other_thing = bool(wanted.dimension and given.noun)
        return not is_other_thing and is_rounded(
            x.numeral, wanted.written, y.numeral, given.written
        )
    if not all(1e-100 < abs(own) < 1e100 for own in (x.size, y.size, x.numeral, y.numeral)):
        return values_agree(x, y)
    if is_rounded(x.numeral, wanted.written, y.size * x.numeral / x.size, "") or is_rounded(
        x.size * y.numeral / y.size, "", y.numeral, given.written
    ):
        return True
    # Miles and kilometres agree roughly. Metres and kilometres must agree exactly.
    powers_of_ten = math.log10(abs(x.size / x.numeral * y.numeral / y.size))
    is_decimal = abs(powers_of_ten - round(powers_of_ten)) < 1e-9
    return values_agree(x, y) and (not is_decimal or not wanted.dimension)


def date_of(value: Value) -> Date | None:
    """A date's year, month and day. A whole number that could be a year is one."""
    key = value.key if isinstance(value.key, tuple) else ("code",)
    if key[0] in ("date", "either"):
        return key[1:]
    is_year = key[0] == "" and key[1] == value.numeral and key[1] % 1 == 0 and 999 < key[1] < 2200
    return (int(key[1]), None, None) if is_year else None


def value_match(wanted: Amount, given: Amount, asked: str) -> float:
    """From 0 to 1, for values of any family. `asked` is the part of a date that is asked for."""
    x, y = wanted.value, given.value
    ours, theirs = date_of(x), date_of(y)
    # A year gives its decade, and a decade gives a part of a year.
    for decade, date, match in ((wanted.written, theirs, 1.0), (given.written, ours, 0.3)):
        if _DECADE.fullmatch(decade) and date and date[0]:
            return match * (date[0] // 10 == int(decade[:3]))
    if ours is None or theirs is None or x.readings or y.readings:
        are_amounts = x.family == y.family == AMOUNT and not (x.readings or y.readings)
        return float(is_same_amount(wanted, given) if are_amounts else values_agree(x, y))
    parts = [
        (w, p, q) for w, p, q in zip(DATE_WEIGHTS[asked], ours, theirs, strict=True) if w and p
    ]
    if not parts or any(q and p != q for _, p, q in parts):
        return 0.0
    return sum(weight for weight, _, q in parts if q) / sum(weight for weight, _, _ in parts)


def value_in(text: str, value: Value, start: int, end: int) -> Amount:
    """A value that has been read from these characters of a text."""
    is_bare = value.family == AMOUNT and not _dimension(value)
    return Amount(value, text[start:end], _noun_at(text, end) if is_bare else "")


def closeness(wanted: Value, given: Value) -> float:
    """The smaller of two amounts over the larger; 0 for years, and unless their units agree."""
    if wanted.family != AMOUNT or given.family != AMOUNT or date_of(wanted):
        return 0.0
    dimensions = _dimension(wanted), _dimension(given)
    is_alike = dimensions[0] == dimensions[1]
    x, y = (wanted.size, given.size) if is_alike else (wanted.numeral, given.numeral)
    is_fit = (is_alike or "" in dimensions) and 0 < x * y < math.inf
    return min(x / y, y / x) if is_fit else 0.0
