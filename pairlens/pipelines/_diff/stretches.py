"""Line up two texts word by word: to mark their edits, and to cut long ones at like places."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from pairlens._meaning.flags import Span
from pairlens.pipelines._diff.pairing import equal_runs, unequal_runs

_WORD = re.compile(r"\w{1,40}(?:[.,']\w{1,40})?|\S")
_CONTEXT = 4  # equal words to keep on each side of an edit


def _words(text: str) -> tuple[list[str], list[Span]]:
    found = [*_WORD.finditer(text)]
    return [word[0] for word in found], [word.span() for word in found]


def _edits(a: str, b: str) -> Iterator[list[Span | None]]:
    """For each edit, its characters in a and in b; None in a text that has no word there."""
    (old, first), (new, second) = _words(a), _words(b)
    for here, there in unequal_runs(old, new):
        yield [(run[0][0], run[-1][1]) if run else None for run in (first[here], second[there])]


def edited_spans(a: str, b: str) -> tuple[list[Span], list[Span]]:
    """The runs of words that only a has, and those that only b has."""
    edits = [*_edits(a, b)]
    return [here for here, _ in edits if here], [there for _, there in edits if there]


def edited_sites(a: str, b: str) -> Iterator[tuple[Span, Span]]:
    """Each run of words of a that b has others for, and those others."""
    return ((here, there) for here, there in _edits(a, b) if here and there)


def stretches(a: str, b: str, most: int) -> Iterator[tuple[Span, Span]]:
    """Cut both texts into as many parts, of at most `most` characters, away from their edits."""
    cuts = []
    if max(len(a), len(b)) > most:
        (old, first), (new, second) = _words(a), _words(b)
        cuts = [
            (first[i + k][0], second[j + k][0])
            for i, j, size in equal_runs(old, new)
            for k in range(_CONTEXT, size - _CONTEXT + 1)
        ]
    waiting = [((0, 0), (len(a), len(b)))]
    while waiting:
        start, end = waiting.pop()
        if max(end[0] - start[0], end[1] - start[1]) <= most:
            yield (start[0], end[0]), (start[1], end[1])
            continue
        middle = ((start[0] + end[0]) // 2, (start[1] + end[1]) // 2)
        near = bisect_left(cuts, middle)
        inside = (
            cut
            for cut in cuts[max(near - 1, 0) : near + 1]
            if start[0] < cut[0] < end[0] and start[1] < cut[1] < end[1]
        )
        cut = next(inside, middle)
        waiting += [(cut, end), (start, cut)]
