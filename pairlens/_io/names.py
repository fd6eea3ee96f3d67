"""The column names that people use for texts, labels and ids."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from pairlens._io.cells import as_text, tidy
from pairlens._io.messages import warn

_STEMS = (
    "sentence", "sent", "s", "text", "question", "q", "string", "phrase", "clause", "answer",
    "document", "doc", "paragraph", "title", "word", "",
)  # fmt: skip
_SIDES = (("1", "2"), ("a", "b"), ("one", "two"), ("left", "right"), ("first", "second"))
REFERENCES = ("desiredanswer", "referenceanswer", "modelanswer", "reference", "ref")
ANSWERS = ("studentanswer", "answer", "response", "candidate", "hypothesis", "hyp")

# The keys of the columns of a and b. Of two pairs that share a column, the earlier wins.
TEXT_PAIRS: tuple[tuple[str, str], ...] = (
    *((stem + a, stem + b) for stem in _STEMS for a, b in _SIDES),
    *((a + stem, b + stem) for stem in _STEMS if stem for a, b in _SIDES),
    ("premise", "hypothesis"),
    *((reference, answer) for reference in REFERENCES for answer in ANSWERS),
    *(("query", other) for other in ("candidate", "document", "passage")),
    ("question", "answer"),
    ("question", "sentence"),
    ("original", "paraphrase"),
    ("text", "textpair"),
    ("source", "target"),
)

LABELS = frozenset({
    "label", "labels", "goldlabel", "gold", "score", "goldscore", "scoreavg", "similarity",
    "similarityscore", "sim", "relatedness", "relatednessscore", "entailmentjudgment",
    "entailmentlabel", "isduplicate", "duplicate", "isparaphrase", "quality", "class", "grade",
    "rating", "target", "y",
})  # fmt: skip
LABEL_WORDS = re.compile("score|label|similarity|judge?ment")
SINGLE_TEXTS = frozenset({"text", "sentence", "question", "query", "clause", "candidate"})
#: What else the one text of a list is often called.
TEXT_NAMES = SINGLE_TEXTS | {
    "title", "headline", "subject", "body", "content", "message", "comment", "review", "answer",
    "description", "summary", "abstract", "utterance", "prompt", "phrase", "paragraph", "passage",
}  # fmt: skip
#: Columns that say something about a text. Their cells may have several words all the same.
ABOUT_TEXTS = re.compile(
    r"(sub)?category|topic|genre|intent|tags?|type|status|language|author|user(name)?|department"
    r"|date(time)?|time(stamp)?|(created|updated|modified|posted)(at|on|by|date)?"
)
_COUPLES = (
    *((stem + a, stem + b) for stem in _STEMS if len(stem) > 1 for a, b in _SIDES),
    *((a + stem, b + stem) for stem in _STEMS if len(stem) > 1 for a, b in _SIDES),
    ("premise", "hypothesis"),
)
#: For each key that names one of two texts: 0 for a, and 1 for b.
SIDE_OF = {key: side for couple in _COUPLES for side, key in enumerate(couple)}

KNOWN = LABELS.union(SINGLE_TEXTS, {"id", "pairid", "index", "prediction"}, *TEXT_PAIRS)

_ID = re.compile(r"(?:^|[\W_]|^q)(?i:id|idx|index|uuid|unnamed)(?:$|[\W_\d])|[a-z]I[Dd]\d*$")


def name_key(name: Any) -> str:
    """A name without case, spaces or punctuation: '#1 String' gives '1string'."""
    return re.sub(r"[\W_]+", "", as_text(name).casefold())


def has_text_pair(names: Iterable[Any]) -> bool:
    """Whether the usual names of both texts are among these, other than mere letters or digits."""
    keys = set(map(name_key, names))
    return any(len(a) > 1 and {a, b} <= keys for a, b in TEXT_PAIRS)


def is_id_name(name: str) -> bool:
    """Whether a column's name says that it numbers or identifies the rows."""
    return _ID.search(name) is not None


def unique_names(header: Iterable[Any]) -> list[str]:
    """Tidy the names, call a nameless column `column_3`, and a second `x` `x_2`."""
    wanted = [tidy(as_text(cell)) or f"column_{i}" for i, cell in enumerate(header, 1)]
    taken = set(wanted)
    copies: dict[str, int] = {}
    names = []
    for name in wanted:
        unique = name
        while name in copies and unique in taken:
            copies[name] += 1
            unique = f"{name}_{copies[name]}"
        copies.setdefault(name, 1)
        taken.add(unique)
        names.append(unique)
    return names


def free_names(names: Sequence[str], kept: Sequence[str]) -> list[str]:
    """The new columns' names, changed where they would overwrite an input column."""
    free = []
    for name in names:
        candidate, number = name, 1
        while candidate in kept or (number > 1 and candidate in names):
            number += 1
            candidate = f"{name}_{number}"
        if candidate != name:
            warn(f"The input has a column {name!r}, so the new one is {candidate!r}.")
        free.append(candidate)
    return free
