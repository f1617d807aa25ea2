"""A rough time for a command's trainings, from the pace of their first updates."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from time import monotonic

import pyarrow as pa

from alqa.labelling.messages import log
from alqa.labelling.model.starting_model import Model
from alqa.tasks.neural.activation_cache import STORE
from alqa.tasks.neural.progress import Listener, following

WORTH_SAYING = 20
"""Seconds."""
TIMED_SECONDS, TIMED_UPDATES = 2, 4


def forecast(
    model: Model, seed: int, labels: pa.Table, sizes: Sequence[int]
) -> AbstractContextManager[None]:
    """Around trainings on so many of the labels each, the largest first."""
    sizes, training = [size for size in sizes if size], model.experiment.training
    if sizes and training.top_layers and model.task.learner.caches_frozen_layers and STORE.get():
        # The frozen layers run once. Run within the first updates, they would falsify their pace.
        model.predictions(model.untrained(seed), labels[: sizes[0]])
    return following(timer(sizes, training.min_updates))


def timer(sizes: list[int], min_updates: int) -> Listener:
    started, is_said = 0.0, False

    def on_update(done: int, total: int) -> None:
        nonlocal started, is_said
        if done == 1:  # The first update also sets things up.
            started = monotonic()
        elif not is_said and done >= TIMED_UPDATES and monotonic() - started >= TIMED_SECONDS:
            updates = sum(max(total * size / sizes[0], min_updates) for size in sizes)
            left, is_said = (updates - done) * (monotonic() - started) / (done - 1), True
            if left >= WORTH_SAYING:
                time = f"{round(left, -1):.0f} seconds" if left < 95 else f"{left / 60:.0f} minutes"
                log.info(f"training will take about {time}")

    return on_update
