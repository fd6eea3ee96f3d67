"""Short statements under a denial, a condition or a report, or beside one that is much like them.

Each premise has all the words of its hypothesis, whether that follows or not. The labels are
given by rule.
"""

import random
from collections.abc import Iterator, Sequence

from pairlens import AnalysedText
from pairlens._lexicon.operators import OPERATORS, WORD_KINDS
from scripts.building.training_data.made_pairs import analysed
from scripts.building.training_data.rewriting import children, edited, phrase
from scripts.corpora.datasets import json_pairs

Row = tuple[str, str, str]  # a, b, and the label


def _forms(text: str) -> list[str]:
    return [form.strip() for form in text.replace("\n", "|").split("|") if form.strip()]


# {s} is the statement, {S} the same at the start of a sentence, {t} another, and {who} a speaker.
_FRAMES = {
    "entailment": _forms("""
        {who} confirmed that {s}.|{who} knew that {s}.|{who} admitted that {s}.|It is true that {s}.
        {who} found that {s}.|{who} discovered that {s}.|{who} regrets that {s}.|{S}, and {t}.
        It turned out that {s}.|{who} showed that {s}.|Because {s}, {t}.|{T} because {s}.
        Although {s}, {t}.|{T}, but {s}.|{S}. {T}.|{T}. {S}.|{who} noticed that {s}.
        {who} denied that {t}, but {s}.|{S}, although {who} claimed that {t}.|Of course, {s}.
        {S}. {who} doubts that {t}.|It is a fact that {s}.|{S}, {who} said.|After {s}, {t}.
        {S}. That is well known.|{who} revealed that {s}.|{who} announced that {s}.
    """),
    "contradiction": _forms("""
        It is false that {s}.|It is not true that {s}.|It is a myth that {s}.|{S}. That is false.
        {who} wrongly believed that {s}.|{who} falsely claimed that {s}.|{who} pretended that {s}.
        It is not the case that {s}.|The claim that {s} is untrue.|{S}. This is not true.
        {who} disproved the idea that {s}.|{who} mistakenly said that {s}.|{who} denied that {s}.
    """),
    "neutral": _forms("""
        {who} denies that {s}.|{who} doubts that {s}.|{who} claimed that {s}.|If {s}, {t}.
        {T} if {s}.|If {t}, {s}.|{S} if {t}.|Unless {s}, {t}.|{S}, unless {t}.|Suppose that {s}.
        {who} believes that {s}.|{who} alleged that {s}.|{who} asked whether {s}.|Perhaps {s}.
        {who} wonders if {s}.|It is unclear whether {s}.|It is possible that {s}.|Maybe {s}.
        {who} hopes that {s}.|{who} feared that {s}.|Either {s} or {t}.|Allegedly, {s}.
        There is a rumour that {s}.|{who} never said that {s}.|Nobody can prove that {s}.
        There is no evidence that {s}.|{who} did not confirm that {s}.|Is it true that {s}?
        {who} rejected reports that {s}.|{S}, {who} claimed.|{who} dreamed that {s}.
        It is unlikely that {s}.|{who} suspects that {s}.|{who} thought that {s}.
        The hope is that {s}.|The theory was that {s}.|One possibility is that {s}.
        {who} made the allegation that {s}.|{who} predicted that {s}.|There are fears that {s}.
        {T}. {who} disputes that {s}.|{T}, and {who} imagines that {s}.
    """),
}
_SPEAKERS = _forms("""
    he|she|they|the company|the minister|Maria|officials|the report|Mr Okafor|her lawyer|the court
    police|a spokesman|we|the study|Chen|some critics|the board
""")
_BLOCKING_VERBS = _forms("""
    failed to|refused to|planned to|hoped to|wanted to|tried to|threatened to|promised to|might
    may|could|should|pretended to|forgot to|was expected to|intends to|was unable to|offered to
    almost managed to|had a plan to|made an attempt to|was about to|was asked to|would like to
    would|would probably|will perhaps|is supposed to
""")
_ASSERTING_VERBS = _forms("managed to|did|happened to|was able to|went on to|was forced to")
_BLOCKING_QUANTIFIERS = _forms("no|few|hardly any|not all|almost no")
_NAMES = _forms("""
    Omar|Lena|Priya|Jack|Sofia|Ivan|Mei|Carlos|Ruth|the manager|the tenant|the first team|my sister
    the buyer|the council|the older model|Acme|the school|the north wing|his father
""")
_PLACES = _forms("""
    in France|in Chile|in March|in 2019|on Monday|in the north|at the airport|in Kenya|last year
    in Berlin|in the winter|among women|in Texas|on Friday|in the cities|for students|in 2004
""")
_SUBJECTS = _forms("sales|prices|wages|the team|demand|crime|the firm|profits|exports|the party")
_VERBS = _forms("grew|dropped|won|lost|recovered|stalled|doubled|improved|collapsed|expanded")
_CHANGES = _forms("gained|lost|climbed|slipped|grew by|shrank by|reached|dropped to|added|shed")
_PREDICATES = _forms("""
    is tall|is short|is happy|is ill|was late|was early|lives in Rome|lives in Oslo|paid the bill
    owns a boat|won the prize|lost the case|resigned|is a doctor|is a pilot|bought a house|is old
    sold the car|earns $500|earns $900|speaks French|arrived on Monday|was arrested|is cheap
    has two children|signed the lease|is closed|is open|was born in 1970|was born in 1985
""")
_LINKS = _forms("near|behind|next to|from|opposite|that replaced|who followed|that criticised")
_JOINTS = _forms("{}. {}.|{}. {}.|{}, and {}.|{} and {}.|{}, but {}.|{}, while {}.|{}; {}.")


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _statements(draw: random.Random) -> list[str]:
    """Short and plain, without their full stops, as they would stand inside a sentence."""
    texts = {b for name in ("mnli", "wiki-nli") for _, b in json_pairs(name, "train").X}
    short = sorted(own for own in texts if 3 <= len(own.split()) <= 13 and "," not in own)
    found = []
    for sentence in draw.sample(short, 7000):
        text = analysed(sentence.rstrip("."))
        has_operator = any(WORD_KINDS.get(word, 0) % 2**OPERATORS for word in text.lemmas)
        if not has_operator and children(text, text.heads.index(-1), "nsubj", "nsubj:pass"):
            keeps_capital = text.tags[0] == "PROPN" or text.tokens[0] == "I"
            found.append(text.text if keeps_capital else text.text[0].lower() + text.text[1:])
    return found


def _framed(statements: Sequence[str], draw: random.Random) -> Iterator[Row]:
    for label, count in (("entailment", 1300), ("contradiction", 450), ("neutral", 1500)):
        for _ in range(count):
            s, t = draw.sample(statements, 2)
            words = {"s": s, "t": t, "S": _capital(s), "T": _capital(t)}
            frame = draw.choice(_FRAMES[label])
            premise = _capital(frame.format(who=draw.choice(_SPEAKERS), **words))
            yield premise, f"{_capital(s)}.", label
            if label != "entailment" and frame.endswith("that {s}.") and draw.random() < 0.25:
                yield f"{_capital(draw.choice(statements))}, and {premise}", premise, "entailment"


def _within_clause(statement: str, draw: random.Random) -> Iterator[Row]:
    """A verb such as "failed to" before the main verb, or a quantifier before the subject."""
    text = analysed(statement)
    root, plain = text.heads.index(-1), f"{_capital(statement)}."
    is_past = text.tags[root] == "VERB" and text.tokens[root].endswith("ed")
    if is_past and not children(text, root, "aux", "aux:pass"):
        for verbs, label in ((_BLOCKING_VERBS, "neutral"), (_ASSERTING_VERBS, "entailment")):
            verb = draw.choice(verbs)
            if verb.startswith(("failed", "was unable", "forgot", "refused")):
                label = "contradiction"
            if changed := edited(text, (text.spans[root], f"{verb} {text.lemmas[root]}")):
                yield f"{_capital(changed)}.", plain, label
    for subject in children(text, root, "nsubj", "nsubj:pass"):
        if text.tags[subject] == "NOUN" and text.tokens[subject] != text.lemmas[subject]:
            bare = text.text[phrase(text, subject, ("det", "punct"))[0] :]
            quantifier = draw.choice(_BLOCKING_QUANTIFIERS)
            label = "contradiction" if quantifier == "no" else "neutral"
            yield f"{_capital(quantifier)} {bare}.", f"{_capital(bare)}.", label
            some, every = f"Some {bare}.", f"All {bare}."
            yield draw.choice([(some, every, "neutral"), (every, some, "entailment")])


def _two(first: str, second: str, draw: random.Random) -> str:
    joint = draw.choice(_JOINTS)
    return _capital(joint.format(first, _capital(second) if joint == "{}. {}." else second))


def _crossed(subjects: Sequence[str], said: Sequence[str], draw: random.Random) -> Iterator[Row]:
    """Two subjects, each with its own predicate."""
    premise = _two(f"{subjects[0]} {said[0]}", f"{subjects[1]} {said[1]}", draw)
    one = draw.randrange(2)
    yield premise, f"{_capital(subjects[one])} {said[one]}.", "entailment"
    yield premise, f"{_capital(subjects[one])} {said[1 - one]}.", "neutral"


def _subjects(text: AnalysedText) -> list[int]:
    return children(text, text.heads.index(-1), "nsubj", "nsubj:pass")[:1]


def _real_crossed(statements: Sequence[str], draw: random.Random) -> Iterator[Row]:
    subjects, said = [], []
    for text in map(analysed, draw.sample(statements, 2)):
        subject = _subjects(text)
        if subject and text.tags[subject[0]] != "PRON" and phrase(text, subject[0])[0] == 0:
            end = phrase(text, subject[0])[1]
            subjects.append(text.text[:end])
            said.append(text.text[end:].strip())
    if len(set(subjects)) == 2 and all(said):
        yield from _crossed(subjects, said, draw)


def _borrowed_phrase(statements: Sequence[str], draw: random.Random) -> Iterator[Row]:
    """The subject of one statement takes the place of another's object or subject."""
    text, other = map(analysed, draw.sample(statements, 2))
    nouns = [own for own in _subjects(other) if other.tags[own] != "PRON"]
    if not nouns:
        return
    borrowed, root = other.text[slice(*phrase(other, nouns[0]))], text.heads.index(-1)
    for word in children(text, root, "obj"):
        if claim := edited(text, (phrase(text, word), borrowed)):
            yield _two(text.text, other.text, draw), f"{_capital(claim)}.", "neutral"
    for word in _subjects(text):
        start, end = phrase(text, word)
        if start == 0 and text.tags[word] != "PRON" and draw.random() < 0.4:
            premise = f"{text.text[:end]} {draw.choice(_LINKS)} {borrowed}{text.text[end:]}."
            yield _capital(premise), _capital(f"{text.text}."), "entailment"
            yield _capital(premise), _capital(f"{borrowed}{text.text[end:]}."), "neutral"


def _crossed_places(draw: random.Random) -> Iterator[Row]:
    """One subject with two verbs, each with its own place or time."""
    subject, verbs, places = draw.choice(_SUBJECTS), *(draw.sample(x, 2) for x in (_VERBS, _PLACES))
    joint = draw.choice([" and", " but", ", then", ", and"])
    premise = _capital(f"{subject} {verbs[0]} {places[0]}{joint} {verbs[1]} {places[1]}.")
    one = draw.randrange(2)
    yield premise, _capital(f"{subject} {verbs[one]} {places[one]}."), "entailment"
    yield premise, _capital(f"{subject} {verbs[one]} {places[1 - one]}."), "neutral"


def _crossed_figures(draw: random.Random) -> Iterator[Row]:
    """Two amounts, each with its own subject or its own place."""
    subjects, verbs, places = (draw.sample(own, 2) for own in (_SUBJECTS, _CHANGES, _PLACES))
    form = draw.choice(["{}%", "${} million", "{} points", "{} percent"])
    amounts = [form.format(number) for number in draw.sample(range(2, 60), 2)]
    said = [f"{verb} {amount}" for verb, amount in zip(verbs, amounts, strict=True)]
    yield from _crossed(subjects, said, draw)
    start, one = f"{_capital(subjects[0])} {verbs[0]}", draw.randrange(2)
    premise = f"{start} {amounts[0]} {places[0]} and {amounts[1]} {places[1]}."
    yield premise, f"{start} {amounts[one]} {places[one]}.", "entailment"
    yield premise, f"{start} {amounts[one]} {places[1 - one]}.", "contradiction"


def _one_subject(draw: random.Random) -> Iterator[Row]:
    """Here the words of two statements do make a third."""
    name, (first, second) = draw.choice(_NAMES[:9]), draw.sample(_PREDICATES, 2)
    again = draw.choice(["He", "She"])
    yield f"{name} {first}. {again} {second}.", f"{name} {second}.", "entailment"
    yield f"{name} {first}. {name} {second}.", f"{name} {first} and {second}.", "entailment"


def embedded_pairs(draw: random.Random) -> list[Row]:
    statements = _statements(draw)
    rows = list(_framed(statements, draw))
    for statement in statements[:1500]:
        rows += _within_clause(statement, draw)
    for _ in range(2000):
        rows += [*_real_crossed(statements, draw), *_borrowed_phrase(statements, draw)]
    for _ in range(300):
        rows += _crossed(draw.sample(_NAMES, 2), draw.sample(_PREDICATES, 2), draw)
        rows += [*_crossed_places(draw), *_crossed_figures(draw)]
    for _ in range(80):
        rows += _one_subject(draw)
    return rows
