"""The family `leftovers`, against a textbook version."""

import numpy as np
import pytest
from hypothesis import given

from pairlens._lexicon.vectors import UNIT, default_vectors
from tests.features.textbook import analyse, cosine, texts


@given(texts, texts)
def test_leftovers(features_of, a, b):
    batch, *sides = analyse(a, b)
    alone = np.split(batch.alignment.partner < 0, [len(sides[0])])
    embedded = [default_vectors().embed(text.split()) for text in (a, b)]
    vectors = [
        directions * lengths[:, None].astype(float) / UNIT for directions, lengths in embedded
    ]
    expected = {}
    for own, name in enumerate("ab"):
        length = np.linalg.norm(vectors[own], axis=1)
        best = np.array([max(cosine(u, v) for v in vectors[1 - own]) for u in vectors[own]])
        expected[f"leftover_{name}"] = np.average(alone[own], weights=length**2)
        expected[f"covered_{name}"] = np.average(best, weights=length)
        expected[f"worst_gap_{name}"] = (length * (1 - best.clip(0))).max() / length.max()
    left = [side[chosen].sum(axis=0) for side, chosen in zip(vectors, alone, strict=True)]
    expected["leftover_cosine"] = cosine(*left) if all(map(any, alone)) else 0
    x, y = ((side @ np.vstack(vectors).T).max(axis=0).clip(0) for side in vectors)
    expected["dynamax"] = np.minimum(x, y).sum() / np.maximum(x, y).sum()
    assert features_of(a, b, list(expected)) == pytest.approx(expected, abs=5e-4)
