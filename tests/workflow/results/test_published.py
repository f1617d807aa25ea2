"""Building on published runs."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import yaml

from alqa.cli import main
from alqa.core import examples
from alqa.workflow.config.files import read_study
from alqa.workflow.config.study import study_of
from alqa.workflow.config.workspace import Workspace
from alqa.workflow.jobs.publish import runs
from alqa.workflow.results.run_identity import identity, is_same
from tests.workflow.project import REPORT, Project

MINE = "def pick(evidence):\n    return -evidence.probs.max(axis=1)\n"
STUDY = {
    "task": "classification",
    "model": "logistic_regression",
    "seeds": [0, 1],
    "strategies": ["random", {"name": "mine", "use": "./mine.py:pick"}],
    "budget": {"initial": 2, "batch": 2, "rounds": 2},
    "datasets": {"one": {"split": {"source": "points.csv", "test": 20}}},
}
SAME = ["metrics.csv", "labels.csv", "comparison.csv", "wins.csv", "points.csv", "boundaries.csv"]


@pytest.fixture(scope="module")
def author(tmp_path_factory):
    project = Project.new(tmp_path_factory.mktemp("author"), STUDY)
    points = np.random.default_rng(0).normal(size=(60, 2)).round(3)
    rows = [f"{x},{z},{'secret' if x + z / 2 > 0 else 'other'}\n" for x, z in points]
    (project.root / "points.csv").write_text("".join(["x,z,label\n", *rows]))
    (project.root / "mine.py").write_text(MINE)
    project.run()
    return project


@pytest.fixture
def clone(author, tmp_path):
    return author.copy(tmp_path / "clone", "results", ".snakemake")


def runs_planned(project, *config):
    jobs = project.planned(config=config)
    return {job.removesuffix("/trajectory") for job in jobs if job.endswith("/trajectory")}


def of(strategy, seeds=(0, 1)):
    return {f"one/{strategy}/none/seed-{seed}" for seed in seeds}


def data_files(folder):
    return {name: (folder / name).read_bytes() for name in SAME}


def test_a_runs_file_holds_its_picks_and_statistics_and_no_text(author):
    (path,) = author.figures.glob("runs/one/mine/none/seed-1-*.npz")
    with np.load(path) as file:
        about, correct = file["about.json"], file["statistics.accuracy"]
    run = author.results / "one/mine/none/seed-1"
    picks = [each for facts in json.loads(about)["rounds"][1:] for each in facts["picks"]]
    assert picks == pd.read_csv(run / "selected.csv").id.tolist()
    gold = examples.read(author.results / "one/_data/test.arrow")["label"].to_pylist()
    assert np.array_equal(correct[..., 0], np.load(run / "rounds.npz")["test"] == gold)
    assert b"secret" not in about


def test_a_clone_recomputes_the_statistics_and_no_run(author, clone):
    for name in ("metrics.csv", "comparison.csv"):
        (clone.figures / name).unlink()
    assert clone.planned(minor=True) == REPORT
    assert "4 of 4 runs are published in figures/tiny" in clone.alqa("report", "tiny.yaml").stdout
    assert data_files(clone.figures) == data_files(author.figures)
    assert set(pd.read_csv(clone.figures / "runs.csv").same_code) == {True}


def test_a_seed_added_in_a_clone_runs_alone_and_gives_the_full_report(clone, tmp_path):
    clone.write_study(STUDY | {"seeds": [0, 1, 2]})
    clean = clone.clean_copy(tmp_path / "clean")
    worked = {job for job in clone.worked(clone.run()) if "trajectory" in job}
    assert worked == {f"one/{name}/none/seed-2/trajectory" for name in ("random", "mine")}
    clean.run("--until", "collect")
    assert data_files(clone.figures) == data_files(clean.figures)
    made = pd.read_csv(clone.figures / "runs.csv").set_index(["strategy", "seed"])
    assert made.origin.tolist() == ["published", "published", "local"] * 2
    assert made.same_code.all()


@pytest.mark.parametrize(
    "file, old, new, expected",
    [
        ("mine.py", "return -", "return ", of("mine")),
        ("mine.py", "):", "):  # reworded", set()),
        ("alqa/strategies/random.py", "picker.fill(", "picker.fill(2 * ", of("random")),
        ("points.csv", "secret", "known", of("mine") | of("random")),
        ("tiny.yaml", "initial: 2", "initial: 3", of("mine") | of("random")),
        ("tiny.yaml", "task:", "precision: bf16\ntask:", of("mine") | of("random")),
        ("tiny.yaml", "- random", "- random\n- margin", of("margin")),
        ("alqa/core/settings/training.py", "    epochs:", "    newer: int = 1\n    epochs:", set()),
    ],
)
def test_a_published_run_is_reused_only_where_it_is_the_same(clone, file, old, new, expected):
    clone.replace(file, old, new)
    assert runs_planned(clone) == expected


def upgrade(project, raised=None):
    """To a commit that changes `random`'s code, and perhaps its results."""
    project.replace("alqa/strategies/random.py", "picker.fill(", "picker.fill(2 * ")
    if raised:
        project.replace("alqa/versions/versions.yaml", f"  {raised}: 1", f"  {raised}: 2")
    assert project.call([sys.executable, "-m", "alqa.versions"]).returncode == 0


def test_an_upgrade_that_computes_the_same_reruns_nothing(author, tmp_path):
    local = author.copy(tmp_path / "local")
    upgrade(local)
    assert local.planned(minor=True) == set()
    shutil.rmtree(local.results)
    assert runs_planned(local) == set()


@pytest.mark.slow
def test_runs_of_an_old_version_are_not_reused_and_still_draw(author, tmp_path):
    local = author.copy(tmp_path / "local")
    upgrade(local, raised="random")
    change = "alqa's strategy random has gone from version 1 to 2"
    assert f"reason: {change}" in local.run("-n") and runs_planned(local) == of("random")
    shutil.rmtree(local.results)
    assert f"{change}, so 2 of the published runs cannot be reused" in local.run("-n")
    assert runs_planned(local) == of("random")
    printed = local.alqa("report", "tiny.yaml").stdout
    assert data_files(local.figures) == data_files(author.figures), printed
    made = pd.read_csv(local.figures / "runs.csv")
    assert set(made[~made.same_code].strategy) == {"random"}
    assert "other code than today" in (local.figures / "report.html").read_text()


@pytest.mark.slow
def test_a_file_that_an_option_names_is_an_input(clone):
    replay = "def pick(evidence, path: str):\n    return int(open(path).read()) * evidence.nll\n"
    (clone.root / "replay.py").write_text(replay)
    (clone.root / "sign.txt").write_text("1")
    own = {"name": "replay", "use": "./replay.py:pick", "path": "./sign.txt"}
    clone.write_study(STUDY | {"seeds": [0], "strategies": [own]})
    clone.run("--until", "publish")
    assert runs_planned(clone) == set()
    (clone.root / "sign.txt").write_text("-1")
    printed = clone.run("-n")
    assert "tiny.yaml: ./sign.txt has changed, so what depends on it is outdated" in printed
    assert "reason: ./sign.txt has changed" in printed and "Forced" not in printed
    shutil.rmtree(clone.results)
    assert runs_planned(clone) == of("replay", [0])


def test_a_local_record_that_is_outdated_reruns_and_fresh_reruns_all(author, clone, tmp_path):
    local = author.copy(tmp_path / "local")
    assert (
        runs_planned(local, "fresh=true")
        == runs_planned(clone, "fresh=true")
        == of("mine") | of("random")
    )
    local.replace("alqa/strategies/random.py", "picker.fill(", "picker.fill(2 * ")
    assert runs_planned(local) == of("random")


@pytest.mark.slow
def test_a_fresh_run_that_is_cut_short_goes_on(author, tmp_path):
    local = author.copy(tmp_path / "local")
    local.run("results/tiny/one/mine/none/seed-0/trajectory.json", config=["fresh=true"])
    assert runs_planned(local, "fresh=true") == of("mine", [1]) | of("random")


def test_a_study_of_ones_own_extends_one_in_another_folder(author, tmp_path):
    own = Project.new(
        tmp_path / "own", {"extends": str(author.root / "tiny.yaml"), "seeds": [1, 2]}
    )
    assert runs_planned(own) == of("mine", [2]) | of("random", [2])
    own.write_study({"extends": str(author.root / "tiny.yaml")})
    assert own.alqa("report", "tiny.yaml").returncode == 0
    assert data_files(own.figures) == data_files(author.figures)
    assert len(list(own.figures.glob("runs/**/*.npz"))) == 4


@pytest.mark.slow
def test_the_runs_of_two_machines_merge_in_git(author, clone):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        subprocess.run(
            ["git", *identity, *arguments], cwd=clone.root, check=True, capture_output=True
        )

    shutil.rmtree(clone.figures)
    git("init", "--initial-branch=start")
    git("commit", "--allow-empty", "--message=start")
    # Both machines have run seed 0 of random.
    for machine, own in {
        "a": of("random") | of("mine", [0]),
        "b": of("mine", [1]) | of("random", [0]),
    }.items():
        git("switch", "--create", machine, "start")
        clone.run(*(f"results/tiny/{run}/publish.json" for run in own))
        shutil.rmtree(clone.results)
        git("add", "figures")
        git("commit", f"--message={machine}")
    git("merge", "a")
    assert clone.alqa("report", "tiny.yaml").returncode == 0
    assert (clone.figures / "comparison.csv").read_text() == (
        author.figures / "comparison.csv"
    ).read_text()
    assert len(list(clone.figures.glob("runs/**/*.npz"))) == 4


def test_a_study_from_before_runs_were_published_says_that_it_must_rerun(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.yaml").write_text(
        yaml.safe_dump({"extends": "confirm-relations", "seeds": [0]})
    )
    main(["plan", "mine.yaml"])
    assert "confirm-relations was published without its runs" in capsys.readouterr().err


def test_a_damaged_file_of_a_run_is_named(clone):
    path = min(clone.figures.glob("runs/**/*.npz"))
    path.write_bytes(path.read_bytes()[:100])
    assert clone.alqa("plan", "tiny.yaml").stdout.endswith(
        ".npz: damaged: copy it again, or delete it\n"
    )


@pytest.mark.parametrize("domain, is_reused", [("DROP", True), ("RelationExtraction", False)])
def test_a_source_that_is_absent_goes_by_its_name(tmp_path, domain, is_reused):
    def run_on(source, data_dir):
        keys = {"task": "qa", "model": "m", "strategies": ["random"]}
        datasets = {"a": {"split": {"source": f"mrqa/early/{source}", "test": 1}}}
        study = study_of(STUDY | keys | {"datasets": datasets}, tmp_path / "a.yaml")
        return next(runs(Workspace(study, data_dir, tmp_path, tmp_path)))

    (tmp_path / "mrqa/early").mkdir(parents=True)
    (tmp_path / "mrqa/early/DROP.jsonl.gz").touch()
    stored = identity(run_on("DROP", tmp_path))
    assert is_same(run_on(domain, tmp_path / "empty"), stored) == is_reused


def test_the_paths_of_an_extended_study_start_at_its_own_folder(tmp_path):
    for name in ("mine.py", "corpus.en", "corpus.de", "blobs.py"):
        (tmp_path / name).touch()
    datasets = {"a": {"pool": {"source": "corpus"}, "test": {"source": "blobs"}}}
    base = {
        "strategies": ["mine.py:pick"],
        "budget": {"batch": 1, "rounds": 9},
        "datasets": datasets,
    }
    (tmp_path / "blobs.yaml").write_text(yaml.safe_dump(base))
    (own := tmp_path / "own/a.yaml").parent.mkdir()
    own.write_text("extends: ../blobs.yaml\nbudget: {batch: [1, 2]}")
    assert read_study(own)[0] == {
        "strategies": [{"name": "mine.py:pick", "use": "../mine.py:pick"}],
        "budget": {"batch": [1, 2]},
        "datasets": {"a": {"pool": {"source": "../corpus"}, "test": {"source": "blobs"}}},
    }
