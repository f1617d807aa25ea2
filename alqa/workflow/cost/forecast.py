"""What a study will take, before anyone spends an allocation on it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from tabulate import tabulate

from alqa.workflow.config.workspace import Workspace
from alqa.workflow.cost import rates
from alqa.workflow.cost.estimates import Estimate
from alqa.workflow.cost.input_sizes import foresee, in_hub_cache
from alqa.workflow.cost.projection import Projection
from alqa.workflow.execution import fork_server, hardware
from alqa.workflow.execution.terminal.display import duration
from alqa.workflow.execution.threads import Sharing
from alqa.workflow.jobs.job import DatasetJob, Job
from alqa.workflow.jobs.publish import runs
from alqa.workflow.jobs.report import jobs, unsettled
from alqa.workflow.jobs.sources import FetchModel, FetchSource

HEADERS = [
    "data set",
    "arms",
    "runs",
    "trainings",
    "scoring passes",
    "jobs done",
    "kept GB",
    "GB a live run",
    "hours left",
]
SHARED = "(shared)"
"""Sources, starting models, pretraining and the report."""
RECORD_BYTES = 1_500
"""A job's record, log and benchmark."""
TIMED_ENOUGH = 2
"""Finished trainings, after which their times need no timing of this machine beside them."""


def forecast(workspace: Workspace, threads: int | None = None, gpu: str | None = None) -> str:
    everything, left = jobs(workspace), unsettled(workspace)
    guessed = foresee([job for job in everything if job in left])
    estimates = {job: job.estimate() for job in everything}
    projection, basis = projection_for(workspace, estimates, left, threads, gpu)
    hours = {job: projection.seconds(job) / projection.abreast(job) / 3600 for job in left}

    groups: dict[str, dict[Job, Estimate]] = {name: {} for name in workspace.study.datasets}
    for job, estimate in estimates.items():
        name = job.dataset if isinstance(job, DatasetJob) else SHARED
        groups.setdefault(name, {})[job] = estimate
    rows = [row(workspace, name, own, hours) for name, own in groups.items()]
    counts = (sum(each[column] for each in rows) for column in range(1, 5))
    disk = sum(each[6] for each in rows), max(each[7] for each in rows)
    rows.append(["all", *counts, done(everything, hours), *disk, sum(hours.values())])
    lines = [
        f"{workspace.study.name}: {workspace.study.path}",
        tabulate(rows, HEADERS, intfmt=",", floatfmt=".3f"),
        *([f"About {duration(3600 * sum(hours.values()))} left, {basis}."] if left else []),
        "The peak of disk is what is kept, plus what each live run holds.",
    ]
    for folder, size in downloads(workspace, left).items():
        lines.append(f"Downloads take {size / 1e9:,.2f} GB more, in {folder}.")
    if guessed:
        lines.append(f"The sizes of these could only be guessed: {', '.join(guessed)}.")
    return "\n".join([*lines, *missing_sources(workspace, left)])


def projection_for(
    workspace: Workspace,
    estimates: dict[Job, Estimate],
    left: set[Job],
    threads: int | None,
    gpu: str | None,
) -> tuple[Projection, str]:
    """And what it rests on, in words."""
    cores = hardware.cores()
    precision = workspace.study.precision
    finished = [] if gpu else [job for job in estimates if job not in left]
    machines = [(job.stored() or {})["hardware"] for job in finished if estimates[job].updates]
    if gpu:
        speed = rates.stated(gpu, precision)
        basis = f"on {speed.name}"
    elif len(machines) >= TIMED_ENOUGH:
        speed = rates.PROCESSOR if "thread" in machines[-1] else rates.SLOW_GPU
        basis = f"going by the finished jobs, on {machines[-1].partition(',')[0]}"
    elif any(job.runs_model for job in left):
        speed = rates.timed(precision)
        basis = f"from a short timing of {speed.name} in {precision}"
    else:
        speed, basis = rates.PROCESSOR, "going by the finished jobs and by guesses"
    sharing = Sharing([workspace], cores, threads, on_gpu=speed.is_gpu)
    projection = Projection(speed, sharing, fork_server.is_wanted())
    for job in finished:
        projection.learn_from(job)
    return projection, basis + (
        ", one job at a time" if speed.is_gpu else f", with {cores} core(s)"
    )


def row(
    workspace: Workspace, name: str, estimates: dict[Job, Estimate], hours: dict[Job, float]
) -> list:
    all_runs = list(runs(workspace, name))
    live: dict[str, float] = defaultdict(float)
    for job, estimate in estimates.items():
        live[job.record.stem] = max(live[job.record.stem], estimate.live)
    return [
        name,
        len({(run.learner, run.strategy, run.filter) for run in all_runs if not run.is_full}),
        len(all_runs),
        sum(each.trainings for each in estimates.values()),
        sum(each.passes for each in estimates.values()),
        done(estimates, hours),
        sum(each.kept + RECORD_BYTES for each in estimates.values()) / 1e9,
        sum(live.values()) / 1e9,
        sum(hours.get(job, 0.0) for job in estimates),
    ]


def done(own: Iterable[Job], hours: dict[Job, float]) -> str:
    are_done = [job not in hours for job in own]
    return f"{sum(are_done):,} of {len(are_done):,}"


def downloads(workspace: Workspace, left: Iterable[Job]) -> dict[Path, float]:
    """Bytes by folder."""
    from huggingface_hub.constants import HF_HOME

    sizes = {workspace.data_dir: 0.0, Path(HF_HOME): 0.0}
    for job in left:
        if isinstance(job, FetchSource) and not job.source.hub:
            sizes[workspace.data_dir] += job.estimate().downloaded
        elif isinstance(job, FetchSource) or (
            isinstance(job, FetchModel) and not in_hub_cache(job.name)
        ):
            sizes[Path(HF_HOME)] += job.estimate().downloaded
    return {folder: size for folder, size in sizes.items() if size}


def disk_needed(workspace: Workspace) -> dict[Path, float]:
    """The bytes that the rest of a study adds, by folder, with one run under way."""
    left = unsettled(workspace)
    foresee([job for job in jobs(workspace) if job in left])
    estimates = [job.estimate() for job in left]
    kept = sum(each.kept + RECORD_BYTES for each in estimates)
    live = max((each.live for each in estimates), default=0)
    return downloads(workspace, left) | {workspace.results_dir: kept + live}


def missing_sources(workspace: Workspace, left: set[Job]) -> Iterator[str]:
    for key in workspace.sources:
        job = FetchSource(workspace, key)
        if not job.source.present and job in left:
            yield f"Missing source {job.source.name}: {job.source.advice or 'will be downloaded'}"
