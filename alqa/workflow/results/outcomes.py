"""Each run of a study with what it has given so far, wherever it was made."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from alqa.core.errors import InputError
from alqa.workflow.config.workspace import Workspace
from alqa.workflow.jobs.publish import Publish, runs
from alqa.workflow.results.published import reused
from alqa.workflow.results.run_file import RunFile
from alqa.workflow.results.run_summary import summed_up


@dataclass(frozen=True, eq=False)
class Outcome:
    run: Publish
    content: RunFile
    file: Path | None
    """None until the run is published."""

    @property
    def is_finished(self) -> bool:
        return len(self.content.about.rounds) > self.run.rounds

    @property
    def is_reused(self) -> bool:
        return self.run in reused(self.run.workspace)


def key(run: Publish) -> dict[str, Any]:
    names = {"learner": run.learner, "strategy": run.strategy, "filter": run.filter}
    return names | {"seed": run.seed_value}


def outcomes(workspace: Workspace, dataset: str) -> Iterator[Outcome]:
    """Of the runs that have got as far as round 0."""
    first = None
    for run in runs(workspace, dataset):
        file = reused(workspace).get(run) or (run.file if run.is_current() else None)
        if content := RunFile.read(file) if file else summed_up(run):
            outcome = Outcome(run, content, file)
            check_comparable(outcome, first := first or outcome)
            yield outcome


def check_comparable(outcome: Outcome, first: Outcome) -> None:
    """Other code may have divided the same data otherwise, or have measured other things."""
    lacks = any(
        f"statistics.{name}" not in outcome.content.arrays for name in outcome.run.task.metrics
    )
    if lacks or outcome.content.about.examples != first.content.about.examples:
        file = outcome.file if outcome.is_reused else first.file
        raise InputError(
            f"{file}: has other examples or metrics than the study's other runs: "
            "run the study with --fresh"
        )
