"""Phrases of contracts that say the same, such as "prior to" and "before".

Where one version has put one for another, it is put back before the two are compared.
`equivalents.txt` lists them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from pairlens._lexicon.closed_classes import SENSES
from pairlens._lexicon.tables import once
from pairlens._meaning.flags import Span
from pairlens.pipelines._diff.pairing import equal_runs
from pairlens.pipelines._diff.wording import Replacement, Wording

_CLASSES = Path(__file__).with_suffix(".txt")
_THIS_TEXT = (
    "[this|these] "
    "[agreement|contract|terms|lease|policy|section|clause|letter|amendment|guaranty|license]"
)
_WORD = re.compile(r"\w+(?:['-]\w+)*|[^\w\s,]")
_ABSENT = ()
_LONGEST = 6  # words

Phrase = tuple[str, ...]


def _forms(word: str) -> list[str]:
    stem = word.removesuffix("*")
    bare = stem.removesuffix("e")
    return [stem] if stem == word else [stem, f"{stem}s", f"{bare}ed", f"{bare}ing"]


@once
def _classes() -> dict[Phrase, set[int]]:
    """For each phrase, the lines that have it."""
    found = defaultdict(set)
    lines = (line for line in _CLASSES.read_text("utf-8").splitlines() if line[0] != "#")
    for number, line in enumerate(lines):
        for member in line.replace("THIS_TEXT", _THIS_TEXT).split(", "):
            parts = re.split(r"\[(.*?)\]", member)  # every second one is a choice
            for chosen in product(*(part.split("|") for part in parts)):
                for phrase in product(*map(_forms, "".join(chosen).split())):
                    found[phrase].add(number)
    found[_ABSENT] = found.pop(("-",))  # a text's own "-" may be a minus sign
    return dict(found)


def are_equivalent(x: str, y: str) -> bool:
    """Whether two words in lower case are in one class."""
    return not _classes().get((x,), set()).isdisjoint(_classes().get((y,), ()))


class _Use(NamedTuple):
    """A listed phrase where a sentence was edited."""

    phrase: Phrase
    words: range
    span: Span
    sites: set[int]  # the edits that it touches, numbered alike in both sentences
    edited: int  # how many of its words the other sentence lacks there
    is_denied: bool  # as in "not required to", which is not "shall not"


def _uses(words: list[str], spans: list[Span], runs: list[tuple[int, int]]) -> Iterator[_Use]:
    """`runs` are the start and length of each stretch that the other sentence has too."""
    touched: dict[range, dict[int, int]] = defaultdict(dict)  # the edited words at each site
    done = 0
    for site, (start, size) in enumerate([*runs, (len(words), 0)]):
        for first in range(max(done - _LONGEST + 1, 0), start + 1):
            for last in range(max(first + 1, done), min(first + _LONGEST, len(words)) + 1):
                if tuple(words[first:last]) in _classes():
                    touched[range(first, last)][site] = max(min(last, start) - max(first, done), 0)
        done = start + size
    for own, sites in touched.items():
        is_denied = own.start > 0 and words[own.start - 1] in ("not", "no", "never")
        phrase, span = tuple(words[own.start : own.stop]), (spans[own[0]][0], spans[own[-1]][1])
        yield _Use(phrase, own, span, set(sites), sum(sites.values()), is_denied)


def _replacements(old: list[_Use], new: list[_Use]) -> Iterator[tuple[_Use, _Use]]:
    """The phrases that stand for each other: first those in one place, and the longest."""
    kept = set.intersection(*({use.phrase for use in own if use.edited} for own in (old, new)))

    def stands_for(a: _Use, b: _Use) -> bool:
        if _classes()[a.phrase].isdisjoint(_classes()[b.phrase]) or a.phrase == b.phrase:
            return False
        if a.phrase[-2:-1] == b.phrase[-2:-1] == ("this",) and a.phrase[-1] != b.phrase[-1]:
            return False  # either may be "hereof", but a section is not the agreement
        # A word with a meaning of its own may have moved with its clause.
        may_move = all(
            use.edited and " ".join(use.phrase) not in SENSES and use.phrase not in kept
            for use in (a, b)
        )
        is_in_place = a.edited + b.edited > 0 and bool(a.sites & b.sites)
        return a.is_denied == b.is_denied and (is_in_place or may_move)

    taken: tuple[set[int], set[int]] = (set(), set())
    for a, b in sorted(
        (pair for pair in product(old, new) if stands_for(*pair)),
        key=lambda pair: (not pair[0].sites & pair[1].sites, -pair[0].edited - pair[1].edited),
    ):
        if taken[0].isdisjoint(a.words) and taken[1].isdisjoint(b.words):
            taken[0].update(a.words)
            taken[1].update(b.words)
            yield a, b


def reconciled(old: Wording, new: Wording) -> tuple[Wording, Wording]:
    """Two sentences, with the old one's phrases in both, and without idle ones that only one has.

    >>> old, new = Wording("I hereby pay prior to May."), Wording("I pay before June.")
    >>> [wording.text for wording in reconciled(old, new)]
    ['I pay prior to May.', 'I pay prior to June.']
    """
    texts = old.text, new.text
    spans = [[word.span() for word in _WORD.finditer(text)] for text in texts]
    words = [[texts[side][slice(*span)].lower() for span in spans[side]] for side in (0, 1)]
    runs, uses = equal_runs(*words), list[list[_Use]]()
    for side, text in enumerate(texts):
        found = _uses(words[side], spans[side], [(run[side], run[2]) for run in runs])
        # A capital inside a sentence marks a defined term, for which no other word will do.
        uses.append(
            [use for use in found if not (use.words[0] and text[use.span[0] :][:2].istitle())]
        )
    pairs = [*_replacements(*uses)]
    edits: tuple[list[Replacement], list[Replacement]] = ([], [])
    for a, b in pairs:
        written = old.text[slice(*a.span)]
        edits[1].append((*b.span, written.lower() if b.words[0] and not a.words[0] else written))
    for side in (0, 1):
        taken = {word for pair in pairs for word in pair[side].words}
        here, there = (Counter(x.removesuffix("'s") for x in words[k]) for k in (side, 1 - side))
        surplus = here - there  # the others only moved
        edits[side].extend(
            (*use.span, "")
            for use in uses[side]
            if _classes()[use.phrase] & _classes()[_ABSENT]
            and use.edited == len(use.words)
            and taken.isdisjoint(use.words)
            and max(use.phrase, key=len) in surplus
        )
    return old.replaced(edits[0]).without([]), new.replaced(edits[1]).without([])
