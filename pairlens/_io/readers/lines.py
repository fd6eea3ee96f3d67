"""Reads a text a line. Commas and quotes are part of the text, and a blank line is a row."""

from collections.abc import Iterable

from pairlens._io.cells import has_surrogate
from pairlens._io.readers.decoding import UNDECODABLE
from pairlens._io.readers.records import Content, Record


def read_lines(lines: Iterable[str], *, header: bool) -> Content:
    """One column, `text`. With `header`, the first line is passed over."""
    records = (
        Record(number, [line.rstrip("\r\n")], UNDECODABLE if has_surrogate(line) else None)
        for number, line in enumerate(lines, 1)
        if number > header
    )
    return Content(["text"], records, has_header=header)
