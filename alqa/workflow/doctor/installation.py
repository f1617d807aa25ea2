"""The checks that need no model: versions, disk and locks."""

import os
import platform
import shutil
from collections.abc import Iterable, Iterator, Mapping
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from packaging.requirements import Requirement

from alqa.core.errors import InputError
from alqa.workflow.config.options import Configuration
from alqa.workflow.config.workspace import Workspace
from alqa.workflow.cost.plan import disk_needed
from alqa.workflow.execution.locking import NAME, BusyError, lock

SHOWN = ("alqa", "torch", "transformers", "snakemake")
LEAST_FREE = 2e9
"""Bytes, which the demo takes."""


class CheckResult(NamedTuple):
    """One line of the doctor's report."""

    ok: bool
    subject: str
    text: str
    """Of a fault, with its fix."""

    def __str__(self) -> str:
        return f"{'ok' if self.ok else 'FAULT':<6}{self.subject}: {self.text}"


def check_installation(config: Configuration, studies: list[Workspace]) -> Iterator[CheckResult]:
    yield from versions(metadata.requires("alqa") or [])
    needs: dict[Path, float] = dict.fromkeys([config.results_dir, config.data_dir], 0)
    for workspace in studies:
        for folder, size in disk_needed(workspace).items():
            needs[folder] = needs.get(folder, 0) + size
    yield from disk(needs)
    yield locks(config.results_dir)
    for results in (each.results for each in studies):
        if (results / NAME).exists() and is_busy(results):
            yield CheckResult(
                False, "locks", f"{results}: another run is working here: wait for it"
            )


def versions(requirements: Iterable[str]) -> Iterator[CheckResult]:
    faults = []
    for wanted in map(Requirement, requirements):
        if wanted.marker and not wanted.marker.evaluate({"extra": ""}):
            continue
        found = installed(wanted.name)
        if not found or not wanted.specifier.contains(found, prereleases=True):
            what = f"{wanted.name} is {found or 'missing'}"
            faults.append(CheckResult(False, "versions", f"{what}: pip install '{wanted}'"))
    shown = ", ".join(f"{name} {installed(name)}" for name in SHOWN)
    yield from faults or [
        CheckResult(True, "versions", f"Python {platform.python_version()}, {shown}")
    ]


def installed(name: str) -> str | None:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None


def disk(needs: Mapping[Path, float]) -> Iterator[CheckResult]:
    """`needs` are bytes by folder. Folders on one file system share its room."""
    by_system: dict[int, list[Path]] = {}
    for folder in needs:
        by_system.setdefault(nearest(folder).stat().st_dev, []).append(folder)
    for folders in by_system.values():
        free = shutil.disk_usage(nearest(folders[0])).free
        needed = sum(needs[folder] for folder in folders)
        text = f"{free / 1e9:,.1f} GB free for {', '.join(map(str, folders))}"
        text += f", and {needed / 1e9:,.1f} GB needed" if needed else ""
        if free < (needed or LEAST_FREE):
            yield CheckResult(False, "disk", f"{text}: make room, or use other folders")
        else:
            yield CheckResult(True, "disk", text)


def nearest(folder: Path) -> Path:
    """That exists."""
    return next(each for each in (folder, *folder.absolute().parents) if each.exists())


def locks(results_dir: Path) -> CheckResult:
    """Some network file systems have no locks, and some grant every one."""
    try:
        with TemporaryDirectory(prefix=".doctor-", dir=nearest(results_dir)) as scratch:
            with lock(Path(scratch)) as held:
                if not is_busy(Path(scratch)):
                    raise InputError(
                        f"{results_dir}: a lock holds nothing: use another results_dir"
                    )
            os.link(held.name, Path(scratch, "link"))
    except InputError as error:
        return CheckResult(False, "locks", str(error))
    except OSError as error:
        return CheckResult(
            False, "locks", f"{results_dir}: {error.strerror}: use another results_dir"
        )
    return CheckResult(True, "locks", f"locks and hard links work in {results_dir}")


def is_busy(results: Path) -> bool:
    try:
        lock(results).close()
    except BusyError:
        return True
    return False
