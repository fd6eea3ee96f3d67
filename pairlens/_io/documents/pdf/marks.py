"""What is painted on a page of a PDF. Lengths are in points, and y runs upwards."""

from dataclasses import dataclass, field
from typing import NamedTuple

Point = tuple[float, float]


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, points: list[Point]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @property
    def sides(self) -> tuple[float, float]:
        return self.right - self.left, self.top - self.bottom

    @property
    def corners(self) -> list[Point]:
        return [(self.left, self.bottom), (self.right, self.top)]


@dataclass(slots=True)
class Glyph:
    """One character. It starts at `x` and `y` on its baseline, and is written in a `direction`."""

    text: str
    x: float
    y: float
    width: float
    size: float
    direction: Point = (1.0, 0.0)  # of length 1
    is_bold: bool = False
    lightness: float = 0  # from 0 for black to 1 for white
    is_margin: bool = False  # the file tags it as a header or a footer
    is_struck: bool = False
    is_white: bool = False  # with nothing behind it
    link: str = ""

    @property
    def is_pale(self) -> bool:
        return self.lightness > 0.6

    @property
    def middle(self) -> Point:
        """Where a line that strikes it through passes."""
        along, up = self.width / 2, 0.3 * self.size
        dx, dy = self.direction
        return self.x + along * dx - up * dy, self.y + along * dy + up * dx


class Path(NamedTuple):
    """Lines and curves that are painted at once."""

    points: list[Point]
    has_curve: bool
    has_diagonal: bool  # a straight line that is neither level nor upright
    has_edge: bool  # one that is
    fill: float | None  # from 0 for black to 1 for white
    glyphs_before: int  # how many were painted before it


class Item(NamedTuple):
    """Something that is read as a whole: a form field's value, or the placeholder of an image."""

    text: str
    box: Box


@dataclass
class Page:
    """All in the order in which it is painted, which is most often the order of reading."""

    box: Box
    glyphs: list[Glyph] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    images: list[Item] = field(default_factory=list)
