"""What a sheet shows for a number, by the cell's format code (ECMA-376, part 1, 18.8.30)."""

import datetime
import re
from contextlib import suppress
from typing import Any

from xlfmt import format_value

from pairlens._io.cells import ShownDate, ShownDuration, ShownFloat, ShownInt, ShownTime

#: The codes that a workbook names only by their numbers, as they are in the United States.
BUILT_IN = {
    "1": "0", "2": "0.00", "3": "#,##0", "4": "#,##0.00",
    "5": "$#,##0;($#,##0)", "6": "$#,##0;($#,##0)",
    "7": "$#,##0.00;($#,##0.00)", "8": "$#,##0.00;($#,##0.00)",
    "9": "0%", "10": "0.00%", "11": "0.00E+00", "12": "# ?/?", "13": "# ??/??",
    "16": "d-mmm", "17": "mmm-yy", "18": "h:mm AM/PM", "19": "h:mm:ss AM/PM",
    "20": "h:mm", "21": "h:mm:ss",
    "37": "#,##0;(#,##0)", "38": "#,##0;(#,##0)",
    "39": "#,##0.00;(#,##0.00)", "40": "#,##0.00;(#,##0.00)",
    "41": '#,##0;(#,##0);"-"', "42": '$#,##0;$(#,##0);$"-"',
    "43": '#,##0.00;(#,##0.00);"-"', "44": '$#,##0.00;$(#,##0.00);$"-"',
    "45": "mm:ss", "46": "[h]:mm:ss", "47": "mm:ss.0", "48": "##0.0E+0",
}  # fmt: skip
_LITERALS = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]')
_DIGITS_SHOWN = 15


def changes_text(code: str) -> bool:
    """A whole date stays as 2024-03-01, which no reader can take for the third of January."""
    letters = set(_LITERALS.sub("", code).lower())
    return code not in ("", "General", "@") and not letters >= {"d", "m", "y"}


def _able_to_show(value: Any) -> Any:
    """The same value, in a class that can hold the attributes `shown` and `exact`."""
    if isinstance(value, datetime.date):
        return ShownDate.fromisoformat(value.isoformat())
    if isinstance(value, datetime.time):
        return ShownTime.fromisoformat(value.isoformat())
    if isinstance(value, datetime.timedelta):
        return ShownDuration(value.days, value.seconds, value.microseconds)
    return ShownInt(value) if isinstance(value, int) else ShownFloat(value)


def as_cell(value: Any, code: str | None) -> Any:
    """A cell with its exact value. Where the sheet shows something else, that is its `shown`."""
    if isinstance(value, str | bool):
        return None if value == "" else value
    shown = ""
    if isinstance(value, float):
        if value.is_integer() and abs(value) < 10**_DIGITS_SHOWN:
            value = int(value)  # Excel stores every number as a float, and shows 7 for 7.0
        elif (rounded := float(f"{value:.{_DIGITS_SHOWN}g}")) != value:
            shown = str(rounded)
    if code:
        is_duration = isinstance(value, datetime.timedelta)
        number = value / datetime.timedelta(days=1) if is_duration else value
        with suppress(ArithmeticError, ValueError):  # such as a date beyond the year 9999
            shown = " ".join(format_value(number, code).split())
    if not shown.strip("#"):
        return value
    cell = _able_to_show(value)
    cell.shown, cell.exact = shown, value
    return cell
