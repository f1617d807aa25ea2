"""How much a bootstrap over test groups can know, when the groups differ in size.

A large group pulls the mean towards itself, so resampling understates its noise, and the variance
then rests on few groups. Both are corrected under a working model in which every group has an
independent effect of equal variance, whatever its size.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Self

import numpy as np
import scipy

RESAMPLES = 1_000
BLOCKS = 50
"""Of 1,000 simulated test sets each, which find a quantile to about half a percent."""
MOST_SERIES = 100
"""Of resampled scores, that the groups' sizes are inferred from."""


@dataclass(frozen=True)
class Groups:
    """The groups that each resample of the test set draws."""

    count: int
    freedom: float
    """Of the resampled variance: G − 1 for equal groups, and at most that for unequal ones."""
    inflation: float
    """Makes the resampled variance unbiased: G / (G − 1) for equal groups, more for unequal."""

    @classmethod
    def equal(cls, count: int) -> Self:
        return cls(count, count - 1, count / max(count - 1, 1))

    @classmethod
    def of_sizes(cls, sizes: np.ndarray | tuple[int, ...]) -> Self:
        """With d the groups' effects, the mean is w'd for their shares w, and its resampled
        variance is d'Ad, where A is the covariance of their resampled shares.
        """
        sizes = np.asarray(sizes)
        count, shares = len(sizes), sizes / sizes.sum()
        if np.ptp(sizes) == 0:
            return cls.equal(count)
        drawn = resample(count, RESAMPLES) * sizes
        drawn /= drawn.sum(axis=1, keepdims=True)
        _, spreads, axes = np.linalg.svd(drawn - drawn.mean(axis=0), full_matrices=False)
        variances = spreads**2 / (RESAMPLES - 1)
        inflation = max(shares @ shares / variances.sum(), 1)
        # Along A's axes, and one more for the part of w that none of them reaches.
        along = axes @ shares
        beyond = np.sqrt(max(shares @ shares - along @ along, 0))
        freedom = matching_freedom(np.r_[along, beyond], np.r_[inflation * variances, 0])
        return cls(count, float(np.clip(freedom, 1, count - 1)), float(inflation))


def matching_freedom(weights: np.ndarray, variances: np.ndarray) -> float:
    """Of the Student's t whose 95% interval is that of Σ weight × d / sqrt(Σ variance × d²).

    Satterthwaite's freedom takes the two sums to be independent. Beside one large group they rise
    together, and his interval is so wide that it finds next to nothing.
    """
    generator = np.random.default_rng(0)
    blocks = (generator.standard_normal((1_000, len(weights))) for _ in range(BLOCKS))
    ratios = np.concatenate([np.abs(d @ weights) / np.sqrt(d**2 @ variances) for d in blocks])
    critical = np.quantile(ratios, 0.95)
    if critical > scipy.special.ndtri(0.975):
        return float(scipy.special.stdtridf(0.975, critical))
    return np.inf


@lru_cache(1)  # Each metric of a data set asks.
def resample(count: int, resamples: int) -> np.ndarray:
    """(resamples, count): how often each group is drawn. Every call gives the same."""
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), resamples)
    return np.broadcast_to(draws.astype(float), draws.shape)  # Read-only, as it is shared.


def as_groups(groups: Groups | int, resampled: np.ndarray) -> Groups:
    """From a bare count, read off scores (series, resamples) whether one group dominates.

    A resample that misses a large group is small, so all its scores stray far. The squared distance
    that k whitened scores stray has a relative variance of at most 3 / k among equal groups, and
    about 4 w² more if one group holds a share w. Milder imbalance goes unseen: pass the sizes.
    """
    if isinstance(groups, Groups):
        return groups
    series = resampled[:: len(resampled) // MOST_SERIES + 1]
    _, spreads, whitened = np.linalg.svd(series - series.mean(axis=1, keepdims=True), False)
    rank = min(int(np.sum(spreads > 1e-6 * max(spreads[0], 1))), groups - 1)
    if rank < 1:
        return Groups.equal(groups)
    distances = np.sum(whitened[:rank] ** 2, axis=0)
    excess = distances.var() / distances.mean() ** 2 - 3 / rank
    return with_largest(groups, round(min(np.sqrt(max(excess, 0) / 4), 0.95), 2))


@cache
def with_largest(count: int, share: float) -> Groups:
    if share <= 1 / count:
        return Groups.equal(count)
    return Groups.of_sizes(np.r_[share, np.full(count - 1, (1 - share) / (count - 1))])
