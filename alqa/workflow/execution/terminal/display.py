"""One bar on a terminal, and at most ten lines elsewhere."""

import os
import sys
import time

from tqdm import tqdm

from alqa.workflow.execution.terminal.outlook import Outlook
from alqa.workflow.jobs.job import Job

MOST_LINES = 10
BAR = "{percentage:3.0f}%|{bar:16}| {desc}"


class Display:
    def __init__(self, outlook: Outlook) -> None:
        self.outlook = outlook
        self.began = self.shown_at = time.monotonic()
        self.share = 0.0
        """Of the time. It never falls: a new projection changes only its pace."""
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
        now, outlook = time.monotonic(), self.outlook
        left, passed = outlook.seconds(now), now - self.shown_at
        self.shown_at = now
        has_moved, self.left = left != self.left, left
        if left and has_moved:  # Waiting in a cluster's queue is no progress.
            self.share = min(self.share + (1 - self.share) * passed / (passed + left), 0.99)
        time_left = "preparing" if left is None else f"about {duration(left)} left"
        state = f"{outlook.done:,}/{outlook.total:,} jobs, {time_left}"
        if self.bar is not None:
            self.bar.n = self.share
            self.bar.set_description_str(state + under_way(list(outlook.running)))
        elif left and self.steps_shown <= (step := int(self.share * (MOST_LINES - 1))):
            self.steps_shown = step + 1
            self.say(f"alqa: {self.share:.0%}, {state}")

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
        done, total = self.outlook.done, self.outlook.total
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
    """A projection is `rounded` to what it can tell."""
    whole = max(round(seconds), 1)
    if whole >= 48 * 3600:
        return f"{whole / 86_400:.1f} days"
    if (minutes := round(whole / 60)) >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    if rounded and whole >= 90:
        return f"{minutes} min"
    return f"{whole} s" if whole < 90 else f"{whole // 60} min {whole % 60} s"
