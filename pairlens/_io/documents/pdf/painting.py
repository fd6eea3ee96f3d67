"""Collect what each page paints. pdfminer runs the page's instructions and knows its fonts."""

import io
import math
from collections.abc import Iterator
from functools import cache
from typing import Any

from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdffont import PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream, dict_value, resolve1
from pdfminer.utils import MATRIX_IDENTITY, apply_matrix_pt

from pairlens._io.documents.notation import unread
from pairlens._io.documents.pdf.marks import Box, Glyph, Item, Page, Path
from pairlens._io.documents.symbols import symbol, symbol_font

#: The key that the caller sets in each layer (optional content group) that is switched off.
SWITCHED_OFF = "SwitchedOff"
_USUAL_WIDTH = 0.55  # of a glyph, as a share of the font's size
_LEVEL = 0.5  # points by which a line may slope and still be level


def _name(value: Any) -> str:
    return str(getattr(resolve1(value), "name", ""))


def _lightness(colour: Any) -> float:
    """Of a grey, an RGB or a CMYK colour. A pattern counts as black."""
    parts = colour if isinstance(colour, tuple | list) else [colour]
    if not parts or not all(isinstance(part, int | float) for part in parts):
        return 0.0
    if len(parts) == 4:
        return (1 - sum(parts[:3]) / 3) * (1 - parts[3])
    return sum(parts) / len(parts)


def _stored_bytes(stream: PDFStream) -> bytes:
    return stream.get_rawdata() or stream.get_data()


def _font_name(font: Any) -> str:
    return str(getattr(font, "basefont", None) or font.fontname)


def _font_program(font: Any) -> bytes:
    files = (resolve1(x) for key, x in font.descriptor.items() if key.startswith("FontFile"))
    return b"".join(_stored_bytes(file) for file in files if isinstance(file, PDFStream))


def _character(font: Any, code: int) -> str:
    name = _font_name(font)
    symbols = symbol_font(name)
    if symbols and getattr(font, "unicode_map", None) is None and not _font_program(font):
        return symbol(name, code)  # a standard font, whose codes are its own
    try:
        text = font.to_unichr(code)
    except PDFUnicodeNotDefined:
        # The code means something only within this very font.
        return unread("a symbol", f"{name} {code}".encode() + _font_program(font))
    if symbols and len(text) == 1 and (symbols != "symbol" or text >= "\uf000"):
        return symbol(name, ord(text))
    return text


class _Collector(PDFTextDevice):
    """`tags` has an entry for each open marked-content sequence (ISO 32000, 14.6)."""

    ctm: Any

    def __init__(self, resources: PDFResourceManager) -> None:
        super().__init__(resources)
        self.page = Page(Box(0, 0, 0, 0))
        self.tags: list[str] = []
        self._character = cache(_character)

    @property
    def _is_left_out(self) -> bool:
        return "Watermark" in self.tags or SWITCHED_OFF in self.tags

    def begin_tag(self, tag: Any, props: Any = None) -> None:
        properties = props if isinstance(props, dict) else {}
        if SWITCHED_OFF in properties:
            self.tags.append(SWITCHED_OFF)
        else:
            self.tags.append(_name(properties.get("Subtype")) if _name(tag) == "Artifact" else "")

    def end_tag(self) -> None:
        del self.tags[-1:]

    def render_char(
        self,
        matrix: Any,
        font: Any,
        size: float,
        scaling: float,
        rise: float,
        code: int,
        *state: Any,
    ) -> float:
        width = font.char_width(code)
        if not width and symbol_font(_font_name(font)):
            width = _USUAL_WIDTH
        advance = width * size * scaling
        a, b, c, d = matrix[:4]
        stretch = math.hypot(a, b)
        if stretch and not self._is_left_out:
            # A Type 3 font has a unit of its own, so its nominal size may be far too small.
            height = abs(size) * math.hypot(c, d)
            turn = math.copysign(1 / stretch, size * scaling)
            glyph = Glyph(
                self._character(font, code),
                *apply_matrix_pt(matrix, (0, rise)),
                width=abs(advance) * stretch,
                size=max(height, abs(advance) * stretch / 4),
                direction=(round(a * turn, 2), round(b * turn, 2)),
                is_bold="bold" in _font_name(font).lower(),
                lightness=_lightness(state[-1].ncolor),
                is_margin="Header" in self.tags or "Footer" in self.tags,
            )
            self.page.glyphs.append(glyph)
        return advance

    def render_image(self, name: str, stream: PDFStream) -> None:
        if not self._is_left_out:
            corners = [apply_matrix_pt(self.ctm, (x, y)) for x in (0, 1) for y in (0, 1)]
            mask = resolve1(stream.get("SMask"))  # a signature is often all in its transparency
            streams = [stream, mask] if isinstance(mask, PDFStream) else [stream]
            text = unread("an image", b"".join(map(_stored_bytes, streams)))
            self.page.images.append(Item(text, Box.around(corners)))

    def paint_path(self, state: Any, stroke: bool, fill: bool, evenodd: bool, path: Any) -> None:
        points: list[tuple[float, float]] = []
        has_curve = has_diagonal = has_edge = False
        for operator, *numbers in path:
            pairs = zip(numbers[::2], numbers[1::2], strict=True)
            ends = [apply_matrix_pt(self.ctm, pair) for pair in pairs]
            if operator == "l" and points:
                sides = Box.around([points[-1], *ends]).sides
                has_diagonal |= min(sides) > _LEVEL
                has_edge |= min(sides) <= _LEVEL < max(sides)
            has_curve |= operator in "cvy"
            points += ends
        if points and not self._is_left_out:
            lightness = _lightness(state.ncolor) if fill else None
            if stroke and lightness == 1:
                lightness = None  # an outline on white paper
            count = len(self.page.glyphs)
            self.page.paths.append(
                Path(points, has_curve, has_diagonal, has_edge, lightness, count)
            )


class _Interpreter(PDFPageInterpreter):
    def do_BDC(self, tag: Any, props: Any) -> None:
        """The properties may stand among the page's resources, under a name."""
        if not isinstance(props, dict):
            named = dict_value(dict_value(self.resources).get("Properties", {}))
            props = resolve1(named.get(_name(props)))
        self.device.begin_tag(tag, props)

    def do_Do(self, xobjid_arg: Any) -> None:
        """An image or a form may belong to a layer. pdfminer leaves a form's matrix in force."""
        stream = resolve1(self.xobjmap.get(_name(xobjid_arg)))
        if isinstance(stream, PDFStream) and SWITCHED_OFF not in dict_value(stream.get("OC", {})):
            super().do_Do(xobjid_arg)
            self.device.set_ctm(self.ctm)

    def do__w(self, aw: Any, ac: Any, s: Any) -> None:
        """The operator `"` starts a new line, which pdfminer leaves out."""
        self.do_Tw(aw)
        self.do_Tc(ac)
        self.do__q(s)


def painted_pages(file: io.BytesIO) -> Iterator[Page]:
    """In the page's own coordinates, which its annotations use too."""
    resources = PDFResourceManager()
    collector = _Collector(resources)
    interpreter = _Interpreter(resources, collector)
    for page in PDFPage.get_pages(file):
        left, bottom, right, top = page.cropbox
        collector.page, collector.tags = Page(Box.around([(left, bottom), (right, top)])), []
        interpreter.render_contents(page.resources, page.contents, ctm=MATRIX_IDENTITY)
        yield collector.page
