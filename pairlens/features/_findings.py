"""Read a pair's links and unmatched words off the batch that its features came from."""

from dataclasses import dataclass

import numpy as np

from pairlens._meaning.flags import Span
from pairlens._pickling import Pickled, public
from pairlens._text.cleaning import source_spans
from pairlens.features._aligner import REASONS
from pairlens.features._batch import PairBatch
from pairlens.features._pairs import Pair


@public()
@dataclass(frozen=True)
class Link(Pickled):
    """Two aligned words. The spans are character offsets into the texts as they were given."""

    a: str
    b: str
    a_span: Span
    b_span: Span
    reason: str
    strength: float


@public()
@dataclass(frozen=True)
class Word(Pickled):
    """A content word that found no partner."""

    text: str
    span: Span


class Findings:
    """Of one row of a batch. `texts` are the pair as it was given, which may not be its order."""

    def __init__(self, batch: PairBatch, row: int, texts: Pair) -> None:
        self._batch, self._row, self._texts = batch, row, texts
        self._rows = [slice(*batch.words.offsets[text : text + 2]) for text in batch.given[row]]
        tokens = [batch.words.token[rows] for rows in self._rows]
        cleaned = [(batch.analysis.start[own], batch.analysis.end[own]) for own in tokens]
        self._spans = [source_spans(text, *own) for text, own in zip(texts, cleaned, strict=True)]
        self._slots = [range(0), range(0)]
        if all(self._spans):
            first = 2 * int(np.searchsorted(batch.filled, row))
            sides = [range(*batch.slots.offsets[side : side + 2]) for side in (first, first + 1)]
            self._slots = sides[::-1] if batch.swapped[row] else sides

    def _span(self, slot: int) -> Span:
        side = int(slot in self._slots[1])
        return self._spans[side][slot - self._slots[side].start]

    def links(self) -> list[Link]:
        """In the order of a."""
        links = []
        for slot in self._slots[0]:
            _, partner, reason, strength = self._batch.alignment
            if partner[slot] >= 0:
                here, there = self._span(slot), self._spans[1][partner[slot] - self._rows[1].start]
                a, b = self._texts[0][slice(*here)], self._texts[1][slice(*there)]
                links.append(Link(a, b, here, there, REASONS[reason[slot]], float(strength[slot])))
        return links

    def unmatched(self, side: int) -> list[Word]:
        """Of a (0) or b (1), in their order."""
        alone = self._batch.words.content[self._rows[side]]
        if slots := self._slots[side]:
            alone = alone & (self._batch.alignment.partner[slots.start : slots.stop] < 0)
        spans = [self._spans[side][word] for word in np.flatnonzero(alone)]
        return [Word(self._texts[side][slice(*span)], span) for span in spans]
