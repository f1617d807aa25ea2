"""`alqa doctor` finds each fault that it looks for."""

import fcntl
import shutil
from types import SimpleNamespace

import numpy as np
import pytest

from alqa.cli import main
from alqa.core.yaml_files import read_yaml
from alqa.tasks.catalogue import TASKS
from alqa.workflow.doctor import device, installation
from alqa.workflow.execution import hardware
from alqa.workflow.execution.locking import lock
from tests.support import ROOT
from tests.workflow.cache.test_early_cutoff import with_points


def test_the_trial_has_every_task():
    datasets = read_yaml(ROOT / "alqa/workflow/doctor/trial.yaml")["datasets"]
    assert {each["task"] for each in datasets.values()} == set(TASKS)


def test_a_version_out_of_range_is_named_with_its_fix():
    wanted = ["numpy<1", "no-such-package", "pytest>=1", "other; extra == 'dev'"]
    assert list(map(str, installation.versions(wanted))) == [
        f"FAULT versions: numpy is {np.__version__}: pip install 'numpy<1'",
        "FAULT versions: no-such-package is missing: pip install 'no-such-package'",
    ]


def test_folders_on_one_disk_share_its_room(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10e9))
    (enough,) = installation.disk({tmp_path / "a": 6e9})
    (short,) = installation.disk({tmp_path / "a": 6e9, tmp_path / "b/c": 6e9})
    assert enough.ok and not short.ok and "12.0 GB needed" in short.text


def test_a_file_system_that_grants_every_lock_is_a_fault(tmp_path, monkeypatch):
    assert installation.locks(tmp_path / "results").ok
    monkeypatch.setattr(fcntl, "flock", lambda *_: None)
    assert "a lock holds nothing" in installation.locks(tmp_path / "results").text
    assert not list(tmp_path.iterdir())


def test_a_run_under_way_is_a_fault_and_sets_the_exit_status(tmp_path, monkeypatch, capsys):
    project = with_points(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("alqa.cli.studies.check_device", list)
    monkeypatch.setattr(installation, "versions", lambda requirements: [])
    with pytest.raises(SystemExit, match="0"):
        main(["doctor", "tiny.yaml"])
    with lock(project.results), pytest.raises(SystemExit, match="1"):
        main(["doctor", "tiny.yaml"])
    assert "FAULT locks: results/tiny: another run is working here" in capsys.readouterr().out


@pytest.mark.parametrize(
    "first, second, verdict",
    [
        ([1.005, 2.01], [1.005, 2.01], "ok    a: repeats exactly, and is 0.50% off"),
        ([1.1, 2.2], [1.1, 2.2], "FAULT a: repeats exactly, and is 10.00% off"),
        ([1, 2.0], [1, 2.0000001], "FAULT a: two runs differ in probs"),
        ([1, np.nan], [1, np.nan], "FAULT a: probs is not finite"),
    ],
)
def test_a_device_must_repeat_itself_and_agree_with_the_processor(first, second, verdict):
    runs = ({"probs": np.array(each)} for each in (first, second, [1.0, 2.0]))
    assert str(device.compare("a", *runs, limit=0.01)).startswith(verdict)


def test_a_gpu_that_was_asked_for_must_work(monkeypatch):
    monkeypatch.setattr(hardware, "device_info", lambda: {"gpu": None, "quickest": "int8"})
    (result,) = device.check_device(needs_gpu=True)
    assert not result.ok and "finds no GPU that works" in result.text


@pytest.mark.slow
def test_every_task_passes_on_this_machine_with_no_network(fresh):
    done = fresh.alqa("doctor", HF_HUB_OFFLINE="1")
    assert done.returncode == 0, done.stdout
    assert all(f"ok    {task} in fp32: repeats exactly" in done.stdout for task in TASKS)
    assert not (fresh.root / "results").exists()
