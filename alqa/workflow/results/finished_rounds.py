"""Reading the finished rounds of a run, whether they took one job or many."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from alqa.core.files import read_json
from alqa.loop.outputs import read_arrays, read_rows
from alqa.loop.round import Round
from alqa.workflow.jobs.job import Job
from alqa.workflow.jobs.publish import Publish
from alqa.workflow.jobs.rounds import Train
from alqa.workflow.jobs.runs import Trajectory
from alqa.workflow.jobs.start import Full, Start


@dataclass(frozen=True)
class FinishedRound:
    rows: np.ndarray
    """Of the pool, that this round labelled."""
    filter_ran_out: int
    predictions: dict[str, list[str]]
    """For the test set and, in some tasks, the pool."""
    costs: list[dict[str, Any]]


def finished_rounds(run: Publish, parts: dict[str, pa.Table]) -> Iterator[FinishedRound]:
    """From round 0, up to the first round that is missing or outdated."""
    ids = parts["test"]["id"].to_pylist()
    for job in run.endings:
        if not job.is_current():
            return
        if isinstance(job, Trajectory):
            yield from trajectory_rounds(job)
            return
        by_id = read_json(job.folder / "predictions.json")
        predictions = {"test": [by_id[each] for each in ids]}
        costs = [cost(job, "train", shared=isinstance(job, Start))]
        if isinstance(job, Train):
            picks = read_picks(job.select.picks)
            scores = [
                *job.select.scores,
                *filter(None, [job.select.embed if job.round == 1 else None]),
            ]
            costs += [cost(each, "score", shared=job.round == 1) for each in scores]
            costs += [cost(job.select, "select")]
            yield FinishedRound(
                picks.row.to_numpy(), picks.filter_ran_out.sum(), predictions, costs
            )
        elif isinstance(job, Full):
            initial = read_rows(job.start.picks)
            rest = Round(run.experiment, parts["pool"], initial, run.seed_value, 1).rest
            yield FinishedRound(rest, 0, predictions, costs)
        else:
            yield FinishedRound(read_rows(run.start.picks), 0, predictions, costs)


def trajectory_rounds(run: Trajectory) -> Iterator[FinishedRound]:
    arrays = read_arrays([run.folder / "rounds.npz"], run.task.predicts)
    by_round = [
        {part: arrays[part][number].tolist() for part in arrays}
        for number in range(len(arrays["test"]))
    ]
    yield FinishedRound(read_rows(run.folder / "initial.csv"), 0, by_round[0], [])
    picks = read_picks(run.folder / "selected.csv")
    # A step's seconds are summed over the rounds, and stand under the last.
    steps = read_json(run.record)["facts"]["steps"]
    costs = [cost(run, step) | {"seconds": round(seconds, 3)} for step, seconds in steps.items()]
    for number, predictions in enumerate(by_round[1:], 1):
        batch = picks[picks["round"] == number]
        last = number == len(by_round) - 1
        yield FinishedRound(
            batch.row.to_numpy(), batch.filter_ran_out.sum(), predictions, costs if last else []
        )


def read_picks(path: Path) -> pd.DataFrame:
    picks = pd.read_csv(path, usecols=lambda name: name in ("row", "round", "filter_ran_out"))
    return picks if "filter_ran_out" in picks else picks.assign(filter_ran_out=False)


def cost(job: Job, step: str, shared: bool = False) -> dict[str, Any]:
    record = read_json(job.record)
    return {
        "step": step,
        "seconds": record["seconds"],
        "shared": shared,
        "hardware": record["hardware"],
    }
