"""Clause numbers, and the references that cite them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pairlens._io.documents.lines import COUNTER, Block
from pairlens._lexicon.values import marker_end, read_value

_PARTS = "section|clause|article|paragraph|chapter|part"
_ATTACHMENTS = "schedule|exhibit|annex|appendix|attachment"
_BRACKETS = rf"\({COUNTER}\)"
_FIRST = r"(?:\d{1,4}[A-Z]?|[IVX]{1,6}|[A-Z])"
_LABEL = re.compile(rf"{_FIRST}(?:\.\d+)*(?![\w'])(?:{_BRACKETS})*|(?:{_BRACKETS})+")
REFERENCE = re.compile(
    rf"(?:\b(?i:(?:sub-?)?({_PARTS}|{_ATTACHMENTS})s?) |§§? ?)"
    rf"((?:{_LABEL.pattern})(?:(?:,? (?:and/or|and|or|through|to)|,) (?:{_LABEL.pattern})){{0,20}})"
)
_OF_ANOTHER_TEXT = re.compile(r" (?:of|in|under) (?:the )?(?!Agreement|Terms|Contract)[A-Z]")
_MARKER = re.compile(
    rf"""(?:(?P<word>(?i:{_PARTS}|{_ATTACHMENTS}))\ |§\ ?) (?P<named>{_FIRST}(?:\.\d+)*)
          (?:[.:](?=\ |$) | \ [-–—]+(?=\ ) | (?=\ [A-Z]|$))
      | (?P<bracketed>\(?{COUNTER}\)(?:{_BRACKETS})*) (?=\ |[A-Z][a-z])
      | (?P<dotted>(?:\d{{1,3}}|[A-Z])(?:\.\d{{1,3}})+)
          (?: \.(?=\ ) | (?P<item>(?:{_BRACKETS})+)(?=\ ) | (?P<bare>)(?=\ [^|]) )
      | (?P<single>{COUNTER}) \.(?=\ [^|])
      | (?P<whole>\d{{1,2}}) (?=\ [A-Z])""",
    re.VERBOSE,
)


class Marker(NamedTuple):
    """The number that a paragraph starts with."""

    end: int = 0
    label: str = ""  # such as "4.2", "(a)" or "schedule B"


def _is_amount(text: str, end: int) -> bool:
    """As in "1.5 million shares" and "30 Days"."""
    value = read_value(text[:80], 0)
    return value is not None and value.end > end


def _marker(found: re.Match[str], numbers: set[str], is_item: bool) -> Marker:
    """`numbers` are all those that start a paragraph. They tell "12 Notices" from an address."""
    text, end = found.string, found.end()
    if found["named"]:
        word = (found["word"] or "").lower()
        is_attachment = word in _ATTACHMENTS.split("|")
        return Marker(end, f"{word} {found['named']}" if is_attachment else found["named"])
    if found["bracketed"]:
        return Marker(end, "(" + found["bracketed"].removeprefix("("))
    if label := found["dotted"]:
        if found["bare"] is not None and label.count(".") == 1:
            stem, _, last = label.partition(".")
            beside = {f"{stem}.{int(last) + step}" for step in (-1, 1)} | {stem, f"{label}.1"}
            is_clause = beside & numbers or stem.isalpha() or (marker_end(text) and not is_item)
            if _is_amount(text, end) or not is_clause:
                return Marker()
        return Marker(end, label + (found["item"] or ""))
    if label := found["whole"]:
        is_in_series = {str(int(label) - 1), str(int(label) + 1), f"{label}.1"} & numbers
        return Marker(end, label) if is_in_series and not _is_amount(text, end) else Marker()
    return Marker(end, found["single"])


def find_markers(blocks: Sequence[Block]) -> list[Marker]:
    """One for each paragraph of a document."""
    matches = [_MARKER.match(block.text) for block in blocks]
    numbers = {own["whole"] or own["dotted"] or own["single"] for own in matches if own}
    return [
        _marker(own, numbers, block.is_item) if own else Marker()
        for own, block in zip(matches, blocks, strict=True)
    ]


def _citations(blocks: Sequence[Block], markers: Sequence[Marker]) -> Iterator[list[str]]:
    """How each paragraph can be cited: by its own label, and by that after its parent's."""
    section = clause = ""
    for block, (_, label) in zip(blocks, markers, strict=True):
        if label.startswith("("):
            yield [label, clause + label]
        elif label.isdigit() and section:
            yield [label, f"{section}.{label}"]
        else:
            yield [label] if label else []
        if label and not label.startswith("("):
            clause = label
            section = label if block.is_heading and label.isalpha() else section


class Renumbering:
    """Which new clause numbers the old ones became, as the paired paragraphs show."""

    def __init__(
        self,
        blocks: Sequence[Sequence[Block]],
        markers: Sequence[Sequence[Marker]],
        pairs: Iterable[tuple[int, int]],
    ) -> None:
        old, new = (list(_citations(*own)) for own in zip(blocks, markers, strict=True))
        # By how well they are known: from a heading, another paragraph, or the clauses below.
        self._known: list[dict[str, set[str]]] = [defaultdict(set) for _ in range(3)]
        for i, j in pairs:
            for before, after in zip(old[i], new[j], strict=False):
                self._known[not blocks[0][i].is_heading][before].add(after)
                if "." in before and "." in after:
                    self._known[2][before.rpartition(".")[0]].add(after.rpartition(".")[0])

    def explains(self, old: str, new: str) -> bool:
        """Whether the clause that was `old` is now `new`. A number used for several proves none."""
        if found := next((known[old] for known in self._known if old in known), None):
            return new in found and (len(found) == 1 or old.startswith("("))
        (old_stem, _, old_item), (new_stem, _, new_item) = old.rpartition("("), new.rpartition("(")
        return bool(old_stem) and old_item == new_item and self.explains(old_stem, new_stem)


class Citation(NamedTuple):
    """One number of a reference such as "Sections 3 and 4.2(a)"."""

    label: str
    span: tuple[int, int]
    is_internal: bool  # it is not followed by a name, as in "Section 5 of the Act"
    reference: int  # which of the text's references it is in, from 0


def citations(text: str) -> list[Citation]:
    """In their order."""
    found = []
    for count, reference in enumerate(REFERENCE.finditer(text)):
        word = (reference[1] or "").lower()
        prefix = f"{word} " if word in _ATTACHMENTS.split("|") else ""
        is_internal = not _OF_ANOTHER_TEXT.match(text, reference.end())
        for place, own in enumerate(_LABEL.finditer(text, *reference.span(2))):
            if place and own[0][0].isdigit() and _is_amount(text[own.start() :], len(own[0])):
                break  # "under Section 4, 30 days after"
            found.append(Citation(prefix + own[0], own.span(), is_internal, count))
    return found
