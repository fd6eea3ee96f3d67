"""A caption with one word replaced: by another of its kind, or by a synonym. Model-labelled.

A man with a violin is not a man with a flute. SNLI's writers seldom changed just one word, so a
model that learns from them alone takes such a near copy for an entailment.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

from pairlens import AnalysedText
from pairlens._lexicon.cues import STOP_WORDS
from pairlens._lexicon.wordnet import NOUN, load_dictionary
from scripts.building.training_data import rewriting, teacher
from scripts.building.training_data.edited_pairs import hypernyms, senses, sisters
from scripts.building.training_data.made_pairs import analysed

Row = tuple[str, str, str]  # a, b, and the label
_MOST_USES = 12  # of one word, so that "man" and "shirt" do not crowd out the rest
# Kinds whose members exclude each other, and which WordNet does not list as sister nouns.
_KINDS = [
    words.split()
    for words in (
        "red blue green yellow black white brown pink purple orange gray beige turquoise violet",
        "first second third fourth fifth sixth seventh eighth ninth tenth",
        "two three four five six seven eight nine ten eleven twelve",
        "wooden metal plastic glass stone brick concrete leather steel paper cotton marble",
        """American Chinese Japanese Indian Mexican French German Italian Russian Spanish Irish
        Korean Greek Brazilian Canadian Australian Egyptian Turkish Polish Swedish Thai Dutch""",
        """America China Japan India Mexico France Germany Italy Russia Spain Ireland Korea Greece
        Brazil Canada Australia Egypt Turkey Poland Sweden Thailand Peru Kenya Norway""",
    )
]


def _is_person(lemma: str) -> bool:
    """A doctor can be a skier too, so two kinds of person do not exclude each other."""
    wordnet, person = load_dictionary().wordnet, senses("person", NOUN)[0]
    sense = senses(lemma, NOUN)[0]
    return person in wordnet.ancestors.values[slice(*wordnet.ancestors.offsets[sense:][:2])]


def _siblings(text: AnalysedText, word: int) -> list[str]:
    token, lemma = text.tokens[word], text.lemmas[word]
    for kind in _KINDS:
        if token in kind:
            return kind
    is_noun = text.tags[word] == "NOUN" and lemma in load_dictionary().lemmas
    if not is_noun or lemma in STOP_WORDS or not senses(lemma, NOUN) or _is_person(lemma):
        return []
    own = set(senses(lemma, NOUN))
    return [
        rewriting.inflected(other, token, lemma)
        for other in sisters(lemma, NOUN)
        if other.isalpha()
        and own.isdisjoint(senses(other, NOUN))
        and other not in hypernyms(lemma, NOUN)
        and lemma not in hypernyms(other, NOUN)
    ]


def _replaced(captions: Sequence[str], draw: random.Random) -> Iterator[Row]:
    uses: Counter[str] = Counter()
    for caption in captions:
        text = analysed(caption)
        places = [i for i, lemma in enumerate(text.lemmas) if uses[lemma] < _MOST_USES]
        for word in draw.sample(places, len(places)):
            others = sorted(set(_siblings(text, word)) - set(text.tokens))
            if others and (new := rewriting.edited(text, (text.spans[word], draw.choice(others)))):
                uses[text.lemmas[word]] += 1
                first, second = draw.sample([caption, new], 2)
                yield first, second, "contradiction"
                break


def sibling_pairs(captions: Sequence[str], draw: random.Random) -> list[Row]:
    rows = list(_replaced(draw.sample(captions, 3000), draw))
    # WordNet's sisters can be near synonyms, as "town" and "city" are. The teacher sorts those out.
    entailed = teacher.probabilities([row[:2] for row in rows])[:, 1]
    rows = [row for row, probability in zip(rows, entailed, strict=True) if probability < 0.5]
    for rule, label, count in (
        (rewriting.synonyms, "entailment", 1300),
        (rewriting.antonym, "contradiction", 900),
    ):
        for caption in draw.sample(captions, count):
            if new := rule(analysed(caption), draw):
                rows.append((caption, new, label))
    return rows
