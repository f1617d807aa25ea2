"""Two Gaussian blobs, left and right of x = 0, labelled by that line."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from alqa.core.items import Issues
from alqa.data.readers.features import as_table
from alqa.data.source import Source

POINTS = 1_000
CENTRES = np.array([[-2.0, 0.0], [2.0, 0.0]])
SPREAD = np.array([1.0, 3.0])
"""Tall, so that the boundary between one point of each blob is usually tilted."""


def read(source: Source, issues: Issues) -> Iterator[pa.Table]:
    points = np.random.default_rng(0).normal(CENTRES[np.arange(POINTS) % 2], SPREAD)
    yield as_table(source, points, (points[:, 0] > 0).astype(int))
