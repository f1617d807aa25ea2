"""How much of a run is left."""

from collections import defaultdict
from collections.abc import Iterable

from alqa.workflow.cost.timing import Forecast
from alqa.workflow.jobs.job import Job
from alqa.workflow.jobs.report import jobs
from alqa.workflow.jobs.sources import FetchModel, SplitData


class Outlook:
    def __init__(self, due: Iterable[Job], forecast: Forecast) -> None:
        self.forecast = forecast
        self.left = set(due)
        self.total, self.done = len(self.left), 0
        self.running: dict[Job, float] = {}
        """With the time at which each began."""
        self.followers: dict[Job, list[Job]] = defaultdict(list)
        for workspace in {job.workspace for job in self.left}:
            for job in jobs(workspace):
                for earlier in job.upstream():
                    self.followers[earlier].append(job)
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
                waiting += self.followers[each]

    def seconds(self, now: float) -> float | None:
        """None until the sizes of the data and the models are known."""
        if any(isinstance(job, SplitData | FetchModel) for job in self.left):
            return None
        return sum(
            self.forecast.seconds(job, now - self.running.get(job, now)) for job in self.left
        )
