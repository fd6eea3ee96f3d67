"""Compile the units of Pint, and the currencies and countries of pycountry, into a shipped table.

Pint takes most of a second to start, so pairlens does not import it at run time.
"""

import json
import re
import unicodedata

import numpy as np
import pint
import pycountry

from pairlens._lexicon.tables import pack_strings, table_path

REGISTRY = pint.UnitRegistry()
# Each unit of everyday and technical text, with the prefixes that people put before it. Pint would
# also read "at", "us" and "pm" as units.
PREFIXED = {
    "meter metre": "nano micro milli centi deci kilo",
    "gram": "nano micro milli kilo",
    "liter litre": "micro milli centi deci",
    "second": "nano micro milli",
    "watt watt_hour": "micro milli kilo mega giga tera",
    "volt ampere ampere_hour ohm farad joule": "pico nano micro milli kilo mega",
    "hertz pascal": "hecto kilo mega giga milli",  # "mhz" is seldom a millihertz
    "electron_volt": "kilo mega giga tera milli",
    "byte bit": "kilo mega giga tera peta kibi mebi gibi tebi",
    "mole bar calorie newton sievert gray": "micro milli kilo",
    """inch foot yard mile nautical_mile acre hectare ounce pound stone tonne ton gallon quart pint
    cup tablespoon teaspoon fluid_ounce minute hour day week fortnight month year century
    knot horsepower atmosphere lumen lux kelvin""": "",
}
SPELLINGS = {
    "second": "sec secs",
    "minute": "mins",
    "hour": "hr hrs hourly",
    "day": "daily",
    "week": "wk wks weekly",
    "fortnight": "fortnightly",
    "month": "mo mos monthly",
    "3 month": "quarterly",
    "year": "yr yrs yearly annual annually annum",
    "10 year": "decade decades",  # Pint's decade is a factor of ten
    "century": "centuries",
    "foot": "feet",
    "inch": "inches",
    "pound": "lbs",
    "kilogram": "kilo kilos kgs",
    "kilometer": "kms",
    "microgram": "mcg",
    "milliliter": "mL cc",
    "liter": "L",
    "ampere": "amp amps",
    "milliampere": "milliamp milliamps",
    "fluid_ounce": "fl_oz",
    "mile / hour": "mph",
    "kilometer / hour": "kph kmh",
    "kilobit / second": "kbps Kbps",
    "megabit / second": "Mbps",
    "gigabit / second": "Gbps",
    "kilobit": "Kb",
    "megabit": "Mb",
    "gigabit": "Gb",
    "terabit": "Tb",
    "kilobyte": "KB",
    "gigabyte": "gig gigs",
    "psi": "psi",
    "mmHg": "mmHg",
    "degC": "°C C celsius centigrade degrees_C degrees_celsius degree_celsius degrees_centigrade",
    "degF": "°F F fahrenheit degrees_F degrees_fahrenheit degree_fahrenheit",
    "percent": "% percent per_cent pct",
    "meter ** 2": "m² m2 sq_m sqm square_meter square_meters square_metre square_metres",
    "foot ** 2": "ft² sq_ft sqft square_foot square_feet",
    "kilometer ** 2": "km² sq_km square_kilometers square_kilometres",
}
NOT_SYMBOLS = {"a", "in", "at", "us", "K", "B", "pF", "pA", "Pa", "cp", "d", "t", "pt", "N"}
# What Pint has no unit for. Each is a dimension of its own.
OTHERS = {
    "degree": "° degree degrees deg",
    "working day": "business_day business_days working_day working_days work_day work_days workday "
    "workdays weekday weekdays",
    "percentage point": "percentage_point percentage_points",
    "USD": "$ US$ dollar dollars US_dollars buck bucks",
    "EUR": "€ euro euros",
    "GBP": "£ pounds_sterling quid",
    "JPY": "¥ yen",
    "INR": "₹ rupee rupees Rs Rs.",
}
OTHER_NAMES = {
    "US": "USA, U.S., U.S, U.S.A., U.S.A, US, America",
    "GB": "UK, U.K., U.K, Britain, Great Britain",
    "AE": "UAE",
    "NL": "Holland",
    "RU": "Russia",
    "TR": "Turkey",
    "CI": "Ivory Coast",
    "MM": "Burma",
}


def measured(expression: str) -> tuple[str, float, float]:
    """The dimension of a unit; and the scale and offset that turn it into the base units."""
    size, _, unit = expression.partition(" ") if expression[0].isdigit() else ("1", "", expression)
    zero, one = (REGISTRY.Quantity(x * int(size), unit).to_base_units() for x in (0, 1))
    return (
        "" if unit == "percent" else str(one.units),
        one.magnitude - zero.magnitude,
        zero.magnitude,
    )


def units() -> dict[str, tuple[str, float, float]]:
    """By spelling. Where two differ only in case, the earlier is the likelier in careless text."""
    found = {}
    for names, prefixes in PREFIXED.items():
        for name in (p + name for name in names.split() for p in ("", *prefixes.split())):
            symbol = unicodedata.normalize("NFKD", REGISTRY.get_symbol(name))
            symbols = {symbol, symbol.replace("μ", "u")} - NOT_SYMBOLS
            found |= dict.fromkeys([name, f"{name}s", *sorted(symbols)], measured(name))
    for expression, spellings in SPELLINGS.items():
        found |= dict.fromkeys(spellings.split(), measured(expression))
    found |= {f"calendar_{n}{s}": found[n] for n in ("day", "month", "year") for s in ("", "s")}
    found |= {own.alpha_3: (own.alpha_3, 1, 0) for own in pycountry.currencies}
    found |= {word: (name, 1, 0) for name, words in OTHERS.items() for word in words.split()}
    found["times"] = ("", 1, 0)
    found |= dict.fromkeys(("cent", "cents"), ("USD", 0.01, 0))
    return {spelling.replace("_", " "): unit for spelling, unit in found.items()}


def countries() -> dict[str, str]:
    """Each name in lower case and without accents, with its country's code."""
    found = {}
    for country in pycountry.countries:
        names = [getattr(country, f"{kind}name", "") for kind in ("", "common_", "official_")]
        for name in filter(None, names + OTHER_NAMES.get(country.alpha_2, "").split(", ")):
            plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
            plain = plain.replace("-", " ")
            if re.fullmatch(r"(?!the )[a-z. ]+", plain):
                found[plain] = country.alpha_2
    return found


if __name__ == "__main__":
    content = json.dumps({"units": units(), "countries": countries()})
    np.savez_compressed(table_path("values"), json=pack_strings([content]))
