"""Getting and verifying all that a study reads, ahead of its run."""

import hashlib
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from alqa.core.errors import InputError
from alqa.data import download
from alqa.data.loading import store
from alqa.data.source import Source
from alqa.tasks.neural.hub import model_files, model_folder
from alqa.workflow.config.workspace import Workspace
from alqa.workflow.jobs.job import jobs_behind
from alqa.workflow.jobs.publish import runs
from alqa.workflow.jobs.sources import FetchModel, FetchSource

READY, BY_HAND, FAILED = "ok", "BY HAND", "FAILED"
SHA_256_DIGITS = 64


class Fetched(NamedTuple):
    state: str
    name: str
    text: str

    def __str__(self) -> str:
        return f"{self.state:<8}{self.name}: {self.text}"


def fetch_all(studies: Iterable[Workspace]) -> Iterator[Fetched]:
    """One that fails stops no other. What is at hand is only verified."""
    wanted = {
        origin(job): job
        for workspace in studies
        for job in jobs_behind(runs(workspace))
        if isinstance(job, FetchSource | FetchModel)
    }
    return map(fetched, wanted.values())


def origin(job: FetchSource | FetchModel) -> Hashable:
    """Studies share what has one origin."""
    if isinstance(job, FetchModel):
        return job.workspace.model(job.name)
    return job.key, job.source.files


def fetched(job: FetchSource | FetchModel) -> Fetched:
    name = job.name if isinstance(job, FetchModel) else job.source.name
    try:
        if isinstance(job, FetchModel):
            return Fetched(READY, name, fetch_model(job.workspace.model(name)))
        if job.source.advice:
            return Fetched(BY_HAND, name, job.source.advice)
        return Fetched(READY, name, fetch_source(job.source))
    except InputError as error:
        return Fetched(FAILED, name, str(error))


def fetch_source(source: Source) -> str:
    if source.download:
        download.ensure(source.files[0], source.download)
        return f"{source.files[0]} has the published MD5"
    if source.hub:
        from alqa.data.readers import hub  # `datasets` takes seconds to import.

        return f"{len(hub.load(source)):,} rows in the hub's cache"
    with TemporaryDirectory() as folder:
        return f"{store(source, Path(folder, 'examples.arrow'))['examples']:,} examples"


def fetch_model(model: Path | str) -> str:
    folder = model_folder(model)
    files = model_files(folder)
    if isinstance(model, str):
        for path in files:
            check_blob(path.resolve())
    return f"{sum(path.stat().st_size for path in files) / 1e6:,.0f} MB in {folder}"


def check_blob(path: Path) -> None:
    """The hub's cache names a large file by its SHA-256."""
    if len(path.name) == SHA_256_DIGITS:
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != path.name:
                raise InputError(f"{path} is damaged: delete it, and fetch again")
