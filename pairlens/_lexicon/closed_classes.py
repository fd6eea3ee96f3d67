"""The closed classes of English, by meaning: modals, quantifiers, pronouns and the like.

Each line of a group gives one or more meanings, and the words and phrases that can have them. Two
members of a group conflict if they share no meaning. A meaning that starts with "!" is *heavy*: it
changes a sentence when it is added. One that starts with "~" is *light*, and never does.
"""

import re
from itertools import product
from typing import NamedTuple

_GROUPS = {
    # These are no terms, so they raise no flag by themselves. Each still needs a reason to differ.
    "filler": """
        none: a, an, the, this, that, these, those, there, it, its, itself, 's, no., #, own
        none: am, is, having, ever, myself, ourselves, yourself, himself, herself, themselves
        none: are, was, were, be, been, being, do, does, did, has, have, had
        none: please, pls, plz, kindly, thanks, thank you, many thanks, thanks in advance
        none: hey, dear, ok, okay, oh, um, uh, sorry, excuse me, really, actually, just, simply
        none: very, quite, indeed, basically, exactly, currently, hereby, anyway, however
        none: also, of course, hi, hello
        none: in fact, by the way, btw, fyi, for your information, for the record, in other words
        none: to be [clear|honest], as you know, you know, i mean, as well, too
        none: then, so, thus, or not
        none: [please |]note that, be [advised|aware] that, keep in mind that, it is true that
        none: [can|could|would|will] you [please|kindly|tell me|let me know], do you know
        none: tell me, let me know, i [wonder|was wondering]
        none: i [want|need|would like|'d like] to know
        none: not [only|just|merely], go ahead and, if you [can|could|would], if possible
        """,
    "negation": """
        not: not, no, never, none, nobody, no one, noone, nothing, nowhere, neither, without, non
        not: no longer, hardly, barely, scarcely, free of, lack, lacks, lacked, lacking, w/o
        not: [fail|fails|failed|failing|failure|refuse|refuses|refused|refusing|yet|declined] to
        not: [unable|unwilling|neglected|declines|neglects] to, [by no means|under no circumstances]
        not: [forget|forgets|forgot|forgotten|cease|ceases|ceased|omitted] to
        not: in no [event|case|way], at no time, not at all
        """,
    "modal": """
        must: must, [have|has|had|having|got] to, got ta, mandatory, required, necessary
        must wish: need, [need|needs|needed] to
        wish: [want|wants|wanted|wish|wishes] to, wan na, would like to
        must: [required|obliged|obligated|bound|compelled] to, compulsory, obligatory
        must will: shall, [agree|agrees|undertake|undertakes] to
        should: should, ought to, [supposed|advised|encouraged|recommended] to, had better
        ~will: will, going to, gon na
        ~will should: would
        can may: can, able to, capable of
        can may might: could
        !may might: may
        !may: [allowed|permitted|entitled|authorized|authorised|free] to, optional, optionally
        may: allowed, permitted
        !may: [has|have|reserves|reserve] the [right|option] to
        !might: might, maybe, perhaps, possibly
        !likely: probably, likely to
        """,
    "quantifier": """
        all: all, every, each, entire, whole, everyone, everybody, everything, everywhere
        ~all some: any
        all some: anyone, anybody, anything, anywhere
        all both: both
        !most: most, majority of, [almost|nearly] [all|every|everyone], mostly, mainly
        many: many, much, numerous, [a lot|lots|plenty] of, a lot
        many some: several, multiple, various, a number of
        some: some, someone, somebody, something, somewhere, certain
        some few: a few, a little, a couple of, a handful of
        !few: few, minority of
        !some: partly, partially, in part
        !only: only, solely, exclusively, alone, nothing but
        all: fully, completely, entirely, in full, totally, wholly
        """,
    "frequency": """
        always: always, at all times, every time, each time, all the time, constantly
        !usually: usually, normally, generally, typically, ordinarily
        !usually often: often, frequently, regularly
        !sometimes: sometimes, occasionally, at times, from time to time, now and then
        !rarely: rarely, seldom, infrequently
        """,
    "question": """
        where: where, [what|which] [place|location]
        when: when, whenever, [what|which] [time|date|day|year|hours], how soon
        why: why, how come, what reason
        who: who, whom, which person
        whose: whose
        how: how, [what|which] way, how to, how [do|can|should|could|would|might] [i|we|you|one]
        how: how does one, [the |][best |]way to
        which amount: what
        which: which
        amount: how much
        count: how many, what number of
        duration: how long, how much time, how many [days|hours|minutes|weeks|months|years]
        distance: how far, what distance
        rate: how [often|frequently], how many times
        age: how old, what age
        """,
    "pronoun": """
        i: i, me, my, mine
        we: we, us, our, ours
        you: you, your, yours, u, ur
        he: he, him, his
        she: she, her, hers
        they: they, them, their, theirs
        he she they: he or she, him or her, his or her, he / she, his / her
        """,
    "connective": """
        ~and: and, &, as well as, along with, together with, but, yet
        ~or: or, either, nor
        ~both: and / or
        !if: if, provided that, providing that, [as|so] long as, on condition that, subject to
        !if: in [case|the event] [that|of], in case, in the event
        if: whether
        !except: unless, except, except for, excluding, other than, apart from, save for, but not
        !except: with the exception of
        including: including, such as, inclusive of, for example, for instance, e.g.
        because: because, because of, [due|owing|thanks] to, as a result of
        although and: although, though, even though, even if, despite, in spite of, regardless of
        instead: instead of, rather than
        """,
    "bound": """
        !above: [more|greater|higher|larger|bigger] than, in excess of, exceeding, >
        above least: over, above
        !least: at least, [no|not] [less|fewer] than, [a |]minimum of, or more, > =, >=, ≥
        !least: greater than or equal to
        !below: [less|fewer|lower|smaller] than, <
        below most: under, below, beneath, underneath
        !most: at most, [no|not] more than, up to, [a |]maximum of, or [less|fewer], < =, <=, ≤
        !most: less than or equal to, not to exceed, not exceeding
        equal: =, = =, ==, = = =, equals, equal to
        !unequal: ! =, !=, ! = =, ≠, < >, not equal [to|]
        about: approximately, approx., roughly, ≈, ~
        !almost: almost, nearly
        """,
    "symbol": """
        !plus: +, plus
        !minus: minus
        !times: *, ×, multiplied by
        !divided: ÷, divided by
        !power: ^, * *, to the power of
        !modulo: %, modulo
        !both: & &, &&
        !either: | |, ||
        """,
    "preposition": """
        ~to: to, toward, towards, unto
        ~to in: into
        ~from: from
        ~from out: out of
        ~for: for
        against: against, versus, vs, vs.
        ~on: on, upon, onto
        off: off
        ~in: in, inside
        ~in by: within
        out: out, outside
        up: up
        down: down
        ~by: by, via, through
        ~with: with
        ~near: between, among, amongst, near, beside, next to, alongside, close to
        ~of: of
        ~at: at, about, around, as, per, regarding, concerning
        ~than: than
        behind: behind
        front: in front of
        !before by: before, prior to, earlier than, ahead of, in advance of
        !before by: until, till, [no|not] later than, on or before
        !after: after, later than, subsequent to, [no|not] earlier than, on or after
        after: since, as of, as from
        during: during, while, whilst, throughout
        """,
}
GROUPS = ("open", *_GROUPS, "value")
OPEN, FILLER, NEGATION, MODAL, QUANTIFIER, FREQUENCY, QUESTION = range(7)
PRONOUN, CONNECTIVE, BOUND, SYMBOL, PREPOSITION, VALUE = range(7, len(GROUPS))
LIGHT, HEAVY = -1, 1
CLITICS = {
    "n't": "not",
    "nt": "not",
    "ca": "can",
    "wo": "will",
    "sha": "shall",
    "'ll": "will",
    "'d": "would",
    "'m": "am",
    "'re": "are",
    "'ve": "have",
}


class Sense(NamedTuple):
    """What a word or phrase of a closed class means."""

    group: int
    meanings: int  # bits, which `meaning` names
    weight: int  # LIGHT, 0 or HEAVY


_NAMES: dict[int, list[str]] = {group: [] for group in range(len(GROUPS))}


def _read() -> dict[str, Sense]:
    senses = {}
    for group, lines in enumerate(_GROUPS.values(), 1):
        for line in lines.strip().splitlines():
            head, _, phrases = line.strip().partition(": ")
            names = head.lstrip("!~").split()
            _NAMES[group] += [name for name in names if name not in _NAMES[group]]
            sense = Sense(group, meaning(group, *names), {"!": HEAVY, "~": LIGHT}.get(head[0], 0))
            for phrase in phrases.split(", "):
                parts = re.split(r"\[(.*?)\]", phrase)  # every second one is a choice
                choices = [part.split("|") if k % 2 else [part] for k, part in enumerate(parts)]
                for words in ("".join(chosen).split() for chosen in product(*choices)):
                    senses[" ".join(CLITICS.get(word, word) for word in words)] = sense
    return senses


def meaning(group: int, *names: str) -> int:
    """The bits of some meanings of a group."""
    return sum(1 << _NAMES[group].index(name) for name in names)


#: By word or phrase, in lower case and with a space between tokens.
SENSES = _read()
