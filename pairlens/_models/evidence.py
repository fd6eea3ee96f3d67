"""Judge whether b follows from a long premise, one sentence of b at a time.

A model that sees a whole article finds the words of almost any claim somewhere in it. So each
sentence of b is a *claim*, and is judged against its *evidence*: the few sentences of a that bear
on it. b follows only if all its claims do.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pairlens._lexicon.operators import DENIAL
from pairlens._lexicon.vectors import word_cosine
from pairlens._meaning.flags import Span
from pairlens._pickling import Pickled, public
from pairlens._runtime.compiling import kernel, step
from pairlens._runtime.errors import InputError
from pairlens._text.cleaning import clean, source_spans
from pairlens.features._batch import PairBatch
from pairlens.features._extractor import Reader
from pairlens.features._pairs import Chunk, Pair, map_chunks
from pairlens.features._scopes import RETRACTION_TOKENS, Scopes
from pairlens.features._words import Words

MOST_SENTENCES = 3  # of one claim's evidence, apart from one that retracts it
_LEAST_GAIN = 0.08  # the share of a claim that a further sentence must add
_NEAR = 0.3  # the least cosine at which another word counts for a part of a word
_STOP_WORD, _BIGRAM = 0.15, 0.3  # weights, beside that of a content word
_SEVERITY = {"contradiction": 0, "entailment": 2}  # any other class lies between
# A blank line or a list marker ends a sentence even without a full stop. Other line breaks do not.
_BLOCK_END = re.compile(r"(?<=\n)(?=[ \t\r]*\n|[ \t]*(?:[-*•]|\d{1,3}[.)])\s)")


@public()
@dataclass(frozen=True)
class Evidence(Pickled):
    """One sentence of b, and the sentences of a that it was judged by.

    The spans are character offsets into the texts as they were given.
    """

    span: Span
    label: Any
    probability: float  # of that label
    a_spans: tuple[Span, ...]


class Claim(NamedTuple):
    """A sentence of b and its evidence. The spans are into the cleaned texts."""

    pair: Pair  # the evidence as one text, and the sentence
    span: Span
    a_spans: list[Span]


def entailment_column(classes: np.ndarray | None) -> int:
    """The place of the class "entailment", which a model needs to read by evidence."""
    names = [] if classes is None else [str(label).lower() for label in classes.tolist()]
    if "entailment" not in names:
        raise InputError("passages='evidence' needs a classifier with the class 'entailment'.")
    return names.index("entailment")


@step
def _match(words: Words, directions: np.ndarray, first: int, last: int, word: int) -> float:
    """How well one sentence of a, from the row `first` to `last`, covers a word of the claim."""
    best = 0.0
    for other in range(first, last):
        if words.lemma[other] == words.lemma[word] or words.form[other] == words.form[word]:
            goes_on = other + 1 < last and word + 1 < len(words.form)
            if goes_on and words.form[other + 1] == words.form[word + 1]:
                return 1 + _BIGRAM
            best = 1.0
        elif best < 1 and words.content[word] and words.content[other]:
            cosine = word_cosine(directions, words.form[other], words.form[word])
            best = max(best, cosine if cosine >= _NEAR else 0.0)
    return best


@kernel
def _choose(
    words: Words, directions: np.ndarray, sentences: np.ndarray, claim: int, claim_end: int
) -> np.ndarray:
    """Which sentences are the evidence. Each in turn is the one that covers most of what is left.

    Sentence i has the rows `sentences[i]:sentences[i + 1]` of `words`.
    """
    count, length = len(sentences) - 1, claim_end - claim
    matches, weights = np.zeros((count, length)), np.zeros(length)
    for j in range(length):
        word, holders = claim + j, 0
        for i in range(count):
            matches[i, j] = _match(words, directions, sentences[i], sentences[i + 1], word)
            if j == length - 1:  # the word after it is not the claim's, so it makes no bigram
                matches[i, j] = min(matches[i, j], 1.0)
            holders += matches[i, j] >= 1
        # A word that most sentences have, such as the article's subject, tells little.
        weights[j] = words.idf[word] * (1 - 0.5 * holders / count)
        if not words.content[word]:
            weights[j] *= _STOP_WORD

    chosen, covered = np.zeros(count, np.bool_), np.zeros(length)
    for turn in range(MOST_SENTENCES):
        best, most = 0, -1.0
        for i in range(count):
            gain = -1e-6 * (sentences[i + 1] - sentences[i])  # of two equals, the shorter
            for j in range(length):
                gain += weights[j] * max(matches[i, j] - covered[j], 0.0)
            if gain > most and not chosen[i]:
                best, most = i, gain
        if turn > 0 and most < _LEAST_GAIN * weights.sum():
            break
        chosen[best] = True
        for j in range(length):
            covered[j] = max(covered[j], matches[best, j])
    return chosen


def _sentences(batch: PairBatch, text: int, given: str) -> tuple[np.ndarray, list[Span]]:
    """The first row in `batch.words` of each sentence, and then the end; and their spans."""
    analysis, words = batch.analysis, batch.words
    first, last = analysis.offsets[text : text + 2]
    opens = analysis.sentence_start[first:last].copy()
    opens[0] = True
    if "\n" in given:
        ends = np.cumsum([len(clean(block)) for block in _BLOCK_END.split(given)])
        after = np.searchsorted(analysis.start[first:last], ends)
        opens[after[after < len(opens)]] = True
    tokens = np.append(first + np.flatnonzero(opens), last)
    rows = np.searchsorted(words.token, tokens)
    # A mark or the number of a list item is no sentence, and joins the one after it.
    is_kept = np.ones(len(tokens), bool)
    is_kept[1:-1] = (np.diff(rows)[:-1] > 0) & (rows[1:-1] < rows[-1])
    is_number = (np.diff(rows) == 1) & ~np.isnan(words.value[np.minimum(rows[:-1], rows[-1] - 1)])
    is_kept[1:-1] &= ~is_number[:-1]
    tokens, rows = tokens[is_kept], rows[is_kept]
    starts, ends = analysis.start[tokens[:-1]], analysis.end[tokens[1:] - 1]
    return rows, list(zip(starts.tolist(), ends.tolist(), strict=True))


def _with_retractions(chosen: np.ndarray, sentences: np.ndarray, scopes: Scopes) -> list[int]:
    """The chosen sentences, and any such as "That is false." that follows one."""
    numbers = set(np.flatnonzero(chosen).tolist())
    for number in sorted(numbers):
        following = sentences[number + 1 : number + 3]
        is_short = len(following) == 2 and following[1] - following[0] <= RETRACTION_TOKENS
        if is_short and scopes.under[following[0] - 1] & DENIAL:
            numbers.add(number + 1)
    return sorted(numbers)


def has_several_sentences(batch: PairBatch, pairs: Sequence[Pair]) -> np.ndarray:
    """For each of the batch's pairs, whether reading by evidence can differ from reading whole."""
    found = np.array(["\n" in a or "\n" in b for a, b in pairs])
    found[batch.filled] |= batch.sentence_counts.max(axis=1, initial=0) > 1
    return found & ~batch.is_blank


def claims_of(batch: PairBatch, row: int, pair: Pair) -> list[Claim]:
    """For one pair of the batch, of which neither text is blank."""
    numbers = batch.given[row]
    a, b = (batch.texts[number] for number in numbers)
    (sentences, a_spans), (bounds, b_spans) = map(_sentences, (batch, batch), numbers, pair)
    claims = []
    for place, span in enumerate(b_spans):
        chosen = _choose(batch.words, batch.vectors.directions, sentences, *bounds[place:][:2])
        spans = [a_spans[n] for n in _with_retractions(chosen, sentences, batch.scopes)]
        # A heading or a list item needs a full stop, or it would run into the next sentence.
        parts = [a[start:end] for start, end in spans]
        parts[:-1] = [part + "." * part[-1].isalnum() for part in parts[:-1]]
        claims.append(Claim((" ".join(parts), b[slice(*span)]), span, spans))
    return claims


def with_evidence_only(pairs: Sequence[Pair], reader: Reader, n_jobs: int | None) -> list[Pair]:
    """The pairs to learn from: each b whole, with only the evidence for its sentences as a."""

    def narrow(chunk: Chunk) -> list[Pair]:
        batch, rows = Reader.batch(reader, chunk), list(chunk.pairs)
        for row in np.flatnonzero(has_several_sentences(batch, rows)).tolist():
            evidence = dict.fromkeys(claim.pair[0] for claim in claims_of(batch, row, rows[row]))
            rows[row] = " ".join(evidence), rows[row][1]
        return rows

    return [pair for part in map_chunks(narrow, pairs, n_jobs, "Finding evidence") for pair in part]


def deciding_claim(outputs: np.ndarray, labels: np.ndarray, column: int) -> int:
    """The claim whose probabilities stand for all of b: the least supported one.

    A claim that is contradicted comes before one that merely does not follow. `column` is that of
    entailment in the claims' `outputs`.
    """
    ranks = np.array([_SEVERITY.get(str(label).lower(), 1) for label in labels.tolist()])
    return int(np.lexsort(np.array([outputs[:, column], ranks]))[0])


def as_evidence(claim: Claim, pair: Pair, label: Any, probability: float) -> Evidence:
    """With the spans moved from the cleaned texts to the `pair` as it was given."""
    a_spans = source_spans(pair[0], *np.transpose(claim.a_spans))
    (span,) = source_spans(pair[1], *np.transpose([claim.span]))
    return Evidence(span, label, probability, tuple(a_spans))
