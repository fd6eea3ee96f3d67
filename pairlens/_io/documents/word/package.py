"""The parts of a docx file. python-docx finds them, in any of Word's kinds of package."""

import io
import os
import zipfile
from typing import Any

from pairlens._io.documents.word.tags import M, R, W
from pairlens._io.readers.source import check_unpacked_size

# A "Strict Open XML" document has the same elements in other namespaces.
_STRICT = {
    b"http://purl.oclc.org/ooxml/wordprocessingml/main": W,
    b"http://purl.oclc.org/ooxml/officeDocument/math": M,
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": R,
}


def main_part(file: str | io.BytesIO, name: str) -> Any:
    """The part that holds the body."""
    from docx.opc.package import OpcPackage

    with zipfile.ZipFile(file) as archive:
        size = sum(member.file_size for member in archive.infolist())
    packed = os.path.getsize(file) if isinstance(file, str) else len(file.getvalue())
    check_unpacked_size(name, size, packed, "save it as plain text")
    return related(OpcPackage.open(file), "officeDocument")[0]


def related(part: Any, kind: str) -> list[Any]:
    """The parts of a kind, such as "footnotes", that `part` refers to."""
    links = (link for link in part.rels.values() if not link.is_external)
    return [link.target_part for link in links if link.reltype.endswith(f"/{kind}")]


def root_of(part: Any) -> Any:
    """The XML of a part. Its entities are not resolved."""
    from lxml import etree

    content = part.blob
    for strict, usual in _STRICT.items():
        content = content.replace(strict, usual.strip("{}").encode())
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(content, parser)


def related_root(part: Any, kind: str) -> Any:
    """The XML of the one `related` part of a kind, or None."""
    return next(map(root_of, related(part, kind)), None)


def content_of(part: Any, reference: str | None) -> bytes:
    """The bytes of what `part` refers to. Of a file outside the document, its address."""
    link = part.rels.get(reference)
    if link is None:
        return b""
    return link.target_ref.encode() if link.is_external else link.target_part.blob
