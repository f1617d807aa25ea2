"""Measures of a distribution over the last axis, in double precision. Zeros are allowed."""

import numpy as np


def shannon_entropy(probs: np.ndarray) -> np.ndarray:
    """In nats, with 0 log 0 = 0."""
    logs = np.log(probs, where=probs > 0, out=np.zeros(probs.shape), dtype=float)
    return -np.einsum("...c,...c->...", probs, logs)


def consensus(member_probs: np.ndarray) -> np.ndarray:
    """(N, members, candidates) -> (N, candidates): the members' mean distribution."""
    return member_probs.mean(axis=1, dtype=float)


def top_gap(probs: np.ndarray) -> np.ndarray:
    """The highest probability minus the second highest, which is 0 if there is none."""
    second, first = np.sort(np.pad(probs, [(0, 0), (1, 0)]), axis=-1)[:, -2:].astype(float).T
    return first - second
