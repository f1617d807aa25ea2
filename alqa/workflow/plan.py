"""Every job of a study."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from alqa.files import md5
from alqa.settings import FULL
from alqa.tasks.catalogue import TASKS
from alqa.workflow.arms import Run, Trajectory
from alqa.workflow.context import Context
from alqa.workflow.fingerprint import PACKAGE
from alqa.workflow.job import Job
from alqa.workflow.rounds import Select, Train
from alqa.workflow.start import Full, Start


def runs(context: Context, dataset: str) -> Iterator[Run]:
    experiment = context.study.datasets[dataset]
    kind = Trajectory if TASKS[experiment.task].models else Run
    for strategy in experiment.strategies:
        for filter in ("none",) if strategy.use == FULL else experiment.filters:
            for seed in experiment.seeds:
                yield kind(context, dataset, str(seed), strategy.name, filter)


def trainings(run: Run) -> list[Start | Train | Full]:
    """The jobs that end the rounds of a run that takes several jobs, from round 0 on."""
    if run.variant.use == FULL:
        return [run.start, Full(run.context, run.dataset, run.seed)]
    numbers = range(1, run.experiment.budget.rounds + 1)
    return [run.start, *(run.in_round(Train, number) for number in numbers)]


@dataclass(frozen=True)
class ReportJob(Job):
    """Writes into the figures folder, as git, `alqa report` and runs with other results do too."""

    FOLDER = "_report"

    def checksums(self, names: Iterable[str]) -> dict[str, str]:
        paths = {name: self.context.figures / name for name in names}
        return {name: md5(path) for name, path in paths.items() if path.exists()}

    def is_current(self) -> bool:
        written = (self.stored() or {}).get("facts", {})
        return super().is_current() and self.checksums(written) == written


@dataclass(frozen=True)
class Collect(ReportJob):
    """Scores the predictions, and writes the data files that the figures are drawn from."""

    NAME = SCRIPT = "collect"

    def upstream(self) -> list[Job]:
        found: dict[Job, None] = {}
        for dataset in self.context.study.datasets:
            for run in runs(self.context, dataset):
                found |= dict.fromkeys([run] if isinstance(run, Trajectory) else trainings(run))
        return list(found)

    def settings(self) -> Any:
        study = self.context.study
        return study.description, study.paper, study.datasets

    def code(self) -> list[str]:
        return [TASKS[each.task].metrics for each in self.context.study.datasets.values()]


@dataclass(frozen=True)
class Draw(ReportJob):
    NAME = SCRIPT = "draw"

    def upstream(self) -> list[Job]:
        return [Collect(self.context)]

    def code(self) -> list[Path]:
        files = (PACKAGE / "analysis").rglob("*.*")
        return [path for path in files if path.suffix in (".csv", ".jinja")]


def jobs(context: Context) -> list[Job]:
    return jobs_behind([Draw(context)])


def jobs_behind(ends: Iterable[Job]) -> list[Job]:
    """The given jobs and all that they follow, in an order in which they could run."""
    ordered: dict[Job, None] = {}

    def visit(job: Job) -> None:
        if job not in ordered:
            for each in job.upstream():
                visit(each)
            ordered[job] = None

    for end in ends:
        visit(end)
    return list(ordered)


def outdated(context: Context) -> list[Job]:
    """The finished jobs whose settings, code or data have changed since."""
    return [job for job in jobs(context) if job.record.exists() and not job.is_current()]


def targets(context: Context) -> list[str]:
    """What a finished study holds. Snakemake remakes a lost file only if it is asked for."""
    files = [context.figures / name for name in ("metrics.csv", "comparison.csv", "report.html")]
    for job in jobs(context):
        files.append(job.record)
        if isinstance(job, Select | Trajectory):
            files.append(job.folder / "selected.csv")
        elif isinstance(job, Start | Train | Full):
            files.append(job.folder / "predictions.json")
    return [str(path) for path in files]
