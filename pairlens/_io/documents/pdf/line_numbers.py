"""Take out the numbers that count a page's lines, in its left or right margin."""

from itertools import pairwise
from typing import NamedTuple

from pairlens._io.documents.pdf.marks import Glyph
from pairlens._io.documents.pdf.rows import Row

_STEPS = (1, 2, 3, 4, 5, 10)  # every so many lines has a number
_FEWEST = 5  # lines that the numbers of a page must count, unless they go on from another page
_ANY_START = 12  # lines, from which the numbers need not start at the first, as in an excerpt
_COVERED = 0.7  # of a page's lines; the numbers of a short list or a table cover fewer
_APART = 2  # points, at least, between the start of a number and that of the text


class _Number(NamedTuple):
    value: int
    row: Row
    glyphs: list[Glyph]


def _value(word: list[Glyph]) -> int | None:
    text = "".join(glyph.text for glyph in word)
    return int(text) if text.isascii() and text.isdigit() and len(text) < 6 else None


def _in_margin(rows: list[Row], is_left: bool) -> tuple[list[_Number], list[float]]:
    """The numbers that stand outside the text, from the top; and the heights of its lines."""

    def edge(word: list[Glyph]) -> float:
        return word[0].x if is_left else -word[-1].x

    numbers, edges, heights = [], [], set()
    for row in rows:
        words = row.words() if is_left else row.words()[::-1]
        if (value := _value(words[0])) is not None:
            numbers.append((edge(words[0]), _Number(value, row, words.pop(0))))
        if words:
            edges.append(edge(words[0]))
            heights.add(round(row.y))
    if not edges:
        return [], []
    limit = sorted(edges)[len(edges) // 8] - _APART  # a header or a footer may stand further out
    outside = [number for start, number in numbers if start < limit]
    return sorted(outside, key=lambda number: -number.row.y), sorted(heights, reverse=True)


def _longest_series(numbers: list[_Number], step: int) -> list[_Number]:
    series: list[list[_Number]] = [[]]
    for number in numbers:
        if series[-1] and number.value != series[-1][-1].value + step:
            series.append([])
        series[-1].append(number)
    return max(series, key=len)


def _counts_lines(series: list[_Number], heights: list[float], step: int) -> bool:
    """Either the lines of text are counted, or all lines, filled or not, at an even distance."""
    ys = [number.row.y for number in series]
    between = [sum(low - 2 <= y < high - 2 for y in heights) for high, low in pairwise(ys)]
    distances = [high - low for high, low in pairwise(ys)]
    is_even = len(distances) > 3 and max(distances) - min(distances) < 1
    # The numbers of paragraphs have several lines between them, and may be evenly spaced too.
    is_regular = all(count == step for count in between) or (
        (is_even or step > 1) and sum(between) <= step * len(between)
    )
    covered = sum(ys[-1] - 2 <= y <= ys[0] + 2 for y in heights) + 2 * (step - 1)
    return is_regular and covered + 2 >= _COVERED * len(heights)


class LineNumbers:
    """It must be shown the pages in their order."""

    def __init__(self) -> None:
        self._last, self._step = 0, 0  # the last line number so far, and the step of its series

    def _is_expected(self, series: list[_Number], step: int) -> bool:
        """Line numbers go on from the page before, or start at the first line, or are many."""
        first, lines = series[0].value, len(series) * step
        if step == self._step and first in (self._last + step, step):
            return True
        if first == step:
            return lines >= _FEWEST
        return len(series) > 2 and lines >= _ANY_START

    def without(self, rows: list[Row]) -> list[Row]:
        """The rows of the next page, without its line numbers."""
        level = [row for row in rows if row.glyphs[0].direction == (1, 0)]
        candidates = []
        for is_left in (True, False):
            numbers, heights = _in_margin(level, is_left)
            for step in _STEPS if numbers else ():
                series = _longest_series(numbers, step)
                if self._is_expected(series, step) and _counts_lines(series, heights, step):
                    candidates.append((series, step))
        if not candidates:
            return rows
        series, self._step = max(candidates, key=lambda candidate: len(candidate[0]))
        self._last = series[-1].value
        for _, row, glyphs in series:
            removed = {*map(id, glyphs)}
            row.glyphs = [glyph for glyph in row.glyphs if id(glyph) not in removed]
        return [row for row in rows if any(glyph.text.strip() for glyph in row.glyphs)]
