"""Batch active learning by diverse gradient embeddings (Ash et al. 2020)."""

import numpy as np

from alqa.strategies.machinery.clustering import kmeans_plus_plus
from alqa.strategies.machinery.geometry import dot
from alqa.strategies.machinery.picker import Picker
from alqa.strategies.machinery.requirements import CheckedEvidence, needs


@needs("gradients")
def badge(evidence: CheckedEvidence, picker: Picker) -> None:
    """k-means++ seeding over the gradients, from the longest one."""
    gradients = evidence.gradients
    picker.pick_best(np.sqrt(dot(gradients, gradients)))
    kmeans_plus_plus(gradients, picker)
