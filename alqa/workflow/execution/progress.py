"""How much of a run is left, shown as one bar on a terminal and at most ten lines elsewhere."""

import os
import sys
import time
from collections import defaultdict
from collections.abc import Iterable

from tqdm import tqdm

from alqa.workflow.cost.timing import Forecast
from alqa.workflow.jobs.job import Job
from alqa.workflow.jobs.report import jobs
from alqa.workflow.jobs.sources import FetchModel, SplitData

MOST_LINES = 10
BAR = "{percentage:3.0f}%|{bar:16}| {desc}"


class Progress:
    """The jobs of a run that are done, running and left."""

    def __init__(self, due: Iterable[Job], forecast: Forecast) -> None:
        self.forecast = forecast
        self.left = set(due)
        self.total, self.done = len(self.left), 0
        self.running: dict[Job, float] = {}
        """With the time at which each began."""
        self.downstream: dict[Job, list[Job]] = defaultdict(list)
        for workspace in {job.workspace for job in self.left}:
            for job in jobs(workspace):
                for earlier in job.upstream():
                    self.downstream[earlier].append(job)
                if job not in self.left:
                    forecast.learn_from(job)

    def finish(self, job: Job) -> None:
        self.running.pop(job, None)
        self.left.discard(job)
        self.done += 1
        self.forecast.learn_from(job)

    def give_up(self, job: Job) -> None:
        """With it goes all that follows it."""
        self.running.pop(job, None)
        waiting = [job]
        while waiting:
            if (each := waiting.pop()) in self.left:
                self.left.remove(each)
                waiting += self.downstream[each]

    def seconds_left(self, now: float) -> float | None:
        """None until the sizes of the data and the models are known."""
        if any(isinstance(job, SplitData | FetchModel) for job in self.left):
            return None
        began = self.running.get
        return sum(self.forecast.seconds(job, now - began(job, now)) for job in self.left)


class ProgressBar:
    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.began = self.shown_at = time.monotonic()
        self.share = 0.0
        """Of the time. It never falls: a new forecast changes only its pace."""
        self.left: float | None = None
        self.steps_shown = 0
        self.bar = None
        if sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
            # A terminal that tells no size would get no bar.
            has_size = all(os.get_terminal_size(sys.stderr.fileno()))
            size = {"dynamic_ncols": True} if has_size else {"ncols": 80, "nrows": 24}
            self.bar = tqdm(desc="starting", total=1, bar_format=BAR, leave=False, **size)

    def say(self, text: str) -> None:
        tqdm.write(text, file=sys.stderr)

    def refresh(self) -> None:
        now, progress = time.monotonic(), self.progress
        left, passed = progress.seconds_left(now), now - self.shown_at
        self.shown_at = now
        has_moved, self.left = left != self.left, left
        if left and has_moved:  # Waiting in a cluster's queue is no progress.
            self.share = min(self.share + (1 - self.share) * passed / (passed + left), 0.99)
        time_left = "preparing" if left is None else f"about {duration(left)} left"
        state = f"{progress.done:,}/{progress.total:,} jobs, {time_left}"
        if self.bar is not None:
            self.bar.n = self.share
            self.bar.set_description_str(state + under_way(list(progress.running)))
        elif left and self.steps_shown <= (step := int(self.share * (MOST_LINES - 1))):
            self.steps_shown = step + 1
            self.say(f"alqa: {self.share:.0%}, {state}")

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
        done, total = self.progress.done, self.progress.total
        took = duration(time.monotonic() - self.began, rounded=False)
        self.say(f"alqa: {done:,} of {total:,} jobs done in {took}")


def under_way(running: list[Job]) -> str:
    """The job that has run longest."""
    if not running:
        return ""
    own, others = vars(running[0]), len(running) - 1
    words = [running[0].SCRIPT.removesuffix("_batch"), own.get("dataset"), own.get("strategy")]
    words += [f"round {own['round']}"] if "round" in own else []
    return f": {' '.join(filter(None, words))}" + (f" (+{others})" if others else "")


def duration(seconds: float, rounded: bool = True) -> str:
    """A forecast is `rounded` to what it can tell."""
    whole = max(round(seconds), 1)
    if whole >= 48 * 3600:
        return f"{whole / 86_400:.1f} days"
    if (minutes := round(whole / 60)) >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    if rounded and whole >= 90:
        return f"{minutes} min"
    return f"{whole} s" if whole < 90 else f"{whole // 60} min {whole % 60} s"
