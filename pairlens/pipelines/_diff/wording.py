"""A paragraph's words without their formatting, and the way back to the text as it was written."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from pairlens._io.documents.lines import COUNTER
from pairlens._meaning.flags import Flag, Span
from pairlens._text.cleaning import clean
from pairlens.pipelines._diff.numbering import REFERENCE

Replacement = tuple[int, int, str]  # a start, an end, and what to put there

_UNUSUAL = re.compile(r"[^ -~]+")
_QUOTE = re.compile(r"""["`]|(?<![^\W_])'|'(?![^\W_])""")
_OPENING_QUOTE = re.compile(r"""(?<![^\s(\[])["']""")
_SPACES = re.compile(r"^ +| +$|(?<= ) +")
_IN_BRACKETS = re.compile(rf"(?<![^ ])\({COUNTER}\)(?= (?!above|below|of |through|to \(|and \())")
_OPENS_ITEM = re.compile(r"(?:^|[.,:;]| and| or) ?$")
_TOKEN = re.compile(r"\w+|\S")
_HYPHENATED = re.compile(r"[a-zA-Z]-[a-z]")
_INNER_HYPHEN = re.compile(r"(?<=[a-zA-Z])-(?=[a-z])")


class Wording:
    """A text that was made from another by replacements, which it can trace back."""

    def __init__(self, text: str, origin: "Wording | None" = None) -> None:
        self.text, self._origin = text, origin
        self.written: str = origin.written if origin else text
        self._starts: list[int] = [0]  # of each replacement, in this text
        self._places: list[tuple[int, int, int]] = [(0, 0, 0)]  # its end; its span in the origin

    def replaced(self, replacements: Iterable[Replacement]) -> "Wording":
        """Of two replacements that overlap, the first is made."""
        result, parts, done, size = Wording("", self), [], 0, 0
        for start, end, text in sorted(replacements, key=lambda own: (own[0], -own[1])):
            if start >= done:
                parts += [self.text[done:start], text]
                size += start - done + len(text)
                result._starts.append(size - len(text))
                result._places.append((size, start, done := end))
        result.text = "".join([*parts, self.text[done:]])
        return result if parts else self

    def without(self, spans: Iterable[Span]) -> "Wording":
        """Also without the spaces that this leaves over."""
        rest = self.replaced((*span, "") for span in spans)
        return rest.replaced((*found.span(), "") for found in _SPACES.finditer(rest.text))

    def part(self, start: int, end: int) -> "Wording":
        return self.replaced([(0, start, ""), (end, len(self.text), "")])

    def source(self, start: int, end: int) -> Span:
        """Where some characters of this text stand in the first one."""
        if self._origin is None:
            return start, end
        after, first, last = self._places[bisect_right(self._starts, start) - 1]
        start = first if start < after else last + start - after
        after, first, last = self._places[max(bisect_left(self._starts, end) - 1, 0)]
        return self._origin.source(start, max(start, last + max(end - after, 0)))


def _enumerators(text: str) -> list[Span]:
    """The "(a)" and "(b)" of a list inside a sentence; not of "thirty (30)" or "clause (a)"."""
    found = [
        own.span()
        for own in _IN_BRACKETS.finditer(text)
        if not own[0][1].isdigit()
        or _OPENS_ITEM.search(text[max(own.start() - 5, 0) : own.start()])
    ]
    cited = {at for own in REFERENCE.finditer(text) for at in range(*own.span())} if found else ()
    found = [span for span in found if span[0] not in cited]
    return found if found[1:] else []


def plain_wording(text: str, dropped: Iterable[Span]) -> Wording:
    """Cleaned; without quotes, enumerators, and the `dropped` clause numbers and struck words."""
    unusual = [(*own.span(), clean(own[0])) for own in _UNUSUAL.finditer(text)]
    wording = Wording(text).replaced([*((*span, "") for span in dropped), *unusual])
    text, opened = wording.text, set(_OPENING_QUOTE.findall(wording.text))
    quotes = [
        own.span()
        for own in _QUOTE.finditer(text)
        if own[0] in opened or not text[own.start() - 1 : own.start()].isdigit()  # 5" is inches
    ]
    return wording.without([*quotes, *_enumerators(text)])


def key_of(plain: str) -> str:
    """Equal for texts that differ only in spacing, dashes, or a hyphen where a line was broken."""
    return " ".join(_TOKEN.findall(_INNER_HYPHEN.sub("", plain.replace("--", "-"))))


def differ_in_hyphens(a: str, b: str) -> bool:
    """As "re-sign" and "resign" do, which have one key."""
    return _HYPHENATED.findall(a) != _HYPHENATED.findall(b)


def flag_at(kind: str, versions: Sequence[Wording], spans: Sequence[Sequence[Span]]) -> Flag:
    """The flag for some spans of an old and a new wording, in the texts as they were written."""
    a, b = (
        tuple(dict.fromkeys(wording.source(*span) for span in own))
        for wording, own in zip(versions, spans, strict=True)
    )
    old, new = (
        wording.written[own[0][0] : own[-1][1]] if own else ""
        for wording, own in zip(versions, (a, b), strict=True)
    )
    return Flag(kind, old, new, a, b)
