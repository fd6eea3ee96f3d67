"""Score one pair, and say why."""

import os
from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np

from pairlens._meaning.flags import Flag, Judgement, Reason
from pairlens._models.evidence import Evidence as Evidence
from pairlens._models.loading import SHIPPED, as_model, is_shipped
from pairlens._models.model import Model
from pairlens._models.rating import record_judgements
from pairlens._runtime.errors import InputError, TextTooLongError
from pairlens.features._findings import Findings, Link, Word
from pairlens.features._judging import judge_rows
from pairlens.features._pairs import Chunk
from pairlens.pipelines._explanation.fields import field_rows

__all__ = ["Comparison", "Flag", "Link", "Reason", "Word", "compare"]


class Comparison:
    """The result of `compare`. The prediction is made at once, and the rest when it is read.

    Attributes
    ----------
    a, b : str or dict
        The two texts, as they were given; or the two records, with None for a missing value.
    fields : list of dict
        For each field of two records: `field`, `kind`, the values `a` and `b`, and their
        `similarity` from 0 to 1, which is None if one is missing. It is empty for texts.
    score : float or None
        The predicted score. It is None for a classifier.
    label : object or None
        The predicted class. It is None for a model that scores.
    probabilities : dict or None
        The probability of each class.
    verdict : {"same", "unsure", "different"} or None
        "same" if every difference has a reason; "different" if one has a flag, or the texts are
        unrelated; otherwise "unsure". For texts it does not depend on the model. For records it is
        the model's decision, or "unsure" for a pair unlike all its training matches; and None if
        no class plainly means a match.
    flags : list of Flag
        The differences that change the meaning. Records have none.
    doubts : list of Flag
        The differences that might: nothing shows that they do, or that they do not. For records,
        the fields that disagree more than in the training matches, each with its name as `kind`.
    reasons : list of Reason
        The harmless differences, each with the name of the rule that shows it.
    alignment : list of Link
        The pairs of words that the features treat as counterparts.
    unmatched : dict
        For "a" and for "b", each content `Word` that has no counterpart.
    evidence : list of Evidence
        With `entailment`: for each sentence of b, its `span`, its `label` with that label's
        `probability`, and the `a_spans` that it was judged by. It is empty for other models.
    base : float
        The model's usual output.
    contributions : dict
        What each family of features adds to `base`. The sum is the score, or the probability of the
        predicted class.
    """

    def __init__(self, a: Any, b: Any, model: Model) -> None:
        if model.reader is None:
            raise InputError("This model takes precomputed features, so it cannot compare texts.")
        a, b = model.reader.text(a, "Text a"), model.reader.text(b, "Text b")
        self.a, self.b, self._reader = model.reader.shown(a), model.reader.shown(b), model.reader
        self._model, self._chunk = model, Chunk(0, [(a, b)])
        try:
            self._batch = model.analyse(self._chunk)
        except TextTooLongError as error:
            raise InputError(f"The {error.problem}") from None
        self._outputs = outputs = model.score(self._batch, self._chunk)
        decision = model.decide(outputs, [(a, b)]).item()
        self.score: float | None = decision
        self.label: Any = None
        self.probabilities: dict[Any, float] | None = None
        if model.classes is not None:
            self.score, self.label = None, decision
            self.probabilities = dict(zip(model.classes.tolist(), outputs[0].tolist(), strict=True))

    @cached_property
    def _findings(self) -> Findings:
        return Findings(self._batch, 0, self._chunk.pairs[0])

    @cached_property
    def fields(self) -> list[dict[str, Any]]:
        return field_rows(self._reader, self._chunk.pairs[0])

    @cached_property
    def evidence(self) -> list[Evidence]:
        return self._model.find_evidence(self._batch, self._chunk)

    @cached_property
    def alignment(self) -> list[Link]:
        return self._findings.links()

    @cached_property
    def unmatched(self) -> dict[str, list[Word]]:
        return {name: self._findings.unmatched(side) for side, name in enumerate("ab")}

    @cached_property
    def _judgement(self) -> Judgement:
        if self._reader.fields:
            return record_judgements(self._model, self._chunk.pairs, self._outputs)[0]
        return judge_rows(self._batch, [0], self._chunk.pairs, self._reader)[0]

    @property
    def verdict(self) -> str | None:
        return self._judgement.verdict or None

    @property
    def flags(self) -> list[Flag]:
        return list(self._judgement.flags)

    @property
    def doubts(self) -> list[Flag]:
        return list(self._judgement.doubts)

    @property
    def reasons(self) -> list[Reason]:
        return list(self._judgement.reasons)

    @cached_property
    def _shares(self) -> tuple[float, dict[str, float]]:
        output = list(self.probabilities).index(self.label) if self.probabilities else 0
        return self._model.explain(self._batch, self._chunk, output)

    @property
    def base(self) -> float:
        return self._shares[0]

    @property
    def contributions(self) -> dict[str, float]:
        return self._shares[1]

    def to_dict(self) -> dict[str, Any]:
        """What `pairlens compare --json` prints."""
        head: dict[str, Any] = {"label": self.label, "probabilities": self.probabilities}
        if self.probabilities is None:
            scale = self._model.label_range
            head = {"score": self.score, "scale": scale if np.isfinite(scale).all() else None}
            # Another model's 0 to 5 may be grades.
            head["sts_scale"] = any(
                is_shipped(self._model, n) for n in SHIPPED if "similarity" in n
            )
        head |= {"fields": self.fields} if self.fields else {}
        return head | {
            "model": self._model.name,
            "base": self.base,
            "contributions": self.contributions,
            "verdict": self.verdict,
            "flags": [asdict(flag) for flag in self.flags],
            "doubts": [asdict(doubt) for doubt in self.doubts],
            "reasons": [asdict(reason) for reason in self.reasons],
            "alignment": [asdict(link) for link in self.alignment],
            "unmatched": {side: list(map(asdict, words)) for side, words in self.unmatched.items()},
            "evidence": [asdict(own) for own in self.evidence],
            "a": self.a,
            "b": self.b,
        }

    def __repr__(self) -> str:
        from pairlens._reports import explanation_terminal, terminal

        return terminal.as_text(explanation_terminal.drawing(self.to_dict(), 100))

    def _repr_html_(self) -> str:
        from pairlens._reports import explanation_web

        return explanation_web.fragment(self.to_dict())

    def to_html(self, path: str | os.PathLike[str] | None = None) -> str:
        """The explanation as one self-contained page, also written to `path` if that is given."""
        from pairlens._reports import explanation_web

        return explanation_web.page(self.to_dict(), path)


def compare(a: Any, b: Any, *, model: Any = "similarity") -> Comparison:
    """Score two texts, and explain the score.

    Parameters
    ----------
    a, b : str or dict
        The two texts. For a model of entailment, `a` is the premise. For a model with `fields`,
        each is a record: a dict, or a row of a pandas table.
    model : fitted estimator, path or str, default="similarity"
        Your own model, a model file, or the name of a shipped model or of a cosine such as "sif".

    Returns
    -------
    Comparison
        The score or label, with the verdict, the aligned words and each family's contribution.

    Examples
    --------
    >>> result = compare("He buys the car in 30 days.", "He purchases the car in 90 days.")
    >>> [(link.a, link.b, link.reason) for link in result.alignment][1]
    ('buys', 'purchases', 'synonym')
    >>> [(flag.kind, flag.a, flag.b) for flag in result.flags]
    [('number', '30 days', '90 days')]
    >>> result.verdict, [(reason.rule, reason.a, reason.b) for reason in result.reasons]
    ('different', [('synonym', 'buys', 'purchases')])
    """
    return Comparison(a, b, as_model(model))
