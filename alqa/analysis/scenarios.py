"""Three ways to ask for labels, on two blobs whose true rule is x > 0.

An illustration: the rest of alqa selects from a pool.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from sklearn.svm import SVC

QUERIES = 8


def fit(labelled: np.ndarray) -> np.ndarray:
    """A linear SVM's two weights and its bias."""
    model = SVC(kernel="linear", C=100).fit(labelled, labelled[:, 0] > 0)
    return np.append(model.coef_[0], model.intercept_)


def from_pool(points: np.ndarray, labelled: list[np.ndarray]) -> Iterator[np.ndarray]:
    """Style at every point, and ask for the one nearest the boundary."""
    while len(points):
        nearest = np.abs(decide(labelled, points)).argmin()
        yield points[nearest]
        points = np.delete(points, nearest, axis=0)


def from_stream(points: np.ndarray, labelled: list[np.ndarray]) -> Iterator[np.ndarray]:
    """See each point once, and ask for it if it falls inside the margin."""
    return (point for point in points if abs(decide(labelled, point)) < 1)


def by_synthesis(points: np.ndarray, labelled: list[np.ndarray]) -> Iterator[np.ndarray]:
    """Make up a point: where a random one lands when moved straight onto the boundary."""
    for point in points:
        weights = fit(np.array(labelled))[:2]
        yield point - decide(labelled, point) * weights / (weights @ weights)


def decide(labelled: list[np.ndarray], points: np.ndarray) -> np.ndarray:
    model = fit(np.array(labelled))
    return points @ model[:2] + model[2]


def simulate(points: np.ndarray) -> dict[str, np.ndarray]:
    """The points labelled in each scenario: the same one of each class, then the queries."""
    points = np.random.default_rng(0).permutation(points)
    start = [np.argmax(points[:, 0] <= 0), np.argmax(points[:, 0] > 0)]
    scenarios = {"pool": from_pool, "stream": from_stream, "query synthesis": by_synthesis}
    outcomes = {}
    for name, ask in scenarios.items():
        labelled = list(points[start])
        # `ask` is lazy, so it sees each new label before its next query.
        for query in islice(ask(np.delete(points, start, axis=0), labelled), QUERIES):
            labelled.append(query)
        outcomes[name] = np.array(labelled)
    return outcomes
