"""After any crash, the same command gives the results of an unbroken run."""

import os
import random
import signal
import subprocess
import time
from itertools import count

import pytest

from tests.workflow.project import TINY

FULL_DISK_ONCE = """
import os, pathlib

write_text = pathlib.Path.write_text

def write_to_a_full_disk(path, *arguments):
    if "margin/none/seed-0/round-2" in str(path) and path.name.endswith("predictions.json"):
        write_text(path, "{")
        path = pathlib.Path("/dev/full")
    return write_text(path, *arguments)

pathlib.Path.write_text = write_to_a_full_disk
"""


def started(project):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(project.command(), cwd=project.root, start_new_session=True, **quiet)


def kill(run):
    os.killpg(run.pid, signal.SIGKILL)
    run.wait()


def finished_rounds(project):
    return {path: path.stat().st_mtime_ns for path in project.results.rglob("train.json")}


def assert_whole(project, finished):
    assert project.outcomes() == finished.outcomes()
    for pattern in ("*.safetensors", "*.npz", ".partial*", "*.resume-*"):
        assert len(list(project.results.rglob(pattern))) == len(
            list(finished.results.rglob(pattern))
        )


def test_a_run_that_is_killed_goes_on_to_the_results_of_an_unbroken_one(finished, fresh):
    run = started(fresh)
    while not any(fresh.results.glob("regular/*/none/seed-0/round-1/train.json")):
        assert run.poll() is None
        time.sleep(0.02)
    kill(run)
    kept = finished_rounds(fresh)
    assert len(kept) < len(finished_rounds(finished))
    fresh.run()
    assert kept.items() <= finished_rounds(fresh).items()
    assert_whole(fresh, finished)


@pytest.mark.slow
def test_twenty_kills_lose_no_finished_round(finished, tmp_path):
    moments, kills, names = random.Random(0), 0, count()
    while kills < 20:
        project, kept = finished.clean_copy(tmp_path / str(next(names))), {}
        while kills < 20:
            run = started(project)
            try:
                assert run.wait(moments.uniform(1, 14)) == 0
                break
            except subprocess.TimeoutExpired:
                kill(run)
                kills += 1
            assert kept.items() <= finished_rounds(project).items()
            kept = finished_rounds(project)
        project.run()
        assert kept.items() <= finished_rounds(project).items()
        assert_whole(project, finished)


@pytest.mark.slow
def test_a_full_disk_fails_one_arm_in_one_line(finished, fresh, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(FULL_DISK_ONCE)
    done = fresh.call(fresh.command(), PYTHONPATH=str(tmp_path))
    assert done.returncode == 1 and "Traceback" not in done.stdout
    assert (
        "alqa: results/tiny/regular/margin/none/seed-0/round-2: No space left on device"
        in done.stdout
    )
    assert fresh.planned() == {
        "regular/margin/none/seed-0/round-2/train",
        "_report/collect",
        "_report/draw",
    }
    fresh.run()
    assert_whole(fresh, finished)


@pytest.mark.slow
def test_a_failing_arm_stops_no_other_and_names_its_log(project):
    (project.root / "mine.py").write_text("def pick(evidence):\n    return 1 / 0\n")
    strategies = [{"name": "mine", "use": "./mine.py:pick"}, "random", "margin", "longest"]
    project.set("regular", strategies=strategies)
    done = project.alqa("run", "tiny.yaml")
    log = "results/tiny/regular/mine/none/seed-0/round-1/select.log"
    assert done.stdout.splitlines()[-1] == f"alqa: ZeroDivisionError: division by zero: see {log}"
    assert "mine.py" in (project.root / log).read_text()
    assert "longest,none,0,2" in (project.figures / "metrics.csv").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("step", ["pretrain", "train"])
def test_long_training_resumes_after_a_time_limit(fresh, tmp_path, step):
    long = {"epochs": 30, "learning_rate": 1e-3}
    keys = {"pretraining": TINY["datasets"]["adapted"]["pretraining"] | {"training": long}}
    keys = keys if step == "pretrain" else {"pretraining": None, "training": long | {"epochs": 12}}
    dataset = TINY["datasets"]["adapted"] | {"strategies": ["full"]} | keys
    fresh.write_study(TINY | {"datasets": {"adapted": dataset}})
    unbroken = fresh.clean_copy(tmp_path / "unbroken")
    fresh.replace(
        "alqa/tasks/neural/training.py", "SAVE_EVERY_SECONDS = 300", "SAVE_EVERY_SECONDS = 0.5"
    )
    run = started(fresh)
    while not (states := list(fresh.results.rglob(f"{step}.resume-*"))):
        assert run.poll() is None
        time.sleep(0.1)
    kill(run)
    fresh.run()
    unbroken.run()
    assert "resuming after step" in states[0].with_suffix(".log").read_text()
    assert_whole(fresh, unbroken)


@pytest.mark.slow
def test_a_job_that_is_killed_behind_its_progress_bar_gets_a_plain_line(project):
    dies = (
        "import os\n\ndef pick(evidence):\n    os.write(2, b'69%')\n    os.kill(os.getpid(), 9)\n"
    )
    (project.root / "mine.py").write_text(dies)
    project.set("regular", strategies=[{"name": "mine", "use": "./mine.py:pick"}])
    done = project.alqa("run", "tiny.yaml")
    assert done.returncode == 1
    assert done.stdout.splitlines()[-1].startswith("alqa: a job was killed, perhaps for lack of")
