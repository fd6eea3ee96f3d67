"""Read the typed values of a text: amounts, dates, times, codes and countries.

Two spellings of one value, such as "1 km" and "1,000 metres", get the same key. A path, an address
or a command's option is a *literal*, in which every character counts.
"""

import json
import math
import re
import unicodedata
from collections.abc import Hashable
from contextlib import suppress
from datetime import date
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

from pairlens._lexicon.cues import STOP_WORDS
from pairlens._lexicon.literals import read_literal, read_phone_number
from pairlens._lexicon.numerals import NUMBER_WORDS, read_number, word_value
from pairlens._lexicon.tables import once, read_table

AMOUNT, MOMENT, CODE, COUNTRY, LITERAL = range(1, 6)  # the families of values
_MONTHS = "january february march april may june july august september october november december"
_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
MONTHS = {name[:k]: n for n, name in enumerate(_MONTHS.split(), 1) for k in (3, 9)} | {"sept": 9}
DAYS = {name[:k]: n for n, name in enumerate(_DAYS.split()) for k in (3, 9)}
DAYS |= {f"{name}s": DAYS[name] for name in _DAYS.split()} | {"tues": 1, "thur": 3, "thurs": 3}
_RELATIVE_DAYS = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_TIMES = {"noon": 720, "midday": 720, "midnight": 0}
_REPEATS = {"once": 1, "twice": 2, "thrice": 3}
_ROMAN = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX".split()  # noqa: SIM905
_ALSO_WORDS = {"may", "march", "mar", "august", "sun", "sat", "wed", "us"}  # unless in capitals
# Without a number, these are seldom units.
_NEED_NUMBER = """second cup bar foot feet stone ton yard knot gray mole bit bits pound pounds buck
    gig degree degrees pascal newton atmosphere cent quart lux amp min mins sec times""".split()  # noqa: SIM905
_OPENERS = ("half", "quarter", "minus")  # of a time or an amount that other words go on with
_JOINING = "a an and of the per am pm noon midnight"
_BEFORE_A_SIGN = tuple(f" {word} " for word in ("at", "to", "of", "is", "was", "about", "below"))
_HOURS = range(1, 13)
_LONGEST_REMEMBERED = 100  # characters
_SLACK = 0.02  # between different units: a month is 30 days, and a mile 1.6 km

_END = r"(?![^\W_])"
_MONTH = rf"({'|'.join(sorted(MONTHS, key=len, reverse=True))}){_END}\.?"
_DAY = rf"(\d\d?)(?:st|nd|rd|th)?{_END}(?![:.,]\d)"
_YEAR = rf"(?:,? (\d{{4}}){_END})?"
_DAY_FIRST = re.compile(rf"{_DAY}(?: of |[ -]){_MONTH}(?:,?[ -](\d{{4}}){_END})?", re.I)
_MONTH_FIRST = re.compile(rf"{_MONTH}(?: (?:the )?{_DAY})?{_YEAR}", re.I)
_NUMERIC_DATE = re.compile(r"(\d{4}|\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d?)(?![\w]|[-/.]\d)", re.A)
_CLOCK = re.compile(
    rf"(\d\d?)(?:[:.]([0-5]\d))?(?::00)? ?([ap]\.?m\b\.?|o'clock|noon|midnight)?{_END}(?!:\d)",
    re.I | re.A,
)
_SPOKEN_TIME = re.compile(r"(?i)(half|quarter) (past|after|to) (\w+)\b(?![ -]?(?:hundred|%))")
_DECIMAL_COMMA = r"(?<!\d,)\d+,\d\d?(?!,?\d)"  # but "1,2,3" is a list
_DIGITS = rf"{_DECIMAL_COMMA}|(?:\d{{1,3}}(?:,\d{{3}})+|\d+)(?:\.\d+)?|\.\d+"
_POWER = re.compile(r"(?:[eE]|(?: ?[x×*] ?10\^))([-+]?\d\d?)(?![\w.-]?\w)")
_VULGAR = re.compile(r"(\d{0,9}) ?([¼-¾⅐-⅞])")
_NUMBER = re.compile(
    rf"([-+]?)(US\$|[$£€¥₹]|Rs\.?|[A-Z]{{3}}(?= \d))? ?([-+]?)({_DIGITS})"
    r"(?:(?: (\d\d?))?/([1-9]\d?)(?!\d))?(st|nd|rd|th)?(?![./:]\d|\d|-\d+-\d)",
    re.A,
)
_WORDS_IN_A_ROW = re.compile(r"[a-z]+(?:[ -][a-z]+){0,11}", re.I)
_SCALE = re.compile(
    rf"[ -]?((?i:hundred|thousand|[mb]illion|trillion|dozen)|[kK]|M|m|mn|mln|B|b|bn){_END}"
)
_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "mln": 1e6, "b": 1e9, "bn": 1e9}
_HALF = re.compile(r" and a half\b")
_PARTS = {"half": 2, "halve": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6}
_PARTS |= {"seventh": 7, "eighth": 8, "ninth": 9, "tenth": 10}
_DIGIT_WORD = "(one|two|three|four|five|six|seven|eight|nine)"
_FRACTION = re.compile(
    rf"(?:{_DIGIT_WORD} and )?{_DIGIT_WORD}[ -]({'|'.join(_PARTS)})(s?){_END}", re.I
)
_REPEATED = re.compile(r" \((?:[$£€]?[\d,.]+%?)\)")  # "thirty (30) days"
_UNIT = re.compile(r"(?:(?<=half) an? |[ -]?)((?:° ?)?[^\W_]+\$?|[%°$£€¥])(?:\.? ([^\W\d_]+))?")
_PER = re.compile(r"(?:/| per | an )(h|hr|hour|s|sec|second)\b")
_CODE = re.compile(
    r"[^\W_]+(?:[-_./:@]+[^\W_]+)*(\+\+?|[#*-](?![\w-])| (?i:plus|minus|positive|negative)\b)?"
)
_LETTERS, _NAME = re.compile(r"[^\W\d_¼-¾⅐-⅞]+"), re.compile(r"(?:\w\.)*\w*")
_NAME_PART = re.compile(r"[\w.]+[ -]?|.")
_SIGNS = {"plus": "+", "positive": "+", "minus": "-", "negative": "-"}
_MARKER = re.compile(
    r"\s*(?:(?i:section|clause|article|§) ?\d+(?:\.\d+)*[.:]|\(?(?:\d\d?(?:\.\d+)*|[a-z]|[ivx]+)\)"
    r"|(?:\d\d?(?:\.\d+)*|[a-z])\.|\d\d?(?:\.\d+)+(?:\([a-z]\))?(?= +[A-Z]))(?= +\S)"
)
_CLAUSE = re.compile(r"[.;:]$|\b(?:shall|must|may|will|is|are)\b")


class Value(NamedTuple):
    """One value, and where it ends in its text."""

    end: int
    family: int
    key: Hashable
    readings: tuple[Hashable, ...] = ()  # other keys that it may have: 3/4/2020 is two dates
    numeral: float = math.nan  # of an amount, as it was written
    size: float = math.nan  # of an amount, in the base unit of its dimension
    #: What tells it from other values of its key: "first" from "one", "Mondays" from "Monday".
    manner: str = ""


class Tables(NamedTuple):
    """What `scripts/building/build_values.py` compiled."""

    units: dict[str, tuple[str, float, float]]  # a spelling's dimension, scale and offset
    careless_units: dict[str, tuple[str, float, float]]  # the same in lower case
    countries: dict[str, str]
    country_lengths: dict[str, int]  # by a name's first word, the most words that one has
    first_words: frozenset[str]  # those in lower case that a value can start with
    later_words: frozenset[str]  # those that can go on with one, besides numbers
    unsure_words: frozenset[str]  # those whose reading depends on the word before them


@once
def load_tables() -> Tables:
    table = json.loads(read_table("values")["json"].tobytes())
    units, countries = table["units"], table["countries"]
    careless = {
        name.lower(): unit for name, unit in reversed(units.items()) if not unit[0].isupper()
    }
    careless |= {name: units[name.upper()] for name in ("usd", "eur", "gbp", "inr", "jpy")}
    careless |= {name.lower(): unit for name, unit in units.items() if name.islower()}
    bare = (
        name.lower() for name in units if len(name) > 1 and name[0].isalpha() and not name.isupper()
    )
    short = [name for name in [*units, *ascii_lowercase] if len(name.split()[0]) <= 3]
    words = [*MONTHS, *DAYS, *_RELATIVE_DAYS, *_TIMES, *_REPEATS, *countries, *bare, *"$£€¥₹"]
    words += _OPENERS
    return Tables(
        units,
        careless,
        countries,
        {
            name.split()[0]: name.count(" ") + 1
            for name in sorted(countries, key=lambda n: n.count(" "))
        },
        frozenset(word.split()[0] for word in words) | {n.lower() for n in _ROMAN if n[1:]},
        frozenset(
            " ".join([*units, *MONTHS, *_SCALES, *_SIGNS, _JOINING]).lower().split()
            + [part + plural for part in _PARTS for plural in ("", "s")]
            + [word for name in countries for word in name.split()[1:]]
        ),
        frozenset([*_ALSO_WORDS, *_NEED_NUMBER, *_OPENERS, *map(str.lower, [*_ROMAN, *short])]),
    )


def bounds_of_values(word: str) -> tuple[bool, bool]:
    """Whether a value may start at a lower-case token; and whether the token surely ends one.

    It ends one if, after a space, it can be no part of the value before it.
    """
    if word.isalpha():
        tables, is_number = load_tables(), word in NUMBER_WORDS
        return is_number or word in tables.first_words, not (
            is_number or word in tables.later_words
        )
    last = word[-1:] or " "
    ends_as_value = last in "$£€¥₹_+#@" or last.isnumeric()
    return ends_as_value or (len(word) > 2 and word[0].isalnum() and word != "n't"), False


def _amount(end: int, numeral: float, unit: tuple[str, float, float] = ("", 1, 0)) -> Value:
    dimension, scale, offset = unit
    size = float(f"{numeral * scale + offset:.13g}")
    return Value(end, AMOUNT, (dimension, size), (), numeral, size)


def _unit(text: str, at: int) -> tuple[int, tuple[str, float, float]] | None:
    """The unit that stands at this place, and its end."""
    tables = load_tables()
    for group in (2, 1) if (found := _UNIT.match(text, at)) else ():
        if found and found[group]:
            name = " ".join(found.groups()[:group]).replace("° ", "°")
            is_glued_letter = found.end(group) == at + 1  # "5G" is no weight
            is_careless = name.islower() or name.isupper() or len(name) > 3  # but "Tb" is meant
            careless = None
            if is_careless and not is_glued_letter:
                careless = tables.careless_units.get(name.lower())
            if unit := tables.units.get(name) or careless:
                if unit[0] in ("meter", "bit") and (per := _PER.match(text, found.end(group))):
                    return per.end(), (
                        f"{unit[0]} / second",
                        unit[1] / 3600 ** (per[1][0] == "h"),
                        0,
                    )
                return found.end(group), unit
    return None


def _with_unit(text: str, end: int, numeral: float, currency: str | None = None) -> Value:
    """A number that ends at `end`, with the scale and the unit that follow it."""
    if half := _HALF.match(text, end):
        end, numeral = half.end(), numeral + 0.5
    if (scale := _SCALE.match(text, end)) and (currency or scale[1] not in "mbB"):
        word = scale[1].lower()
        end, numeral = scale.end(), float(f"{numeral * _SCALES.get(word, word_value(word)):.15g}")
    if repeated := _REPEATED.match(text, end):
        said = repeated[0].strip(" ()$£€%")
        end = repeated.end() if word_value(said) == numeral else end
    found = _unit(text, end)
    if currency and not (found and found[1][0].isupper()):  # "$5 a day" is no number of days
        return _amount(end, numeral, load_tables().units[currency])
    end, unit = found or (end, ("", 1, 0))
    value = _amount(end, numeral, unit)
    if found and not unit[0]:
        value = value._replace(manner="times" if unit[1] == 1 else "percent")
    is_pounds = text[end - 6 : end].lower().endswith(("pound", "pounds"))
    return value._replace(readings=(("GBP", numeral),)) if is_pounds else value


def _date(end: int, year: str | None, month: int, day: str | None) -> Value:
    return Value(end, MOMENT, ("date", year and int(year), month, day and int(day)))


def _numeric_date(found: re.Match[str]) -> Value | None:
    first, mark, middle, last = found.groups()
    if len(first) == 4:
        orders = [(int(first), int(middle), int(last))]
    elif len(last) == 4 or (len(last) == 2 and mark != "."):
        year = int(last) + (len(last) == 2) * (2000 if int(last) < 60 else 1900)
        orders = [(year, int(first), int(middle)), (year, int(middle), int(first))]
    else:
        return None
    days = []
    for order in dict.fromkeys(orders):
        with suppress(ValueError):
            days.append(("date", *date(*order).timetuple()[:3]))
    if len(days) == 2:  # it is the same as either in words, but 3/4 is not the same as 4/3
        return Value(found.end(), MOMENT, ("either", *orders[0]), tuple(days))
    return Value(found.end(), MOMENT, days[0]) if days else None


def _time(found: re.Match[str]) -> Value | None:
    hour, minute, half = int(found[1]), int(found[2] or 0), (found[3] or "").lower()
    if hour > 24 or not (half or ":" in found[0]):
        return None
    end = found.start() + len(found[0].rstrip())
    morning, afternoon = (("time", (hour % 12 + later) * 60 + minute) for later in (0, 12))
    if half[:1] in ("a", "m", "p", "n"):
        return Value(end, MOMENT, morning if half[0] in "am" else afternoon)
    key = ("time", hour % 24 * 60 + minute)
    if hour <= 12 and found[1][0] != "0":
        return Value(end, MOMENT, key, (morning, afternoon), manner="either")
    return Value(end, MOMENT, key)


def _spoken_time(text: str, start: int) -> Value | None:
    """As in "half past six" and "quarter to 7 pm"."""
    found = _SPOKEN_TIME.match(text, start)
    if not found or found[0].lower().startswith("half to") or word_value(found[3]) not in _HOURS:
        return None
    hour, minute = int(word_value(found[3])), 30 if found[1].lower() == "half" else 15
    if found[2].lower() == "to":
        hour, minute = hour - 1 or 12, 45
    written = f"{hour}:{minute}"
    clock = _CLOCK.match(written + text[found.end() : found.end() + 10])
    value = clock and _time(clock)
    return value._replace(end=found.end() + value.end - len(written)) if value else None


def _code(text: str, start: int) -> Value | None:
    """Its key is its runs of letters and digits, so "KX-208" is "kx208"."""
    if not (found := _CODE.match(text, start)):
        return None
    end, sign = found.end(), (found[1] or "").strip().lower()
    body = text[start : found.start(1) if sign else end]
    if sign.isalpha() and not body[0].isupper():
        end, sign = found.start(1), ""
    is_label = len(body) <= 2 and body.isupper() and sign
    if not (is_label or re.search(r"\d|[_@]|[^\W\d]{2}\.[a-z]{2}", body) or sign in ("++", "#")):
        return None
    body = re.sub(r"^[vV]\.?(?=\d+\.\d)", "", body)
    key = re.sub(r"(?<=\D)[-_./:@]+|[-_./:@]+(?=\D)", "", body.lower()) + _SIGNS.get(sign, sign)
    version = (("", word_value(key)),) if "." in key else ()
    # Only a hyphen beside a letter is optional, and not even that in the formula "x-2".
    manner = re.sub(r"(?<=\D\D)-|(?<=[A-Z])-|-(?=\D)", "", body)
    if manner.isupper() or manner[1:].islower() or not manner[1:].strip("0123456789"):
        manner = manner.lower()
    return Value(end, CODE, re.sub(r"(?<=\d)[-_/:]", ".", key), version, manner=manner)


def _from_digits(text: str, start: int) -> Value | None:
    if (found := _NUMERIC_DATE.match(text, start)) and (value := _numeric_date(found)):
        return value
    if (found := _DAY_FIRST.match(text, start)) and found[2] not in ("may", "march"):
        return _date(found.end(), found[3], MONTHS[found[2].lower()], found[1])
    if (found := _CLOCK.match(text, start)) and (value := _time(found)):
        return value
    if found := _VULGAR.match(text, start):
        return _with_unit(text, found.end(), int(found[1] or 0) + unicodedata.numeric(found[2]))
    if not (found := _NUMBER.match(text, start)) or len(found[4]) > 19:
        return None
    sign, currency, inner_sign, digits, above, below, ordinal = found.groups()
    if (currency and currency not in load_tables().units) or math.isnan(
        numeral := word_value(digits)
    ):
        return None
    if below:
        numeral = numeral + int(above) / int(below) if above else numeral / int(below)
    numeral *= -1 if "-" in (sign, inner_sign) else 1
    if ordinal:
        value = _amount(found.end(), numeral)._replace(manner="ordinal")
    elif power := _POWER.match(text, found.end()):
        value = _with_unit(text, power.end(), numeral * 10.0 ** int(power[1]), currency)
    else:
        value = _with_unit(text, found.end(), numeral, currency)
    is_house_number = text[found.end() : value.end] == "A"  # more often than a current
    if is_house_number or (text[value.end : value.end + 1].isalnum() and not currency):
        return None
    # "007" may be a code, and "2/4" a date or a sum, so neither is just its value.
    is_plain_fraction = below and int(below) in (2, 3, 4, 8) and int(above or digits[-1]) % 2
    if re.match(r"0\d", digits) or (below and not (is_plain_fraction or found[0] == "2/3")):
        value = value._replace(manner=found[0])
    follows_word = text[max(start - 2, 0) : start - 1].isalpha()
    if (
        value.end == found.end()
        and follows_word
        and not currency
        and re.search(r"\.\d*[1-9]0$", digits)
    ):
        return Value(value.end, CODE, digits, manner=digits)  # "Python 3.10" is not "Python 3.1"
    return value


def _fraction_in_words(text: str, start: int) -> Value | None:
    """As in "two thirds" and "one and three quarter cups"; but not "two third parties"."""
    if not (found := _FRACTION.match(text, start)):
        return None
    whole, above = word_value((found[1] or "zero").lower()), word_value(found[2].lower())
    below, is_plural = _PARTS[found[3].lower()], bool(found[4])
    if above >= below or not (is_plural or whole or above == 1):
        return None
    value = _with_unit(text, found.end(), whole + above / below)
    # "Three quarters" may also be nine months, so it is not just its value.
    return value._replace(manner="quarters") if found[3].lower() == "quarter" else value


def _from_number_words(text: str, start: int) -> Value | None:
    if fraction := _fraction_in_words(text, start):
        return fraction
    found = _WORDS_IN_A_ROW.match(text, start)
    words = re.split("[ -]", found[0].lower()) if found else [""]
    if words[0] in _REPEATS:
        return _amount(start + len(words[0]), _REPEATS[words[0]])._replace(manner="times")
    if math.isnan(word_value(words[0])):
        return None
    numeral, taken = read_number(words)
    end = start + len(" ".join(words[:taken]))
    if words[taken - 1].endswith(("first", "second", "third", "th")):
        if words[taken : taken + 1] == ["of"] and (month := _MONTH_FIRST.match(text, end + 4)):
            return _date(month.end(), month[3], MONTHS[month[1].lower()], f"{numeral:.0f}")
        return _amount(end, numeral)._replace(manner="ordinal")
    clock = numeral % 1 == 0 and _CLOCK.match(f"{numeral:.0f}{text[end : end + 10]}")
    if clock and (value := _time(clock)):
        return value._replace(end=end + value.end - len(clock[1]))
    value = _with_unit(text, end, numeral)
    is_two_numbers = " " in text[start:end] and text[end : end + 1] == "-"  # "twenty four-inch"
    return value._replace(manner="two numbers") if is_two_numbers else value


def _from_name(text: str, start: int) -> Value | None:
    """A month, a day, a country, a Roman numeral, a letter as a label, or a unit alone."""
    tables, written = load_tables(), _NAME.match(text, start)[0].rstrip(".")  # type: ignore[index]
    word, end = written.lower(), start + len(written)
    before = text[max(0, start - 12) : start].split()[-1:] or ["."]
    is_plain_word = word in _ALSO_WORDS and (
        written == word or written == "Us" or before[0][-1] in ".?!"
    )
    if (found := word in MONTHS and _MONTH_FIRST.match(text, start)) and (
        found[2] or found[3] or not is_plain_word
    ):
        return _date(found.end(), found[3], MONTHS[word], found[2])
    if is_plain_word and written != "US":
        return None
    for table, kind in ((DAYS, "weekday"), (_RELATIVE_DAYS, "relative"), (_TIMES, "time")):
        if word in table:
            manner = word if word.endswith(("days", "tonight")) else ""
            return Value(end, MOMENT, (kind, table[word]), manner=manner)
    longest = tables.country_lengths.get(word, 0)
    words = _NAME_PART.findall(text, start, start + 60)[:longest] if longest else []
    for size in range(len(words), 0, -1):
        name = "".join(words[:size])[: -1 if words[size - 1][-1] in " -" else None].rstrip(".")
        if code := tables.countries.get(name.lower().replace("-", " ")):
            return Value(start + len(name), COUNTRY, code)
    if written in _ROMAN or (len(written) == 1 and written.isupper()):
        return _label(text, end, written, before[0])
    is_rate = before[0].endswith(("/", "per"))
    is_clear = len(word) > 3 or word == "day" or before[0] in ("in", "to", "into", "from")
    if ((is_clear and word not in _NEED_NUMBER) or is_rate) and (unit := _unit(text, start)):
        manner = "ly" if word.endswith("ly") else "plural" if word.endswith("s") else "bare"
        return _amount(unit[0], 1, unit[1])._replace(numeral=math.nan, manner=manner)
    return None


def _label(text: str, end: int, written: str, before: str) -> Value | None:
    """As in "Plan B" and "Henry IV". "A" and "I" are mostly words."""
    follows_name = before.isalpha() and before.istitle() and before.lower() not in STOP_WORDS
    is_word = (written == "I" and not follows_name) or (written == "A" and not before.isalpha())
    is_title = written == "A" and text.istitle() and text[end:].strip(".")
    if is_word or is_title or text[end : end + 1] == "'" or text.isupper():
        return None
    if written in _ROMAN:
        return _amount(end, _ROMAN.index(written) + 1)._replace(readings=(written.lower(),))
    return Value(end, CODE, written.lower(), manner=written.lower())


def read_value(text: str, start: int) -> Value | None:
    """The value that starts at this place of a cleaned text, if one does.

    >>> read_value("1 km", 0).key == read_value("1,000 metres", 0).key
    True
    >>> read_value("at 3 pm", 3).key == read_value("15:00", 0).key
    True
    """
    if literal := read_literal(text, start):
        return Value(literal[0], LITERAL, literal[1])
    if phone := read_phone_number(text, start):
        return Value(phone[0], CODE, phone[1], manner="phone")
    first = _LETTERS.match(text, start)
    word, end = (first[0], first.end()) if first else ("", start)
    if (not word or word.isupper() or word == "Rs") and (found := _from_digits(text, start)):
        return found
    if found := _spoken_time(text, start):
        return found
    if word == "minus" and text[max(start - 9, 0) : start].lower().endswith(_BEFORE_A_SIGN):
        return _from_digits(f"{text[:end]}-{text[end + 1 :]}", end)
    is_number = word.lower() in _REPEATS or not math.isnan(word_value(word.lower() or "-"))
    if is_number and (found := _from_number_words(text, start)):
        return found
    is_bare = len(word) > 2 and text[end : end + 2] in ("", ".", "?", ", ")
    if not (is_bare or (len(word) > 2 and text[end] == " ")) and (found := _code(text, start)):
        return found
    return _from_name(text, start) if word else None


@lru_cache(maxsize=2**12)
def _read_stretch(stretch: str) -> Value | None:
    return read_value(stretch, 0)


def read_token(text: str, start: int, stop: int, word: str) -> tuple[Value | None, int]:
    """The value at the token `word`, and its end. No value reaches `stop`.

    As `read_value`, but it reads a common stretch such as "two" or "Monday," only once.
    """
    if word in load_tables().unsure_words or not word.isalnum():
        value = read_value(text, start)
        return value, value.end if value else start
    read = _read_stretch if stop - start <= _LONGEST_REMEMBERED else _read_stretch.__wrapped__
    value = read(text[start:stop])
    return value, start + (value.end if value else 0)


def marker_end(text: str) -> int:
    """Where the number of a clause or a list item ends, if the text starts with one; or else 0."""
    if not (found := _MARKER.match(text)):
        return 0
    if found[0][-1].isdigit():  # it may be an amount or a version: "1.6 TDI engine oil"
        is_amount = _unit(text, found.end()) or _SCALE.match(text, found.end())
        return 0 if is_amount or not _CLAUSE.search(text) else found.end()
    return found.end()


def values_agree(a: Value, b: Value) -> bool:
    """Whether two values with different keys can still be one: rounded, or one less exact."""
    if a.key in b.readings or b.key in a.readings:
        return True
    first, second = (v.key if isinstance(v.key, tuple) else ("code",) for v in (a, b))
    if first[0] == second[0] == "date":
        return all(x == y for x, y in zip(first, second, strict=True) if x and y)
    if "date" in (first[0], second[0]):
        return first[1:2] == second[1:2] and "" in (first[0], second[0])  # a year alone
    if {first[0], second[0]} == {"time", ""}:  # "at 9" and "at nine o'clock"
        minutes, hour = (first[1], second[1]) if first[0] else (second[1], first[1])
        return minutes % 720 == hour * 60 % 720
    if a.family != AMOUNT or b.family != AMOUNT:
        return False
    if first[0] != second[0]:  # one text may leave the unit out, or say only "degrees"
        return a.numeral == b.numeral and bool({"", "degree"} & {first[0], second[0]})
    if not first[0] and a.numeral == b.numeral:  # "5" and "5%"
        return True
    if first[0] == "kelvin":  # to the degree, in different scales
        return abs(a.size - b.size) < 0.6 and abs(a.numeral - b.numeral) > 1.1
    same_unit = math.isclose(a.size * b.numeral, b.size * a.numeral)
    is_exact = same_unit or not first[0] or first[0].isupper()  # counts and money
    return not is_exact and abs(a.size - b.size) <= _SLACK * max(abs(a.size), abs(b.size))
