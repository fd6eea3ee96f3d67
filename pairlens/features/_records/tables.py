"""Take records, and pairs of them, out of the containers that users have."""

import os
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

from pairlens._runtime.errors import InputError, InputTypeError
from pairlens._runtime.field_names import Wanted, choose_columns, choose_pairs, same_name
from pairlens.features._pairs import Pair
from pairlens.features._records import SEPARATOR
from pairlens.features._records.cells import spell

Cells = dict[str, tuple[Sequence[Any], Sequence[Any]]]  # by field: those of a, and those of b
_PAIRS = "a table with the columns left_<field> and right_<field>, or a list of pairs of dicts"
_RECORDS = "a table with a column for each field, or a list of dicts"


def _is_list(given: Any) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping | Set)


class _Table:
    """A pandas, Polars or Arrow table, a dict of columns, or a list of dicts."""

    def __init__(self, given: Any, name: str, wanted: str) -> None:
        self._given, self._name = given, name
        if isinstance(given, list) and all(isinstance(row, Mapping) for row in given):
            self.columns = list({key: None for row in given for key in row})
        elif isinstance(given, Mapping) and all(map(_is_list, given.values())):
            self._given = {key: list(column) for key, column in given.items()}
            self.columns = list(given)
            if len(set(map(len, self._given.values()))) > 1:
                raise InputError(f"The columns of {name} differ in length.")
        elif hasattr(given, "columns"):
            self.columns = list(getattr(given, "column_names", given.columns))
        else:
            raise InputTypeError(f"With fields, {name} must be {wanted}; not {given!r:.60}.")

    def cells(self, column: str) -> Sequence[Any]:
        if isinstance(self._given, list):
            return [row.get(column) for row in self._given]
        if self.columns.count(column) > 1:
            raise InputError(f"{self._name} has two columns {column!r}. Drop or rename one.")
        found = self._given[column]
        ways = [way for way in ("to_pylist", "to_list") if hasattr(found, way)]
        return getattr(found, ways[0])() if ways else found


def listed(given: Any) -> Any:
    """A table as it is, and any other rows as a list, so that they can be read twice."""
    is_rows = _is_list(given) and not isinstance(given, os.PathLike)
    return list(given) if is_rows and not hasattr(given, "columns") else given


def _are_pairs(rows: Any, kind: type) -> bool:
    return isinstance(rows, list) and all(
        _is_list(row)
        and hasattr(row, "__len__")
        and len(row) == 2
        and all(isinstance(side, kind) for side in row)
        for row in rows
    )


def paired_cells(X: Any, wanted: Wanted) -> Cells:
    """The cells of the wanted fields. `X` has been through `listed`."""
    if isinstance(X, list) and not X and wanted.kinds:
        return dict.fromkeys(wanted.kinds, ([], []))
    if not _are_pairs(X, Mapping):
        table = _Table(X, "X", _PAIRS)
        chosen = choose_pairs(table.columns, wanted, "X")
        return {name: (table.cells(a), table.cells(b)) for name, (a, b) in chosen.items()}
    sides = [_Table([row[side] for row in X], "X", _PAIRS) for side in (0, 1)]
    names = [key for table in sides for key in table.columns if isinstance(key, str)]
    names = list(dict.fromkeys(names))
    choose_columns(names, wanted.kinds, "X")
    others = [name for name in names if wanted.takes_all and not same_name(name, wanted.kinds)]
    cells = {}
    for name in (*others, *wanted.kinds):
        a, b = (table.cells(same_name(name, table.columns) or name) for table in sides)
        cells[name] = a, b
    return cells


def _joined(columns: Iterable[Sequence[Any]], kinds: Mapping[str, str]) -> list[str]:
    spelt = [
        [spell(cell, kind) for cell in column]
        for column, kind in zip(columns, kinds.values(), strict=True)
    ]
    return list(map(SEPARATOR.join, zip(*spelt, strict=True)))


def _are_joined(rows: Iterable[Any], kinds: Mapping[str, str]) -> bool:
    """Whether these are records as they travel, as when our jobs call a user's pipeline."""
    return all(isinstance(row, str) and row.count(SEPARATOR) == len(kinds) - 1 for row in rows)


def record_pairs(X: Any, kinds: Mapping[str, str]) -> list[Pair]:
    """The pairs of records in `X`."""
    X = listed(X)
    if _are_pairs(X, str) and _are_joined((side for row in X for side in row), kinds):
        return [(a, b) for a, b in X]
    cells = paired_cells(X, Wanted(dict(kinds), False))
    a, b = (_joined([cells[name][side] for name in kinds], kinds) for side in (0, 1))
    return list(zip(a, b, strict=True))


def records(given: Any, kinds: Mapping[str, str], name: str) -> list[str]:
    """The records in a table. `name` is the argument's."""
    given = listed(given)
    if isinstance(given, list) and _are_joined(given, kinds):
        return given
    table = _Table(given, name, _RECORDS)
    return _joined(map(table.cells, choose_columns(table.columns, kinds, name)), kinds)


def as_dicts(given: Any, name: str) -> list[dict[Any, Any]]:
    """Each row of a table with all its cells, as they are. `name` is the argument's."""
    table = _Table(listed(given), name, _RECORDS)
    rows = zip(*map(table.cells, table.columns), strict=True)
    return [dict(zip(table.columns, row, strict=True)) for row in rows]


def record(given: Any, kinds: Mapping[str, str], name: str) -> str:
    """One record, from a dict or a row of a pandas table. A field that it lacks is missing."""
    given = given.to_dict() if len(getattr(given, "shape", ())) == 1 else given
    if not isinstance(given, Mapping):
        raise InputTypeError(
            f"This model compares records, so it needs a dict with the fields "
            f"{', '.join(kinds)}. {name} is {given!r:.60}."
        )
    columns = [same_name(field, given) for field in kinds]
    if given and not any(columns):
        choose_columns(given, kinds, "the record")
    return _joined(([given.get(column)] for column in columns), kinds)[0]
