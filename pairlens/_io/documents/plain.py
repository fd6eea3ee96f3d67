"""The paragraphs of plain text, in which every mark is a character like any other."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby

from pairlens._io.documents.lines import Block, paragraphs_of, wrap_width

_LINE_END = re.compile(r"\r\n?|[\n\f\v\x85\u2028\u2029]")
_RULE = re.compile(r"([-=~*_#])(?: ?\1){2,}")  # a line across the page, or under a heading
_LONGEST_RUN = 15  # lines; where runs are longer than this on average, blank lines part sections


def lines_of(text: str) -> list[str]:
    """Whatever ends them. A line of spaces is empty."""
    return [line if line.strip() else "" for line in _LINE_END.split(text.replace("\xa0", " "))]


def paragraphs_of_runs(
    parts: Sequence[Block | list[str]], finish: Callable[[Block], Block]
) -> list[Block]:
    """Cut each run of lines into paragraphs, and `finish` those. A `Block` stays as it is."""
    parts = [part if isinstance(part, Block) else [*filter(None, part)] for part in parts]
    parts = [part for part in parts if part]
    runs = [part for part in parts if isinstance(part, list)]
    by_lines = len(parts) == 1 or sum(map(len, runs)) > _LONGEST_RUN * len(runs)
    width, blocks = wrap_width(runs), []
    for part in parts:
        if isinstance(part, Block):
            blocks.append(part)
        else:
            blocks += map(finish, paragraphs_of(part, width, by_lines))
    return [block for block in blocks if block.text]


def plain_blocks(text: str) -> list[Block]:
    """A blank line or a row of one mark parts paragraphs.

    >>> [block.text for block in plain_blocks(">50% of a*b + c*d\\n~~~~\\n# of days: 5")]
    ['>50% of a*b + c*d', '# of days: 5']
    """
    lines = ("" if _RULE.fullmatch(line.strip()) else line.strip() for line in lines_of(text))
    runs = [[*run] for is_filled, run in groupby(lines, bool) if is_filled]
    return paragraphs_of_runs(runs, lambda block: block._replace(is_literal=True))
