"""Each run of a study with what it has given so far, wherever it was made."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from alqa.core.errors import InputError
from alqa.workflow.config.workspace import Workspace
from alqa.workflow.jobs.publish import Publish, runs
from alqa.workflow.results.published import reused, same_runs
from alqa.workflow.results.run_file import RunFile, read_about
from alqa.workflow.results.run_summary import summarise
from alqa.workflow.results.twins import original

EFFORTS = {"examples": "labelled", "words": "words", "values": "values", "cost": "cost"}
"""The column of labels.csv that counts each unit."""


@dataclass(frozen=True, eq=False)
class RunResult:
    run: Publish
    content: RunFile
    file: Path | None
    """None until the run is published."""
    is_reused: bool
    source: Publish
    """The run that gave the content: itself, or its twin."""

    @property
    def is_finished(self) -> bool:
        return len(self.content.about.rounds) > self.run.rounds

    @cached_property
    def labels(self) -> pd.DataFrame:
        """What the run had labelled by each round."""
        counted, arrays = {"labelled", "words", "contexts", "filter_ran_out"}, self.content.arrays
        labels = pd.DataFrame(
            key(self.run) | {"round": number} | facts.model_dump(include=counted)
            for number, facts in enumerate(self.content.about.rounds)
        ).astype({"words": "Int64", "contexts": "Int64"})
        if "values" in arrays:
            labels["values"] = pd.array(arrays["values"], "Int64")
        if "cost" in arrays:
            labels["cost"] = arrays["cost"].astype(float)
        return labels

    @cached_property
    def efforts(self) -> dict[str, np.ndarray]:
        """The same as arrays, in each unit that is known."""
        known = self.labels.dropna(axis=1)
        return {unit: known[own].to_numpy(float) for unit, own in EFFORTS.items() if own in known}


def key(run: Publish) -> dict[str, Any]:
    names = {"learner": run.learner, "strategy": run.strategy, "filter": run.filter}
    return names | {"seed": run.seed_value}


def run_results(workspace: Workspace, dataset: str, with_old_versions: bool) -> Iterator[RunResult]:
    """Of the runs that have got as far as round 0."""
    first = None
    for planned in runs(workspace, dataset):
        run = original(planned)
        file, is_reused = reused(workspace).get(run), run in reused(workspace)
        if not file and run.is_current():
            file = run.file
        elif not file and with_old_versions and not run.endings[-1].is_current():
            old = (path for path in same_runs(run) if read_about(path).parts != run.code.versions)
            is_reused = bool(file := next(old, None))
        if content := RunFile.read(file) if file else summarise(run):
            result = RunResult(planned, content, file, is_reused, run)
            check_comparable(result, first := first or result)
            yield result


def check_comparable(result: RunResult, first: RunResult) -> None:
    """Other code may have divided the same data otherwise, or have measured other things."""
    lacks = any(
        f"statistics.{name}" not in result.content.arrays for name in result.run.task.metrics
    )
    if lacks or result.content.about.examples != first.content.about.examples:
        file = result.file if result.is_reused else first.file
        raise InputError(
            f"{file}: has other examples or metrics than the study's other runs: "
            "run the study with --fresh"
        )
