"""Find the changes of meaning between paired paragraphs, sentence by sentence."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise, product, zip_longest

import numpy as np

from pairlens._lexicon.cues import STOP_WORDS
from pairlens._meaning.flags import Flag, Span
from pairlens._text.tokenizer import split_texts
from pairlens.features._extractor import Reader
from pairlens.features._findings import flags_of
from pairlens.features._pairs import Chunk, map_chunks
from pairlens.pipelines._diff.caution import be_cautious
from pairlens.pipelines._diff.equivalents import reconciled
from pairlens.pipelines._diff.fillers import filler_flags
from pairlens.pipelines._diff.links import link_flags, without_targets
from pairlens.pipelines._diff.numbering import Renumbering, citations
from pairlens.pipelines._diff.pairing import pair_up
from pairlens.pipelines._diff.stretches import edited_spans, stretches
from pairlens.pipelines._diff.wording import Wording, flag_at, key_of

Versions = tuple[Wording, Wording]

_LONGEST = 2000  # characters of a sentence that are compared at once
_PART = 0.3  # of a sentence that another must hold, for it to count as split off from that
_CELL = re.compile(r" ?([^|]*?) ?\|")
_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+){0,4}")


def _sentence_spans(texts: Sequence[str]) -> Iterator[list[Span]]:
    tokens, offsets, starts, _ = split_texts(texts)
    bounds = np.searchsorted(tokens.sentences, offsets).tolist()
    for text_start, (first, last) in zip(starts, pairwise(bounds), strict=False):
        own = tokens.sentences[first : last + 1]
        spans = np.column_stack([tokens.start[own[:-1]], tokens.end[own[1:] - 1]]) - text_start
        yield [(start, end) for start, end in spans.tolist()]


def _paired_cells(versions: Versions) -> list[Versions]:
    """Two rows of a table are compared cell by cell, since a value belongs to its column."""
    old, new = ([own.span(1) for own in _CELL.finditer(f"{x.text}|")] for x in versions)
    if len(old) != len(new) or len(old) == 1:
        return [versions]
    return [(versions[0].part(*a), versions[1].part(*b)) for a, b in zip(old, new, strict=True)]


def _paired_sentences(versions: Versions, spans: Sequence[list[Span]]) -> Iterator[Versions]:
    """Those that differ, a long one in stretches. One without a partner has an empty one."""
    old, new = (
        [key_of(wording.text[slice(*span)]) for span in own]
        for wording, own in zip(versions, spans, strict=True)
    )
    for group in pair_up(old, new, ([True] * len(old), [True] * len(new)), _PART):
        a, b = (
            wording.part(own[members[0]][0], own[members[-1]][1]) if members else Wording("")
            for wording, own, members in zip(versions, spans, group, strict=True)
        )
        if not all(group):
            yield a, b
        elif " ".join(old[i] for i in group.old) != " ".join(new[j] for j in group.new):
            parts = ((a.part(*x), b.part(*y)) for x, y in stretches(a.text, b.text, _LONGEST))
            yield from ((x, y) for x, y in parts if x.text != y.text)


def _reference_flags(versions: Versions, renumbering: Renumbering) -> Iterator[Flag]:
    """For each cited number that changed, unless its clause was renumbered in the same way."""
    old, new = (citations(wording.text) for wording in versions)
    for own in old.copy():
        mates = [x for x in new if own.is_internal and renumbering.explains(own.label, x.label)]
        if mates := mates or [x for x in new if x.label == own.label]:
            old.remove(own)
            new.remove(mates[0])
    for pair in zip_longest(old, new):
        yield flag_at("reference", versions, [[own.span] if own else [] for own in pair])


def _term_flags(versions: Versions, defined: set[str]) -> Iterator[Flag]:
    """For each defined term that lost its capitals, or gained them."""
    for way in (1, -1):
        text, other = (wording.text for wording in versions[::way])
        for term in _CAPITALISED.finditer(text):
            plain = term[0].lower()
            if plain.removesuffix("s") not in defined or other.count(plain) <= text.count(plain):
                continue
            if text.count(term[0]) > other.count(term[0]):
                spans = [[term.span()], [(start := other.index(plain), start + len(plain))]]
                yield flag_at("name", versions, spans[::way])


def _chunk_flags(chunk: Chunk) -> list[list[Flag]]:
    batch = Reader().batch(chunk)
    if len(batch.filled):
        be_cautious(batch.differences)
    return [flags_of(batch, row, pair, loose=True) for row, pair in enumerate(chunk.pairs)]


def _whole_additions(flags: list[Flag], versions: Versions) -> Iterator[Flag]:
    """Join the flags of one added or dropped phrase, such as "unless" and "it rains"."""
    yield from (flag for flag in flags if bool(flag.a_spans) == bool(flag.b_spans))
    for side, wording in enumerate(versions):
        spans = ((flag.a_spans, flag.b_spans)[:: 1 - 2 * side] for flag in flags)
        alone = [(own, x.kind) for x, (own, other) in zip(flags, spans, strict=True) if not other]
        phrases: list[tuple[str, int, int]] = []
        for own, kind in sorted(x for x in alone if x[0]):
            start, end = own[0][0], own[-1][1]
            gap = re.findall(r"\w+", wording.text[phrases[-1][2] : start]) if phrases else ["."]
            if len(gap) <= 2 and STOP_WORDS.issuperset(gap):
                kind, start, last = phrases.pop()
                end = max(end, last)
            phrases.append((kind, start, end))
        for kind, start, end in phrases:
            if kind == "connective":  # the condition that "if" opens may be all small words
                runs = edited_spans(versions[0].text, versions[1].text)[side]
                last = max((j for i, j in runs if i <= start), default=end)
                end += len(re.split(r"[,;:()]|\.(?: |$)", wording.text[end:last])[0].rstrip())
            span, words = ((start, end),), wording.text[start:end]
            yield Flag(kind, "", words, (), span) if side else Flag(kind, words, "", span, ())


def _overlap(x: Flag, y: Flag) -> bool:
    spans = chain(product(x.a_spans, y.a_spans), product(x.b_spans, y.b_spans))
    return any(one[0] < other[1] and other[0] < one[1] for one, other in spans)


def find_changes(
    paragraphs: Sequence[Versions], renumbering: Renumbering, defined: set[str]
) -> list[list[Flag]]:
    """The flags of each pair of paragraphs, with spans in the texts as they were written.

    `defined` are the terms that the documents define, in lower case and in the singular.
    """
    flags = [[*link_flags(*versions)] for versions in paragraphs]
    passages = [
        (own, versions)
        for own, (old, new) in zip(flags, paragraphs, strict=True)
        for versions in _paired_cells((without_targets(old), without_targets(new)))
    ]
    spans = _sentence_spans([wording.text for _, versions in passages for wording in versions])
    waiting: list[tuple[list[Flag], Versions]] = []
    for own, versions in passages:
        for pair in _paired_sentences(versions, [next(spans), next(spans)]):
            if not all(wording.text for wording in pair):
                whole = [[(0, len(wording.text))] * bool(wording.text) for wording in pair]
                own.append(flag_at("addition", pair, whole))
                continue
            own += [*_reference_flags(pair, renumbering), *_term_flags(pair, defined)]
            bare = (x.without(cited.span for cited in citations(x.text)) for x in pair)
            waiting.append((own, reconciled(*bare)))
    texts = [(old.text, new.text) for _, (old, new) in waiting]
    results = chain.from_iterable(map_chunks(_chunk_flags, texts, None, "Comparing sentences"))
    for (own, pair), found in zip(waiting, results, strict=True):
        joined = _whole_additions(found, pair)
        own += [flag_at(x.kind, pair, [x.a_spans, x.b_spans]) for x in joined]
        own += [x for x in filler_flags(*pair) if not any(_overlap(x, y) for y in own)]
    return [sorted(dict.fromkeys(own), key=lambda x: x.b_spans or x.a_spans) for own in flags]
