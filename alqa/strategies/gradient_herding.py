"""Label the examples whose lesson would also reach the most uncertain others."""

from pydantic import PositiveInt

from alqa.strategies.machinery.distributions import top_gap
from alqa.strategies.machinery.herding import herd
from alqa.strategies.machinery.picker import Picker
from alqa.strategies.machinery.requirements import CheckedEvidence, needs


@needs("probs", "gradients", "labelled_gradients")
def gradient_herding(evidence: CheckedEvidence, picker: Picker, sample: PositiveInt = 3000) -> None:
    """Greedily, the example that adds most to the pool's coverage, weighted by uncertainty.

    An example is covered as far as its gradient points the way of a labelled or picked one's: the
    highest cosine, or 0. Its weight is 1 minus its margin. A larger pool is judged by a `sample`.
    """
    uncertainty = 1 - top_gap(evidence.probs)
    herd(evidence.gradients, evidence.labelled_gradients, uncertainty, picker, sample)
