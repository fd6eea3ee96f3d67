"""The clause numbers that Word shows but does not store (ECMA-376, 17.9)."""

import re
from collections import defaultdict
from typing import Any

from pairlens._io.documents.notation import spelt
from pairlens._io.documents.symbols import symbol
from pairlens._io.documents.word.styles import Styles
from pairlens._io.documents.word.tags import W, child, is_on, setting

_TELLING_BULLETS = "☐☑☒✓✔✗✘"  # any other bullet says nothing


def _by_id(root: Any, tag: str, name: str) -> dict[str | None, Any]:
    return {} if root is None else {own.get(W + name): own for own in root.findall(W + tag)}


def _bullet(level: Any) -> str:
    fonts = child(level, "rPr/rFonts")
    font = "" if fonts is None else fonts.get(f"{W}ascii", "")
    shown = "".join(symbol(font, ord(character)) for character in setting(level, "lvlText") or "")
    return shown if shown in _TELLING_BULLETS else ""


class Numbering:
    """Counts the numbered paragraphs, which it must be shown in their order.

    `root` is that of the numbering part, or None.
    """

    def __init__(self, styles: Styles, root: Any) -> None:
        self._styles = styles
        self._lists = _by_id(root, "num", "numId")
        self._schemes = _by_id(root, "abstractNum", "abstractNumId")
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)  # by scheme and level
        self._begun: set[tuple[str | None, int]] = set()  # each list's levels that have a paragraph

    def _scheme(self, definition: Any) -> str | None:
        """A scheme may only name a list style, which names the list that has the real scheme."""
        scheme = setting(definition, "abstractNumId")
        if style := setting(self._schemes.get(scheme), "numStyleLink"):
            linked = self._lists.get(self._styles.of_style(style, "pPr/numPr/numId"))
            return setting(linked, "abstractNumId")
        return scheme

    def _depth(self, paragraph: Any, levels: dict[int, Any]) -> int:
        """The paragraph's own, or else that of the level which names its style."""
        if (own := setting(paragraph, "pPr/numPr/ilvl")) is not None:
            return int(own)
        style = self._styles.paragraph_style(paragraph)
        for depth, level in levels.items():
            if style is not None and setting(level, "pStyle") == style:
                return depth
        return int(self._styles.of_style(style, "pPr/numPr/ilvl") or 0)

    def next_label(self, paragraph: Any) -> str | None:
        """Its number, such as "4.2" or "(a)"; "" for a bullet; None if it is in no list."""
        number = self._styles.of_paragraph(paragraph, "pPr/numPr/numId")
        if (definition := self._lists.get(number)) is None:
            return None
        scheme = self._scheme(definition)
        levels = {
            int(k or 0): x for k, x in _by_id(self._schemes.get(scheme), "lvl", "ilvl").items()
        }
        restarts = {}
        for key, override in _by_id(definition, "lvlOverride", "ilvl").items():
            if (level := child(override, "lvl")) is not None:
                levels[int(key or 0)] = level
            if start := setting(override, "startOverride"):
                restarts[int(key or 0)] = int(start)
        depth = self._depth(paragraph, levels)
        if depth not in levels:
            return ""
        starts = {k: int(setting(level, "start") or 0) for k, level in levels.items()} | restarts
        counts = self._counts[scheme]
        if depth in restarts and (number, depth) not in self._begun:
            counts.pop(depth, None)
        self._begun.add((number, depth))
        counts[depth] = counts.get(depth, starts[depth] - 1) + 1
        for other, level in levels.items():
            if other < depth:  # a level that was skipped has been shown at its start
                counts.setdefault(other, starts[other])
            elif depth < min(other, int(setting(level, "lvlRestart") or other)):
                counts.pop(other, None)
        if setting(levels[depth], "numFmt") == "bullet":
            return _bullet(levels[depth])
        # Legal numbering shows "Article IV" as the 4 of "4.1".
        is_legal = is_on(setting(levels[depth], "isLgl"))

        def spell(found: re.Match[str]) -> str:
            shown = int(found[1]) - 1
            style = setting(levels.get(shown), "numFmt") or ""
            if is_legal and style != "decimalZero":
                style = "decimal"
            return spelt(counts.get(shown, starts.get(shown, 1)), style)

        return re.sub(r"%([1-9])", spell, setting(levels[depth], "lvlText") or "")
