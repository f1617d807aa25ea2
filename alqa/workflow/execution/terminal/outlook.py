"""How much of a run is left."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from alqa.workflow.cost.projection import Projection, kind
from alqa.workflow.jobs.job import Job
from alqa.workflow.jobs.report import jobs
from alqa.workflow.jobs.sources import FetchModel, SplitData

NEARLY_ALL = 0.95
"""The most that counts as done of a job that is still running."""


class Cost(NamedTuple):
    kind: tuple[Hashable, ...]
    lane: Hashable
    prior: float
    abreast: int


class Outlook:
    def __init__(self, due: Iterable[Job], projection: Projection) -> None:
        self.projection = projection
        self.left = set(due)
        self.total, self.done = len(self.left), 0
        self.running: dict[Job, float] = {}
        """With the time at which each began."""
        self.costs: dict[Job, Cost] = {}
        self.followers: dict[Job, list[Job]] = defaultdict(list)
        for workspace in {job.workspace for job in self.left}:
            for job in jobs(workspace):
                for earlier in job.upstream():
                    self.followers[earlier].append(job)
                if job not in self.left:
                    projection.learn_from(job)

    def finish(self, job: Job) -> None:
        self.running.pop(job, None)
        self.left.discard(job)
        self.done += 1
        self.projection.learn_from(job)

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
        if not self.costs:
            if any(isinstance(job, SplitData | FetchModel) for job in self.left):
                return None
            self.costs = {job: self.cost(job) for job in self.left}
        corrections = {each.kind: 0.0 for each in self.costs.values()}
        corrections = {each: self.projection.correction(each) for each in corrections}
        shared_out, by_lane = 0.0, Counter[Hashable]()
        for job in self.left:
            cost = self.costs[job]
            whole = cost.prior * corrections[cost.kind]
            rest = whole - min(now - self.running.get(job, now), NEARLY_ALL * whole)
            shared_out += rest / cost.abreast
            by_lane[cost.lane] += rest  # type: ignore[assignment]
        alone = by_lane.pop(None, 0)
        return max(shared_out, alone + max(by_lane.values(), default=0))

    def cost(self, job: Job) -> Cost:
        lane = job.lane and (job.workspace, job.lane)
        return Cost(kind(job), lane, self.projection.prior(job), self.projection.abreast(job))
