"""Bad input ends in one clear line, before any training."""

import fcntl
import re
import shutil
import sys

import pytest
import yaml

from alqa.cli import main
from alqa.core.errors import InputError
from alqa.workflow.config.checks import check_budget
from tests.support import ROOT, experiment
from tests.workflow.project import TINY

BIOASQ = {"source": "mrqa/dev/BioASQ", "skip": 150}


@pytest.mark.parametrize(
    "keys, message",
    [
        ({"strategies": ["margn"]}, "unknown strategy 'margn': did you mean 'margin'?"),
        ({"filters": ["unique_contexts"]}, "did you mean 'unique_context'?"),
        ({"strategies": ["egl"]}, "strategy 'egl' needs gradient_lengths, which qa does not give"),
        ({"strategies": [{"name": "huds", "wieght": 1}]}, "did you mean 'weight'?"),
        ({"strategies": [{"name": "a", "use": "./none.py:pick"}]}, "none.py: cannot read"),
        ({"strategies": [{"name": "all", "use": "full"}]}, "list it by that name alone"),
        (
            {"split": {"source": "none.json", "test": 5}},
            "source 'none.json' is not in the catalogue",
        ),
        ({"scoring": {"candidates": 3}}, "scoring.candidates is below budget.batch"),
        (
            {"split": None, "pool": BIOASQ, "test": BIOASQ, "budget": {"batch": 700}},
            "the budget of 1,404 examples (4 + 2 × 700) is larger than the pool of 1,354",
        ),
    ],
)
def test_a_faulty_study_is_refused_when_it_is_read(tmp_path, keys, message):
    dataset = {"strategies": ["random"], "split": {"source": "demo/qa", "test": 20}} | keys
    (study := tmp_path / "tiny.yaml").write_text(
        yaml.safe_dump(TINY | {"datasets": {"one": dataset}})
    )
    with pytest.raises(SystemExit) as raised:
        main(["run", str(study), "--results-dir", str(tmp_path / "results")])
    assert raised.value.code.startswith(f"alqa: {study}, data set 'one': ")
    assert message in raised.value.code and "\n" not in raised.value.code
    assert not (tmp_path / "results").exists()


BLOBS = TINY | {"task": "classification", "model": "linear_svm", "strategies": ["random"]}
BLOBS |= {"datasets": {"a": {"split": {"source": "blobs", "test": 9}}}}


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["run", "demmo"], "no study 'demmo': did you mean 'demo'?"),
        (["run", "none.yaml"], "none.yaml: No such file"),
        (["run", "--", "--config", "datadir=x"], "unknown key 'datadir': did you mean 'data_dir'?"),
        (["report", "new.yaml"], "no finished round"),
        (["figures"], "holds no study's data files"),
        (["figures", "new.yaml"], "study.json"),
    ],
)
def test_a_faulty_command_is_refused(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "new.yaml").write_text(yaml.safe_dump(BLOBS))
    with pytest.raises(SystemExit, match=re.escape(message)):
        main(arguments)


def last_line(done):
    assert done.returncode == 1 and "Traceback" not in done.stdout, done.stdout
    return done.stdout.splitlines()[-1]


def test_snakemake_itself_refuses_in_one_line(fresh):
    fresh.set("regular", strategies=["margn"])
    assert "did you mean 'margin'?" in last_line(fresh.call(fresh.command()))


def test_faults_that_only_a_job_can_see_come_before_any_training(fresh):
    (fresh.root / "broken.json").write_text('{"data": [')
    (fresh.root / "data/mrqa/dev").mkdir(parents=True)
    (fresh.root / "data/mrqa/dev/DROP.jsonl.gz").write_text("not the official file")
    own = {"source": "questions.json"}
    pretrained = {"pretraining": {"data": {"source": "demo/qa"}}}
    datasets = {
        "corrupt": {"split": {"source": "broken.json", "test": 5}},
        "checksum": {"split": {"source": "mrqa/dev/DROP", "test": 5}},
        "budget": {"split": own | {"test": 20}, "budget": {"batch": 100}} | pretrained,
        "leak": {"pool": own, "test": own | {"first": 5}},
        "model": {"split": own | {"test": 20}, "model": "./no/such/folder"},
    }
    fresh.write_study(TINY | {"strategies": ["random"], "datasets": datasets})
    done = fresh.alqa("run", "tiny.yaml")
    last_line(done)
    closing = "\n".join(done.stdout.splitlines()[-6:])
    for message in (
        "broken.json",
        "DROP.jsonl.gz",
        "larger than the pool",
        "share 5 ids",
        "model './no/such/folder'",
    ):
        assert message in closing
    assert not list(fresh.results.rglob("train.log"))
    assert not list(fresh.results.glob("_pretrained/*/model"))
    assert (fresh.root / "data/mrqa/dev/DROP.jsonl.gz").read_text() == "not the official file"


def test_a_budget_that_outgrows_a_finished_pool_is_refused(project):
    project.set("adapted", budget={"initial": 0, "rounds": 11})
    assert "larger than the pool of 40" in last_line(project.call(project.command("-n")))


@pytest.mark.parametrize(
    "budget, candidates, message",
    [
        ({"batch": 100, "rounds": 2}, 19, "raise them to 20 or more"),
        ({"batch": 100, "rounds": 8}, None, "a batch can end 49 words over its budget"),
    ],
)
def test_a_budget_in_words_needs_room(budget, candidates, message):
    settings = experiment(budget=budget | {"unit": "words"}, scoring={"candidates": candidates})
    with pytest.raises(InputError, match=message):
        check_budget(settings, {"pool": 100, "pool_words": 1_000, "most_words": 50})


def test_a_forgotten_data_dir_loses_nothing(fresh):
    for language in ("en", "de"):
        copy = fresh.root / f"mine/multi_domain/it/dev.{language}"
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / f"alqa/data/demo/translation.{language}", copy)
    dataset = {"strategies": "random", "split": {"source": "multi_domain/it/dev", "test": 5}}
    keys = {"task": "translation", "languages": ["en", "de"], "datasets": {"it": dataset}}
    fresh.write_study(TINY | keys)
    fresh.run("--until", "fetch_source", config=["data_dir=mine"])
    assert "name their data_dir" in last_line(fresh.alqa("run", "tiny.yaml"))
    assert list(fresh.results.glob("_sources/*/examples.arrow"))


def test_values_on_the_command_line_stay_as_typed(fresh):
    options = ["--results-dir", "2026_12", "--", "-n", "--config", "threads=null"]
    assert "output: 2026_12/tiny/" in fresh.alqa("run", "tiny.yaml", *options).stdout


def test_a_second_run_in_the_same_folder_is_refused(project):
    project.set("regular", seeds=[0, 1])
    with (project.results / ".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "another run is working here" in last_line(project.call(project.command()))
    assert not list(project.results.rglob("seed-1"))


def test_results_of_a_newer_format_are_refused(project):
    project.replace("results/tiny/regular/_data/split.json", '"format": 3', '"format": 4')
    assert "written by a newer alqa" in last_line(project.call(project.command("-n")))


@pytest.mark.skipif(bool(shutil.which("sbatch")), reason="this machine has Slurm")
def test_the_slurm_profile_says_what_is_missing(fresh):
    done = fresh.call(fresh.command("--profile", "slurm"))
    assert "--profile slurm needs sbatch and squeue" in last_line(done)


@pytest.mark.parametrize("study", sorted(path.stem for path in ROOT.glob("studies/*/*.yaml")))
def test_shipped_studies_are_valid_with_no_data(tmp_path, monkeypatch, capsys, study):
    monkeypatch.chdir(tmp_path)
    main(["plan", study])
    assert capsys.readouterr().out.startswith(f"{study}: ")


@pytest.mark.slow
def test_the_slurm_profile_plans_all_three_papers_with_no_data(fresh):
    options = ["--profile", "slurm", "-n", "--quiet", "rules"]
    done = fresh.call([sys.executable, "-m", "snakemake", *options])
    assert done.returncode == 0, done.stdout
    counts = dict(re.findall(r"^(\w+) +(\d+)$", done.stdout, re.MULTILINE))
    # Each is data sets × arms × seeds × rounds.
    thesis, huds, sweeps = 7 * 39 * 5 * 4, 5 * 5 * 3 * 10, 3 * 6 * 3 * 1
    assert int(counts["train"]) == thesis + huds + sweeps
    assert (counts["pretrain"], counts["trajectory"]) == ("3", "90")
