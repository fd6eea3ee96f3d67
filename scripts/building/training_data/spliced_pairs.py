"""Sentences made from an article's own words, as a summariser makes them. They are model-labelled.

One that is copied or shortened follows from the article. One that is spliced from two statements
does not, though the article has all its words. Where the making leaves the label open, as when
words are cut from the middle of a sentence, the teacher decides.
"""

import random
import re
from collections.abc import Callable, Sequence

from pairlens import AnalysedText
from pairlens._lexicon.cues import STOP_WORDS
from pairlens._lexicon.operators import (
    BELIEF,
    CONDITION,
    DENIAL,
    NEGATION,
    POSSIBILITY,
    WORD_KINDS,
)
from scripts.building.training_data import teacher
from scripts.building.training_data.made_pairs import analysed
from scripts.building.training_data.rewriting import children, edited, phrase, pick
from scripts.corpora.datasets import json_pairs, json_rows

Row = tuple[str, str, str]  # a, b, and the label
Document = Sequence[str]  # sentences
#: Makes a claim from a sentence and another of its document, or gives None.
Maker = Callable[[AnalysedText, AnalysedText, random.Random], str | None]
#: For each way of making a claim: its label, or None for the teacher's; and the number to make.
Makers = dict[Maker, tuple[str | None, int]]

_DOCUMENT_SENTENCES = 10
_OPERATORS = NEGATION | DENIAL | CONDITION | BELIEF | POSSIBILITY
_SUBJECTS = ("nsubj", "nsubj:pass")
_OPTIONAL = ("amod", "advmod", "obl", "nmod", "advcl", "acl", "acl:relcl", "appos", "parataxis")
_PERSONS = ("he", "she", "they", "it")


def _fits(sentence: str) -> bool:
    return 8 <= len(sentence.split()) <= 45 and sentence[0].isupper() and sentence.endswith(".")


def news(split: str) -> list[list[tuple[str, str]]]:
    """Runs of sentences from OneStopEnglish, each with a simpler wording. A fifth is "dev"."""
    pairs = [pair for pair in json_pairs("onestop", "train").X if _fits(pair[0])]
    cut = len(pairs) * 4 // 5
    pairs = pairs[:cut] if split == "train" else pairs[cut:]
    size = _DOCUMENT_SENTENCES
    return [pairs[first : first + size] for first in range(0, len(pairs) - size, size)]


def documents() -> list[Document]:
    """News, and sentences of one Wikipedia article each."""
    articles = [
        list(filter(_fits, re.split(r"(?<=[a-z0-9)]{2}\.) (?=[A-Z])", row["sentence1"])))
        for row in json_rows("fool-me-twice", "dev")
    ]
    stories = [[sentence for sentence, _ in story] for story in news("train")]
    return 3 * stories + [article for article in articles if len(article) > 3]


def _sentence(words: str | None) -> str | None:
    """With the commas and spaces that cutting left behind tidied away."""
    words = re.sub(r"\s+(?=[ ,.;])|,(?:\s*,)+|\(\s*\)", "", words or "").strip(" ,;:.-")
    return f"{words[0].upper()}{words[1:]}." if len(words.split()) >= 4 else None


def _has_operator(text: AnalysedText, first: int, last: int) -> bool:
    """Whether leaving out these characters would drop a denial, a condition or the like."""
    inside = (w for w, span in zip(text.lemmas, text.spans, strict=True) if first <= span[0] < last)
    return any(WORD_KINDS.get(word, 0) & _OPERATORS for word in inside)


def _clauses(text: AnalysedText) -> list[tuple[int, int]]:
    """Each subject that comes before its predicate, with that predicate."""
    return [
        (subject, head)
        for subject, head in enumerate(text.heads)
        if text.relations[subject] in _SUBJECTS and subject < head
    ]


def _said_of(text: AnalysedText, subject: int, head: int) -> str:
    """What follows a subject in its clause."""
    return text.text[phrase(text, subject)[1] : phrase(text, head, ("punct", "conj", "cc"))[1]]


def _content(text: AnalysedText, span: tuple[int, int]) -> set[str]:
    words = zip(text.lemmas, text.spans, strict=True)
    return {word for word, own in words if span[0] <= own[0] < span[1]} - STOP_WORDS


def shortened(text: AnalysedText, _: AnalysedText, draw: random.Random) -> str | None:
    """Without up to three optional phrases."""
    spans = [
        phrase(text, word, without=())
        for word, relation in enumerate(text.relations)
        if relation in _OPTIONAL or (relation == "conj" and "or" not in text.lemmas)
    ]
    spans = [span for span in spans if not _has_operator(text, *span)]
    if _has_operator(text, 0, len(text.text)):  # only what lies outside its reach may go
        spans = [span for span in spans if not _has_operator(text, 0, span[0])]
    chosen = draw.sample(spans, min(len(spans), draw.randint(1, 3)))
    return _sentence(edited(text, *((span, "") for span in chosen))) if chosen else None


def one_clause(text: AnalysedText, _: AnalysedText, draw: random.Random) -> str | None:
    """A clause alone, if nothing before it keeps it from being asserted."""
    return pick(
        draw,
        [
            _sentence(text.text[slice(*phrase(text, subject))] + _said_of(text, subject, head))
            for subject, head in _clauses(text)
            if text.lemmas[subject] not in ("who", "which", "that")
            and not _has_operator(text, 0, phrase(text, subject)[0])
            and "if" not in text.lemmas
        ],
    )


def shared_subject(text: AnalysedText, _: AnalysedText, draw: random.Random) -> str | None:
    """A subject with the second of its two predicates, or with its relative clause."""
    choices = []
    for subject, head in _clauses(text):
        start, end = phrase(text, subject, ("punct", "acl:relcl", "appos"))
        if text.heads[head] >= 0 or _has_operator(text, 0, len(text.text)):
            continue
        for other in children(text, head, "conj"):
            if text.tags[other] == "VERB" and not children(text, other, *_SUBJECTS):
                choices.append(f"{text.text[start:end]} {text.text[slice(*phrase(text, other))]}")
        for clause in children(text, subject, "acl:relcl"):
            for pronoun in children(text, clause, *_SUBJECTS):
                if text.lemmas[pronoun] in ("who", "which"):
                    choices.append(text.text[start:end] + _said_of(text, pronoun, clause))
    return _sentence(pick(draw, choices))


def joined(text: AnalysedText, other: AnalysedText, draw: random.Random) -> str | None:
    """Two clauses that are each true, with "and" between them."""
    first, second = one_clause(text, other, draw), one_clause(other, text, draw)
    if not first or not second or len(first + second) > 220:
        return None
    return f"{first[:-1]} and {second[0].lower()}{second[1:]}"


def _resubjected(
    text: AnalysedText, other: AnalysedText, draw: random.Random, *, for_pronoun: bool
) -> str | None:
    choices = [
        text.text[slice(*phrase(text, subject))] + _said_of(other, own, head)
        for subject, _ in _clauses(text)
        for own, head in _clauses(other)
        if text.tags[subject] in (("PROPN",) if for_pronoun else ("PROPN", "NOUN"))
        and (other.lemmas[own] in _PERSONS[:2] if for_pronoun else other.tags[own] != "PRON")
        and not _content(text, phrase(text, subject)) & _content(other, phrase(other, own))
    ]
    return _sentence(pick(draw, choices))


def pronoun_named(text: AnalysedText, other: AnalysedText, draw: random.Random) -> str | None:
    """The name from one sentence for the "he" or "she" of the next, which it mostly stands for."""
    return _resubjected(text, other, draw, for_pronoun=True)


def other_subject(text: AnalysedText, other: AnalysedText, draw: random.Random) -> str | None:
    """The subject of one sentence with what is said of another's."""
    return _resubjected(text, other, draw, for_pronoun=False)


def crossed_clauses(text: AnalysedText, _: AnalysedText, draw: random.Random) -> str | None:
    """The same within one sentence."""
    return _resubjected(text, text, draw, for_pronoun=False)


def pivoted(text: AnalysedText, other: AnalysedText, draw: random.Random) -> str | None:
    """The start of one sentence and the end of another, joined at a word that both have."""
    choices = [
        text.text[: text.spans[i][1]] + other.text[other.spans[k][1] :]
        for i in range(2, min(len(text.tokens), 18))
        for k in range(max(1, len(other.tokens) - 16), len(other.tokens) - 2)
        if text.tokens[i].lower() == other.tokens[k].lower()
        and text.tags[i] not in ("PUNCT", "CCONJ")
        and text.lemmas[i + 1 : i + 2] != other.lemmas[k + 1 : k + 2]
        and text.lemmas[i - 1] != other.lemmas[k - 1]
    ]
    return _sentence(pick(draw, choices))


def other_phrase(text: AnalysedText, other: AnalysedText, draw: random.Random) -> str | None:
    """A name, a number or a noun phrase is replaced by one from elsewhere in the article."""
    source = draw.choice([other, other, text])
    roles = ("obj", "obl", "nmod", "nummod", *_SUBJECTS)
    places = [
        (i, k)
        for i, tag in enumerate(text.tags)
        for k in range(len(source.tags))
        if tag == source.tags[k]
        and tag in ("NOUN", "PROPN", "NUM")
        and text.relations[i] in roles
        and source.relations[k] in roles
    ]
    if not places:
        return None
    i, k = draw.choice(places)
    old, new = phrase(text, i), phrase(source, k)
    if _content(text, old) & _content(source, new) or max(old[1] - old[0], new[1] - new[0]) > 50:
        return None
    return _sentence(edited(text, (old, source.text[slice(*new)])))


def cut(text: AnalysedText, _: AnalysedText, draw: random.Random) -> str | None:
    """The middle of a sentence is left out, from after a noun to before a verb or preposition."""
    choices = [
        f"{text.text[: text.spans[i][1]]} {text.text[text.spans[k][0] :]}"
        for i, tag in enumerate(text.tags[:14])
        for k in range(i + 3, len(text.tags) - 3)
        if tag in ("NOUN", "PROPN", "VERB")
        and text.tags[i + 1] not in ("NOUN", "PROPN")
        and text.tags[k] in ("ADP", "AUX", "VERB")
        and text.tags[k - 1] not in ("AUX", "PART")
        and (text.heads.index(-1) <= i) == (text.tags[k] == "ADP")
    ]
    return _sentence(pick(draw, choices))


MAKERS: Makers = {
    shortened: ("entailment", 2600),
    one_clause: ("entailment", 1400),
    shared_subject: ("entailment", 500),
    joined: ("entailment", 300),
    pronoun_named: ("entailment", 300),
    other_subject: ("neutral", 1400),
    crossed_clauses: ("neutral", 900),
    pivoted: ("neutral", 1800),
    other_phrase: ("neutral", 1200),
    cut: (None, 1600),
}
_SURE = 0.9  # the teacher's probability from which a claim follows


def _careless(text: str) -> str:
    """As some systems write: in lower case but for the first letter."""
    return text[0] + text[1:].lower()


def spliced_pairs(
    articles: Sequence[Document], draw: random.Random, makers: Makers = MAKERS
) -> list[Row]:
    """Each has a whole article as a."""
    rows: list[Row] = []
    for make, (label, count) in makers.items():
        made: dict[str, tuple[Document, str]] = {}
        for _ in range(30 * count):
            article = draw.choice(articles)
            first, second = draw.sample(range(len(article)), 2)
            if make is pronoun_named:
                second = (first + 1) % len(article)
            if claim := make(analysed(article[first]), analysed(article[second]), draw):
                made[claim] = article, article[first]
            if len(made) >= count:
                break
        labels = [label] * len(made)
        if label is None:
            found = teacher.probabilities([(source, claim) for claim, (_, source) in made.items()])
            labels = ["entailment" if own >= _SURE else "neutral" for own in found[:, 1]]
        for (claim, (article, _)), own in zip(made.items(), labels, strict=True):
            a, b = " ".join(article), claim
            if draw.random() < 0.25:
                a, b = " ".join(map(_careless, article)), _careless(claim)
            rows.append((a, b, str(own)))
    return rows


def reworded_pairs(split: str, draw: random.Random) -> list[Row]:
    """A story and a sentence of it as teachers reworded it, which is taken to follow."""
    return [
        (" ".join(sentence for sentence, _ in story), simpler, "entailment")
        for story in news(split)
        for _, simpler in draw.sample(story, 3)
    ]
