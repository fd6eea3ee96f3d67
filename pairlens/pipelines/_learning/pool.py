"""The pairs that can be asked about, with their features, and the answers that they have."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pairlens._io.paths import PathLike
from pairlens._models.loading import as_model
from pairlens._models.model import Model
from pairlens._runtime.errors import InputError, TextTooLongError
from pairlens._runtime.field_names import Fields, names_key, paired_columns, wanted_fields
from pairlens._text.analysis import number_strings
from pairlens.features._extractor import Extractor, Reader, make_extractor
from pairlens.features._pairs import Pair
from pairlens.features._records import tables
from pairlens.features._records.cells import as_value
from pairlens.features._records.extractor import WHOLE, RecordExtractor, field_kinds
from pairlens.pipelines._estimators import extract_inputs
from pairlens.pipelines._learning.label_file import ItemPair, LabelFile, pair_id
from pairlens.pipelines._learning.learners import Learner, RecordLearner, TextLearner

MOST_PAIRS = 50_000  # of a larger X, a random part is used
_LIKENESS = (f"{WHOLE}__rare_cosine", f"{WHOLE}__trigram_cosine")


def _holds_records(X: Any) -> bool:
    """Whether `X` is pairs of dicts, or a table with several paired fields."""
    if isinstance(X, list | tuple) and X and isinstance(X[0], list | tuple):
        return all(isinstance(side, Mapping) for side in X[0])
    columns = getattr(X, "column_names", getattr(X, "columns", ()))
    return sum(not names_key(name) for name in paired_columns(columns)) > 1


def _random_part(pairs: list[Pair], random: np.random.Generator) -> np.ndarray:
    """Up to `MOST_PAIRS` places. Pairs with one first item stay together, since they are rivals."""
    firsts = number_strings([a for a, _ in pairs], {})
    return np.sort(np.argsort(random.random(len(pairs))[firsts], kind="stable")[:MOST_PAIRS])


class Pool:
    """The first `size` of its `pairs` are distinct pairs of `X`, and only they are asked about.

    After them come any other pairs that the file of labels has.
    """

    def __init__(
        self, X: Any, fields: Fields, labels: PathLike | None, seed: int, n_jobs: int | None
    ) -> None:
        self.extractor: Extractor
        self.prior: Model | None = None
        if fields is None and not _holds_records(X):
            self.extractor = make_extractor("full", True, "builtin", None)
            self.prior = as_model("similarity")
        else:
            kinds = field_kinds("all" if fields is None else fields, X)
            self.extractor = RecordExtractor.of(kinds, "full", Reader())
            self._cells = tables.paired_cells(tables.listed(X), wanted_fields(kinds))
        self._given = self.extractor.pairs(X)
        if not self._given:
            raise InputError("There are no pairs to learn from.")
        self._row_of: dict[str, int] = {}
        for row, pair in enumerate(self._given):
            self._row_of.setdefault(pair_id(*pair), row)
        self.file = LabelFile(labels, list(self.extractor.fields), self.sides, self.identify)

        # In the order of their ids, so that the order of X's rows changes no question.
        distinct, random = sorted(self._row_of), np.random.default_rng(seed)
        part = _random_part([self._given[self._row_of[id]] for id in distinct], random)
        pairs = {distinct[place]: self._given[self._row_of[distinct[place]]] for place in part}
        self.size = len(pairs)
        for id, entry in self.file.entries.items():
            if id not in pairs:
                pairs[id] = self.extractor.pairs([entry.sides])[0]
        self.ids, self.pairs = list(pairs), list(pairs.values())
        self.places = {id: place for place, id in enumerate(self.ids)}
        self.learner = self._read(n_jobs)

    def identify(self, sides: ItemPair) -> str:
        return pair_id(*self.extractor.pairs([sides])[0])

    def row(self, id: str) -> int:
        """The first row of `X` that has this pair."""
        return self._row_of[id]

    def sides(self, id: str) -> ItemPair | None:
        """A pair of `X` for a person to read, with its values as they were written."""
        if (row := self._row_of.get(id)) is None:
            return None
        if not self.extractor.fields:
            return self._given[row]
        a, b = (
            {name: as_value(cells[side][row]) for name, cells in self._cells.items()}
            for side in (0, 1)
        )
        return a, b

    def _read(self, n_jobs: int | None) -> Learner:
        """Extract the features, once."""
        if isinstance(self.extractor, RecordExtractor):
            self.extractor = self.extractor.learnt_from(self.pairs)
        try:
            self.inputs = extract_inputs(self.pairs, self.extractor, False, self.prior, n_jobs)
        except TextTooLongError as error:
            if (row := self._row_of.get(self.ids[error.row])) is None:
                raise InputError(f"In a row of {self.file.path}, {error.problem}") from None
            raise TextTooLongError(row, error.problem) from None
        if self.prior:
            intent = [i for i, family in enumerate(self.extractor.families) if family == "intent"]
            return TextLearner(self.inputs, intent, self.prior.label_range)
        items = number_strings([record for pair in self.pairs for record in pair], {})
        likeness = list(map(self.extractor.names.index, _LIKENESS))
        return RecordLearner(self.inputs, likeness, items.reshape(-1, 2))
