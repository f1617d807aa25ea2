"""Verdicts on simulated studies whose truth is known."""

import numpy as np
import pandas as pd
import pytest

from alqa.analysis.comparison import compare, judge
from alqa.analysis.curves import common_span
from tests.analysis.simulated import THESIS, simulate

NO_GAINS = {(strategy, "none"): 0 for strategy in THESIS[:12]}
VERDICTS = ["better", "worse"]
NOISE = {
    "both": {},
    "seeds": {"by_group": 0, "by_both": 0},
    "groups": {"by_seed": 0.1, "by_group": 4},
    "interaction": {"by_seed": 0, "by_group": 0},
}


def studies(count, gains, **settings):
    generator = np.random.default_rng(0)
    results = [compare(simulate(generator, gains, **settings), groups=26) for _ in range(count)]
    return pd.concat(dict(enumerate(result.arms.iloc[1:] for result in results)))


def test_no_true_difference_rarely_gets_a_verdict_or_a_saving():
    arms = studies(200, NO_GAINS, resamples=100)
    assert arms["verdict"].isin(VERDICTS).groupby(level=0).any().mean() <= 0.05
    assert ((arms["low"] < 0) & (arms["high"] > 0)).mean() >= 0.95
    assert ((arms["labels_saved_low"] <= 0) & (arms["labels_saved_high"] >= 0)).mean() >= 0.95


def test_a_planted_difference_is_found():
    arms = studies(20, NO_GAINS | {("bald", "none"): 5, ("margin", "none"): -5})
    bald, margin = (arms[arms["strategy"] == name] for name in ("bald", "margin"))
    assert (bald["verdict"] == "better").mean() >= 0.9
    assert (margin["verdict"] == "worse").mean() >= 0.9
    assert (bald["labels_saved_low"] > 0).mean() >= 0.9
    # Round 0 has no gain, and an eighth of the weight.
    assert bald["difference"].mean() == pytest.approx(5 * 7 / 8, abs=0.3)


def test_flat_curves_rarely_get_a_saving():
    arms = studies(100, {("random", "none"): 0, ("margin", "none"): 0}, rise=0)
    assert arms["labels_saved"].notna().mean() <= 0.05


def test_the_same_curves_give_the_same_numbers():
    pd.testing.assert_frame_equal(studies(1, NO_GAINS), studies(1, NO_GAINS), check_exact=True)


@pytest.mark.slow
@pytest.mark.parametrize("noise", NOISE)
@pytest.mark.parametrize("seeds", [3, 5, 10])
def test_false_verdict_rate(noise, seeds):
    """Prints the rates in docs/statistics.md."""
    generator = np.random.default_rng(0)
    false = []
    for _ in range(1000):
        random, *rivals = simulate(generator, NO_GAINS, seeds=seeds, **NOISE[noise])
        rows = judge([(arm, random) for arm in rivals], common_span([random]), groups=26)
        false.append(any(row["verdict"] in VERDICTS for row in rows))
    print(f"{seeds} seeds, noise from {noise}: {np.mean(false):.1%}")
    assert np.mean(false) <= 0.05 + 2 * np.sqrt(0.05 * 0.95 / 1000)


@pytest.mark.slow
def test_a_difference_of_the_detectable_size_is_mostly_found():
    size = studies(50, NO_GAINS, resamples=100)["detectable"].median()
    arms = studies(200, NO_GAINS | {("bald", "none"): size * 8 / 7}, resamples=100)
    found = (arms.loc[arms["strategy"] == "bald", "verdict"] == "better").mean()
    print(f"a difference of {size:.2f} points is found in {found:.1%}")
    assert 0.7 <= found <= 0.9
