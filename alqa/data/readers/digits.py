"""The 8 × 8 handwritten digits that scikit-learn bundles."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from sklearn.datasets import load_digits

from alqa.core.items import Issues
from alqa.data.readers.features import as_table
from alqa.data.source import Source

FULL_INK = 16


def read(source: Source, issues: Issues) -> Iterator[pa.Table]:
    pixels, labels = load_digits(return_X_y=True)
    kept = np.isin(labels, (3, 5) if source.name == "digits/3v5" else range(10))
    ids: list[str | None] = [f"digits-{row + 1}" for row in np.flatnonzero(kept)]
    yield as_table(source, pixels[kept] / FULL_INK, labels[kept], ids)
