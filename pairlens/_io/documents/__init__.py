"""A document as its paragraphs: from plain text, Markdown, HTML, docx or PDF."""

import os

from pairlens._io.documents.html import html_blocks
from pairlens._io.documents.lines import Block
from pairlens._io.documents.markdown import markdown_blocks
from pairlens._io.documents.pdf import pdf_blocks
from pairlens._io.documents.plain import plain_blocks
from pairlens._io.documents.word import is_docx, word_blocks
from pairlens._io.messages import warn
from pairlens._io.paths import PathLike, extension_of
from pairlens._io.readers.source import read_text
from pairlens._io.texts import check_markup, visible_text, warn_of_html
from pairlens._runtime.compression import ZIP_START, reporting_damage
from pairlens._runtime.errors import FileAccessError, InputError

_UNREADABLE = (".doc", ".odt", ".pages", ".rtf", ".xlsx", ".pptx")
_UNREADABLE_START = (b"\xd0\xcf\x11\xe0", b"{\\rtf")
_MARKDOWN = (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd")
_HTML = (".html", ".htm", ".xhtml")
_HEAD = 1024  # bytes, within which a PDF must announce itself


def text_paragraphs(text: str, name: str, markup: str | None, extension: str = "") -> list[Block]:
    """The paragraphs of HTML, Markdown or plain text. A warning starts with `name`.

    A text that has no `extension` to tell its format is read as Markdown.
    """
    check_markup(markup)
    text = visible_text(text.removeprefix("\ufeff"), None)
    if markup == "html" or (markup is None and extension in _HTML):
        return html_blocks(text)
    if markup is None:
        warn_of_html(name, [text])
    return markdown_blocks(text) if extension in ("", *_MARKDOWN) else plain_blocks(text)


def _is_pdf(head: bytes, extension: str) -> bool:
    """A server may have put a line break or its own headers first. A text may speak of "%PDF-"."""
    before, found, _ = head.removeprefix(b"\xef\xbb\xbf").partition(b"%PDF-")
    return bool(found) and (not before.strip(b"\0\t\n\f\r ") or extension == ".pdf")


def read_document(
    path: PathLike, encoding: str | None, markup: str | None, other: PathLike = ""
) -> list[Block]:
    """The paragraphs of a file. A pipe or "-" must hold text.

    Its first bytes tell its format, or else its extension. A text without an extension is read like
    the `other` version, since the same text must give the same paragraphs.
    """
    check_markup(markup)
    name, head = "standard input" if path == "-" else os.fspath(path), b""
    if os.path.isdir(path):
        raise FileAccessError(f"{name} is a folder. Name one document in it.")
    if path != "-" and os.path.isfile(path):
        with reporting_damage(name), open(path, "rb") as file:
            head = file.read(_HEAD)
    if _is_pdf(head, extension_of(path)):
        blocks = pdf_blocks(name)
    elif head.startswith(ZIP_START) and is_docx(name):
        blocks = word_blocks(name)
    elif head.startswith(_UNREADABLE_START) or (
        head.startswith(ZIP_START) and extension_of(path) in _UNREADABLE
    ):
        raise InputError(
            f"{name} has a password, or a format that cannot be read. "
            "Save it as docx, PDF or plain text, without a password."
        )
    else:
        extension = extension_of(path) or extension_of(other)
        blocks = text_paragraphs(read_text(path, encoding), name, markup, extension)
    if not blocks:
        warn(f"{name} has no text.")
    return blocks
