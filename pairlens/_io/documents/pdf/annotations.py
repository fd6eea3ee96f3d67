"""What lies over a page: form fields, links, comments and marks (ISO 32000, 12.5, 12.7)."""

import re
from collections.abc import Iterator
from typing import Any

from pairlens._io.documents.lines import COMMENT, Block, one_line
from pairlens._io.documents.notation import tick_box, unread
from pairlens._io.documents.pdf.drawings import GlyphFinder
from pairlens._io.documents.pdf.marks import Box, Item

_HIDDEN = 0b10  # among an annotation's flags
_PUSH_BUTTON = 1 << 16  # among a field's flags
_DEEPEST = 32  # fields inside each other
# These say nothing apart from their comment.
_SILENT = ("/Text", "/Popup", "/Highlight", "/Underline", "/Squiggly", "/Caret", "/Watermark")
_KINDS = {"/Stamp": "a stamp", "/FileAttachment": "an attached file", "/Redact": "a redaction"}


def entry(holder: Any, *keys: str) -> Any:
    """The value at a path of keys, or None."""
    for key in keys:
        holder = holder[key] if isinstance(holder, dict) and key in holder else None
    return None if type(holder).__name__ == "NullObject" else holder


def _inherited(widget: Any, key: str) -> Any:
    for _ in range(_DEEPEST):
        if widget is None or entry(widget, key) is not None:
            break
        widget = entry(widget, "/Parent")
    return entry(widget, key)


def _text(value: Any) -> str:
    value = value.get_object() if hasattr(value, "get_object") else value
    if hasattr(value, "get_data"):
        value = value.get_data()
    if isinstance(value, bytes):
        encoding = "utf-16" if value.startswith(b"\xfe\xff") else "latin-1"
        value = value.decode(encoding, "backslashreplace")
    return "" if value is None else one_line(str(value))


def content(stream: Any, depth: int = 0) -> bytes:
    """The bytes of a stream, and of the images and forms that it paints."""
    if not hasattr(stream, "get_data") or depth > 4:
        return b""
    painted = entry(stream, "/Resources", "/XObject") or {}
    return stream.get_data() + b"".join(content(painted[name], depth + 1) for name in painted)


def _boxes(annotation: Any) -> list[Box]:
    """A mark on text has one for each line."""
    quads = entry(annotation, "/QuadPoints")
    numbers = [float(x.get_object()) for x in quads or entry(annotation, "/Rect") or []] or [0, 0]
    points = [*zip(numbers[::2], numbers[1::2], strict=False)]
    return [Box.around(points[start : start + 4]) for start in range(0, len(points), 4)]


def _shown(annotation: Any, stored: str, page: Any) -> str:
    """A viewer paints a stored picture of the value, which need not agree with the value."""
    picture = entry(annotation, "/AP", "/N")
    painted = one_line(page.extract_xform_text(picture)) if hasattr(picture, "get_data") else ""
    if not painted or re.sub(r"\s", "", painted) == re.sub(r"\s", "", stored):
        return stored
    return f"{painted} (stored as {stored})" if stored else painted


def _field_value(widget: Any, page: Any) -> str:
    kind, value = _inherited(widget, "/FT"), _inherited(widget, "/V")
    picture = entry(widget, "/AP", "/N")
    if kind == "/Sig":
        signed = repr(entry(value, "/Contents")).encode() + content(picture)
        return "" if value is None else unread("a signature", signed)
    if kind == "/Btn" and int(_inherited(widget, "/Ff") or 0) & _PUSH_BUTTON:
        icon = entry(widget, "/MK", "/I")
        return unread("an image", content(icon)) if icon else _text(entry(widget, "/MK", "/CA"))
    if kind == "/Btn":
        state = entry(widget, "/AS")
        if state is None:  # each button of a group has a picture for its own value only
            state = value if not isinstance(picture, dict) or value in picture else None
        return tick_box(state not in (None, "", "/Off", "Off"))
    # A choice stores a code, and lists each code with the words that are shown for it.
    options = [option.get_object() for option in _inherited(widget, "/Opt") or ()]
    labels = {_text(x[0]): _text(x[-1]) for x in options if isinstance(x, list) and x}
    chosen = map(_text, value if isinstance(value, list) else [value])
    return _shown(widget, ", ".join(labels.get(code, code) for code in chosen), page)


def _mark(annotation: Any, subtype: str) -> str:
    """The placeholder of a stamp, a drawing, an attached file and so on."""
    shape = [entry(annotation, key) for key in ("/Subtype", "/Name", "/InkList", "/Vertices", "/L")]
    streams = entry(annotation, "/AP", "/N"), entry(annotation, "/FS", "/EF", "/F")
    return unread(
        _KINDS.get(subtype, "a drawing"), repr(shape).encode() + b"".join(map(content, streams))
    )


def _visible(page: Any) -> Iterator[Any]:
    for reference in entry(page, "/Annots") or ():
        annotation = reference.get_object()
        if isinstance(annotation, dict) and not int(entry(annotation, "/F") or 0) & _HIDDEN:
            yield annotation


def read_annotations(page: Any, finder: GlyphFinder) -> tuple[list[Item], list[Block]]:
    """What stands on the page, and the comments. Also marks the linked and the struck glyphs."""
    items, comments = [], []
    for annotation in _visible(page):
        subtype, boxes = entry(annotation, "/Subtype"), _boxes(annotation)
        words = _text(entry(annotation, "/Contents"))
        if subtype == "/Widget":
            items.append(Item(_field_value(annotation, page), boxes[0]))
        elif subtype == "/FreeText":
            items.append(Item(_shown(annotation, words, page), boxes[0]))
        elif subtype == "/Link":
            for glyph in (glyph for box in boxes for glyph in finder.inside(box)):
                glyph.link = _text(entry(annotation, "/A", "/URI"))
        else:
            if subtype == "/StrikeOut":
                for glyph in (glyph for box in boxes for glyph in finder.inside(box)):
                    glyph.is_struck = True
            elif subtype not in _SILENT:
                items.append(Item(_mark(annotation, subtype), boxes[0]))
            if words and subtype not in ("/Popup", "/Watermark"):
                comments.append(Block(words, role=COMMENT))
    return [item for item in items if item.text], comments
