"""Rewriting the records of format 1 that still hold, as today's. No result is touched.

Each step can be repeated, so a migration that is cut short goes on with the next command.
"""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from alqa.core.files import FORMAT, write_json
from alqa.workflow.config.workspace import Workspace
from alqa.workflow.jobs.job import Job, expected_fingerprint, read_record
from alqa.workflow.jobs.publish import jobs_behind, runs
from alqa.workflow.jobs.sources import FetchSource
from alqa.workflow.results.migration.release import COMMIT, PYTHONS, Release, could_run

CHECKPOINTS = {
    "config.json": "all_weights",
    "adapter_config.json": "adapter",
    "top_layers.safetensors": "top_layers",
}
"""Format 1 told them apart by their files."""


def holds_format_1(results: Path) -> bool:
    records = results.glob("*/_data/split.json")
    return any((read_record(path) or {}).get("format") == 1 for path in records)


def adopt(workspace: Workspace) -> int:
    """Return how many jobs were taken over."""
    datasets = []
    for setup, task in workspace.tasks.items():
        if could_run(task):
            ends = (run for run in runs(workspace, setup.dataset) if run.setup == setup)
            own = jobs_behind(job for run in ends for job in run.endings)
            content = workspace.study.content
            datasets.append((own, [Release.of(content, setup.dataset, task, n) for n in PYTHONS]))
    in_use = {stored_folder(job, releases[0]) for own, releases in datasets for job in own}
    doubted = {
        job for own, releases in datasets for job in own if may_differ(job, releases[0], in_use)
    }
    count = 0
    for own, releases in datasets:
        for job in own:
            if doubted.intersection([job, *job.upstream()]):
                doubted.add(job)
            else:
                count += any(adopted(job, release) for release in releases)
    return count


def may_differ(job: Job, release: Release, in_use: set[Path]) -> bool:
    """Whether a job that reads a source may have read it otherwise than the study now says.

    Format 1 left `reading` out of its fingerprints, but gave each reading a folder of its own.
    """
    sources = [each for each in job.upstream() if isinstance(each, FetchSource)]
    path = stored_folder(job, release) / job.record.name
    if not sources or not (record := read_record(path)):
        return False
    if record["format"] > 1:
        return record.get("commit") != COMMIT or not job.is_current()
    for source in sources:
        own = stored_folder(source, release) / source.record.name
        readings = own.parents[1].glob(f"{own.parent.name[:-8]}????????/{own.name}")
        others = [each for each in readings if each != own]
        if others and not own.exists():
            return True
        given_up = [each for each in others if each.parent not in in_use]
        if any(modified(own) < modified(each) <= modified(path) for each in given_up):
            return True
    return False


def stored_folder(job: Job, release: Release) -> Path:
    return job.folder if job.folder.exists() else release.folder(job)


def modified(path: Path) -> int:
    return path.stat().st_mtime_ns


def adopted(job: Job, release: Release) -> bool:
    if (folder := stored_folder(job, release)).exists():
        folder.rename(job.folder)
    record = job.stored()
    if not record or record["format"] > 1 or record["fingerprint"] != release.fingerprint(job):
        return False
    if has_diverged(job.folder / "model"):
        return False
    if job.NAME == "train":
        describe_checkpoint(job.folder / "model")
    with keeping_time(job.record):
        write_json(job.record, record | todays_keys(job))
    return True


def todays_keys(job: Job) -> dict[str, Any]:
    cause, upstream = job.causes()
    keys = {"format": FORMAT, "fingerprint": expected_fingerprint(job), "commit": COMMIT}
    # A job whose outputs were deleted has no outcome.
    with suppress(FileNotFoundError):
        keys |= {"cause": cause, "outcome": job.outcome(cause, upstream)}
    return keys


def has_diverged(folder: Path) -> bool:
    """The release stored such a model. NaN spreads to all weights, so the smallest will tell."""
    for path in folder.glob("*.safetensors"):
        with suppress(SafetensorError, TypeError), safe_open(path, "numpy") as file:
            sizes = {name: math.prod(file.get_slice(name).get_shape()) for name in file.keys()}  # noqa: SIM118
            smallest = sorted(sizes, key=sizes.__getitem__)[:8]
            if not all(np.isfinite(file.get_tensor(name)).all() for name in smallest):
                return True
    return False


def describe_checkpoint(folder: Path) -> None:
    for file, tuning in CHECKPOINTS.items():
        if (folder / file).exists():
            with keeping_time(folder):
                write_json(folder / "checkpoint.json", {"format": FORMAT, "tuning": tuning})


@contextmanager
def keeping_time(path: Path) -> Iterator[None]:
    """Snakemake would rerun all that follows a newer file."""
    before = path.stat()
    yield
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
