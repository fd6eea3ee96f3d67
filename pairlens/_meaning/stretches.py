"""Line up two texts by what they share, to mark their edits and to cut long ones alike."""

import re
from bisect import bisect_left
from collections.abc import Hashable, Iterator, Sequence

from rapidfuzz.distance import Levenshtein

from pairlens._meaning.flags import Span

_WORD = re.compile(r"\w{1,40}(?:[.,']\w{1,40})?|\S")
_SENTENCE_END = re.compile(r"[.!?](?<=[\w)\"'][\w)\"'].)( +)(?=\S)")  # quick, as a mark leads
_CONTEXT = 4  # equal words to keep on each side of an edit


def equal_runs(a: Sequence[Hashable], b: Sequence[Hashable]) -> list[tuple[int, int, int]]:
    """The stretches that the fewest edits leave alone: each one's start in a, in b, and length."""
    numbers: dict[Hashable, int] = {}
    first, second = ([numbers.setdefault(item, len(numbers)) for item in own] for own in (a, b))
    steps = Levenshtein.opcodes(first, second, score_hint=64)  # linear while the edits are few
    return [(s.src_start, s.dest_start, s.src_end - s.src_start) for s in steps if s.tag == "equal"]


def unequal_runs(a: Sequence[Hashable], b: Sequence[Hashable]) -> Iterator[tuple[slice, slice]]:
    """What lies before, between and after the `equal_runs`, in a and in b. Either may be empty."""
    i = j = 0
    for next_i, next_j, size in [*equal_runs(a, b), (len(a), len(b), 0)]:
        yield slice(i, next_i), slice(j, next_j)
        i, j = next_i + size, next_j + size


def _words(text: str) -> tuple[list[str], list[Span]]:
    found = [*_WORD.finditer(text)]
    return [word[0] for word in found], [word.span() for word in found]


def _joined(spans: Sequence[Span]) -> Span:
    return (spans[0][0], spans[-1][1]) if spans else (0, 0)


def edited_spans(a: str, b: str) -> tuple[list[Span], list[Span]]:
    """The runs of words that only a has, and those that only b has."""
    (old, first), (new, second) = _words(a), _words(b)
    runs = [(first[here], second[there]) for here, there in unequal_runs(old, new)]
    return [_joined(here) for here, _ in runs if here], [_joined(own) for _, own in runs if own]


def stretches(a: str, b: str, most: int) -> Iterator[tuple[Span, Span]]:
    """Cut both texts into as many parts, of at most `most` characters, away from their edits."""
    cuts = []
    if max(len(a), len(b)) > most:
        (old, first), (new, second) = _words(a), _words(b)
        cuts = [
            (first[i + k][0], second[j + k][0])
            for i, j, size in equal_runs([*map(str.lower, old)], [*map(str.lower, new)])
            for k in range(_CONTEXT, size - _CONTEXT + 1)
            if a[first[i + k][0] - 1] == b[second[j + k][0] - 1] == " "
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


def _sentences(text: str) -> tuple[list[str], list[Span]]:
    ends = [found.span(1) for found in _SENTENCE_END.finditer(text)]
    starts = [len(text) - len(text.lstrip()), *(end for _, end in ends)]
    spans = list(zip(starts, [*(start for start, _ in ends), len(text.rstrip())], strict=True))
    return [text[start:end] for start, end in spans], spans


def edited_passages(a: str, b: str, most: int) -> Iterator[tuple[Span, Span]]:
    """All of two texts but the sentences that they share in one order, as pairs of passages.

    A passage has at most `most` characters, unless the other text has nothing in its place.
    """
    (old, first), (new, second) = _sentences(a), _sentences(b)
    for here, there in unequal_runs(old, new):
        runs = [(_joined(first[here]), _joined(second[there]))]
        if len(first[here]) == len(second[there]):
            runs = list(zip(first[here], second[there], strict=True))
        for (i, end_a), (j, end_b) in runs:
            if i == end_a or j == end_b:
                yield (i, end_a), (j, end_b)
                continue
            for x, y in stretches(a[i:end_a], b[j:end_b], most):
                if a[i + x[0] : i + x[1]] != b[j + y[0] : j + y[1]]:
                    yield (i + x[0], i + x[1]), (j + y[0], j + y[1])


def moved_sentence(a: str, b: str) -> tuple[Span, Span] | None:
    """The first sentence that both texts have, but not in the order of those that they share."""
    (old, first), (new, second) = _sentences(a), _sentences(b)
    runs = [*unequal_runs(old, new)]
    later = {new[j]: second[j] for _, there in runs for j in range(there.start, there.stop)}
    earlier = (i for here, _ in runs for i in range(here.start, here.stop))
    return next(((first[i], later[old[i]]) for i in earlier if old[i] in later), None)
