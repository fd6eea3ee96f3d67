"""An audit of the table that `dedupe` or `match` wrote, whose answers are kept in a file."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any, Unpack

from pairlens._io import Rows, open_table
from pairlens._io.cells import as_text, is_blank
from pairlens._io.paths import PathLike
from pairlens._io.table import ReadOptions
from pairlens._runtime.errors import InputError
from pairlens.features._records import SEPARATOR
from pairlens.features._records.cells import as_value
from pairlens.pipelines._learning.answers import Answer, Questions, read_answer
from pairlens.pipelines._learning.auditing import Audit, summarise
from pairlens.pipelines._learning.label_file import ItemPair, LabelFile, pair_id


def _added(name: str, columns: Mapping[str, Any]) -> str | None:
    """The column that a command added as `name`. It is `name_2` if the input had that name too."""
    found = [column for column in columns if re.fullmatch(rf"{name}(_\d+)?", column)]
    return found[-1] if found else None


def _item(cells: Mapping[str, list[Any]], columns: Mapping[str, str], row: int) -> Any:
    """A text, if there is one column, and else a record. `columns` has that of each field."""
    if len(columns) == 1:
        return as_text(cells[next(iter(columns.values()))][row])
    return {field: as_value(cells[column][row]) for field, column in columns.items()}


def _duplicates(rows: Rows, group: str, keep: str, name: str) -> list[ItemPair]:
    """Each row that is not kept, with the one that is kept for it. The rows may be sorted."""
    cells, names = rows.cells, list(rows.cells)
    groups, kept = list(map(as_value, cells[group])), list(map(read_answer, cells[keep]))
    leaders = {groups[row]: row for row in range(len(rows)) if kept[row] == Answer.YES}
    merged = [row for row in range(len(rows)) if kept[row] != Answer.YES]
    for row in merged:
        if kept[row] != Answer.NO or groups[row] not in leaders:
            raise InputError(
                f"{name}: the row at line {rows.lines[row]} has no kept row in its group. "
                "Audit the whole table that dedupe wrote."
            )
    shown = names[: names.index(group)]  # the input's own columns
    if closest := _added("closest", dict.fromkeys(names[len(shown) :])):
        # It repeats the text that was compared, and so tells which column that is.
        compared = [
            column
            for column in shown
            if all(cells[column][leaders[groups[row]]] == cells[closest][row] for row in merged)
        ]
        shown = compared[:1] or shown
    columns = {column: column for column in shown}
    return [
        (_item(cells, columns, leaders[groups[row]]), _item(cells, columns, row)) for row in merged
    ]


def _matches(rows: Rows) -> list[ItemPair]:
    """Each row that has a candidate."""
    cells = rows.cells
    fields = [name.removeprefix("query_") for name in cells if name.startswith("query_")]
    fields = [name for name in fields if name not in ("row", "id") and f"candidate_{name}" in cells]
    sides = [
        {field: f"{side}_{field}" for field in fields} or {"text": side}
        for side in ("query", "candidate")
    ]
    linked = [row for row, rank in enumerate(cells["rank"]) if not is_blank(rank)]
    return [(_item(cells, sides[0], row), _item(cells, sides[1], row)) for row in linked]


def read_merges(path: PathLike, **options: Unpack[ReadOptions]) -> list[ItemPair]:
    """The merged pairs in what `dedupe` or `match` wrote."""
    with open_table(path, **options) as table:
        (rows,) = list(table.chunks(None)) or [table.empty()]
    group, keep = _added("group", rows.cells), _added("keep", rows.cells)
    if group and keep:
        merges = _duplicates(rows, group, keep, table.name)
    elif "rank" in rows.cells and any(re.match(r"candidate(?!_(row|id)$)", x) for x in rows.cells):
        merges = _matches(rows)
    else:
        raise InputError(
            f"{table.name} is not what dedupe or match wrote: it has neither the columns 'group' "
            "and 'keep', nor 'rank' and those of the query and the candidate."
        )
    if not merges:
        raise InputError(f"{table.name} has no merge to audit.")
    return merges


def _identify(sides: ItemPair) -> str:
    return pair_id(*(x if isinstance(x, str) else SEPARATOR.join(x.values()) for x in sides))


class MergeAudit:
    """Merges in a random order. The sample is those up to the first that the file of labels lacks.

    So answers about other merges, which somebody may have picked out, never count.
    """

    def __init__(self, merges: list[ItemPair], labels: PathLike, budget: int, seed: int) -> None:
        ids = list(map(_identify, merges))
        self._sides = dict(zip(ids, merges, strict=True))
        # By hashes, so that sorting the table draws the same sample. Equal merges are drawn apart.
        lots = [
            (hashlib.blake2b(f"{seed} {id} {copy}".encode()).digest(), id)
            for id, count in Counter(ids).items()
            for copy in range(count)
        ]
        self._order = [id for _, id in sorted(lots)]
        self.budget = min(budget, len(merges))
        fields = [] if isinstance(merges[0][0], str) else list(merges[0][0])
        self.file = LabelFile(labels, fields, self.sides, _identify)

    def sides(self, id: str) -> ItemPair | None:
        return self._sides.get(id)

    def _sample(self) -> list[tuple[str, Answer]]:
        entries, sample = self.file.entries, []
        for id in self._order:
            if id not in entries:
                break
            sample.append((id, entries[id].answer))
        return sample

    def given(self) -> list[Answer]:
        """The answers so far. A row that was left empty has none."""
        return [answer for _, answer in self._sample() if answer != Answer.OPEN]

    def questions(self, count: int, *, skip_open: bool = False) -> Questions:
        """The next merges in the random order. With `skip_open`, only those without a row."""
        entries, ids = self.file.entries, dict[str, None]()
        for id in self._order:
            if len(ids) == count:
                break
            if id not in entries or (entries[id].answer == Answer.OPEN and not skip_open):
                ids[id] = None
        return Questions(list(ids), at_random=True)

    def has_settled(self) -> bool:
        """Every answer narrows the interval."""
        return False

    def result(self) -> Audit:
        if not self.given():
            raise InputError(
                f"{self.file.path} has no answer for the random sample of these merges. Fill in "
                "its column of labels, and use the same --seed as when the rows were added."
            )
        errors = [self._sides[id] for id, answer in self._sample() if answer == Answer.NO]
        return summarise(self.given(), len(self._order), errors)
