"""device.py OUT: runs the trial twice on this machine's device, and once on its processor."""

import os
import platform
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from alqa.core.errors import InputError
from alqa.core.files import write_json
from alqa.core.learner import Arrays
from alqa.workflow.doctor.finding import Finding
from alqa.workflow.execution import fork_server, hardware

TOLERANCE = {"fp32": 0.01, "bf16": 0.1, "int8": 0.1}
"""Of the median difference from the processor's fp32, as a share of the median size."""

Trial = dict[str, Arrays]
"""By "TASK in PRECISION"."""


def findings(needs_gpu: bool) -> Iterator[Finding]:
    try:
        found = hardware.probed()
        if not found["gpu"] and (needs_gpu or hardware.has_idle_gpu()):
            yield Finding(False, "device", f"{platform.node()}: {hardware.no_working_gpu()}")
            return
        device = f"{found['gpu'] or 'the processor'} of {platform.node()}"
        yield Finding(True, "device", f"{device}, where precision: auto is {found['quickest']}")
        precisions = list(dict.fromkeys(["fp32", found["quickest"]]))
        first, second = trial(precisions), trial(precisions)
        reference = trial(["fp32"], CUDA_VISIBLE_DEVICES="") if found["gpu"] else first
    except InputError as error:
        yield Finding(False, "device", str(error))
        return
    for name in first:
        task, _, precision = name.partition(" in ")
        expected = reference[f"{task} in fp32"]
        yield compared(name, first[name], second[name], expected, TOLERANCE[precision])


def trial(precisions: list[str], **variables: str) -> Trial:
    """In a process of its own, as two runs of a study are."""
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", f"{__package__}.trial", "out.npz", *precisions]
        environment = os.environ | fork_server.variables() | variables
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        if done.returncode:
            step = done.stdout.strip().splitlines()[-1:] or ["starting"]
            raise InputError(f"{step[0]} failed: {hardware.last_words(done)}")
        found: Trial = {}
        with np.load(Path(folder, "out.npz")) as arrays:
            for key, values in arrays.items():
                name, _, field = key.partition(":")
                found.setdefault(name, {})[field] = values
    return found


def compared(name: str, first: Arrays, second: Arrays, expected: Arrays, limit: float) -> Finding:
    numbers = [key for key, values in first.items() if values.dtype.kind == "f"]
    if broken := [key for key in numbers if not np.isfinite(first[key]).all()]:
        return Finding(False, name, f"{broken[0]} is not finite: try another build of torch")
    if unequal := [key for key in first if not np.array_equal(first[key], second[key])]:
        return Finding(False, name, f"two runs differ in {unequal[0]}, so studies will not repeat")
    if first is expected:
        return Finding(True, name, "repeats exactly")
    worst = max(difference(first[key], expected[key]) for key in numbers)
    text = f"repeats exactly, and is {worst:.2%} off the processor's fp32"
    if worst > limit:
        return Finding(False, name, f"{text}, over {limit:.0%}: try another build of torch")
    return Finding(True, name, text)


def difference(found: np.ndarray, expected: np.ndarray) -> float:
    """By medians, since a near tie that falls the other way changes a whole row."""
    used = expected != 0
    if not used.any():
        return float(found.any())
    return float(np.median(abs(found - expected)[used]) / np.median(abs(expected[used])))


if __name__ == "__main__":
    write_json(Path(sys.argv[1]), list(findings(hardware.NEEDS_GPU in os.environ)))
