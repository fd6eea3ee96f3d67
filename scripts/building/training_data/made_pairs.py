"""Training pairs made and labelled by rule, for what STS-B and SNLI have too few of."""

import random
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from pairlens._text.analyzers import load_analyzer
from pairlens._text.cleaning import clean
from pairlens.features._custom import AnalysedText, analysed_text
from scripts.building.training_data import rewriting as rules
from scripts.corpora.datasets import Labelled, contract_paragraphs, treebank

Made = tuple[str, str, Any, str]  # a, b, the label, and the text that it was made from

# On the STS scale, 3 means that important information differs, and 2 "not equivalent".
CHANGES = {
    rules.negated: 1.8,
    rules.antonym: 2.0,
    rules.other_number: 2.6,
    rules.other_modal: 3.0,
    rules.swapped_roles: 1.9,
    rules.false_passive: 1.9,
    rules.swapped_words: 2.6,
}
MATCHES = {
    rules.synonyms: 4.7,
    rules.passive: 4.8,
    rules.reordered: 4.9,
    rules.respelt_number: 5.0,
    rules.typo: 4.8,
    rules.recased: 5.0,
}
ODD_TEXTS = (
    "?!",
    "...",
    "😀",
    "👍 👍",
    "的是不",
    "Привет, мир",
    "the",
    "of the",
    "not",
    "No.",
    "42",
)


@cache
def analysed(text: str) -> AnalysedText:
    return analysed_text(text, load_analyzer("builtin").analyze([clean(text)], parse=True), 0)


def other_sentences() -> tuple[list[str], list[str]]:
    """Sentences of the web, from UD English EWT's training split; and paragraphs of contracts."""
    web = [s.text for s in treebank("train") if 4 <= len(s.forms) <= 30]
    lines = contract_paragraphs()[::20]
    return web, [line for line in lines if 60 < len(line) < 1500 and re.search(r"[a-z]\.$", line)]


def rewritten(
    rule: rules.Rule, pairs: Sequence[tuple[str, str]], count: int, draw: random.Random
) -> Iterator[tuple[str, str, int]]:
    """Up to `count` of the pairs with their second text rewritten, and the number of each."""
    for number in draw.sample(range(len(pairs)), len(pairs)):
        a, b = pairs[number]
        if (new := rule(analysed(b), draw)) and new != b:
            yield a, new, number
            if (count := count - 1) == 0:
                return


def for_similarity(real: Labelled, seed: int = 0) -> list[Made]:
    """Minimal pairs, matches, and the plain cases: identical, unrelated and blank."""
    draw, made = random.Random(seed), []
    web, contracts = other_sentences()
    own = sorted({text for pair in real.X for text in pair})
    clauses = [text for text in contracts if len(text) < 260]
    texts = own + draw.sample(web, 4000) + clauses[:800]
    copies = [(text, text) for text in texts]
    close = [(pair, score) for pair, score in zip(*real, strict=True) if score >= 4]
    close += [((b, a), score) for (a, b), score in close]

    for rule, score in (CHANGES | MATCHES).items():
        made += [(a, b, score, a) for a, b, _ in rewritten(rule, copies, 130, draw)]
        # The same change on top of a real paraphrase.
        for a, b, number in rewritten(rule, [pair for pair, _ in close], 25, draw):
            made.append((a, b, close[number][1] * score / 5, min(close[number][0])))
    reworded = [(a, b) for a, b, _ in rewritten(rules.synonyms, copies, 1500, draw)]
    for rule in (rules.passive, rules.reordered):
        made += [(a, b, 4.6, a) for a, b, _ in rewritten(rule, reworded, 80, draw)]
    for (a, b), score in draw.sample(close, 250):
        if (x := rules.negated(analysed(a), draw)) and (y := rules.negated(analysed(b), draw)):
            made.append((x, y, score, min(a, b)))

    words = [word for text in draw.sample(texts, 40) for word in text.split()[1:2]]
    long = [" ".join(draw.sample(contracts, n)) for n in range(1, 11)]
    # Between equal texts, only length and the shares of negators, names and numbers vary.
    bits = (
        ["not"],
        ["7"],
        ["Paris"],
        ["1984", "Anna"],
        ["no", "12", "cars"],
        ["the", "dog"],
        ["Bo", "never"],
    )
    mixed = [" ".join(draw.choices(bit, k=round(2 ** draw.uniform(0, 8)))) for bit in bits * 12]
    same = [
        *draw.sample(texts, 160),
        *draw.sample(contracts, 30),
        *long,
        *words,
        *mixed,
        *ODD_TEXTS,
    ]
    made += [(text, text, 5.0, text) for text in same]
    made += [(text, "", 0.0, text) for text in [*same[::4], *long, *[""] * 5]]
    for pool in (web, contracts, ODD_TEXTS):
        made += [(a := draw.choice(pool), draw.choice(own), 0.0, a) for _ in range(25)]
    return [row for row in made if row[0] != row[1] or row[2] == 5 or not row[0]]


def for_entailment(real: Labelled, seed: int = 0) -> list[Made]:
    """Contradictions and entailments from captions, web text and contracts."""
    draw, made = random.Random(seed), []
    web, contracts = other_sentences()
    own = sorted({text for pair in real.X for text in pair})
    texts = (
        draw.sample(own, 5000)
        + draw.sample(web, 5000)
        + [t for t in contracts if len(t) < 260][:800]
    )
    copies = [(text, text) for text in texts]
    entailed = [pair for pair, label in zip(*real, strict=True) if label == "entailment"]
    for rule in (
        rules.negated,
        rules.antonym,
        rules.other_number,
        rules.swapped_roles,
        rules.other_colour,
    ):
        for a, b, _ in rewritten(rule, copies, 350, draw):
            made.append((*draw.sample([a, b], 2), "contradiction", a))
    for rule in MATCHES:
        made += [(a, b, "entailment", a) for a, b, _ in rewritten(rule, copies, 200, draw)]
    made += [
        (a, b, "contradiction", a) for a, b, _ in rewritten(rules.negated, entailed, 300, draw)
    ]
    for a, b, _ in rewritten(rules.negated, copies, 200, draw):
        made.append((b, rules.negated(analysed(a), draw), "entailment", a))
    # SNLI calls two unrelated captions a contradiction. Elsewhere, unrelated texts are neutral.
    for pool in (web, web, web, [text for text in contracts if len(text) < 400]):
        made += [(a, draw.choice(pool), "neutral", a) for a in draw.sample(pool, 300)]
    return made + [(text, text, "entailment", text) for text in draw.sample(texts, 200)]
