"""Near copies whose amount, date, code or country is spelt another way, or is another one."""

import calendar
import random
from collections.abc import Callable

from pairlens._lexicon.values import load_tables

Triple = tuple[str, str, str]  # a value, the same in another spelling, and another value
_UNITS = (
    *(("kg", "kilograms", "g", 1000), ("km", "kilometres", "metres", 1000)),
    *(("l", "litres", "ml", 1000), ("hours", "hrs", "minutes", 60), ("weeks", "wks", "days", 7)),
    *(
        ("years", "yrs", "months", 12),
        ("feet", "ft", "inches", 12),
        ("GB", "gigabytes", "MB", 1000),
    ),
    *(("kW", "kilowatts", "watts", 1000), ("dollars", "USD", "cents", 100)),
    *(("pounds", "lbs", "ounces", 16), ("cm", "centimeters", "mm", 10)),
)


def _amount(draw: random.Random) -> Triple:
    (short, long, part, factor), n = draw.choice(_UNITS), draw.randint(2, 60)
    same = draw.choice([f"{n} {long}", f"{n * factor:,} {part}", f"{n}{short}"])
    return (
        f"for {n} {short}",
        f"for {same}",
        f"for {draw.choice([f'{n} {part}', f'{n + 1} {short}'])}",
    )


def _date(draw: random.Random) -> Triple:
    year, month, day = draw.randint(1990, 2030), draw.randint(1, 11), draw.randint(13, 27)

    def spelt(way: int, month: int, day: int) -> str:
        name = calendar.month_name[month]
        ways = [f"{name} {day}, {year}", f"{day} {name[:3]} {year}"]
        ways += [f"{month}/{day}/{year}", f"{year}-{month:02}-{day}"]
        return f"on {ways[way]}"

    first, second = draw.sample(range(4), 2)
    return (
        spelt(first, month, day),
        spelt(second, month, day),
        spelt(first, *draw.choice([(month + 1, day), (month, day + 1)])),
    )


def _time(draw: random.Random) -> Triple:
    hour = draw.randint(1, 10)
    return (
        f"at {hour} pm",
        f"at {hour + 12}:00",
        draw.choice([f"at {hour} am", f"at {hour + 1} pm"]),
    )


def _code(draw: random.Random) -> Triple:
    letters, n = "".join(draw.sample("BCDGHJKLNPQRSTWZ", draw.randint(1, 3))), draw.randint(11, 980)
    return (
        f"with {letters}-{n}",
        f"with {draw.choice([letters, letters.lower()])}{n}",
        f"with {letters}-{n + draw.choice([1, 10])}",
    )


def _country(draw: random.Random) -> Triple:
    countries = load_tables().countries
    code = draw.choice(["US", "GB", "AE", draw.choice([*countries.values()])])
    own = [
        name.upper() if len(name) < 4 else name.title()
        for name in countries
        if countries[name] == code
    ]
    other = draw.choice([name for name in countries if countries[name] != code and len(name) > 3])
    return f"in {draw.choice(own)}", f"in {draw.choice(own)}", f"in {other.title()}"


KINDS: tuple[Callable[[random.Random], Triple], ...] = (
    _amount,
    _amount,
    _date,
    _time,
    _code,
    _country,
)


def valued(texts: list[str], count: int, draw: random.Random) -> list[Triple]:
    """Each value ends one of the texts, or stands alone."""
    made = []
    for text in draw.sample(texts, count):
        body, values = text.rstrip(".?!"), draw.choice(KINDS)(draw)
        is_alone = draw.random() < 0.25
        a, b, c = (
            v.partition(" ")[2] if is_alone else f"{body} {v}{text[len(body) :]}" for v in values
        )
        made.append((a, b, c))
    return made
