"""The results of matching."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from pairlens._io.names import free_names
from pairlens._meaning.flags import Flag, flags_cell
from pairlens._pickling import Pickled, public
from pairlens._reports.pages import as_frame
from pairlens._runtime.errors import InputTypeError


@public()
@dataclass(frozen=True)
class Match(Pickled):
    """One candidate for one query.

    Attributes
    ----------
    query, candidate : str or dict
        The two texts. A record is a dict of its values as they were read, with None for a missing
        one.
    rank : int
        Its place among the query's matches, from 1.
    score : float
        The model's score, or for a classifier the probability of a match.
    flags : tuple of Flag
        Where the two texts disagree. Records have none.
    query_row, candidate_row : int
        Their places among the queries and among the present candidates, from 0.
    candidate_id : str or int
        The candidate's id in its `Index`. Unlike its row, this stays when others are removed.
    verdict : {"same", "unsure", "different"}
        Whether the two texts are shown to mean the same. It does not depend on the score. For
        records it is the model's decision, or "unsure" for a pair unlike all its training matches.

    Examples
    --------
    >>> import pairlens
    >>> [[found]] = pairlens.match(["Pay 30 euros."], ["It rains.", "Pay 90 euros."], top=1)
    >>> found.rank, found.candidate, found.candidate_row, [flag.kind for flag in found.flags]
    (1, 'Pay 90 euros.', 1, ['number'])
    """

    query: Any
    rank: int
    candidate: Any
    score: float
    flags: tuple[Flag, ...]
    query_row: int
    candidate_row: int
    candidate_id: Any = None
    verdict: str | None = None


def field_columns(side: str, fields: Iterable[str]) -> dict[str, str]:
    """The name of each field's column in a table of matches, for "query" or "candidate"."""
    names = free_names([f"{side}_{name}" for name in fields], [f"{side}_row", f"{side}_id"])
    return dict(zip(fields, names, strict=True))


@public()
class Matches(Pickled, Sequence[list[Match]]):
    """The result of `match`: for each query, a list of its `Match`es, best first.

    It is a sequence with one item for each query. A query without a match has an empty list.

    Examples
    --------
    >>> import pairlens
    >>> found = pairlens.match(["A dog runs.", ""], ["It rains.", "A dog is running."], top=1)
    >>> len(found), found[0][0].candidate, found[1]
    (2, 'A dog is running.', [])
    >>> found.to_dict()["candidate_row"]
    [1, None]
    """

    def __init__(
        self, queries: list[Any], found: list[list[Match]], fields: Sequence[str], has_ids: bool
    ) -> None:
        self._queries, self._found, self._fields, self._has_ids = queries, found, fields, has_ids

    def __len__(self) -> int:
        return len(self._found)

    def __iter__(self) -> Iterator[list[Match]]:
        return iter(self._found)

    def __getitem__(self, row: Any) -> Any:
        if not isinstance(row, Integral | slice):
            raise InputTypeError(f"Matches takes a query's row, not {row!r:.40}. See to_dict().")
        return self._found[row]

    def __repr__(self) -> str:
        return f"<{sum(map(len, self)):,} matches for {len(self):,} queries>"

    def to_dict(self) -> dict[str, list[Any]]:
        """Give the matches as columns.

        Returns
        -------
        dict of str to list
            A row for each match, with the attributes of `Match`. A query without a match has one
            row, mostly of None. `candidate_id` is there if the index was given ids, or has had a
            candidate removed. Records have the columns `query_<field>` and `candidate_<field>` in
            place of `query`, `candidate` and `flags`.
        """
        rows: list[dict[str, Any]] = [
            values
            for row, (query, own) in enumerate(zip(self._queries, self, strict=True))
            for values in [vars(m) | {"flags": flags_cell(m.flags)} for m in own]
            or [{"query": query, "query_row": row}]
        ]
        columns: dict[str, list[Any]] = {}
        for name in Match.__annotations__:
            cells = [values.get(name) for values in rows]
            if self._fields and name in ("query", "candidate"):
                for field, column in field_columns(name, self._fields).items():
                    columns[column] = [record and record[field] for record in cells]
            elif name == "flags":
                columns |= {} if self._fields else {name: cells}
            elif name != "candidate_id" or self._has_ids:
                columns[name] = cells
        return columns

    def to_frame(self) -> Any:
        """Give the matches as a table.

        Returns
        -------
        pandas.DataFrame
            The columns of `to_dict`.
        """
        columns: dict[str, Any] = self.to_dict()
        if self._has_ids:  # beside a None, whole numbers would become floats
            columns["candidate_id"] = np.array(columns["candidate_id"], object)
        whole = dict.fromkeys(("rank", "candidate_row"), "Int64")
        return as_frame(columns).astype(whole | {"score": float})
