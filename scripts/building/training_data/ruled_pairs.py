"""Near copies labelled by the rule that made them: asides, slips, names and conditions."""

import random
from collections import defaultdict
from functools import cache

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from pairlens import AnalysedText
from pairlens._lexicon.closed_classes import FILLER, NEGATION, PREPOSITION, PRONOUN, SENSES
from pairlens._lexicon.frequency import load_frequencies
from scripts.building.training_data import rewriting
from scripts.building.training_data.edited_pairs import any_word, sentences
from scripts.building.training_data.made_pairs import analysed
from scripts.building.training_data.rewriting import edited, pick

_ABBREVIATIONS = """
    apartment:apt. avenue:Ave. department:dept. company:co. corporation:corp. limited:ltd
    professor:Prof. mister:Mr. saint:St. street:St. road:Rd. mount:Mt. president:Pres.
    senator:Sen. governor:Gov. government:govt information:info account:acct number:num
    amount:amt message:msg application:app application:appl. approximately:approx. maximum:max
    minimum:min international:intl university:univ. association:assoc. building:bldg. manager:mgr
    reference:ref. document:doc telephone:tel. television:TV advertisement:ad examination:exam
    laboratory:lab photograph:photo address:addr balance:bal. payment:pmt transaction:txn
    appointment:appt people:ppl because:bc quantity:qty package:pkg configuration:config
    administrator:admin identification:ID general:Gen.
"""
_ENDINGS = (
    ("or", "our"),
    ("ize", "ise"),
    ("izing", "ising"),
    ("ized", "ised"),
    ("ter", "tre"),
    ("led", "lled"),
)
_OPENERS = """
    Quick question|One more thing|Good morning|Just a reminder|Heads up|Honestly|Well|
    Look|Listen|Anyhow|Frankly|Sadly|Luckily|Apparently|Obviously|Clearly|As mentioned|
    As I said|For reference|To clarify|Just to confirm|Just checking|Great|Alright|Sure|
    Greetings|To be fair|In short|As a reminder|Remember|Important|Hi there|Hello team|
    Sorry to bother you|Before I forget|Happily|For what it's worth
"""
_CLOSERS = """
    if you don't mind|when you get a chance|as we discussed|as you are aware|I think|
    I believe|you see|right|cheers|thanks a lot|thank you very much|much appreciated|
    just to be sure|by any chance|in any case|it seems|believe it or not|to be precise|
    my friend|as it happens|for sure|I'm afraid|if that helps
"""
_FRAMES = """
    I think|I believe that|It seems that|Remember that|It turns out that|I noticed that|
    The fact is that|We confirm that|I can confirm that|It appears that|
    I should mention that|It is worth noting that|I'm writing to say that|Be sure that|
    I just wanted to say that|The parties agree that
"""
_REQUESTS = """
    I want you to|I need you to|I'd like to|I want to|Help me|Can you help me|Make sure to|
    Be sure to|Remember to|Is it possible to|Can I|I need to|Try to|Let's|
    I would like you to
"""
_LIMITS = """
    only|sometimes|almost|rarely|partly|temporarily|illegally|secretly|manually|
    remotely|later|abroad|again
"""


def _choices(listed: str) -> list[str]:
    return [choice.strip() for choice in listed.split("|")]


def _uncapitalised(text: AnalysedText) -> str:
    keeps = text.tags[0] == "PROPN" or text.tokens[0] == "I"
    return text.text if keeps else text.text[0].lower() + text.text[1:]


def aside(text: AnalysedText, draw: random.Random) -> str | None:
    """A remark that says nothing of the matter."""
    body, stop = text.text.rstrip(".?!"), text.text[len(text.text.rstrip(".?!")) :]
    frames = _REQUESTS if text.tags[0] == "VERB" else _FRAMES if stop == "." else ""
    return pick(
        draw,
        [
            f"{draw.choice(_choices(_OPENERS))}{draw.choice(',,:!')} {_uncapitalised(text)}",
            f"{body}, {draw.choice(_choices(_CLOSERS))}{stop}",
            frames and f"{draw.choice(_choices(frames))} {_uncapitalised(text)}",
        ],
    )


def abbreviated(text: AnalysedText, draw: random.Random) -> str | None:
    short = [entry.split(":") for entry in _ABBREVIATIONS.split()]
    found = zip(text.tokens, text.spans, strict=True)
    return pick(
        draw,
        [
            edited(text, (span, s))
            for word, span in found
            for full, s in short
            if word.lower() == full
        ],
    )


def british(text: AnalysedText, draw: random.Random) -> str | None:
    shares, choices = load_frequencies(), []
    for word, span in zip(text.tokens, text.spans, strict=True):
        others = [
            word.removesuffix(us) + uk for us, uk in _ENDINGS if word.endswith(us) and len(word) > 4
        ]
        choices += [edited(text, (span, other)) for other in others if shares.get(other, 0) > 3e-7]
    return pick(draw, choices)


def misspelt(text: AnalysedText, draw: random.Random) -> str | None:
    """One slip of the keyboard in a word that is no name, which gives no common word."""
    choices = []
    for word, tag, span in zip(text.tokens, text.tags, text.spans, strict=True):
        if (
            len(word) > 3
            and word.isalpha()
            and (tag != "PROPN" or load_frequencies().get(word.lower(), 0) > 1e-5)
        ):
            i, letter = draw.randrange(1, len(word) - 1), draw.choice("aeioustnrl")
            middle = draw.choice(
                [
                    word[i + 1] + word[i],
                    word[i + 1],
                    word[i] + word[i : i + 2],
                    letter + word[i + 1],
                ]
            )
            if load_frequencies().get((new := word[:i] + middle + word[i + 2 :]).lower(), 0) < 5e-7:
                choices.append(edited(text, (span, new)))
    return pick(draw, choices)


@cache
def _lookalikes(word: str) -> list[str]:
    words = [w for part in range(3) for w in any_word("", part)]
    found = extract(word, words, scorer=OSA.distance, score_cutoff=1 + (len(word) > 6), limit=8)
    return [
        other
        for other, distance, _ in found
        if distance and word[:-2] not in other and other[:-2] not in word
    ]


def lookalike(text: AnalysedText, draw: random.Random) -> str | None:
    """Another real word of nearly the same spelling."""
    places = [
        i
        for i, tag in enumerate(text.tags)
        if tag in ("NOUN", "VERB", "ADJ") and len(text.tokens[i]) > 3
    ]
    i = draw.choice(places or [0])
    others = _lookalikes(text.tokens[i]) if places and text.tokens[i] == text.lemmas[i] else []
    return pick(draw, [edited(text, (text.spans[i], other)) for other in others])


@cache
def _harvest() -> dict[str, list[str]]:
    """Names, and phrases that narrow a statement, from the sentences."""
    found = defaultdict(set)
    for text in map(analysed, sentences()[::4]):
        for i, (word, tag, relation) in enumerate(
            zip(text.tokens, text.tags, text.relations, strict=True)
        ):
            if tag == "PROPN" and i and word.istitle():
                found["names"].add(word)
            marked = rewriting.children(text, i, "case", "mark")
            if relation in ("obl", "advcl", "nmod") and tag != "PRON" and marked:
                found["limits"].add(
                    text.text[slice(*rewriting.phrase(text, i, without=()))].strip(" ,")
                )
    return {name: sorted(own for own in found[name] if len(own) < 40) for name in found}


def renamed(text: AnalysedText, draw: random.Random) -> str | None:
    """Another name, which may look much the same."""
    choices = []
    for i, (word, tag) in enumerate(zip(text.tokens, text.tags, strict=True)):
        if tag == "PROPN" and word.istitle() and len(word) > 2:
            alike = [
                name
                for name, *_ in extract(word, _harvest()["names"], scorer=OSA.distance, limit=4)
            ]
            made = draw.choice("BCDGHKLMNPRSTW") + word[1:]
            other = draw.choice([draw.choice(_harvest()["names"]), draw.choice(alike), made])
            choices += [edited(text, (text.spans[i], other))] * (
                other not in word and word not in other
            )
    return pick(draw, choices)


def narrowed(text: AnalysedText, draw: random.Random) -> str | None:
    """With a condition, a place or a time that it did not have."""
    body = text.text.rstrip(".?!")
    limit = draw.choice(_harvest()["limits"] if draw.random() < 0.9 else _choices(_LIMITS))
    says_much = sum(SENSES.get(word, (0,))[0] == 0 for word in limit.lower().split())
    comma = "," * (draw.random() < 0.15)
    return (
        f"{body}{comma} {limit[0].lower()}{limit[1:]}{text.text[len(body) :]}"
        if says_much
        else None
    )


def reclassed(text: AnalysedText, draw: random.Random) -> str | None:
    """A word of a closed class becomes one that shares no meaning with it."""
    choices = []
    for word, span in zip(text.tokens, text.spans, strict=True):
        if (own := SENSES.get(word.lower())) and own.group not in (FILLER, PREPOSITION):
            others = [
                w
                for w, s in SENSES.items()
                if s.group == own.group and not s.meanings & own.meanings
            ]
            choices += [edited(text, (span, draw.choice(others)))] if others else []
    return pick(draw, choices)


def restated(text: AnalysedText, draw: random.Random) -> str | None:
    """A word of a closed class becomes one of the same meaning."""
    choices = []
    for word, span in zip(text.tokens, text.spans, strict=True):
        if (own := SENSES.get(word.lower())) and own.group not in (FILLER, PRONOUN, NEGATION):
            choices.append(
                edited(text, (span, draw.choice([w for w, s in SENSES.items() if s == own])))
            )
    return pick(draw, choices)


#: Each rule, with how many pairs it makes for the edit model.
HARMLESS = {
    aside: 1200,
    abbreviated: 300,
    british: 100,
    misspelt: 1000,
    rewriting.passive: 300,
    rewriting.reordered: 200,
}
CHANGING = {lookalike: 600, renamed: 800, narrowed: 1200}
