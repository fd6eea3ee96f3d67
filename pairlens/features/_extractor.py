"""Compute chosen features for any number of pairs, a chunk at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from pairlens._lexicon.tables import file_hash
from pairlens._lexicon.vectors import VectorSource, default_vectors, wordllama_files
from pairlens._runtime.arrays import lengths_of
from pairlens._runtime.checks import MOST_CHARACTERS, MOST_TOKENS
from pairlens._runtime.compiling import prepare
from pairlens._runtime.errors import InputError, TextTooLongError
from pairlens._text.analyzers import check_analyzer, load_analyzer
from pairlens._text.cleaning import clean
from pairlens._text.encoder import encoder_files
from pairlens.features._batch import Family, PairBatch
from pairlens.features._custom import AnalysedText, Feature, analysed_text, feature_values
from pairlens.features._own_vectors import OwnVectors, VectorsPath, own_vectors
from pairlens.features._pairs import Chunk, Pair, as_pairs, as_text, as_texts, map_chunks
from pairlens.features._registry import FAMILIES, FAMILY_OF, Bridge, Selection, select

Clock = Callable[[str], AbstractContextManager[object]]
Columns = slice | list[int]

REHEARSAL = Chunk(0, [("Load all 5 files.", "Read 6 files.")])
# Uncompiled, a pair takes about as long as the product of its lengths, plus this much a character.
_EFFORT_OF_A_CHARACTER, _MOST_UNCOMPILED = 80, 600_000  # the latter is some three seconds


def _columns(places: list[int]) -> Columns:
    """As a slice if they are in a row, which NumPy reads ten times as fast."""
    first, end = places[0], places[0] + len(places)
    return slice(first, end) if places == list(range(first, end)) else places


def _canonical_key(cleaned: str) -> tuple[str, str]:
    """Neither case nor spacing decides the order of two texts that differ in more than those."""
    return cleaned.replace(" ", "").lower(), cleaned


@dataclass(frozen=True, kw_only=True)
class Reader:
    """How texts are analysed. It holds no table, so it is cheap to pickle."""

    symmetric: bool = False
    analyzer: str = "builtin"
    vectors: OwnVectors | None = None

    @property
    def reads_answers(self) -> bool:
        """Whether a row may have a question, and a list of references."""
        return False

    @property
    def fields(self) -> dict[str, str]:
        """The kind of each field, if it reads records in place of texts."""
        return {}

    def pairs(self, X: Any) -> list[Pair]:
        """The pairs in what a user gives."""
        return as_pairs(X, answers=self.reads_answers)

    def texts(self, given: Any, name: str) -> list[str]:
        """The texts or records in what a user gives as the argument `name`."""
        return as_texts(given, name)

    def text(self, given: Any, name: str) -> str:
        """One text or record."""
        return as_text(given, name)

    def shown(self, text: str) -> Any:
        """A text as it is, and a record as a dict."""
        return text

    def stand_ins(self, pairs: Iterable[Pair]) -> list[Pair]:
        """Our own pairs of texts, in a form that it reads."""
        return list(pairs)

    def outside_hashes(self) -> dict[str, str]:
        """A hash of each file from outside pairlens that the results depend on."""
        return {"vectors": self.vectors.digest if self.vectors else file_hash(wordllama_files()[0])}

    def source(self) -> VectorSource:
        """The word vectors."""
        return self.vectors.open() if self.vectors else default_vectors()

    def word_width(self) -> int:
        """The size of a word's vector."""
        return len(self.source().component)

    def rehearse(self, parse: bool = False) -> None:
        """Call, on one short pair, each kernel that this reader's work calls."""
        self.batch(REHEARSAL, parse=parse)

    def batch(self, chunk: Chunk, *, parse: bool = False) -> PairBatch:
        """Analyse the texts of a chunk, with dependency trees if `parse` is true."""
        lengths = [(len(a), len(b)) for a, b in chunk.pairs]
        if max(map(max, lengths)) > MOST_CHARACTERS:
            _refuse_long(np.array(lengths), MOST_CHARACTERS, "characters", chunk)
        effort = sum(a * b + _EFFORT_OF_A_CHARACTER * (a + b) for a, b in lengths)
        prepare(lambda: self.rehearse(parse), is_large=effort > _MOST_UNCOMPILED)
        cleaned = [(clean(a), clean(b)) for a, b in chunk.pairs]
        swapped = [self.symmetric and _canonical_key(b) < _canonical_key(a) for a, b in cleaned]
        analyzer = chunk.analyzers.get(self.analyzer) or load_analyzer(self.analyzer)
        batch = PairBatch(cleaned, np.array(swapped), analyzer, self.source(), parse=parse)
        batch.rows = chunk.pairs
        if batch.analysis.offsets[-1] > MOST_TOKENS:
            tokens = lengths_of(batch.analysis.offsets)[batch.given]
            _refuse_long(tokens, MOST_TOKENS, "tokens", chunk)
        return batch


@dataclass(frozen=True)
class Extractor(Reader):
    """A reader, and the features to compute from what it reads."""

    features: tuple[str | Feature, ...]
    bridge: Bridge | None = field(default=None, kw_only=True)  # if they are an earlier release's

    @cached_property
    def names(self) -> list[str]:
        return [item if isinstance(item, str) else item.name for item in self.features]

    @cached_property
    def families(self) -> list[str]:
        """The family of each column."""
        family_of = {name: family.name for name, family in FAMILY_OF.items()}
        if self.bridge:
            family_of = {n: family for family, names in self.bridge.families.items() for n in names}
        return [family_of[f] if isinstance(f, str) else f.family for f in self.features]

    @cached_property
    def bridged(self) -> dict[int, str]:
        """The features that the bridge estimates, by their places."""
        return {
            place: item
            for place, item in enumerate(self.features)
            if self.bridge and isinstance(item, str) and self.bridge.supplies(item)
        }

    @cached_property
    def _bridge_inputs(self) -> "Extractor":
        return Extractor(tuple(self.bridge.inputs(self.bridged.values())) if self.bridge else ())

    @cached_property
    def _plan(self) -> dict[str, tuple[Columns, Columns]]:
        """For each built-in family in use: which of its columns are wanted, and where they go."""
        plan: dict[str, tuple[list[int], list[int]]] = {}
        for place, item in enumerate(self.features):
            if isinstance(item, str) and place not in self.bridged:
                family = FAMILY_OF[item]
                sources, places = plan.setdefault(family.name, ([], []))
                sources.append([column.name for column in family.columns].index(item))
                places.append(place)
        return {name: (_columns(own), _columns(places)) for name, (own, places) in plan.items()}

    @cached_property
    def _custom(self) -> dict[int, Feature]:
        return {i: item for i, item in enumerate(self.features) if isinstance(item, Feature)}

    @cached_property
    def needs(self) -> set[str]:
        """The shared steps that the features read."""
        needs = {need for name in self._built_in_families for need in FAMILIES[name].needs}
        return needs | {"trees"} if self._custom else needs

    @cached_property
    def _built_in_families(self) -> set[str]:
        return {*self._plan, *self._bridge_inputs._plan}

    def only(self, columns: Iterable[int]) -> Self:
        """The extractor of only these columns."""
        return replace(self, features=tuple(self.features[column] for column in columns))

    def steps(self) -> set[str]:
        """The names that `table` gives its clock."""
        own = [name for feature in self._custom.values() for name in ("objects", feature.name)]
        return {*self._plan, *own}

    @property
    def reads_answers(self) -> bool:
        return "answer" in self._built_in_families and not self.fields

    def outside_hashes(self) -> dict[str, str]:
        hashes = super().outside_hashes()
        if "encoder" in self._plan:
            hashes["encoder"] = file_hash(encoder_files()[0])
        return hashes

    def batch(self, chunk: Chunk, *, parse: bool = False) -> PairBatch:
        """The texts are also parsed if a feature needs their trees."""
        return super().batch(chunk, parse=parse or "trees" in self.needs)

    def rehearse(self, parse: bool = False) -> None:
        built_in = tuple(item for item in self.features if isinstance(item, str))
        replace(self, features=built_in).table(self.batch(REHEARSAL, parse=parse), REHEARSAL)

    def table(self, batch: PairBatch, chunk: Chunk, clock: Clock = nullcontext) -> np.ndarray:
        """The features of a chunk that `batch` analysed. `clock` times each family."""
        table = np.zeros((len(chunk.pairs), len(self.features)), np.float32)
        for name, (sources, places) in self._plan.items():
            with clock(name):
                table[:, places] = _family_values(FAMILIES[name], batch)[:, sources]
        if self.bridge and self.bridged and len(batch.pairs):
            inputs = self._bridge_inputs.table(batch, chunk)[batch.filled]
            estimates = self.bridge.estimate(list(self.bridged.values()), inputs)
            table[batch.filled[:, None], list(self.bridged)] = estimates
        if self._custom:
            with clock("objects"):
                texts = list(self._analysed_pairs(batch, chunk))
            for place, feature in self._custom.items():
                with clock(feature.name):
                    table[:, place] = feature_values(feature, texts, chunk.first_row)
        return table

    def _analysed_pairs(
        self, batch: PairBatch, chunk: Chunk
    ) -> Iterator[tuple[AnalysedText, AnalysedText]]:
        for (a, b), (i, j), swapped in zip(chunk.pairs, batch.given, batch.swapped, strict=True):
            first, second = analysed_text(a, batch.analysis, i), analysed_text(b, batch.analysis, j)
            # Texts that are equal once cleaned still differ to a function that reads `.text`.
            turned = swapped or (self.symmetric and i == j and b < a)
            yield (second, first) if turned else (first, second)

    def extract_chunk(self, chunk: Chunk) -> np.ndarray:
        """One float32 row for each pair of the chunk."""
        return self.table(self.batch(chunk), chunk)

    def extract(self, pairs: Sequence[Pair], n_jobs: int | None = None) -> np.ndarray:
        """One float32 row a pair."""
        tables = map_chunks(self.extract_chunk, pairs, n_jobs, "Extracting features")
        return np.concatenate([np.zeros((0, len(self.names)), np.float32), *tables])


def make_extractor(
    features: Selection, symmetric: bool, analyzer: str, vectors: VectorsPath
) -> Extractor:
    """The extractor for settings as a user gives them."""
    return Extractor(select(features), **vars(make_reader(symmetric, analyzer, vectors)))


def make_reader(symmetric: bool, analyzer: str, vectors: VectorsPath) -> Reader:
    """The reader for settings as a user gives them."""
    if not isinstance(symmetric, bool | np.bool_):
        raise InputError(f"symmetric must be True or False, not {symmetric!r}.")
    return Reader(
        symmetric=bool(symmetric), analyzer=check_analyzer(analyzer), vectors=own_vectors(vectors)
    )


def _family_values(family: Family, batch: PairBatch) -> np.ndarray:
    if family.scores_blanks:
        return family.compute(batch)
    if family.name not in batch.computed:
        if len(batch.pairs) == len(batch.every_pair):
            values = family.compute(batch).astype(np.float32)
        else:
            values = np.zeros((len(batch.every_pair), len(family.columns)), np.float32)
            if len(batch.pairs):
                values[batch.filled] = family.compute(batch)
        batch.computed[family.name] = values
    return batch.computed[family.name]


def _refuse_long(sizes: np.ndarray, most: int, unit: str, chunk: Chunk) -> None:
    if sizes.max() > most:
        row, side = np.argwhere(sizes > most)[0].tolist()
        problem = f"text {'ab'[side]} has {sizes[row, side]:,} {unit}, and the limit is {most:,}"
        raise TextTooLongError(chunk.first_row + row, f"{problem}. Split it into passages.")
