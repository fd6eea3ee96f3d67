"""The differences that cannot be rewording: in a part that is not words, or a whole sentence."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import zip_longest

from pairlens._io.documents.notation import FORMULA, NOTE, OBJECT, SCRIPT, STRUCK, TICK_BOX, WHITE
from pairlens._meaning.flags import Flag
from pairlens._meaning.stretches import edited_passages, equal_runs, unequal_runs
from pairlens.pipelines._diff.wording import Wording, flag_at

_KINDS = (
    ("object", OBJECT),
    ("object", WHITE),
    ("formula", FORMULA),
    ("symbol", TICK_BOX),
    ("symbol", SCRIPT),
)
_WORD = re.compile(r"\w+")


def _flag(kind: str, old: re.Match[str] | None, new: re.Match[str] | None) -> Flag:
    a, a_spans = (old[0], (old.span(),)) if old else ("", ())
    b, b_spans = (new[0], (new.span(),)) if new else ("", ())
    return Flag(kind, a, b, a_spans, b_spans)


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """With spaces for each match, so that all else keeps its place."""
    return pattern.sub(lambda found: " " * len(found[0]), text)


def _moved_notes(old: str, new: str) -> Iterator[Flag]:
    """A note has moved if another number of the words that both versions share come before it."""
    old_notes = {note[0]: note for note in NOTE.finditer(old)}
    new_notes = {note[0]: note for note in NOTE.finditer(new) if note[0] in old_notes}
    if not new_notes:
        return
    a, b = ([*_WORD.finditer(_blanked(NOTE, text))] for text in (old, new))
    runs = equal_runs([word[0] for word in a], [word[0] for word in b])
    old_starts = [a[i + k].start() for i, _, size in runs for k in range(size)]
    new_starts = [b[j + k].start() for _, j, size in runs for k in range(size)]
    for text, note in new_notes.items():
        before = bisect_left(old_starts, old_notes[text].start())
        if before != bisect_left(new_starts, note.start()):
            yield _flag("note", old_notes[text], note)


def exact_flags(old: str, new: str) -> Iterator[Flag]:
    """For each image, formula, tick box or exponent that differs, and each note that moved."""
    old, new = _blanked(STRUCK, old), _blanked(STRUCK, new)
    for kind, pattern in _KINDS:
        a, b = [*pattern.finditer(old)], [*pattern.finditer(new)]
        contents = (["".join(part[0].split()) for part in parts] for parts in (a, b))
        for here, there in unequal_runs(*contents):
            for pair in zip_longest(a[here], b[there]):
                yield _flag(kind, *pair)
        old, new = _blanked(pattern, old), _blanked(pattern, new)
    yield from _moved_notes(old, new)


def sentence_flags(old: Wording, new: Wording) -> Iterator[Flag]:
    """A sentence that came or went counts as much as a paragraph that did."""
    for here, there in edited_passages(old.text, new.text, len(old.text) + len(new.text)):
        a, b = old.text[slice(*here)], new.text[slice(*there)]
        if not b and a not in new.text:
            yield flag_at("addition", (old, new), [[here], []])
        elif not a and b not in old.text:
            yield flag_at("addition", (old, new), [[], [there]])


def _is_within(flag: Flag, other: Flag) -> bool:
    sides = ((flag.a_spans, other.a_spans), (flag.b_spans, other.b_spans))
    return all(
        any(first <= start and end <= last for first, last in outer)
        for inner, outer in sides
        for start, end in inner
    )


def outside(flags: list[Flag], others: list[Flag]) -> list[Flag]:
    """The `flags` that say more than the `others` do."""
    return [
        flag
        for flag in flags
        if not (flag.a_spans or flag.b_spans) or not any(_is_within(flag, x) for x in others)
    ]


def with_exact_flags(flags: list[Flag], exact: list[Flag]) -> list[Flag]:
    """Of two flags for the same words, the wider one stays."""
    kept = outside(flags, exact)
    return kept + outside(exact, kept)
