"""A user's own fitted estimator or pipeline as a model."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from pairlens._models.model import Model
from pairlens._models.shapley import family_shares
from pairlens._runtime.errors import InputError
from pairlens.ensemble._fitted import Inputs, softmax
from pairlens.features._batch import PairBatch
from pairlens.features._extractor import Extractor, Reader
from pairlens.features._pairs import Chunk


def split_pipeline(estimator: Any) -> tuple[Any, Any]:
    """The `PairFeatures` that a pipeline starts with, or None; and the rest of it."""
    steps: Any = getattr(estimator, "steps", ())
    if len(steps) > 1 and hasattr(steps[0][1], "_extractor"):
        return steps[0][1], estimator[1:] if steps[2:] else steps[1][1]
    return None, estimator


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Foreign(Model):
    """It is given the pairs themselves. Its `reader` only finds the links and flags."""

    reader: Reader
    estimator: Any

    @classmethod
    def of(cls, estimator: Any) -> Self:
        """It reads texts as the `PairFeatures` does that its pipeline starts with, if any."""
        from sklearn.exceptions import NotFittedError
        from sklearn.utils.validation import check_is_fitted

        from pairlens._runtime.unfitted import UnfittedError

        name = type(estimator).__name__
        try:
            if hasattr(estimator, "__sklearn_tags__"):
                check_is_fitted(estimator)
        except NotFittedError:
            raise UnfittedError(f"This {name} is not fitted. Call fit first.") from None
        features = split_pipeline(estimator)[0]
        return cls(
            reader=features._extractor() if features else Reader(),
            estimator=estimator,
            classes=getattr(estimator, "classes_", None),
            label_range=(-np.inf, np.inf),
            method=name,
        )

    @property
    def has_probabilities(self) -> bool:
        return hasattr(self.estimator, "predict_proba")

    def signature(self) -> dict[str, Any]:
        return {"model": self.method}

    def given(self, X: Any) -> Any:
        """`X` as the estimator takes it: pairs become a table if it learnt from a named one."""
        if not isinstance(X, list) or not X or not all(isinstance(cell, str) for cell in X[0]):
            return X
        if (width := getattr(self.estimator, "n_features_in_", 2)) != 2:
            raise InputError(
                f"This {self.method} learnt from {width} columns, not from two of text. Give it "
                "the same columns, or put PairFeatures() before it in a pipeline."
            )
        if not hasattr(self.estimator, "feature_names_in_"):
            return X
        import pandas

        return pandas.DataFrame(X, columns=self.estimator.feature_names_in_)

    def outputs(self, X: Any, n_jobs: int | None = None) -> np.ndarray:
        return estimator_outputs(self.estimator, self.given(X))

    def score(self, batch: PairBatch, chunk: Chunk) -> np.ndarray:
        return self.outputs(list(chunk.pairs))

    def decide(self, outputs: np.ndarray, X: Any = None) -> np.ndarray:
        """Its own `predict` decides, as that may have a threshold."""
        if self.classes is None or self.threshold is not None:
            return super().decide(outputs)
        return np.ravel(self.estimator.predict(self.given(X)))

    def explain(
        self, batch: PairBatch, chunk: Chunk, output: int
    ) -> tuple[float, dict[str, float]]:
        """It holds no training rows, so the pair is set against a few of our own."""
        if not isinstance(self.reader, Extractor):
            base = float(self.outputs(_BACKGROUND)[:, output].mean())
            return base, {self.method: self.score(batch, chunk).item(output) - base}
        table = self.estimator[0].transform([*self.reader.stand_ins(_BACKGROUND), *chunk.pairs])

        def predict(rows: Inputs) -> np.ndarray:
            is_frame = hasattr(table, "columns")
            X = (
                type(table)(dict(zip(table.columns, rows.table.T, strict=True)))
                if is_frame
                else rows.table
            )
            return estimator_outputs(self.estimator[1:], X)[:, output]

        return family_shares(predict, Inputs(np.asarray(table)), self.reader.families)


def estimator_outputs(estimator: Any, X: Any) -> np.ndarray:
    """Scores or probabilities. Without those: the softmax of margins, or 1 for the chosen class."""
    if not hasattr(estimator, "classes_"):
        return np.reshape(estimator.predict(X), (-1, 1)).astype(float)
    if hasattr(estimator, "predict_proba"):
        return np.asarray(estimator.predict_proba(X), float)
    if hasattr(estimator, "decision_function"):
        margins = np.asarray(estimator.decision_function(X), float)
        if (margins := margins.reshape(len(margins), -1)).shape[1] in (1, len(estimator.classes_)):
            return softmax(margins)
    return np.equal.outer(np.ravel(estimator.predict(X)), estimator.classes_) * 1.0


_BACKGROUND = [
    ("A woman waters the plants.", "A woman is watering her plants."),
    ("The ferry leaves at nine.", "The boat departs in the morning."),
    ("Two boys kick a ball in the park.", "Children are playing outdoors."),
    ("The firm hired 40 people.", "The firm did not hire anyone."),
    ("How do I renew my permit?", "Where is the permit office?"),
    ("Heavy snow closed the pass.", "She studies ancient pottery."),
]
