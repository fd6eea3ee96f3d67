"""Compare the clause numbers that two versions of a paragraph cite."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from pairlens._meaning.flags import Flag
from pairlens.pipelines._diff.numbering import Citation, Renumbering, citations
from pairlens.pipelines._diff.wording import Wording, flag_at


def _mate(cited: Citation, others: Sequence[Citation], renumbering: Renumbering) -> Citation | None:
    """The first of the `others` that has its new number, or else its old one."""
    mates = [x for x in others if cited.is_internal and renumbering.explains(cited.label, x.label)]
    return next(iter(mates or [x for x in others if x.label == cited.label]), None)


def reference_flags(versions: Sequence[Wording], renumbering: Renumbering) -> Iterator[Flag]:
    """For each cited number that changed, unless its clause was renumbered in the same way.

    Numbers may change places within "Sections 4 and 5", but not between two references.
    """
    old, new = (citations(wording.text) for wording in versions)
    are_parallel = {x.reference for x in old} == {x.reference for x in new}
    for cited in old.copy():
        others = [x for x in new if x.reference == cited.reference] if are_parallel else new
        if mate := _mate(cited, others, renumbering):
            old.remove(cited)
            new.remove(mate)
    for pair in zip_longest(old, new):
        yield flag_at("reference", versions, [[cited.span] if cited else [] for cited in pair])
