"""Keep the analyses of a collection's texts, so that each is analysed once however often paired."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pairlens._runtime.arrays import lengths_of, offsets_of, ranges, row_numbers
from pairlens._runtime.checks import MOST_TOKENS, require, require_array
from pairlens._runtime.compiling import step
from pairlens._text.analysis import RELATIONS, Analysis, Tag, number_strings

_COLUMNS = {  # with the type of each in a file
    **dict.fromkeys(("start", "end", "form", "lemma", "head"), np.int32),
    **dict.fromkeys(("sentence_start", "tag", "relation"), np.int8),
}
_WIDE = ("start", "end", "head")  # int64 for the kernels, and half of that in store


def _joined(parts: Sequence[Analysis]) -> Analysis:
    """With the narrow types of a store."""
    if len(parts) == 1:
        return replace(parts[0], **{n: getattr(parts[0], n).astype(np.int32) for n in _WIDE})
    numbers: dict[str, int] = {}
    renumbered = []
    for part in parts:
        new = number_strings(part.strings, numbers)
        renumbered.append(vars(part) | {"form": new[part.form], "lemma": new[part.lemma]})
    columns = {
        name: np.concatenate(
            [part[name] for part in renumbered], dtype=np.int32 if name in _WIDE else None
        )
        for name in _COLUMNS
    }
    lengths = np.concatenate([lengths_of(part.offsets) for part in parts])
    return Analysis(list(numbers), offsets_of(lengths), **columns)


@step
def _number_by_first_use(column: np.ndarray, number_of: np.ndarray, firsts: np.ndarray) -> int:
    """Renumber the strings of a column in place. Returns how many are distinct.

    `number_of` gets each old number's new one + 1, and `firsts` each new number's old one.
    """
    count = 0
    for i in range(len(column)):
        old = column[i]
        if not number_of[old]:
            number_of[old], firsts[count] = count + 1, old
            count += 1
        column[i] = number_of[old] - 1
    return count


def _renumbered(column: np.ndarray, strings: list[str], numbers: dict[str, int]) -> np.ndarray:
    """A column of places in `strings` as places in `numbers`, which gets the strings it lacks."""
    firsts = np.empty(len(column), np.int32)
    count = _number_by_first_use(column, np.zeros(len(strings), np.int32), firsts)
    return number_strings([strings[old] for old in firsts[:count].tolist()], numbers).take(column)


def _gathered(sources: Sequence[tuple[Analysis, np.ndarray]], order: np.ndarray) -> Analysis:
    """The given texts of each analysis, put into this order, with only their own strings."""
    counts = [whole.offsets[texts + 1] - whole.offsets[texts] for whole, texts in sources]
    parts = [
        (whole, ranges(whole.offsets[texts], count))
        for (whole, texts), count in zip(sources, counts, strict=True)
    ]
    lengths = np.concatenate(counts)
    in_order = ranges(offsets_of(lengths)[order], lengths[order])
    numbers: dict[str, int] = {}
    columns = {}
    for name in _COLUMNS:  # the forms come before the lemmas, as in every analysis
        pieces = [getattr(whole, name)[tokens] for whole, tokens in parts]
        if name in ("form", "lemma"):
            pieces = [
                _renumbered(piece, whole.strings, numbers)
                for piece, (whole, _) in zip(pieces, parts, strict=True)
            ]
        columns[name] = np.concatenate(pieces, dtype=np.int64 if name in _WIDE else None)[in_order]
    return Analysis(list(numbers), offsets_of(lengths[order]), **columns)


@dataclass(frozen=True)
class Store:
    """Cleaned texts, with their analysis."""

    numbers: dict[str, int]
    analysis: Analysis

    @classmethod
    def of(cls, texts: Sequence[str], parts: Sequence[Analysis]) -> "Store":
        """The parts hold the texts' analyses, in order."""
        return cls({text: number for number, text in enumerate(texts)}, _joined(parts))

    def to_arrays(self) -> tuple[list[str], dict[str, np.ndarray]]:
        """The analysis, as its strings and its columns."""
        own = {name: getattr(self.analysis, name).astype(kind) for name, kind in _COLUMNS.items()}
        return self.analysis.strings, own | {"offsets": self.analysis.offsets}

    @classmethod
    def from_arrays(
        cls, texts: Sequence[str], strings: list[str], arrays: Mapping[str, np.ndarray]
    ) -> "Store":
        """The inverse of `to_arrays`. Raises ValueError unless it fits these texts."""
        require(all(string.encode() for string in strings), "a word is empty")
        require(len(set(strings)) == len(strings), "a word is listed twice")
        require_array(offsets := arrays["offsets"], np.int64, (len(texts) + 1,), "the offsets")
        is_ordered = offsets[0] == 0 and (offsets[1:] >= offsets[:-1]).all()
        require(is_ordered and (np.diff(offsets) <= MOST_TOKENS).all(), "the offsets are odd")
        for name, kind in _COLUMNS.items():
            require_array(arrays[name], kind, (offsets[-1],), f"the column {name!r}")
        own, text = {name: arrays[name] for name in _COLUMNS}, row_numbers(offsets)
        own["sentence_start"] = own["sentence_start"] != 0
        bounds = {
            "start": (0, own["end"] + 1),
            "end": (0, np.array(list(map(len, texts)), int)[text] + 1),
            **dict.fromkeys(("form", "lemma"), (0, len(strings))),
            "tag": (0, len(Tag)),
            "relation": (0, len(RELATIONS)),
            "head": (-1, np.diff(offsets)[text]),
        }
        for name, (low, high) in bounds.items():
            require(((own[name] >= low) & (own[name] < high)).all(), f"a {name} is out of range")
        require(own["sentence_start"][offsets[text]].all(), "a text starts no sentence")
        above = np.append(np.where(own["head"] < 0, -1, offsets[text] + own["head"]), -1)
        for _ in range(MOST_TOKENS.bit_length()):  # each step doubles the way up
            above = above[above]
        require((above < 0).all(), "a tree loops")
        return cls.of(texts, [Analysis(list(strings), offsets, **own)])


@dataclass(frozen=True)
class StoredAnalyzer:
    """An `Analyzer` for texts that are all in its stores."""

    stores: Sequence[Store]

    def analyze(self, texts: Sequence[str], *, parse: bool) -> Analysis:
        sources, places, left = [], [], list(range(len(texts)))
        for store in self.stores:
            held = [place for place in left if texts[place] in store.numbers]
            if held or not texts:
                numbers = np.array([store.numbers[texts[place]] for place in held], np.int64)
                sources.append((store.analysis, numbers))
                places += held
                left = [place for place in left if texts[place] not in store.numbers]
        assert not left
        return _gathered(sources, np.array(places, np.int64).argsort())
