"""spaCy as an analyzer. Its English models draw trees their own way, which are turned into UD."""

import re
import threading
from collections.abc import Sequence
from typing import Any

from pairlens._runtime.errors import MissingExtraError, MissingFileError
from pairlens._text.analysis import Analysis, Token, analysis_of
from pairlens._text.spacy_trees import universal_tree

DEFAULT_MODEL = "en_core_web_sm"
# spaCy makes a token of every space but a single one between words, so it is shown only those.
_KEPT = re.compile(r"\S|(?<=\S) (?= *\S)")


class SpacyAnalyzer:
    """An `Analyzer` over an installed pipeline, or one in a folder."""

    def __init__(self, name: str) -> None:
        try:
            import spacy
        except ImportError:
            raise MissingExtraError.of("The analyzer 'spacy'", "spacy") from None
        try:
            self._pipeline = spacy.load(name, exclude=["ner"])
        except OSError as error:
            raise MissingFileError(
                f"spaCy has no model {name!r}. Run: python -m spacy download {name}"
            ) from error
        if not self._pipeline.has_pipe("parser"):
            raise MissingFileError(f"spaCy's model {name!r} has no parser. Use {DEFAULT_MODEL}.")
        self._lock = threading.Lock()  # a pipeline's vocabulary grows as it runs

    def analyze(self, texts: Sequence[str], *, parse: bool) -> Analysis:
        """The parser runs either way, because it finds the sentences."""
        places = [[match.start() for match in _KEPT.finditer(text)] for text in texts]
        shown = ["".join(text[i] for i in own) for text, own in zip(texts, places, strict=True)]
        with self._lock, self._pipeline.memory_zone():  # or the vocabulary would grow for ever
            documents = zip(self._pipeline.pipe(shown, batch_size=256), places, strict=True)
            return analysis_of([_tokens(document, own, parse) for document, own in documents])


def _tokens(document: Any, places: list[int], parse: bool) -> list[Token]:
    heads, relations = [-1] * len(document), ["dep"] * len(document)
    if parse:
        heads, relations = universal_tree(document)
    return [
        Token(
            start=places[token.idx],
            end=places[token.idx + len(token) - 1] + 1,
            sentence_start=bool(token.is_sent_start),
            form=token.text,
            lemma=token.lemma_ or token.text,
            tag=token.pos_,
            head=heads[token.i],
            relation=relations[token.i],
        )
        for token in document
    ]
