"""Starting Snakemake on the workflow, wherever that is installed."""

import json
import os
import signal
import subprocess
import sys
from itertools import pairwise, takewhile
from pathlib import Path
from threading import Thread
from typing import Any

from alqa.core.files import HOME

CLOSED_BY_CALLER = "ALQA_CLOSED_BY_CALLER"
"""Set where the caller prints the outcome itself, so that it follows Snakemake's last line."""
CALLER = "ALQA_CALLER"


def end_with_the_caller(has_submitted: bool) -> None:
    """For Snakemake: stop once `alqa run` is gone. Interrupted, it cancels what it submitted."""

    def wait(pipe: int) -> None:
        os.read(pipe, 1)
        os.kill(os.getpid(), signal.SIGINT if has_submitted else signal.SIGKILL)

    if pipe := os.environ.pop(CALLER, None):
        Thread(target=wait, args=[int(pipe)], daemon=True).start()


def has_caller() -> bool:
    return CALLER in os.environ


def take_config(arguments: list[str]) -> tuple[dict[str, Any], list[str]]:
    """Part `--config key=value …` from the rest, as Snakemake keeps only one such list."""
    before = list(takewhile(lambda each: each not in ("--config", "-C"), arguments))
    after = arguments[len(before) + 1 :]
    pairs = list(takewhile(lambda each: "=" in each and not each.startswith("-"), after))
    return dict(pair.split("=", 1) for pair in pairs), before + after[len(pairs) :]


def with_shipped_profile(options: list[str]) -> list[str]:
    """`--profile slurm` means ./slurm where there is one, and alqa's own elsewhere."""
    if Path("slurm").is_dir():
        return options
    return [
        option.replace("slurm", str(HOME / "slurm"))
        if option == "--profile=slurm" or (before, option) == ("--profile", "slurm")
        else option
        for before, option in pairwise(["", *options])
    ]


def quoted(value: Any) -> str:
    """Snakemake takes 2026_12 and 007 for numbers, and strips quotes unless a space guards them."""
    return f" {json.dumps(value, ensure_ascii=False)} "


def launch(
    config: dict[str, Any],
    options: list[str],
    closed_by_caller: bool = False,
    snakefile: Path = HOME / "Snakefile",
) -> int:
    is_quiet = not options and not config.get("verbose")
    command = [
        sys.executable,
        "-m",
        "alqa.workflow.execution.terminal" if is_quiet else "snakemake",
    ]
    command += with_shipped_profile(options)
    command += ["--snakefile", str(snakefile)]
    if config:
        command.append("--config")
    command += [f"{key}={quoted(value)}" for key, value in config.items()]
    environment = os.environ | ({CLOSED_BY_CALLER: "1"} if closed_by_caller else {})
    reading, _ = os.pipe()  # The other end closes when this process ends, however it does.
    environment[CALLER] = str(reading)
    with subprocess.Popen(command, env=environment, pass_fds=[reading]) as snakemake:
        # Snakemake gets the terminal's Ctrl-C itself, and needs time to stop its jobs.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *_: snakemake.terminate())
    return snakemake.returncode
