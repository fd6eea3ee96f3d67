"""How well `diff` pairs paragraphs, and tells material revisions from harmless ones."""

import random
from collections.abc import Iterator, Sequence

import numpy as np

import pairlens
from scripts.reproduce import revisions
from scripts.reproduce.figures import Table, figure

_DOCUMENTS, _CLAUSES = 20, 60
_MODEL = "mean"  # the quickest; the status does not depend on the model


def _row(title: str, hits: Sequence[bool]) -> list[str]:
    return [
        title,
        f"{sum(hits):,} of {len(hits):,}",
        figure(np.array(hits), np.ones(len(hits), bool)),
    ]


def is_changed(revision: revisions.Revision) -> bool:
    counts = pairlens.diff(revision.old, revision.new, model=_MODEL, markup="none").counts
    return bool(counts["changed"] + counts["added"] + counts["removed"])


def has_flag(revision: revisions.Revision) -> bool:
    result = pairlens.diff(revision.old, revision.new, model=_MODEL, markup="none")
    return any(paragraph.flags for paragraph in result.paragraphs)


def _numbers(text: str | None, width: int) -> tuple[int, ...]:
    """The places of some paragraphs in their document, from their clause numbers."""
    labels = (part.split(". ")[0].split(".") for part in text.split("\n\n")) if text else ()
    return tuple(
        (int(own[0]) - 1) * width + int(own[1]) - 1
        if own[1:] and all(map(str.isdigit, own))
        else -1
        for own in labels
    )


def paired_right(split: str) -> Iterator[bool]:
    """For each paragraph of both versions, whether its group is exactly the true one."""
    pool, draw, written = revisions.clauses(split), random.Random(0), revisions.written(split)
    rewritten = [(own.old, own.new) for own in written if not own.is_material]
    for number in range(_DOCUMENTS):
        old, new, groups = revisions.documents(
            pool, _CLAUSES, draw, dict(rewritten[number::_DOCUMENTS])
        )
        result = pairlens.diff(old, new, model=_MODEL, markup="none")
        found = {(_numbers(own.old, 8), _numbers(own.new, 7)) for own in result.paragraphs}
        for group in groups:
            yield from [group in found] * sum(map(len, group))


def document_diff(split: str = "test") -> Table:
    table = [["Measure", "Count", "Share"], _row("Paragraphs paired right", [*paired_right(split)])]
    written, by_rule = revisions.written(split), [*revisions.by_rule(split)]
    for title, found, is_material in (
        ("Written, material", written, True),
        ("Written, harmless", written, False),
        ("Written, harmless, each edit alone", revisions.written(split, apart=True), False),
        ("By rule, material", by_rule, True),
        ("By rule, harmless", by_rule, False),
    ):
        hits = [is_changed(own) for own in found if own.is_material == is_material]
        table.append(_row(f"{title}: called `changed`", hits))
    hits = [has_flag(own) for own in written if not own.is_material]
    table.append(_row("Written, harmless: with a flag, and not only doubts", hits))
    return table


TABLES = (document_diff,)
