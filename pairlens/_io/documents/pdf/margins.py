"""Take the page numbers out of a PDF's lines, and set its running headers and footers apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from pairlens._io.documents.lines import one_line
from pairlens._io.documents.notation import ROMAN_NUMBERS

_NUMBER = r"(?P<number>\d{1,4}|[ivxl]{1,8})"
_TOTAL = r"(?: ?(?:/|of) ?(?:\d{1,4}|[ivxl]{1,8}))?"
# After the word "page"; or a part of the line by itself; or at one end of the line.
_NAMED = re.compile(rf"(?i)\b(?:page:?|pg?\.) ?{_NUMBER}{_TOTAL}\b(?![.,]\d)")
_SET_OFF = re.compile(
    rf"(?i)(?:^|\t|[|·•]| [-–—] )[-–—\[( ]*{_NUMBER}{_TOTAL}[-–—\]) ]*(?:$|\t|[|·•])"
)
_AT_AN_END = re.compile(rf"(?i)(?:^|(?<= )(?=\w+{_TOTAL}$)){_NUMBER}{_TOTAL}(?: |$)")
_SEPARATORS = " \t|·•-–—,/"
_ZONE = 66  # points from the top or the foot of the page, in which the body does not stand
_OUTER_LINES = 4  # at the top or the foot, that may be a header or a footer
_APART = 1.5  # times the usual distance of lines
_OFF = 2  # points by which a header may stand higher on one page than on another


@dataclass
class Line:
    """A line of a page. Its text has a tab for each wide gap."""

    text: str
    height: float  # above the foot of the page
    depth: float  # below its top
    left: float
    size: float
    is_bold: bool = False
    stands_alone: bool = False  # it is a paragraph by itself
    is_margin: bool = False  # it is known to be no part of the body

    @property
    def is_in_zone(self) -> bool:
        return min(self.height, self.depth) < _ZONE

    @property
    def place(self) -> tuple[bool, int]:
        """Whether it is in the upper half, and how far from that edge."""
        return self.depth < self.height, round(min(self.height, self.depth) / _OFF)


def _set_apart(page: list[Line], pitch: float) -> list[Line]:
    """The lines at the top and at the foot that a gap wider than `pitch` parts from the rest."""
    apart = []
    for is_top in (True, False):
        inwards = sorted(page, key=lambda line: line.depth if is_top else line.height)
        gaps = [abs(a.height - b.height) for a, b in pairwise(inwards)] + [float("inf")]
        ends = [k + 1 for k, gap in enumerate(gaps[:_OUTER_LINES]) if gap > pitch and inwards]
        count = max(ends[:1] + [end for end in ends if inwards[end - 1].is_in_zone], default=0)
        apart += [line for line in inwards[:count] if line.place[0] == is_top]
    return apart


def _numbers(line: Line) -> Iterator[tuple[re.Match[str], int]]:
    """What may be the page's number, with its value."""
    is_footer = line.height < _ZONE
    for pattern in (_NAMED, _SET_OFF, _AT_AN_END) if is_footer else (_NAMED, _SET_OFF):
        for found in pattern.finditer(line.text):
            digits = found["number"].lower()
            if value := int(digits) if digits.isdigit() else ROMAN_NUMBERS.get(digits):
                yield found, value


def _remove_page_numbers(pages: list[list[Line]]) -> None:
    """A number is the page's if it counts up with the pages. `pages` hold their outer lines."""
    series = defaultdict(list)
    for count, lines in enumerate(pages, 1):
        for line in lines:
            for found, value in _numbers(line):
                series[found.re, line.place, value - count].append((line, found))
    done = set()
    for (pattern, _, offset), members in series.items():
        line, found = members[0]
        is_likely = pattern is _NAMED or (pattern is _SET_OFF and line.is_in_zone)
        if len(members) == 1:
            # Nothing can count up on one page, so it must be that page's very number.
            is_last = found.end() >= len(line.text.rstrip(_SEPARATORS))
            is_number = is_likely and offset == 0 and (is_last or line.is_in_zone)
        else:
            # Amounts may rise by one too, but they do not start low by chance.
            is_number = is_likely or offset <= 0 or (pattern is _SET_OFF and len(members) > 2)
        for line, found in members if is_number else ():
            if id(line) not in done:
                done.add(id(line))
                before, after = line.text[: found.start()], line.text[found.end() :]
                line.text = f"{before.rstrip(_SEPARATORS)} {after.lstrip(_SEPARATORS)}".strip()
                line.is_margin = line.is_margin or line.is_in_zone or not line.text


def without_margins(pages: list[list[Line]]) -> tuple[list[list[Line]], list[str]]:
    """The lines of each page's body; and each header, footer or watermark once."""
    bodies = [[line for line in page if not line.is_margin] for page in pages]
    steps = [abs(a.height - b.height) for page in bodies for a, b in pairwise(page)]
    pitch = _APART * median(steps or [0])
    apart = {id(line) for page in bodies for line in _set_apart(page, pitch)}
    outer = [[x for x in page if x.is_margin or x.is_in_zone or id(x) in apart] for page in pages]
    _remove_page_numbers(outer)
    counts = Counter(key for lines in outer for key in {(x.text, x.place) for x in lines})
    for line in (line for lines in outer for line in lines):
        if id(line) not in apart:
            least = len(pages) - (len(pages) > 3)  # all but a title page
        elif line.is_in_zone:
            least = 2  # odd pages, even pages and chapters may each have their own
        else:
            least = len(pages) // 2 + 1
        line.is_margin = line.is_margin or counts[line.text, line.place] >= max(least, 2)
    running = (one_line(line.text) for page in pages for line in page if line.is_margin)
    bodies = [[line for line in page if not line.is_margin] for page in pages]
    return bodies, [*filter(None, dict.fromkeys(running))]
