"""Revisions of contract clauses and of whole documents, with the right answer for each.

The first half of the contracts is for development, and the second for reporting.
"""

import csv
import random
import re
import textwrap
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from scripts.corpora.datasets import contract_paragraphs

WRITTEN = Path(__file__).with_name("revisions.tsv")
_MARKER = re.compile(r"(?:\(\w{1,4}\)|(?:Section )?\d+(?:\.\d+)*\.?|[A-Z]\.) ")
_PARTIES = "Company|Parent|Licensor|Licensee|Buyer|Seller|Supplier|Customer|Recipient|Distributor"

# Each rule is a kind, a pattern, and what replaces its first match.
MATERIAL = (
    ("amount", r"(?<=\$)(\d)", r"1\1"),
    ("amount", r"\b(\d+)(?= ?%)", r"\1.5"),
    ("period", r"\b(day|month)s\b", "years"),
    ("period", r"\b[Bb]usiness [Dd]ays\b", "days"),
    ("period", r"\bprior to\b", "after"),
    ("party", rf"\b({_PARTIES})\b(.{{5,120}}?)\b(?!\1)({_PARTIES})\b", r"\3\2\1"),
    ("party", rf"(?<=the )(?:{_PARTIES})\b", "Guarantor"),
    ("modal", r"\b(?:shall|will)\b(?! not)", "may"),
    ("modal", r"\bmay\b(?! not| be)", "must"),
    ("negation", r"\b(shall|will|may|does|is) not\b", r"\1"),
    ("negation", r"\b(shall|will)\b(?! not)", r"\1 not"),
    ("law", r"\b(?:Delaware|New York|California|Maryland)\b", "Ontario"),
    ("logic", r"(?<=[a-z]) and (?=[a-z])", " or "),
    ("logic", r"(?<=[a-z]) or (?=[a-z])", " and "),
    ("exception", r"\.$", ", except in an emergency."),
    ("exception", r"\.$", " unless the auditors object."),
    ("dropped", r",? \b(?:unless|provided that|so long as|subject to|if) [^,.;()]{10,}", ""),
    ("dropped", r" (?:reasonably|materially|promptly|written|material|reasonable)(?= [a-z])", ""),
)
HARMLESS = (
    ("modal", r"\bshall\b", "will"),
    ("modal", r"\bshall not\b", "must not"),
    ("phrase", r"\bprior to\b", "before"),
    ("phrase", r"\bin the event that\b", "if"),
    ("phrase", r"\bpursuant to\b", "under"),
    ("phrase", r"\bwith respect to\b", "regarding"),
    ("phrase", r"\bset forth\b", "set out"),
    ("phrase", r"\bhereby ", ""),
    ("number", r"\b[a-z]+ \((\d+)\)(?= \w+ ?(?:[Dd]ays|months|years))", r"\1"),
    ("order", r"^If ([^,.]+), ((?:the|such|it|each) [^.;]+)\.$", r"Then \2 if \1."),
    ("order", r"\bthe (terms|provisions) of this Agreement", r"this Agreement's \1"),
    ("punctuation", r"; ", ", "),
)


class Revision(NamedTuple):
    """One clause before and after."""

    is_material: bool
    kind: str
    old: str
    new: str


@cache
def paragraphs(split: str) -> list[str]:
    """Those of "dev" or "test", in their order. None of the second is in the first."""
    found = contract_paragraphs()
    first = dict.fromkeys(found[: len(found) // 2])
    if split == "dev":
        return [*first]
    return [own for own in dict.fromkeys(found[len(found) // 2 :]) if own not in first]


def clauses(split: str) -> list[str]:
    """The paragraphs that are whole sentences, without their numbers."""
    bare = (
        own[found.end() :] if (found := _MARKER.match(own)) else own for own in paragraphs(split)
    )
    whole = (own for own in bare if 100 < len(own) < 1500 and own[0].isupper() and own[-1] == ".")
    return [*dict.fromkeys(own for own in whole if not re.search(r"[*_<|`\\]", own))]


def checksum(clause: str) -> str:
    return f"{zlib.crc32(clause.encode()):08x}"


def edited(clause: str, edits: str) -> str:
    """`edits` are as "old => new && old => new".

    A "*" on the left is any text, which `\\1` stands for on the right.
    """
    for edit in edits.split(" && "):
        old, _, new = edit.partition(" =>")
        pattern = re.escape(old).replace(r"\*", "(.*)")
        clause, count = re.subn(pattern, new.removeprefix(" "), clause, count=1)
        assert count, edit
    return clause


def written(split: str, *, apart: bool = False) -> list[Revision]:
    """Those that a language model wrote and labelled, for the clauses that this copy has.

    With `apart`, each edit of a harmless revision is a revision of its own.
    """
    known = {checksum(own): own for own in paragraphs(split)}
    with WRITTEN.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["split"] == split]
    return [
        Revision(row["kind"] != "harmless", row["kind"], old, edited(old, edits))
        for row in rows
        if (old := known.get(row["clause"]))
        for edits in (
            row["edits"].split(" && ") if apart and row["kind"] == "harmless" else [row["edits"]]
        )
    ]


def by_rule(split: str, each: int = 30) -> Iterator[Revision]:
    """Up to `each` for every rule."""
    pool, draw = clauses(split), random.Random(0)
    for is_material, rules in ((True, MATERIAL), (False, HARMLESS)):
        for kind, pattern, replacement in rules:
            fitting = [*filter(re.compile(pattern).search, pool)]
            for old in draw.sample(fitting, min(each, len(fitting))):
                yield Revision(is_material, kind, old, re.sub(pattern, replacement, old, count=1))


def revised_at_random(clause: str, draw: random.Random) -> str:
    """By up to three rules."""
    fitting = [rule for rule in MATERIAL + HARMLESS if re.search(rule[1], clause)]
    for _, pattern, replacement in draw.sample(fitting, min(len(fitting), draw.randint(1, 3))):
        clause = re.sub(pattern, replacement, clause, count=1)
    return clause


class Documents(NamedTuple):
    """Two versions, and the numbers of the paragraphs that belong together in each."""

    old: str
    new: str
    groups: list[tuple[tuple[int, ...], tuple[int, ...]]]


def documents(
    pool: list[str], size: int, draw: random.Random, rewritten: dict[str, str], share: float = 0.4
) -> Documents:
    """Consecutive clauses, of which a `share` are edited; some split, joined, moved or replaced.

    A clause that is a key of `rewritten` becomes its value. The new version is renumbered and
    wrapped, and the added clauses come from those that follow, so they are on the same subject.
    """
    start = draw.randrange(len(pool) - 2 * size)
    old, spare = pool[start : start + size], iter(pool[start + size :])
    for clause in rewritten:
        old.insert(draw.randrange(len(old)), clause)
    units: list[tuple[tuple[int, ...], list[str]]] = []  # old paragraphs, and what they became
    for number, clause in enumerate(old):
        text = revised_at_random(clause, draw) if draw.random() < share else clause
        text, chance = rewritten.get(clause, text), draw.random()
        ends = [found.end() for found in re.finditer(r"(?<=[a-z]{3})\. (?=[A-Z][a-z])", text)]
        if chance < 0.04:
            units.append(((number,), []))
        elif chance < 0.08 and units and all(units[-1]) and len(units[-1][1]) == 1:
            members, (first,) = units.pop()
            units.append(((*members, number), [f"{first} {text}"]))
        elif chance < 0.2 and ends:
            units.append(((number,), [text[: (cut := draw.choice(ends)) - 1], text[cut:]]))
        else:
            units.append(((number,), [text]))
        if draw.random() < 0.04:
            units.append(((), [next(spare)]))
    for _ in range(1 + size // 30):
        first = draw.randrange(len(units))
        block = [units.pop(first) for _ in units[first : first + draw.randint(1, 5)]]
        place = draw.randrange(len(units))
        units[place:place] = block
    new, groups = list[str](), []
    for members, texts in units:
        groups.append((members, tuple(range(len(new), len(new) + len(texts)))))
        new += texts
    return Documents(
        "\n\n".join(f"{n // 8 + 1}.{n % 8 + 1}. {text}" for n, text in enumerate(old)),
        "\n\n".join(
            textwrap.fill(f"{n // 7 + 1}.{n % 7 + 1}. {text}", 90) for n, text in enumerate(new)
        ),
        groups,
    )
