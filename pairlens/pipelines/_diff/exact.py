"""The parts of a paragraph that are not words, and so cannot be reworded: any difference counts."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import zip_longest

from pairlens._io.documents.notation import FORMULA, NOTE, OBJECT, SCRIPT, STRUCK, TICK_BOX, WHITE
from pairlens._meaning.flags import Flag
from pairlens._meaning.stretches import equal_runs, unequal_runs

_KINDS = (
    ("object", OBJECT),
    ("object", WHITE),
    ("formula", FORMULA),
    ("symbol", TICK_BOX),
    ("symbol", SCRIPT),
)
_BEFORE_SENTENCE = re.compile(r"""(?:^|[.!?]["”’)]*\s+)["“‘(]*$""")
_SENTENCE_END = re.compile(r""".?["”’)]*[.!?]["”’)]*(?:\s|$)""")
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


def is_whole_sentence(doubt: Flag, old: str, new: str) -> bool:
    """Whether it is about one or more sentences that only one version has."""
    if doubt.kind != "addition" or bool(doubt.a_spans) == bool(doubt.b_spans):
        return False
    text, spans = (old, doubt.a_spans) if doubt.a_spans else (new, doubt.b_spans)
    start, end = spans[0][0], spans[-1][1]
    is_at_start = _BEFORE_SENTENCE.search(text[:start]) and not text[start].islower()
    return bool(is_at_start and _SENTENCE_END.match(text, end - 1))


def with_exact_flags(flags: list[Flag], exact: list[Flag]) -> list[Flag]:
    """The `flags` that say more than the `exact` ones do, and those."""

    def is_within(flag: Flag, other: Flag) -> bool:
        sides = ((flag.a_spans, other.a_spans), (flag.b_spans, other.b_spans))
        return all(
            any(first <= start and end <= last for first, last in outer)
            for inner, outer in sides
            for start, end in inner
        )

    def has_words(flag: Flag) -> bool:
        return bool(flag.a_spans or flag.b_spans)

    kept = [x for x in flags if not (has_words(x) and any(is_within(x, y) for y in exact))]
    return kept + [x for x in exact if not any(is_within(x, y) for y in kept)]
