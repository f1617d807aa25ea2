"""What `alqa plan` says of a study: its work, its disk and a rough time."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from tabulate import tabulate

from alqa.workflow.config.workspace import Workspace
from alqa.workflow.cost.estimates import estimate
from alqa.workflow.cost.sizes import model_folder, split_in_memory
from alqa.workflow.cost.timing import PRIOR_SECONDS, Forecast, teraflops_of
from alqa.workflow.execution import hardware
from alqa.workflow.execution.progress import duration
from alqa.workflow.execution.threads import Allocation
from alqa.workflow.jobs.job import Job
from alqa.workflow.jobs.publish import runs
from alqa.workflow.jobs.report import jobs, pending
from alqa.workflow.jobs.sources import FetchModel, FetchSource, SplitData

COUNTS = ("data set", "arms", "runs", "trainings", "scoring passes", "jobs done")
HEADERS = (*COUNTS, "kept GB", "GB a live run", "hours left")
SHARED = "(shared)"
RECORD_BYTES = 3_000
"""A job's record, log and benchmark."""


def summary(workspace: Workspace, threads: int | None = None, gpu: str | None = None) -> str:
    study, left, cores = workspace.study, pending(workspace), hardware.cores()
    guessed = measure_data(left)
    allocation = Allocation([workspace], cores, threads, on_gpu=True if gpu else None)
    forecast = Forecast(allocation, 1e12 * teraflops_of(gpu, study.precision) if gpu else None)
    for job in () if gpu else set(jobs(workspace)) - left:
        forecast.learn_from(job)
    seconds = {job: forecast.seconds(job) for job in left}
    groups: dict[str, list[Job]] = {name: [] for name in (*study.datasets, SHARED)}
    for job in jobs(workspace):
        groups[getattr(job, "dataset", SHARED)].append(job)
    rows = [row(workspace, *each, seconds) for each in (*groups.items(), (None, jobs(workspace)))]
    basis = f"on a GPU of {forecast.flops / 1e12:g} TFLOP/s" if gpu else "on this machine"
    if forecast.estimated > PRIOR_SECONDS:
        basis = "at the pace of the finished jobs"
    lines = [f"{study.name}: {study.path}", tabulate(rows, HEADERS, intfmt=",", floatfmt=".3f")]
    if left:
        lines.append(f"Roughly {duration(sum(seconds.values()))} left {basis}.")
    lines.append("The peak of disk is what is kept, plus what each live run holds.")
    for folder, size in downloads(workspace, left).items():
        lines.append(f"Downloads take {size / 1e9:,.2f} GB more, in {folder}.")
    if guessed:
        lines.append(f"The sizes of these could only be guessed: {', '.join(guessed)}.")
    for job in jobs(workspace):
        if isinstance(job, FetchSource) and job in left and not (source := job.source).present:
            lines.append(f"Missing source {source.name}: {source.advice or 'will be downloaded'}")
    return "\n".join(lines)


def measure_data(left: set[Job]) -> list[str]:
    """And name the data sets and models that are not at hand."""
    splits = [job for job in left if isinstance(job, SplitData) and not job.stored()]
    models = [job.name for job in left if isinstance(job, FetchModel) and not model_folder(job)]
    return sorted([job.dataset for job in splits if not split_in_memory(job)] + models)


def row(workspace: Workspace, name: str | None, own: list[Job], left: dict[Job, float]) -> list:
    """Of a data set, or with no `name` of the whole study."""
    all_runs, costs = list(runs(workspace, name)), list(map(estimate, own))
    return [
        name or "all",
        len({(run.setup, run.strategy, run.filter) for run in all_runs if not run.is_full}),
        len(all_runs),
        sum(cost.trainings for cost in costs),
        sum(cost.passes for cost in costs),
        f"{sum(job not in left for job in own):,} of {len(own):,}",
        *(size / 1e9 for size in kept_and_live(own)),
        sum(left.get(job, 0.0) for job in own) / 3600,
    ]


def kept_and_live(own: Iterable[Job]) -> tuple[float, float]:
    """A run under way holds the temporary files of one job of each name."""
    kept, live = 0.0, defaultdict[str, float](float)
    for job in own:
        kept += (cost := estimate(job)).kept + RECORD_BYTES
        live[job.record.stem] = max(live[job.record.stem], cost.live)
    return kept, sum(live.values())


def downloads(workspace: Workspace, left: Iterable[Job]) -> dict[Path, float]:
    """Bytes by folder. The hub's cache holds a data set twice: compressed, and as Arrow."""
    from huggingface_hub.constants import HF_HOME

    found = defaultdict[Path, float](float)
    for job in left:
        if isinstance(job, FetchModel) and not model_folder(job):
            found[Path(HF_HOME)] += estimate(job).kept
        elif isinstance(job, FetchSource) and not (job.source.present or job.stored()):
            folder, share = (Path(HF_HOME), 1.5) if job.source.hub else (workspace.data_dir, 0.3)
            found[folder] += share * estimate(job).kept
    return found


def disk_needed(workspace: Workspace) -> dict[Path, float]:
    """The bytes that the rest of a study adds, by folder, with one run under way."""
    measure_data(left := pending(workspace))
    return downloads(workspace, left) | {workspace.results_dir: sum(kept_and_live(left))}
