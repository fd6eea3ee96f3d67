"""The extractor for records: a block of columns for each field, and one for the whole record."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from pairlens._runtime.checks import require
from pairlens._runtime.errors import InputError
from pairlens._runtime.field_names import KINDS, wanted_fields
from pairlens.features._batch import PairBatch
from pairlens.features._custom import Feature
from pairlens.features._extractor import REHEARSAL, Clock, Extractor, Reader
from pairlens.features._pairs import Chunk, Pair
from pairlens.features._records import SEPARATOR, tables
from pairlens.features._records.blocks import BLOCKS, JOINED, RecordBatch
from pairlens.features._records.kinds import choose_kinds
from pairlens.features._records.precedents import Precedents
from pairlens.features._records.weights import Weights
from pairlens.features._registry import COLUMNS, SETS, Selection, select

WHOLE = "all_fields"  # the block that compares whole records
#: What the sets add to that block. Records are no sentences, and on development data the other
#: families took several times as long without raising F1.
RECORD_SETS = {name: list(map(str, select("alignment,embedding"))) for name in SETS}
_MEASURES = {measure for measures in BLOCKS.values() for measure in measures}


class Block(NamedTuple):
    """The columns of one field."""

    name: str
    kind: str
    measures: tuple[str, ...]


def field_of(column: str) -> str | None:
    """The field that a column such as `title__token_sort` belongs to, if it is of that form."""
    field, _, measure = column.rpartition("__")
    return field if field and (measure in _MEASURES or measure in COLUMNS) else None


@dataclass(frozen=True)
class RecordExtractor(Extractor):
    """Its `features` read each record as one text, and come after the columns of the `blocks`."""

    blocks: tuple[Block, ...] = ()  # of each field, and last of the whole record
    weights: Weights | None = None  # or else words are weighted as in general English
    precedents: Precedents | None = None  # of the training matches, if they are known

    @classmethod
    def of(
        cls,
        kinds: Mapping[str, str],
        features: Selection,
        reader: Reader,
        sets: Mapping[str, list[str]] = RECORD_SETS,
    ) -> Self:
        """With every column that each kind has."""
        if WHOLE in kinds:
            raise InputError(f"{WHOLE!r} is the name of whole records. Rename that field.")
        blocks = [
            Block(name, kind, BLOCKS[kind]) for name, kind in {**kinds, WHOLE: JOINED}.items()
        ]
        more = tuple(item for item in select(features, sets) if item not in BLOCKS[JOINED])
        return cls(more, tuple(blocks), **vars(reader))

    @classmethod
    def named(
        cls,
        kinds: Sequence[Sequence[str]],
        names: Sequence[str],
        feature: Callable[[str], str | Feature],
    ) -> Self:
        """With the very columns that a model lists. `feature` finds one that is in no block."""
        parts, blocks = [name.rpartition("__") for name in names], []
        sound = all(isinstance(name, str) and kind in KINDS for name, kind in kinds)
        require(sound and 0 < len(kinds) == len({name for name, _ in kinds}), "its fields are odd")
        for name, kind in (*kinds, (WHOLE, JOINED)):
            own = tuple(m for field, _, m in parts if field == name and m in BLOCKS[kind])
            blocks.append(Block(name, kind, own))
        rest = names[sum(len(block.measures) for block in blocks) :]
        return cls(tuple(feature(name.removeprefix(f"{WHOLE}__")) for name in rest), tuple(blocks))

    @property
    def fields(self) -> dict[str, str]:
        return {block.name: block.kind for block in self.blocks[:-1]}

    def pairs(self, X: Any) -> list[Pair]:
        return tables.record_pairs(X, self.fields)

    def texts(self, given: Any, name: str) -> list[str]:
        return tables.records(given, self.fields, name)

    def text(self, given: Any, name: str) -> str:
        return tables.record(given, self.fields, name)

    def shown(self, text: str) -> dict[str, str | None]:
        values = text.split(SEPARATOR) if text else [""] * len(self.fields)
        return {name: value or None for name, value in zip(self.fields, values, strict=True)}

    def stand_ins(self, pairs: Iterable[Pair]) -> list[Pair]:
        count = len(self.fields)
        return [(SEPARATOR.join([a] * count), SEPARATOR.join([b] * count)) for a, b in pairs]

    @cached_property
    def _own(self) -> list[tuple[str, str]]:
        """The block and the measure of each column before the `features`."""
        return [(block.name, measure) for block in self.blocks for measure in block.measures]

    @cached_property
    def names(self) -> list[str]:
        more = (f"{WHOLE}__{f}" if isinstance(f, str) else f.name for f in self.features)
        return [*(f"{name}__{measure}" for name, measure in self._own), *more]

    @cached_property
    def families(self) -> list[str]:
        more = (f.family if isinstance(f, Feature) else WHOLE for f in self.features)
        return [*(name for name, _ in self._own), *more]

    def only(self, columns: Iterable[int]) -> Self:
        places, first = sorted(columns), len(self._own)
        own = {self._own[place] for place in places if place < first}
        blocks = tuple(
            block._replace(measures=tuple(m for m in block.measures if (block.name, m) in own))
            for block in self.blocks
        )
        features = tuple(self.features[place - first] for place in places if place >= first)
        return replace(self, features=features, blocks=blocks)

    def steps(self) -> set[str]:
        own = {f"{block.name}__" for block in self.blocks if block.measures}
        return super().steps() | own | ({"values"} if own else set())

    def learnt_from(self, pairs: Iterable[Pair]) -> Self:
        """The same, with words weighted by their rarity in these records."""
        return replace(self, weights=Weights.learn(record for pair in pairs for record in pair))

    def with_precedents(self, pairs: Sequence[Pair], is_match: np.ndarray) -> Self:
        """The same, knowing what the matches among these training pairs look like."""
        matches = [pairs[row] for row in np.flatnonzero(is_match).tolist()]
        learnt = Precedents.learn(pairs, matches, list(self.fields.values()))
        return replace(self, precedents=learnt)

    def rehearse(self, parse: bool = False) -> None:
        chunk = Chunk(0, self.stand_ins(REHEARSAL.pairs))
        built_in = tuple(item for item in self.features if isinstance(item, str))
        replace(self, features=built_in).table(self.batch(chunk, parse=parse), chunk)

    def table(self, batch: PairBatch, chunk: Chunk, clock: Clock = nullcontext) -> np.ndarray:
        # Two records whose joined texts are equal may still hold their values in other fields.
        is_tied = self.symmetric & (batch.given[:, 0] == batch.given[:, 1])
        pairs = [
            (b, a) if swapped or (tied and b < a) else (a, b)
            for (a, b), swapped, tied in zip(chunk.pairs, batch.swapped, is_tied, strict=True)
        ]
        with clock("values"):
            records = RecordBatch(pairs, self.weights, batch.source)
        columns = []
        for place, block in enumerate(self.blocks):
            with clock(f"{block.name}__"):
                found = records.block(place, block.kind)
            columns += [found[measure] for measure in block.measures]
        return np.column_stack([*columns, super().table(batch, chunk, clock)]).astype(np.float32)


def field_kinds(fields: Any, X: Any) -> dict[str, str]:
    """The kind of each field that `fields=` asks for, as given or as inferred from `X`."""
    wanted = wanted_fields(fields)
    return choose_kinds(tables.paired_cells(tables.listed(X), wanted), wanted)
