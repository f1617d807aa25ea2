"""How long jobs will take: their estimates at a plain rate, corrected by the finished jobs."""

import re
from contextlib import suppress
from functools import cache

from alqa.core.errors import InputError
from alqa.workflow.cost.estimates import Cost, estimate
from alqa.workflow.execution.threads import Allocation
from alqa.workflow.jobs.job import Job
from alqa.workflow.jobs.start import SeededJob

CPU_FLOPS, SLOW_GPU_FLOPS = 70e9, 4e12
"""In a second, on one thread, and on an unknown card, for which time limits must be long enough."""
GPUS = {"h100": {"fp32": 35.0, "bf16": 200.0}}
"""TFLOP/s, assumed: about a half and a fifth of its nominal 67 and 989."""
START_SECONDS = 0.5
PRIOR_SECONDS = 20
"""What the estimates weigh against measured seconds."""


def seconds(cost: Cost, flops: float, threads: int = 1) -> float:
    return START_SECONDS + cost.seconds + cost.flops / flops / threads**0.8


def teraflops_of(gpu: str, precision: str) -> float:
    if known := GPUS.get(gpu.lower()):
        return known.get(precision, known["fp32"])
    with suppress(ValueError):
        if 0.01 <= float(gpu) <= 1e6:
            return float(gpu)
    raise InputError(f"--gpu {gpu}: name one of {', '.join(GPUS)}, or give its TFLOP/s, as in 20")


class Forecast:
    def __init__(self, allocation: Allocation, flops: float | None = None) -> None:
        self.allocation, self.prior = allocation, cache(self.uncorrected)
        self.flops = flops or (SLOW_GPU_FLOPS if allocation.uses_gpu else CPU_FLOPS)
        self.estimated = self.measured = float(PRIOR_SECONDS)

    def learn_from(self, job: Job) -> None:
        """Downloads and reports say nothing about the pace of the rest."""
        if (job.runs_model or isinstance(job, SeededJob)) and (record := job.stored()):
            threads = re.search(r"(\d+) thread", record["hardware"])
            self.estimated += seconds(estimate(job), self.flops, int(threads[1]) if threads else 1)
            self.measured += START_SECONDS + record["seconds"]

    def uncorrected(self, job: Job) -> tuple[float, int]:
        """The job's seconds, and how many jobs like it run at once."""
        threads = 1 if self.allocation.uses_gpu else self.allocation.threads(job)
        return seconds(estimate(job), self.flops, threads), self.allocation.parallel_jobs(job)

    def seconds(self, job: Job, elapsed: float = 0) -> float:
        """What the job adds to the time left. Until it ends, a twentieth of it is left."""
        whole, parallel = self.prior(job)
        whole *= self.measured / self.estimated
        return max(whole - elapsed, whole / 20) / parallel
