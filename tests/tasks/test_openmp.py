import os
import sys

import pytest

from alqa.tasks import openmp

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="GNU OpenMP is Linux's")


@pytest.mark.parametrize(
    "given, percents, spins",
    [
        ({}, [20, 0, 100], "3000"),
        ({}, [40, 60, 0], "0"),
        ({"GOMP_SPINCOUNT": "7"}, [100, 100, 0], "7"),
        ({"OMP_WAIT_POLICY": "active"}, [100, 100, 0], None),
        ({"GOMP_SPINCOUNT": "0"}, [0, 0, 0], "0"),
        ({"GOMP_SPINCOUNT": "0", "SLURM_JOB_ID": "1"}, [0, 0, 100], "3000"),
    ],
)
def test_threads_sleep_if_their_own_cores_are_busy(monkeypatch, given, percents, spins):
    with monkeypatch.context() as patch:
        patch.setattr(os, "environ", environment := dict(given))
        patch.setattr(os, "sched_getaffinity", lambda _: {0, 1})
        patch.setattr(openmp.psutil, "cpu_percent", lambda *_, **__: percents)
        openmp.choose_how_threads_wait()
    assert environment.get("GOMP_SPINCOUNT") == spins
