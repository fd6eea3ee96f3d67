"""What `diff` returns."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from pairlens._meaning.flags import Flag, Span
from pairlens._pickling import Pickled, public
from pairlens._runtime.file_arguments import check_arguments

STATUSES = ("changed", "added", "removed", "reworded", "same")


@public()
@dataclass(frozen=True)
class Paragraph(Pickled):
    """A paragraph in both versions of a document, or in one of them.

    Attributes
    ----------
    status : {"same", "reworded", "changed", "added", "removed"}
        A `changed` paragraph has at least one flag or doubt, and no other has any.
    old, new : str or None
        The text in each version, or None where it is absent. The parts of a split or a join have a
        blank line between them.
    moved : bool
        Whether it now stands elsewhere among the other paragraphs.
    score : float or None
        The model's score for the two texts, or None if there is only one.
    flags : list of Flag
        The changes of meaning. In each, `a` is from `old` and `b` from `new`.
    heading : str or None
        The heading that it stands under in the new version, or that it is. A removed paragraph
        has its old one.
    old_edits, new_edits : list of (int, int)
        The start and end of each run of words that only this version has, flagged or not.
    doubts : list of Flag
        The differences that might change the meaning.
    old_heading : str or None
        Its heading in the old version.
    moved_from : str or None
        Where a paragraph that `moved` stood, such as "clause 4.2, under 4. Ending the hire".
    old_parents, new_parents : list of str
        The headings above its heading in each version, the highest first.
    old_number, new_number : str or None
        The number by which it is cited, such as "D.8" for clause 8 of part D. A paragraph without
        one has that of its section.
    renumbered : bool
        Whether it has a number of its own in both versions, and the two differ.
    role : {"body", "header or footer", "front matter", "comment"}
        The part of the document that it belongs to.

    Examples
    --------
    >>> import pairlens
    >>> (paragraph,) = pairlens.diff("1. Pay within 30 days.", "2. Pay within 60 days.").paragraphs
    >>> paragraph.status, paragraph.flags[0].a, paragraph.flags[0].b
    ('changed', '30 days', '60 days')
    """

    status: str
    old: str | None
    new: str | None
    moved: bool
    score: float | None
    flags: list[Flag]
    heading: str | None
    old_edits: list[Span]
    new_edits: list[Span]
    doubts: list[Flag] = field(default_factory=list)
    old_heading: str | None = None
    moved_from: str | None = None
    old_parents: list[str] = field(default_factory=list)
    new_parents: list[str] = field(default_factory=list)
    old_number: str | None = None
    new_number: str | None = None
    renumbered: bool = False
    role: str = "body"


@public()
class DocumentDiff(Pickled):
    """The result of `diff`. Printed, it shows what the command does.

    Attributes
    ----------
    paragraphs : list of Paragraph
        Every paragraph of both versions once, in the order of the new one.
    counts : dict
        The number of `paragraphs` of each status, and of those that `moved`.

    Examples
    --------
    >>> import pairlens
    >>> pairlens.diff("You must pay.", "You must pay.\\n\\nWe may end the lease.").counts
    {'changed': 0, 'added': 1, 'removed': 0, 'reworded': 0, 'same': 1, 'moved': 0}
    """

    def __init__(self, paragraphs: list[Paragraph], names: Sequence[str]) -> None:
        self.paragraphs, self._names = paragraphs, names
        found = Counter(paragraph.status for paragraph in paragraphs)
        self.counts = {status: found[status] for status in STATUSES}
        self.counts["moved"] = sum(paragraph.moved for paragraph in paragraphs)

    def to_dict(self) -> dict[str, Any]:
        """What `pairlens diff --json` prints: the `counts` and the `paragraphs`."""
        return {"counts": dict(self.counts), "paragraphs": [*map(asdict, self.paragraphs)]}

    def to_html(self, path: str | os.PathLike[str] | None = None) -> str:
        """Both versions side by side on one self-contained page, also written to `path`."""
        from pairlens._reports import diff_web

        check_arguments(output=path)
        return diff_web.page(self.to_dict(), self._names, path)

    def __repr__(self) -> str:
        from pairlens._reports import diff_terminal, terminal

        return terminal.as_text(diff_terminal.drawing(self.to_dict()))

    def _repr_html_(self) -> str:
        from pairlens._reports import diff_web

        return diff_web.fragment(self.to_html())
