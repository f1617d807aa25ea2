"""What a run that is one job leaves on disk."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa

from alqa.core.learner import Learner
from alqa.core.task import Task
from alqa.loop.outputs import write_arrays, write_rows
from alqa.strategies.machinery.picker import Selection


def kept_each_round(task: Task) -> tuple[str, ...]:
    """With wrong labels, the classes that a model knows can differ from round to round."""
    return () if task.experiment.oracle else task.learner.kept_each_round


def write_trajectory(
    folder: Path,
    rounds: Iterable[tuple[Selection, Learner]],
    task: Task,
    parts: dict[str, pa.Table],
) -> None:
    batches, by_round = [], defaultdict(list)
    for picks, learner in rounds:
        batches.append(picks)
        for name in kept_each_round(task):
            by_round[name].append(getattr(learner, name))
        for part in task.predicts:
            by_round[part].append(np.array(learner.predict(parts[part])))

    initial, *picked = batches
    columns = {
        name: np.concatenate([each.columns[name] for each in picked]) for name in picked[0].columns
    }
    columns["round"] = np.repeat(np.arange(len(picked)) + 1, [len(each.rows) for each in picked])
    rows = np.concatenate([each.rows for each in picked])
    write_rows(folder / "initial.csv", parts["pool"], initial.rows, {})
    write_rows(folder / "selected.csv", parts["pool"], rows, columns)
    arrays = {name: np.stack(values) for name, values in by_round.items()}
    write_arrays(folder / "rounds.npz", arrays)
