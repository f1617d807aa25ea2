"""Earlier outputs, set aside for as long as a run may turn out to need no others.

Snakemake deletes a job's outputs before it starts the job, and reruns all that follows a rerun.
So a run first links the outputs that are at stake into `_kept/`. A job that fails gets its own
back; a job whose causes have come out as before takes them, in place of doing its work.
"""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from alqa.core.files import atomic, remove
from alqa.versions.code import digest
from alqa.workflow.config.workspace import Workspace
from alqa.workflow.jobs.job import Job, read_record


def all_kept(workspace: Workspace) -> Path:
    return workspace.results / "_kept"


def kept(job: Job) -> Path:
    return all_kept(job.workspace) / digest(job.record.relative_to(job.workspace.results))


def keep(jobs: Iterable[Job]) -> None:
    """Where the file system has no links, the jobs just run."""
    for job in jobs:
        if job.OUTPUTS and job.record.exists():
            with suppress(OSError), atomic(kept(job)) as scratch:
                scratch.mkdir()
                for path in filter(Path.exists, [*job.outputs(), job.record]):
                    link(path, scratch / path.name)


def link(path: Path, other: Path) -> None:
    if path.is_dir():
        shutil.copytree(path, other, copy_function=os.link)
    else:
        os.link(path, other)


def discard(job: Job) -> None:
    """In one step, as other jobs may be reading."""
    with suppress(FileNotFoundError):
        remove(kept(job).rename(kept(job).with_suffix(".done")))


def put_back(jobs: Iterable[Job]) -> None:
    """Give the jobs that failed what they had before, with its times."""
    for job in jobs:
        if not job.record.exists() and (kept(job) / job.record.name).exists():
            take_outputs(job)
            os.link(kept(job) / job.record.name, job.record)


def take_outputs(job: Job) -> None:
    for path in job.outputs():
        remove(path)
        if (earlier := kept(job) / path.name).exists():
            link(earlier, path)


def restored(job: Job) -> dict[str, Any] | None:
    """The job's earlier record, if its outputs still hold and are in place again."""
    if not (record := matching_record(job)) or not can_be_skipped(job):
        return None
    take_outputs(job)
    # Snakemake wants every output, and no job will read these.
    hollow = [path for path in job.temporary_outputs() if not path.exists()]
    for path in hollow:
        (Path.touch if path.suffix else Path.mkdir)(path)
    return record | {"hollow": sorted({*record.get("hollow", []), *(path.name for path in hollow)})}


@cache
def can_be_skipped(job: Job) -> bool:
    if not (record := matching_record(job)):
        return False
    lost = {path for path in job.outputs() if not (kept(job) / path.name).exists()}
    lost |= {job.folder / name for name in record.get("hollow", [])}
    if not lost <= set(job.temporary_outputs()):
        return False
    return not lost or all(map(can_be_skipped, job.readers()))


@cache
def matching_record(job: Job) -> dict[str, Any] | None:
    """The kept record, if the job would now have the same cause."""
    if not (record := read_record(kept(job) / job.record.name)):
        return None
    upstream = [expected_outcome(each) for each in job.upstream()]
    return record if all(upstream) and record.get("cause") == job.fingerprint(upstream) else None


def expected_outcome(job: Job) -> str:
    """Empty where it cannot be told. A job has nothing kept once it has run."""
    record = matching_record(job) or (None if kept(job).exists() else job.stored())
    return (record or {}).get("outcome", "")
