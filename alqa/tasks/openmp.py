"""How OpenMP's idle threads wait, which it reads once, as torch is imported.

They work soonest if they spin. Beside another busy program, though, a spinning thread keeps a
working one from its core, and two are slower than one. No result depends on the choice.
"""

import os
import sys
import time

import psutil

SPINS, SPIN_BRIEFLY, SLEEP = "GOMP_SPINCOUNT", "3000", "0"
SECONDS_WATCHED = 0.05
BUSY_PERCENT = 50
"""Other programs count as busy if they use more than this much of one core."""


def choose_how_threads_wait() -> None:
    """A user's choice stays, and so does that of the command which started this process."""
    is_from_login_node = "SLURM_JOB_ID" in os.environ and os.environ.get(SPINS) == SLEEP
    is_chosen = "OMP_WAIT_POLICY" in os.environ or (SPINS in os.environ and not is_from_login_node)
    if sys.platform == "linux" and not is_chosen:
        os.environ[SPINS] = SLEEP if others_are_busy() else SPIN_BRIEFLY


def others_are_busy() -> bool:
    """On the cores that this process may use. Its own threads, such as NumPy's, do not count."""
    before = time.process_time()
    percents = dict(enumerate(psutil.cpu_percent(SECONDS_WATCHED, percpu=True)))
    own = 100 * (time.process_time() - before) / SECONDS_WATCHED
    return sum(percents.get(core, 0) for core in os.sched_getaffinity(0)) - own > BUSY_PERCENT
