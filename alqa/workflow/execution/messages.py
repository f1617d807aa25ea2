"""Lines that jobs leave for the terminal and for the end of the run: failures and warnings."""

from contextlib import suppress
from pathlib import Path

from alqa.core.files import atomic, remove
from alqa.versions.code import digest
from alqa.workflow.config.workspace import Workspace
from alqa.workflow.jobs.job import Job

FAILURES, WARNINGS = "_failures", "_warnings"


def failure_note(job: Job) -> Path:
    return job.workspace.results / FAILURES / f"{digest(job.record)}.txt"


def note_failure(job: Job, line: str) -> None:
    write(failure_note(job), line)


def note_warning(workspace: Workspace, line: str) -> None:
    """Once, however many jobs give it."""
    write(workspace.results / WARNINGS / f"{digest(line)}.txt", line)


def write(path: Path, line: str) -> None:
    # A full disk must not hide the error that it caused.
    with suppress(OSError), atomic(path) as scratch:
        scratch.write_text(line, "utf-8")


def read(workspace: Workspace, kind: str, since: float = 0) -> list[str]:
    lines = set()
    for path in (workspace.results / kind).glob("[!.]*.txt"):
        with suppress(FileNotFoundError):  # A job that tries again takes its note back.
            if path.stat().st_mtime >= since:
                lines.add(path.read_text("utf-8"))
    return sorted(lines)


def clear(workspace: Workspace) -> None:
    for kind in (FAILURES, WARNINGS):
        remove(workspace.results / kind)
