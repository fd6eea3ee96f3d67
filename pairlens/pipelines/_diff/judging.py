"""Ask the judge about paired paragraphs, without what only documents have: links and citations."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from pairlens._meaning.flags import Flag
from pairlens.features._judging import judge
from pairlens.features._pairs import map_chunks
from pairlens.pipelines._diff.links import link_flags, without_targets
from pairlens.pipelines._diff.numbering import Renumbering, citations
from pairlens.pipelines._diff.references import reference_flags
from pairlens.pipelines._diff.wording import Replacement, Wording, flag_at

Versions = tuple[Wording, Wording]

_CELL = re.compile(r" ?([^|]*?) ?\|")


class Changes(NamedTuple):
    """Of one pair of paragraphs, with spans in the texts as they were written."""

    flags: list[Flag]
    doubts: list[Flag]


def _paired_cells(versions: Versions) -> list[Versions]:
    """Two rows of a table are compared cell by cell, since a value belongs to its column."""
    old, new = ([own.span(1) for own in _CELL.finditer(f"{x.text}|")] for x in versions)
    if len(old) != len(new) or len(old) == 1:
        return [versions]
    return [(versions[0].part(*a), versions[1].part(*b)) for a, b in zip(old, new, strict=True)]


def _without_citations(wording: Wording) -> Wording:
    """With one sign for every cited number, since `reference_flags` compares those."""
    signs: list[Replacement] = [(*cited.span, "§") for cited in citations(wording.text)]
    return wording.replaced(signs)


def _in_order(flags: list[Flag]) -> list[Flag]:
    return sorted(dict.fromkeys(flags), key=lambda flag: flag.b_spans or flag.a_spans)


def find_changes(paragraphs: Sequence[Versions], renumbering: Renumbering) -> list[Changes]:
    """The flags and the doubts of each pair of paragraphs."""
    changes = [Changes([*link_flags(*versions)], []) for versions in paragraphs]
    waiting: list[tuple[Changes, Versions]] = []
    for own, (old, new) in zip(changes, paragraphs, strict=True):
        for cells in _paired_cells((without_targets(old), without_targets(new))):
            own.flags.extend(reference_flags(cells, renumbering))
            waiting.append((own, (_without_citations(cells[0]), _without_citations(cells[1]))))
    texts = [(old.text, new.text) for _, (old, new) in waiting]
    parts = map_chunks(lambda chunk: judge(chunk.pairs), texts, None, "Comparing paragraphs")
    for (own, pair), found in zip(waiting, chain.from_iterable(parts), strict=True):
        own.flags.extend(flag_at(x.kind, pair, [x.a_spans, x.b_spans]) for x in found.flags)
        own.doubts.extend(flag_at(x.kind, pair, [x.a_spans, x.b_spans]) for x in found.doubts)
    return [Changes(_in_order(flags), _in_order(doubts)) for flags, doubts in changes]
