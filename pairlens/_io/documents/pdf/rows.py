"""Join the glyphs of a page into lines, and put its other items among them."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median

from pairlens._io.documents.notation import LOWERED, RAISED, Run, unread, written
from pairlens._io.documents.pdf.marks import Box, Glyph, Item, Point

# All are shares of a font's size.
_SPACE = 0.15  # the gap that parts two words
_TAB = 1.5  # the gap that sets two parts of a line apart
_SAME_LINE = 0.6  # by which a glyph may stand above or below its line
_SHIFT = 0.1  # by which a smaller glyph must, to be raised or lowered
_TALLEST = 2.5  # of an item that stands in a line
_LONGEST_MARK = 3  # characters of a raised word that stands by itself
_SYMBOLS = re.compile(r"(?:\[a symbol [0-9a-f]{8}\] ?){2,}")


@dataclass
class Row:
    """Glyphs that follow each other on one baseline."""

    glyphs: list[Glyph]
    y: float
    size: float
    is_item: bool = False  # an image or the like on a line of its own

    def words(self) -> list[list[Glyph]]:
        words: list[list[Glyph]] = [[]]
        for glyph in self.glyphs:
            if glyph.text.isspace() or (words[-1] and _gap(words[-1][-1], glyph) > _SPACE):
                words.append([])
            if not glyph.text.isspace():
                words[-1].append(glyph)
        return [word for word in words if word]

    def _script(self, glyph: Glyph, word: list[Glyph]) -> str:
        """The cells of a table may stand at different heights, so a whole word is seldom one."""
        is_smaller = glyph.size < 0.9 * self.size
        if word[0].size >= 0.9 * self.size:
            baseline = word[0].y
        elif len(word) <= _LONGEST_MARK or word[-1].size >= 0.9 * self.size:
            baseline = self.y
        else:
            return ""
        shift = (glyph.y - baseline) / self.size
        if glyph.direction != (1, 0) or abs(shift) < (_SHIFT if is_smaller else 2.5 * _SHIFT):
            return ""
        return RAISED if shift > 0 else LOWERED

    def text(self) -> str:
        """With a tab for a wide gap."""
        runs: list[Run] = []
        last = None
        for word in self.words():
            for glyph in word:
                run = Run(
                    glyph.text,
                    self._script(glyph, word),
                    glyph.is_struck,
                    glyph.link,
                    glyph.is_white,
                )
                if last is not None and glyph is word[0]:
                    space = "\t" if _gap(last, glyph) > _TAB else " "
                    runs.append(run._replace(text=space) if run[1:] == runs[-1][1:] else Run(space))
                runs.append(run)
                last = glyph
        return _SYMBOLS.sub(
            lambda x: f"{unread('a symbol', x[0].encode())} ", written(runs)
        ).strip()


def _offsets(before: Glyph, glyph: Glyph) -> Point:
    """From the end of one glyph to the start of another: along the line, and up from it."""
    x, y = glyph.x - before.x, glyph.y - before.y
    dx, dy = before.direction
    return x * dx + y * dy - before.width, y * dx - x * dy


def _gap(before: Glyph, glyph: Glyph) -> float:
    return _offsets(before, glyph)[0] / max(before.size, glyph.size, 0.1)


def _goes_on(before: Glyph, glyph: Glyph) -> bool:
    small, large = sorted((before.size, glyph.size))
    if before.direction != glyph.direction or before.is_margin != glyph.is_margin:
        return False
    if before.is_pale != glyph.is_pale and large > 2 * small:
        return False  # a watermark behind the line
    along, up = _offsets(before, glyph)
    return abs(up) <= _SAME_LINE * large and along > -before.width - large


def _is_overprint(before: Glyph, glyph: Glyph) -> bool:
    """Some programs make a letter bold by painting it twice."""
    distance = abs(glyph.x - before.x) + abs(glyph.y - before.y)
    return glyph.text == before.text and distance < 0.2 * before.width


def rows_of(glyphs: list[Glyph]) -> list[Row]:
    """In the order of painting, which keeps the columns of a page apart."""
    runs: list[list[Glyph]] = []
    for glyph in glyphs:
        if not runs or not _goes_on(runs[-1][-1], glyph):
            runs.append([glyph])
        elif not _is_overprint(runs[-1][-1], glyph):
            runs[-1].append(glyph)
    rows = []
    for run in runs:
        if inked := [glyph for glyph in run if glyph.text.strip()]:
            # In "10" with the exponent "-12", most of the glyphs are not on the baseline.
            size = max(
                median(glyph.size for glyph in inked), inked[0].size if len(inked) < 9 else 0
            )
            full = [glyph for glyph in inked if glyph.size >= 0.9 * size]
            rows.append(Row(run, full[len(full) // 2].y, max(size, 0.1)))
    return rows


def turn_upright(glyphs: list[Glyph], items: list[Item], page: Box) -> tuple[list[Item], Box]:
    """Turn a page so that most of its text is level. The glyphs are changed in place."""
    directions = Counter(glyph.direction for glyph in glyphs if 0 in glyph.direction)
    dx, dy = max(directions, key=directions.__getitem__, default=(1, 0))
    if (dx, dy) == (1, 0):
        return items, page

    def turned(x: float, y: float) -> Point:
        return x * dx + y * dy, y * dx - x * dy

    def turned_box(box: Box) -> Box:
        return Box.around([turned(*corner) for corner in box.corners])

    for glyph in glyphs:
        (glyph.x, glyph.y), glyph.direction = turned(glyph.x, glyph.y), turned(*glyph.direction)
    return [Item(text, turned_box(box)) for text, box in items], turned_box(page)


def _distance(row: Row, box: Box) -> float:
    return max(row.glyphs[0].x - box.right, box.left - row.glyphs[-1].x, 0)


def place_items(rows: list[Row], items: list[Item]) -> None:
    """Put each item into the line that it stands in, or else on a line of its own."""
    size = median(row.size for row in rows) if rows else 10
    for text, box in sorted(items, key=lambda item: (-item.box.top, item.box.left)):
        width, height = box.sides
        middle = (box.bottom + box.top) / 2
        beside = [
            row
            for row in rows
            if height <= _TALLEST * row.size
            and abs(row.y + 0.3 * row.size - middle) <= max(height, row.size) / 2
            and row.glyphs[0].direction == (1, 0)
        ]
        if beside:
            row = min(beside, key=lambda row: (_distance(row, box), abs(row.y - middle)))
            # A value may lie over the underscores that mark its place, so it goes by its start.
            place = sum(glyph.x + glyph.width / 2 < box.left for glyph in row.glyphs)
            row.glyphs.insert(place, Glyph(f" {text} ", box.left, row.y, width, row.size))
        else:
            y = max(box.top - size, box.bottom)
            # It follows the nearest line above it, whenever that was painted.
            above = [k for k, row in enumerate(rows) if row.y > y]
            place = 1 + min(above[::-1], key=lambda k: rows[k].y, default=-1)
            rows.insert(place, Row([Glyph(text, box.left, y, width, size)], y, size, is_item=True))
