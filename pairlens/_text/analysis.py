"""The columns that every analyzer fills."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from pairlens._lexicon.common_words import load_common_words
from pairlens._lexicon.word_types import word_types
from pairlens._lexicon.wordnet import ADJECTIVE, ADVERB, NOUN, VERB
from pairlens._runtime.arrays import offsets_of


class Tag(IntEnum):
    """The universal parts of speech."""

    ADJ, ADP, ADV, AUX, CCONJ, DET, INTJ, NOUN, NUM = range(9)
    PART, PRON, PROPN, PUNCT, SCONJ, SYM, VERB, X = range(9, 17)


WORDNET_PARTS = {
    Tag.NOUN: NOUN,
    Tag.PROPN: NOUN,
    Tag.VERB: VERB,
    Tag.ADJ: ADJECTIVE,
    Tag.ADV: ADVERB,
}

# The universal relations, and the six subtypes that tell roles apart.
RELATIONS = tuple(
    """
    dep root punct nsubj nsubj:pass obj iobj obl obl:agent nmod nmod:poss amod nummod advmod det
    case mark aux aux:pass cop cc conj compound compound:prt flat fixed appos acl acl:relcl advcl
    ccomp xcomp csubj expl parataxis discourse vocative list goeswith reparandum orphan dislocated
    """.split()  # noqa: SIM905
)
_RELATION_NUMBERS = {name: number for number, name in enumerate(RELATIONS)}


def relation_number(name: str) -> int:
    """The place in `RELATIONS` of a relation, else of its main type, else of "dep"."""
    return _RELATION_NUMBERS.get(name, _RELATION_NUMBERS.get(name.partition(":")[0], 0))


@dataclass(frozen=True)
class Analysis:
    """The tokens of many texts, as flat columns. Text `i` has `offsets[i]:offsets[i + 1]`."""

    strings: list[str]  # the distinct forms and lemmas, in lower case
    offsets: np.ndarray
    start: np.ndarray  # characters into the token's text
    end: np.ndarray
    sentence_start: np.ndarray  # bool
    form: np.ndarray  # into strings
    lemma: np.ndarray  # into strings
    tag: np.ndarray  # a Tag
    head: np.ndarray  # tokens into the text; -1 for a sentence's root, and when not parsed
    relation: np.ndarray  # into RELATIONS

    @cached_property
    def common_rows(self) -> np.ndarray:
        """The row of each of `strings` in the table of common words."""
        return load_common_words().find(self.strings)

    @cached_property
    def types(self) -> np.ndarray:
        """The `word_types` of `strings`."""
        return word_types(self.strings, self.common_rows)


class Analyzer(Protocol):
    """Turns texts into columns: one text in, one analysis out, whatever the other texts are."""

    def analyze(self, texts: Sequence[str], *, parse: bool) -> Analysis:
        """Analyse texts that `clean` returned. Trees are needed only if `parse` is true."""


def number_strings(strings: Sequence[str], numbers: dict[str, int]) -> np.ndarray:
    """The number of each string in `numbers`, to which the new ones are added."""
    return np.array([numbers.setdefault(string, len(numbers)) for string in strings], np.int32)


class Token(NamedTuple):
    """One token from an analyzer that works with objects. The fields are those of `Analysis`."""

    start: int
    end: int
    sentence_start: bool
    form: str
    lemma: str
    tag: str
    head: int
    relation: str


def analysis_of(texts: Sequence[Sequence[Token]]) -> Analysis:
    """The columns of each text's tokens."""
    tokens = [token for text in texts for token in text]
    numbers: dict[str, int] = {}
    form = number_strings([token.form.lower() for token in tokens], numbers)
    lemma = number_strings([token.lemma.lower() for token in tokens], numbers)
    return Analysis(
        strings=list(numbers),
        offsets=offsets_of(list(map(len, texts))),
        start=np.array([token.start for token in tokens], np.int64),
        end=np.array([token.end for token in tokens], np.int64),
        sentence_start=np.array([token.sentence_start for token in tokens], bool),
        form=form,
        lemma=lemma,
        tag=np.array([Tag.__members__.get(token.tag, Tag.X) for token in tokens], np.int8),
        head=np.array([token.head for token in tokens], np.int64),
        relation=np.array([relation_number(token.relation) for token in tokens], np.int8),
    )
