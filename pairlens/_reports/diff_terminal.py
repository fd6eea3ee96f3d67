"""A document's changes, the gravest first. Signs carry the meaning, so it reads without colour."""

from collections.abc import Iterator
from itertools import groupby, zip_longest

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from pairlens._reports import diff
from pairlens._reports.diff import DOUBTED, EDITED, FLAGGED, Paragraph, Result
from pairlens._reports.pages import visible

_MARKS = {
    FLAGGED: ("*{}*", "bold red"),
    DOUBTED: ("?{}?", "bold yellow"),
    EDITED: ("{{{}}}", "yellow"),
}
_COLOURS = {"changed": "red", "added": "green", "removed": "red", "reworded": "yellow", "same": ""}
_CONTEXT = 60  # characters to keep beside an edit


def _marked(paragraph: Paragraph, side: str) -> Text:
    """An added or removed paragraph is shown whole, and any other around its edits."""
    by_mark = groupby(diff.pieces(paragraph, side), lambda piece: piece.mark)
    runs = [("".join(piece.text for piece in run), mark) for mark, run in by_mark]
    text = Text()
    for place, (characters, mark) in enumerate(runs, 1):
        characters = characters.replace("\n\n", " ¶ ")
        if mark:
            text.append(_MARKS[mark][0].format(visible(characters)), _MARKS[mark][1])
            continue
        if len(characters) > 3 * _CONTEXT and paragraph["status"] not in ("added", "removed"):
            head = characters[:_CONTEXT].rpartition(" ")[0]
            tail = characters[-_CONTEXT:].partition(" ")[2] if place < len(runs) else ""
            characters = f"{head} ... {tail}"
        text.append(visible(characters))
    return text


def _entry(paragraph: Paragraph) -> Table:
    status = paragraph["status"]
    rows = [
        (sign, _marked(paragraph, side))
        for sign, side in (("-", "old"), ("+", "new"))
        if paragraph[side] is not None
    ]
    if status == "same":
        rows = [("=", rows[1][1])]
    for sign, flags in (("!", paragraph["flags"]), ("?", paragraph["doubts"])):
        for flag in flags:
            rows.append((sign, Text(visible(f"{flag['kind']}: {diff.flag_words(flag)}"), "bold")))
    if paragraph["moved_from"]:
        rows.append(("<", Text(visible(f"moved from {paragraph['moved_from']}"), "cyan")))
    labels = [Text(f"  {status}", _COLOURS[status])] * (status != "same")
    labels += [Text("  moved", "cyan")] * paragraph["moved"]
    table = Table.grid(padding=(0, 1))
    table.add_column(width=10, no_wrap=True)
    table.add_column(width=1)
    table.add_column(overflow="fold")
    for label, row in zip_longest(labels, rows):
        table.add_row(label, *row or ())
    return table


def _heading(paragraph: Paragraph) -> str:
    return diff.heading_path(paragraph, "old" if paragraph["new"] is None else "new")


def _section(title: str, paragraphs: list[Paragraph]) -> Iterator[RenderableType]:
    yield from (Text(), Text(f"{title} ({len(paragraphs):,})", "bold underline"))
    for heading, run in groupby(paragraphs, _heading):
        members = [*run]
        yield Text()
        if heading and heading != (members[0]["new"] or members[0]["old"]):
            yield Text(visible(heading), "bold")
        yield from map(_entry, members)


def drawing(result: Result) -> RenderableType:
    """For a Rich console."""
    paragraphs, counts = result["paragraphs"], result["counts"]
    parts: list[RenderableType] = [Text(diff.summary(result), "bold")]
    for title, places in diff.grouped(result).items():
        parts += _section(title, [paragraphs[place] for place in places])
    if counts["changed"] or counts["reworded"]:
        parts += [Text(), Text("- old  + new  *flagged*  ?in doubt?  {edited}", "dim")]
    if counts["reworded"]:
        parts.append(Text(diff.CAVEAT, "dim"))
    return Group(*parts)
