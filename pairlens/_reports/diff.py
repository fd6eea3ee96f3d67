"""What both views of a document's changes say. They take `DocumentDiff.to_dict()`."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from pairlens._io.documents.lines import COMMENT, FRONT_MATTER
from pairlens._io.documents.notation import LINK

Result = Mapping[str, Any]
Paragraph = Mapping[str, Any]

PLAIN, EDITED, DOUBTED, FLAGGED = "", "edit", "doubt", "flag"
CAVEAT = "Reworded means that no change of meaning was found. It is no proof that there is none."
MEANING, DOUBTS, LINKS = "Changes of meaning", "Doubts", "Changed links"
REWORDED, MOVED, ASIDES = "Reworded", "Only moved", "Front matter and comments"
_SHOWN = 160  # characters of a flag's words
# A flag's words may start or end inside a link.
_LINK_END = re.compile(r"\]\((?=[^\s()]*[/:#.])")
_LINK_START = re.compile(r"\[(?=[^\[\]]*$)")


def summary(result: Result) -> str:
    """The counts, in one line."""
    counts = dict(result["counts"])
    moved = counts.pop("moved")
    parts = [", ".join(f"{count:,} {status}" for status, count in counts.items())]
    if moved:
        parts.append(f"{moved:,} moved")
    if renumbered := sum(paragraph["renumbered"] for paragraph in result["paragraphs"]):
        parts.append(f"{renumbered:,} renumbered")
    return "; ".join(parts)


def _title(paragraph: Paragraph) -> str | None:
    """That of the group in which a paragraph is shown; None if it is unchanged."""
    status = paragraph["status"]
    if status == "same" and not paragraph["moved"]:
        return None
    if paragraph["role"] in (FRONT_MATTER, COMMENT):
        return ASIDES
    if status == "same":
        return MOVED
    if status == "reworded":
        return REWORDED
    if status != "changed" or any(flag["kind"] != "link" for flag in paragraph["flags"]):
        return MEANING
    # A reorganised site has many changed links, which would bury the rest.
    return DOUBTS if paragraph["doubts"] else LINKS


def grouped(result: Result) -> dict[str, list[int]]:
    """The places of the paragraphs that differ, under titles. The gravest come first."""
    groups: dict[str, list[int]] = {
        title: [] for title in (MEANING, DOUBTS, LINKS, REWORDED, MOVED, ASIDES)
    }
    for place, paragraph in enumerate(result["paragraphs"]):
        if title := _title(paragraph):
            groups[title].append(place)
    return {title: places for title, places in groups.items() if places}


def heading_path(paragraph: Paragraph, side: str) -> str:
    """The headings over the "old" or "new" text, or else its part of the document."""
    if paragraph[side] is None:
        return ""
    if paragraph["role"] != "body":
        return paragraph["role"].capitalize()
    heading = paragraph["old_heading" if side == "old" else "heading"]
    return " › ".join(filter(None, [*paragraph[f"{side}_parents"], heading]))


def start_of(words: str, most: int) -> str:
    """At most `most` characters, cut between words. A first word that is longer stays whole."""
    if len(words) <= most:
        return words
    return words[: most + 1].rpartition(" ")[0] or words.partition(" ")[0]


def end_of(words: str, most: int) -> str:
    return start_of(words[::-1], most)[::-1]


def without_links(text: str) -> str:
    """Of each link, only its words."""
    return LINK.sub(lambda link: link["words"] or link["target"] or link[0], text)


def _quoted(words: str) -> str:
    words = "".join(piece.text for piece in _linked_pieces(words, [PLAIN] * len(words)))
    if words != "[":
        words = _LINK_START.sub("", _LINK_END.sub(" (", words))
    words = " ".join(words.split())
    start, end = start_of(words, _SHOWN // 2), end_of(words, _SHOWN // 2)
    if len(words) <= max(_SHOWN, len(start) + len(end) + 1):
        return f'"{words}"'
    return f'"{start} ... {end}"'


def flag_words(flag: Mapping[str, Any]) -> str:
    """What a flag or a doubt says of the old and the new words."""
    if flag["kind"] == "language":
        return "an edited sentence is mostly not English, so its meaning was not compared"
    if flag["kind"] in ("section", "list"):
        old, new = (_quoted(words) if words else "no heading" for words in (flag["a"], flag["b"]))
        return f"it stood under {old}, and now stands under {new}"
    if flag["kind"] == "note":
        return f"the mark of {_quoted(flag['a'])} now follows other words"
    if flag["a"] and flag["b"]:
        return f"{_quoted(flag['a'])} became {_quoted(flag['b'])}"
    return f"{_quoted(flag['a'])} was removed" if flag["a"] else f"{_quoted(flag['b'])} was added"


class Piece(NamedTuple):
    """A run of characters that are shown alike."""

    text: str
    mark: str  # PLAIN, EDITED, DOUBTED or FLAGGED
    link: str = ""  # the target of the link that it is a part of
    is_target: bool = False  # it spells that target out, after the link's words


def _runs(text: str, marks: list[str], span: tuple[int, int], **link: Any) -> Iterator[Piece]:
    start = span[0]
    for mark, run in groupby(marks[span[0] : span[1]]):
        end = start + len([*run])
        yield Piece(text[start:end], mark, **link)
        start = end


def _linked_pieces(text: str, marks: list[str]) -> Iterator[Piece]:
    """`[words](target)` becomes "words (target)". `marks` has an entry for each character."""
    done = 0
    for link in LINK.finditer(text):
        yield from _runs(text, marks, (done, link.start()))
        done = link.end()
        if address := link["address"]:
            yield from _runs(text, marks, link.span(), link=address)
            continue
        target = link["target"]
        if link["words"] == target:
            yield from _runs(text, marks, link.span("target"), link=target)
            continue
        yield from _runs(text, marks, link.span("words"), link=target)
        yield Piece(" (", PLAIN, target, is_target=True)
        yield from _runs(text, marks, (link.start("target"), done - 1), link=target, is_target=True)
        yield Piece(")", PLAIN, target, is_target=True)
    yield from _runs(text, marks, (done, len(text)))


def pieces(paragraph: Paragraph, side: str) -> list[Piece]:
    """All of the "old" or "new" text."""
    text, name = paragraph[side] or "", "a_spans" if side == "old" else "b_spans"
    marks = [PLAIN] * len(text)
    for start, end in paragraph[f"{side}_edits"]:
        marks[start:end] = [EDITED] * (end - start)
    for mark, flags in ((DOUBTED, paragraph["doubts"]), (FLAGGED, paragraph["flags"])):
        for flag in flags:
            between = ((left[1], right[0]) for left, right in pairwise(flag[name]))
            joined = [(i, j) for i, j in between if text[i:j] == " " or PLAIN not in marks[i:j]]
            for start, end in (*flag[name], *joined):
                marks[start:end] = [mark] * (end - start)
    return [*_linked_pieces(text, marks)]
