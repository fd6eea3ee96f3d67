"""Find the operators that each word lies under: a denial, a condition, a report and the like.

An operator reaches from its word to the end of its clause. These rules need no parser, whose
mistakes in long sentences would cost more than the rules' own.
"""

from itertools import repeat
from typing import NamedTuple

import numpy as np

from pairlens._lexicon.operators import (
    ALTERNATIVE,
    BELIEF,
    CONDITION,
    CONTRAST,
    DENIAL,
    FALSITY,
    NEGATION,
    POSSIBILITY,
    PRONOUN,
    REPORT,
    TRUTH,
    WORD_KINDS,
)
from pairlens._runtime.compiling import kernel, step
from pairlens._text.analysis import Analysis, Tag
from pairlens.features._words import Words

_FORWARD = NEGATION | DENIAL | BELIEF | REPORT | POSSIBILITY
_ENDED_BY_COMMA = NEGATION | POSSIBILITY
_TRAILING = 4  # tokens from the end of its sentence, within which an operator reaches backward
_ALTERNATIVE_REACH = 4  # tokens on either side of "or"
RETRACTION_TOKENS = 10  # at most, in a sentence such as "That is not true."


class Scopes(NamedTuple):
    """One row a word. The bits are those of `_lexicon.operators`."""

    sentence: np.ndarray  # numbered through all the texts
    kinds: np.ndarray  # of the word itself
    under: np.ndarray  # the operators that it lies under


@step
def _read_sentence(
    kinds: np.ndarray, tags: np.ndarray, commas: np.ndarray, under: np.ndarray, first: int, end: int
) -> int:
    """Fill `under` for one sentence's tokens. Returns the kinds of word that it has."""
    active = found = 0
    clause = first
    for token in range(first, end):
        own = kinds[token]
        if own & CONTRAST:
            active, clause = 0, token
        elif commas[token]:
            joins_clause = token + 1 < end and tags[token + 1] == Tag.CCONJ
            active = 0 if joins_clause else active & ~_ENDED_BY_COMMA
        under[token] |= active
        if own & TRUTH and active & NEGATION:  # "not true"
            own |= FALSITY
        found |= own
        if own & ALTERNATIVE:
            last = min(end, token + _ALTERNATIVE_REACH + 1)
            for near in range(max(first, token - _ALTERNATIVE_REACH), last):
                under[near] |= ALTERNATIVE
        if end - token <= _TRAILING:  # "..., he claimed", "... is false"
            backward = DENIAL if own & FALSITY else own & (BELIEF | REPORT)
            for before in range(clause, token):
                under[before] |= backward
        active |= own & _FORWARD
    for token in range(first, end):
        under[token] |= found & CONDITION
    return found


@step
def _denies_own_clause(kinds: np.ndarray, tags: np.ndarray, first: int, end: int) -> bool:
    """Whether a verb follows the denial: "She denied that it closed", unlike "She denied it"."""
    has_denial = False
    for token in range(first, end):
        if has_denial and (tags[token] == Tag.VERB or tags[token] == Tag.AUX):
            return True
        has_denial |= kinds[token] & (FALSITY | TRUTH) != 0
    return False


@kernel
def _operators(
    kinds: np.ndarray,
    tags: np.ndarray,
    commas: np.ndarray,
    sentences: np.ndarray,
    opens_text: np.ndarray,
) -> np.ndarray:
    """For each token. `sentences` has the first token of each, and then the number of tokens."""
    under = np.zeros(len(kinds), np.int64)
    for number in range(len(sentences) - 1):
        first, end = sentences[number], sentences[number + 1]
        found = _read_sentence(kinds, tags, commas, under, first, end)
        is_short = end - first <= RETRACTION_TOKENS
        is_retraction = found & FALSITY and found & PRONOUN and is_short and not opens_text[first]
        if is_retraction and not _denies_own_clause(kinds, tags, first, end):
            for token in range(sentences[number - 1], first):
                under[token] |= DENIAL
    return under


def read_scopes(analysis: Analysis, words: Words) -> Scopes:
    """The scopes of the analysis's `words`."""
    of_strings = np.fromiter(map(WORD_KINDS.get, analysis.strings, repeat(0)), np.int64)
    kinds = of_strings[analysis.form] | of_strings[analysis.lemma]
    kinds[analysis.tag == Tag.PROPN] = 0  # "May", "State"
    comma = analysis.strings.index(",") if "," in analysis.strings else -1
    opens_text = np.zeros(len(kinds) + 1, bool)
    opens_text[analysis.offsets] = True
    opens_sentence = opens_text | np.append(analysis.sentence_start, True)
    under = _operators(
        kinds, analysis.tag, analysis.form == comma, np.flatnonzero(opens_sentence), opens_text
    )
    return Scopes(np.cumsum(opens_sentence)[words.token], kinds[words.token], under[words.token])
