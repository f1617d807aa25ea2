"""The baseline that every strategy is measured against."""

from alqa.strategies.picker import Picker
from alqa.strategies.requirements import CheckedEvidence, needs, pool_size


@needs()
def random(evidence: CheckedEvidence, picker: Picker) -> None:
    """Draw uniformly."""
    picker.fill(picker.rng.random(pool_size(evidence)))
