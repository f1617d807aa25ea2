"""A filter groups the examples; a batch then holds at most one of each unlabelled group."""

import numpy as np

from alqa.strategies.picker import Groups
from alqa.strategies.requirements import CheckedEvidence, needs


@needs()
def none(evidence: CheckedEvidence, size: int, rng: np.random.Generator) -> None:
    """No groups: every row is open until it is picked."""


@needs("contexts", "labelled_contexts")
def unique_context(evidence: CheckedEvidence, size: int, rng: np.random.Generator) -> Groups:
    """A group is a context."""
    numbers: dict[object, int] = {}
    pool, labelled = (
        np.array([numbers.setdefault(context, len(numbers)) for context in contexts], dtype=int)
        for contexts in (evidence.contexts, evidence.labelled_contexts)
    )
    return Groups(pool, labelled)
