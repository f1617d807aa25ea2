"""Scoring predictions, on the examples as they are and on bootstrap resamples of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from alqa.analysis.groups import RESAMPLES, Groups, resample
from alqa.core.examples import group_numbers
from alqa.core.metric import Metric


@dataclass(frozen=True)
class Resampler:
    """One metric on one set of examples. Every run meets the same resamples, which pairs them."""

    metric: Metric
    membership: csr_array
    """(groups, N)"""
    draws: np.ndarray
    """(resamples, groups): how often each group is drawn."""

    @classmethod
    def of_groups(cls, metric: Metric, groups: np.ndarray) -> "Resampler":
        """`groups` numbers each example's, from 0."""
        groups = groups.astype(int)
        membership = csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))
        return cls(metric, membership, resample(groups.max() + 1, RESAMPLES))

    @cached_property
    def sized_groups(self) -> Groups:
        """What a test on these resamples takes as its `groups`."""
        return Groups.of_sizes(self.membership.sum(axis=1))

    def scores(self, statistics: np.ndarray) -> np.ndarray:
        """From each example's, (N, K): the score, then the resampled scores."""
        by_group = self.membership @ statistics.astype(float)
        return self.metric.score(np.vstack([by_group.sum(axis=0), self.draws @ by_group]))


@dataclass(frozen=True)
class Scorer(Resampler):
    """The same where the examples are at hand, from predictions."""

    examples: pa.Table

    @classmethod
    def on(cls, metric: Metric, examples: pa.Table, grouping: str) -> "Scorer":
        plain = Resampler.of_groups(metric, group_numbers(examples, grouping))
        return cls(metric, plain.membership, plain.draws, examples)

    def __call__(self, predictions: list[str]) -> np.ndarray:
        return self.scores(self.metric.statistics(self.examples, predictions))
