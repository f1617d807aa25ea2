"""One run at a time in a results folder. Unlike Snakemake's lock, this ends with its process."""

import fcntl
import os
from pathlib import Path
from threading import Thread
from typing import IO

from alqa.core.errors import InputError

NAME = ".lock"
JOBS_ARE_LOCAL = "ALQA_JOBS_ARE_LOCAL"
"""Set for them then. Another machine may not see the lock."""
HELD: list[IO[str]] = []


class BusyError(InputError):
    pass


def lock(results: Path) -> IO[str]:
    """Held until the file is closed, or the process ends."""
    try:
        results.mkdir(parents=True, exist_ok=True)
        HELD.append((results / NAME).open("a"))
        fcntl.flock(HELD[-1], fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise BusyError(
            f"{results}: another run is working here: wait, or use another results_dir"
        ) from None
    except OSError as error:
        raise InputError(f"{results}: {error.strerror}: use another results_dir") from None
    return HELD[-1]


def end_with_the_run(results: Path) -> None:
    """For a job: exit once the lock is free, which a run that is killed cannot see to itself."""

    def wait() -> None:
        with (results / NAME).open() as file:
            fcntl.flock(file, fcntl.LOCK_SH)
        os._exit(1)

    if JOBS_ARE_LOCAL in os.environ:
        Thread(target=wait, daemon=True).start()
