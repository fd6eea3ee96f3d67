"""The formatting of a run or a paragraph, which may come from its styles (ECMA-376, 17.7)."""

from typing import Any, NamedTuple

from pairlens._io.documents.notation import LOWERED, RAISED
from pairlens._io.documents.symbols import symbol_font
from pairlens._io.documents.word.tags import W, child, is_on, setting

_MOST_STYLES = 20  # that one style is based on
_LEAST_SHIFT = 6  # half-points, from which text that was moved up or down by hand is a script
_BODY_TEXT = "9"  # the outline level of what is no heading


class Format(NamedTuple):
    """What a run's formatting does to its text."""

    is_hidden: bool
    is_struck: bool
    is_bold: bool
    is_capitals: bool
    is_white: bool  # and the run itself has no background
    script: str
    symbol_font: str | None


class Styles:
    """`root` is that of the styles part, or None."""

    def __init__(self, root: Any) -> None:
        styles = [] if root is None else root.findall(f"{W}style")
        self._styles = {style.get(f"{W}styleId"): style for style in styles}
        self._defaults = child(root, "docDefaults/rPrDefault")
        self._normal = next(
            (
                style.get(f"{W}styleId")
                for style in styles
                if style.get(f"{W}type") == "paragraph" and is_on(style.get(f"{W}default"))
            ),
            None,
        )
        self._found: dict[tuple[str | None, str], Any] = {}

    def _of_style(self, name: str | None, path: str) -> Any:
        """The element at `path` in a style, or in those that it is based on."""
        if (name, path) not in self._found:
            style, found = self._styles.get(name), None
            for _ in range(_MOST_STYLES):
                if style is None or (found := child(style, path)) is not None:
                    break
                style = self._styles.get(setting(style, "basedOn") or "")
            self._found[name, path] = found
        return self._found[name, path]

    def of_style(self, name: str | None, path: str) -> str | None:
        found = self._of_style(name, path)
        return None if found is None else found.get(f"{W}val", "1")

    def paragraph_style(self, paragraph: Any) -> str | None:
        return setting(paragraph, "pPr/pStyle") or self._normal

    def of_paragraph(self, paragraph: Any, path: str) -> str | None:
        return setting(paragraph, path) or self.of_style(self.paragraph_style(paragraph), path)

    def heading_level(self, paragraph: Any) -> int | None:
        """0 for the document's title, and None for a paragraph that is no heading."""
        if self.of_paragraph(paragraph, "name") == "Title":
            return 0
        level = self.of_paragraph(paragraph, "pPr/outlineLvl")
        return None if level in (None, _BODY_TEXT) else int(level or 0) + 1

    def format(self, run: Any, outer_styles: tuple[str | None, ...]) -> Format:
        """`outer_styles` are those of its paragraph and its table."""
        styles = (setting(run, "rPr/rStyle"), *outer_styles)

        def nearest(name: str) -> Any:
            path = f"rPr/{name}"
            layers = (child(run, path), *(self._of_style(style, path) for style in styles))
            return next((x for x in layers if x is not None), child(self._defaults, path))

        def value(name: str) -> str | None:
            found = nearest(name)
            return None if found is None else found.get(f"{W}val", "1")

        def toggled(name: str) -> bool:
            """A run's own setting is final. Of two styles that set it, one undoes the other."""
            if (own := setting(run, f"rPr/{name}")) is not None:
                return is_on(own)
            count = sum(is_on(self.of_style(style, f"rPr/{name}")) for style in styles)
            return count % 2 == 1 or is_on(setting(self._defaults, f"rPr/{name}"))

        script = {"superscript": RAISED, "subscript": LOWERED}.get(value("vertAlign") or "", "")
        shift = value("position") or ""
        if not script and shift.lstrip("-").isdigit() and abs(int(shift)) >= _LEAST_SHIFT:
            script = RAISED if int(shift) > 0 else LOWERED
        is_white = (value("color") or "").upper() == "FFFFFF"
        fonts = nearest("rFonts")
        font = "" if fonts is None else fonts.get(f"{W}ascii") or fonts.get(f"{W}hAnsi") or ""
        return Format(
            is_hidden=toggled("vanish"),
            is_struck=toggled("strike") or is_on(value("dstrike")),
            is_bold=toggled("b"),
            is_capitals=toggled("caps"),
            is_white=is_white and nearest("shd") is None and nearest("highlight") is None,
            script=script,
            symbol_font=symbol_font(font),
        )
