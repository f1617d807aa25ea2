"""The 3s and 5s of MNIST, from a table of pixels or from the hub."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from alqa.core.errors import InputError
from alqa.core.items import Issues
from alqa.data.readers import features
from alqa.data.readers.features import as_table
from alqa.data.source import Source

DIGITS = ("3", "5")
PIXELS = 28 * 28
FULL_INK = 255


def read(source: Source, issues: Issues) -> Iterator[pa.Table]:
    pixels, labels = from_hub(source) if source.hub else from_file(source, issues)
    yield as_table(source, pixels / FULL_INK, labels)


def from_hub(source: Source) -> tuple[np.ndarray, np.ndarray]:
    from alqa.data.readers import hub  # slow to import, and a file does not need it

    dataset = hub.load(source)
    labels = np.array(dataset["label"][:]).astype(str)
    rows = np.flatnonzero(np.isin(labels, DIGITS))
    return np.stack([np.ravel(image) for image in dataset.select(rows)["image"]]), labels[rows]


def from_file(source: Source, issues: Issues) -> tuple[np.ndarray, np.ndarray]:
    (table,) = features.read(source, issues)
    pixels, labels = np.stack(table["features"].to_numpy()), table["label"].to_numpy()
    if pixels.shape[1] != PIXELS or pixels.min() < 0 or not 1 < pixels.max() <= FULL_INK:
        raise InputError(
            f"{source.files[0]}: {pixels.shape[1]} features from {pixels.min():g} to "
            f"{pixels.max():g}: give {PIXELS} pixels from 0 to {FULL_INK}"
        )
    kept = np.isin(labels, DIGITS)
    issues.dropped["digits other than 3 and 5"] += int((~kept).sum())
    return pixels[kept], labels[kept]
