"""Changes in the small words that the flags leave out, such as "its", "this" and "has"."""

import re
from collections.abc import Iterator

from pairlens._meaning.flags import Flag
from pairlens.pipelines._diff.stretches import edited_sites
from pairlens.pipelines._diff.wording import Wording, flag_at

# A kind of flag, and the two sides of an edit, in either order.
_SWAPS = [
    (kind, re.compile(one, re.IGNORECASE), re.compile(other, re.IGNORECASE))
    for kind, one, other in (
        ("pronoun", r"its(?: own)?", r"y?our(?: own)?"),
        ("quantifier", r"this|that|these|those", r"any|all|every"),
        ("quantifier", r"(?:any|all|every)(?: \w+)?", r"(?:certain|some)(?: \w+)?"),
        ("modal", r"ha(?:s|ve|d)(?: \w+(?:ed|id|en|de|nt))?", r"(?:will|shall)(?! have)( \w+)?"),
        ("modal", r"was|were", r"(?:will|shall) be"),
        ("quantifier", r"(?:but )?not limited to|without limitation", r"only|solely|limited to"),
        ("connective", r"through", r"and|or"),
    )
]


def filler_flags(old: Wording, new: Wording) -> Iterator[Flag]:
    """One for each edit that is nothing but such a swap.

    >>> [(own.a, own.b) for own in filler_flags(Wording("At its cost"), Wording("At our cost"))]
    [('its', 'our')]
    """
    for here, there in edited_sites(old.text, new.text):
        a, b = old.text[slice(*here)], new.text[slice(*there)]
        for kind, one, other in _SWAPS:
            if any(one.fullmatch(x) and other.fullmatch(y) for x, y in ((a, b), (b, a))):
                yield flag_at(kind, (old, new), [[here], [there]])
