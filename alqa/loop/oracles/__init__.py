"""The third step of a round: an oracle labels the picked examples. Test labels stay gold."""

from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name

import numpy as np

from alqa.core.task import Task
from alqa.loop.round import Given, Round

Oracle = Callable[[Round, np.ndarray], Given]
"""From a round and some rows of its pool to their labels."""


def oracle_of(task: Task, column: Path | None = None, answers: Path = Path()) -> Oracle:
    """The experiment's. Each kind is imported on use, so that it reruns only the jobs that use it.

    `column` is the pool's source with the labels of the oracle's column, and `answers` the folder
    that keeps what a user's function has answered.
    """
    if not (chosen := task.experiment.oracle):
        return Round.gold_labels
    if chosen.use:
        return resolve_name(f"{__name__}.use:Asking")(task, answers)
    if chosen.column:
        return resolve_name(f"{__name__}.column:Column")(task, column)
    return resolve_name(f"{__name__}.noise:noisy_labels")
