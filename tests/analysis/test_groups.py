import itertools

import numpy as np
import pyarrow as pa
import pytest
from scipy import stats

from alqa.analysis.bootstrap import Resampler, Scorer
from alqa.analysis.groups import Groups, as_groups, resample
from alqa.core.metric import Metric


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


@pytest.mark.parametrize("filled", [0.01, 0.9], ids=["sparse", "dense"])
def test_several_sets_of_statistics_are_scored_on_the_same_resamples(filled):
    rng = np.random.default_rng(0)
    statistics = rng.random((3, 40, 5)) * (rng.random((3, 40, 5)) < filled)
    metric = Metric("Weighted sum", None, lambda sums: sums @ np.arange(1, 6), "")
    resampler = Resampler(metric, np.arange(40) // 2)
    counts = np.vstack([np.ones(20), resampler.draws]).repeat(2, axis=1)
    expected = np.einsum("bn,mnk,k->mb", counts, statistics, np.arange(1, 6))
    assert resampler.scores_of_each(statistics) == pytest.approx(expected)
