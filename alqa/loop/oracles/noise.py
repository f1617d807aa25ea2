"""An oracle that gets a seeded share of the labels wrong."""

from dataclasses import replace

import numpy as np

from alqa.core.examples import take
from alqa.loop.round import Given, Round


def noisy_labels(this: Round, rows: np.ndarray) -> Given:
    """The seed alone decides which examples are wrong, and how, so its arms stay paired."""
    share = this.experiment.values_of("oracle.noise")["oracle.noise"]
    seed, size = replace(this, number=0).seed_for("noise"), len(this.pool)
    wrong = np.random.default_rng(seed).permutation(size) < round(share * size)
    labels, rows = this.gold_labels(rows), rows[wrong[rows]]
    corrupted = this.task.labels.corrupter(this.pool, next(iter(this.task.columns.labels)))
    for row, example in zip(rows.tolist(), take(this.pool, rows).to_pylist(), strict=True):
        labels[row] = corrupted(example, np.random.default_rng([seed, row]))
    return labels
