from math import log

import numpy as np
import pytest
import torch
from batchbald_redux.batchbald import get_bald_batch, get_batchbald_batch

from alqa import Evidence
from alqa.strategies.selection import choose


def members(rows, candidates, concentration):
    return np.random.default_rng(0).dirichlet([concentration] * candidates, size=(rows, 6))


def test_bald_agrees_with_batchbald_redux():
    probs = members(50, 4, 1)
    expected = get_bald_batch(torch.tensor(probs).log(), 10, dtype=torch.double)
    rows, columns = choose("bald", Evidence(member_probs=probs), 10)
    assert rows.tolist() == expected.indices
    assert columns["score"] == pytest.approx(expected.scores)


def test_the_exact_joint_agrees_with_batchbald_redux():
    probs = members(300, 3, 3)
    expected = get_batchbald_batch(torch.tensor(probs).log(), 6, 10**4, dtype=torch.double)
    rows, columns = choose("batch_bald", Evidence(member_probs=probs), 6)
    assert rows.tolist() == expected.indices
    assert columns["score"].cumsum() == pytest.approx(expected.scores, abs=1e-5)
    assert not columns["joint"].any()


@pytest.mark.slow
def test_the_sampled_joint_is_close_to_the_exact_one():
    probs = members(9, 3, 3)
    totals = [
        choose("batch_bald", Evidence(member_probs=probs), 9, seed, samples=200)
        .columns["score"]
        .sum()
        for seed in range(10)
    ]
    exact = get_batchbald_batch(torch.tensor(probs).log(), 9, 10**5, dtype=torch.double)
    assert len(set(totals)) == 10
    assert np.mean(totals) == pytest.approx(exact.scores[-1], rel=0.02)


# Of four members, rows 0 and 1 split {0, 1} from {2, 3}. Row 2 less surely splits odd from even.
HALVES = [[1, 0], [1, 0], [0, 1], [0, 1]]
PARITY = [[0.75, 0.25], [0.25, 0.75]] * 2


def test_a_copy_of_a_pick_adds_nothing_until_the_next_joint():
    rows, columns = choose("batch_bald", Evidence(member_probs=[HALVES, HALVES, PARITY]), 3)
    assert rows[1] == 2
    assert columns["score"] == pytest.approx([log(2), 0.75 * log(3) - log(2), log(2)], abs=1e-6)
    assert columns["joint"].tolist() == [0, 0, 1]


def test_a_row_outside_the_shortlist_waits():
    evidence = Evidence(member_probs=[HALVES, HALVES, PARITY])
    assert choose("batch_bald", evidence, 3, shortlist=1).rows[2] == 2


@pytest.mark.parametrize(("saturation", "joints"), [(0.49, [0, 1]), (0.51, [0, 0])])
def test_a_saturated_joint_starts_anew(saturation, joints):
    # The first pick tells ln 2, which is half of ln 4.
    evidence = Evidence(member_probs=[HALVES, PARITY])
    _, columns = choose("batch_bald", evidence, 2, saturation=saturation)
    assert columns["joint"].tolist() == joints


def test_a_long_joint_does_not_underflow():
    # The chance of any 300 labels, 20 ** -300, is below the range of double precision.
    evidence = Evidence(member_probs=members(300, 20, 10**4))
    _, columns = choose("batch_bald", evidence, 300, samples=50)
    assert not columns["joint"].any()
    assert (columns["score"] > 0).all()
