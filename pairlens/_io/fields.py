"""A table's cells become records: dicts with a text for each field."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pairlens._io.cells import as_text
from pairlens._io.messages import Tally, counted, listed, warn
from pairlens._io.table import Rows, Table
from pairlens._io.texts import HtmlWatch, TextCheck, cell_text, check_markup
from pairlens._runtime.checks import MOST_CHARACTERS
from pairlens._runtime.errors import InputError
from pairlens._runtime.field_names import names_key, paired_columns, same_name

MATCH_LABELS = frozenset({"label", "match", "ismatch", "matched", "matching", "same", "issame"})


def field_advice(columns: Sequence[str]) -> str:
    """What to tell of a table that has several paired fields but is read as texts; or nothing."""
    fields = [name for name in paired_columns(columns) if not names_key(name)]
    if len(fields) < 2:
        return ""
    return (
        f"It has the paired fields {listed(fields)}. "
        "To compare whole records, use --fields all with train, extract or ablate."
    )


def _value(cell: Any, markup: str | None) -> str:
    if isinstance(cell, list):
        return ", ".join(filter(None, (_value(item, markup) for item in cell)))
    return cell_text(as_text(getattr(cell, "shown", cell)), markup)


def parse_record(text: str, fields: Sequence[str], markup: str | None) -> dict[str, str]:
    """One record that was typed as a JSON object."""
    try:
        record = json.loads(text)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        example = json.dumps(dict.fromkeys(fields, "..."), ensure_ascii=False)
        raise InputError(
            f"This model compares records. Give each as a JSON object, such as '{example}'; "
            f"not {text!r:.40}."
        )
    if others := [name for name in record if not same_name(name, fields)]:
        message = f"The model does not compare {listed(others)}. Its fields are {listed(fields)}."
        if lacking := [name for name in fields if not same_name(name, record)]:
            raise InputError(f"{message} Correct the name, or give {listed(lacking)} as null.")
        warn(message)
    return {name: _value(cell, markup) for name, cell in record.items()}


def read_records(
    table: Table, sides: Sequence[Mapping[str, str]], size: int | None, check: TextCheck | None
) -> Iterator[Rows]:
    """As `read_texts`, with a tuple of records for each row. Each side maps fields to columns.

    A missing value is normal, and is the empty text. Only a record without any gets a warning.
    """
    check_markup(markup := table.options.markup)
    check = check if table.options.skip_bad_rows else None
    places = [{name: table.fields.index(own) for name, own in side.items()} for side in sides]
    taken: list[tuple[dict[str, str], ...]] = []
    blank, html = Tally(), HtmlWatch(table)

    def take(cells: list[Any]) -> str | None:
        own = tuple({name: _value(cells[i], markup) for name, i in x.items()} for x in places)
        for text in (" ".join(record.values()) for record in own):
            if len(text) > MOST_CHARACTERS:
                return f"a record has {len(text):,} characters; the limit is {MOST_CHARACTERS:,}"
            if problem := check and check(text):
                return f"a record {problem}"
        taken.append(own)
        return None

    for rows in table.chunks(size, check=take):
        rows.texts[:], taken[:] = taken, []
        for line, own in zip(rows.lines, rows.texts, strict=True):
            if not all("".join(record.values()).strip() for record in own):
                blank.add(line)
        html.see(
            rows.lines,
            ([value for record in own for value in record.values()] for own in rows.texts),
        )
        yield rows
    html.close()
    if blank.count:
        counts = f"{counted(blank.count, 'row')} with an empty record ({blank.places(table.unit)})"
        warn(f"{table.name}: {counts}.")
