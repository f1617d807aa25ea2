"""The predictions of the models of ever more labels, each computed once and then cached."""

import json
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pyarrow as pa

from alqa.labelling.messages import log
from alqa.labelling.model.cache import Store, fingerprint
from alqa.labelling.model.forecast import forecast
from alqa.labelling.model.training import TrainedModel, Trainer
from alqa.tasks.neural.activation_cache import STORE
from alqa.versions.code import digest

Run = tuple[int, int]
"""So many of the first labels, and a seed."""
CACHE_BYTES = 200_000_000
"""They have a store of their own, where a large pool's activations push nothing out."""


def predictions_after(
    runs: Iterable[Run], trainer: Trainer, examples: pa.Table
) -> dict[Run, list[str]]:
    """If the trainer calibrates, a threshold of abstaining is chosen for each number of labels."""
    model, labels = trainer.model, trainer.labels
    inputs = examples.select(list(model.task.columns.inputs))
    shared = fingerprint(model, inputs, trainer.calibrates, trainer.project.seed)
    keys = {
        (count, seed): digest([shared, labels[:count].to_pydict(), seed])
        for count, seed in sorted(runs, key=lambda run: -run[0])
    }
    store = Store("measured", CACHE_BYTES) if STORE.get() else None
    cached = {run: store.get(key) for run, key in keys.items()} if store else {}
    found = {run: json.loads(each.item()) for run, each in cached.items() if each is not None}
    if not (new := [run for run in keys if run not in found]):
        return found
    trainers = {count: replace(trainer, labels=labels[:count]) for count, _ in new}
    sizes = [count for count, _ in new] + [n for each in trainers.values() for n in each.fold_sizes]
    with forecast(model, new[0][1], labels, sizes):
        for count, seed in new:
            own = trainers[count]
            log.info(f"measuring the model of {count:,} labels, seed {seed}")
            learner = model.trained(own.labels, seed)
            calibration = own.calibration if own.calibrates else None
            found[count, seed] = TrainedModel(model, learner, calibration).predictions(examples)
            if store:
                store.put(keys[count, seed], np.array(json.dumps(found[count, seed]).encode()))
    return found
