"""What the loop asks of a task."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
import pyarrow as pa

from alqa.settings import Experiment, Training

Arrays = dict[str, np.ndarray]


class Learner(Protocol):
    """A model: `base` as it is, or as training left it in `checkpoint`."""

    def __init__(
        self, experiment: Experiment, base: Path | None, checkpoint: Path | None, seed: int
    ) -> None:
        """`seed` draws the weights that `base` lacks, such as a new output layer."""

    def fit(
        self, examples: pa.Table, training: Training, seed: int, resume: Path | None = None
    ) -> None:
        """Train. A long training saves its state at `resume`, and goes on from there."""

    def predict(self, examples: pa.Table) -> list[str]: ...

    def save(self, folder: Path) -> None: ...


@dataclass(frozen=True)
class Request:
    """What a pass over the pool works on."""

    unlabelled: pa.Table
    """Without its label columns."""
    labelled: pa.Table
    earlier: Arrays
    """What the pass that this one follows returned."""
    seed: int


@dataclass(frozen=True)
class Metric:
    """A score from 0 to 100 that is a function of sums, so that examples can be resampled."""

    statistics: Callable[[pa.Table, list[str]], np.ndarray]
    """Examples and their predictions → (N, K)."""
    score: Callable[[np.ndarray], np.ndarray]
    """Statistics summed over examples, (B, K) → (B,)."""
    signature: str
    on: str = "test"


def percentage(sums: np.ndarray) -> np.ndarray:
    """The score of a metric whose statistics are (value, 1)."""
    return 100 * sums[:, 0] / sums[:, 1]


def with_counts(values: list[float] | np.ndarray) -> np.ndarray:
    return np.column_stack([values, np.ones(len(values))])
