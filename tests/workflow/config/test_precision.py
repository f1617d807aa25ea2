"""`precision: auto` follows a study's runs, so that a study never mixes precisions."""

import json
import shutil

import pytest

from alqa.tasks.neural import hardware
from alqa.workflow.config.loading import open_study
from alqa.workflow.config.workspace import Workspace
from alqa.workflow.execution import messages, runner
from alqa.workflow.jobs import report
from alqa.workflow.results.published import reused
from tests.workflow.cache.test_early_cutoff import BLOBS, with_points
from tests.workflow.project import TINY

AUTO = TINY | {"precision": "auto"}


def opened(project, quickest="int8", fresh=False):
    folders = (project.root / name for name in ("data", "results", "figures"))
    return open_study(project.root / "tiny.yaml", *folders, fresh, lambda: quickest)


def test_a_new_study_takes_the_quickest_and_its_jobs_are_told(fresh):
    fresh.write_study(AUTO)
    workspace = opened(fresh)
    workspace.snapshot.write(workspace.results)
    folders = workspace.data_dir, workspace.results_dir, workspace.figures_dir
    in_job = Workspace.of_run(workspace.study.path, *folders)
    assert {each.precision for each in in_job.study.experiments.values()} == {"int8"}
    assert opened(fresh, "bf16").study.precision == "bf16"  # as no model has run yet


def test_stored_runs_decide_and_none_runs_again(project):
    project.write_study(AUTO)
    shutil.rmtree(project.figures / "runs")
    (project.figures / "study.json").unlink()
    workspace = opened(project)
    assert workspace.study.precision == "fp32"
    assert not [job for job in report.outdated(workspace) if job.runs_model]
    assert opened(project, fresh=True).study.precision == "int8"


@pytest.mark.parametrize("has_report", [True, False])
def test_published_runs_decide_and_are_reused(finished, tmp_path, has_report):
    project = finished.copy(tmp_path / "clone", "results")
    project.write_study(AUTO)
    if not has_report:
        (project.figures / "study.json").unlink()
    workspace = opened(project)
    assert workspace.study.precision == "fp32" and len(reused(workspace)) == 3


def test_a_study_with_no_neural_model_asks_no_hardware(tmp_path):
    assert opened(with_points(tmp_path, BLOBS | {"precision": "auto"})).study.precision == "fp32"


@pytest.mark.parametrize(
    "written, has_bf16, advice",
    [
        ("bf16", False, "set precision to auto"),
        ("auto", False, "auto follows earlier runs, unless you use --fresh"),
        ("bf16", True, None),
    ],
)
def test_emulated_bf16_gets_a_warning(fresh, monkeypatch, written, has_bf16, advice):
    monkeypatch.setattr(hardware, "has_bf16", lambda: has_bf16)
    fresh.write_study(TINY | {"precision": written})
    workspace = opened(fresh, "bf16")
    runner.check_hardware(next(job for job in report.jobs(workspace) if job.runs_model))
    what = f"{workspace.study.path}: this machine only emulates bf16, which is slower than fp32"
    assert messages.read(workspace, messages.WARNINGS) == ([f"{what}: {advice}"] if advice else [])


@pytest.mark.slow
def test_a_run_records_what_auto_stood_for(fresh):
    fresh.write_study(AUTO | {"datasets": {"regular": TINY["datasets"]["regular"]}})
    done, quickest = fresh.alqa("run", "tiny.yaml"), hardware.quickest()
    assert done.returncode == 0 and f"precision: auto is {quickest}" in done.stdout
    about = json.loads((fresh.figures / "study.json").read_text())["datasets"]["regular"]
    assert about["settings"]["precision"] == quickest and "Report: " in done.stdout
    assert fresh.planned(minor=True) == set()
