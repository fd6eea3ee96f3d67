"""Tell what the lines and curves of a page are: decoration, a strike, a bullet or a drawing."""

import numpy as np

from pairlens._io.documents.notation import unread
from pairlens._io.documents.pdf.marks import Box, Glyph, Item, Page, Path

_THIN = 2.5  # points; a thinner shape is a rule
_BULLET = 6.5  # points, at most
_TICK_BOX = 20  # points, at most
_NEAR = 3  # points between the paths of one drawing
_MOST_DRAWINGS = 150  # on a page; more are the parts of one, such as a map
_STRIKE_REACH = 0.16  # of a glyph's size, by which a strike may miss its middle
_STRUCK_SHARE = 0.8  # of a rule that must run through text. A form's line may touch a value


class GlyphFinder:
    """Finds the glyphs of a page whose middle lies in a box."""

    def __init__(self, glyphs: list[Glyph]) -> None:
        self.glyphs = glyphs
        self._x, self._y = np.array([glyph.middle for glyph in glyphs]).reshape(-1, 2).T
        self._sizes = np.array([glyph.size for glyph in glyphs])

    def places(self, box: Box, reach: float = 0) -> list[int]:
        """`reach` widens the box by that share of each glyph's size."""
        room = reach * self._sizes
        is_inside = (box.left - room <= self._x) & (self._x <= box.right + room)
        is_inside &= (box.bottom - room <= self._y) & (self._y <= box.top + room)
        return np.flatnonzero(is_inside).tolist()

    def inside(self, box: Box, reach: float = 0) -> list[Glyph]:
        return [self.glyphs[place] for place in self.places(box, reach)]


def _strike(rule: Box, finder: GlyphFinder) -> None:
    width, height = rule.sides
    axis = 0 if width > height else 1
    crossed = [x for x in finder.inside(rule, _STRIKE_REACH) if abs(x.direction[axis]) == 1]
    if crossed:
        middles = [glyph.middle[axis] for glyph in crossed]
        length = max(middles) - min(middles) + crossed[0].size
        if length >= _STRUCK_SHARE * max(width, height):
            for glyph in crossed:
                glyph.is_struck = True


def _is_decoration(path: Path, box: Box, finder: GlyphFinder) -> bool:
    """A frame or a background follows the layout. A box that is painted over words hides them."""
    if path.has_diagonal or not path.has_edge:
        return False
    enclosed = finder.places(box)
    if path.fill is None:
        return max(box.sides) > _TICK_BOX
    if enclosed:
        is_opaque = path.fill in (0, 1)  # a colour over words is a highlighter
        is_frame = len(path.points) > 5 and not path.has_curve  # an outer and an inner rectangle
        return is_frame or not is_opaque or enclosed[0] >= path.glyphs_before
    return path.fill > 0.8


def _touch(one: Box, other: Box) -> bool:
    is_beside = one.left - _NEAR <= other.right and other.left - _NEAR <= one.right
    return is_beside and one.bottom - _NEAR <= other.top and other.bottom - _NEAR <= one.top


def _item(paths: list[Path], box: Box) -> Item:
    """It is named by its shape, wherever on the page it stands."""
    if len(paths) == 1 and max(box.sides) <= _BULLET and not paths[0].has_diagonal:
        return Item("•", box)
    # The odd offset keeps round lengths away from the point at which rounding flips.
    shapes = [
        (
            path.fill,
            [(int(x - box.left + 0.37), int(y - box.bottom + 0.37)) for x, y in path.points],
        )
        for path in paths
    ]
    return Item(unread("a drawing", repr(shapes).encode()), box)


def _mark_white(page: Page, finder: GlyphFinder) -> None:
    white = {place for place, glyph in enumerate(page.glyphs) if glyph.lightness == 1}
    if not white:
        return
    fills = (Box.around(path.points) for path in page.paths if path.fill not in (None, 1))
    for box in (*fills, *(image.box for image in page.images)):
        white.difference_update(finder.places(box))
    for place in white:
        page.glyphs[place].is_white = True


def drawings(page: Page, finder: GlyphFinder) -> list[Item]:
    """Also marks the glyphs that are struck through, or white on white."""
    _mark_white(page, finder)
    groups: list[list[Path]] = []
    boxes: list[Box] = []
    for path in page.paths:
        box = Box.around(path.points)
        if min(box.sides) <= _THIN:
            _strike(box, finder)
        elif _is_decoration(path, box, finder):
            continue
        elif boxes and _touch(boxes[-1], box):
            groups[-1].append(path)
            boxes[-1] = Box.around(boxes[-1].corners + box.corners)
        else:
            groups.append([path])
            boxes.append(box)
    if len(groups) > _MOST_DRAWINGS:
        whole = Box.around([corner for box in boxes for corner in box.corners])
        return [_item([path for group in groups for path in group], whole)]
    return [*map(_item, groups, boxes)]
