"""An ablation tells findings from luck, and from leaks."""

import numpy as np
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold, RepeatedStratifiedKFold, ShuffleSplit, cross_val_score
from sklearn.pipeline import make_pipeline

from pairlens import PairFeatures, PairlensError, PairlensWarning, ablate
from pairlens.ensemble._fitted import Inputs
from pairlens.ensemble._fitting import Examples
from pairlens.pipelines._ablation.inference import holm
from pairlens.pipelines._ablation.splits import as_repeats, random_halves
from scripts.reproduce.significance import LeastSquares, simulated_study


def test_noise_is_seldom_significant_and_a_weak_effect_mostly_is():
    """With the luck of the scored rows alone, a third of such studies find some noise."""
    noise, weak = np.sum([simulated_study(seed, 200, 0, 1) for seed in range(25)], axis=0)
    assert noise <= 3  # at one in twenty, more than 3 of 25 has a chance of 3%
    assert weak >= 17


class Moody(DummyRegressor):
    """All its predictions are off by an amount that depends on the seed and on the columns."""

    def __init__(self, random_state=None):
        self.random_state = random_state

    def fit(self, X, y):
        self.offset_ = np.random.default_rng([self.random_state, X.shape[1]]).uniform(1, 2)
        return self

    def predict(self, X):
        return X[:, 0] + self.offset_


def test_the_luck_of_the_seed_is_in_the_interval():
    X = np.random.default_rng(0).normal(size=(200, 2))
    options = {"families": {"idle": [1]}, "studies": "without", "scoring": "rmse", "repeats": 30}
    (row,) = ablate(Moody(), X[:100], X[:100, 0], test=(X[100:], X[100:, 0]), **options).rows
    # Every scored row shows the same difference. That of two uniform offsets has a spread of 0.41.
    assert abs(row.delta) > 0.01
    assert (row.high - row.low) / 4 == pytest.approx(np.hypot(0.41, row.delta), rel=0.3)
    assert not row.significant


def test_holm_multiplies_by_the_number_of_tests_that_are_left():
    assert holm([0.01, 0.04, 0.03, 0.005, 0.9]) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.9])


def test_p_is_corrected_for_the_rows_of_its_own_study():
    X = np.random.default_rng(0).normal(size=(200, 3))
    X, y = X[:, :2], X[:, 0] + X[:, 1] / 3 + X[:, 2]
    one, three = (
        ablate(LeastSquares(), X, y, families=dict.fromkeys(names, 1), studies=studies).rows[-1]
        for names, studies in (("a", "without"), ("abc", "only,without"))
    )
    assert three.p == pytest.approx(3 * one.p)


def test_small_studies_repeat_more():
    sizes = [(400, None), (2000, 500), (5749, None), (5749, 1500), (5749, 10_000)]
    assert [as_repeats(None, *size) for size in sizes] == [4, 2, 2, 1, 2]


@pytest.mark.parametrize(
    "cv",
    [
        RepeatedStratifiedKFold(n_splits=2, n_repeats=3, random_state=0),
        ShuffleSplit(4, test_size=0.5, random_state=0),
    ],
)
def test_repeated_splitters_give_their_mean_and_count_each_row_once(cv):
    X = np.random.default_rng(0).normal(size=(200, 3))
    X, y = X[:, :2], X[:, 0] + X[:, 2] > 0
    found = ablate(LogisticRegression(), X, y, cv=cv, studies="only", repeats=1)
    assert found.full == pytest.approx(cross_val_score(LogisticRegression(), X, y, cv=cv).mean())
    assert found.n <= 200
    binomial = 2 * 1.96 * np.sqrt(found.full * (1 - found.full) / found.n)
    assert np.ptp(found.interval) == pytest.approx(binomial, rel=0.2)


def test_a_half_keeps_groups_whole_and_every_class():
    rows, target = np.arange(120), (np.arange(120) < 2) * 1
    examples = Examples(Inputs(rows[:, None]), target)
    for seed in range(5):
        half, _ = random_halves(examples, rows, True, seed)
        assert np.bincount(half.target).tolist() == [59, 2]
        in_groups = Examples(examples.inputs, rows, None, rows // 10)
        grouped, spare = random_halves(in_groups, rows, False, seed)
        assert sorted([*grouped.target, *spare.target]) == rows.tolist()
        assert np.unique(grouped.target // 10, return_counts=True)[1].tolist() == [10] * 6


@pytest.fixture
def study():
    model = make_pipeline(PairFeatures("alignment"), Ridge())
    return lambda *data, **options: ablate(model, *data, studies="only", repeats=1, **options)


def test_test_pairs_that_were_trained_on_are_left_out_in_either_order(study, pairs, scores):
    train, clean = (pairs[:60], scores[:60]), (pairs[60:], scores[60:])
    leaky = ([pairs[0], pairs[1][::-1], *clean[0]], np.r_[scores[:2], clean[1]])
    with pytest.warns(PairlensWarning, match="shares 2 pairs"):
        found = study(*train, test=leaky)
    assert (found.n, found.shared, found.full) == (30, 2, study(*train, test=clean).full)
    assert "shares 2 pairs" in repr(found)
    kept = study(*train, test=leaky, keep_shared=True)
    assert (kept.n, kept.shared) == (32, 2)
    with pytest.raises(PairlensError, match=r"shares 60 pairs .* has no others"):
        study(*train, test=train)


def test_a_leak_of_precomputed_rows_is_found_unless_rows_often_agree(table, scores):
    with pytest.raises(PairlensError, match="has no others"):
        ablate(Ridge(), table, scores, test=(table[:9], scores[:9]))
    coarse = np.random.default_rng(0).integers(2, size=(90, 2))
    y = coarse.sum(axis=1)
    assert ablate(Ridge(), coarse[:60], y[:60], test=(coarse[60:], y[60:]), repeats=1).n == 30


def test_copies_of_a_pair_stay_in_one_fold_or_are_counted(study, pairs, scores):
    X, y = [*pairs[:30], *(pair[::-1] for pair in pairs[:30])], np.tile(scores[:30], 2)
    assert study(X, y, cv=2).shared == 0
    leaky = study(X, y, cv=KFold(2))
    assert leaky.shared == 60
    assert "For 60 held-out pairs, a copy" in repr(leaky)
