import re

import numpy as np
import pytest
from scipy.stats import binomtest

from pairlens import EnsembleClassifier, PairlensError
from pairlens.ensemble._thresholds import lower_bound, threshold_for_precision


def ranked(true, least):
    """The labels are in the order of their probabilities, highest first."""
    return threshold_for_precision(np.array(true, int), np.linspace(1, 0.01, len(true)), least)


@pytest.mark.parametrize(("right", "total"), [(0, 4), (1, 1), (9, 10), (140, 150), (990, 1000)])
def test_the_bound_is_that_of_the_exact_interval(right, total):
    assert lower_bound(right, total) == pytest.approx(binomtest(right, total).proportion_ci().low)


def test_the_threshold_has_the_best_recall_that_the_bound_allows():
    # The bound of 61 in 62 is 0.913, and that of 62 in 65 is 0.871, though 62 / 65 is 0.954.
    threshold, figures = ranked([1] * 60 + [0, 1, 0, 0, 1] + [0] * 35, 0.9)
    assert threshold == pytest.approx(1 - 61 * 0.01)
    assert figures["precision"] == figures["recall"] == round(61 / 62, 4)


def test_a_refusal_names_a_precision_and_a_number_of_labels_that_would_do():
    with pytest.raises(PairlensError, match=r"support 0\.83") as refusal:  # 0.025 ** (1 / 20)
        ranked([1] * 20 + [0] * 80, 0.9)
    ranked([1] * 20 + [0] * 80, 0.83)
    more = int(re.search(r"about (\d+) more", str(refusal.value))[1])
    assert 80 <= more <= 300  # 36 matches are the fewest that can do
    ranked([1] * (20 + more // 5) + [0] * (80 + more * 4 // 5), 0.9)


def test_a_ranking_that_falls_just_short_is_seldom_accepted():
    random, accepted = np.random.default_rng(0), 0
    for _ in range(200):
        try:
            ranked(random.random(300) < 0.89, 0.9)
            accepted += 1
        except PairlensError:
            pass
    assert accepted <= 20


def test_no_sample_can_support_a_precision_of_one():
    with pytest.raises(PairlensError, match="below 1"):
        EnsembleClassifier(min_precision=1).fit(np.eye(20), [0, 1] * 10)
