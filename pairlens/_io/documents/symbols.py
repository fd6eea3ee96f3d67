"""What the characters of a symbol font show. Such a font stores "≤" under the code of "£"."""

import re

from pairlens._io.documents.notation import unread

# Adobe's Symbol encoding, from 0x20 and from 0xA0. A "\0" is a piece of a tall bracket or a rule.
_SYMBOL_LOW = (
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"
    "\0αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
)
_SYMBOL_HIGH = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…\0\0↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"
# Of the fonts of pictures, the boxes, ticks, bullets and arrows that documents use.
_FONTS = {
    "symbol": dict(enumerate(_SYMBOL_LOW, 0x20))
    | dict(enumerate(_SYMBOL_HIGH, 0xA0))
    | {0xF1: "⟩", 0xF2: "∫"},
    "wingdings": {0x6C: "●", 0x6E: "■", 0x9F: "•", 0xA7: "▪", 0xDF: "←", 0xE0: "→", 0xE8: "→"}
    | dict.fromkeys((0x6F, 0x70, 0x71, 0x72, 0xA8), "☐")
    | {0x78: "☒", 0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑"},
    "wingdings2": {0x4F: "✗", 0x50: "✓", 0x51: "☒", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0xA3: "☐"},
    "wingdings3": {},
    "webdings": {0x61: "✓"},
    "zapfdingbats": {0x33: "✓", 0x34: "✔", 0x37: "✗", 0x38: "✘", 0x6C: "●", 0x6E: "■"}
    | dict.fromkeys((0x6F, 0x70, 0x71, 0x72), "☐"),
}
_DECORATION = re.compile(r"^[A-Z]{6}\+|MT$|-Regular$| ")  # as in "ABCDEF+SymbolMT"
_PRIVATE = 0xF000  # Windows adds it to the codes of these fonts


def symbol_font(name: str) -> str | None:
    """The plain name of a symbol font, or None for a font of letters."""
    plain = _DECORATION.sub("", name).lower()
    return plain if plain in _FONTS else None


def symbol(font: str, code: int) -> str:
    """The character that a reader sees, or a placeholder if it is not known.

    >>> symbol("Symbol", 0xF0A3), symbol("Wingdings", 0xFE)
    ('≤', '☑')
    """
    name = symbol_font(font)
    is_private = _PRIVATE <= code <= _PRIVATE + 0xFF
    if not is_private and (name is None or code > 0xFF):
        return chr(code)
    code &= 0xFF
    if code <= ord(" "):
        return " "
    known = _FONTS.get(name or "", {}).get(code, "\0")
    return unread("a symbol", f"{name or font} {code}".encode()) if known == "\0" else known
