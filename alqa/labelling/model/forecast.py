"""Saying early how long a command will take, from its first seconds of work."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from time import monotonic

import numpy as np
import pyarrow as pa

from alqa.core.examples import count_words, take
from alqa.labelling.annotations.ledger import log
from alqa.labelling.model.starting_model import Model
from alqa.tasks.neural.activation_cache import STORE
from alqa.tasks.neural.progress import following

WORTH_SAYING = 20
"""Seconds."""
TRIAL_SECONDS = 2
"""Of updates."""
FEW_WORDS = 2_000
"""So little reading is not worth a trial."""
TRIAL_SHARE, TRIAL_WORDS = 0.05, 1_500
"""A trial reads the smaller. It does not go by the clock, as batches change the last digits."""


def forecast(
    model: Model,
    seed: int,
    labels: pa.Table,
    sizes: Sequence[int],
    to_read: pa.Table | None = None,
    times: float = 1,
) -> AbstractContextManager[None]:
    """Around trainings on so many of the labels each, the largest first, and then the readings."""
    reading = 0.0 if to_read is None else seconds_to_read(model, seed, to_read, times)
    sizes, training = [size for size in sizes if size], model.experiment.training
    if reading >= WORTH_SAYING and to_read is not None:
        count = f"{len(to_read):,} {model.task.noun}"
        log.info("reading %s will take about %s", count, duration(reading))
    if sizes and training.top_layers and model.task.learner.caches_frozen_layers and STORE.get():
        # The frozen layers run once. Run within the first updates, they would falsify their pace.
        model.predictions(model.untrained(seed), labels[: sizes[0]])
    return following(FirstTraining(sizes, training.min_updates, reading))


def seconds_to_read(model: Model, seed: int, examples: pa.Table, times: float) -> float:
    """From a few examples of middling length, which need as little padding as sorted ones do."""
    words = count_words(examples, model.task.columns)
    if (total := words.sum() * times) < FEW_WORDS or len(words) < 1 / TRIAL_SHARE:
        return 0
    order = np.argsort(words, kind="stable")
    middle = int(np.searchsorted(words[order].cumsum(), words.sum() / 2))
    warm_up, *longer = order[max(middle - 1, 0) :]
    fits = np.searchsorted(words[longer].cumsum(), min(TRIAL_WORDS, TRIAL_SHARE * total))
    rows, learner = longer[: max(fits, 1)], model.untrained(seed)
    model.predictions(learner, take(examples, [warm_up]))
    started = monotonic()
    model.predictions(learner, take(examples, rows))
    return (monotonic() - started) * total / words[rows].sum()


@dataclass
class FirstTraining:
    """Times the first updates, and says what all the trainings will take."""

    sizes: list[int]
    min_updates: int
    reading: float
    started: float = field(default=0, init=False)
    said: bool = field(default=False, init=False)

    def __call__(self, done: int, total: int) -> None:
        if self.said:
            return
        if done == 1:  # The first update also sets things up.
            self.started = monotonic()
            return
        seconds = monotonic() - self.started
        if done < total and (seconds < TRIAL_SECONDS or done < 4):
            return
        self.said = True
        updates = sum(max(total * size / self.sizes[0], self.min_updates) for size in self.sizes)
        left = (updates - done) * seconds / (done - 1)
        if left >= WORTH_SAYING:
            what = "training" if len(self.sizes) == 1 else f"training {len(self.sizes)} times"
            rest = f", and all the work about {duration(left + self.reading)}"
            log.info("%s will take about %s%s", what, duration(left), rest if self.reading else "")


def duration(seconds: float) -> str:
    if seconds < 95:
        return f"{round(seconds, -1):.0f} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 5_400 else f"{seconds / 3_600:.1f} hours"
