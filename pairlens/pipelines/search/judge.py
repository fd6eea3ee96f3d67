"""Any model as one score for a pair of collected texts, with the pair's flags."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from pairlens.ensemble.class_names import spelling
from pairlens.errors import InputError, InputTypeError
from pairlens.features.chunks import Chunk, chunks
from pairlens.features.extractor import Extractor
from pairlens.features.inputs import Pair
from pairlens.features.scorers import Scorer
from pairlens.parallel import ordered_map
from pairlens.pipelines.evaluation.predictions import predictions_of
from pairlens.pipelines.explanation.findings import Findings, Flag
from pairlens.pipelines.models.loading import as_predictor, is_ours
from pairlens.pipelines.positive_label import yes_label
from pairlens.text.stored import Store, StoredAnalyzer

Flags = tuple[Flag, ...]


def check_count(name: str, value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise InputError(f"{name} must be a whole number from 1, not {value!r}.")
    return int(value)


def _yes_column(classes: np.ndarray, positive: Any) -> int:
    """By default the last of two, unless the first plainly means yes."""
    known = list(map(spelling, classes.tolist()))
    if positive is None and len(known) == 2:
        with suppress(InputError):
            positive = yes_label(classes, None)
        if positive is None:
            return 1
    wanted = "entailment" if positive is None else spelling(positive)
    if wanted not in known:
        raise InputError(
            f"Which of {classes.tolist()} means a match? Say so with --positive, or positive=."
        )
    return known.index(wanted)


class Judge:
    """A classifier's score is the probability of its class that means yes."""

    def __init__(self, model: Any, positive: Any) -> None:
        self._model, self._predictor = model, as_predictor(model) if is_ours(model) else None
        #: Analyses the texts as the model does.
        self.reader = Extractor(())
        if self._predictor:
            if not self._predictor.extractor:
                raise InputError("This model takes precomputed features, so it cannot score texts.")
            self.reader, classes = self._predictor.extractor, self._predictor.classes
        else:
            trial = predictions_of(model, [("A text.", "Another.")], None)
            if (classes := trial.classes) is not None and not hasattr(model, "predict_proba"):
                raise InputTypeError("A classifier needs predict_proba to rank the candidates.")
        if classes is None and positive is not None:
            raise InputError("This model gives scores, so it has no positive class.")
        self._classes = classes
        self._column = 0 if classes is None else _yes_column(classes, positive)

    def _range(self) -> tuple[float, float]:
        if self._classes is not None:
            return 0.0, 1.0
        return self._predictor.ensemble.label_range if self._predictor else (-np.inf, np.inf)

    def check_score(self, name: str, value: Any) -> float:
        """A score that some pairs could reach."""
        low, high = self._range()
        if not isinstance(value, Real) or not float(value) <= high:
            raise InputError(
                f"{name} must be a score of this model, from {low:g} to {high:g}, not {value!r}."
            )
        return float(value)

    def threshold(self) -> float:
        """A classifier's own; or four fifths up the range of scores, as 4.0 is of 0 to 5."""
        if self._classes is None:
            if not self._predictor:
                raise InputError("The range of this model's scores is unknown. Give a threshold.")
            low, high = (0, 1) if isinstance(self.reader, Scorer) else self._range()
            return high - (high - low) / 5
        own = self._predictor.threshold if self._predictor else None
        if own is None:  # the likelier class, and in a tie the first
            return float(np.nextafter(0.5, 1)) if self._column else 0.5
        return own if self._column else float(np.nextafter(1 - own, 2))

    def scores(
        self,
        pairs: Sequence[Pair],
        stores: Sequence[Store],
        n_jobs: int | None,
        flag_from: float = np.inf,
    ) -> tuple[np.ndarray, list[Flags]]:
        """Each pair's score; and its flags, if that is `flag_from` or more."""

        def work(chunk: Chunk) -> tuple[np.ndarray, list[Flags]]:
            batch = self.reader.batch(chunk, parse=True)
            if self._predictor:
                outputs = self._predictor.ensemble.predict(self._predictor.inputs(batch, chunk))
            else:
                said = predictions_of(self._model, chunk.pairs, None)
                outputs = said.values[:, None] if said.confidence is None else said.confidence
            scores = outputs[:, self._column]
            return scores, [
                tuple(Findings(batch, row, pair).flags()) if scores[row] >= flag_from else ()
                for row, pair in enumerate(chunk.pairs)
            ]

        parts = self._map(work, pairs, stores, n_jobs)
        scores = np.concatenate([np.zeros(0), *(scores for scores, _ in parts)])
        return scores, [flags for _, some in parts for flags in some]

    def flags(
        self, pairs: Sequence[Pair], stores: Sequence[Store], n_jobs: int | None
    ) -> list[Flags]:
        def work(chunk: Chunk) -> list[Flags]:
            batch = self.reader.batch(chunk, parse=True)
            return [tuple(Findings(batch, *row).flags()) for row in enumerate(chunk.pairs)]

        return [flags for part in self._map(work, pairs, stores, n_jobs) for flags in part]

    def _map(
        self,
        work: Callable[[Chunk], Any],
        pairs: Sequence[Pair],
        stores: Sequence[Store],
        n_jobs: int | None,
    ) -> list[Any]:
        analyzers = {self.reader.analyzer: StoredAnalyzer(stores)}
        pieces = [replace(chunk, analyzers=analyzers) for chunk in chunks(pairs)]
        return list(ordered_map(work, pieces, n_jobs if pieces[1:] else None))
