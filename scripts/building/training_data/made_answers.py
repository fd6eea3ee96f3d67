"""Answers made and labelled by rule, of the kinds that the graded sets lack."""

import calendar
import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from scripts.building.training_data.edited_pairs import sentences
from scripts.building.training_data.made_pairs import CHANGES, MATCHES, analysed
from scripts.corpora.datasets import Graded


def _forms(text: str) -> list[str]:
    return [form.strip() for form in text.replace("\n", "|").split("|") if form.strip()]


# {r} is the reference, and {w} and {v} are wrong answers of its kind.
_RIGHT = _forms("""
    {r}|{r}.|It is {r}.|The answer is {r}.|That would be {r}.|I think it's {r}.|Answer: {r}
    Probably {r}|Maybe {r}?|I believe the answer is {r}, but I am not sure.|I'm not sure, but {r}
    {r}, not {w}|It is {r}, not {w}.|Not {w}, but {r}.|It isn't {w}; it is {r}.|{r} rather than {w}
    It was not {w} but {r}.|{r}, and not {w}.|It's {r} instead of {w}.|No doubt it is {r}.
    None other than {r}.|{r}, of course.|No, it is {r}.
    It is not {w} or {v}. It is {r}.|{r}, if I remember correctly.|Without question, {r}.
    The one you mean is {r}, as most books on the subject will tell you.|It could only be {r}.
    According to the sources that I found, the correct answer is **{r}**.|{r}, I guess
    {w}? No, {r}.|Many say {w}, but it is actually {r}.|Actually, it is {r}.
    It's {r}, though not everyone knows that.|It is {r}. It has never been {w}.
    {w} has a claim to it, but I would say {r}.|{w} is often in the news. It is {r}, though.
    It is {r}. {w} is known for something else.|{w} came close; it was {r}.
""")
_WRONG = _forms("""
    not {r}|Not {r}.|It is not {r}.|It isn't {r}.|The answer is not {r}.|Definitely not {r}.
    It was never {r}.|I don't think it is {r}.|It cannot be {r}.|Anything but {r}.|No, not {r}.
    {w}, not {r}|It is {w}, not {r}.|Not {r}, but {w}.|It isn't {r}; it is {w}.|{w} rather than {r}
    It was not {r} but {w}.|It's {w} instead of {r}.|Neither {r} nor {w}.|Neither {w} nor {r}.
    {r} is not the answer.|{r} is wrong.|{r} isn't it; {w} is.|{r} is incorrect. It is {w}.
    It is not {w} or {r}. It is {v}.|Something other than {r}.|I doubt it is {r}.
    It is {w}. It has never been {r}.|{r}? No, {w}.|Many say {r}, but it is actually {w}.
    It is {r}. Actually, it is {w}.|You might expect {r}, but it is really {w}.
    {r} or {w}|{w} or {r}|Either {r} or {w}.|It is either {w} or {r}.|It could be {r} or {w}.
    {r}, {w} or {v}|{w}, {r}, or {v}.|{w}, {v} or {r}|{r} or maybe {w}|{w}, or perhaps {r}.
    I'm not sure whether it is {r} or {w}.|Maybe {r}, maybe {w}.|The answer is {w} or {r}.
    It might be {r}, or it might be {w}.|{r} or {w}, I don't remember which.
    {w}, {r}, {v}|{r}, {w}, {v}|{w}, {v}, {r}|It is one of {w}, {r} and {v}.
    The candidates are {r}, {w} and {v}.|Possible answers include {w}, {v} and {r}.
    {r} has a claim to it, but I would say {w}.|{r} is often in the news. It is {w}, though.
    It is {w}. {r} is known for something else.|{r} came close to it; it was {w}.
    It could be {r}, but I think {w}.|There is a case for {r}. I say {w}.
    I keep coming back to {r}, yet it has to be {w}.|{w}. {r} is the runner-up in this.
    It is {w}, which is bigger than {r}.|{w}, which is older than {r}.|{w}, ahead of {r}.
    It is anywhere between {w} and {r}.
    It is somewhere between {r} and {w}.|Perhaps {r}, perhaps not.
    {w}|{w}.|It is {w}.|The answer is {w}.|I think it's {w}.|Probably {w}|{w}, not {v}|{w} or {v}
    The one you mean is {w}, as most books will tell you.
""")
_EMPTY = _forms("""
    I don't know.|I do not know|No idea|idk|?|...|-|N/A|Unknown|Pass|I'm not sure.|yes|no|none|the
    I'm sorry, but I cannot answer that.|I couldn't find any information on that.|It depends.
    Good question!|I can't remember|The answer is|That is the correct answer.|asdf|It is.|because
""")
_ECHOES = _forms("{q}|{q}|You asked: {q}|{q} I don't know.|The answer to '{q}' is unclear.")
_ASIDES = _forms("{} is famous for other things.|{} is in every textbook.|{} comes up a lot here.")
_ASKING = re.compile(r"(?i)\b(?:what|which|who|where|when|how many|how)\b ?|\?")
_THINGS = _forms("the treaty|the bridge|the first edition|the merger|the museum|the final|the law")
_EVENTS = _forms("signed|opened|announced|completed|approved|launched")
_UNITS = _forms("metres|km|years|days|kg|dollars|percent|people|litres|degrees|miles|minutes|pages")
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_TITLES = _forms("Sir|Dr|President|General|the actor|the singer|Professor|King")
_VERBS = _forms("defeated|replaced|followed|bought|attacked|inspired|absorbed|paid|caused|hired")
_COMPARATIVES = _forms("larger|older|faster|heavier|more famous|less costly|smaller|more common")
_MEASURES = _forms("price|current|demand|speed|volume|rate|signal|supply|load|mass|flow|error")
_OPPOSITES = _forms("""
    {},increases,decreases|will {},rise,fall|is {} than the {},higher,lower|gets {},stronger,weaker
    is {} stable than the {},more,less|comes {} the {},before,after|is {} the {},above,below
    is {},positive,negative|is too {},large,small|{} the {},raises,lowers|is {},visible,invisible
""")
_AUXILIARY = re.compile(r"\b(is|are|was|were|will|can|would|does|do)\b( not\b)?(?!')")
_NEGATED = re.compile(r"(?i)\b(?:not|no|never|cannot|neither)\b|n't")


class Fact(NamedTuple):
    """A question, its short answer, and two wrong answers of the same kind."""

    question: str
    right: str
    wrong: Sequence[str]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _kind(question: str, answer: str) -> tuple[bool, ...]:
    is_person = bool(re.search(r"(?i)\bwho\b", question))
    return is_person, answer[0].isdigit(), answer[0].isupper(), " " in answer, len(answer) == 4


def facts_of(rows: Sequence[Graded], random: Random) -> list[Fact]:
    """One for each question that has a right answer which holds a short reference."""
    found: dict[str, tuple[str, set[str]]] = {}
    for row in rows:
        for reference in row.references if row.label else ():
            held = re.search(rf"(?i)(?<!\w){re.escape(reference)}(?!\w)", row.answer)
            is_plain = re.fullmatch(r"[\w' -]{2,30}", reference) and not _NEGATED.search(reference)
            if held and is_plain and not _words(reference) & {"or", *_words(row.question)}:
                known = _words(" ".join([row.question, *row.references]))
                found[row.question] = max(
                    found.get(row.question, ("", known)),
                    (held[0], known),
                    key=lambda own: len(own[0]),
                )
    kinds: dict[tuple[bool, ...], list[str]] = {}
    for question, (right, _) in found.items():
        kinds.setdefault(_kind(question, right), []).append(right)
    facts = []
    for question, (right, known) in found.items():
        drawn = dict.fromkeys(random.choices(kinds[_kind(question, right)], k=8))
        if len(wrong := [other for other in drawn if not _words(other) & known]) > 1:
            facts.append(Fact(question, right, wrong[:2]))
    return facts


def _framed(fact: Fact, random: Random) -> Iterator[Graded]:
    """The reference affirmed, denied, or offered among others."""
    question, right, (w, v) = fact
    for label, forms, count in ((1, _RIGHT, 3), (0, _WRONG, 3)):
        for form in random.sample(forms, count):
            yield Graded([right], form.format(r=right, w=w, v=v), question, label)


def _empty(row: Graded, random: Random) -> Iterator[Graded]:
    """No answer, or only the question's own words."""
    reference = [random.choice(row.references)]
    bare, wanted = _ASKING.sub("", row.question), _words(reference[0])
    for answer in (random.choice(_EMPTY), random.choice([*_ECHOES, "{b}", "{b}"])):
        text = answer.format(q=row.question, b=bare)
        if wanted != _words(text) and not wanted < {"yes", "no", "none"}:
            yield Graded(reference, text, row.question, 0)


def _edited(row: Graded, fact: Fact, random: Random) -> Iterator[Graded]:
    """A real right answer, with its reference denied, doubled or replaced."""
    sentence = re.split(r"(?<=[a-z]{3}[.!?]) ", row.answer)[0]
    found = re.search(
        rf"\b(is|was|are|were|by|in) ((?:the |an? )?){re.escape(fact.right)}\b", sentence
    )
    if not found or sentence.count(fact.right) > 1 or _NEGATED.search(sentence):
        return
    lead, article = found.groups()
    r, w = (article + own for own in (fact.right, fact.wrong[0]))
    denial = f"not {lead} {r}" if lead in ("by", "in") else f"{lead} not {r}"
    edits = [(denial, 0), (f"{lead} {r} or {w}", 0), (f"{lead} either {w} or {r}", 0)]
    edits += [(f"{lead} {w}", 0), (f"{lead} {w}, not {r}", 0), (f"{lead} {r}, not {w}", 1)]
    for text, label in (random.choice(edits), (found[0], 1)):
        yield Graded([fact.right], sentence.replace(found[0], text), row.question, label)


def _in_full(row: Graded, fact: Fact, random: Random) -> Iterator[Graded]:
    """A real right answer serves as the reference, which is then a whole sentence."""
    sentence = re.split(r"(?<=[a-z]{3}[.!?]) ", row.answer)[0]
    rest = _words(sentence) - _words(f"{row.question} {fact.right}")
    if sentence.count(fact.right) != 1 or len(sentence.split()) < 6 or len(rest) > 4:
        return
    form = random.choice(_RIGHT[:7])
    right = random.choice([form.format(r=fact.right), f"{form.format(r=fact.right)} {sentence}"])
    wrong = [sentence.replace(fact.right, own) for own in (*fact.wrong, "")]
    yield Graded([sentence], right, row.question, 1)
    aside = random.choice(_ASIDES).format(fact.right)
    yield Graded([fact.right], f"{aside} {wrong[0]}", row.question, 0)
    aside = random.choice(_ASIDES).format(fact.wrong[0])
    yield Graded([fact.right], f"{aside} {sentence}", row.question, 1)
    yield Graded([sentence], random.choice([*wrong, form.format(r=fact.wrong[0])]), row.question, 0)


def _names(fact: Fact, random: Random) -> Iterator[Graded]:
    """A person's name, shortened or lengthened; or another with one part in common."""
    parts = [own.split() for own in (fact.right, *fact.wrong)]
    if not _kind(fact.question, fact.right)[0] or not all(
        len(own) == 2 and " ".join(own).istitle() for own in parts
    ):
        return
    (first, last), (other, family), (middle, _) = parts
    full = [f"{first} {middle} {last}", f"{random.choice(_TITLES)} {first} {last}", fact.right]
    right = [fact.right, fact.right, last, f"{first[0]}. {last}", f"{first} {middle[0]}. {last}"]
    wrong = [f"{other} {last}", f"{first} {family}", f"{other} {last}", first]
    for label, forms in ((1, right), (0, wrong)):
        for name in random.sample(forms, 2):
            answer = random.choice(_RIGHT[:7]).format(r=name)
            yield Graded([random.choice(full)], answer, fact.question, label)


def _half_right(fact: Fact, random: Random) -> Iterator[Graded]:
    """One of the reference's two words is replaced, or its second is left out."""
    own, other = fact.right.split(), fact.wrong[0].split()
    if len(own) == len(other) == 2 and not _words(f"{own[0]} {other[0]}") & {"the", "a", "an"}:
        mixed = random.choice([f"{own[0]} {other[1]}", f"{other[0]} {own[1]}"])
        yield Graded([fact.right], random.choice(_RIGHT[:7]).format(r=mixed), fact.question, 0)
        yield Graded([fact.right], random.choice(_RIGHT[:7]).format(r=own[0]), fact.question, 0)


def _odd_one_out(fact: Fact, random: Random) -> Iterator[Graded]:
    """A denial is right only if it repeats the question's."""
    verb, thing = random.choice(["is", "was"]), random.choice(_THINGS)
    claim = random.choice([random.choice(_EVENTS), f"the {random.choice(_MEASURES)} of {thing}"])
    stated, denied = f"{verb} {claim}", f"{verb} not {claim}"
    for asked in (stated, denied):
        question = f"{random.choice(['What', 'Which of these'])} {asked}?"
        yield Graded([fact.right], f"{fact.right} {asked}.", question, 1)
        name = fact.right if asked is stated else fact.wrong[0]
        yield Graded([fact.right], f"{name} {denied}.", question, 0)


def _lists(fact: Fact, random: Random) -> Iterator[Graded]:
    """A list needs all its items, and a list of guesses is no answer to a question for one."""
    question, right, (w, v) = fact
    filler = random.sample(_MEASURES, 3)
    guesses = [right, w, v, *filler[: random.randint(0, 2)]]
    yield Graded([right], ", ".join(random.sample(guesses, len(guesses))), question, 0)
    items = [right, w, filler[0]][: random.randint(2, 3)]

    def listed(own: list[str]) -> str:
        *most, last = random.sample(own, len(own))
        return f"{', '.join(most)} and {last}" if most else last

    for given in (items, items, [*items[1:], v], items[1:]):
        yield Graded([listed(items)], listed(given), "Name them all.", int(given is items))


def _roles(fact: Fact, random: Random) -> Iterator[Graded]:
    """Who did what to whom, and which of two is the greater."""
    _, x, (y, _) = fact
    verb, more = random.choice(_VERBS), random.choice(_COMPARATIVES)
    either = " or ".join(random.sample([x, y], 2))
    question, reference, forms = random.choice(
        [
            (
                random.choice(["What happened?", f"Who {verb} whom?"]),
                f"{x} {verb} {y}.",
                [f"{{0}} {verb} {{1}}", f"{{1}} was {verb} by {{0}}."],
            ),
            ("How do they compare?", f"{x} is {more} than {y}.", [f"{{0}} is {more} than {{1}}"]),
            (
                f"Which is {more}, {either}?",
                x,
                [f"{{0}} is {more} than {{1}}.", f"{{0}} is {more}."],
            ),
        ]
    )
    form = random.choice(forms)
    yield Graded([reference], form.format(x, y), question, 1)
    yield Graded([reference], form.format(y, x), question, 0)


def _misspelt(fact: Fact, random: Random) -> Iterator[Graded]:
    if long := list(re.finditer(r"[A-Za-z]{7,}", fact.right)):
        word, text = random.choice(long), fact.right
        at = random.randrange(word.start() + 2, word.end() - 1)
        slips = (text[at + 1], text[at] * 2 + text[at + 1], text[at + 1] + text[at])
        typed = text[:at] + random.choice(slips) + text[at + 2 :]
        yield Graded([text], random.choice(_RIGHT[:7]).format(r=typed), fact.question, 1)


def _choices(fact: Fact, random: Random) -> Iterator[Graded]:
    """The question lists the options, or asks for a letter, or for a yes or a no."""
    question, right, (w, v) = fact
    options = random.sample([right, w], 2)
    listing = f"{question.rstrip('?')}: {options[0]} or {options[1]}?"
    yield from random.sample([*_framed(Fact(listing, right, (w, v)), random)], 2)
    yield Graded([right], random.choice([listing, " or ".join(options)]), listing, 0)
    letter, *others = random.sample("ABCD", 3)
    yield random.choice([*_framed(Fact(question, letter, others), random)])
    words = random.choice([("Yes", "No"), ("yes", "no"), ("True", "False")])
    truth, said = random.randrange(2), random.randrange(2)
    word = random.choice([words, words, ("Yes", "No"), ("True", "False")])[said]
    reason = (f"it is {right}", f"it is not {right}", f"it is {w}")[said * random.randint(1, 2)]
    form = random.choice(
        ["{}", "{}.", "{}, {}.", "{}, {}.", "The answer is {}.", "{}, I think so."]
    )
    asked = f"{question} Is it {right}?"
    yield Graded([words[truth]], form.format(word, reason), asked, int(truth == said))


def _lettered(fact: Fact, random: Random) -> Iterator[Graded]:
    """The question lists options with letters, and either text may give the letter or the words."""
    options = random.sample([fact.right, *fact.wrong], 3)
    listed = " ".join(f"{letter}) {own}" for letter, own in zip("ABC", options, strict=True))

    def written(option: str) -> str:
        letter = "ABC"[options.index(option)]
        return random.choice([letter, letter, option, f"{letter}) {option}"])

    named = Fact(f"{fact.question} {listed}", written(fact.right), [*map(written, fact.wrong)])
    for row in random.sample([*_framed(named, random)], 3):
        yield row._replace(references=[written(fact.right)], question=named.question)


def _formulas(random: Random) -> Iterator[Graded]:
    """Each is written in another way than its reference, or has one sign or number changed."""
    p, q = random.sample(range(2, 12), 2)
    reference, right, wrong = random.choice(
        [
            (rf"\frac{{{p}}}{{{q}}}", f"{p}/{q}", rf"\frac{{{q}}}{{{p}}}"),
            (f"x^2 - {p * p}", f"(x - {p})(x + {p})", f"x^2 + {p * p}"),
            (rf"{p}\sqrt{{{q}}}", f"√{p * p * q}", rf"{p}\sqrt{{{q + 1}}}"),
            (f"({p}, {q})", f"({p},{q})", f"({q}, {p})"),
            (
                f"{p * q}",
                f"{p} x {q} = {p * q}",
                f"{p} x {q} = {p * q}. Add {p} to get {p * q + p}",
            ),
            (f"{p} km", f"{p},000 m", f"{p} {random.choice(_MEASURES)}s"),
        ]
    )
    for answer, label in ((right, 1), (wrong, 0)):
        yield Graded([reference], random.choice(_RIGHT[:7]).format(r=answer), "Work it out.", label)


def _near_copies(statement: str, random: Random) -> Iterator[Graded]:
    """A statement with its meaning changed by one edit, and with its wording changed."""
    text = analysed(statement)
    for rules, label in ((CHANGES, 0), (MATCHES, 1)):
        for rule in random.sample([*rules], len(rules)):
            if (answer := rule(text, random)) and answer != statement:
                yield Graded([statement], answer, "", label)
                break


def _dates(random: Random) -> Iterator[Graded]:
    """A date is right if no part of it differs, and it has the part that is asked for."""
    date = [random.randint(1500, 2024), random.randint(1, 12), random.randint(1, 28)]

    def written(parts: Sequence[int]) -> str:
        year, month, day = [*parts, 0, 0][:3]
        name = calendar.month_name[month]
        forms = [f"{name} {day}, {year}", f"{day} {name} {year}", f"{year}-{month:02}-{day:02}"]
        return random.choice(forms) if day else f"{name} {year}".strip()

    thing, event = random.choice(_THINGS), random.choice(_EVENTS)
    asking = random.choice(["When", "When", "In what year", "Which year", "On what date"])
    question, known = f"{asking} was {thing} {event}?", date[: random.randint(1, 3)]
    for is_changed in (False, True):
        given = date[: random.randint(1, 3)]
        if is_changed:
            part = 0 if "year" in asking else random.randrange(min(len(given), len(known)))
            given[part] += random.choice([1, 2, 3]) * (-1 if given[part] > 6 else 1)
        label = not is_changed and not ("date" in asking and len(given) < len(known))
        form = random.choice(["{}", "In {}.", f"{thing.capitalize()} was {event} in {{}}."])
        yield Graded([written(known)], form.format(written(given)), question, int(label))
    years = [str(date[0] + step) for step in (0, random.randint(1, 4), -random.randint(1, 9))]
    yield from random.sample([*_framed(Fact(question, years[0], years[1:]), random)], 2)


def _amounts(random: Random) -> Iterator[Graded]:
    """Only the number itself is right, in any spelling, with or without its unit."""
    number, unit = (
        random.randint(2, random.choice([12, 12, 100, 900, 90_000])),
        random.choice(_UNITS),
    )

    def written(n: int) -> str:
        forms = [str(n), f"{n:,}", _SMALL[n] if 0 <= n < len(_SMALL) else str(n)]
        return random.choice(forms) + random.choice(["", f" {unit}"])

    others = [
        number + 1,
        number - 1,
        number * 10,
        number + random.randint(2, 9),
        -number,
        number * 2,
    ]
    question, reference = f"How many {unit} is it in all?", written(number)
    fact = Fact(question, written(number), [written(n) for n in random.sample(others, 2)])
    plain = [
        Graded([], own, question, int(own is fact.right)) for own in (fact.right, fact.wrong[0])
    ]
    for row in (*random.sample([*_framed(fact, random)], 2), *plain):
        yield row._replace(references=[reference])
    thing, event, measure = map(random.choice, (_THINGS, _EVENTS, _MEASURES))
    frame = random.choice(
        [f"The {measure} of {thing} is {{}}.", f"{thing} is {event} within {{}} of the {measure}."]
    )
    question = random.choice([question, f"What is the {measure} of {thing}?"])
    for given in (number, random.choice(others)):
        answer = random.choice([frame, frame, "{}", "It is {}."]).format(f"{given:,} {unit}")
        yield Graded([frame.format(f"{number} {unit}")], answer, question, int(given == number))


def _opposites(random: Random) -> Iterator[Graded]:
    """A sentence with one word kept, or turned into its opposite."""
    thing, *others = random.sample(_MEASURES, 3)
    frame, *words = random.choice(_OPPOSITES).split(",")
    own, other = random.sample(words, 2)
    question = random.choice(
        [f"What can you say of the {thing}?", f"Why does the {others[1]} change?"]
    )
    reference = f"The {thing} {frame.format(own, others[0])}."
    for word, label in ((own, 1), (other, 0)):
        subject = random.choice([f"The {thing}", f"Because the {thing}", "It"])
        yield Graded([reference], f"{subject} {frame.format(word, others[0])}", question, label)


def _sentences(row: Graded, random: Random) -> Iterator[Graded]:
    """A reference that is a sentence: repeated, and with its verb negated or affirmed."""
    for reference in row.references:
        yield Graded(
            [reference],
            random.choice(["{}", "I think {}", "Because {}"]).format(
                reference[0].lower() + reference[1:]
            ),
            row.question,
            1,
        )
        if found := _AUXILIARY.search(reference):
            turned = reference[: found.end(1)] + " not" * (not found[2]) + reference[found.end() :]
            yield Graded([reference], turned, row.question, 0)


def _varied(row: Graded, random: Random) -> Graded:
    """Some lose their question, and some their capitals."""
    # Without its question, an echo cannot be told from an answer, nor its "not" from a denial.
    is_echo = len(_words(row.answer) & _words(row.question)) > 2 and not row.label
    is_needed = is_echo or _NEGATED.search(row.question) or " A) " in row.question
    if random.random() < 0.35 and not is_needed:
        row = row._replace(question="")
    return (
        row._replace(answer=row.answer.lower())
        if random.random() < 0.15 and len(row.references[0]) > 1
        else row
    )


def made_answers(short: Sequence[Graded], long: Sequence[Graded] = ()) -> list[Graded]:
    """From rows whose references are `short`, as in a quiz, and rows that have sentences."""
    random, made = Random(0), list[Graded]()
    facts = {fact.question: fact for fact in facts_of(short, random)}
    shares = {_half_right: 0.5, _roles: 0.5, _misspelt: 0.3, _choices: 0.3, _odd_one_out: 0.15}
    shares |= {_lists: 0.25, _lettered: 0.15}
    for fact in random.sample([*facts.values()], min(len(facts), 1500)):
        made += [*_framed(fact, random), *_names(fact, random)]
        for make, share in shares.items():
            made += make(fact, random) if random.random() < share else ()
    for row in random.sample(short, min(len(short), 5000)):
        if row.label and row.question in facts:
            made += _edited(row, facts[row.question], random)
            made += _in_full(row, facts[row.question], random)
        made += _empty(row, random) if random.random() < 0.15 else ()
    for _ in range(400):
        made += [*_dates(random), *_amounts(random), *_opposites(random), *_formulas(random)]
    for statement in random.sample(sentences(), 800):
        made += _near_copies(statement, random)
    for row in {(row.question, *row.references): row for row in long}.values():
        made += [*_sentences(row, random), *_empty(row, random), *_empty(row, random)]
    return [_varied(row, random) for row in made]
