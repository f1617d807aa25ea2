import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors

from alqa import Evidence, select
from alqa.strategies.selection import choose

SIZES = [8, 50, 14, 3]
BLOB = np.repeat(range(4), SIZES)
POINTS = 1000 * np.eye(4)[BLOB] + np.random.default_rng(0).normal(size=(len(BLOB), 4))


def densest(blob, neighbours):
    rows = np.flatnonzero(blob == BLOB)
    distances = NearestNeighbors(n_neighbors=neighbours).fit(POINTS[rows]).kneighbors()[0].mean(1)
    return rows[distances.argmin()], distances.min()


def test_it_takes_the_densest_point_of_each_cluster_without_a_label_largest_first():
    evidence = Evidence(embeddings=POINTS, labelled_embeddings=1000 * np.eye(4)[[2, 3]])
    rows, columns = choose("typiclust", evidence, 2)
    expected_rows, distances = zip(densest(1, 20), densest(0, 4), strict=True)
    assert tuple(rows) == expected_rows
    assert -columns["score"] == pytest.approx(distances)


def test_a_tiny_cluster_waits_while_others_have_examples_left():
    assert BLOB[select("typiclust", Evidence(embeddings=POINTS), 4)].tolist() == [1, 2, 0, 1]
