"""How the jobs of a run share one machine's cores and memory."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

from alqa.workflow.config.workspace import Workspace
from alqa.workflow.execution import hardware
from alqa.workflow.jobs.job import Job
from alqa.workflow.jobs.report import unsettled
from alqa.workflow.jobs.start import RUNS

MEMORY_SHARE = 0.7
"""The rest is for the user's other programs, and for files that jobs map."""
PROGRAM_BYTES = 300e6


@cache
def lanes(workspace: Workspace) -> dict[str, int]:
    """By stage, the independent chains of model jobs that are due.

    A thread count decides the last bits of a training, so a run that goes on after a crash keeps
    the counts that it began with.
    """
    due = {job.lane for job in unsettled(workspace) if job.runs_model}
    return dict(Counter(lane[0] for lane in due if lane) | Counter(workspace.snapshot.lanes))


@dataclass(frozen=True, eq=False)
class Sharing:
    studies: Iterable[Workspace]
    cores: int
    threads_each: int | None = None
    """Of a job with a model, where the user has said."""
    submissions: int | None = None
    """On a cluster, how many may be in the queue."""
    on_gpu: bool | None = None
    """By default, whether this machine has one."""

    @cached_property
    def widths(self) -> Counter[str]:
        return sum((Counter(lanes(workspace)) for workspace in self.studies), Counter())

    def width(self, job: Job) -> int:
        """The chains of jobs that could run at once in the job's stage."""
        return max(self.widths[job.lane[0]], 1) if job.lane else 1

    def threads(self, job: Job) -> int:
        """One-thread jobs side by side waste least. Fewer, if memory is short, take more each."""
        if not job.runs_model:
            return 1
        if self.threads_each:
            return self.threads_each if self.submissions else min(self.threads_each, self.cores)
        if self.submissions or (hardware.has_gpu() if self.on_gpu is None else self.on_gpu):
            return self.cores
        needs = job.estimate()
        room = (
            MEMORY_SHARE * hardware.memory() / (PROGRAM_BYTES + needs.memory + needs.model_memory)
        )
        room = max(int(room), 1)
        too_few_for_one_more = self.cores // (room + 1) + 1
        return max(self.cores // min(self.width(job), room), too_few_for_one_more)

    def abreast(self, job: Job) -> int:
        """How many jobs like it run at once."""
        if self.submissions:
            return min(self.width(job), self.submissions)
        if job.lane and not job.runs_model and not self.widths[job.lane[0]]:
            return self.cores
        return min(self.width(job), self.cores // self.threads(job))

    @property
    def has_few_runs(self) -> bool:
        """Then all can be under way at once, and end together with no core left idle."""
        return not self.submissions and self.widths[RUNS] <= 3 * self.cores
