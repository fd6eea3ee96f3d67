"""Score one pair, and say why."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from pairlens.errors import InputError
from pairlens.features.aligner import REASONS
from pairlens.features.chunks import Chunk
from pairlens.features.inputs import as_text
from pairlens.pipelines.models import as_predictor
from pairlens.pipelines.predictor import Predictor
from pairlens.text.cleaning import source_spans

Span = tuple[int, int]


@dataclass(frozen=True)
class Link:
    """Two aligned words. The spans are character offsets into the texts as they were given."""

    a: str
    b: str
    a_span: Span
    b_span: Span
    reason: str
    strength: float


class Comparison:
    """The result of `compare`: `score`, or `label` and `probabilities`; and `alignment`."""

    def __init__(self, a: str, b: str, predictor: Predictor) -> None:
        if predictor.extractor is None:
            raise InputError("This model takes precomputed features, so it cannot compare texts.")
        self.a, self.b = a, b
        chunk = Chunk(0, [(a, b)])
        self._batch = predictor.extractor.batch(chunk)
        outputs = predictor.ensemble.predict(predictor.extractor.table(self._batch, chunk))
        decision = predictor.decide(outputs).tolist()[0]
        self.score = self.label = self.probabilities = None
        if predictor.classes is None:
            self.score = decision
        else:
            self.label = decision
            self.probabilities = dict(
                zip(predictor.classes.tolist(), outputs[0].tolist(), strict=True)
            )

    @cached_property
    def alignment(self) -> list[Link]:
        """The words that the features matched, in the order of a."""
        batch = self._batch
        if not len(batch.pairs):
            return []
        words, analysis = batch.words, batch.analysis
        rows = [slice(*words.offsets[text : text + 2]) for text in batch.given[0]]
        spans = [
            source_spans(text, analysis.start[words.token[own]], analysis.end[words.token[own]])
            for text, own in zip((self.a, self.b), rows, strict=True)
        ]
        first = batch.slots.offsets[int(batch.swapped[0])]
        links = []
        for slot, (start, end) in enumerate(spans[0], first):
            if (partner := batch.alignment.partner[slot]) >= 0:
                other = spans[1][partner - rows[1].start]
                reason = REASONS[batch.alignment.reason[slot]]
                strength = round(float(batch.alignment.strength[slot]), 4)
                links.append(
                    Link(
                        self.a[start:end],
                        self.b[slice(*other)],
                        (start, end),
                        other,
                        reason,
                        strength,
                    )
                )
        return links

    def to_dict(self) -> dict[str, Any]:
        """What `pairlens compare --json` prints."""
        head = (
            {"score": self.score}
            if self.probabilities is None
            else {"label": self.label, "probabilities": self.probabilities}
        )
        return {**head, "alignment": [asdict(link) for link in self.alignment]}


def compare(a: str, b: str, *, model: Any = "similarity") -> Comparison:
    """Score two texts, and show which of their words match.

    Examples
    --------
    >>> result = compare("A man buys a car.", "A man purchases a car.")
    >>> [(link.a, link.b, link.reason) for link in result.alignment][2]
    ('buys', 'purchases', 'synonym')
    """
    return Comparison(as_text(a, "Text a"), as_text(b, "Text b"), as_predictor(model))
