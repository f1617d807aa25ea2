"""Each arm's last round beside the best constant answer and the model that it started from."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict

import numpy as np
import pandas as pd
import pyarrow as pa

from alqa.analysis.baselines import Lead, constant_answers, metrics_on, parts
from alqa.analysis.bootstrap import Resampler
from alqa.analysis.inference import MIN_SEEDS, ONE_POOL, worded
from alqa.core.task import Task
from alqa.workflow.jobs.publish import Publish
from alqa.workflow.results.run_file import RunFile


def baseline_arrays(
    task: Task, test: pa.Table, predictions: list[list[str]]
) -> Iterator[tuple[str, np.ndarray]]:
    """What a run's file keeps for this, from each round's predictions."""
    metrics = metrics_on(task, test)
    for name, answer in constant_answers(task, test).items():
        if (metric := metrics[name]).on != "test":
            continue
        yield f"constant.{name}", metric.statistics(test, [answer] * len(test))
        if name not in task.metrics:
            by_round = [metric.statistics(test, each) for each in predictions]
            yield f"statistics.{name}", np.stack(by_round)


def baseline_rows(
    task: Task, finished: list[tuple[Publish, RunFile]], overlap: float
) -> Iterator[pd.DataFrame]:
    """Runs that were published without some of `baseline_arrays` go without those rows."""
    arms = defaultdict(list)
    for job, run in finished:
        arms[job.learner, job.strategy, job.filter].append(run)
    arrays = {name: values for _, run in finished for name, values in run.arrays.items()}
    for name, metric in (task.metrics | parts(task)).items():
        if metric.on != "test" or f"statistics.{name}" not in arrays:
            continue
        resampler = Resampler(metric, arrays["groups.test"])
        constant = {}
        if f"constant.{name}" in arrays:
            constant["constant"] = resampler.scores(arrays[f"constant.{name}"])[None]
        for (learner, strategy, filter), runs in arms.items():
            if all(f"statistics.{name}" in run.arrays for run in runs):
                keys = {"learner": learner, "strategy": strategy, "filter": filter, "metric": name}
                rows = leads(runs, name, resampler, constant, overlap)
                yield pd.DataFrame(keys | row for row in rows)


def leads(
    runs: list[RunFile],
    metric: str,
    resampler: Resampler,
    constant: dict[str, np.ndarray],
    overlap: float,
) -> Iterator[dict[str, str | float]]:
    first, last = (
        resampler.scores_of_each([run.arrays[f"statistics.{metric}"][at] for run in runs])
        for at in (0, -1)
    )
    start = "initial" if runs[0].about.rounds[0].labelled else "untrained"
    overlap = overlap if len(runs) >= MIN_SEEDS else ONE_POOL
    for baseline, scores in (constant | {start: first}).items():
        lead = Lead.of(last, scores, resampler.sized_groups, overlap)
        outcome = Lead.of(last, scores, resampler.sized_groups).verdict
        is_general = overlap < ONE_POOL and lead.verdict == "better"
        verdict = worded(outcome, on_this_pool=outcome == "better" and not is_general)
        values = {"baseline": baseline, "value": scores[:, 0].mean(), "final": last[:, 0].mean()}
        yield values | asdict(lead) | {"verdict": verdict, "overlap": overlap}
