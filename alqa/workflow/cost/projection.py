"""How long jobs will take: their estimates at a rate, corrected by the jobs that have finished."""

import re
from collections import defaultdict
from collections.abc import Hashable

from alqa.workflow.cost.rates import Rates
from alqa.workflow.execution.threads import Sharing
from alqa.workflow.jobs.job import Job

FORKED_START, FRESH_START, TORCH_IMPORT = 0.15, 1.0, 7.0
"""Seconds before a job's work begins."""
WEIGHT_IN_A_KIND, WEIGHT_IN_ALL = 0.5, 5
"""What the estimates weigh against measured seconds."""
WITH_A_MODEL = "with a model"


class Projection:
    def __init__(self, rates: Rates, sharing: Sharing, starts_warm: bool) -> None:
        self.rates, self.sharing, self.starts_warm = rates, sharing, starts_warm
        self.estimated: dict[Hashable, float] = defaultdict(float)
        self.measured: dict[Hashable, float] = defaultdict(float)
        """Those two are the seconds of the finished jobs, by kind."""

    def start(self, job: Job) -> float:
        return FORKED_START if self.starts_warm else FRESH_START + job.imports_torch * TORCH_IMPORT

    def prior(self, job: Job, threads: int | None = None) -> float:
        threads = threads or self.sharing.threads(job)
        return self.start(job) + self.rates.seconds(job.estimate(), threads)

    def learn_from(self, job: Job) -> None:
        if record := job.stored():
            threads = re.search(r"(\d+) thread", record["hardware"])
            prior = self.prior(job, int(threads[1]) if threads else 1)
            for key in (kind(job), WITH_A_MODEL) if job.runs_model else (kind(job),):
                self.estimated[key] += prior
                self.measured[key] += self.start(job) + record["seconds"]

    def correction(self, kind: tuple[Hashable, ...]) -> float:
        """Jobs with a model that have not been timed go by all that have."""

        def ratio(key: Hashable, assumed: float, weight: float) -> float:
            return (self.measured[key] + assumed * weight) / (self.estimated[key] + weight)

        assumed = ratio(WITH_A_MODEL, 1, WEIGHT_IN_ALL) if WITH_A_MODEL in kind else 1
        return ratio(kind, assumed, WEIGHT_IN_A_KIND)

    def seconds(self, job: Job) -> float:
        return self.prior(job) * self.correction(kind(job))

    def abreast(self, job: Job) -> int:
        return self.sharing.abreast(job)


def kind(job: Job) -> tuple[Hashable, ...]:
    """Jobs of a kind miss their estimates alike."""
    own = vars(job)
    what = WITH_A_MODEL if job.runs_model else own.get("strategy")
    fields = (own.get(name) for name in ("dataset", "learner", "key", "name"))
    return job.workspace, job.SCRIPT, what, *fields
