"""Distinct texts, each analysed once and sketched for a quick search."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pairlens._models.rating import Rater
from pairlens._runtime.arrays import Ragged
from pairlens._runtime.errors import TextTooLongError
from pairlens._text.analysis import Analysis, analysis_of
from pairlens._text.cleaning import clean
from pairlens._text.stored import Store, StoredAnalyzer
from pairlens.features._extractor import Reader
from pairlens.features._pairs import Chunk, map_chunks
from pairlens.pipelines._search.sketches import (
    INTENT_WIDTH,
    RECORD_WIDTH,
    Sketches,
    record_sketches,
    text_sketches,
)


@dataclass(frozen=True, eq=False)
class Collection:
    """None of its texts is blank."""

    texts: list[str]
    store: Store
    sketches: Sketches

    @cached_property
    def places(self) -> dict[str, int]:
        return {text: place for place, text in enumerate(self.texts)}


def sketch_width(reader: Reader) -> int:
    return RECORD_WIDTH if reader.fields else reader.word_width() + INTENT_WIDTH


def cleaned_texts(texts: Sequence[str]) -> list[str]:
    """The distinct ones, in order."""
    return list(dict.fromkeys(map(clean, texts)))


def collect(rows: Sequence[str], rater: Rater, name: str) -> tuple[Collection, np.ndarray]:
    """The rows' texts in the order of their first rows; and each row's place there, or -1.

    They are analysed as the rater's model needs. `name` is that of the rows, for messages.
    """
    reader, n_jobs = rater.reader, rater.n_jobs
    texts = [text for text in dict.fromkeys(rows) if clean(text).strip()]

    def read(chunk: Chunk) -> tuple[list[str], Analysis, Sketches]:
        batch = reader.batch(chunk, parse=rater.parses)
        if reader.fields:
            sketches = record_sketches([text for text, _ in chunk.pairs], reader.fields)
        else:
            sketches = text_sketches(batch)
            if len(batch.texts) < len(chunk.pairs):  # some are equal once they are cleaned
                sketches = sketches.take(batch.given[:, 0])
        return batch.texts, batch.unphrased, sketches

    try:
        parts = map_chunks(read, [(text, text) for text in texts], n_jobs, f"Reading the {name}")
    except TextTooLongError as error:
        problem = error.problem.replace("text a", f"one of the {name}")
        raise TextTooLongError(rows.index(texts[error.row]), problem) from None
    parts = parts or [([], analysis_of([]), Sketches.none(sketch_width(reader)))]
    cleaned, analyses, sketches = zip(*parts, strict=True)
    store = Store.of([text for part in cleaned for text in part], analyses)
    found = Collection(texts, store, Sketches.joined(sketches))
    return found, np.array([found.places.get(text, -1) for text in rows], np.int64)


def merge(parts: Sequence[tuple[Collection, np.ndarray]]) -> Collection:
    """Of one or more collections, the texts in these places. Nothing is kept of the others."""
    texts = [own.texts[place] for own, places in parts for place in places.tolist()]
    cleaned, analyzer = cleaned_texts(texts), StoredAnalyzer([own.store for own, _ in parts])
    store = Store.of(cleaned, [analyzer.analyze(cleaned, parse=False)])
    return Collection(texts, store, Sketches.joined([own.sketches.take(at) for own, at in parts]))


def rows_by_text(numbers: np.ndarray, count: int) -> Ragged:
    """For each of `count` texts, the rows that have its number, in order."""
    rows = np.argsort(numbers, kind="stable")
    return Ragged(np.searchsorted(numbers[rows], np.arange(count + 1)), rows)
