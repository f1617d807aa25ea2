"""Follows Snakemake's log, and shows of it only what a user needs."""

import logging
import sys
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any

from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent
from tqdm import tqdm

from alqa.core.errors import InputError, prefixed
from alqa.workflow.config.workspace import Workspace
from alqa.workflow.cost.timing import Forecast
from alqa.workflow.execution import messages
from alqa.workflow.execution.terminal.display import Display
from alqa.workflow.execution.terminal.outlook import Outlook
from alqa.workflow.jobs.job import Job
from alqa.workflow.jobs.report import jobs

STOPPING = ("Terminating processes", "Will exit after")
WORTH_SAYING = ("Nothing to be done", *STOPPING)
SAID_OTHERWISE = (
    "CalledProcessError in file",
    "Exiting because a job execution failed",
    "At least one job did not complete",
    "--keep-incomplete mode is set",
)
"""A job that fails has a line of its own."""
FAILED = (LogEvent.JOB_ERROR, LogEvent.GROUP_ERROR)
TICK_SECONDS = 0.5
HELD_SECONDS = 5
"""A note waits so long, as a run that ends meanwhile would say it twice in a row."""


@cache
def quieten() -> None:
    """Snakemake's log file stays whole."""
    for handler in logger.handlers:
        if handler.name == "DefaultStreamHandler":
            handler.addFilter(say_if_worthwhile)


def say_if_worthwhile(record: logging.LogRecord) -> bool:
    text = str(record.msg)
    is_fault = record.levelno >= logging.WARNING and getattr(record, "event", None) not in FAILED
    if text.startswith(WORTH_SAYING) or (is_fault and not any(map(text.count, SAID_OTHERWISE))):
        tqdm.write(text, file=sys.stderr)
    return False


class Watcher(logging.Handler):
    """Snakemake's threads only queue its events. One thread of ours reads them, and draws."""

    def __init__(self, studies: Iterable[Workspace], due: list[Any], forecast: Forecast):
        """`due` are Snakemake's jobs. The first output of each is its record."""
        super().__init__()
        self.studies = list(studies)
        by_record = {str(job.record): job for each in self.studies for job in jobs(each)}
        self.theirs = {each.jobid: each for each in due if each.output}
        self.ours = {
            number: by_record[each.output[0]]
            for number, each in self.theirs.items()
            if each.output[0] in by_record
        }
        self.outlook = Outlook(self.ours.values(), forecast)
        self.display = Display(self.outlook)
        self.events: SimpleQueue[logging.LogRecord] = SimpleQueue()
        self.failed: list[logging.LogRecord] = []
        self.failures: Counter[int] = Counter()
        self.is_stopping = False
        self.noticed: dict[str, float] = {}
        self.ended = Event()
        self.thread = Thread(target=self.watch, daemon=True)

    def begin(self) -> None:
        quieten()
        logger.addHandler(self)
        self.thread.start()

    def end(self) -> None:
        logger.removeHandler(self)
        self.ended.set()
        self.thread.join()
        self.catch_up()
        self.note_failures()
        self.display.close()

    def emit(self, record: logging.LogRecord) -> None:
        self.is_stopping |= str(record.msg).startswith(STOPPING)
        self.events.put(record)

    def watch(self) -> None:
        pause = TICK_SECONDS
        while not self.ended.wait(pause):
            spent = time.thread_time()
            self.note_failures()  # A tick late, when it is known whether the user caused them.
            with suppress(InputError):  # A damaged record fails the job that reads it.
                self.catch_up()
                self.say_notes()
                self.display.refresh()
            # However many jobs there are, this takes little of a core.
            pause = min(max(TICK_SECONDS, 40 * (time.thread_time() - spent)), 10)

    def catch_up(self) -> None:
        while not self.events.empty():
            record = self.events.get()
            event = getattr(record, "event", None)
            job = self.ours.get(vars(record).get("jobid", vars(record).get("job_id")))
            if job and event == LogEvent.JOB_INFO:
                self.outlook.running[job] = time.monotonic() - (time.time() - record.created)
            elif job and event == LogEvent.JOB_FINISHED:
                self.outlook.finish(job)
            elif event in FAILED and not vars(record).get("indent"):
                self.failed.append(record)
                for number in self.numbers(record):
                    self.outlook.running.pop(self.ours[number], None)

    def numbers(self, record: logging.LogRecord) -> list[int]:
        """Of the job that has failed, or of the jobs in the submission."""
        members = vars(record).get("job_error_info") or [vars(record)]
        return [each["jobid"] for each in members if each["jobid"] in self.ours]

    def note_failures(self) -> None:
        """A job that was killed, or that never started, has left no line of its own."""
        while self.failed:
            record = self.failed.pop()
            numbers = self.numbers(record)
            if not numbers or self.is_stopping or self.will_be_retried(numbers[0]):
                continue
            failed = [self.ours[number] for number in numbers]
            for job in failed:
                self.outlook.give_up(job)
            if not any(messages.failure_note(job).exists() for job in failed):
                messages.note_failure(failed[0], last_words(failed[0], record))

    def will_be_retried(self, number: int) -> bool:
        self.failures[number] += 1
        return self.failures[number] <= self.theirs[number].restart_times

    def say_notes(self) -> None:
        now = time.monotonic()
        for workspace in self.studies:
            warnings = (f"warning: {line}" for line in messages.read(workspace, messages.WARNINGS))
            for line in (*warnings, *messages.read(workspace, messages.FAILURES)):
                if now - self.noticed.setdefault(line, now) >= HELD_SECONDS:
                    self.noticed[line] = float("inf")
                    self.display.say(prefixed(line))


def last_words(job: Job, record: logging.LogRecord) -> str:
    if logs := vars(record).get("aux_logs"):
        return f"{job.folder}: its submission failed: see {logs[0]}"
    log = job.record.with_suffix(".log")
    said = log.read_text("utf-8", "replace").strip().splitlines()[-1:] if log.exists() else []
    cause = " ".join((vars(record).get("rule_msg") or "".join(said) or "it failed").split())
    return f"{cause.removeprefix('alqa: ')[:300]}: see {log}"
