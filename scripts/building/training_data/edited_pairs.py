"""Near copies of real sentences, labelled as the same or as changed.

People made some of them. In the others, a rule replaced a word or left a phrase out.
"""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.fuzz import token_sort_ratio

from pairlens import AnalysedText
from pairlens._lexicon.cues import STOP_WORDS
from pairlens._lexicon.frequency import load_frequencies
from pairlens._lexicon.vectors import UNIT, default_vectors
from pairlens._lexicon.wordnet import VERB, base_form, commonness, load_dictionary
from pairlens._text.analysis import WORDNET_PARTS, Tag
from scripts.building.training_data import rewriting
from scripts.building.training_data.made_pairs import other_sentences, rewritten
from scripts.corpora.datasets import (
    Labelled,
    benchmark,
    free_stsb,
    json_pairs,
    json_rows,
    paws,
    plain,
    sentences_of,
)

Pair = tuple[str, str]
Kin = Callable[[str, int], list[str]]  # from a lemma and its part of speech
_OPTIONAL = "amod advmod obl nmod advcl compound acl acl:relcl conj parataxis discourse appos"


class Edit(NamedTuple):
    a: str
    b: str
    is_change: bool  # of meaning


@cache
def sentences() -> list[str]:
    """Short sentences of many kinds: requests, questions, web text, prose and contracts."""
    draw, (web, contracts) = random.Random(0), other_sentences()
    clauses = [part for text in contracts for part in re.split(r"(?<=[a-z]\.) (?=[A-Z])", text)]
    pools = [
        ([row["text"] for row in json_rows("banking77", "train")], 4000),
        ([row["text"] for row in json_rows("clinc150", "train")], 6000),
        ([b for _, b in json_pairs("mnli", "train").X], 12000),
        ([b for _, b in benchmark("snli", "train").X], 2500),
        ([b for _, b in json_pairs("mqr", "dev").X], 1500),
        ([b for _, b in json_pairs("onestop", "train").X], 800),
        ([a for a, _ in json_pairs("disfl-qa", "train").X], 1200),
        (web, 3500),
        (clauses, 1000),
    ]
    held_out, chosen = sentences_of("stsb", "dev", "test"), []
    for pool, count in pools:
        short = sorted({t for t in pool if 4 <= len(t.split()) <= 18 and plain(t) not in held_out})
        chosen += draw.sample(short, min(count, len(short)))
    return chosen


def senses(lemma: str, part: int) -> list[int]:
    wordnet, lemmas, _ = load_dictionary()
    first, last = wordnet.senses.offsets[4 * lemmas[lemma] + part :][:2]
    return wordnet.senses.values[first:last].tolist()


def _is_common(lemma: str, part: int) -> bool:
    """As a word, in this part of speech; or as a phrase that WordNet's taggers met."""
    words, shares = lemma.split("_"), load_frequencies()
    is_known = all(word.isalpha() and shares.get(word, 0) > 2e-6 for word in words)
    usual = max(commonness(lemma, other) for other in range(4))
    return is_known and commonness(lemma, part) > max(len(words) - 1, usual // 5)


@cache
def _members() -> tuple[dict[int, list[str]], dict[int, list[int]]]:
    """The common lemmas that have each sense among their first three; and each sense's children."""
    names, children = defaultdict(list), defaultdict(list)
    for lemma in load_dictionary().lemmas:
        for part in range(4):
            for sense in senses(lemma, part)[:3]:
                names[sense] += [lemma] * _is_common(lemma, part)
    for sense in names:
        for parent in _parents(sense):
            children[parent].append(sense)
    return names, children


def _parents(sense: int) -> list[int]:
    wordnet = load_dictionary().wordnet
    own = slice(*wordnet.ancestors.offsets[sense : sense + 2])
    return wordnet.ancestors.values[own][wordnet.distances[own] == 1].tolist()


def _named(found: Sequence[int]) -> list[str]:
    return [name for sense in found for name in _members()[0].get(sense, ())]


def synonyms(lemma: str, part: int) -> list[str]:
    """Those whose commonest sense is its own commonest."""
    first = senses(lemma, part)[:1]
    return [name for name in _named(first) if senses(name, part)[:1] == first]


def relatives(lemma: str, part: int) -> list[str]:
    """More general, more specific and similar words."""
    similar = load_dictionary().wordnet.similar
    return [
        name
        for sense in senses(lemma, part)[:2]
        for name in _named(_parents(sense)) * 2
        + _named(_members()[1].get(sense, ()))[:4]
        + _named(similar.values[slice(*similar.offsets[sense : sense + 2])].tolist())
    ]


def hypernyms(lemma: str, part: int) -> list[str]:
    """One or two steps above its commonest sense."""
    parents = [parent for sense in senses(lemma, part)[:1] for parent in _parents(sense)]
    return _named(parents + [above for parent in parents for above in _parents(parent)])


def sisters(lemma: str, part: int) -> list[str]:
    parents = [parent for sense in senses(lemma, part)[:1] for parent in _parents(sense)]
    return _named([child for parent in parents for child in _members()[1][parent]])


@cache
def _vectors(part: int) -> tuple[list[str], np.ndarray]:
    lemmas = load_dictionary().lemmas
    words = [w for w in lemmas if w.isalpha() and len(w) > 2 and _is_common(w, part)]
    words = [word for word in words if word not in STOP_WORDS and base_form(word, part) == word]
    return words, default_vectors().embed(words).directions / np.float32(UNIT)


@cache
def near_vectors(lemma: str, part: int) -> list[str]:
    """Words that are used as it is, though they share no sense with it."""
    words, table = _vectors(part)
    order = np.argsort(-table @ default_vectors().embed([lemma]).directions[0], kind="stable")
    own = set(senses(lemma, part))
    return [words[i] for i in order[:10] if own.isdisjoint(senses(words[i], part))]


def any_word(lemma: str, part: int) -> list[str]:
    return _vectors(part)[0]


def replacing(kin: Kin) -> rewriting.Rule:
    """The rule that puts one of its kin in a content word's place."""

    def rule(text: AnalysedText, draw: random.Random) -> str | None:
        known = load_dictionary().lemmas
        places = [
            i
            for i, (lemma, tag) in enumerate(zip(text.lemmas, text.tags, strict=True))
            if tag in ("NOUN", "VERB", "ADJ", "ADV") and lemma in known and lemma not in STOP_WORDS
        ]
        for i in draw.sample(places, len(places)):
            lemma, part = text.lemmas[i], WORDNET_PARTS[Tag[text.tags[i]]]
            if others := [word for word in kin(lemma, part) if word != lemma]:
                words = draw.choice(others).split("_")
                head = 0 if part == VERB else -1
                words[head] = rewriting.inflected(words[head], text.tokens[i], lemma)
                return rewriting.edited(text, (text.spans[i], " ".join(words)))
        return None

    return rule


def shortened(text: AnalysedText, draw: random.Random) -> str | None:
    """Without one modifier, with all that hangs on it."""
    heads = [i for i, relation in enumerate(text.relations) if relation in _OPTIONAL.split()]
    if not heads:
        return None
    start, end = rewriting.phrase(text, draw.choice(heads), without=())
    rest = (
        " ".join((text.text[:start] + text.text[end:]).split())
        .replace(" .", ".")
        .replace(" ?", "?")
    )
    return rest if 2 * len(rest) > len(text.text) else None


def _near(pairs: Iterable[Pair], least: int = 62) -> list[Pair]:
    """The near copies among some pairs."""
    fit = [(a, b) for a, b in pairs if len(a + b) < 500 and a != b]
    return [(a, b) for a, b in fit if token_sort_ratio(a.lower(), b.lower()) >= least]


def _by_label(data: Labelled, changes: Mapping[Any, bool]) -> list[Edit]:
    """The near copies whose label is listed, with whether that label means a change."""
    return [
        Edit(*pair, is_change)
        for label, is_change in changes.items()
        for pair in _near(data.take(data.y == label).X)
    ]


def edits_by_people() -> dict[str, list[Edit]]:
    """By source. Their labels come from what the editors meant, or from people who judged them."""
    premises = json_pairs("wiki-nli", "train")
    is_edit = [row["source"] == "edit_premise" for row in json_rows("wiki-nli", "train")]
    wiki = _by_label(
        premises.take(is_edit), {"entailment": False, "neutral": True, "contradiction": True}
    )
    X, scores = free_stsb()
    grades = np.where(scores >= 4.6, "same", np.where(scores <= 3, "changed", ""))
    return {
        "iterater": _by_label(
            json_pairs("iterater", "train"), {"fluency": False, "meaning-changed": True}
        ),
        # What follows from a sentence and is much shorter has left something out.
        "wiki-nli": [own for own in wiki if own.is_change or len(own.b) > 0.95 * len(own.a)],
        "paws": _by_label(paws("train"), {1: False, 0: True}),
        "stsb": _by_label(Labelled(X, grades), {"same": False, "changed": True}),
        "mqr": [Edit(*pair, False) for pair in _near(json_pairs("mqr", "dev").X)],
        "onestop": [Edit(*pair, False) for pair in _near(json_pairs("onestop", "train").X, 75)],
    }


def edits_of_one_word() -> dict[str, list[Edit]]:
    """By the rule that made them, which also gives their label."""
    draw, copies = random.Random(0), [(text, text) for text in sentences()]
    counts = {synonyms: 3000, near_vectors: 2500, relatives: 1000, sisters: 1500, any_word: 600}
    rules = {kin.__name__: (replacing(kin), count) for kin, count in counts.items()}
    rules |= {"shortened": (shortened, 1500), "antonym": (rewriting.antonym, 500)}
    return {
        name: [Edit(a, b, name != "synonyms") for a, b, _ in rewritten(rule, copies, count, draw)]
        for name, (rule, count) in rules.items()
    }
