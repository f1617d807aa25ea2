import itertools

import numpy as np
import pyarrow as pa
import pytest
from scipy import stats

from alqa.analysis.bootstrap import Scorer
from alqa.analysis.groups import Groups, as_groups, resample


def test_equal_groups_have_students_freedom_and_bessels_correction():
    assert Groups.of_sizes(np.full(5, 7)) == Groups(5, 4, 5 / 4)
    nearly = Groups.of_sizes(np.r_[101, np.full(19, 100)])
    assert nearly.inflation == pytest.approx(20 / 19, rel=0.03)
    assert stats.t.ppf(0.975, nearly.freedom) == pytest.approx(2.093, rel=0.02)


def test_the_bias_of_unequal_groups_against_every_possible_resample():
    sizes = np.array([20, 3, 2, 2, 1])
    draws = [np.bincount(draw, minlength=5) for draw in itertools.product(range(5), repeat=5)]
    shares = draws * sizes / (draws @ sizes)[:, None]
    # Of a mean of unit effects, the true variance is the sum of the squared shares.
    expected = (418 / 28**2) / shares.var(axis=0).sum()
    assert Groups.of_sizes(sizes).inflation == pytest.approx(expected, rel=0.1)


def test_the_interval_over_unequal_groups_covers_95_percent():
    sizes = np.geomspace(1, 100, 12).round()
    effects, draws = np.random.default_rng(1).normal(size=(10_000, 12)), resample(12, 1000)
    variances = ((effects * sizes) @ draws.T / (draws @ sizes)).var(axis=1)
    groups = Groups.of_sizes(sizes)
    margins = stats.t.ppf(0.975, groups.freedom) * np.sqrt(groups.inflation * variances)
    assert np.mean(np.abs(effects @ sizes / sizes.sum()) < margins) == pytest.approx(
        0.95, abs=0.007
    )


def test_a_count_alone_still_shows_a_dominant_group():
    def inferred(sizes):
        means, draws = np.random.default_rng(1).normal(size=(30, 41)), resample(41, 500)
        return as_groups(41, (means * sizes) @ draws.T / (draws @ sizes))

    assert inferred(np.full(41, 5)) == Groups.equal(41)
    assert inferred(np.r_[200, np.full(40, 5)]).inflation > 2


def test_a_scorer_knows_its_groups_sizes():
    scorer = Scorer(None, pa.table({"context": list("aaaabc")}), "context")
    assert scorer.sized_groups == Groups.of_sizes(np.array([4, 1, 1]))
