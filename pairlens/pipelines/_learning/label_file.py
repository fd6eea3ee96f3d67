"""The file of answers, which people edit in spreadsheets and which `train` reads too.

A row has a pair, its `label`, its `pair_id` and why it was `asked`. A spreadsheet may reformat the
dates and numbers in a pair, but it leaves the id alone, so the id says which pair is meant.
"""

import hashlib
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pairlens._io import check_output, open_pairs, write_table
from pairlens._io.cells import as_text
from pairlens._io.messages import quoted
from pairlens._io.paths import PathLike, extension_of
from pairlens._runtime.errors import InputError, InputTypeError
from pairlens._runtime.field_names import same_name
from pairlens.pipelines._learning.answers import Answer, read_answer

ItemPair = tuple[Any, Any]  # two texts, or two records as dicts
_ID, _ASKED = "pair_id", "asked"
_CHOSEN, _AT_RANDOM = "chosen", "at random"
_WRITTEN = {Answer.NO: 0, Answer.YES: 1, Answer.UNSURE: "unsure", Answer.OPEN: None}


def pair_id(a: str, b: str) -> str:
    """The same in either order. Its first letter keeps a spreadsheet from reading a number."""
    both = "\0".join(sorted((a, b))).encode("utf-8", "surrogatepass")
    return "p" + hashlib.blake2b(both, digest_size=7).hexdigest()


def check_label_file(path: Any, inputs: Sequence[PathLike | None] = ()) -> None:
    """Refuse, before any work, a file that could not take the answers."""
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"labels must be the path of a CSV file, not {path!r:.40}.")
    if extension_of(path) not in (".csv", ".tsv", ".xlsx"):
        raise InputError(f"The labels go to a file such as labels.csv, and not to {path}.")
    check_output(path, inputs, table=True)


@dataclass
class Entry:
    """One row."""

    id: str
    sides: ItemPair
    answer: Answer
    at_random: bool = False
    others: dict[str, Any] = field(default_factory=dict)  # the cells of the user's own columns


class LabelFile:
    """Each change replaces the file whole, so no interruption leaves half a row.

    Without a `path`, the answers are only held in memory. `fields` is empty for texts. `known`
    gives the sides of the pair with an id, or None. `identify` gives the id of two sides.
    """

    def __init__(
        self,
        path: PathLike | None,
        fields: Sequence[str],
        known: Callable[[str], ItemPair | None],
        identify: Callable[[ItemPair], str],
    ) -> None:
        self.path, self._known, self._identify = path, known, identify
        self._fields = {name: (f"left_{name}", f"right_{name}") for name in fields}
        self._texts, self._label = ("text_a", "text_b"), "label"
        self._entries: list[Entry] = []
        self._seen: tuple[int, int] | None = None
        self._catch_up()

    @property
    def entries(self) -> dict[str, Entry]:
        """By their ids, in the order of the file."""
        by_id: dict[str, Entry] = {}
        for entry in self._entries:
            if entry.id not in by_id or entry.answer > by_id[entry.id].answer:
                by_id[entry.id] = entry
        return by_id

    def _state(self) -> tuple[int, int] | None:
        if self.path is None or not os.path.exists(self.path):
            return None
        status = os.stat(self.path)
        return (status.st_mtime_ns, status.st_size) if status.st_size else None

    def _catch_up(self) -> None:
        """Read the file if someone else has written it, so that their answers are not lost."""
        state = self._state()
        if self.path is not None and state not in (None, self._seen):
            self._entries, self._seen = self._read(self.path), state

    def _read(self, path: PathLike) -> list[Entry]:
        fields = list(self._fields) or None
        with open_pairs(path, labels="required", fields=fields, header=True, markup="none") as file:
            (rows,) = list(file.chunks(None)) or [file.table.empty()]
        self._fields, self._texts, self._label = file.fields, (file.a, file.b), str(file.label)
        id_column, asked_column = (same_name(name, rows.cells) for name in (_ID, _ASKED))
        ours = {*self._side_columns(), self._label, id_column, asked_column}
        entries, labelled = [], dict[str, tuple[Answer, int]]()
        for row, line in enumerate(rows.lines):
            cells = {name: column[row] for name, column in rows.cells.items()}
            place = f"{file.table.name}, {file.table.unit} {line}"
            if (answer := read_answer(cells[self._label])) is None:
                raise InputError(
                    f"{place}: the label {quoted(as_text(cells[self._label]))} is unclear. "
                    "Write yes or 1, no or 0, or unsure; or leave it empty."
                )
            id = as_text(cells.get(id_column or "")).strip().lower()
            if self._known(id) is None:
                id = self._identify(rows.texts[row])
            if answer >= Answer.NO:
                first, first_line = labelled.setdefault(id, (answer, line))
                if first != answer:
                    raise InputError(
                        f"{place}: this pair has the other label in {file.table.unit} "
                        f"{first_line}. Correct or delete one of the two."
                    )
            at_random = as_text(cells.get(asked_column or "")).strip().lower() == _AT_RANDOM
            others = {name: cell for name, cell in cells.items() if name not in ours}
            entries.append(Entry(id, self._known(id) or rows.texts[row], answer, at_random, others))
        return entries

    def _side_columns(self) -> list[str]:
        return [name for both in self._fields.values() or [self._texts] for name in both]

    def rows(self) -> list[dict[str, Any]]:
        """As they are written. The two values of a field stand side by side."""
        names = list(dict.fromkeys(name for entry in self._entries for name in entry.others))
        rows = []
        for entry in self._entries:
            values: Sequence[Any] = entry.sides
            if self._fields:
                values = [record[name] for name in self._fields for record in entry.sides]
            row = dict(zip(self._side_columns(), values, strict=True))
            row |= {self._label: _WRITTEN[entry.answer], _ID: entry.id}
            row[_ASKED] = _AT_RANDOM if entry.at_random else _CHOSEN
            rows.append(row | {name: entry.others.get(name) for name in names})
        return rows

    def _write(self) -> None:
        if self.path is None:
            return
        if self._seen and extension_of(self.path) == ".xlsx":
            _refuse_other_sheets(self.path)
        rows = self.rows()
        names = list(rows[0]) if rows else [*self._side_columns(), self._label, _ID, _ASKED]
        with write_table(self.path, types=dict.fromkeys(self._side_columns(), "text")) as writer:
            writer.write({name: [row[name] for row in rows] for name in names})
        self._seen = self._state()

    def record(self, answers: Mapping[str, Answer], *, at_random: bool) -> None:
        """Give these pairs their answers, in the rows that they have or in new ones."""
        self._catch_up()
        entries = self.entries
        for id, answer in answers.items():
            if id in entries:
                entries[id].answer, entries[id].at_random = answer, at_random
            else:
                sides = self._known(id)
                assert sides is not None
                self._entries.append(Entry(id, sides, answer, at_random))
        self._write()

    def forget(self, id: str) -> None:
        """Take back an answer. A row that has the user's own notes stays, without its label."""
        self._catch_up()
        kept = []
        for entry in self._entries:
            if entry.id == id:
                entry.answer = Answer.OPEN
            if entry.id != id or any(entry.others.values()):
                kept.append(entry)
        self._entries = kept
        self._write()


def _refuse_other_sheets(path: PathLike) -> None:
    from python_calamine import CalamineWorkbook

    if len(CalamineWorkbook.from_path(path).sheet_names) > 1:
        raise InputError(
            f"{path} has several sheets, and writing answers to it would lose the others. "
            "Save the sheet of labels as a CSV file, and name that."
        )
