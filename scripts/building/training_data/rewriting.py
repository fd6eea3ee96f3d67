"""Rewrite a sentence by rule, to say the same or to say something else.

Each rule returns the new text, or None where it does not apply. The results are not always good
English, and need not be: they teach a model what a change of each kind is worth.
"""

import random
from collections.abc import Callable, Sequence
from functools import cache

from pairlens._lexicon.cues import MUTUAL, STOP_WORDS, cues
from pairlens._lexicon.wordnet import VERB, load_dictionary
from pairlens._text.analysis import WORDNET_PARTS, Tag
from pairlens.features._custom import AnalysedText

Span = tuple[int, int]
Rule = Callable[[AnalysedText, random.Random], str | None]
NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
COLOURS = ("red", "blue", "green", "yellow", "black", "white", "brown", "pink", "purple", "orange")


def edited(text: AnalysedText, *edits: tuple[Span, str]) -> str | None:
    """The text with spans replaced; None if they overlap."""
    parts, done = [], 0
    for (start, end), new in sorted(edits):
        if start < done:
            return None
        parts += [text.text[done:start], new]
        done = end
    return "".join(parts) + text.text[done:]


def pick(draw: random.Random, choices: Sequence[str | None]) -> str | None:
    found = [choice for choice in choices if choice]
    return draw.choice(found) if found else None


def children(text: AnalysedText, head: int, *relations: str) -> list[int]:
    return [i for i, h in enumerate(text.heads) if h == head and text.relations[i] in relations]


def phrase(text: AnalysedText, head: int, without: Sequence[str] = ("punct", "case", "cc")) -> Span:
    """The span of a word and all below it."""
    members = [head]
    for member in members:
        below = [i for i, h in enumerate(text.heads) if h == member]
        members += [i for i in below if member != head or text.relations[i] not in without]
    return text.spans[min(members)][0], text.spans[max(members)][1]


def exchanged(text: AnalysedText, first: Span, second: Span) -> str | None:
    return edited(text, (first, text.text[slice(*second)]), (second, text.text[slice(*first)]))


def inflected(lemma: str, like: str, its_lemma: str) -> str:
    """The lemma with the regular ending that `like` has."""
    like = like.lower()
    if like == its_lemma:
        return lemma
    if like.endswith("s"):
        return lemma + ("es" if lemma.endswith(("s", "sh", "ch", "x")) else "s")
    return lemma.removesuffix("e") + "ing" if like.endswith("ing") else participle(lemma)


@cache
def participle(verb: str) -> str:
    irregular = load_dictionary().irregular.items()
    forms = [form for (form, part), bases in irregular if part == VERB and verb in bases]
    forms = [form for form in forms if not form.endswith(("ing", "s"))]
    return max(forms, key=lambda form: form.endswith("n"), default=verb.removesuffix("e") + "ed")


@cache
def _names() -> tuple[list[str], dict[int, list[str]]]:
    """Each lemma by its number, and the lemmas that have each sense as their first."""
    wordnet, lemmas, _ = load_dictionary()
    first: dict[int, list[str]] = {}
    for lemma, number in lemmas.items():
        for start, end in zip(
            *(wordnet.senses.offsets[4 * number + k :][:4] for k in (0, 1)), strict=True
        ):
            if end > start and lemma.isalpha() and wordnet.counts[start]:
                first.setdefault(int(wordnet.senses.values[start]), []).append(lemma)
    return list(lemmas), first


def _replacements(
    text: AnalysedText, kin: Callable[[int, int], list[str]]
) -> list[tuple[Span, str]]:
    """For each content word, the words that `kin` gives for its lemma's number and first sense."""
    wordnet, lemmas, _ = load_dictionary()
    found = []
    for token, lemma, tag, span in zip(
        text.tokens, text.lemmas, text.tags, text.spans, strict=True
    ):
        if tag in ("NOUN", "VERB", "ADJ", "ADV") and lemma in lemmas and lemma not in STOP_WORDS:
            start, end = wordnet.senses.offsets[4 * lemmas[lemma] + WORDNET_PARTS[Tag[tag]] :][:2]
            others = kin(lemmas[lemma], int(wordnet.senses.values[start])) if end > start else []
            found += [(span, inflected(other, token, lemma)) for other in others if other != lemma]
    return found


def synonyms(text: AnalysedText, draw: random.Random) -> str | None:
    choices = _replacements(text, lambda lemma, sense: _names()[1].get(sense, []))
    chosen = dict(draw.sample(choices, min(len(choices), draw.randint(1, 3))))
    return edited(text, *chosen.items()) if chosen else None


def antonym(text: AnalysedText, draw: random.Random) -> str | None:
    wordnet = load_dictionary().wordnet

    def opposites(lemma: int, sense: int) -> list[str]:
        own = wordnet.antonyms.values[slice(*wordnet.antonyms.offsets[lemma:][:2])]
        senses = wordnet.opposites.values[slice(*wordnet.opposites.offsets[sense:][:2])]
        common = {name for other in senses.tolist() for name in _names()[1].get(other, [])}
        return sorted(common & {_names()[0][other] for other in own})

    return pick(draw, [edited(text, edit) for edit in _replacements(text, opposites)])


def negated(text: AnalysedText, draw: random.Random) -> str | None:
    if {"not", "no", "never", "without"} & set(text.lemmas):
        return None
    root = text.heads.index(-1)
    span, lemma = text.spans[root], text.lemmas[root]
    choices = []
    if helpers := children(text, root, "aux", "aux:pass", "cop"):
        choices += [
            edited(text, ((text.spans[helpers[0]][1],) * 2, new))
            for new in (" not", " not", " never")
        ]
    elif text.tags[root] == "VERB" and not text.tokens[root].endswith("ing"):
        do = "does" if text.tokens[root].endswith("s") else "did"
        ways = (
            f"{do} not {lemma}",
            f"{do}n't {lemma}",
            f"never {text.tokens[root]}",
            f"failed to {lemma}",
        )
        choices += [edited(text, (span, way)) for way in ways]
    for noun in children(text, root, "nsubj", "obj"):
        choices += [edited(text, (text.spans[i], "no")) for i in children(text, noun, "det")]
    if "with" in text.lemmas:
        choices.append(edited(text, (text.spans[text.lemmas.index("with")], "without")))
    return pick(draw, choices)


def other_number(text: AnalysedText, draw: random.Random) -> str | None:
    choices = []
    for lemma, tag, span in zip(text.lemmas, text.tags, text.spans, strict=True):
        if lemma in NUMBERS and tag == "NUM":
            choices.append(
                edited(text, (span, draw.choice([n for n in NUMBERS[2:] if n != lemma])))
            )
        elif lemma.isdecimal():
            number = int(lemma)
            other = draw.choice([number + draw.randint(1, 9), 2 * number + 1, 10 * number + 10])
            choices.append(edited(text, (span, str(other))))
    return pick(draw, choices)


def respelt_number(text: AnalysedText, draw: random.Random) -> str | None:
    other = {name: str(n) for n, name in enumerate(NUMBERS)} | {
        str(n): x for n, x in enumerate(NUMBERS)
    }
    found = zip(text.lemmas, text.tags, text.spans, strict=True)
    return pick(
        draw, [edited(text, (s, other[w])) for w, tag, s in found if w in other and tag == "NUM"]
    )


def other_modal(text: AnalysedText, draw: random.Random) -> str | None:
    other = {"must": "may", "shall": "may", "will": "might", "may": "must", "can": "must"}
    found = zip(text.tokens, text.tags, text.spans, strict=True)
    choices = [edited(text, (s, other[w])) for w, tag, s in found if w in other and tag == "AUX"]
    return None if "not" in text.lemmas else pick(draw, choices)


def _arguments(text: AnalysedText) -> list[tuple[int, int, int]]:
    """Each verb that has a subject and another argument, with those two."""
    return [
        (verb, subject, other)
        for verb, tag in enumerate(text.tags)
        if tag == "VERB" and not cues(text.lemmas[verb]) & MUTUAL and text.lemmas[verb] != "have"
        for subject in children(text, verb, "nsubj", "nsubj:pass")
        for other in children(text, verb, "obj", "obl:agent", "iobj")
        if text.lemmas[subject] != text.lemmas[other]
        and "PRON" not in (text.tags[subject], text.tags[other])
    ]


def swapped_roles(text: AnalysedText, draw: random.Random) -> str | None:
    return pick(
        draw, [exchanged(text, phrase(text, i), phrase(text, k)) for _, i, k in _arguments(text)]
    )


def swapped_words(text: AnalysedText, draw: random.Random) -> str | None:
    """Two names, nouns, numbers or adjectives of different phrases change places."""
    kind = draw.choice(["PROPN", "PROPN", "NOUN", "NUM", "ADJ"])
    words = [i for i, tag in enumerate(text.tags) if tag == kind and text.relations[i] != "conj"]
    choices = [
        exchanged(text, text.spans[i], text.spans[k])
        for i in words
        for k in words
        if 1 < k - i < 12 and text.lemmas[i] != text.lemmas[k]
    ]
    return pick(draw, choices)


def _passive(text: AnalysedText, draw: random.Random, turned: bool) -> str | None:
    choices = []
    for verb, subject, other in _arguments(text):
        if (text.relations[subject], text.relations[other]) == ("nsubj", "obj") and other > verb:
            spans = phrase(text, subject), phrase(text, other)
            first, second = (text.text[slice(*span)] for span in spans)
            be = (
                "being"
                if text.tokens[verb].endswith("ing")
                else "be"
                if children(text, verb, "aux")
                else "was"
            )
            new = f"{be} {participle(text.lemmas[verb])} by"
            moved = zip(spans, (second, first), strict=True) if turned else ()
            choices.append(edited(text, (text.spans[verb], new), *moved))
    return pick(draw, choices)


def passive(text: AnalysedText, draw: random.Random) -> str | None:
    return _passive(text, draw, turned=True)


def false_passive(text: AnalysedText, draw: random.Random) -> str | None:
    """The voice changes but the order does not, so the roles do."""
    return _passive(text, draw, turned=False)


def reordered(text: AnalysedText, draw: random.Random) -> str | None:
    """Two conjuncts change places, or a phrase moves to the front."""
    choices = []
    for i, (head, relation) in enumerate(zip(text.heads, text.relations, strict=True)):
        if relation == "conj" and text.tags[i] == text.tags[head] != "VERB" and i - head == 2:
            choices.append(exchanged(text, text.spans[head], text.spans[i]))
        if relation in ("obl", "advcl") and text.heads[head] < 0 and i > head:
            span = phrase(text, i, without=("punct",))
            choices.append(edited(text, ((0, 0), f"{text.text[slice(*span)]}, "), (span, "")))
    return pick(draw, choices)


def typo(text: AnalysedText, draw: random.Random) -> str | None:
    choices = []
    for token, span in zip(text.tokens, text.spans, strict=True):
        if len(token) > 4 and token.isalpha():
            i = draw.randrange(1, len(token) - 1)
            middle = draw.choice(
                [token[i + 1] + token[i], token[i + 1], token[i] + token[i : i + 2]]
            )
            choices.append(edited(text, (span, token[:i] + middle + token[i + 2 :])))
    return pick(draw, choices)


def recased(text: AnalysedText, draw: random.Random) -> str | None:
    return draw.choice([text.text.upper(), text.text.lower(), text.text.title()]).rstrip(".")


def other_colour(text: AnalysedText, draw: random.Random) -> str | None:
    found = [
        (word, span) for word, span in zip(text.lemmas, text.spans, strict=True) if word in COLOURS
    ]
    others = sorted(set(COLOURS) - set(text.lemmas))
    return pick(draw, [edited(text, (span, draw.choice(others))) for _, span in found])
