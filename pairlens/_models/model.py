"""What every job asks of a model, be it an ensemble, a cosine or a network."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from pairlens._models.evidence import Evidence
from pairlens._models.references import best_references, has_choices, right_class
from pairlens._models.signature import name_features
from pairlens.ensemble._fitted import check_threshold, chosen_classes
from pairlens.features._batch import PairBatch
from pairlens.features._extractor import Reader
from pairlens.features._pairs import Chunk, Pair, as_pairs, map_chunks


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Model(ABC):
    """Something that scores pairs.

    Its *outputs* have a row for each pair: one score, or each class's probability.
    """

    reader: Reader | None  # None if it takes precomputed features in place of texts
    label_range: tuple[float, float]  # of scores
    classes: np.ndarray | None = None  # None for scores
    threshold: float | None = None
    method: str = "ensemble"  # or a cosine's name, or a network's architecture
    usual: Any = (0.0,)  # the outputs that an explanation of a baseline starts from
    settings: dict[str, Any] = field(default_factory=dict)  # the parameters to refit with
    card: dict[str, Any] = field(default_factory=dict)
    source: str | None = None  # a shipped model's name, or the name of the file that held it

    def __repr__(self) -> str:
        return f"<pairlens model: {next(iter(self.signature().values()))}>"

    @property
    def name(self) -> str:
        """What a report calls it."""
        return self.source or self.method

    @abstractmethod
    def score(self, batch: PairBatch, chunk: Chunk) -> np.ndarray:
        """The outputs for a chunk that `analyse` has made into `batch`."""

    def explain(
        self, batch: PairBatch, chunk: Chunk, output: int
    ) -> tuple[float, dict[str, float]]:
        """For a chunk of one pair: the usual value of an output, and what each part adds to it."""
        base = float(self.usual[output])
        return base, {self.method: self.score(batch, chunk).item(output) - base}

    def find_evidence(self, batch: PairBatch, chunk: Chunk) -> list[Evidence]:
        """For a chunk of one pair: each sentence of b, if the model judges those one by one."""
        return []

    def signature(self) -> dict[str, Any]:
        """The settings that a result's signature names."""
        features = name_features(self.reader, [self.method])
        return {
            "features": features,
            "recipe": "none",
            "seed": self.settings.get("random_state", 0),
        }

    @property
    def n_classes(self) -> int:
        """0 for scores."""
        return 0 if self.classes is None else len(self.classes)

    @property
    def fields(self) -> dict[str, str]:
        """The kind of each field, if it compares records in place of texts."""
        return self.reader.fields if self.reader else {}

    def vector_files(self) -> list[str]:
        """The files of the user's own word vectors that it reads."""
        return [self.reader.vectors.path] if self.reader and self.reader.vectors else []

    def at_threshold(self, threshold: float | None) -> Self:
        """The same model with another threshold. None keeps its own."""
        if threshold is None:
            return self
        return replace(self, threshold=check_threshold(threshold, self.n_classes))

    def analyse(self, chunk: Chunk, *, parse: bool = False) -> PairBatch:
        """The chunk's texts, with trees if the model needs them or `parse` asks for them."""
        assert self.reader is not None
        return self.reader.batch(chunk, parse=parse)

    def chunk_outputs(self, chunk: Chunk) -> np.ndarray:
        return self.score(self.analyse(chunk), chunk)

    @property
    def reads_answers(self) -> bool:
        """Whether a row may have a question, and a list of references."""
        return bool(self.reader and self.reader.reads_answers)

    def enough(self, output: int) -> float:
        """The probability above which a class of two is predicted. No score is ever enough."""
        threshold = 0.5 if self.threshold is None else self.threshold
        return (1 - threshold, threshold)[output] if self.n_classes else np.inf

    def best_outputs(self, chunk: Chunk) -> tuple[Sequence[Pair], np.ndarray]:
        """Each row with its best reference, and its outputs. Other classes take the likeliest."""
        output = right_class(self.classes) if self.n_classes else 0
        if output is None or not has_choices(chunk):
            return chunk.pairs, self.chunk_outputs(chunk)
        return best_references(self.chunk_outputs, chunk, output, self.enough(output))

    def outputs(self, X: Any, n_jobs: int | None = None) -> np.ndarray:
        """The outputs for pairs as a user gives them."""
        assert self.reader is not None
        rows = as_pairs(X, answers=True) if self.reads_answers else self.reader.pairs(X)
        parts = map_chunks(lambda chunk: self.best_outputs(chunk)[1], rows, n_jobs, "Scoring pairs")
        return np.concatenate([np.zeros((0, self.n_classes or 1)), *parts])

    def decide(self, outputs: np.ndarray, X: Any = None) -> np.ndarray:
        """The scores or labels that the `outputs` for `X` stand for."""
        if self.classes is None:
            return outputs[:, 0]
        return self.classes[chosen_classes(outputs, self.threshold)]
