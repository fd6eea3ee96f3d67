"""A pair for a person to judge, with its differences marked."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import Any

from rich.console import Console
from rich.text import Text

from pairlens._reports.pages import visible

# A code or a number is one token, in any punctuation: KX-208W, 1,299.50.
_TOKEN = re.compile(r"\w+(?:[-.,'’/]\w+)*|[^\w\s]")
_MARK = "bold underline red"
_LEAST_ROOM = 20  # columns for a value, beside its title

Titled = tuple[str, Text]


def _marked(text: str, spans: Iterable[tuple[int, int]], with_brackets: bool) -> Text:
    line, end = Text(), 0
    for start, stop in spans:
        line.append(text[end:start])
        line.append(f"[{text[start:stop]}]" if with_brackets else text[start:stop], _MARK)
        end = stop
    return line.append(text[end:])


def _texts(a: str, b: str, with_brackets: bool) -> list[Titled]:
    """Whatever is not in both, in the same order, is marked. Case is no difference."""
    texts = visible(a), visible(b)
    tokens = [list(_TOKEN.finditer(text)) for text in texts]
    first, second = ([token[0].casefold() for token in own] for own in tokens)
    # For long texts, `autojunk` keeps the time from growing with the square of the length.
    changes = [x for x in SequenceMatcher(None, first, second).get_opcodes() if x[0] != "equal"]
    stretches = [(x[1], x[2]) for x in changes], [(x[3], x[4]) for x in changes]
    lines = []
    for name, text, own, changed in zip("ab", texts, tokens, stretches, strict=True):
        spans = [(own[i].start(), own[j - 1].end()) for i, j in changed if j > i]
        lines.append((f"{name}  ", _marked(text, spans, with_brackets)))
    return lines


def _spelling(token: str) -> str:
    """Without case and punctuation, but for a decimal point."""
    return re.sub(r"(?!(?<=\d)\.\d)\W", "", token.casefold())


def _unshared(field: str, record: dict[str, str], other: dict[str, str]) -> list[tuple[int, int]]:
    """Where a value has words that the other record lacks."""
    # Where either record has a gap, the value may stand in another field.
    places = [name for name in other if name == field or not record[name] or not other[field]]
    theirs = _TOKEN.findall(visible(" ".join(other[name] for name in places)))
    known = {"", *map(_spelling, theirs)}
    tokens = _TOKEN.finditer(visible(record[field]))
    return [token.span() for token in tokens if _spelling(token[0]) not in known]


def _records(a: dict[str, str], b: dict[str, str], with_brackets: bool) -> list[Titled]:
    """The two values of each field, one below the other."""
    width, lines = max(len(visible(field)) for field in a), []
    for field in a:
        for title, side, record, other in ((visible(field), "a", a, b), ("", "b", b, a)):
            shown = Text("(missing)", "dim")
            if value := visible(record[field]):
                shown = _marked(value, _unshared(field, record, other), with_brackets)
            lines.append((f"{title:{width}}  {side}  ", shown))
    return lines


def question_lines(a: Any, b: Any, screen: Console) -> list[Text]:
    """Of two texts or two records. A long value wraps clear of the titles, so that they stand out.

    Where the screen shows no styles, the marks are brackets.
    """
    lay_out, lines = _texts if isinstance(a, str) else _records, []
    for title, value in lay_out(a, b, screen.color_system is None):
        for line in value.wrap(screen, max(screen.width - len(title), _LEAST_ROOM)):
            line.rstrip()
            lines.append(Text.assemble((title, "dim"), line))
            title = " " * len(title)
    return lines
