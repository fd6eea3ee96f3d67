"""Join lines into paragraphs, whether the text was wrapped or has a paragraph on each line."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

BULLET = re.compile(r"[-*+–]\s+(?=\S)|[•◦▪‣●○■·\uf0a7\uf0b7]\s*(?=\S)")
#: What counts an item in brackets: "(a)", "(bb)", "(iv)", "(12)".
COUNTER = r"(?:\d{1,3}|[a-zA-Z]|aa|bb|cc|dd|ee|ff|gg|hh|[ivx]{2,5}|[IVX]{2,5})"
_NUMBERED = re.compile(
    rf"\(?{COUNTER}\)|(?:{COUNTER}|\d+(?:\.\d+)+)\.\s|\d+(?:\.\d+)+\s+[^\sa-z]|\d+(?:\.\d+){{2,}}\s"
    r"|(?:Section|SECTION|Article|ARTICLE|Clause|§) ?[\dIVX][\d.IVX]*(?::|\s+[A-Z]|$)"
)
_IN_SENTENCE = re.compile(r"\((?:[2-9]|\d\d+)\) [a-z]|(?:[2-9]|\d\d+)\. ")
_ENDED = re.compile(r"(?:[.:;!?][\"'”’)*_]*|[;,] (?:and|or),?)$")
_BROKEN_WORD = re.compile(r"(?<=\w-)\n(?=\w)(?!(?:and|or)\b)")
_WIDEST = 200  # characters; a longer line was not wrapped

# The roles of a paragraph. Only those of the body stand in a section.
BODY, MARGIN, FRONT_MATTER, COMMENT = "body", "header or footer", "front matter", "comment"


class Block(NamedTuple):
    """One paragraph. A link in its text is written as in Markdown: `[words](target)`."""

    text: str
    is_heading: bool = False
    is_item: bool = False  # it had a bullet, which is not part of its text
    level: int = 0  # of a heading; the highest is the smallest
    role: str = BODY
    is_bold: bool = False  # all of it, as in a heading that was formatted by hand
    is_literal: bool = False  # it is plain text, in which `~~` strikes nothing
    is_hyphenated: bool = False  # a line ended in a hyphen, which may be no part of its word


def one_line(text: str) -> str:
    """With single spaces, and none after a hyphen that ended a line."""
    return " ".join(_BROKEN_WORD.sub("", text).split())


def joined(lines: Sequence[str], role: str = BODY) -> Block:
    """The paragraph that was wrapped into these lines."""
    text = "\n".join(lines)
    return Block(one_line(text), role=role, is_hyphenated=bool(_BROKEN_WORD.search(text)))


def table_row(cells: Sequence[str]) -> Block:
    """A row has bars between its cells."""
    return Block(one_line(" | ".join(cells)) if "".join(cells).strip() else "")


def wrap_width(runs: Sequence[Sequence[str]]) -> int | None:
    """The length of a full line, or None if the runs of lines do not look wrapped."""
    breaks = [pair for run in runs for pair in pairwise(run) if not BULLET.match(pair[1])]
    inside = sorted(
        len(line)
        for line, after in breaks
        if (after[0].islower() or not _ENDED.search(line))
        and not _NUMBERED.match(after)
        and (after[0].islower() or len(line) > 50)
        and len(line) <= _WIDEST
    )
    return inside[len(inside) * 3 // 4] if len(inside) > len(breaks) / 5 else None


def _starts_paragraph(line: str, after: str, width: int | None, by_lines: bool) -> bool:
    has_room = width is None or len(line) + len(after.split()[0]) < 0.85 * width
    has_ended = bool(_ENDED.search(line))
    if BULLET.match(after):
        return True
    if _NUMBERED.match(after):
        # One break is too few to show a width: "at least thirty", then "(30) days".
        goes_on = _IN_SENTENCE.match(after) and not (has_ended or _NUMBERED.match(line))
        if width is None and goes_on and (len(line) > 50 or after[0] == "("):
            return False
        return has_room or (has_ended and (by_lines or after[0] != "("))
    return by_lines and has_room and (width is None or not after[0].islower())


def paragraphs_of(
    run: Sequence[str], width: int | None, by_lines: bool, seen: Callable[[str], str] = str
) -> Iterator[Block]:
    """Cut a run of stripped lines, of which none is blank, at each list item and numbered clause.

    `by_lines` says that the document has no blank lines between its paragraphs, so that a line
    which is not full ends one too. `seen` gives a line as it stood on the page.
    """
    starts = [
        place
        for place, pair in enumerate(pairwise(map(seen, run)), 1)
        if _starts_paragraph(*pair, width, by_lines)
    ]
    for first, last in pairwise([0, *starts, len(run)]):
        block = joined(run[first:last])
        if bullet := BULLET.match(block.text):
            block = block._replace(text=block.text[bullet.end() :], is_item=True)
        yield block
