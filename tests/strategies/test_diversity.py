"""The strategies that look at distances, against hand calculations and plain references."""

import tracemalloc
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from skactiveml.pool import k_greedy_center
from threadpoolctl import threadpool_limits

from alqa import Evidence, select
from alqa.strategies.catalogue import STRATEGIES
from alqa.strategies.machinery import geometry
from alqa.strategies.selection import choose


def line(*positions):
    return np.array(positions, dtype=np.float32)[:, None]


@pytest.mark.parametrize("offset", [0, 1e6])
def test_kcenter_by_hand(offset):
    evidence = Evidence(embeddings=line(1, 2, 50, 100) + offset, labelled_embeddings=line(offset))
    rows, columns = choose("kcenter", evidence, 4)
    assert rows.tolist() == [3, 2, 1, 0]
    assert columns["score"] == pytest.approx([100, 50, 2, 1])


def test_kcenter_with_nothing_labelled_goes_on_from_a_seeded_row():
    evidence = Evidence(embeddings=line(1, 2, 50, 100))
    batches = {tuple(select("kcenter", evidence, 2, seed)) for seed in range(30)}
    assert batches == {(0, 3), (1, 3), (2, 3), (3, 0)}


@pytest.mark.parametrize("leaders", [1, 20, 300])
def test_kcenter_agrees_with_scikit_activeml(monkeypatch, leaders):
    monkeypatch.setattr("alqa.strategies.kcenter.LEADERS", leaders)
    monkeypatch.setattr(geometry, "BLOCK", 1000)
    points = np.random.default_rng(0).normal(size=(320, 16)).astype(np.float32)
    labels = np.r_[np.full(300, np.nan), np.zeros(20)]
    expected, _ = k_greedy_center(points, labels, batch_size=40, random_state=0)
    evidence = Evidence(embeddings=points[:300], labelled_embeddings=points[300:])
    assert select("kcenter", evidence, 40).tolist() == expected.tolist()


def test_kmeans_picks_the_middle_of_each_cluster_from_the_largest_down():
    # The means are 2, 1002 and 2000.
    points = line(0, 1, 5, 1000, 1001, 1002.5, 1004.5, 2000)
    rows, columns = choose("kmeans", Evidence(embeddings=points), 3)
    assert rows.tolist() == [5, 1, 7]
    assert columns["score"] == pytest.approx([-0.5, -1, 0], abs=1e-3)


def test_kmeans_repeats_whatever_the_openmp_threads(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "4")  # Else scikit-learn stays within the cores.
    points = np.random.default_rng(0).normal(size=(3000, 8)).astype(np.float32)
    scores = []
    for threads in (1, 4):
        with threadpool_limits(threads, user_api="openmp"):
            scores.append(choose("kmeans", Evidence(embeddings=points), 10).columns["score"])
    assert scores[0].tolist() == scores[1].tolist()


@pytest.mark.parametrize("update_after", [{}, {"REJECTIONS": 1}, {"RECENT": 1}])
def test_badge_starts_from_the_longest_and_draws_by_squared_distance(monkeypatch, update_after):
    for name, count in update_after.items():
        monkeypatch.setattr(f"alqa.strategies.machinery.clustering.{name}", count)
    positions = [10, 0, 1, 4, 7]
    draws = 3000
    seen = Counter(
        tuple(select("badge", Evidence(gradients=line(*positions)), 3, seed))
        for seed in range(draws)
    )

    def chance(row, picked):
        weights = [min((x - positions[other]) ** 2 for other in picked) for x in positions]
        return weights[row] / sum(weights)

    assert {batch[0] for batch in seen} == {0}
    for second, third in permutations(range(1, 5), 2):
        expected = draws * chance(second, [0]) * chance(third, [0, second])
        assert seen[0, second, third] == pytest.approx(expected, abs=4 * np.sqrt(expected))


def test_idds_by_hand():
    # The pool's mean is (4/3, 1), so row 0 scores 0.67 × 4 − 0.33 × 9 and row 1 scores 0.67 × 2.
    # Then the means are (2, 1/2) and (3/2, 1), and last (1, 1) and (2, 2/3).
    evidence = Evidence(embeddings=[[3, 0], [0, 2], [1, 1]], labelled_embeddings=[[3, 0]])
    rows, columns = choose("idds", evidence, 3)
    assert rows.tolist() == [1, 0, 2]
    assert columns["score"] == pytest.approx([1.34, 0.67 * 6 - 0.33 * 4.5, 1.34 - 0.33 * 8 / 3])


@pytest.mark.parametrize("labelled", [0, 5])
def test_idds_agrees_with_the_full_similarity_matrix(labelled):
    points = np.random.default_rng(0).normal(size=(40 + labelled, 6))
    similarity = points @ points.T
    pool, done = list(range(40)), list(range(40, len(points)))
    for _ in range(10):
        scores = 0.4 * similarity[:, pool].mean(axis=1)
        if done:
            scores -= 0.6 * similarity[:, done].mean(axis=1)
        done.append(max(pool, key=scores.__getitem__))
        pool.remove(done[-1])
    evidence = Evidence(embeddings=points[:40], labelled_embeddings=points[40:])
    assert select("idds", evidence, 10, weight=0.4).tolist() == done[labelled:]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("filter", ["none", "unique_embedding"])
@pytest.mark.parametrize("strategy", ["kmeans", "kcenter", "badge", "density", "idds", "huds"])
def test_all_zero_vectors_give_a_full_batch(strategy, filter):
    zeros = np.zeros((30, 4), dtype=np.float32)
    evidence = Evidence(embeddings=zeros, gradients=zeros, nll=np.ones(30), probs=zeros + 0.25)
    rows, columns = choose(strategy, evidence, 10, filter=filter)
    assert len(set(rows)) == 10
    assert np.isfinite(columns["score"]).all()
    assert columns["filter_ran_out"].sum() == (0 if filter == "none" else 9)


@pytest.mark.parametrize("strategy", ["kmeans", "kcenter", "badge"])
def test_copies_are_picked_only_after_every_distinct_point(strategy):
    points = np.tile(np.random.default_rng(0).normal(5, size=(4, 768)), (25, 1)).astype(np.float32)
    rows = select(strategy, Evidence(embeddings=points, gradients=points), 10)
    assert len(set(rows)) == 10
    assert sorted(rows[:4] % 4) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("strategy", "filter"),
    [(strategy, "unique_context") for strategy in STRATEGIES] + [("random", "unique_embedding")],
)
def test_memory_grows_with_the_pool_and_not_with_its_square(make_evidence, strategy, filter):
    select(strategy, make_evidence(), 5, filter=filter)  # Imports are not to be counted.
    evidence = make_evidence(86_588)
    tracemalloc.start()
    try:
        select(strategy, evidence, 5, filter=filter)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 1000 * 86_588
