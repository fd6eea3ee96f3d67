"""Find an analyzer by its name."""

import re
import threading
from functools import lru_cache

from pairlens._runtime.errors import InputError
from pairlens._text.analysis import Analyzer
from pairlens._text.builtin import BuiltinAnalyzer

#: spaCy has two names. It and Stanza may be followed by ":" and a model.
NAMES = ("builtin", "spacy", "spacy-2", "stanza")
_loading = threading.Lock()


def check_analyzer(name: object) -> str:
    """`name`, if it is an analyzer's."""
    if (
        isinstance(name, str)
        and name.partition(":")[0] in NAMES
        and not re.match("builtin.*:", name)
    ):
        return name
    raise InputError(
        f"There is no analyzer {name!r:.60}. Use {', '.join(NAMES)}, spacy:NAME or stanza:DIR. "
        "A model from a later release needs that release."
    )


def load_analyzer(name: str) -> Analyzer:
    """The analyzer, loaded once a process. Estimators hold only its name, so they pickle."""
    with _loading:
        return _analyzer(name)


@lru_cache(maxsize=4)
def _analyzer(name: str) -> Analyzer:
    kind, _, where = check_analyzer(name).partition(":")
    if kind in ("spacy", "spacy-2"):
        from pairlens._text.spacy_adapter import DEFAULT_MODEL, SpacyAnalyzer

        return SpacyAnalyzer(where or DEFAULT_MODEL)
    if kind == "stanza":
        from pairlens._text.stanza_adapter import StanzaAnalyzer

        return StanzaAnalyzer(where or None)
    return BuiltinAnalyzer()
