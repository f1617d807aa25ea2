"""Scoring predictions, on the examples as they are and on bootstrap resamples of them."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
import scipy

from alqa.analysis.groups import RESAMPLES, Groups, resample
from alqa.core.examples import group_numbers
from alqa.core.metric import Metric

SPARSE_BELOW = 0.05
"""The share of statistics that are not 0. Macro F1 has columns for each class, nearly all 0."""
groups_of_sizes = lru_cache(1)(Groups.of_sizes)
"""It simulates, and each metric of a data set asks."""


class Resampler:
    """One metric on one set of examples. Every run meets the same resamples, which pairs them."""

    def __init__(self, metric: Metric, groups: np.ndarray) -> None:
        """`groups` numbers each example's, from 0."""
        groups = groups.astype(int)
        self.metric = metric
        self.membership = scipy.sparse.csr_array(
            (np.ones(len(groups)), (groups, np.arange(len(groups))))
        )
        """(groups, N)"""
        self.draws = resample(groups.max() + 1, RESAMPLES)
        """(resamples, groups): how often each group is drawn."""

    @cached_property
    def sized_groups(self) -> Groups:
        """What a test on these resamples takes as its `groups`."""
        return groups_of_sizes(tuple(self.membership.sum(axis=1)))

    def scores(self, statistics: np.ndarray) -> np.ndarray:
        """From each example's, (N, K): the score, then the resampled scores."""
        return self.scores_of_each([statistics])[0]

    def scores_of_each(self, statistics: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
        """(M, 1 + resamples), from (M, N, K). One wide product is far quicker than M narrow."""
        by_group = self.membership @ np.hstack(list(statistics), dtype=float)
        is_sparse = np.count_nonzero(by_group) < SPARSE_BELOW * by_group.size
        resampled = self.draws @ (scipy.sparse.csc_array(by_group) if is_sparse else by_group)
        sums = np.vstack([by_group.sum(axis=0), resampled])
        return np.array(list(map(self.metric.score, np.hsplit(sums, len(statistics)))))


class Scorer(Resampler):
    """The same where the examples are at hand, from predictions."""

    def __init__(self, metric: Metric, examples: pa.Table, grouping: str) -> None:
        super().__init__(metric, group_numbers(examples, grouping))
        self.examples = examples

    def __call__(self, predictions: list[str]) -> np.ndarray:
        return self.scores(self.metric.statistics(self.examples, predictions))
