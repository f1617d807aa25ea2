"""device.py OUT: runs the trial twice on this machine's device, and once on its processor."""

import os
import platform
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from alqa.core.errors import InputError
from alqa.core.files import read_json, write_json
from alqa.core.learner import Arrays
from alqa.workflow.doctor.installation import CheckResult
from alqa.workflow.execution import fork_server, hardware
from alqa.workflow.execution.launch import launch

SUBMITTED = "_doctor.json"
"""In `results_dir`, which compute nodes must be able to write to."""
TOLERANCE = {"fp32": 0.01, "bf16": 0.1, "int8": 0.1}
"""Of the median difference from the processor's fp32, as a share of the median size."""

Trial = dict[str, Arrays]
"""By "TASK in PRECISION"."""


def check_device(needs_gpu: bool = False) -> Iterator[CheckResult]:
    try:
        found = hardware.device_info()
        if not found["gpu"] and (needs_gpu or hardware.has_idle_gpu()):
            yield CheckResult(False, "device", f"{platform.node()}: {hardware.no_working_gpu()}")
            return
        device = f"{found['gpu'] or 'the processor'} of {platform.node()}"
        yield CheckResult(True, "device", f"{device}, where precision: auto is {found['quickest']}")
        precisions = list(dict.fromkeys(["fp32", found["quickest"]]))
        first, second = trial(precisions), trial(precisions)
        reference = trial(["fp32"], CUDA_VISIBLE_DEVICES="") if found["gpu"] else first
    except InputError as error:
        yield CheckResult(False, "device", str(error))
        return
    for name in first:
        task, _, precision = name.partition(" in ")
        expected = reference[f"{task} in fp32"]
        yield compare(name, first[name], second[name], expected, TOLERANCE[precision])


def check_submission(
    results_dir: Path, config: dict[str, Any], options: list[str]
) -> Iterator[CheckResult]:
    """The same checks on a compute node. `options` are Snakemake's, and name a profile."""
    (out := results_dir / SUBMITTED).unlink(missing_ok=True)
    own = ["--cores", "all", "--retries", "0", "--nolock", "--quiet", "rules", "progress", "host"]
    snakefile = Path(__file__).with_name("Snakefile")
    status = launch(config | {"results_dir": str(results_dir)}, options + own, snakefile=snakefile)
    if status or not out.exists():
        yield CheckResult(False, "submission", "it gave no result: see the lines above")
        return
    yield CheckResult(True, "submission", f"it ran, and wrote to {results_dir}")
    yield from (CheckResult(*each) for each in read_json(out))
    out.unlink()


def trial(precisions: list[str], **variables: str) -> Trial:
    """In a process of its own, as two runs of a study are."""
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", f"{__package__}.trial", "out.npz", *precisions]
        environment = os.environ | fork_server.variables() | variables
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        if done.returncode:
            step = done.stdout.strip().splitlines()[-1:] or ["starting"]
            raise InputError(f"{step[0]} failed: {hardware.last_error_line(done)}")
        found: Trial = {}
        with np.load(Path(folder, "out.npz")) as arrays:
            for key, values in arrays.items():
                name, _, field = key.partition(":")
                found.setdefault(name, {})[field] = values
    return found


def compare(
    name: str, first: Arrays, second: Arrays, expected: Arrays, limit: float
) -> CheckResult:
    numbers = [key for key, values in first.items() if values.dtype.kind == "f"]
    if broken := [key for key in numbers if not np.isfinite(first[key]).all()]:
        return CheckResult(False, name, f"{broken[0]} is not finite: try another build of torch")
    if unequal := [key for key in first if not np.array_equal(first[key], second[key])]:
        return CheckResult(
            False, name, f"two runs differ in {unequal[0]}, so studies will not repeat"
        )
    if first is expected:
        return CheckResult(True, name, "repeats exactly")
    worst = max(difference(first[key], expected[key]) for key in numbers)
    text = f"repeats exactly, and is {worst:.2%} off the processor's fp32"
    if worst > limit:
        return CheckResult(False, name, f"{text}, over {limit:.0%}: try another build of torch")
    return CheckResult(True, name, text)


def difference(found: np.ndarray, expected: np.ndarray) -> float:
    """By medians, since a near tie that falls the other way changes a whole row."""
    used = expected != 0
    if not used.any():
        return float(found.any())
    return float(np.median(abs(found - expected)[used]) / np.median(abs(expected[used])))


if __name__ == "__main__":
    write_json(Path(sys.argv[1]), list(check_device(hardware.NEEDS_GPU in os.environ)))
