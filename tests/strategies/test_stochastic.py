"""Gumbel noise draws rows by the weights that its definition gives."""

import numpy as np
import pytest

from alqa import Evidence, InputError, select
from alqa.strategies.selection import choose

NLL = np.array([1.0, 4.0, 2.0])
DRAWS = 1500


def shares(place, **options):
    rows = [select("nsp", Evidence(nll=NLL), 2, seed, **options)[place] for seed in range(DRAWS)]
    return np.bincount(rows, minlength=3) / DRAWS


@pytest.mark.parametrize(
    ("noise", "coldness", "weights"),
    [
        ("power", 1, [1, 4, 2]),
        ("power", 2, [1, 16, 4]),
        ("rank", 1, [1 / 3, 1, 1 / 2]),
        ("softmax", 0.5, np.exp([0.5, 2, 1])),
    ],
)
def test_the_first_pick_is_drawn_by_weight(noise, coldness, weights):
    expected = np.divide(weights, np.sum(weights))
    assert shares(0, noise=noise, coldness=coldness) == pytest.approx(expected, abs=0.035)


def test_the_second_pick_is_drawn_by_weight_from_the_rest():
    expected = [4 / 7 / 3 + 2 / 7 / 5, 1 / 7 * 4 / 6 + 2 / 7 * 4 / 5, 1 / 7 * 2 / 6 + 4 / 7 * 2 / 3]
    assert shares(1, noise="power") == pytest.approx(expected, abs=0.035)


def test_a_score_of_zero_comes_last_and_the_plain_score_is_kept():
    rows, columns = choose("nsp", Evidence(nll=[0, 1e-9]), 2, noise="power")
    assert (rows.tolist(), columns["plain_score"].tolist()) == ([1, 0], [1e-9, 0])


def test_a_users_strategy_takes_noise_and_keeps_options_of_its_own():
    def plain(evidence):
        return evidence.nll

    def with_its_own(evidence, noise=1):
        return evidence.nll * noise

    picks = {select(plain, Evidence(nll=NLL), 1, seed, noise="rank")[0] for seed in range(30)}
    assert picks == {0, 1, 2}
    assert select(with_its_own, Evidence(nll=NLL), 3, noise=-1).tolist() == [0, 2, 1]


@pytest.mark.parametrize(
    ("strategy", "options", "message"),
    [
        ("margin", {"noise": "power"}, "needs scores of 0 or more: use 'noise: rank'"),
        ("entropy", {"noise": "gumbel"}, "should be 'power', 'rank' or 'softmax'"),
        ("entropy", {"noise": "rank", "coldness": 0}, "'coldness' should be greater than 0"),
        ("entropy", {"coldness": 2}, "'coldness' needs the option 'noise'"),
        ("badge", {"noise": "rank"}, "no option 'noise': it takes none"),
    ],
)
def test_noise_that_cannot_apply_is_refused(make_evidence, strategy, options, message):
    with pytest.raises(InputError, match=message):
        select(strategy, make_evidence(), 2, **options)
