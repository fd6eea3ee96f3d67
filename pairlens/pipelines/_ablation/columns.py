"""Study a pipeline that starts with a `ColumnTransformer` or a `FeatureUnion`.

The studies work on one table of numbers. Our own transformers learn nothing, so their columns are
put in it once. Any other must be fitted on each fit's training rows alone. In the table it is one
column of row numbers, through which it fetches its input. Leaving that column out, or shuffling
it, does the same to all that the transformer gives.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import FeatureUnion, make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import _safe_indexing

from pairlens._runtime.errors import InputError
from pairlens.features._pairs import Pair, as_pairs
from pairlens.features._transformer import PairFeatures
from pairlens.pipelines._score_column import PairScores


@dataclass
class Block:
    """One branch of the first step, and its columns in the table."""

    name: str  # of the branch
    ours: Any  # the fitted `PairFeatures` or `PairScores` that it starts with, or None
    rest: Any  # what is fitted again each time, or "passthrough"
    names: list[str]  # of its columns
    families: list[str]
    sources: list[str]  # the names of its input columns
    is_fetched: bool = False  # whether its one column holds row numbers
    inputs: list[Any] = field(default_factory=list)  # for the training set, then the test set

    def numbers(self, given: Any) -> np.ndarray:
        """Its columns of the table, for what the first step gives this branch."""
        if self.ours is not None:
            return np.asarray(self.ours.transform(given), float)
        if not self.is_fetched:
            return np.asarray(given, float)
        first = sum(map(_length, self.inputs))
        self.inputs.append(given)
        return np.arange(first, first + _length(given), dtype=float)[:, None]

    def step(self) -> Any:
        """An unfitted transformer of its columns of the table."""
        if not self.is_fetched:
            return self.rest

        def fetch(column: np.ndarray) -> Any:
            rows, n_train = column[:, 0].astype(int), _length(self.inputs[0])
            if rows[0] < n_train:
                return _safe_indexing(self.inputs[0], rows)
            return _safe_indexing(self.inputs[1], rows - n_train)

        return make_pipeline(FunctionTransformer(fetch), self.rest)


def _length(rows: Any) -> int:
    return rows.shape[0] if hasattr(rows, "shape") else len(rows)


def _is_named(step: Any, name: str) -> bool:
    return isinstance(step, str) and step == name


def _is_numeric(given: Any) -> bool:
    values = np.asarray(given)
    return values.ndim == 2 and values.dtype.kind in "biuf" and bool(np.isfinite(values).all())


def _block(name: str, step: Any, given: Any) -> Block:
    sources = [str(column) for column in getattr(given, "columns", ())]
    if not sources and isinstance(getattr(given, "name", None), str):  # one column, as a Series
        sources = [given.name]
    first, rest = step, "passthrough"
    if hasattr(step, "steps"):
        first = step[0]
        rest = step[1:] if len(step) > 1 else rest
    if isinstance(first, PairFeatures | PairScores):
        ours = clone(first).fit(given)
        names = ours.get_feature_names_out().tolist()
        if isinstance(ours, PairFeatures):
            families = list(ours._extractor().families)
        else:
            families = [ours._family()] * len(names)
        return Block(name, ours, rest, names, families, sources)
    if _is_named(step, "passthrough") and _is_numeric(given):
        names = sources or [f"{name}_{column}" for column in range(np.shape(given)[1])]
        return Block(name, None, step, names, names, [])
    # make_column_transformer names a branch after its class, which says less than its columns.
    is_unnamed = isinstance(step, str) or name.partition("-")[0] == type(step).__name__.lower()
    shown = "+".join(sources) if is_unnamed and 0 < len(sources) <= 3 else name
    return Block(name, None, step, [shown], [shown], sources, is_fetched=True)


class MixedColumns:
    """The branches of a pipeline's first step, as they divide the training rows `X`."""

    def __init__(self, first_step: ColumnTransformer | FeatureUnion, X: Any) -> None:
        self._first_step = first_step
        if isinstance(first_step, FeatureUnion):
            steps = dict(first_step.transformer_list)
        else:
            steps = {name: step for name, step, _ in first_step.transformers}
            steps["remainder"] = first_step.remainder
        self._steps = {name: step for name, step in steps.items() if not _is_named(step, "drop")}
        inputs = self._divide(X)
        self.blocks = [_block(name, self._steps[name], given) for name, given in inputs.items()]
        if not self.blocks:
            raise InputError(f"The {type(first_step).__name__} gives no columns.")
        self._owners = [block for block in self.blocks for _ in block.names]
        self.families = [family for block in self.blocks for family in block.families]
        names = [name for block in self.blocks for name in block.names]
        self.names = [
            f"{block.name}__{name}" if names.count(name) > 1 else name
            for block, name in zip(self._owners, names, strict=True)
        ]

    def _divide(self, X: Any) -> dict[str, Any]:
        """What each branch is given. scikit-learn picks the columns, for a probe in its place."""
        if isinstance(self._first_step, FeatureUnion):
            return dict.fromkeys(self._steps, X)
        inputs: dict[str, Any] = {}

        def probe(name: str) -> Callable[[Any], np.ndarray]:
            def record(given: Any) -> np.ndarray:
                inputs[name] = given
                return np.zeros((_length(given), 1))

            return record

        probes = {name: FunctionTransformer(probe(name)) for name in self._steps}
        branches = [
            (name, probes.get(name, "drop"), columns)
            for name, _, columns in self._first_step.transformers
        ]
        try:
            ColumnTransformer(branches, remainder=probes.get("remainder", "drop")).fit(X)
        except (TypeError, ValueError, KeyError) as error:
            raise InputError(f"The ColumnTransformer cannot read these rows: {error}") from None
        return inputs

    def table(self, X: Any) -> np.ndarray:
        """Call it for the training set, and then for the test set if there is one."""
        inputs = self._divide(X)
        if missing := [block.name for block in self.blocks if block.name not in inputs]:
            raise InputError(f"The test set has no columns for the branch {missing[0]!r}.")
        return np.hstack([block.numbers(inputs[block.name]) for block in self.blocks])

    def pairs(self, X: Any) -> list[Pair] | None:
        """The texts that the first of our transformers reads; None if there is none."""
        for block in self.blocks:
            if isinstance(block.ours, PairFeatures):
                return block.ours._extractor().pairs(self._divide(X)[block.name])
            if block.ours is not None and not block.ours._model().fields:
                return as_pairs(self._divide(X)[block.name], answers=True)
        return None

    def columns_of(self, name: str) -> list[int]:
        """Those of the branch with this name, or of the branches that read this input column."""
        return [
            column
            for column, block in enumerate(self._owners)
            if name in (block.name, self.families[column], *block.sources)
        ]

    def transformer(self, columns: Sequence[int]) -> ColumnTransformer:
        """Stands in for the first step, on a table that has only these columns."""
        branches = []
        for block in self.blocks:
            places = [i for i, column in enumerate(columns) if self._owners[column] is block]
            if places:
                branches.append((block.name, block.step(), places))
        return ColumnTransformer(
            branches,
            sparse_threshold=getattr(self._first_step, "sparse_threshold", 1.0),
            transformer_weights=self._first_step.transformer_weights,
        )
