"""The pairs that `pairlens learn` may ask about, from a file of pairs or from one or two lists."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pairlens._io import TextList, open_pairs, open_table, read_list
from pairlens._io.names import has_text_pair, name_key
from pairlens._io.pairs import table_options
from pairlens._io.paths import is_named_as_table
from pairlens._runtime.errors import InputError, naming_lines
from pairlens._runtime.field_names import names_key, paired_columns
from pairlens.features._extractor import Reader
from pairlens.features._records import tables
from pairlens.pipelines._learning.candidates import TOP, near_rows, shared_records
from pairlens.pipelines._learning.pool import MOST_PAIRS
from pairlens.pipelines._long_texts import token_check


class Unlabelled(NamedTuple):
    """The arguments for a pool."""

    X: list[tuple[Any, Any]]
    fields: Any
    place: Callable[[int], str]  # the file and line of a row of X


def _columns(path: str, options: Any) -> list[str]:
    with (
        warnings.catch_warnings(action="ignore"),  # the file is opened again to be read
        open_table(path, **table_options(options)) as table,
    ):
        return table.columns


def _holds_pairs(path: str, fields: str | None, column: str | None, options: Any) -> bool:
    """By the options, or else by the names of the columns."""
    if options["a"] or options["b"]:
        return True
    if column or not (fields or is_named_as_table(path) or options["delimiter"]):
        return False
    columns = [name for name in _columns(path, options) if not names_key(name)]
    if fields:  # a list may have one such couple among its fields, as address_1 and address_2
        return 2 * sum(not names_key(x) for x in paired_columns(columns)) > len(columns) / 2
    if {"question", "answer"} <= set(map(name_key, columns)):
        raise InputError(
            f"{path} may be a list or pairs. Name the list's texts with --column, or the two "
            "texts of a pair with --a and --b."
        )
    return has_text_pair(columns) or {"a", "b"} <= set(map(name_key, columns))


def _read_pairs(path: str, fields: str | None, options: Any) -> Unlabelled:
    with open_pairs(path, labels="ignore", fields=fields, **options) as file:
        (rows,) = list(file.chunks(None, token_check([Reader()]))) or [file.table.empty()]
    start = f"{file.table.name}, {file.table.unit}"
    return Unlabelled(rows.texts, fields, lambda row: f"{start} {rows.lines[row]}")


def _read_texts(paths: Sequence[str], column: str | None, options: Any) -> list[TextList]:
    """Beside a table, plain text is a text a line, whatever --column says."""
    has_table, lists = any(map(is_named_as_table, paths)), []
    for path in paths:
        own = table_options(options) | {"column": column, "notify": options["notify"]}
        if has_table and not is_named_as_table(path):
            own |= {"column": None, "delimiter": None, "header": None}
        try:
            lists.append(read_list(path, check=token_check([Reader()]), **own))
        except InputError as error:
            if column or "--column" not in str(error):
                raise
            hint = "For whole records use --fields all, and for pairs --a and --b."
            raise InputError(f"{error} {hint}") from None
    return lists


def _read_records(paths: Sequence[str], options: Any) -> list[TextList]:
    """With every column, since the fields are told from their values."""
    told = table_options(options) | {"header": options["header"] is not False}
    check = token_check([Reader()])
    return [read_list(path, fields=_columns(path, told), check=check, **told) for path in paths]


def read_unlabelled(
    paths: Sequence[str],
    fields: str | None,
    column: str | None,
    options: Any,
    seed: int,
    n_jobs: int | None,
) -> Unlabelled:
    """`options` are those of `read_pairs`."""
    if "-" in paths:
        raise InputError("learn takes its answers from the keyboard, so name a file in place of -.")
    if column and (fields or options["a"] or options["b"]):
        raise InputError("--column names the texts of a list. Leave out --fields, --a and --b.")
    if paths[1:] and (options["a"] or options["b"]):
        raise InputError("--a and --b are for one file of pairs. For two lists, use --column.")
    if not paths[1:] and _holds_pairs(paths[0], fields, column, options):
        return _read_pairs(paths[0], fields, options)

    lists = _read_records(paths, options) if fields else _read_texts(paths, column, options)
    for path, own in zip(paths, lists, strict=True):
        if not own.texts:
            raise InputError(f"{path} has no rows.")
    items, others = lists[0].texts, lists[1].texts if paths[1:] else None
    kinds: dict[str, str] = {}
    if fields:
        kinds, _ = shared_records(items, others, fields)
        items = tables.records(items, kinds, paths[0])
        others = others and tables.records(others, kinds, paths[1])
    # Only texts can be too long here, and the error says which of the two lists has the text.
    with naming_lines(lambda row: " or ".join(x.place(row) for x in lists if row < len(x.texts))):
        near = near_rows(
            items, others, kinds, top=TOP, sample=MOST_PAIRS // TOP, seed=seed, n_jobs=n_jobs
        )

    def place(row: int) -> str:
        return f"{lists[0].place(near[row][0])}, with {lists[-1].place(near[row][1])}"

    X = [(lists[0].texts[a], lists[-1].texts[b]) for a, b in near]
    return Unlabelled(X, kinds or None, place)
