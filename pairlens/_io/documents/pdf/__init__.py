"""The paragraphs of a PDF, which holds only glyphs and shapes, and their places on the page.

pypdf opens, repairs and decrypts the file, and reads its annotations. pdfminer places the glyphs.
"""

import io
import logging
from collections.abc import Iterator
from statistics import median
from typing import Any

from pairlens._io.documents.lines import MARGIN, Block
from pairlens._io.documents.notation import unread
from pairlens._io.documents.pdf.annotations import content, entry, read_annotations
from pairlens._io.documents.pdf.drawings import GlyphFinder, drawings
from pairlens._io.documents.pdf.line_numbers import LineNumbers
from pairlens._io.documents.pdf.margins import Line, without_margins
from pairlens._io.documents.pdf.marks import Box, Page
from pairlens._io.documents.pdf.paragraphs import paragraphs
from pairlens._io.documents.pdf.rows import Row, place_items, rows_of, turn_upright
from pairlens._io.messages import Tally, warn
from pairlens._runtime.compression import reporting_damage
from pairlens._runtime.errors import InputError, MissingExtraError

_FEWEST_CHARACTERS = 100  # beside a picture; a scan may be stamped with a line of text
_SMALLEST_IMAGE = 2  # points; a thinner one is a rule or a spacer
_WATERMARK = 2  # times the size of the text, from which pale letters are no part of it


def _painted_pages(reader: Any) -> Iterator[Page]:
    """pdfminer is given a clean copy of the pages, since it repairs less than pypdf does."""
    from pypdf import PdfWriter
    from pypdf.generic import BooleanObject, NameObject

    from pairlens._io.documents.pdf.painting import SWITCHED_OFF, painted_pages

    for layer in entry(reader.root_object, "/OCProperties", "/D", "/OFF") or ():
        layer.get_object()[NameObject(f"/{SWITCHED_OFF}")] = BooleanObject(True)
    writer, copy = PdfWriter(), io.BytesIO()
    for page in reader.pages:
        writer.add_page(page, excluded_keys=["/Annots", "/B"])
    writer.write(copy)
    return painted_pages(copy)


def _lines(rows: list[Row], page: Box) -> list[Line]:
    usual_size = median(row.size for row in rows for _ in row.glyphs) if rows else 0
    lines = []
    for row in rows:
        inked = [glyph for glyph in row.glyphs if glyph.text.strip()]
        # A watermark that the file does not tag is compared once, like a running header.
        is_slanted = min(map(abs, inked[0].direction)) > 0.2
        is_watermark = is_slanted or (inked[0].is_pale and row.size > _WATERMARK * usual_size)
        line = Line(
            row.text(),
            height=row.y - page.bottom,
            depth=page.top - row.y,
            left=inked[0].x,
            size=row.size,
            is_bold=all(glyph.is_bold for glyph in inked),
            stands_alone=row.is_item,
            is_margin=inked[0].is_margin or is_watermark,
        )
        lines.append(line)
    return lines


def _embedded(reader: Any) -> Iterator[Block]:
    """The attached files, and the data of an XFA form, which only Adobe's programs show."""
    for name, versions in reader.attachments.items():
        yield Block(f"{name} {unread('an attached file', b''.join(versions))}", role=MARGIN)
    if form := entry(reader.root_object, "/AcroForm", "/XFA"):
        packets = [packet.get_object() for packet in form] if isinstance(form, list) else [form]
        yield Block(unread("an embedded form", b"".join(map(content, packets))), role=MARGIN)


def pdf_blocks(path: str) -> list[Block]:
    """The body, then each running header or footer once, then the comments."""
    try:
        import pdfminer  # noqa: F401
        import pypdf
    except ImportError:
        raise MissingExtraError.of(f"Reading {path}", "documents") from None
    for library in ("pypdf", "pdfminer"):
        logging.getLogger(library).setLevel(logging.ERROR)  # they report each flaw that they repair
    scanned, has_text = Tally(), False
    pages: list[list[Line]] = []
    comments: list[Block] = []
    line_numbers = LineNumbers()
    with reporting_damage(path):
        reader = pypdf.PdfReader(path)
        if reader.is_encrypted and not reader.decrypt(""):
            raise InputError(f"{path} has a password. Save a copy without it.")
        for source, page in zip(reader.pages, _painted_pages(reader), strict=True):
            finder = GlyphFinder(page.glyphs)
            items, notes = read_annotations(source, finder)
            comments += notes
            has_text = has_text or bool(items) or any(glyph.text.strip() for glyph in page.glyphs)
            if len(page.glyphs) < _FEWEST_CHARACTERS and page.images:
                scanned.add(len(pages) + 1)
            items += [image for image in page.images if min(image.box.sides) > _SMALLEST_IMAGE]
            items, box = turn_upright(page.glyphs, items + drawings(page, finder), page.box)
            rows = line_numbers.without(rows_of(page.glyphs))
            place_items(rows, items)
            pages.append(_lines(rows, box))
        embedded = [*_embedded(reader)]
    remedy = "Run text recognition (OCR) on it first, or use the document that it was made from."
    if not has_text:
        raise InputError(f"{path} has no text layer, so it is probably a scan. {remedy}")
    if scanned.count:
        warn(
            f"{path}, {scanned.places('page')}: a picture with little or no text, as in a scan. "
            f"It is compared by its bytes, and not by its words. {remedy}"
        )
    bodies, running = without_margins(pages)
    return [*paragraphs(bodies), *(Block(x, role=MARGIN) for x in running), *embedded, *comments]
