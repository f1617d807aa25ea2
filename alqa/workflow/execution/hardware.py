"""What a machine computes with. Planning imports no torch, so another process finds that out."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from alqa.core.errors import InputError
from alqa.workflow.execution import fork_server

PROBE = "alqa.tasks.neural.hardware"
GPU_TOOLS = ("nvidia-smi", "rocm-smi")
NEEDS_GPU = "ALQA_NEEDS_GPU"
"""Set for a job that was submitted with a request for one."""
CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


@cache
def device_info(through: tuple[str, ...] = ()) -> dict[str, Any]:
    """The `gpu` and the `quickest` precision: here, or `through` a command such as `srun`."""
    variables = os.environ | fork_server.variables()
    command = [*through, sys.executable, "-P", "-m", PROBE]
    done = subprocess.run(
        command, env=variables, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    if done.returncode:
        raise InputError(f"could not try the hardware ({last_error_line(done)}): mend that first")
    return json.loads(done.stdout.splitlines()[-1])


def last_error_line(failed: subprocess.CompletedProcess) -> str:
    return (failed.stderr.strip() or f"exit status {failed.returncode}").splitlines()[-1]


def environment(needs_gpu: bool) -> list[str]:
    """What goes in front of a job's command."""
    variables = fork_server.variables() | ({NEEDS_GPU: "1"} if needs_gpu else {})
    return ["env", *(f"{name}={value}" for name, value in variables.items())]


def quickest_precision() -> str:
    return device_info()["quickest"]


@cache
def has_gpu() -> bool:
    """Without a driver's tools there is none, which spares the import of torch."""
    return any(map(shutil.which, GPU_TOOLS)) and bool(device_info()["gpu"])


def has_idle_gpu() -> bool:
    """One that the driver lists, that the user has not hidden, and that torch cannot use."""
    if not shutil.which("nvidia-smi") or os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return False
    listed = subprocess.run(["nvidia-smi", "--list-gpus"], capture_output=True, text=True)
    return listed.stdout.startswith("GPU ") and not has_gpu()


def no_working_gpu() -> str:
    return (
        f"torch {version('torch')} finds no GPU that works: "
        "install a build that suits the card and its driver"
    )


def cores() -> int:
    """What Snakemake's `--cores all` means."""
    from snakemake.utils import available_cpu_count

    return available_cpu_count()


@cache
def memory() -> int:
    """In bytes. Not what is free just now, so that two runs share it out alike."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for path in CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(path).read_text()))
    return min(limits)
