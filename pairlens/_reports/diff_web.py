"""A document's changes for a browser: both versions side by side. The page has no script."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import groupby
from pathlib import PurePath

from pairlens._reports import diff, web
from pairlens._reports.diff import Paragraph, Piece, Result
from pairlens._reports.pages import visible

_LIVE = re.compile(r"(?i)https?://|mailto:")  # any other target is shown, but cannot be followed
_GIST = 90  # characters of a paragraph that a list shows
# The boxes that filter the changes, by status. A paragraph that is the same is shown if it moved.
_FILTERS = {"changed": "changed", "added": "added", "removed": "removed", "reworded": "reworded"}
_FILTERS["same"] = "only moved"


@dataclass
class _Change:
    """A paragraph that differs.

    `filters` are the CSS classes under which it is shown. `before` and `after` have the number of
    the nearest change for each filter, the nearest first, so that a link can pass hidden changes.
    """

    number: int
    paragraph: Paragraph
    filters: list[str]
    before: list[tuple[int, str]] = field(default_factory=list)
    after: list[tuple[int, str]] = field(default_factory=list)


def _kinds(paragraph: Paragraph) -> list[str]:
    kinds = {flag["kind"] for flag in (*paragraph["flags"], *paragraph["doubts"])}
    return sorted(kind.replace(" ", "-") for kind in kinds)


def _filters(paragraph: Paragraph) -> list[str]:
    return [f"is-{paragraph['status']}", *(f"kind-{kind}" for kind in _kinds(paragraph))]


def _nearest(changes: Iterable[_Change]) -> list[list[tuple[int, str]]]:
    """For each change, the nearest earlier ones, each with the filters under which it is that."""
    last: dict[str, int] = {}
    nearest = []
    for change in changes:
        filters: dict[int, list[str]] = {}
        for name, number in last.items():
            if name.startswith("is-") or name in change.filters:  # other kinds hide the change
                filters.setdefault(number, []).append(name)
        numbers = sorted(filters, key=lambda number: abs(number - change.number))
        nearest.append([(number, " ".join(filters[number])) for number in numbers])
        last |= dict.fromkeys(change.filters, change.number)
    return nearest


def _changes(result: Result, places: Iterable[int]) -> dict[int, _Change]:
    """By their places in the document, and numbered in the order of `places`."""
    changes = {}
    for number, place in enumerate(places, 1):
        paragraph = result["paragraphs"][place]
        changes[place] = _Change(number, paragraph, _filters(paragraph))
    ordered = [*changes.values()]
    for change, before, after in zip(
        ordered, _nearest(ordered), _nearest(ordered[::-1])[::-1], strict=True
    ):
        change.before, change.after = before, after
    return changes


def _all_filters(changes: Iterable[_Change]) -> str:
    """The classes of something that is shown if any of these changes is."""
    return " ".join(sorted({name for change in changes for name in change.filters}))


def _cell(paragraph: Paragraph, side: str) -> list[tuple[str, list[Piece]]]:
    """Its pieces, in runs with the address that they lead to, or ""."""
    # Only the parts of a split or a join are on lines of their own.
    pieces = [
        piece._replace(text="\n".join(map(visible, piece.text.split("\n"))))
        for piece in diff.pieces(paragraph, side)
    ]
    runs = groupby(pieces, lambda piece: piece.link if _LIVE.match(piece.link) else "")
    return [(visible(address), [*run]) for address, run in runs]


def _opening(text: str) -> str:
    words = " ".join(diff.without_links(text).split())
    start = diff.start_of(words, _GIST)
    return start if start == words else f"{start} ..."


def _gist(paragraph: Paragraph) -> str:
    """One line for the list of changes."""
    flags = [*paragraph["flags"], *paragraph["doubts"]]
    if flags and all(flag["kind"] == "link" for flag in flags):
        count = "1 link" if len(flags) == 1 else f"{len(flags)} links"
        return f"{count} in: {_opening(paragraph['new'])}"
    if flags:
        # The longest flag tells most; a doubt speaks only if there is no flag.
        telling = [x for x in paragraph["flags"] if x["kind"] != "link"] or paragraph["doubts"]
        longest = max(telling, key=lambda flag: len(flag["a"] + flag["b"]))
        more = f", and {len(flags) - 1} more" if flags[1:] else ""
        return diff.flag_words(longest) + more
    text = paragraph["new"] or paragraph["old"]
    return "the heading" if text == paragraph["heading"] else _opening(text)


def _citation(paragraph: Paragraph) -> str:
    """Its number and heading in the new version, or in the old one if it was removed."""
    side = "old" if paragraph["new"] is None else "new"
    number, heading = paragraph[f"{side}_number"], paragraph["heading"]
    if paragraph["role"] != "body":
        return paragraph["role"].capitalize()
    if number and heading:
        label, _, title = heading.partition(" ")
        if label.rstrip(".") == number or heading.startswith(f"{number} "):
            return heading
        if label.rstrip(".") in number.split(".") or number.startswith(label):
            heading = title  # "D.8" says all that "8." does
    return " ".join(filter(None, (number, heading)))


def short_names(names: Sequence[str]) -> list[str]:
    """The files' names, each after the last folder in which the paths differ if they are equal.

    >>> short_names(["/legal/2023/terms/lease.md", "/legal/2024/terms/lease.md"])
    ['lease.md (2023)', 'lease.md (2024)']
    """
    old, new = (PurePath(name) for name in names)
    if old.name != new.name:
        return [old.name, new.name]
    for old_folder, new_folder in zip(old.parts[::-1], new.parts[::-1], strict=False):
        if old_folder != new_folder:
            return [f"{old.name} ({old_folder})", f"{new.name} ({new_folder})"]
    return [f"{old.name} (old)", f"{new.name} (new)"]


def page(result: Result, names: Sequence[str], path: str | os.PathLike[str] | None) -> str:
    """A whole page, also written to `path` if that is given."""
    paragraphs, places = result["paragraphs"], diff.grouped(result)
    changes = _changes(result, (place for group in places.values() for place in group))
    statuses = Counter(change.paragraph["status"] for change in changes.values())
    names = short_names(names)
    return web.render(
        "diff.html",
        path,
        title=f"Changes from {names[0]} to {names[1]}",
        names=names,
        summary=diff.summary(result),
        caveat=diff.CAVEAT,
        statuses=[(x, label, statuses[x]) for x, label in _FILTERS.items() if statuses[x]],
        kinds=Counter(kind for own in paragraphs for kind in _kinds(own)).most_common(),
        paragraphs=paragraphs,
        changes=changes,
        groups={title: [changes[place] for place in group] for title, group in places.items()},
        renumbered=[paragraph for paragraph in paragraphs if paragraph["renumbered"]],
        all_filters=_all_filters,
        cell=_cell,
        citation=_citation,
        flag_words=diff.flag_words,
        gist=_gist,
        heading_path=diff.heading_path,
        opening=_opening,
    )


def fragment(html: str) -> str:
    """A page for a notebook, in a frame, so that its styles touch nothing outside it."""
    # Without a base of its own, a link to a change would load the notebook into the frame.
    html = html.replace("<head>", '<head><base href="about:srcdoc">', 1)
    style = "width: 100%; height: 36rem; border: 0"
    return f'<iframe title="Changes" sandbox style="{style}" srcdoc="{escape(html)}"></iframe>'
