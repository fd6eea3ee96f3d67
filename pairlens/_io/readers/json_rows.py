"""Reads JSON Lines and JSON arrays, one row at a time."""

import json
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, count, islice
from typing import Any

from pairlens._io.cells import as_text, has_surrogate
from pairlens._io.messages import listed, quoted
from pairlens._io.readers.grid import read_grid, without_empty_rows
from pairlens._io.readers.records import Content, LateKey, Options, Record, take_sample
from pairlens._io.readers.source import MAX_LINE_CHARACTERS, UNDECODABLE, split_lines
from pairlens._runtime.errors import InputError

_MAX_DEPTH = 64
_TOO_DEEP = f"it is nested over {_MAX_DEPTH} levels deep"


def _object(items: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(result := dict(items)) < len(items):
        raise ValueError("a key appears twice")
    return result


# The streaming parsers, such as ijson, refuse the NaN that Python's own `json` writes.
_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_object)


def is_json(start: str, extension: str) -> bool:
    """Whether a text is JSON, rather than a table whose first cell opens with a bracket."""
    if not (start := start.lstrip()).startswith(("{", "[")):
        # JSON below a comment or a code fence, which is then named as a bad row.
        rows = [x for x in start.split("\n", 20)[:20] if x.startswith('{"')]
        is_below = re.match(r'(```|//|/\*|#).*\n\s*[\[{][\[{\s]*"\w+":', start)
        return bool(is_below) or sum(_decode(1, x).problem is None for x in rows) > 1
    is_evident = re.match(r'[\[\s]*\{\s*"|\[\s*\[\s*"|\[\s*\n', start)
    is_named = extension in (".json", ".jsonl", ".ndjson")
    return bool(is_named or is_evident or _decode(1, start.splitlines()[0]).problem is None)


def read_json(start: str, blocks: Iterator[str], name: str, options: Options) -> Content:
    """Read JSON whose text begins with `start`. Cells keep their types."""
    first, _, later = start.lstrip().partition("\n" if "\n" in start else "\r")
    is_array = first.startswith("[") and not (_decode(1, first).problem is None and later.strip())
    # Until its shape is known, a record has one cell, which is the whole value.
    if is_array or re.match(r'\{\s*("[^"]*"\s*:\s*[\[{]\s*)?$', first):
        values, unit = _spanning_values(blocks, name, is_array), "row"
    else:
        numbered = enumerate(split_lines(blocks, name), 1)
        values = (Record(n, []) if x.isspace() else _decode(n, x) for n, x in numbered)
        values, unit = without_empty_rows(values, name, "line", deque(maxlen=0)), "line"
    sample = take_sample(values) + list(islice(values, 1))
    objects = [cell for record in sample for cell in record.cells if isinstance(cell, dict)]
    if len(sample) == len(objects) == 1 and (rows := _unwrap(objects[0])) is not None:
        sample, unit = [Record(number, [row]) for number, row in enumerate(rows, 1)], "row"
        objects = [row for row in rows if isinstance(row, dict)]
    if keys := list(dict.fromkeys(chain.from_iterable(objects))):
        return Content(keys, _keyed(chain(sample, values), keys), unit)
    return read_grid(map(_positional, chain(sample, values)), name, options, unit)


def _spanning_values(blocks: Iterator[str], name: str, is_array: bool) -> Iterator[Record]:
    """The items of an array, or objects that span lines. Only a stretch of the text is held."""
    gap, end = (r"\s*\[\s*", r"\s*\[\s*\]\s*\Z") if is_array else (r"\s*", r"\s*\Z")
    text, at, line = "", 0, 1
    for number in count(1):
        if len(text) - at < MAX_LINE_CHARACTERS and (more := "".join(islice(blocks, 128))):
            text, at, line = text[at:] + more, 0, line + text.count("\n", 0, at)
        if re.compile(end).match(text, at):
            return
        try:
            if not (before := re.compile(gap).match(text, at)):
                raise json.JSONDecodeError("a comma, or the end of the file, is missing", text, at)
            value, at = _DECODER.raw_decode(text, before.end())
        except (ValueError, RecursionError) as error:
            line += text.count("\n", 0, getattr(error, "pos", at))
            size = f", or a row has over {MAX_LINE_CHARACTERS:,} characters"
            problem = _reason(error) + size * (len(text) - at > MAX_LINE_CHARACTERS)
            raise InputError(f"{name}, line {line}: {problem}. Correct the file.") from None
        gap, end = (r"\s*,\s*", r"\s*+,?\s*\]\s*\Z") if is_array else (gap, end)
        yield _checked(number, value, text[before.end() : at])


def _decode(number: int, text: str) -> Record:
    try:
        return _checked(number, _DECODER.decode(text), text)
    except (ValueError, RecursionError) as error:
        return Record(number, [], _reason(error))


def _reason(error: Exception) -> str:
    detail = str(getattr(error, "msg", error)).removesuffix(" at")
    return _TOO_DEEP if isinstance(error, RecursionError) else f"it is not valid JSON ({detail})"


def _checked(number: int, value: Any, text: str) -> Record:
    problem = None
    if text.count("[") + text.count("{") > _MAX_DEPTH and _is_deeper(value, _MAX_DEPTH):
        problem = _TOO_DEEP
    elif has_surrogate(text):
        problem = UNDECODABLE
    elif ("\\ud" in text or "\\uD" in text) and has_surrogate(as_text(value)):
        problem = "a \\u escape gives half a character"
    return Record(number, [] if problem else [value], problem)


def _is_deeper(value: Any, levels: int) -> bool:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return levels < 0 or any(_is_deeper(part, levels - 1) for part in parts)


def _unwrap(document: dict[str, Any]) -> list[Any] | None:
    """The rows of a file that is one object: {"data": [rows]}, or a list or object a column."""
    parts = list(document.values())
    lists = [part for part in parts if isinstance(part, list) and part]
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [document["columns"], *document["data"]]
    tables = [part for part in lists if all(isinstance(row, list | dict) for row in part)]
    if len(tables) == 1 and sum(isinstance(part, str) and " " in part for part in parts) < 2:
        return tables[0]
    if len(lists) == len(parts) and len(set(map(len, lists))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*lists, strict=True)]
    if parts and all(isinstance(part, dict) and part.keys() == parts[0].keys() for part in parts):
        if not all(key.isdigit() for key in parts[0]):
            return parts
        return [{key: part[index] for key, part in document.items()} for index in parts[0]]
    return None


def _positional(record: Record) -> Record:
    is_row = record.cells and isinstance(record.cells[0], list)
    return record._replace(cells=record.cells[0]) if is_row else record


def _keyed(values: Iterator[Record], keys: list[str]) -> Iterator[Record]:
    known = set(keys)
    for line, cells, problem in values:
        if problem or not isinstance(value := cells[0], dict):
            yield Record(line, [], problem or f"{quoted(as_text(value))} is not a JSON object")
            continue
        if late := [key for key in value if key not in known and value[key] is not None]:
            problem = LateKey(
                f"it has the key {listed(late)}, but the columns are the keys of the first rows. "
                "Add it to the first row, where it may be null"
            )
        yield Record(line, [value.get(key) for key in keys], problem)
