"""Link targets, which are compared letter by letter and apart from the words."""

from collections.abc import Iterator
from itertools import zip_longest

from pairlens._io.documents.notation import LINK
from pairlens._meaning.flags import Flag, Span
from pairlens._meaning.stretches import unequal_runs
from pairlens.pipelines._diff.wording import Wording, flag_at


def _targets(wording: Wording) -> list[Span]:
    return [
        own.span("target" if own["target"] else "address") for own in LINK.finditer(wording.text)
    ]


def without_targets(wording: Wording) -> Wording:
    """Of a link, only the words stay. An address in the text becomes the word "link"."""
    replacements = []
    for own in LINK.finditer(wording.text):
        if own["address"] or own["words"] == own["target"]:
            replacements.append((*own.span(), "link"))
        else:
            replacements += [
                (own.start(), own.start("words"), ""),
                (own.end("words"), own.end(), ""),
            ]
    return wording.replaced(replacements)


def link_flags(old: Wording, new: Wording) -> Iterator[Flag]:
    """One for each target that was changed, added or removed."""
    a, b = _targets(old), _targets(new)
    written = [old.text[slice(*own)] for own in a], [new.text[slice(*own)] for own in b]
    for here, there in unequal_runs(*written):
        for spans in zip_longest(a[here], b[there]):
            yield flag_at("link", (old, new), [[own] if own else [] for own in spans])
