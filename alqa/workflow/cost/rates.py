"""How fast hardware does the work that an estimate counts."""

from dataclasses import dataclass, replace

from alqa.core.errors import InputError
from alqa.workflow.cost.estimates import Estimate
from alqa.workflow.execution import hardware

THREADS_GAIN = 0.8
"""A job on n threads is about n to this power times as quick as on one."""


@dataclass(frozen=True)
class Rates:
    """In a second, on one thread or one GPU."""

    name: str
    reads: float
    decodes: float
    trains: float
    weights_updated: float
    updates: float | None = None
    """At most, on a GPU, which waits for Python where batches are small."""

    @property
    def is_gpu(self) -> bool:
        return self.updates is not None

    def seconds(self, work: Estimate, threads: int = 1) -> float:
        passes = work.reads / self.reads + work.decodes / self.decodes
        training = work.trains / self.trains + work.weights_updated / self.weights_updated
        if self.updates:
            return work.seconds + passes + max(training, work.updates / self.updates)
        return work.seconds + (passes + training) / threads**THREADS_GAIN


PROCESSOR = Rates("an ordinary core", 70e9, 70e9, 60e9, 400e6)


def gpu_of(teraflops: float, name: str = "") -> Rates:
    """From the rate that it keeps up while it reads. The others are assumed, and not measured."""
    rate = teraflops * 1e12
    name = name or f"a GPU of {teraflops:g} TFLOP/s"
    return Rates(name, rate, min(rate, 10e12), 0.7 * rate, 10e9, updates=25)


SLOW_GPU = gpu_of(4)
"""Assumed of a card that is not known, so that time limits are long enough."""
GPUS = {"h100": {"fp32": 35.0, "bf16": 200.0}}
"""TFLOP/s, assumed: about a half and a fifth of its nominal 67 and 989."""


def stated(gpu: str, precision: str) -> Rates:
    """Of a GPU that is given by its name, or by its TFLOP/s."""
    if known := GPUS.get(gpu.lower()):
        teraflops = known.get(precision, known["fp32"])
        return gpu_of(teraflops, f"an {gpu.upper()}, at an assumed {teraflops:g} TFLOP/s")
    try:
        if 0.01 <= float(gpu) <= 1e6:
            return gpu_of(float(gpu))
    except ValueError:
        pass
    raise InputError(f"--gpu {gpu}: name one of {', '.join(GPUS)}, or give its TFLOP/s, as in 20")


def timed(precision: str) -> Rates:
    """This machine's, which takes a few seconds."""
    answer = hardware.probed(precision)
    found = answer["rates"]
    if answer["gpu"]:
        return replace(gpu_of(found["reads"] / 1e12, answer["gpu"]), trains=found["trains"])
    return Rates("this machine", decodes=found["reads"], **found)
