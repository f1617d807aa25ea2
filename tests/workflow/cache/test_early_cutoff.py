"""Finished work is neither lost nor done again, and a run's jobs end with it."""

import operator
import os
import re
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from alqa.core.files import write_json
from alqa.tasks.neural.hub import fetch_model
from alqa.workflow.config.loading import open_study
from alqa.workflow.jobs.sources import FetchModel
from tests.support import TINY_BERT
from tests.tasks.text_classification.support import sentence_encoder
from tests.workflow.project import REPORT, Project

BLOBS = {
    "task": "classification",
    "model": "linear_svm",
    "seeds": [0],
    "strategies": ["margin"],
    "budget": {"initial": 2, "batch": 1, "rounds": 2},
    "datasets": {"one": {"split": {"source": "points.csv", "test": 10}}},
}
WAITS = """
import os, pathlib, time

def pick(evidence):
    pathlib.Path("pid").write_text(f"{os.getpid()}\\n")
    while not pathlib.Path("go").exists():
        time.sleep(0.05)
    return evidence.probs[:, 0]
"""
COUNTS_ITS_CALLS = """
import sys, numpy

def pick(evidence):
    numpy.calls = getattr(numpy, "calls", 0) + 1
    print("call", numpy.calls, "server.py" in " ".join(sys.orig_argv))
    print("drew", numpy.random.rand())
    return evidence.probs[:, 0]
"""
SHOWS_A_CONSTANT = """
import sys
was_imported = "alqa.workflow.execution.locking" in sys.modules
from alqa.workflow.execution.locking import NAME
print(was_imported, NAME)
"""
EDITS_BETWEEN_TWO_JOBS = """
import pathlib, subprocess
from alqa.workflow.execution import fork_server

fork_server.start(with_models=False)
subprocess.run([*fork_server.python(imports_torch=False), "job.py"])
path = pathlib.Path("alqa/workflow/execution/locking.py")
path.write_text(path.read_text().replace('".lock"', '".edited"'))
subprocess.run([*fork_server.python(imports_torch=False), "job.py"])
"""


def with_points(root, study=BLOBS):
    project = Project.new(root, study)
    rows = [f"{x},{x * 7 % 5},{int(x > 20)}\n" for x in range(40)]
    (root / "points.csv").write_text("".join(["x,z,label\n", *rows]))
    return project


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    project = with_points(tmp_path_factory.mktemp("small"))
    project.run()
    return project


@pytest.fixture
def copy(small, tmp_path):
    return small.copy(tmp_path / "copy")


def test_a_refused_typo_that_is_undone_reruns_nothing(copy):
    copy.replace("tiny.yaml", "test: 10", "test: 1000")
    assert "'test: 1000' leaves too little" in copy.call(copy.command()).stdout
    copy.replace("tiny.yaml", "test: 1000", "test: 10")
    assert copy.planned(minor=True) == set()


@pytest.mark.slow
def test_what_follows_an_unchanged_output_stays_unless_it_is_forced(small, copy):
    copy.replace("points.csv", ",", ";")
    assert copy.worked(copy.run()) == {"_sources/points-csv/fetch_source"} | REPORT
    assert copy.outcomes() == small.outcomes() and not (copy.results / "_kept").exists()
    forced = copy.run("--forcerun", "split", "--until", "trajectory")
    assert copy.worked(forced) == {"one/_data/split", "one/margin/none/seed-0/trajectory"}


@pytest.mark.slow
def test_the_same_picks_spare_trainings_whose_checkpoints_are_gone(finished, project):
    project.replace("alqa/strategies/random.py", "picker.fill(", "picker.fill(2 * ")
    selects = {f"regular/random/none/seed-0/round-{number}/select" for number in (1, 2)}
    worked = project.worked(project.run())
    # Whether round 2 picks the same is not known while round 1's checkpoint can still be made.
    assert worked == selects | {"regular/random/none/seed-0/round-1/train"} | REPORT
    project.replace("questions.json", '"data"', ' "data"')
    assert project.worked(project.run()) == {"_sources/questions-json/fetch_source"} | REPORT
    project.set("regular", budget={"rounds": 3})
    project.run()
    rounds = {path: file for path, file in finished.outcomes().items() if "predictions" in path}
    assert rounds.items() <= project.outcomes().items()


def test_two_studies_of_one_name_are_kept_apart_and_a_moved_one_goes_on(copy):
    (copy.root / "other").mkdir()
    (copy.root / "other/tiny.yaml").write_text((copy.root / "tiny.yaml").read_text())
    done = copy.alqa("run", "other/tiny.yaml")
    assert done.returncode == 1 and done.stdout.count("\n") == 1
    assert "other/tiny.yaml: results/tiny holds the results of tiny.yaml" in done.stdout
    elsewhere = copy.alqa("plan", "other/tiny.yaml", "--results-dir", "new")
    assert "figures/tiny holds the results of tiny.yaml" in elsewhere.stdout
    (copy.root / "tiny.yaml").unlink()
    assert "Nothing to be done" in copy.alqa("run", "other/tiny.yaml", "--", "-n").stdout


def waiting_run(root):
    """A run whose one strategy has started, and waits for a file. With that job's process."""
    project = with_points(root, BLOBS | {"strategies": [{"name": "a", "use": "./mine.py:pick"}]})
    (root / "mine.py").write_text(WAITS)
    command = [sys.executable, "-m", "alqa", "run", "tiny.yaml"]
    run = subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while not ((root / "pid").exists() and (text := (root / "pid").read_text()).endswith("\n")):
        assert run.poll() is None
        time.sleep(0.05)
    return project, run, psutil.Process(int(text))


@pytest.mark.slow
def test_a_run_uses_the_study_as_it_was_at_its_start(tmp_path):
    project, run, _ = waiting_run(tmp_path)
    project.replace("tiny.yaml", "rounds: 2", "rounds: many")
    (tmp_path / "go").touch()
    assert run.wait() == 0
    assert "one,a,none,0,2,4,accuracy" in (project.figures / "metrics.csv").read_text()
    project.replace("tiny.yaml", "rounds: many", "rounds: 2")
    assert project.planned(minor=True) == set()


@pytest.mark.slow
def test_data_that_is_edited_in_mid_run_gives_no_report(tmp_path):
    project, run, _ = waiting_run(tmp_path)
    project.replace("points.csv", "39,", "41,")
    (tmp_path / "go").touch()
    assert run.wait() == 1 and not (project.figures / "metrics.csv").exists()
    assert "edited during the run" in next(project.results.glob("_failures/*")).read_text()


@pytest.mark.parametrize("victim", ["alqa", "snakemake"])
def test_jobs_end_with_a_run_that_is_killed(tmp_path, victim):
    _, run, job = waiting_run(tmp_path)
    family = psutil.Process(run.pid).children(recursive=True)
    try:
        snakemake = next(each for each in family if "--snakefile" in each.cmdline())
        os.kill(run.pid if victim == "alqa" else snakemake.pid, signal.SIGKILL)
        run.wait()
        for _ in range(300):
            if not (alive := [each for each in family if is_alive(each)]):
                break
            time.sleep(0.1)
        assert job in family and not alive
    finally:
        (tmp_path / "go").touch()


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="only there do jobs start warm")
@pytest.mark.slow
def test_warm_jobs_share_no_state_and_give_what_cold_ones_do(tmp_path):
    strategies = [{"name": "a", "use": "./mine.py:pick"}]
    project = with_points(tmp_path / "warm", BLOBS | {"seeds": [0, 1], "strategies": strategies})
    (project.root / "mine.py").write_text(COUNTS_ITS_CALLS)
    cold = project.clean_copy(tmp_path / "cold")
    project.run("--until", "trajectory")
    cold.run("--until", "trajectory", ALQA_COLD_START="1")
    assert project.outcomes() == cold.outcomes()
    logs = "".join(path.read_text() for path in project.results.rglob("trajectory.log"))
    assert len(set(re.findall("drew (.*)", logs))) == 4
    for each, is_warm in [(project, True), (cold, False)]:
        log = (each.results / "one/a/none/seed-1/trajectory.log").read_text()
        assert re.findall(r"call (\d) (\w+)", log) == [("1", str(is_warm)), ("2", str(is_warm))]


@pytest.mark.skipif(sys.platform != "linux", reason="only there do jobs start warm")
def test_a_warm_job_runs_the_code_that_is_on_disk(fresh):
    (fresh.root / "job.py").write_text(SHOWS_A_CONSTANT)
    done = fresh.call([sys.executable, "-c", EDITS_BETWEEN_TWO_JOBS], OMP_NUM_THREADS="1")
    assert done.stdout.splitlines() == ["True .lock", "False .edited"]


def test_a_model_that_is_fetched_again_counts_by_its_weights(finished, tmp_path):
    workspace = open_study(finished.root / "tiny.yaml", *(tmp_path / name for name in "abc"))
    job = FetchModel.of(workspace, TINY_BERT)
    shutil.copytree(next(finished.results.glob("_models/*")), job.folder)
    assert job.outcome(*job.causes()) == job.stored()["outcome"]
    (job.model / "model.safetensors").write_bytes(b"a later revision")
    assert job.outcome(*job.causes()) != job.stored()["outcome"]


def test_a_sentence_encoders_pooling_counts_as_part_of_it(bert, tmp_path):
    folder = sentence_encoder(bert, tmp_path / "encoder", {"pooling_mode": "cls"})
    study = BLOBS | {"task": "text_classification", "model": "encoder"}
    study["datasets"] = {"mine": {"split": {"source": "texts.csv", "test": 1}}}
    (tmp_path / "texts.csv").write_text("text,label\na,b\nc,d\n")
    write_json(tmp_path / "study.yaml", study)

    def checksums_and_outcome():
        workspace = open_study(tmp_path / "study.yaml", *(tmp_path / name for name in "abc"))
        job = FetchModel.of(
            workspace, *(name for name in workspace.models.values() if "encoder" in name)
        )
        fetch_model(folder, job.model)
        return job.checksums, job.outcome("", {})

    before = checksums_and_outcome()
    write_json(folder / "1_Pooling/config.json", {"pooling_mode": "max"})
    assert all(map(operator.ne, before, checksums_and_outcome()))
