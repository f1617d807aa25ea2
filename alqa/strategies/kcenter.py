"""The greedy core-set (Sener and Savarese 2018)."""

import numpy as np

from alqa.strategies.geometry import Coverage
from alqa.strategies.picker import Picker
from alqa.strategies.requirements import CheckedEvidence, needs


@needs("embeddings", "labelled_embeddings")
def kcenter(evidence: CheckedEvidence, picker: Picker) -> None:
    """Pick the example farthest from everything labelled or picked. The score is that distance."""
    origin = evidence.embeddings.mean(axis=0)
    points = evidence.embeddings - origin
    coverage = Coverage(points)
    if len(evidence.labelled_embeddings):
        coverage.add(evidence.labelled_embeddings - origin)
    else:
        # All rows are infinitely far, so the seed decides; the pool's reach stands in as the score.
        first = picker.best(coverage.squared_distances)
        coverage.add(points[[first]])
        picker.pick(first, np.sqrt(coverage.squared_distances.max()))
    while not picker.full:
        row = picker.pick_best(np.sqrt(coverage.squared_distances))
        coverage.add(points[[row]])
