"""Selective prediction: which rows a person must check, so that the rest reach an accuracy."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from alqa.core.errors import InputError
from alqa.core.task import Task
from alqa.labelling.evaluation.risk_control import RISK, Coverage, fewest_rows, learn_then_test

MORE_TESTS = "Label more test rows"


@dataclass(frozen=True, eq=False)
class Confidences:
    """Of a table's rows, with the group that each belongs to."""

    confidence: np.ndarray
    groups: np.ndarray

    @property
    def kept(self) -> Coverage:
        return Coverage.of(self.confidence, self.groups)


@dataclass(frozen=True, eq=False)
class TestConfidences(Confidences):
    credit: np.ndarray
    """From 0 to 1. A row of several outputs is right only if all are."""
    has_value: np.ndarray
    """By its label."""

    def __str__(self) -> str:
        return (
            f"On the {len(self.credit):,} test rows, the mean confidence is "
            f"{self.confidence.mean():.3f}, where {self.credit.mean():.3f} would be exact."
        )

    def record(self, threshold: float) -> str:
        kept = self.confidence >= threshold
        text = f"{counted(self.credit[kept])} are right"
        if not self.has_value.all():
            text += f"; of those that hold a value, {counted(self.credit[kept & self.has_value])}"
        return text


@dataclass(frozen=True)
class Guarantee:
    threshold: float | None
    """Rows of at least this confidence need no review. None where nothing can be promised."""
    saved: float
    """The share of the rows that need none."""
    report: str

    @classmethod
    def of(cls, accuracy: float, test: TestConfidences, file: Confidences, unread: int = 0) -> Self:
        """The file also has `unread` rows, which have no prediction."""
        kept, promised, level = test.kept, file.kept, f"{100 * accuracy:g}%"
        threshold, first = learn_then_test(kept, test.credit == 1, accuracy, promised)
        if threshold is not None:
            rows, spared = len(file.groups) + unread, (file.confidence >= threshold).sum()
            report = (
                f"Review {rows - spared:,} of {rows:,} rows, which saves {spared / rows:.0%} of "
                f"the work. With {1 - RISK:.0%} confidence, at least {level} of the rest are right."
                f"\nOf the test rows as sure as those, {test.record(threshold)}."
            )
            return cls(threshold, float(spared / rows), report)
        if first is None:
            size = f"{len(test.groups):,} rows"
            if kept.effective[-1] < len(test.groups):
                size += f" in {len(set(test.groups)):,} groups, worth {kept.effective[-1]:.0f} rows"
            needed = fewest_rows(accuracy, promised.effective[-1])
            why = (
                f"The test set is too small to promise {level}: it has {size}, and needs "
                f"{needed:,} even if all are right. {MORE_TESTS}, or ask for less."
            )
        else:
            surest = test.credit[test.confidence >= first]
            cause, fix = "The model errs too often", "Train on more labels"
            if surest.mean() > accuracy:
                cause, fix = "The test set is too small", MORE_TESTS
            why = (
                f"{cause} to promise {level}: of the surest test rows, {counted(surest)} are "
                f"right. {fix}, or ask for less."
            )
        report = f"{why}\nEvery row is marked for review. Of all test rows, {test.record(0)}."
        return cls(None, 0.0, report)

    def review(self, confidence: np.ndarray) -> np.ndarray:
        """A row with no confidence needs it too."""
        return ~(confidence >= (np.inf if self.threshold is None else self.threshold))


def counted(credit: np.ndarray) -> str:
    share = f" ({credit.mean():.1%})" if len(credit) else ""
    return f"{credit.sum():,.0f} of {len(credit):,}{share}"


def check_guarantee(accuracy: float, task: Task, has_test_set: bool) -> None:
    if not task.predictor.meaning:
        raise InputError("--accuracy takes confidences: give the learner a method 'probs'")
    if not task.predictor.judges:
        raise InputError(
            f"no accuracy can be promised for {task.experiment.task}, which has no one right "
            "answer: leave out --accuracy, and check the rows of lowest confidence first"
        )
    if not 0 < accuracy < 1:
        raise InputError(f"--accuracy {accuracy:g}: give a share above 0 and below 1, such as 0.95")
    if not has_test_set:
        raise InputError("--accuracy needs labels that the model has not seen: give --held-out")
