"""One typical example from each region of the pool."""

from collections.abc import Iterator

import numpy as np

from alqa.strategies.clustering import cluster
from alqa.strategies.geometry import dot
from alqa.strategies.picker import Picker
from alqa.strategies.requirements import CheckedEvidence, needs

CENTROIDS_AT_ONCE = 64


@needs("embeddings")
def kmeans(evidence: CheckedEvidence, picker: Picker) -> None:
    """Pick the open example nearest each centroid, from the largest cluster down.

    If the centroids do not fill the batch, go round again. The score is minus the distance.
    """
    points = evidence.embeddings - evidence.embeddings.mean(axis=0)
    centroids, clusters = cluster(points, picker.size, picker.rng)
    sizes = np.bincount(clusters, minlength=len(centroids))
    centroids = centroids[np.argsort(-sizes, kind="stable")]
    distances = distances_in_turn(centroids, points)
    while not picker.full:
        picker.pick_best(-next(distances))


def distances_in_turn(centroids: np.ndarray, points: np.ndarray) -> Iterator[np.ndarray]:
    """The (N,) distances from one centroid after another, without end."""
    squared_lengths = dot(points, points)
    while True:
        for start in range(0, len(centroids), CENTROIDS_AT_ONCE):
            block = centroids[start : start + CENTROIDS_AT_ONCE]
            for centroid, products in zip(block, block @ points.T, strict=True):
                squared = squared_lengths - 2 * products + dot(centroid, centroid)
                yield np.sqrt(squared.clip(min=0))
