"""The pictures, charts, shapes and embedded files of a docx file, each as a placeholder."""

from collections.abc import Iterator
from typing import Any

from pairlens._io.documents.notation import unread
from pairlens._io.documents.word.package import content_of, root_of
from pairlens._io.documents.word.tags import DELETED, FALLBACK, R, W, name_of

# By the element that refers to its content.
_KINDS = {
    "OLEObject": "an embedded object",
    "objectEmbed": "an embedded object",
    "control": "an embedded object",
    "subDoc": "an embedded object",
    "blip": "an image",
    "imagedata": "an image",
    "contentPart": "a drawing",
}
_LINKS = ("hlinkClick", "hlinkHover")
# What of a chart or a diagram says something. The rest is layout, which Word rewrites as it saves.
_DATA = ("v", "t", "pt", "lvl", "min", "max", "formatCode")
_OUTLINES = ("prstGeom", "pt", "srcRect")
_OLD_SHAPES = ("rect", "oval", "line", "polyline", "curve", "arc", "roundrect", "shape")


def _elements(element: Any) -> Iterator[Any]:
    """It and all inside it, but for the text of text boxes."""
    yield element
    for inner in element:
        if inner.tag not in (FALLBACK, f"{W}txbxContent", *DELETED):
            yield from _elements(inner)


def _data(part: Any, reference: str) -> bytes:
    elements = root_of(part.related_parts[reference]).iter()
    shown = (x for x in elements if name_of(x) in _DATA or name_of(x).endswith("Chart"))
    return repr([(name_of(x), (x.text or "").strip(), x.get("val")) for x in shown]).encode()


def _is_decoration(element: Any) -> bool:
    """A watermark, or a line across the page."""
    is_rule = any(name.endswith("}hr") for name in element.attrib)
    return is_rule or "watermark" in element.get("id", "").lower()


def placeholder(drawing: Any, part: Any) -> str:
    """For a `w:drawing`, `w:pict` or `w:object` of `part`. A plain text box needs none."""
    elements = [*_elements(drawing)]
    if any(map(_is_decoration, elements)):
        return ""
    kinds, contents, words = [], [], []
    for element in elements:
        name = name_of(element)
        references = [value for key, value in element.attrib.items() if key.startswith(R)]
        if name in ("chart", "relIds"):
            kinds.append("a chart" if name == "chart" else "a diagram")
            contents.append(_data(part, element.get(f"{R}dm") or references[0]))
        elif references:
            contents += [content_of(part, reference) for reference in references]
            kinds += [] if name in _LINKS else [_KINDS.get(name, "an image")]
        elif name in _OUTLINES and element.attrib:  # srcRect is how an image is cropped
            contents.append(repr(sorted(element.attrib.items())).encode())
        elif name in _OLD_SHAPES:
            contents.append(f"{name} {element.get('path')} {element.get('points')}".encode())
        elif name == "textpath" or name == "t":  # WordArt
            words.append(element.get("string") or element.text or "")
    if not kinds and (words or drawing.find(f".//{W}txbxContent") is not None):
        return f" {' '.join(words)} " if words else ""
    # An embedded object comes with an image of itself.
    kind = "an embedded object" if "an embedded object" in kinds else [*kinds, "a drawing"][0]
    return f" {' '.join(words)} {unread(kind, b''.join(contents))} "
