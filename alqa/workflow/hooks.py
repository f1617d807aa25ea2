"""What happens when a run starts, fails and ends."""

import fcntl
import sys
from collections.abc import Iterable
from typing import IO

from alqa.errors import InputError, prefixed
from alqa.files import remove
from alqa.workflow.context import Context
from alqa.workflow.plan import Collect, Draw, jobs
from alqa.workflow.rounds import Score, Train
from alqa.workflow.runner import failure_note, failures_folder

LOCKS: list[IO[str]] = []
"""Held until the process ends. Unlike Snakemake's own lock, they do not outlive a crash."""


def start(studies: Iterable[Context]) -> None:
    for context in studies:
        lock(context)
        remove(failures_folder(context))


def lock(context: Context) -> None:
    try:
        context.results.mkdir(parents=True, exist_ok=True)
        LOCKS.append((context.results / ".lock").open("a"))
        fcntl.flock(LOCKS[-1], fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InputError(
            f"{context.results}: another run is working here: wait, or use another results_dir"
        ) from None
    except OSError as error:
        raise InputError(f"{context.results}: {error.strerror}: use another results_dir") from None


def sweep(studies: Iterable[Context]) -> None:
    """Remove the temporary files of finished studies, which Snakemake misses after a crash."""
    for context in studies:
        for job in jobs(context) if Draw(context).is_current() else ():
            if isinstance(job, Score):
                remove(job.evidence)
            elif isinstance(job, Train) and not job.keeps_checkpoint:
                remove(job.checkpoint)


def report_so_far(context: Context) -> bool:
    """Draw what has finished, if anything has."""
    from alqa.analysis.report import draw
    from alqa.results.collect import collect

    if not any(job.is_current() for job in Collect(context).upstream()):
        return False
    collect(context)
    draw(context.figures)
    return True


def report_after_failure(studies: Iterable[Context]) -> None:
    """Draw the arms that did finish. With no failure noted, the user has stopped the run."""
    for context in studies:
        drawing_failed = any(
            failure_note(job).exists() for job in (Collect(context), Draw(context))
        )
        if failures(context) and not drawing_failed and report_so_far(context):
            print(f"What did finish is in {context.figures / 'report.html'}", file=sys.stderr)


def failures(context: Context, since: float = 0) -> list[str]:
    notes = failures_folder(context).glob("*.txt")
    return sorted({path.read_text("utf-8") for path in notes if path.stat().st_mtime >= since})


def show_failures(studies: Iterable[Context], since: float = 0) -> None:
    for context in studies:
        for line in failures(context, since):
            print(prefixed(line), file=sys.stderr)


def show_results(studies: Iterable[Context]) -> None:
    from alqa.analysis.summary import summary

    for context in studies:
        if (context.figures / "study.json").exists():
            print(f"\n{summary(context.figures)}\n")
            print(f"Curves: {context.figures / 'curves.png'}")
            print(f"Report: {context.figures / 'report.html'}")
