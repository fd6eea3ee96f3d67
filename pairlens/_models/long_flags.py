"""Find the flags of two long texts sentence by sentence, in time that grows with their length."""

from collections.abc import Iterator, Sequence

import numpy as np

from pairlens._meaning.flags import Flag, Span, with_language
from pairlens._models.passages import Counterpart, counterparts
from pairlens._text.cleaning import source_spans
from pairlens.features._batch import PairBatch
from pairlens.features._extractor import Reader
from pairlens.features._findings import flags_of
from pairlens.features._pairs import Pair, chunks

SpanLists = tuple[Sequence[Span], Sequence[Span]]  # in the two cleaned texts


def _changes(
    reader: Reader, linked: list[Counterpart], loose: bool
) -> Iterator[tuple[str, SpanLists]]:
    for chunk in chunks([(own.a.text, own.b.text) for own in linked]):
        batch = Reader.batch(reader, chunk)
        for row, pair in enumerate(chunk.pairs):
            a, b, *_ = linked[chunk.first_row + row]
            for flag in flags_of(batch, row, pair, loose=loose):
                in_a = [(a.start + start, a.start + end) for start, end in flag.a_spans]
                in_b = [(b.start + start, b.start + end) for start, end in flag.b_spans]
                # A foreign sentence in an English text has no other flag, so it counts as a change.
                if flag.kind == "language":
                    yield "word", (_whole(*a), _whole(*b))
                else:
                    yield flag.kind, (in_a, in_b)


def _whole(text: str, start: int) -> list[Span]:
    return [(start, start + len(text))]


def _given(text: str, lists: Sequence[Sequence[Span]]) -> Iterator[tuple[str, tuple[Span, ...]]]:
    """For each list of spans of the cleaned text: its words and its spans in the given text."""
    flat = np.array([span for own in lists for span in own], int).reshape(-1, 2)
    spans = iter(source_spans(text, *flat.T))
    for count in map(len, lists):
        own = tuple(next(spans) for _ in range(count))
        yield text[own[0][0] : own[-1][1]] if own else "", own


def passage_flags(reader: Reader, batch: PairBatch, row: int, texts: Pair) -> list[Flag]:
    """As `flags_of`, but sentences that both texts have are set aside, wherever they stand.

    A sentence without a counterpart is an addition. If most of the sentences are shared, the texts
    are near copies, so even a sentence that was rewritten gets every kind of flag.
    """
    cleaned = [batch.texts[number] for number in batch.given[row]]
    shared, others = counterparts(batch, row)
    is_near = 2 * sum(map(len, shared)) >= sum(map(len, cleaned))
    linked = [own for own in others if own.is_mutual and own.side == 0]
    found = list(_changes(reader, linked, is_near))
    for a, b, side, is_mutual in others:
        if not is_mutual:
            found.append(("addition", ([], _whole(*b)) if side else (_whole(*a), [])))
    a_side, b_side = (
        _given(texts[side], [sides[side ^ int(batch.swapped[row])] for _, sides in found])
        for side in (0, 1)
    )
    flags = [
        Flag(kind, a, b, a_spans, b_spans)
        for (kind, _), (a, a_spans), (b, b_spans) in zip(found, a_side, b_side, strict=True)
    ]
    return with_language(flags, texts, cleaned)
