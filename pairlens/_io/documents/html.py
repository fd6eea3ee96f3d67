"""The paragraphs of HTML: what a browser shows of it, and the targets of its links."""

import re
from dataclasses import dataclass, field, replace
from html.parser import HTMLParser

from pairlens._io.documents.css import Names, Styles, names_of
from pairlens._io.documents.lines import Block, one_line
from pairlens._io.documents.notation import (
    FORMULA_END,
    FORMULA_START,
    LOWERED,
    RAISED,
    Run,
    spelt,
    tick_box,
    unread,
    written,
)
from pairlens._io.texts import feed_html


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


_HEADINGS = _tags("h1 h2 h3 h4 h5 h6")
# Every other element is inline, as in a browser.
_BLOCKS = _HEADINGS | _tags(
    "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset "
    "figcaption figure footer form header hgroup hr html legend li main menu nav ol p pre search "
    "section summary table tbody td tfoot th thead tr ul"
)
_VOID = _tags("area base br col embed hr img input link meta param source track wbr")
_UNSEEN = _tags("datalist rp script style template title annotation annotation-xml")
_STRUCK = _tags("del s strike")
_SCRIPTS = {"sup": RAISED, "sub": LOWERED, "super": RAISED}
_OBJECTS = {"img": "an image", "video": "a video", "audio": "a recording", "source": "a recording"}
_OBJECTS |= dict.fromkeys(("embed", "iframe", "object"), "an embedded object")
# For an element whose end tag may be left out: the open ones that it ends, and where to stop.
_ENDS = {
    "li": (_tags("li"), _tags("ol ul menu")),
    "tr": (_tags("tr"), _tags("table")),
    "option": (_tags("option"), _tags("select")),
    "a": (_tags("a"), _BLOCKS),
}
_ENDS |= dict.fromkeys(("td", "th"), (_tags("td th"), _tags("table")))
_ENDS |= dict.fromkeys(("dd", "dt"), (_tags("dd dt"), _tags("dl")))
# What stands before, between and after the parts of a MathML element.
_FORMULA_JOINTS = {"mfrac": ("(", ")/(", ")"), "msqrt": ("√(", "", ")"), "mroot": ("√(", "; ", ")")}
_FORMULA_JOINTS["math"] = (FORMULA_START, "", FORMULA_END)
_FORMULA_SCRIPTS = {"msup": (RAISED,), "msub": (LOWERED,), "msubsup": (LOWERED, RAISED)}
_FORMULA_SCRIPTS |= {"mover": (RAISED,), "munder": (LOWERED,), "munderover": (LOWERED, RAISED)}
_COUNTERS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_DEEPEST = 256  # open elements; a browser too stops nesting at some depth


@dataclass
class _Element:
    """An open element, with all that it inherits."""

    tag: str = ""
    attributes: dict[str, str] = field(default_factory=dict)
    path: tuple[Names, ...] = ()  # of those that it is in, and then its own
    style: dict[str, str] = field(default_factory=dict)
    format: Run = field(default_factory=lambda: Run(""))
    is_hidden: bool = False
    is_bold: bool = False
    level: int = 0  # of the heading that it is in
    in_row: bool = False
    count: int = 0  # of its items, or of the parts of a formula
    content: list[str] | None = None  # gathers what is not shown as text: a drawing or a menu


def _whole_number(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"-?\d{1,9}", text) else default


class _Paragraphs(HTMLParser):
    """A block ends a paragraph, but inside a table's row."""

    def __init__(self, styles: Styles) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        self._styles, self._open = styles, [_Element()]
        self._runs: list[Run] = []
        self._is_bold = True  # all of the paragraph so far
        self._label: str | None = None  # of the list item that the paragraph starts
        self._options: list[_Element] = []

    def end_paragraph(self) -> None:
        text, level = written(self._runs), self._open[-1].level
        # Outside any block, a blank line is all that can part two paragraphs.
        is_loose = not any(element.tag in _BLOCKS for element in self._open)
        for part in re.split(r"\n\s*\n", text) if is_loose else [text]:
            if part.strip(" |\n\t\r\xa0"):
                block = Block(one_line(f"{self._label or ''} {part}"), level > 0, level=level)
                is_item = self._label is not None
                self.blocks.append(block._replace(is_item=is_item, is_bold=self._is_bold))
                self._label = None
        self._runs, self._is_bold = [], True

    def _write(self, text: str) -> None:
        element = self._open[-1]
        if element.is_hidden:
            return
        if element.content is not None:
            element.content.append(text)
            return
        self._runs.append(element.format._replace(text=text))
        self._is_bold = self._is_bold and (element.is_bold or not text.strip())

    def _part(self, element: _Element, parent: _Element) -> None:
        """At the start or the end of an element."""
        if element.is_hidden or element.tag not in _BLOCKS:
            return
        if parent.in_row and element.tag not in _HEADINGS | {"tr", "table"}:
            self._write(" ")
        else:
            self.end_paragraph()

    def _close(self, tags: frozenset[str], within: frozenset[str] = frozenset()) -> None:
        """The innermost open one of these elements, with all that is open inside it."""
        for depth in range(len(self._open) - 1, 0, -1):
            if self._open[depth].tag in tags:
                while len(self._open) > depth:
                    self._close_last()
                return
            if self._open[depth].tag in within:
                return

    def _close_last(self) -> None:
        element = self._open[-1]
        self._write(element.style.get("after", ""))
        self._part(element, self._open[-2])
        if element.tag in _FORMULA_JOINTS:
            self._write(_FORMULA_JOINTS[element.tag][2])
        elif element.tag == "q":
            self._write("”")
        self._open.pop()
        if element.is_hidden:
            return
        if element.tag == "li":
            self._label = None
        elif element.tag == "svg":
            drawing = one_line(" ".join(element.content or ()))
            self._write(f" {unread('a drawing', drawing.encode())} ")
        elif element.tag == "select":
            chosen = [option for option in self._options if "selected" in option.attributes]
            shown = ("".join(option.content or ()) for option in chosen or self._options[:1])
            self._write(f" {', '.join(shown)} ")

    def _element(self, tag: str, attributes: dict[str, str]) -> _Element:
        parent = self._open[-1]
        path = (*parent.path, names_of(tag, attributes))
        style = self._styles.of(path, attributes.get("style", ""))
        run = parent.format
        decoration = style.get("text-decoration", "") + style.get("text-decoration-line", "")
        if tag in _STRUCK or "line-through" in decoration:
            run = run._replace(is_struck=True)
        if script := _SCRIPTS.get(tag) or _SCRIPTS.get(style.get("vertical-align", "")):
            run = run._replace(script=script)
        if 0 < parent.count <= len(scripts := _FORMULA_SCRIPTS.get(parent.tag, ())):
            run = run._replace(script=scripts[parent.count - 1])
        if tag == "a":
            run = run._replace(link=attributes.get("href", "").strip())
        is_hidden = (
            tag in _UNSEEN
            or style.get("display") == "none"
            or style.get("visibility") == "hidden"
            or attributes.get("hidden", "until-found") != "until-found"
        )
        if tag in ("html", "body"):
            is_hidden = False  # only until a script shows it
        return replace(
            parent,
            tag=tag,
            attributes=attributes,
            path=path,
            style=style,
            format=run,
            is_hidden=parent.is_hidden or is_hidden,
            is_bold=parent.is_bold or tag in ("b", "strong"),
            level=int(tag[1]) if tag in _HEADINGS else parent.level,
            in_row=tag == "tr" or (parent.in_row and tag != "table"),
            count=0,
            content=[] if tag in ("svg", "select", "option") else parent.content,
        )

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _ENDS:
            self._close(*_ENDS[tag])
        if tag in _BLOCKS:
            self._close(_tags("p"), _BLOCKS | _UNSEEN)
        if len(self._open) > _DEEPEST:
            self._close_last()
        parent = self._open[-1]
        element = self._element(tag, {name: value or "" for name, value in attrs})
        self._part(element, parent)
        if not element.is_hidden:
            self._count(element, parent)
        self._open.append(element)
        self._write(element.style.get("before", "") + self._opening(element))
        if tag in _VOID:
            self._close_last()

    def _count(self, element: _Element, parent: _Element) -> None:
        """Write what stands between the cells of a row, the items of a list, and so on."""
        if element.tag in ("td", "th") and parent.count:
            self._runs.append(Run(" | "))
        elif parent.tag in _FORMULA_JOINTS and parent.count:
            self._write(_FORMULA_JOINTS[parent.tag][1])
        elif element.tag == "select":
            self._options = []
        elif element.tag == "option":
            self._options.append(element)
        elif element.tag == "li" and not parent.in_row:
            self._label = ""
            if parent.tag == "ol":
                start = _whole_number(parent.attributes.get("start"), 1)
                number = _whole_number(element.attributes.get("value"), start + parent.count)
                parent.count = number - start
                style = _COUNTERS.get(parent.attributes.get("type", ""), "")
                self._label = f"{spelt(number, style)}."
        parent.count += parent.tag != "ol" or element.tag == "li"

    def _opening(self, element: _Element) -> str:
        """What an element shows that is not among its children."""
        tag, attributes = element.tag, element.attributes
        if any(outer.tag == "svg" for outer in self._open):
            return f"{tag} {sorted((x, y) for x, y in attributes.items() if x != 'id')}"
        source = attributes.get("src") or attributes.get("data") or attributes.get("srcdoc")
        if tag in _OBJECTS and (source or tag == "img"):
            content = source or attributes.get("srcset", "")
            return f" {unread(_OBJECTS[tag], content.encode())} {attributes.get('alt', '')} "
        if tag == "input":
            kind = attributes.get("type", "").lower()
            if kind in ("checkbox", "radio"):
                return f" {tick_box('checked' in attributes)} "
            value = attributes.get("value") or attributes.get("placeholder", "")
            return "" if kind in ("hidden", "password") else f" {value} "
        if tag in ("meter", "progress"):
            return f" {attributes.get('value', '')}/{attributes.get('max', '1')} "
        if tag in _FORMULA_JOINTS:
            return _FORMULA_JOINTS[tag][0]
        return {"br": " ", "q": "“", "rt": " ", "mtd": " ", "mtr": "; "}.get(tag, "")

    def handle_endtag(self, tag: str) -> None:
        if tag in _HEADINGS:
            self._close(_HEADINGS)
        elif tag in _BLOCKS or tag in _STRUCK or tag in _UNSEEN or tag == "a":
            self._close(_tags(tag))
        elif tag not in _VOID:
            self._close(_tags(tag), _BLOCKS)  # a stray one does not end the block that it is in

    def handle_data(self, data: str) -> None:
        self._write(data)

    def close(self) -> None:
        super().close()
        while len(self._open) > 1:
            self._close_last()
        self.end_paragraph()


def html_blocks(text: str) -> list[Block]:
    """Scripts, styles, the title and hidden elements are left out.

    >>> [block.text for block in html_blocks("<h1>Fees</h1><p><a href=/f>10<sup>2</sup></a>")]
    ['Fees', '[10²](/f)']
    """
    parser = _Paragraphs(Styles(text))
    feed_html(parser, text)
    return parser.blocks
