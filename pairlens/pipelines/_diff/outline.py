"""The tree of a document's sections and clauses, and the number by which each is cited."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from pairlens._io.documents.lines import BODY, Block
from pairlens._io.documents.notation import LINK, ROMAN_NUMBERS
from pairlens.pipelines._diff.numbering import Marker

#: The level of a heading that only looks like one. It lies below all that a format can mark.
INFERRED = 100
_TITLE_WORDS = 8  # at most, in such a heading
_LONGEST_RUN = 3  # of such headings without a number; more in a row are a list or an address
_COUNTED_TITLE = re.compile(r"[A-Z][A-Za-z]+ \d{1,2}")  # "Phase 2"
_SHOWN = 100  # characters of a heading
_MOST_OPEN = 20  # clauses inside each other


def _looks_like_title(block: Block, marker: Marker, leads_list: bool) -> bool:
    """A short line without a full stop reads as a heading, unless it leads into a list."""
    title = block.text[marker.end :].strip()
    if not leads_list:
        title = title.removesuffix(":")
    words = title.split(maxsplit=_TITLE_WORDS)
    if block.is_item or len(words) > _TITLE_WORDS or block.text.startswith(("(", "[", "~~")):
        return False
    if re.search(r"[|:;\d]|,$", title) and not _COUNTED_TITLE.fullmatch(title):
        return False
    is_capitalised = all(word[0].isupper() for word in words if len(word) > 3)
    is_sentence = title.endswith((".", "!")) and not (marker.end and is_capitalised)
    return not is_sentence and not title[:1].islower()


def heading_levels(blocks: Sequence[Block], markers: Sequence[Marker]) -> list[int | None]:
    """None for a paragraph that is no heading.

    Where the format marks the headings, only a bold paragraph can be another one. A single mark is
    the document's title, and says nothing of the rest.
    """
    has_marks = sum(block.is_heading for block in blocks) > 1
    items = [x.is_item or y.label.startswith("(") for x, y in zip(blocks, markers, strict=True)]
    levels: list[int | None] = []
    for place, (block, marker) in enumerate(zip(blocks, markers, strict=True)):
        leads_list = any(items[place + 1 : place + 2])
        if block.role != BODY:
            levels.append(None)
        elif block.is_heading:
            levels.append(block.level)
        elif (block.is_bold or not has_marks) and _looks_like_title(block, marker, leads_list):
            levels.append(INFERRED)
        else:
            levels.append(None)
    is_bare = [x == INFERRED and not y.label for x, y in zip(levels, markers, strict=True)]
    for are_bare, run in groupby(range(len(blocks)), is_bare.__getitem__):
        places = [*run]
        if are_bare and len(places) > _LONGEST_RUN:
            for place in places[:-1]:  # the last one may still head what follows
                levels[place] = None
    return levels


class Place(NamedTuple):
    """Where a paragraph stands in one version. The default is for one that is not in it."""

    headings: tuple[str, ...] = ()  # the highest first
    number: str | None = None
    is_numbered: bool = False  # the number is its own, and not its section's
    is_heading: bool = False
    position: int = 0  # among the paragraphs under its heading, from 1

    @property
    def heading(self) -> str | None:
        return self.headings[-1] if self.headings else None

    def described(self) -> str:
        """Such as "clause 4.2, under 4. Ending the hire"."""
        path = " › ".join(self.headings)
        if self.is_heading:
            return path
        name = f"clause {self.number}" if self.is_numbered else f"paragraph {self.position}"
        return f"{name}, under {path}" if path else name


def _counts(label: str) -> set[tuple[str, int]]:
    """The series that a label may belong to, each with its place in it.

    >>> sorted(_counts("(i)"))
    [('(a', 9), ('(i', 1)]
    """
    stem, last = re.split(r"(\w*)\W*$", label, maxsplit=1)[:2]
    if last.isdecimal():
        return {(f"{stem}1", int(last))}
    counts = set()
    if len(set(last)) == 1:  # "aa" follows "z"
        place = ord(last[0].lower()) - ord("a") + 1 + 26 * (len(last) - 1)
        counts.add((stem + ("a" if last.islower() else "A"), place))
    if last.lower() in ROMAN_NUMBERS:
        counts.add((stem + ("i" if last.islower() else "I"), ROMAN_NUMBERS[last.lower()]))
    return counts or {(label, 0)}


class _Open(NamedTuple):
    """A heading or a numbered clause, to which the next paragraphs may belong."""

    place: int
    level: int | None
    label: str
    counts: set[tuple[str, int]]


def _depth_of_clause(clauses: Sequence[_Open], new: _Open) -> int:
    """How many of the open numbered `clauses` stay open around the `new` one."""
    inner_first = [*enumerate(clauses)][::-1]
    for depth, clause in inner_first:
        if any((series, count - 1) in clause.counts for series, count in new.counts):
            return depth  # "(c)" follows "(b)"
        if new.label.startswith((f"{clause.label}.", f"{clause.label}(")):
            return depth + 1  # "4.2" is a part of "4"
    if " " in new.label:  # "schedule B"
        return 0
    if "." in new.label:
        return sum(" " in clause.label for clause in clauses[:1])
    is_first = any(count == 1 for _, count in new.counts)
    series = {name for name, count in new.counts if count == 1 or not is_first}
    for depth, clause in inner_first:
        is_list_under_heading = is_first and clause.level is not None and new.level is None
        if series & {name for name, _ in clause.counts} and not is_list_under_heading:
            return depth
    return len(clauses) if is_first or new.label.startswith("(") else 0


def _enclosing(stack: list[_Open], new: _Open) -> list[_Open]:
    """Those of the open headings and clauses that a paragraph stands inside."""
    marked = [x for x in stack if x.level is not None and x.level < INFERRED]
    if new.level is not None and new.level < INFERRED:
        return [x for x in marked if x.level is not None and x.level < new.level]
    titles = [x for x in stack[len(marked) :] if not x.label]
    clauses = [x for x in stack[len(marked) :] if x.label]
    if new.label:
        kept = clauses[: min(_depth_of_clause(clauses, new), _MOST_OPEN)]
        # Looks cannot tell if a title without a number is above one with a number, or beside it.
        return marked + (titles if new.level is None else []) + kept
    if new.level == INFERRED:
        return marked
    return [x for x in stack if not x.label.startswith("(")]


class Outline:
    """`levels` are those of the headings, and None for other paragraphs.

    Attributes
    ----------
    parents : for each paragraph, the heading or numbered clause that it stands under, or None.
    places : for each paragraph, its `Place`.
    """

    def __init__(
        self, blocks: Sequence[Block], markers: Sequence[Marker], levels: Sequence[int | None]
    ) -> None:
        self.parents: list[int | None] = []
        self.places: list[Place] = []
        stack: list[_Open] = []
        position, title = 0, _title(markers, levels)
        for place, (block, (_, label), level) in enumerate(
            zip(blocks, markers, levels, strict=True)
        ):
            position = 0 if level is not None else position + 1
            if block.role != BODY:
                self.parents.append(None)
                self.places.append(Place(position=place + 1))
                continue
            new = _Open(place, level, label, _counts(label) if label else set())
            stack = _enclosing(stack, new)
            # A paragraph without a number may follow a clause without being a part of it.
            above = [x.place for x in stack if label or block.is_item or x.level is not None]
            self.parents.append(above[-1] if above else None)
            outer = self.places[above[-1]] if above else Place()
            headings = outer.headings
            if level is not None:
                headings = (*(() if self.parents[-1] == title else headings), _shown(block))
            number = _full_number(outer.number, label, block) if label else outer.number
            self.places.append(Place(headings, number, bool(label), level is not None, position))
            if label or level is not None:
                stack.append(new)

    def ancestors(self, place: int) -> Iterator[int]:
        """The nearest first."""
        parent = self.parents[place]
        while parent is not None:
            yield parent
            parent = self.parents[parent]


def _title(markers: Sequence[Marker], levels: Sequence[int | None]) -> int | None:
    """The heading above all others. It says nothing of where a section is, so paths omit it."""
    headings = [(level, place) for place, level in enumerate(levels) if level is not None]
    if not headings:
        return None
    top, first = headings[0]
    is_above_all = all(level > top for level, _ in headings[1:])
    return first if is_above_all and not markers[first].label else None


def _shown(heading: Block) -> str:
    text = LINK.sub(lambda link: link["words"] or link[0], heading.text)
    return textwrap.shorten(text, _SHOWN, placeholder=" …")


def _full_number(outer: str | None, label: str, block: Block) -> str:
    """Clause "8" of part "D" is "D.8", and item "(a)" of that is "D.8(a)"."""
    if " " in label:
        return label[0].upper() + label[1:]
    if outer is None:
        return label
    if label.startswith("("):
        return outer + label
    if " " in outer:
        return f"{outer.partition(',')[0]}, {label}" if "." in label else f"{outer}, {label}"
    is_named = not block.text.startswith(label)  # "Article 17" is cited without its chapter
    return label if "." in label or is_named else f"{outer}.{label}"
