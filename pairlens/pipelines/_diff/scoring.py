"""A model's score for paired paragraphs of any length. It has no say in their status."""

import math
from collections.abc import Sequence

import numpy as np

from pairlens._meaning.stretches import stretches
from pairlens._models.rating import Rater
from pairlens.features._pairs import Pair

_LONGEST = 2000  # characters that are scored at once


def highest_score(rater: Rater) -> float | None:
    """That of paragraphs which are the same; None if the model's range is not known."""
    top = 1.0 if rater.model.n_classes else float(rater.model.label_range[1])
    return top if math.isfinite(top) else None


def paragraph_scores(rater: Rater, pairs: Sequence[Pair]) -> list[float]:
    """For a long pair, the mean over its stretches, weighted by their length."""
    parts = [
        [(old[slice(*a)], new[slice(*b)]) for a, b in stretches(old, new, _LONGEST)]
        for old, new in pairs
    ]
    top, flat = highest_score(rater), dict.fromkeys(pair for own in parts for pair in own)
    asked = [(a, b) for a, b in flat if a != b or top is None]
    known = dict(zip(asked, rater.unstored_scores(asked), strict=True))
    return [
        float(
            np.average([known.get(pair, top) for pair in own], 0, [len(a + b) + 1 for a, b in own])
        )
        for own in parts
    ]
