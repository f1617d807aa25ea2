"""How the jobs of a run share one machine's cores and memory."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property

from alqa.workflow.config.workspace import Workspace
from alqa.workflow.cost.estimates import estimate
from alqa.workflow.execution import hardware
from alqa.workflow.jobs.job import Job
from alqa.workflow.jobs.report import pending
from alqa.workflow.jobs.runs import Run
from alqa.workflow.jobs.start import Full, SeededJob

MEMORY_SHARE = 0.7
"""The rest is for the user's other programs, and for files that jobs map."""
PROGRAM_BYTES = 300e6
RUNS = "runs"
"""The stage after round 0."""


def branch(job: Job) -> tuple[str, Hashable] | None:
    """The job's stage, and which of that stage's independent chains of jobs it is in.

    None for a job that all the rest waits for, or that waits for all the rest.
    """
    if isinstance(job, Run):
        return RUNS, (job.setup, job.seed, job.strategy, job.filter)
    if isinstance(job, SeededJob):
        return RUNS if isinstance(job, Full) else job.SCRIPT, (job.setup, job.seed)
    return None


@cache
def branch_counts(workspace: Workspace) -> dict[str, int]:
    """By stage, the branches of model jobs that are due.

    A thread count decides the last bits of a training, so a run that goes on after a crash keeps
    the counts that it began with.
    """
    due = {branch(job) for job in pending(workspace) if job.runs_model}
    return dict(Counter(each[0] for each in due if each) | Counter(workspace.snapshot.lanes))


@dataclass(frozen=True, eq=False)
class Allocation:
    """The threads that each job gets, and so how many run at once."""

    studies: Iterable[Workspace]
    cores: int
    threads_each: int | None = None
    """Of a job with a model, where the user has said."""
    submissions: int | None = None
    """On a cluster, how many may be in the queue."""
    on_gpu: bool | None = None
    """By default, whether this machine has one."""

    @property
    def uses_gpu(self) -> bool:
        return hardware.has_gpu() if self.on_gpu is None else self.on_gpu

    @cached_property
    def branches(self) -> Counter[str]:
        return sum((Counter(branch_counts(workspace)) for workspace in self.studies), Counter())

    def branches_beside(self, job: Job) -> int:
        """In the job's stage, its own included."""
        return max(self.branches[own[0]], 1) if (own := branch(job)) else 1

    def threads(self, job: Job) -> int:
        """One-thread jobs side by side waste least. Fewer, if memory is short, take more each."""
        if not job.runs_model:
            return 1
        if self.threads_each:
            return self.threads_each if self.submissions else min(self.threads_each, self.cores)
        if self.submissions or self.uses_gpu:
            return self.cores
        cost = estimate(job)
        needed = PROGRAM_BYTES + cost.memory + cost.model_memory
        fit = max(int(MEMORY_SHARE * hardware.memory() / needed), 1)
        too_few_for_one_more = self.cores // (fit + 1) + 1
        return max(self.cores // min(self.branches_beside(job), fit), too_few_for_one_more)

    def parallel_jobs(self, job: Job) -> int:
        """How many jobs like it run at once."""
        if self.submissions:
            return min(self.branches_beside(job), self.submissions)
        if isinstance(job, Run) and not job.runs_model:
            return self.cores
        return min(self.branches_beside(job), self.cores // self.threads(job))

    @property
    def has_few_runs(self) -> bool:
        """Then all can be under way at once, and end together with no core left idle."""
        return not self.submissions and self.branches[RUNS] <= 3 * self.cores
