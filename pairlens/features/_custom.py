"""Features that users write themselves."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np

from pairlens._pickling import Pickled, public
from pairlens._runtime.errors import InputError, InputTypeError
from pairlens._text.analysis import RELATIONS, Analysis, Tag
from pairlens._text.cleaning import source_spans

_LARGEST = float(np.finfo(np.float32).max)


@public()
@dataclass(frozen=True)
class AnalysedText(Pickled):
    """A text as a `Feature` sees it. Every tuple has one item a token, punctuation included."""

    text: str
    tokens: tuple[str, ...]  # as written in `text`
    lemmas: tuple[str, ...]  # in lower case
    tags: tuple[str, ...]  # universal parts of speech
    heads: tuple[int, ...]  # places in `tokens`; -1 for a sentence's root
    relations: tuple[str, ...]  # universal dependency relations
    spans: tuple[tuple[int, int], ...]  # into `text`


def analysed_text(text: str, analysis: Analysis, number: int) -> AnalysedText:
    """Text `number` of the analysis, which was made from `clean(text)`."""
    rows = slice(*analysis.offsets[number : number + 2])
    spans = source_spans(text, analysis.start[rows], analysis.end[rows])
    return AnalysedText(
        text=text,
        tokens=tuple(text[start:end] for start, end in spans),
        lemmas=tuple(analysis.strings[lemma] for lemma in analysis.lemma[rows].tolist()),
        tags=tuple(Tag(tag).name for tag in analysis.tag[rows].tolist()),
        heads=tuple(analysis.head[rows].tolist()),
        relations=tuple(RELATIONS[relation] for relation in analysis.relation[rows].tolist()),
        spans=tuple(spans),
    )


@public()
@dataclass(frozen=True)
class Feature(Pickled):
    """A feature of your own, to put in a `features` list.

    Parameters
    ----------
    name : str
        The column's name.
    function : callable
        `function(a, b)` returns a finite number. Each argument has `.text`, `.tokens`, `.lemmas`,
        `.tags`, `.heads`, `.relations` and `.spans`.
    family : str
        The group that the feature joins in ablations and explanations.

    Examples
    --------
    >>> import pairlens
    >>> def both_ask(a, b):
    ...     return "?" in a.tokens and "?" in b.tokens
    >>> features = pairlens.PairFeatures(["length_a", pairlens.Feature("both_ask", both_ask)])
    >>> features.transform([("Is it far?", "How far?")]).tolist()
    [[3.0, 1.0]]
    """

    name: str
    function: Callable[[AnalysedText, AnalysedText], float]
    family: str = "custom"

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and self.name and callable(self.function)):
            raise InputTypeError(
                "A Feature takes a name and a function: Feature('name', function)."
            )


def feature_values(
    feature: Feature, pairs: Sequence[tuple[AnalysedText, AnalysedText]], first_row: int
) -> list[float]:
    """The feature of each pair."""
    values: list[float] = []
    for row, (a, b) in enumerate(pairs, first_row):
        try:
            value = feature.function(a, b)
        except Exception as error:
            error.add_note(f"In the feature {feature.name!r}, on row {row}.")
            raise
        if not (isinstance(value, Real | np.bool_) and math.fabs(value) <= _LARGEST):
            raise InputError(
                f"The feature {feature.name!r} gave {value!r} for row {row}. "
                "It must return a finite number for any two texts."
            )
        values.append(float(value))
    return values
