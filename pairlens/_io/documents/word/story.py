"""Walk one story of a docx file: its body, a note, a header or a comment.

python-docx's own `Paragraph.text` leaves out insertions, fields, symbols, formulas and controls.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from pairlens._io.documents.lines import Block, one_line, table_row
from pairlens._io.documents.notation import FORMULA_END, FORMULA_START, Run, tick_box, written
from pairlens._io.documents.symbols import symbol
from pairlens._io.documents.word.fields import Field, link_target
from pairlens._io.documents.word.formulas import formula
from pairlens._io.documents.word.numbering import Numbering
from pairlens._io.documents.word.objects import placeholder
from pairlens._io.documents.word.styles import Styles
from pairlens._io.documents.word.tags import (
    DELETED,
    FALLBACK,
    M,
    R,
    W,
    child,
    is_on,
    name_of,
    setting,
    within,
)

_W14 = "{http://schemas.microsoft.com/office/word/2010/wordml}"
_SIGNS = {"tab": " ", "br": " ", "cr": " ", "ptab": " ", "noBreakHyphen": "-"}
_OBJECTS = ("drawing", "pict", "object", "contentPart", "subDoc")
_MOST_COLUMNS = 63  # of a table in Word
_NOTES = {"footnoteReference": "footnote", "endnoteReference": "endnote"}


@dataclass
class Document:
    """What the stories of a document share."""

    styles: Styles
    numbering: Numbering
    note: Callable[[str, str], str]  # the text of a "footnote" or an "endnote", by its id
    chunk: Callable[[Any], list[Block]]  # the paragraphs of a part in another format


def _is_deleted(element: Any, properties: str) -> bool:
    marks = ("del", "moveFrom", "cellDel")
    return any(child(element, f"{properties}/{mark}") is not None for mark in marks)


class Story:
    """`part` is the one that holds the story."""

    def __init__(self, document: Document, part: Any) -> None:
        self._document, self._part = document, part
        self._fields: list[Field] = []  # those that are open, which may span paragraphs
        self._styles: tuple[str | None, ...] = ()  # of the paragraph and its table
        self._runs: list[Run] = []
        self._is_bold = True  # all of the paragraph so far
        self._boxes: list[Any] = []

    def blocks(self, container: Any, table_style: str | None = None) -> Iterator[Block]:
        """The paragraphs and table rows, each text box after the paragraph that holds it."""
        last = None
        for element in within(container, f"{W}p", f"{W}tbl", f"{W}altChunk"):
            if element.tag == f"{W}p":
                self._styles = (self._document.styles.paragraph_style(element), table_style)
                self._walk(element, "")
                # Where the mark that ends a paragraph is gone, the next one continues it.
                mark = self._document.styles.format(child(element, "pPr"), self._styles)
                last = element
                if _is_deleted(element, "pPr/rPr") or mark.is_hidden:
                    continue
            if last is not None:
                yield from self._end_paragraph(last)
                last = None
            if element.tag == f"{W}tbl":
                yield from self._rows(element)
            elif element.tag == f"{W}altChunk":
                yield from self._document.chunk(self._part.related_parts[element.get(f"{R}id")])
        if last is not None and (self._runs or self._boxes):
            yield from self._end_paragraph(last)

    def _rows(self, table: Any) -> Iterator[Block]:
        style = setting(table, "tblPr/tblStyle")
        for row in within(table, f"{W}tr"):
            if _is_deleted(row, "trPr"):
                continue
            # A value belongs to its column, so the columns that a row skips at its start count.
            cells = [""] * min(int(setting(row, "trPr/gridBefore") or 0), _MOST_COLUMNS)
            for cell in within(row, f"{W}tc"):
                if not _is_deleted(cell, "tcPr"):
                    cells.append(" ".join(block.text for block in self.blocks(cell, style)))
            yield table_row(cells)

    def _end_paragraph(self, paragraph: Any) -> Iterator[Block]:
        text, is_bold, boxes = one_line(written(self._runs)), self._is_bold, self._boxes
        self._runs, self._is_bold, self._boxes = [], True, []
        # A field that is never closed must not swallow the rest of the document.
        self._fields = [field for field in self._fields if field.is_transparent]
        label = self._document.numbering.next_label(paragraph)  # an empty one takes a number too
        if text:
            level = self._document.styles.heading_level(paragraph)
            yield Block(
                one_line(f"{label or ''} {text}"),
                is_heading=level is not None,
                is_item=label == "",
                level=level or 0,
                is_bold=is_bold,
            )
        for box in boxes:
            yield from Story(self._document, self._part).blocks(box)

    def _write(self, run: Run) -> None:
        # Text before a field's result is part of its instruction only if another field gives it.
        is_stray = bool(self._fields) and not self._fields[-1].is_at_result
        for field in () if is_stray else reversed(self._fields):
            if (shown := field.shown(run)) is None:
                return
            run = shown
        self._runs.append(run)

    def _walk(self, element: Any, link: str) -> None:
        """Through what a paragraph holds. An element that is not known is searched for runs."""
        for inner in element:
            name = name_of(inner)
            if inner.tag in (FALLBACK, *DELETED) or name.endswith("Pr"):
                continue
            if inner.tag == f"{W}r":
                self._run(inner, link)
            elif inner.tag in (f"{M}oMath", f"{M}oMathPara"):
                if text := formula(inner, self._formula_run).strip():
                    self._write(Run(FORMULA_START + text + FORMULA_END, link=link))
            elif name == "hyperlink":
                target = self._part.rels.get(inner.get(f"{R}id"))
                address = target.target_ref if target else ""
                self._walk(inner, link_target(address, inner.get(f"{W}anchor")))
            elif name == "fldSimple":
                self._fields.append(Field(inner.get(f"{W}instr", ""), is_at_result=True))
                self._walk(inner, link)
                self._end_field(Run("", link=link))
            elif (box := child(child(inner, "sdtPr"), "checkbox", _W14)) is not None:
                self._write(Run(tick_box(is_on(setting(box, "checked", _W14)))))
            elif name in _OBJECTS:
                self._write(Run(placeholder(inner, self._part)))
            else:
                self._walk(inner, link)

    def _formula_run(self, run: Any) -> str:
        style = self._document.styles.format(run, self._styles)
        inside = within(run, f"{M}t", f"{W}t", f"{W}sym")
        text = "".join(self._characters(inner, style.symbol_font) for inner in inside)
        return "" if style.is_hidden else written([Run(text, is_struck=style.is_struck)])

    def _characters(self, element: Any, font: str | None) -> str:
        name = name_of(element)
        if name == "sym":
            return symbol(element.get(f"{W}font", ""), int(element.get(f"{W}char", "20")[-4:], 16))
        if name != "t":
            return _SIGNS.get(name, "")
        text = element.text or ""
        return "".join(symbol(font, ord(character)) for character in text) if font else text

    def _run(self, run: Any, link: str) -> None:
        style = self._document.styles.format(run, self._styles)
        # A placeholder or a note keeps its own form, even in a raised run.
        plain = Run("", is_struck=style.is_struck, link=link)
        for inner in _contents(run):
            name = name_of(inner)
            if name == "fldChar":
                self._field_mark(inner, None if style.is_hidden else plain)
            elif name == "instrText":
                if self._fields:
                    self._fields[-1].instruction += inner.text or ""
            elif style.is_hidden:
                continue
            elif name in _OBJECTS:
                self._write(plain._replace(text=placeholder(inner, self._part)))
                self._boxes += within(inner, f"{W}txbxContent")
            elif name in _NOTES:
                text = self._document.note(_NOTES[name], inner.get(f"{W}id"))
                self._write(plain._replace(text=f" [{_NOTES[name]}: {text}]"))
            elif name == "ruby":
                self._walk(inner, link)
            elif text := self._characters(inner, style.symbol_font):
                text = text.upper() if style.is_capitals else text
                is_white = style.is_white and self._is_on_paper(run)
                self._write(plain._replace(text=text, script=style.script, is_white=is_white))
                self._is_bold = self._is_bold and (style.is_bold or text.isspace())

    def _is_on_paper(self, run: Any) -> bool:
        """A table, a text box or a paragraph may have a background."""
        if next(run.iterancestors(f"{W}tc", f"{W}txbxContent"), None) is not None:
            return False
        paragraph = next(run.iterancestors(f"{W}p"))
        return self._document.styles.of_paragraph(paragraph, "pPr/shd") is None

    def _field_mark(self, mark: Any, run: Run | None) -> None:
        kind = mark.get(f"{W}fldCharType")
        if kind == "begin":
            self._fields.append(Field(form=child(mark, "ffData")))
        elif kind == "separate" and self._fields:
            self._fields[-1].is_at_result = True
        elif kind == "end":
            self._end_field(run)

    def _end_field(self, run: Run | None) -> None:
        """`run` has the formatting of what the field shows; None if it is hidden."""
        ending = self._fields.pop().ending() if self._fields else ""
        if ending and run is not None:
            self._write(run._replace(text=ending))


def _contents(run: Any) -> Iterator[Any]:
    """Where a run holds a choice of forms, a drawing is in the first, and an emoji in the last."""
    for inner in run:
        if name_of(inner) != "AlternateContent":
            yield inner
            continue
        objects = [x for choice in inner for x in choice if name_of(x) in _OBJECTS]
        yield from objects[:1] or (x for fallback in inner.findall(FALLBACK) for x in fallback)
