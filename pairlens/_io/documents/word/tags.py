"""The namespaces of a docx file's XML, and how a setting is read from it."""

from collections.abc import Iterator
from typing import Any

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
#: A text box or a shape is stored twice, and this second copy is for old versions of Word.
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
DELETED = (f"{W}del", f"{W}moveFrom")


def name_of(element: Any) -> str:
    """Its tag without the namespace."""
    return str(element.tag).rpartition("}")[2]


def child(element: Any, path: str, namespace: str = W) -> Any:
    """The element at a path such as "pPr/pStyle", or None. `element` may be None too."""
    for tag in path.split("/"):
        if element is None:
            break
        element = next(element.iterchildren(namespace + tag), None)
    return element


def setting(element: Any, path: str, namespace: str = W) -> str | None:
    """The value of a `child`: "1" if it has none, and None if it is absent."""
    found = child(element, path, namespace)
    return None if found is None else found.get(f"{namespace}val", "1")


def is_on(value: str | None) -> bool:
    return value in ("1", "true", "on")


def within(element: Any, *tags: str) -> Iterator[Any]:
    """The outermost elements of these tags, which content controls and the like may wrap."""
    for inner in element:
        if inner.tag in tags:
            yield inner
        elif inner.tag != FALLBACK and inner.tag not in DELETED:
            yield from within(inner, *tags)
