"""The training pairs of `entailment`."""

import random
from collections.abc import Iterator

import numpy as np

from pairlens._lexicon.wordnet import NOUN, load_dictionary
from scripts.building.training_data import made_pairs, rewriting
from scripts.building.training_data.edited_pairs import hypernyms, sentences
from scripts.building.training_data.embedded_pairs import embedded_pairs
from scripts.building.training_data.sibling_pairs import sibling_pairs
from scripts.building.training_data.spliced_pairs import documents, reworded_pairs, spliced_pairs
from scripts.corpora.datasets import Labelled, benchmark, json_pairs, json_rows

_TURNING = {
    "no",
    "not",
    "never",
    "without",
    "all",
    "every",
    "each",
    "any",
    "only",
    "if",
    "few",
    "?",
}


def _generalised(sentence: str, draw: random.Random) -> Iterator[tuple[str | None, str | None]]:
    """Pairs that differ in how general one noun is, of which the first entails the second."""
    text = made_pairs.analysed(sentence)
    for noun in rewriting.children(text, text.heads.index(-1), "nsubj", "obj"):
        lemma, articles = text.lemmas[noun], rewriting.children(text, noun, "det")
        is_plain = text.tags[noun] == "NOUN" and _TURNING.isdisjoint(text.lemmas)
        if not (is_plain and lemma in load_dictionary().lemmas and hypernyms(lemma, NOUN)):
            continue
        word = draw.choice(hypernyms(lemma, NOUN)).replace("_", " ")
        broader = text.spans[noun], rewriting.inflected(word, text.tokens[noun], lemma)
        yield sentence, rewriting.edited(text, broader)
        # After these, it is the more general noun that makes the stronger claim.
        quantifier = draw.choice(["no", "no", "every" if text.tokens[noun] == lemma else "all"])
        for article in articles[:1]:
            turned = text.spans[article], quantifier
            yield rewriting.edited(text, turned, broader), rewriting.edited(text, turned)


def _monotonicity(draw: random.Random) -> Iterator[tuple[str, str, str]]:
    short = [own for own in sentences() if len(own.split()) <= 8 and own.endswith(".")]
    for sentence in draw.sample(short, 3500):
        for stronger, weaker in _generalised(sentence, draw):
            if stronger and weaker and stronger != weaker:
                yield from ((stronger, weaker, "entailment"), (weaker, stronger, "neutral"))


def training_pairs() -> dict[str, Labelled]:
    """By source. Only MED's crowd-sourced rows are free to use."""
    names = ("mnli", "wiki-nli", "snli-counterfactual", "contractnli", "med")
    parts = {name: json_pairs(name, "train") for name in names}
    parts["fool-me-twice"] = json_pairs("fool-me-twice", "dev")
    is_free = [row["genre"].startswith("crowd") for row in json_rows("med", "train")]
    parts |= {"med": parts["med"].take(is_free), "snli": benchmark("snli", "train")}
    captions = sorted({a for a, _ in parts["snli"].X})
    made = {
        "ruled": [*made_pairs.for_entailment(parts["snli"]), *_monotonicity(random.Random(0))],
        "embedded": embedded_pairs(random.Random(0)),
        "siblings": sibling_pairs(captions, random.Random(0)),
        "spliced": spliced_pairs(documents(), random.Random(0)),
        "reworded": reworded_pairs("train", random.Random(0)),
    }
    for name, rows in made.items():
        parts[name] = Labelled([row[:2] for row in rows], np.array([row[2] for row in rows]))
    return {name: Labelled(X, y.astype(str)) for name, (X, y) in parts.items()}
