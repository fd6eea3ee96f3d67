"""`candidates`: the pairs of one or two lists that look alike enough to be worth a question."""

import logging
from collections.abc import Sequence
from typing import Any

import numpy as np

from pairlens._io.messages import listed
from pairlens._runtime.checks import as_count
from pairlens._runtime.errors import InputError, TextTooLongError
from pairlens._runtime.field_names import Fields, names_key, same_name, wanted_fields
from pairlens._runtime.parallel import worker_count
from pairlens._runtime.progress import stage
from pairlens._text.cleaning import clean
from pairlens.ensemble._folds import as_seed
from pairlens.features._extractor import Reader
from pairlens.features._pairs import Chunk, as_texts, map_chunks
from pairlens.features._records import tables
from pairlens.features._records.kinds import choose_kinds
from pairlens.pipelines._search.shortlists import Finder, weighed
from pairlens.pipelines._search.sketches import Sketches, record_sketches, text_sketches

TOP = 5
_STEP = 1000  # items between two reports of progress
Kinds = dict[str, str]  # of the fields; empty for texts


def _sketches(
    items: Sequence[str], name: str, kinds: Kinds, n_jobs: int | None
) -> tuple[np.ndarray, Sketches | None]:
    """The first row of each distinct item that is not blank, and the sketches of those."""
    first_rows: dict[str, int] = {}
    for row, item in enumerate(items):
        first_rows.setdefault(item, row)
    distinct = [item for item in first_rows if clean(item).strip()]

    def sketch(chunk: Chunk) -> Sketches:
        if kinds:
            return record_sketches([item for item, _ in chunk.pairs], kinds)
        batch = Reader().batch(chunk)
        return text_sketches(batch).take(batch.given[:, 0])

    try:
        parts = map_chunks(sketch, [(x, x) for x in distinct], n_jobs, f"Reading the {name}")
    except TextTooLongError as error:
        problem = error.problem.replace("text a", f"one of the {name}")
        raise TextTooLongError(first_rows[distinct[error.row]], problem) from None
    rows = np.array([first_rows[item] for item in distinct], np.int64)
    return rows, Sketches.joined(parts) if parts else None


def near_rows(
    items: Sequence[str],
    others: Sequence[str] | None,
    kinds: Kinds,
    *,
    top: int,
    sample: int | None,
    seed: int,
    n_jobs: int | None,
) -> list[tuple[int, int]]:
    """Each pair as its two rows. Within one list the earlier comes first, as `dedupe` has it."""
    rows, sketches = _sketches(items, "items", kinds, n_jobs)
    other_rows, other_sketches = rows, sketches
    if others is not None:
        other_rows, other_sketches = _sketches(others, "others", kinds, n_jobs)
    if sketches is None or other_sketches is None:
        return []
    asking = np.sort(np.random.default_rng(seed).permutation(len(rows))[:sample])
    finder, found = Finder(other_sketches), dict[tuple[int, int], None]()
    with stage("Finding pairs", len(other_rows) + len(asking)) as advance:
        for first in range(0, len(other_rows), _STEP):
            finder.add(added := np.arange(first, min(first + _STEP, len(other_rows))))
            advance(len(added))
        for step in np.split(asking, range(_STEP, len(asking), _STEP)):
            queries = weighed(sketches.take(step), [finder], len(other_rows), bool(kinds))
            shortlists = finder.search(queries, top + (others is None), n_jobs)
            for row, shortlist in zip(rows[step].tolist(), shortlists, strict=True):
                near = other_rows[shortlist.texts].tolist()
                if others is None:
                    near = [other for other in near if other != row][:top]
                    found |= {(min(row, other), max(row, other)): None for other in near}
                else:
                    found |= {(row, other): None for other in near}
            advance(len(step))
    return list(found)


def _holds_records(items: Any) -> bool:
    """Whether these are dicts, or a table of several columns."""
    if isinstance(items, list):
        return bool(items) and isinstance(items[0], dict)
    return isinstance(items, dict) or len(getattr(items, "columns", ())) > 1


def shared_records(
    items: list[dict[str, Any]], others: list[dict[str, Any]] | None, fields: Fields
) -> tuple[Kinds, list[str]]:
    """The kind of each wanted field; and the columns that only one table has, but for its keys."""
    wanted, sides = wanted_fields(fields), (items, items if others is None else others)
    columns = [[name for name in side[0] if isinstance(name, str)] for side in sides]
    cells = {}
    for name in dict.fromkeys([*columns[0] * wanted.takes_all, *wanted.kinds]):
        name = same_name(name, wanted.kinds) or name
        a, b = (same_name(name, own) for own in columns)
        if a and b:
            cells[name] = [row[a] for row in sides[0]], [row[b] for row in sides[1]]
        elif name in wanted.kinds:
            has = listed(columns[bool(a)])
            raise InputError(f"The {'others' if a else 'items'} lack {name!r}. They have {has}.")
    unshared = [
        name
        for own, other in (columns, columns[::-1])
        for name in own
        if not (same_name(name, other) or names_key(name))
    ]
    if not cells:
        raise InputError(
            f"The two tables share no column: one has {listed(columns[0])}, and the other "
            f"{listed(columns[1])}. Give the columns to compare the same names."
        )
    if unshared and wanted.takes_all:
        logging.getLogger("pairlens").info("Left out, as one table lacks it: %s.", listed(unshared))
    return choose_kinds(cells, wanted), unshared


def _as_paired(
    records: list[dict[str, Any]], kinds: Kinds, unshared: list[str]
) -> list[dict[str, Any]]:
    """So that `fields="all"` finds the same fields in the pairs, each under one name."""
    names = {name: same_name(name, kinds) or name for name in records[0] if isinstance(name, str)}
    kept = {name: field for name, field in names.items() if name not in unshared}
    return [{field: record[name] for name, field in kept.items()} for record in records]


def candidates(
    items: Any,
    others: Any = None,
    *,
    fields: Fields = None,
    top: int = TOP,
    sample: int | None = None,
    random_state: Any = 0,
    n_jobs: int | None = None,
) -> list[tuple[Any, Any]]:
    """Find the pairs that are worth asking about: each item with its nearest. It needs no model.

    Parameters
    ----------
    items : list, array or Series of texts; or a table of records, or a list of dicts
        Blank items are left out, and of exact copies only the first is taken.
    others : the same, optional
        A second list to link `items` with. Without it, `items` is to be deduplicated.
    fields : "all", list of str, or dict, optional
        The fields of records. For dicts, and for a table of several columns, the default is "all".
    top : int, default=5
        The most pairs for an item.
    sample : int, optional
        Find pairs for only this many random items, among all. `learn` uses no more than 50,000
        pairs, so 10,000 is enough for it.
    random_state : int, RandomState or None, default=0
        Draws the `sample`.
    n_jobs : int, optional
        Threads. None is one, and -1 is one for each core.

    Returns
    -------
    list of pairs
        An `X` for `learn` and for any estimator. A record is a dict of its cells as they were
        given, with its id and other columns that are no fields, so give `learn` the same `fields`.

    Examples
    --------
    >>> candidates(["It rains.", "A dog runs.", "It is raining.", "A dog is running."], top=1)
    [('It rains.', 'It is raining.'), ('A dog runs.', 'A dog is running.')]
    """
    top, seed = as_count("top", top), as_seed(random_state)
    sample = None if sample is None else as_count("sample", sample)
    worker_count(n_jobs)
    given = {"items": items} if others is None else {"items": items, "others": others}
    given = {name: tables.listed(side) for name, side in given.items()}
    sides: list[list[Any]]
    if fields is None and not _holds_records(given["items"]):
        kinds: Kinds = {}
        sides = texts = [as_texts(side, name) for name, side in given.items()]
    else:
        sides = [tables.as_dicts(side, name) for name, side in given.items()]
        if not all(sides):
            return []
        second = None if others is None else sides[1]
        kinds, unshared = shared_records(sides[0], second, "all" if fields is None else fields)
        sides = [_as_paired(side, kinds, unshared) for side in sides]
        texts = [tables.records(side, kinds, name) for name, side in zip(given, sides, strict=True)]
    options: dict[str, Any] = {"top": top, "sample": sample, "seed": seed, "n_jobs": n_jobs}
    found = near_rows(texts[0], None if others is None else texts[1], kinds, **options)
    return [(sides[0][a], sides[-1][b]) for a, b in found]
