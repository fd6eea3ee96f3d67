"""The work that a batch run does on each chunk. A job can be pickled and sent to a worker."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from pairlens._lexicon.tables import tables_hash
from pairlens._meaning.flags import flags_cell
from pairlens._models.model import Model
from pairlens._models.model_file import fingerprint
from pairlens._models.rating import record_judgements
from pairlens._models.references import has_choices
from pairlens._runtime.errors import TextTooLongError
from pairlens.features._batch import PairBatch
from pairlens.features._extractor import Extractor
from pairlens.features._findings import Findings
from pairlens.features._judging import judge_rows
from pairlens.features._pairs import Chunk, Pair, chunks

EXPLANATION = ("flags", "unmatched_a", "unmatched_b", "verdict")


class Piece(NamedTuple):
    """Some rows of a file: pairs of texts, or a table of precomputed features."""

    rows: Sequence[Pair] | np.ndarray
    lines: Sequence[int]


class Result(NamedTuple):
    """A row of numbers for each row of a piece, and perhaps a row of `EXPLANATION`."""

    values: np.ndarray
    notes: list[list[str]]


@dataclass(frozen=True)
class Job:
    """Extract features, or predict with a model."""

    worker: Extractor | Model
    explain: bool = False

    def identity(self) -> dict[str, Any] | None:
        """All that decides the results; None if the user's own code has a say."""
        if isinstance(self.worker, Model):
            model = fingerprint(self.worker)
            return None if model is None else {"model": [model, tables_hash()]}
        if not all(isinstance(feature, str) for feature in self.worker.features):
            return None
        return {"features": [repr(self.worker), self.worker.outside_hashes(), tables_hash()]}

    def can_fork(self) -> bool:
        """Whether no code runs in it but ours, which is safe in a forked process."""
        reader = self.worker.reader if isinstance(self.worker, Model) else self.worker
        is_ours = reader and reader.analyzer.startswith("builtin") and self.identity()
        return bool(is_ours and reader and "encoder" not in reader.outside_hashes())

    def __call__(self, piece: Piece) -> Result:
        if isinstance(piece.rows, np.ndarray):
            assert isinstance(self.worker, Model)
            return Result(self.worker.outputs(piece.rows), [])
        try:
            parts = [self._of_chunk(chunk) for chunk in chunks(piece.rows)]
        except TextTooLongError as error:
            raise TextTooLongError(piece.lines[error.row], error.problem) from None
        notes = [note for part in parts for note in part.notes]
        return Result(np.concatenate([part.values for part in parts]), notes)

    def _of_chunk(self, chunk: Chunk) -> Result:
        if isinstance(self.worker, Extractor):
            return Result(self.worker.extract_chunk(chunk), [])
        if has_choices(chunk):
            chunk = replace(chunk, pairs=self.worker.best_outputs(chunk)[0])
        batch = self.worker.analyse(chunk)
        outputs = self.worker.score(batch, chunk)
        notes = _explanations(self.worker, batch, chunk, outputs) if self.explain else []
        return Result(outputs, notes)


def _explanations(
    model: Model, batch: PairBatch, chunk: Chunk, outputs: np.ndarray
) -> list[list[str]]:
    assert model.reader is not None
    rows, notes = range(len(chunk.pairs)), []
    if model.fields:
        judged = record_judgements(model, chunk.pairs, outputs)
    else:
        judged = judge_rows(batch, rows, chunk.pairs, model.reader)
    for row, found in zip(rows, judged, strict=True):
        findings = Findings(batch, row, chunk.pairs[row])
        unmatched = (", ".join(word.text for word in findings.unmatched(side)) for side in (0, 1))
        notes.append([flags_cell(found.flags), *unmatched, found.verdict])
    return notes
