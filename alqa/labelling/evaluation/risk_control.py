"""The lowest confidence above which an accuracy can be promised.

This is Learn then Test (Angelopoulos et al. 2021): each threshold has the exact binomial p-value
of "the rows above it are less accurate than promised", and they are tested in a fixed sequence.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import stats

RISK = 0.05
"""The chance that a promise is false."""
DECIMALS = 4
"""Of a confidence."""
THRESHOLDS = np.arange(10**DECIMALS, -1, -1) / 10**DECIMALS
"""In the order of testing."""
FIRST_SHARE, FIRST_ERRORS = 1 / 3, 15
"""The first test takes in this share of the test set, or as many rows as may hold so many errors.

On fewer rows, one error would end the sequence.
"""
FEWEST_ERRORS = 5
"""A file in which the promise allows fewer counts as part of one in which it allows so many."""


@dataclass(frozen=True, eq=False)
class Coverage:
    """The rows whose confidence reaches each of the thresholds. Arrays have one entry for each."""

    order: np.ndarray
    """All rows, the surest first."""
    count: np.ndarray
    effective: np.ndarray
    """What they count for if a group's rows are all right or all wrong: (Σ size)² / Σ size²."""

    @classmethod
    def of(cls, confidence: np.ndarray, groups: np.ndarray) -> Self:
        order = np.argsort(-confidence, kind="stable")
        count = np.searchsorted(-confidence[order], -THRESHOLDS, side="right")
        by_group = np.argsort(groups[order], kind="stable")
        grouped = groups[order][by_group]
        earlier = np.empty(len(order))
        earlier[by_group] = np.arange(len(order)) - np.searchsorted(grouped, grouped)
        squares = np.r_[1, np.cumsum(2 * earlier + 1)]
        return cls(order, count, count**2 / squares[count])

    def share_of(self, flags: np.ndarray) -> np.ndarray:
        return np.r_[0, np.cumsum(flags[self.order])][self.count] / np.maximum(self.count, 1)


def p_values(
    tested: np.ndarray, wrong: np.ndarray, accuracy: float, promised: np.ndarray
) -> np.ndarray:
    """Of so few `wrong` among the `tested` rows, if the accuracy were lower than it is said to be.

    It is the larger of two: for all rows like these, and for the `promised` rows at hand.
    Groups make the counts fractions, which the beta distribution takes (Korn and Graubard 1998).
    """
    allowed = 1 - accuracy
    for_all = stats.beta.sf(allowed, wrong + 1, np.maximum(tested - wrong, 1e-9))
    # Fisher's exact test against the fewest errors that break the promise, in the most rows.
    breaking = np.maximum(np.floor(allowed * promised + 1e-9) + 1, FEWEST_ERRORS)
    rows, seen, drawn = np.round(breaking / allowed), np.round(wrong), np.round(tested)
    for_file = stats.hypergeom.cdf(seen, drawn + rows, seen + breaking, drawn)
    return np.maximum(for_all, for_file)


def fewest_rows(accuracy: float, promised: float) -> int:
    """That a test set needs, if all are right."""
    sizes = np.unique(np.ceil(np.geomspace(1, 10, 2_000) / (1 - accuracy)))
    p = p_values(sizes, np.zeros_like(sizes), accuracy, np.full_like(sizes, promised))
    return int(sizes[np.argmax(p <= RISK)])


def learn_then_test(
    test: Coverage, right: np.ndarray, accuracy: float, file: Coverage
) -> tuple[float | None, float | None]:
    """The lowest threshold that passed, if any did, and the first that was tested.

    None is tested if not even a test set without errors could pass. Where the sequence starts
    depends on the confidences alone, and on no label.
    """
    # Of thresholds that keep the same test rows, the lowest stands for all.
    steps = np.flatnonzero(np.diff(test.count, append=-1) * test.count)
    tested, promised = test.effective[steps], file.effective[steps]
    could_pass = p_values(tested, np.zeros_like(tested), accuracy, promised) <= RISK
    enough = min(FIRST_SHARE * tested[-1], FIRST_ERRORS / (1 - accuracy))
    if not (starts := could_pass & (tested >= enough)).any():
        return None, None
    wrong = tested * test.share_of(~right)[steps]
    passes = p_values(tested, wrong, accuracy, promised) <= RISK
    first = int(starts.argmax())
    passed = int(np.argmin(np.r_[passes[first:], False]))
    lowest = float(THRESHOLDS[steps[first + passed - 1]]) if passed else None
    return lowest, float(THRESHOLDS[steps[first]])
