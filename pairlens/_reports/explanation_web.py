"""An explanation for a browser or a notebook: the two texts, with their links drawn."""

import os
import re
from dataclasses import dataclass
from typing import Any

from rich.cells import cell_len

from pairlens._reports import explanation, web
from pairlens._reports.explanation import Result
from pairlens._reports.family_meanings import family_meaning
from pairlens._reports.pages import visible

# The drawing has no script, so it is laid out here, in a font of fixed width.
_COLUMNS, _CELL, _LINE, _GAP, _MARGIN = 100, 9, 28, 70, 26
_PART = re.compile(rf"\s+|\S{{1,{_COLUMNS // 8}}}")


@dataclass(frozen=True)
class _Box:
    """Some characters of a text, and where they are drawn."""

    start: int
    text: str
    kind: str
    x: int
    y: int
    width: int


def _lay_out(result: Result, side: str, y: int) -> list[_Box]:
    boxes, column = [], 0
    for start, characters, kind in explanation.pieces(result, side):
        is_word = kind and len(characters) <= _COLUMNS // 2
        parts = (
            [(0, characters)]
            if is_word
            else [(m.start(), m[0]) for m in _PART.finditer(characters)]
        )
        for offset, part in parts:
            if part.isspace():
                column += column > 0
                continue
            text = visible(part)
            width = max(1, cell_len(text))
            if column + width > _COLUMNS + 2 * (not part[0].isalnum()):
                column, y = 0, y + _LINE
            boxes.append(
                _Box(start + offset, text, kind, _MARGIN + column * _CELL, y, width * _CELL)
            )
            column += width
    return boxes


def _drawing(result: Result) -> dict[str, Any]:
    top = _lay_out(result, "a", _LINE - 6)
    middle = max((box.y for box in top), default=_LINE - 6) + _GAP + _LINE
    bottom = _lay_out(result, "b", middle)
    by_start = [{box.start: box for box in boxes} for boxes in (top, bottom)]
    links = [
        {**link, "from": by_start[0][link["a_span"][0]], "to": by_start[1][link["b_span"][0]]}
        for link in result["alignment"]
        if link["a_span"][0] in by_start[0] and link["b_span"][0] in by_start[1]
    ]
    return {
        "marked": {side: list(explanation.pieces(result, side)) for side in "ab"},
        "boxes": top + bottom,
        "links": links,
        "labels": {"a": _LINE - 6, "b": middle},
        "size": (
            _MARGIN + (_COLUMNS + 3) * _CELL,
            max((box.y for box in bottom), default=middle) + 12,
        ),
        "is_long": len({box.y for box in top + bottom}) > 2,
    }


def _content(result: Result) -> dict[str, Any]:
    ranked = explanation.ranked_contributions(result, 20)
    grid = explanation.field_grid(result) if "fields" in result else None
    return ({} if grid else _drawing(result)) | {
        "title": "pairlens comparison",
        "result": result,
        "headline": explanation.headline(result),
        "flags": [explanation.flag_sentence(flag) for flag in result["flags"]],
        "verdict": explanation.verdict_sentence(result),
        "doubts": [*map(explanation.difference_words, result["doubts"])],
        "reasons": [*map(explanation.difference_words, result["reasons"])],
        "grid": grid,
        "base": explanation.base_sentence(result),
        "ranked": ranked,
        "evidence": explanation.evidence_rows(result),
        "meanings": {family: family_meaning(family, result) for family, _ in ranked},
        "largest": max(abs(value) for _, value in ranked) or 1,
    }


def fragment(result: Result) -> str:
    """For a notebook. Its styles touch nothing outside it."""
    return web.render("explanation.html", None, **_content(result))


def page(result: Result, path: str | os.PathLike[str] | None) -> str:
    """A whole page, also written to `path` if that is given."""
    return web.render("comparison.html", path, **_content(result))
