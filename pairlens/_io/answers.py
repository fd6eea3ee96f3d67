"""A table read as answers, each with its references and its question."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from typing import Any, Literal, Unpack

from pairlens._io.cells import as_text, is_blank
from pairlens._io.columns import label_candidates
from pairlens._io.messages import Tally, counted, listed, quoted, warn
from pairlens._io.names import ANSWERS, LABELS, REFERENCES, has_text_pair, name_key
from pairlens._io.pairs import LabelUse, PairFile, PairOptions, open_pairs
from pairlens._io.paths import PathLike
from pairlens._io.table import Rows, Table
from pairlens._io.texts import HtmlWatch, TextCheck, cell_text, check_markup
from pairlens._runtime.checks import MOST_CHARACTERS
from pairlens._runtime.errors import InputError
from pairlens._runtime.field_names import Fields

#: When a table is read as answers, and not as plain pairs: always; if its columns have the names
#: for it; only if it has a column `references`; or never.
When = Literal["always", "named", "listed", "never"]

_NAMES = {
    "references": ("references", "referenceanswers", *REFERENCES),
    "answer": ANSWERS,
    "question": ("question", "questiontext"),
}
_STRING = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_PRINTED_LIST = re.compile(rf"\[(?:\s*{_STRING}(?:\s*,)?)+\s*\]")  # by Python or by NumPy
_SEPARATED = re.compile(r"\||^[^;]{1,40}(;[^;]{1,40})+$")


def references_in(cell: Any, is_plural: bool) -> list[Any]:
    """The references in a cell. A list may be spelt as in JSON or in Python."""
    if isinstance(cell, list):
        return cell
    text = cell.strip() if isinstance(cell, str) else ""
    has_strings = re.match(r"""\[\s*["'“‘]""", text)
    if not (has_strings or (is_plural and text.startswith("["))):
        if is_plural and _SEPARATED.search(text):
            raise ValueError(
                """has '|' or ';'. Write it as a list: ["one", "two"] or ["one|two"]"""
            )
        return [cell]
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    if _PRINTED_LIST.fullmatch(text):
        with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):
            return list(map(ast.literal_eval, re.findall(_STRING, text)))
    if has_strings or text.endswith("]"):
        raise ValueError('is not a list such as ["Paris", "City of Light"]')
    return [cell]


@dataclass(frozen=True)
class AnswerFile(PairFile):
    """`a` is the column of the references, and `b` that of the answers."""

    question: str | None = None

    @property
    def types(self) -> dict[str, Any]:
        has_lists = any(isinstance(cell, list) for cell in self.table.preview.cells.get(self.a, ()))
        texts = (self.b, self.question, None if has_lists else self.a)
        return self.table.types | {name: "text" for name in texts if name}

    def chunks(self, size: int | None, check: TextCheck | None = None) -> Iterator[Rows]:
        """Each row's `texts` are a list of references, the answer, and the question or ""."""
        table, texts = self.table, list[Any]()
        check_markup(markup := table.options.markup)
        check = check if table.options.skip_bad_rows else None
        is_plural, html = name_key(self.a).endswith("s"), HtmlWatch(table)
        places = {
            name: table.fields.index(name) for name in (self.a, self.b, self.question) if name
        }

        def text_of(cell: Any) -> str:
            if isinstance(cell, list | dict):
                raise ValueError("holds a list or an object where a text should be")
            text = cell_text(as_text(cell), markup)
            if len(text) > MOST_CHARACTERS:
                raise ValueError(f"has {len(text):,} characters; the limit is {MOST_CHARACTERS:,}")
            if problem := check and check(text):
                raise ValueError(problem)
            return "" if is_blank(text) else text

        def take_texts(cells: list[Any]) -> str | None:
            row = {name: getattr(cells[i], "shown", cells[i]) for name, i in places.items()}
            name = self.a
            try:
                references = [*filter(None, map(text_of, references_in(row[name], is_plural)))]
                answer = text_of(row[name := self.b])
                question = text_of(row.get(name := self.question or ""))
            except ValueError as error:
                return f"the cell in {quoted(name)} {error}"
            for name, i in places.items():
                cells[i] = row[name]
            texts.append((references or [""], answer, question))
            return None

        unanswered, unreferenced = Tally(), Tally()
        for rows in table.chunks(size, check=take_texts):
            rows.texts[:], texts[:] = texts, []
            for line, (references, answer, _) in zip(rows.lines, rows.texts, strict=True):
                if not answer:
                    unanswered.add(line)
                if not references[0]:
                    unreferenced.add(line)
            html.see(rows.lines, (references + others for references, *others in rows.texts))
            yield rows
        html.close()
        for tally, problem, outcome in (
            (unanswered, "a blank answer", "A blank answer is wrong"),
            (unreferenced, "no reference", "Without one, no answer is right"),
        ):
            if tally.count:
                rows_with = f"{counted(tally.count, 'row')} with {problem}"
                warn(f"{table.name}: {rows_with} ({tally.places(table.unit)}). {outcome}.")

    def label_cells(self, rows: Rows) -> list[Any]:
        return super().label_cells(replace(rows, texts=[(a[0], b) for a, b, _ in rows.texts]))


def _named(table: Table, keys: tuple[str, ...]) -> str | None:
    """The column with the first of these usual names."""
    by_key = {name_key(name): name for name in reversed(table.columns)}
    return next((by_key[key] for key in keys if key in by_key), None)


def _label(
    table: Table, texts: list[str], wanted: str | int | None, labels: LabelUse
) -> str | None:
    if labels == "ignore":
        return None
    if wanted is not None:
        if (label := table.find(wanted, "--label")) in texts:
            raise InputError(f"--label: {quoted(label)} is one of the texts of {table.name}.")
        return label
    found = [name for name in label_candidates(table, *texts[:2]) if name not in texts]
    correct = _named(table, ("correct", "iscorrect"))
    if correct and not LABELS.intersection(map(name_key, found)):
        return correct
    if len(found) != 1 and labels == "required":
        problem = "several possible labels:" if found else "no clear column of labels among"
        raise InputError(
            f"{table.name} has {problem} {listed(found or table.columns)}. Name one with --label."
        )
    return found[0] if len(found) == 1 else None


def open_answers(
    source: PathLike,
    when: When,
    *,
    question: str | int | None = None,
    labels: LabelUse = "optional",
    fields: Fields = None,
    **options: Unpack[PairOptions],
) -> AbstractContextManager[PairFile]:
    """As `open_pairs`, but it gives an `AnswerFile` `when` the table is to be read as answers.

    The option `a` names the column of the references, and `b` that of the answers.
    """
    asked = {"references": options.get("a"), "answer": options.get("b"), "question": question}
    flags = ("--references", "--answer") if when == "always" else ("--a", "--b")

    def layout(table: Table) -> AnswerFile | None:
        a, b, own_question = (
            _named(table, _NAMES[role]) if given is None else table.find(given, flag)
            for (role, given), flag in zip(asked.items(), (*flags, "--question"), strict=True)
        )
        if question is None and when == "listed":
            others = [name for name in table.columns if name not in (a, b)]
            is_other = asked["references"] is None and (asked["answer"] or has_text_pair(others))
            if is_other or not b or name_key(a) != "references":
                return None
        if own_question in (a, b) and question is None:
            own_question = None
        if question is None and when == "named" and not (b and (a or own_question)):
            return None
        if not (a and b):
            role, flag = ("answer", flags[1]) if a else ("references", flags[0])
            columns = listed([*table.columns, *table.inner_names]) or "none, as it is empty"
            raise InputError(
                f"{table.name} has no column {role!r}. It has {columns}. Name it with {flag}."
            )
        texts = [a, b, *filter(None, [own_question])]
        if len(set(texts)) < len(texts):
            raise InputError(
                f"The references, answers and questions of {table.name} need a column each."
            )
        label = _label(table, texts, options.get("label"), labels)
        if notify := options.get("notify"):
            roles = {"answers": b, "references": a, "questions": own_question, "labels": label}
            found = ", ".join(f"{role} in {quoted(x)}" for role, x in roles.items() if x)
            notify(f"{table.name}: {found}{'' if own_question else '; no questions'}.")
        return AnswerFile(table, a, b, label, question=own_question)

    if fields is not None and question is not None:
        raise InputError("--question is for answers, and --fields for records. Give only one.")
    own = layout if when != "never" and fields is None else None
    return open_pairs(source, labels=labels, fields=fields, layout=own, **options)
