"""Train the built-in tagger, parser and labeller on UD English EWT, and report their accuracy.

All three are averaged perceptrons. The parser learns from a dynamic oracle (Goldberg and Nivre
2013). It and the labeller see the mistakes that they will meet: the tags come from taggers that
were not trained on the sentence.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from pairlens._lexicon.frequency import load_frequencies
from pairlens._lexicon.tables import table_path
from pairlens._lexicon.wordnet import base_form, commonness
from pairlens._runtime.arrays import offsets_of
from pairlens._text import labeller, parser, tagger
from pairlens._text.analysis import Tag, relation_number
from pairlens._text.builtin import BuiltinAnalyzer, lemmatize
from pairlens._text.cleaning import clean
from pairlens._text.perceptron import (
    WORD,
    WordClasses,
    add_weights,
    best_class,
    spellings,
    weight_rows,
)
from pairlens._text.tokenizer import Tokens, code_points
from scripts.corpora.datasets import TreebankSentence, treebank

# Rows and classes.
TAGGER_SHAPE, PARSER_SHAPE, LABELLER_SHAPE = (2**17, 17), (2**20, 3), (2**16, 42)
MARGIN = 12  # the right class must win by this much, or the weights move
DROPOUT = 0.1  # the share of features that each update ignores


class Gold(NamedTuple):
    """A treebank as columns."""

    words: np.ndarray
    sentences: np.ndarray
    tags: np.ndarray
    heads: np.ndarray
    relations: np.ndarray


class Learner(NamedTuple):
    """Weights, and their changes times the clock, from which the average follows."""

    weights: np.ndarray
    timed: np.ndarray
    clock: np.ndarray


@njit
def drop_features(rows: np.ndarray) -> np.ndarray:
    return rows[np.random.random(len(rows)) >= DROPOUT]


@njit
def update(learner: Learner, rows: np.ndarray, scores: np.ndarray, right: int, rival: int) -> None:
    learner.clock[0] += 1
    if scores[right] < scores[rival] + MARGIN:
        for row in rows:
            for c, change in ((np.int64(right), 1), (rival, -1)):
                learner.weights[row, c] += change
                learner.timed[row, c] += change * learner.clock[0]


@njit
def learn_class(learner: Learner, features: np.ndarray, atoms: np.ndarray, right: int) -> int:
    """Learn from one decision, and return the class that was predicted."""
    rows, scores = np.zeros(len(features), np.int64), np.zeros(learner.weights.shape[1], np.int32)
    weight_rows(features, atoms, len(learner.weights), rows)
    rows = drop_features(rows)
    add_weights(learner.weights, rows, scores)
    guess, own = best_class(scores, 0, len(scores)), scores[right]
    scores[right] = -(10**9)
    rival = best_class(scores, 0, len(scores))
    scores[right] = own
    update(learner, rows, scores, right, rival)
    return guess


@njit
def learn_tags(learner: Learner, gold: Gold, first: int, last: int) -> None:
    atoms, tags = np.zeros(tagger.N_ATOMS, np.int64), np.zeros(last - first, np.int8)
    for i in range(last - first):
        tagger.describe(gold.words[first:last], tags, i, atoms)
        tags[i] = learn_class(learner, tagger.FEATURES, atoms, gold.tags[first + i])


@njit
def learn_relations(learner: Learner, gold: Gold, first: int, last: int) -> None:
    words, tags, heads = gold.words[first:last], gold.tags[first:last], gold.heads[first:last]
    atoms = np.zeros(labeller.N_ATOMS, np.int64)
    summaries = labeller.child_summaries(words, tags, heads)
    for i in np.flatnonzero(heads >= 0):
        labeller.describe(words, tags, heads, summaries, i, atoms)
        learn_class(learner, labeller.FEATURES, atoms, gold.relations[first + i])


@njit
def move_costs(heads: np.ndarray, stack: np.ndarray, b0: int) -> np.ndarray:
    """How many true arcs each move puts out of reach."""
    s0, s1 = stack[-1], stack[-2] if len(stack) > 1 else -2
    orphans = np.sum(heads[b0:] == s0)
    head = len(heads) if heads[s0] < 0 else heads[s0]
    costs = np.zeros(3, np.int64)
    costs[parser.SHIFT] = np.sum(stack[:-1] == heads[b0]) + np.sum(heads[stack] == b0)
    costs[parser.LEFT] = orphans + (head == s1 or head > b0)
    costs[parser.RIGHT] = orphans + (head >= b0) if len(stack) > 1 else len(heads) + 2
    return costs


@njit
def learn_heads(learner: Learner, gold: Gold, first: int, last: int) -> None:
    words, tags, heads = gold.words[first:last], gold.tags[first:last], gold.heads[first:last]
    atoms, rows = np.zeros(parser.N_ATOMS, np.int64), np.zeros(len(parser.FEATURES), np.int64)
    scores, tree = np.zeros(3, np.int32), np.zeros((len(heads) + 2, 8), np.int64)
    depth = b0 = np.int64(0)
    while b0 < len(heads):
        move = parser.SHIFT
        if depth > 0:
            parser.describe(words, tags, tree, depth, b0, atoms)
            weight_rows(parser.FEATURES, atoms, len(learner.weights), rows)
            kept = drop_features(rows)
            add_weights(learner.weights, kept, scores)
            costs = move_costs(heads, tree[:depth, parser.STACK], b0)
            right = np.argmax(np.where(costs == costs.min(), scores, -(10**9)))
            wrong = (costs > costs.min()) & (costs < len(heads) + 2)
            if wrong.any():
                update(learner, kept, scores, right, np.argmax(np.where(wrong, scores, -(10**9))))
            move = parser.best_move(scores, depth, False) if np.random.random() < 0.9 else right
        depth, b0 = parser.apply_move(move, tree, depth, b0)


@njit
def seed_kernels(seed: int) -> None:
    np.random.seed(seed)


def train(
    learn: Callable[..., None], shape: tuple[int, int], gold: Gold, chosen: np.ndarray, epochs: int
) -> np.ndarray:
    """Averaged weights, as int8, from the `chosen` sentences."""
    learner = Learner(np.zeros(shape, np.int32), np.zeros(shape, np.int64), np.ones(1, np.int64))
    random = np.random.default_rng(0)
    seed_kernels(0)
    for _ in range(epochs):
        for sentence in random.permutation(chosen):
            learn(learner, gold, gold.sentences[sentence], gold.sentences[sentence + 1])
    averaged = learner.weights - learner.timed / learner.clock[0]
    averaged[np.abs(averaged) < 0.75] = 0  # these do little but fill the file
    return np.clip(np.rint(averaged * 1.5), -127, 127).astype(np.int8)


def tokens_of(sentences: Sequence[Sequence[str]]) -> Tokens:
    """Sentences that are already tokenized."""
    forms = [clean(form) or "?" for sentence in sentences for form in sentence]
    bounds = offsets_of(list(map(len, forms)))
    sentence_offsets = offsets_of(list(map(len, sentences)))
    return Tokens(code_points("".join(forms)), bounds[:-1], bounds[1:], sentence_offsets)


def word_classes() -> WordClasses:
    """For each common word: its possible parts of speech, the likeliest, and whether by far."""
    words = [word for word in load_frequencies() if word.isalpha()]
    seen = np.array([[commonness(base_form(w, part), part) for part in range(4)] for w in words])
    by_far = seen.max(axis=1) >= 0.8 * seen.sum(axis=1)
    codes = (seen > 0) @ [1, 2, 4, 8] + 16 * seen.argmax(axis=1) + 64 * by_far
    nothing = WordClasses(np.zeros(1, np.int32), np.zeros(1, np.int8))
    hashes = spellings(tokens_of([words]), nothing)[:, WORD] & 0x7FFFFFFF
    keys, places = np.unique(hashes, return_index=True)
    return WordClasses(keys.astype(np.int32), codes[places].astype(np.int8))


def gold_of(sentences: Sequence[TreebankSentence], classes: WordClasses) -> Gold:
    tokens = tokens_of([sentence.forms for sentence in sentences])
    return Gold(
        spellings(tokens, classes),
        tokens.sentences,
        np.array([Tag[tag] for s in sentences for tag in s.tags], np.int8),
        np.array([head for s in sentences for head in s.heads]),
        np.array([relation_number(name) for s in sentences for name in s.relations], np.int8),
    )


def train_all() -> dict[str, np.ndarray]:
    """The analyzer's table."""
    original = list(treebank("train"))
    # Every fifth sentence comes again in lower case, for the people who type that way.
    source = np.r_[: len(original), : len(original) : 5]
    lowered = [s._replace(forms=[form.lower() for form in s.forms]) for s in original[::5]]
    classes = word_classes()
    gold = gold_of(original + lowered, classes)

    every, fold = np.arange(len(source)), source // 50 % 5
    guessed = gold.tags.copy()
    for held_out in range(5):
        weights = train(learn_tags, TAGGER_SHAPE, gold, every[fold != held_out], 5)
        tokens = np.repeat(fold == held_out, np.diff(gold.sentences))
        guessed[tokens] = tagger.tag(gold.words, gold.sentences, weights)[tokens]
    tagged = gold._replace(tags=guessed)
    return {
        "class_keys": classes.keys,
        "class_codes": classes.codes,
        "tagger": train(learn_tags, TAGGER_SHAPE, gold, every, 8),
        "parser": train(learn_heads, PARSER_SHAPE, tagged, every, 12),
        "labeller": train(learn_relations, LABELLER_SHAPE, tagged, every, 5),
    }


def accuracy(analyzer: BuiltinAnalyzer, split: str) -> dict[str, float]:
    """With gold tokens and predicted tags, over all tokens, punctuation included."""
    sentences = list(treebank(split))
    tags, heads, relations = analyzer.annotate(tokens_of([s.forms for s in sentences]), parse=True)
    gold = gold_of(sentences, WordClasses(np.zeros(1, np.int32), np.zeros(1, np.int8)))
    forms = [clean(form).lower() for s in sentences for form in s.forms]
    lemmas = np.array([clean(lemma).lower() for s in sentences for lemma in s.lemmas])
    return {
        "UPOS": np.mean(tags == gold.tags),
        "UAS": np.mean(heads == gold.heads),
        "LAS": np.mean((heads == gold.heads) & (relations == gold.relations)),
        "lemmas": np.mean(lemmas == list(map(lemmatize, forms, tags.tolist()))),
    }


if __name__ == "__main__":
    np.savez_compressed(table_path("analyzer"), **train_all())
    print("On the development split:", accuracy(BuiltinAnalyzer(), "dev"))
