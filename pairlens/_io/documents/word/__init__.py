"""The paragraphs of a docx file: its body, then its headers and footers, then its comments."""

import email
import email.policy
import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from pairlens._io.documents.html import html_blocks
from pairlens._io.documents.lines import COMMENT, MARGIN, Block
from pairlens._io.documents.notation import unread
from pairlens._io.documents.plain import plain_blocks
from pairlens._io.documents.word.numbering import Numbering
from pairlens._io.documents.word.package import main_part, related, related_root, root_of
from pairlens._io.documents.word.story import Document, Story
from pairlens._io.documents.word.styles import Styles
from pairlens._io.documents.word.tags import DELETED, R, W, is_on, setting
from pairlens._io.messages import warn
from pairlens._runtime.compression import ZIP_START, reporting_damage
from pairlens._runtime.errors import InputError, MissingExtraError

_TRACKED = (*DELETED, f"{W}ins", f"{W}moveTo")
_DEEPEST = 4  # documents inside each other
_PAGE_WORDS = re.compile(
    r"(?i)[-–—/| ]*(?:page(?: of)?|of)?[-–—/| ]*"
)  # what is left of "Page 2 of 9"


def is_docx(path: str) -> bool:
    """Whether a zip holds a Word document."""
    with reporting_damage(path), zipfile.ZipFile(path) as archive:
        return any(name.startswith("word/") for name in archive.namelist())


def _decoded(content: bytes) -> str:
    """A byte that is not UTF-8 is spelt out, so that it is still compared."""
    is_wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))
    return content.decode("utf-16" if is_wide else "utf-8-sig", "backslashreplace")


class _Reader:
    """One docx file. `depth` counts those that it is embedded in."""

    def __init__(self, file: str | io.BytesIO, name: str, depth: int = 0) -> None:
        if depth > _DEEPEST:
            raise InputError(f"{name} has documents in documents. Save it again in Word.")
        self._name, self._depth, self._main = name, depth, main_part(file, name)
        self.has_tracked_changes = False
        styles = Styles(related_root(self._main, "styles"))
        numbering = Numbering(styles, related_root(self._main, "numbering"))
        self._document = Document(styles, numbering, self._note, self._chunk)
        self._notes = {
            (kind, note.get(f"{W}id")): (part, note)
            for kind in ("footnote", "endnote")
            for part in related(self._main, f"{kind}s")
            for note in self._root(part)
        }

    def _root(self, part: Any) -> Any:
        root = root_of(part)
        self.has_tracked_changes |= next(root.iter(*_TRACKED), None) is not None
        return root

    def _story(self, part: Any, container: Any) -> list[Block]:
        return [block for block in Story(self._document, part).blocks(container) if block.text]

    def _note(self, kind: str, number: str) -> str:
        """Word shows a note once, and so a second mark for it gets no text."""
        if (kind, number) not in self._notes:
            return ""
        return " ".join(block.text for block in self._story(*self._notes.pop((kind, number))))

    def _chunk(self, part: Any) -> list[Block]:
        """A file that Word converts and shows in the place of a `w:altChunk`."""
        content, kind = part.blob, part.content_type
        if content.startswith(ZIP_START):
            return _Reader(io.BytesIO(content), self._name, self._depth + 1).blocks()
        if "html" in kind:
            return html_blocks(_decoded(content))
        if kind == "text/plain":
            return plain_blocks(_decoded(content))
        if kind in ("message/rfc822", "multipart/related"):  # a web page with its pictures
            blocks = []
            for inner in email.message_from_bytes(content, policy=email.policy.default).walk():
                if inner.get_content_type() == "text/html":
                    blocks += html_blocks(inner.get_content())
                elif isinstance(payload := inner.get_payload(decode=True), bytes):
                    blocks.append(Block(unread("an embedded object", payload)))
            return blocks
        return [Block(unread("an embedded object", content))]

    def _margins(self, body: Any) -> Iterator[Block]:
        """Word keeps a header for first or even pages even while it is not shown."""
        settings = related_root(self._main, "settings")
        sections = [*body.iter(f"{W}sectPr")]
        is_shown = {
            "first": any(is_on(setting(section, "titlePg")) for section in sections),
            "even": is_on(setting(settings, "evenAndOddHeaders")),
        }
        for tag in ("headerReference", "footerReference"):
            for reference in body.iter(W + tag):
                if is_shown.get(reference.get(f"{W}type"), True):
                    part = self._main.related_parts[reference.get(f"{R}id")]
                    for block in self._story(part, self._root(part)):
                        if not _PAGE_WORDS.fullmatch(block.text):
                            yield Block(block.text, role=MARGIN)

    def _comments(self) -> Iterator[Block]:
        for part in related(self._main, "comments"):
            for comment in root_of(part):
                if text := " ".join(block.text for block in self._story(part, comment)):
                    yield Block(text, role=COMMENT)

    def blocks(self) -> list[Block]:
        body = self._root(self._main)
        blocks = self._story(self._main, body)
        # A note whose mark is gone, or hidden, is not shown.
        return [*blocks, *dict.fromkeys(self._margins(body)), *self._comments()]


def word_blocks(path: str) -> list[Block]:
    """Tracked changes are read as if they were accepted, with a warning."""
    try:
        import docx  # noqa: F401
    except ImportError:
        raise MissingExtraError.of(f"Reading {path}", "documents") from None
    with reporting_damage(path):
        reader = _Reader(path, path)
        blocks = reader.blocks()
    if reader.has_tracked_changes:
        warn(
            f"{path} has tracked changes that are still open. It was read as if all of them were "
            "accepted. To compare another state, accept or reject them in Word first."
        )
    return blocks
