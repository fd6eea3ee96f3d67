"""Read one pair's flags, doubts and reasons off the judge's arrays, and put them into words."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Postfix, Prefix

from pairlens._lexicon.language import is_mostly_foreign
from pairlens._meaning import Differences
from pairlens._meaning.answers import DIFFERENT, DOUBT, FLAG, FLAGGED_TERM, REASON, VERDICTS
from pairlens._meaning.flags import Flag, Judgement, Reason, Span
from pairlens._meaning.kinds import KIND, KINDS
from pairlens._meaning.reasons import OF_FORM, RULES
from pairlens._text.cleaning import source_spans

_CONTRACTION = re.compile(r"\b[a-z]+(?:n'?t|'(?:s|re|ve|ll|d|m))\b", re.IGNORECASE)
_MAY_BE_CONTRACTED = re.compile("'|nt|nT|Nt|NT")  # ten times as quick
_SHOWN = 40  # characters of a text that is not English


class Finding(NamedTuple):
    """One difference, with its characters in the cleaned a and b."""

    answer: int  # REASON, DOUBT or FLAG
    name: str  # of its rule or its kind
    a: list[Span]
    b: list[Span]


def _concerned(found: Differences, slot: int) -> tuple[tuple[int, int, int], list[int]]:
    """What tells a flagged slot's change from others, and the slots that the change names."""
    sides, kind = found.sides, found.verdict.item(slot)
    mate, rival = sides.mate[slot], sides.rival[slot]
    named = [slot, rival] if rival >= 0 else [slot]
    if kind == KIND["role"]:
        other = sides.places["exchanged"][slot]
        named = [slot, other, mate, sides.mate[other]]
    elif kind in (KIND["negation"], KIND["number"]) and rival < 0:  # with what it bears on
        first, end = sides.offsets[sides.side[slot] : sides.side[slot] + 2]
        near = [*range(slot + 1, min(slot + 4, end)), *range(max(slot - 1, first), slot)]
        linked = [own for own in near if max(sides.mate[own], sides.rival[own]) >= 0]
        for target in sorted(linked, key=lambda own: sides.terms["weight"][own] < 0)[:1]:
            named += [target, max(sides.mate[target], sides.rival[target])]
    first = int(min(named))
    # The model's edits in one stretch are one change.
    return (int(sides.links["stretch"][first]), first if kind >= 0 else 0, kind), named


def _flagged_terms(found: Differences, pair: int) -> Iterator[Finding]:
    sides = found.sides
    first, middle, end = sides.offsets[2 * pair : 2 * pair + 3].tolist()
    is_reported = found.probability[first:end] >= sides.pairs["least_flagged"][pair]
    groups: dict[tuple[int, int, int], set[int]] = {}
    for slot in (first + np.flatnonzero(is_reported)).tolist():
        key, named = _concerned(found, slot)
        groups.setdefault(key, set()).update(named)
    for (*_, kind), members in sorted(groups.items()):
        terms = sides.terms[slots := sorted(members)]
        spans, count = terms[["start", "end"]].tolist(), sum(slot < middle for slot in slots)
        if kind >= 0:
            name = KINDS[kind]
        elif count in (0, len(slots)):
            name = "addition"
        else:
            name = "name" if terms["is_name"].mean() > 0.5 else "word"
        yield Finding(FLAG, name, spans[:count], spans[count:])


def findings_of(found: Differences, pair: int) -> list[Finding]:
    """Of one of the pairs, with a and b as they stand in it."""
    sides, is_different = found.sides, found.pair_verdicts[pair] == DIFFERENT
    findings = list(_flagged_terms(found, pair)) if is_different else []
    pieces, starts = sides.pieces.values, sides.pieces.offsets[2 * pair : 2 * pair + 2].tolist()
    start, end = pieces["start"], pieces["end"]
    moved = {answer: Finding(answer, "order", [], []) for answer in (DOUBT, FLAG)}
    sites = sides.sites.values[slice(*sides.sites.offsets[pair : pair + 2])]
    columns = (sites[name][::-1].tolist() for name in ("first", "end", "reason", "kind", "answer"))
    for firsts, ends, reason, kind, answer in zip(*columns, strict=True):
        a, b = (
            [(start.item(at + first), end.item(at + last - 1))] if last > first else []
            for at, first, last in zip(starts, firsts, ends, strict=True)
        )
        if answer in moved and kind == KIND["order"]:  # where it was and where it is, as one
            moved[answer].a.extend(a)
            moved[answer].b.extend(b)
        elif answer != FLAGGED_TERM:
            findings.append(
                Finding(answer, RULES[reason] if answer == REASON else KINDS[kind], a, b)
            )
    findings += [own for own in moved.values() if own.a or own.b]
    return [own._replace(a=own.b, b=own.a) for own in findings] if sides.turned[pair] else findings


def _whole_words(cleaned: str, spans: list[Span]) -> list[Span]:
    """Half of a word such as "don't" stands for all of it."""
    wholes = []
    for start, end in spans:
        first, last = max(0, start - 12), end + 3
        if _MAY_BE_CONTRACTED.search(cleaned, first, last):
            for word in _CONTRACTION.finditer(cleaned, first, last):
                if word.start() < end and word.end() > start:
                    start, end = min(start, word.start()), max(end, word.end())
        wholes.append((start, end))
    return list(dict.fromkeys(wholes))


def _given(
    text: str, cleaned: str, lists: list[list[Span]]
) -> Iterator[tuple[str, tuple[Span, ...]]]:
    """For each list of spans of the cleaned text: its words, and its spans in the given text."""
    lists = [_whole_words(cleaned, own) for own in lists]
    flat = [span for own in lists for span in own]
    spans = iter(
        flat if text == cleaned else source_spans(text, *np.array(flat, int).reshape(-1, 2).T)
    )
    for count in map(len, lists):
        own = tuple(next(spans) for _ in range(count))
        yield text[own[0][0] : own[-1][1]] if own else "", own


def _typography(a: str, b: str) -> Reason:
    """What cleaning took away: accents, the shapes of quotes and dashes, and kinds of space."""
    head = Prefix.similarity(a, b)
    tail = Postfix.similarity(a[head:], b[head:])
    here, there = a[head : len(a) - tail], b[head : len(b) - tail]
    spans = [((head, head + len(own)),) if own else () for own in (here, there)]
    return Reason("typography" if (here + there).strip() else "spacing", here, there, *spans)


def judgement_of(
    findings: Sequence[Finding], texts: Sequence[str], cleaned: Sequence[str], is_unrelated: bool
) -> Judgement:
    """`texts` are the pair as it was given, and the findings' spans lie in the `cleaned` ones."""
    flags, doubts, reasons = list[Flag](), list[Flag](), list[Reason]()
    in_a = _given(texts[0], cleaned[0], [own.a for own in findings])
    in_b = _given(texts[1], cleaned[1], [own.b for own in findings])
    for own, (a, a_spans), (b, b_spans) in zip(findings, in_a, in_b, strict=True):
        if own.answer == REASON:
            reasons.append(Reason(own.name, a, b, a_spans, b_spans))
        else:
            (doubts if own.answer == DOUBT else flags).append(
                Flag(own.name, a, b, a_spans, b_spans)
            )
    if not findings and texts[0] != texts[1]:
        reasons.append(_typography(*texts))
    if flags or doubts or any(reason.rule not in OF_FORM for reason in reasons):
        a, b = (
            text[:_SHOWN] if is_mostly_foreign(own) else ""
            for text, own in zip(texts, cleaned, strict=True)
        )
        if a or b:  # our rules do not hold, and between languages every word differs
            numbers = [flag for flag in flags if flag.kind == "number"]
            return Judgement("different", (*numbers, Flag("language", a, b, (), ())))
    verdict = VERDICTS[2 if flags or is_unrelated else bool(doubts)]
    return Judgement(verdict, tuple(flags), tuple(doubts), tuple(reasons))
