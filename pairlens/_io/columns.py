"""Chooses the text columns and the label column, by name and then by content."""

import statistics
from itertools import pairwise
from typing import Any

from pairlens._io.cells import as_number, as_text, is_blank
from pairlens._io.labels import as_label
from pairlens._io.messages import listed, quoted
from pairlens._io.names import (
    ABOUT_TEXTS,
    LABEL_WORDS,
    LABELS,
    SIDE_OF,
    SINGLE_TEXTS,
    TEXT_NAMES,
    TEXT_PAIRS,
    is_id_name,
    name_key,
)
from pairlens._io.table import Table
from pairlens._runtime.errors import InputError

_MAX_CLASSES = 20
_MOST_WORDS_OF_A_NAME = 4  # a date or a category is no longer, and a sentence mostly is


def choose_texts(table: Table, a: str | None, b: str | None, label: str | None) -> tuple[str, str]:
    """The columns of a and b, given those that the user named. Asks rather than guess wildly."""
    if a is not None and b is not None:
        return a, b
    named: list[tuple[str, str]] = []
    for pair in _named_pairs(table):
        is_allowed = label not in pair and a in (None, pair[0]) and b in (None, pair[1])
        if is_allowed and all(set(pair).isdisjoint(earlier) for earlier in named):
            named.append(pair)
    free = [name for name in table.columns if name not in (a, b, label)]
    prose = {name for name in table.columns if _is_prose(table.preview.cells[name])}
    if len(prose.intersection(free)) > 1:
        # Beside real sentences, 'source' and 'target' may hold languages, and 'a' and 'b' ids.
        named = [pair for pair in named if not prose.isdisjoint(pair)] or [
            pair for pair in named if name_key(pair[0]) not in ("a", "source")
        ]
    if len(named) == 1:
        return named[0]

    needed = (a is None) + (b is None)
    found = [name for pair in named for name in pair] or _lone_side(table, free, a, b)
    found = found or _text_columns(table, free, needed)
    if len(found) == needed:
        return a or found[0], b or found[-1]
    remedy = "Choose the texts with --a and --b."
    if len(found) < needed and (inner := table.inner_names):
        raise InputError(f"{table.name} has nested values: {listed(list(inner))}. {remedy}")
    if len(table.columns) < 2:
        raise InputError(
            f"{table.name} has only one column, {listed(table.columns)}, and pairs need two. "
            "If its cells are separated, say by what with --delimiter."
        )
    problem = (
        f"has several text columns: {listed(found)}"
        if len(found) > needed
        else f"has no two columns that are clearly texts; its columns are {listed(table.columns)}"
    )
    raise InputError(f"{table.name} {problem}. {remedy}")


def _lone_side(table: Table, free: list[str], a: str | None, b: str | None) -> list[str]:
    """The columns whose names are those of the side that the user did not name.

    If the user named none, such a column has lost its partner, which is never guessed.
    """
    keys = set(map(name_key, table.columns))
    sided = [name for name in free if name_key(name) in SIDE_OF]
    if a is not None or b is not None:
        return [name for name in sided if SIDE_OF[name_key(name)] == (b is None)]
    # A second column called `text` is `text_2`.
    if lone := [
        name for name in sided if name_key(name).removesuffix("2") not in keys - {name_key(name)}
    ]:
        raise InputError(
            f"{table.name} has {quoted(lone[0])}, but not the text that goes with it; its columns "
            f"are {listed(table.columns)}. Choose the texts with --a and --b."
        )
    return []


def choose_text(table: Table, id_column: str | None) -> str:
    """The one column of a list's texts. Names decide, and where they do not, the user must."""
    free = [name for name in table.columns if name != id_column]
    if len(free) == 1:
        return free[0]
    cells = table.preview.cells
    wordy = [name for name in _wordy_columns(table, free) if not _holds_codes(cells[name])]
    found = [name for name in free if name_key(name).removesuffix("2") == "text"]
    if not found and (named := [name for name in wordy if name_key(name) in TEXT_NAMES]):
        # A `title` may be that of a person, beside the real text under a name of its own.
        longest = max(_MOST_WORDS_OF_A_NAME, *(_usual_words(cells[name]) for name in named))
        found = [name for name in wordy if name in named or _usual_words(cells[name]) > longest]
    found = found or [name for name in wordy if not all(map(is_blank, cells[name]))]
    if len(found) != 1:
        problem = "several text columns:" if found else "no clear column of texts among"
        raise InputError(
            f"{table.name} has {problem} {listed(found or table.columns)}. Choose with --column."
        )
    return found[0]


def label_candidates(table: Table, *taken: str) -> list[str]:
    """The columns that may well hold the labels, other than those `taken` for the texts."""
    cells = table.preview.cells
    texts = set(taken).union(*_named_pairs(table))
    free = [name for name in table.columns if name not in taken]
    if named := [name for name in free if name_key(name) in LABELS]:
        # 'target' beside 'source' is a label only if nothing else is.
        return [name for name in named if name not in texts] or named
    free = [name for name in free if not is_id_name(name) and _holds_labels(cells[name])]
    if named := [name for name in free if LABEL_WORDS.search(name_key(name))]:
        return named
    # Where the texts have usual names, a label would have one too.
    if table.has_header and _named_pairs(table):
        return []
    first = table.columns[0]
    if first in free and _numbers_rows(cells[first], has_rival=len(free) > 1):
        free.remove(first)
    return free


def _named_pairs(table: Table) -> list[tuple[str, str]]:
    """The pairs of columns with usual names."""
    by_key = {name_key(name): name for name in reversed(table.columns)}
    return [(by_key[a], by_key[b]) for a, b in TEXT_PAIRS if a in by_key and b in by_key]


def _wordy_columns(table: Table, free: list[str]) -> list[str]:
    """Those that could hold a text, by their names and their cells."""

    def is_wordy(name: str) -> bool:
        key, cells = name_key(name), table.preview.cells[name]
        if ABOUT_TEXTS.fullmatch(key) or key in LABELS - {"y", "target", "gold"}:
            return False
        if _is_prose(cells):
            return True
        return not (is_id_name(name) or key in LABELS - {"y"} or _is_numeric(cells))

    return list(filter(is_wordy, free))


def _text_columns(table: Table, free: list[str], needed: int) -> list[str]:
    """The columns that may hold the `needed` texts of a pair, where no two names go together."""
    cells, wordy = table.preview.cells, _wordy_columns(table, free)
    likely = [name for name in wordy if name_key(name) in SINGLE_TEXTS or _is_prose(cells[name])]
    if len(likely) >= needed:
        return likely
    filled = [name for name in wordy if not all(map(is_blank, cells[name]))]
    return filled if len(filled) >= needed else wordy


def _usual_words(cells: list[Any]) -> float:
    return statistics.median([len(as_text(x).split()) for x in cells if not is_blank(x)] or [0])


def _holds_codes(cells: list[Any]) -> bool:
    """Whether each filled cell is one word with a digit, such as "T-17" or "2024-03-01"."""
    texts = [as_text(cell) for cell in cells if not is_blank(cell)]
    return bool(texts) and all(len(x.split()) == 1 and any(map(str.isdigit, x)) for x in texts)


def _is_prose(cells: list[Any]) -> bool:
    texts = [cell for cell in cells if isinstance(cell, str) and not is_blank(cell)]
    phrases = sum(len(text.split()) > 1 and any(map(str.isalpha, text)) for text in texts)
    return phrases > len(texts) / 3


def _is_numeric(cells: list[Any]) -> bool:
    filled = [cell for cell in cells if not is_blank(cell)]
    numbers = sum(not isinstance(cell, str) or as_number(cell) is not None for cell in filled)
    return numbers > len(filled) / 2


def _holds_labels(cells: list[Any]) -> bool:
    labels = [label for label in map(as_label, cells) if label is not None]
    words = [label.casefold() for label in labels if isinstance(label, str)]
    if len(words) < len(labels) / 2:
        return True
    is_id = len(set(words)) == len(words) and any(map(str.isdigit, "".join(words)))
    return bool(words) and len(set(words)) <= _MAX_CLASSES and not is_id and not _is_prose(words)


def _numbers_rows(cells: list[Any], *, has_rival: bool) -> bool:
    """Whether a first column is an index or an id: whole numbers, no two the same."""
    texts = [as_text(cell).strip() for cell in cells]
    if not all(text.isdecimal() and len(text) < 20 for text in texts):
        return False
    if len(set(texts)) < len(texts):
        return False
    is_rising = len(texts) > 2 and all(int(x) < int(y) for x, y in pairwise(texts))
    return has_rival or is_rising or len(texts) > 10
