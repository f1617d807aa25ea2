"""A guard against labels that do harm: averaging with the starting weights (Wortsman et al. 2022).

On the examples that it was trained on, the trained model always wins. So the share is chosen on
folds that it has not seen.
"""

import logging
from collections.abc import Callable

import numpy as np
import pyarrow as pa

from alqa.core.examples import group_numbers, take
from alqa.core.learner import AveragingLearner
from alqa.core.settings import Averaging
from alqa.loop.round import Round

log = logging.getLogger("alqa")


def best_share(
    this: Round,
    examples: pa.Table,
    averaging: Averaging,
    trained_on: Callable[[pa.Table], AveragingLearner],
) -> float:
    """By the task's main metric over all folds together. Of equals, the least change wins."""
    shares = sorted(set(averaging.shares))
    groups = group_numbers(examples, this.task.grouping)
    if len(shares) == 1 or not groups.any():  # One group leaves nothing to judge by.
        return shares[0]
    rng = np.random.default_rng(this.seed_for("folds"))
    folds = rng.permutation(groups.max() + 1)[groups] % averaging.folds
    predictions = np.empty((len(shares), len(examples)), object)
    for fold in np.unique(folds):
        learner = trained_on(take(examples, np.flatnonzero(folds != fold)))
        unseen = this.task.without_labels(take(examples, np.flatnonzero(folds == fold)))
        for row, share in zip(predictions, shares, strict=True):
            learner.average(share)
            row[folds == fold] = learner.predict(unseen)
        del learner  # Before the next is loaded.
    metric = next(iter(this.task.metrics.values()))
    sums = [metric.statistics(examples, list(row)).sum(axis=0) for row in predictions]
    scores = metric.score(np.array(sums))
    best = shares[scores.argmax()]
    each = ", ".join(f"{share:g}: {score:.1f}" for share, score in zip(shares, scores, strict=True))
    log.info("averaging: the share is %g (%s on held-out labels: %s)", best, metric.title, each)
    return best
