"""Whether `alqa predict --accuracy` keeps its promise, and its confidences their word.

Real predictions stand for a population. Test sets and files are drawn from it by whole groups.
"""

from argparse import Namespace
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from alqa.labelling.evaluation.selective_prediction import Coverage, Guarantee, TestRows
from benchmarks.measuring import header, row
from benchmarks.played import CASES
from benchmarks.predictions import FOLDER

DRAWS = 1_000
FILE_GROUPS = 1_000
BINS = 10


@dataclass(frozen=True)
class RunResult:
    """Shares of the draws, but for the mean share of the work that is `saved`."""

    promised: float
    fails_for_all: float
    """The population's rows above the threshold are less accurate than was promised."""
    fails_for_file: float
    saved: float


def simulate(population: pd.DataFrame, accuracy: float, size: int, draws: int) -> RunResult:
    rng, members = np.random.default_rng(0), list(population.groupby("group").indices.values())
    confidence, right = population.confidence.to_numpy(), population.right.to_numpy()
    has_value = population.has_value.to_numpy(bool)

    def draw(count: int) -> tuple[np.ndarray, np.ndarray]:
        drawn = [members[at] for at in rng.integers(len(members), size=count)]
        return np.concatenate(drawn), np.repeat(np.arange(count), list(map(len, drawn)))

    def once() -> tuple[float, ...]:
        (test, groups), (file, file_groups) = draw(size), draw(FILE_GROUPS)
        tested = TestRows(confidence[test], groups, right[test], has_value[test])
        promise = Guarantee(accuracy, tested, Coverage(confidence[file], file_groups))
        kept = ~promise.review(confidence)
        fails = (own.sum() < accuracy * len(own) for own in (right[kept], right[file][kept[file]]))
        return promise.threshold is not None, *fails, promise.saved

    return RunResult(*np.mean([once() for _ in range(draws)], axis=0))


def calibration_error(confidence: pd.Series, right: pd.Series) -> float:
    """The mean gap between confidence and accuracy, in bins of equal size."""
    bins = np.array_split(np.argsort(confidence.to_numpy(), kind="stable"), BINS)
    return sum(abs((confidence - right).iloc[rows].sum()) for rows in bins) / len(right)


def run(options: Namespace) -> None:
    populations = {name: pd.read_csv(FOLDER / f"{name}.csv") for name in CASES}
    header("data", "rows", "right", "of those with a value", "calibration error", "uncalibrated")
    for name, rows in populations.items():
        errors = (
            calibration_error(rows[f"{k}confidence"], rows[f"{k}right"]) for k in ("", "raw_")
        )
        shares = rows.right.mean(), rows.right[rows.has_value == 1].mean(), *errors
        row(name, f"{len(rows):,}", *(f"{each:.1%}" for each in shares))
    header("data", "accuracy", "test set", "promised", "false for all", "for the file", "saved")
    for name, accuracy, size in product(populations, (0.9, 0.95), (100, 300, 1_000)):
        found = simulate(populations[name], accuracy, size, DRAWS)
        row(name, f"{accuracy:.0%}", f"{size:,}", *(f"{each:.1%}" for each in vars(found).values()))
