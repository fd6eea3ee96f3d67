"""A table's cells become the texts to analyse, which are those that a reader would see."""

import html
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from html.entities import html5
from html.parser import HTMLParser
from typing import Any

from pairlens._io.cells import as_text, is_blank
from pairlens._io.messages import Tally, counted, quoted, warn
from pairlens._io.table import Rows, Table
from pairlens._runtime.checks import MOST_CHARACTERS
from pairlens._runtime.errors import InputError

#: Says what is wrong with a text, as in "has 5,001 tokens; the limit is 5,000", or gives None.
TextCheck = Callable[[str], str | None]

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;:]*[mK]")
_INLINE = "a|abbr|b|big|cite|code|del|em|font|i|ins|kbd|mark|q|s|small|span|strong|sub|sup|u|wbr"
INLINE_TAGS, HIDDEN_TAGS = _INLINE.split("|"), ("script", "style", "title")
_HTML = re.compile(rf"(?i)</({_INLINE}|p|div|li|td|h\d)>|<(br|hr|p|img\s[^<>]*)\s*/?>")
_ENTITY = re.compile(r"&(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|\w{2,32};)")
_MARKUP_REMEDY = "To read only the visible text, use --markup html; to keep it, --markup none."
_MOST_STRAY_TAGS = 0.01  # the share of rows that may have a tag in a file of plain text


class _VisibleText(HTMLParser):
    """Gathers the text of HTML, with a line break for each tag that parts words."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._is_hidden = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        self._is_hidden = tag in HIDDEN_TAGS

    def handle_endtag(self, tag: str) -> None:
        self._is_hidden = False
        self.parts.append("" if tag in INLINE_TAGS else "\n")

    def handle_data(self, data: str) -> None:
        self.parts.append("" if self._is_hidden else re.sub(r"\s+", " ", data))


def feed_html(parser: HTMLParser, text: str) -> None:
    """Give a parser the whole of `text`."""
    parser.feed(re.sub(r"<!\[(?!CDATA)", "<!-[", text))  # older parsers raise at "<![x"
    parser.close()


def check_markup(markup: str | None) -> None:
    """Refuse a value of the option that is not known."""
    if markup not in (None, "html", "none"):
        raise InputError(f"--markup takes html or none, not {markup!r}.")


def visible_text(text: str, markup: str | None) -> str:
    """Without terminal colour codes and, for the markup "html", without tags and entities.

    >>> visible_text("<p>Fish &amp; <b>chip</b>s</p><p>Tea</p>", "html")
    'Fish & chips\\nTea'
    """
    text = _COLOUR_CODE.sub("", text) if "\x1b" in text else text
    if markup != "html":
        return text
    parser = _VisibleText()
    feed_html(parser, text)
    return "\n".join(filter(None, (" ".join(x.split()) for x in "".join(parser.parts).split("\n"))))


def cell_text(text: str, markup: str | None) -> str:
    """The visible text of a cell. Unless the markup is "none", entities are decoded too.

    >>> cell_text("AT&T doesn&#39;t sell fish &amp; chips", None)
    "AT&T doesn't sell fish & chips"
    """

    def decoded(entity: re.Match[str]) -> str:
        is_known = entity[1].startswith("#") or entity[1] in html5
        return html.unescape(entity[0]) if is_known else entity[0]

    text = visible_text(text, markup)
    return _ENTITY.sub(decoded, text) if markup is None and "&" in text else text


def _first_tag(texts: Iterable[str]) -> str | None:
    found = _HTML.search(" ".join(text for text in texts if "<" in text))
    return found[0] if found else None


def warn_of_html(place: str, texts: Sequence[str]) -> bool:
    """Whether the texts look like HTML. If so, a warning that starts with `place` says that."""
    if tag := _first_tag(texts):
        warn(f"{place}: HTML such as {quoted(tag)} counts as words. {_MARKUP_REMEDY}")
    return bool(tag)


def refuse_html(place: str, texts: Iterable[str]) -> None:
    """Shared tags make unrelated texts alike, but a text about HTML means its tags."""
    if tag := _first_tag(texts):
        raise InputError(f"{place}: the text has HTML such as {quoted(tag)}. {_MARKUP_REMEDY}")


class HtmlWatch:
    """Stops a table whose texts are HTML, unless the option `markup` says how to read them.

    Plain text has a stray tag here and there. Such rows are only counted.
    """

    def __init__(self, table: Table) -> None:
        self._table, self._tagged, self._rows = table, Tally(), 0

    def see(self, lines: Sequence[int], rows: Iterable[Sequence[str]]) -> None:
        """Look at the texts of the rows that start on these lines."""
        if self._table.options.markup is not None:
            return
        self._rows += len(lines)
        for line, texts in zip(lines, rows, strict=True):
            if "<" not in "".join(texts) or not _first_tag(texts):
                continue
            self._tagged.add(line)
            is_wrapped = any(x.lstrip().startswith("<") and x.rstrip().endswith(">") for x in texts)
            if is_wrapped or self._tagged.count > _MOST_STRAY_TAGS * self._rows:
                refuse_html(f"{self._table.name}, {self._table.unit} {line}", texts)

    def close(self) -> None:
        """Tell of the stray tags."""
        if self._tagged.count:
            rows = f"{counted(self._tagged.count, 'row')} ({self._tagged.places(self._table.unit)})"
            warn(f"{self._table.name}: an HTML tag counts as words in {rows}. {_MARKUP_REMEDY}")


def read_texts(
    table: Table, names: Sequence[str], size: int | None, check: TextCheck | None, if_blank: str
) -> Iterator[Rows]:
    """`table.chunks`, with a tuple of the named columns' texts for each row.

    A text of too many characters makes a bad row. Where bad rows are skipped, so does one that
    `check` faults. One warning counts the rows with a blank text, and ends with `if_blank`.
    """
    check_markup(markup := table.options.markup)
    check = check if table.options.skip_bad_rows else None
    places, texts = list(map(table.fields.index, names)), []
    blank, watch = Tally(), HtmlWatch(table)

    def take_texts(cells: list[Any]) -> str | None:
        own = []
        for name, i in zip(names, places, strict=True):
            cell = cells[i] = getattr(cells[i], "shown", cells[i])
            own.append("" if is_blank(text := cell_text(as_text(cell), markup)) else text)
            if isinstance(cell, list | dict):
                problem = "is a list or an object, not a string"
            elif len(text) > MOST_CHARACTERS:
                problem = f"has {len(text):,} characters; the limit is {MOST_CHARACTERS:,}"
            elif not (problem := (check and check(text)) or ""):
                continue
            return f"the text in {quoted(name)} {problem}"
        texts.append(tuple(own))
        return None

    for rows in table.chunks(size, check=take_texts):
        rows.texts[:], texts[:] = texts, []
        for line in (line for line, own in zip(rows.lines, rows.texts, strict=True) if "" in own):
            blank.add(line)
        watch.see(rows.lines, rows.texts)
        yield rows
    watch.close()
    if blank.count:
        counts = f"{counted(blank.count, 'row')} with a blank text ({blank.places(table.unit)})"
        warn(f"{table.name}: {counts}. A blank text {if_blank}.")
