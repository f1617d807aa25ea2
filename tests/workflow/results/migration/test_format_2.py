"""What the release of format 2 stored still opens, whole. record.py made the archive."""

import json
import os
import re
import shutil

import pandas as pd
import pytest

from alqa.core import examples
from alqa.workflow.execution.locking import lock
from tests.workflow.project import REPORT
from tests.workflow.results.migration.archives import (
    checkout_with,
    follow_the_moved_module,
    runs_again,
)

DATA_FILES = ["metrics", "labels", "examples", "plane", "points", "boundaries"]
MINE = "top/mine/none/seed-0/round-1"


@pytest.fixture
def released(tmp_path):
    return checkout_with(2, tmp_path / "released")


def tables(project):
    return {name: (project.figures / f"{name}.csv").read_bytes() for name in DATA_FILES}


def rounds(*arms):
    return {f"{arm}/none/seed-0/round-{number}" for arm in arms for number in (1, 2)}


def test_a_report_gives_the_same_metrics_and_a_run_keeps_every_round(released):
    before = tables(released)
    outcomes = {path: file for path, file in released.outcomes().items() if "results/" in path}
    shutil.rmtree(released.figures)
    done = released.alqa("report", "tiny.yaml")
    assert done.returncode == 0 and "finished jobs of an earlier alqa" in done.stdout, done.stdout
    assert tables(released) == before
    assert outcomes.items() <= released.outcomes().items()
    planned = released.planned(minor=True)
    assert {job for job in planned if not job.endswith("/publish")} == REPORT

    # The labels that the release took in passing are now files.
    for folder, picks in {
        "days/tuned/_shared/seed-0": ["initial"],
        "days/tuned/badge/none/seed-0/round-2": ["selected"],
        "days/frozen/badge/none/seed-0": ["initial", "selected"],
    }.items():
        folder = released.results / folder
        ids = pd.concat(pd.read_csv(folder / f"{name}.csv") for name in picks).id
        pool = examples.read(released.results / "days/_data/pool.arrow").to_pandas()
        gold = pool.set_index("id").label[ids]
        written = pd.read_json(folder / "labels.jsonl", lines=True)
        assert [(line.id, line.label["label"]) for line in written.itertuples()] == [*gold.items()]


def test_published_runs_are_reused_unless_an_option_names_a_file(released):
    """The release did not record that file's checksum."""
    shutil.rmtree(released.root / "results")
    assert runs_again(released) == {"top/_shared/seed-any", MINE}


@pytest.mark.slow
def test_its_figures_are_drawn_again(released):
    assert released.alqa("figures", "tiny").returncode == 0
    assert "gradient_herding" in (released.figures / "report.html").read_text("utf-8")


def test_what_has_changed_runs_again_and_nothing_else(released):
    released.set("regular", training={"epochs": 3})
    released.set("adapted", scoring={"members": 3})
    released.set("sentences", scoring={"encoder": "reader", "plane": False})
    released.set("blobs", seeds=[0, 1, 2])
    released.replace("orders.csv", "Could I order", "May I order")
    os.utime(released.root / "sign.txt")
    assert runs_again(released) == {
        "regular/_shared/seed-0",
        "regular/full/none/seed-0/round-1",
        *rounds("regular/recommended", "regular/unsure"),
        "adapted/bald/unique_context/seed-0/round-1",
        "sentences/huds/none/seed-0/round-1",
        *(f"blobs/{arm}/none/seed-2" for arm in ("vote_entropy", "unsure", "full")),
        "orders/_shared/seed-any",
        "orders/margin/none/seed-0/round-1",
        MINE,
    }


def test_what_came_later_reruns_with_its_reason_and_can_be_undone(released):
    study = released.study()
    released.set("regular", metric="exact_match")
    released.set("orders", oracle={"noise": 0.5})
    frozen = {"name": "frozen", "classifier": "sklearn.naive_bayes.GaussianNB"}
    released.set("days", learners=[frozen, {"name": "tuned", "use": "fine_tuned"}])
    released.replace("alqa/versions/versions.yaml", "  bald: 1", "  bald: 2")
    printed = released.run("-n")
    for reason in ("oracle", "the learner has changed", "bald has gone from version 1 to 2"):
        assert reason in printed
    assert runs_again(released) == {
        "orders/margin/none/seed-0/round-1",
        "days/frozen/badge/none/seed-0",
        "adapted/bald/unique_context/seed-0/round-1",
    }
    released.write_study(study)
    released.replace("alqa/versions/versions.yaml", "  bald: 2", "  bald: 1")
    assert not runs_again(released)


def test_a_users_strategy_keeps_its_evidence_only_while_its_code_is_the_same(released):
    """Its file also reads what only dropout gives, which the release never ran for it."""
    dropout = "regular/unsure/none/seed-0/round-2/score-dropout"
    released.replace("helper.py", "values.max()", "values.sum()")
    planned = released.planned()
    assert {dropout, f"{MINE}/train", "blobs/unsure/none/seed-0/trajectory"} <= planned
    assert not any("recommended" in job for job in planned)
    released.replace("helper.py", "values.sum()", "values.max()")
    assert released.planned() == REPORT
    released.replace("alqa/versions/versions.yaml", "  entropy: 1", "  entropy: 2")
    assert dropout in released.planned()


@pytest.mark.slow
def test_one_more_round_goes_on_from_its_checkpoints(released):
    for dataset in ("adapted", "top", "orders"):
        released.set(dataset, budget={"rounds": 2})
    before = pd.read_csv(released.figures / "metrics.csv")
    trained = {job for job in released.worked(released.run()) if job.endswith("/train")}
    arms = "adapted/bald/unique_context", "top/mine/none", "orders/margin/none"
    assert trained == {f"{arm}/seed-0/round-2/train" for arm in arms}
    after = pd.read_csv(released.figures / "metrics.csv")
    assert len(before.merge(after)) == len(before) < len(after)


def test_an_unfinished_run_goes_on_where_it_stopped(released):
    done = released.alqa("run", "cut.yaml", "--", "--dry-run")
    rules = re.findall(r"rule (\w+):\n", done.stdout)
    assert rules == ["train_last", "publish", "collect", "draw", "all"]


def test_results_of_format_1_that_it_took_over_hold_too(released):
    shutil.rmtree(released.root / "results")
    shutil.rmtree(released.root / "figures")
    shutil.copytree(released.root / "taken-over", released.root, dirs_exist_ok=True)
    follow_the_moved_module(released)
    assert released.planned() == REPORT


def test_a_migration_that_was_cut_short_goes_on(released):
    adoption = "alqa/workflow/results/migration/adoption.py"
    line = "            count += "
    released.replace(adoption, line, f"            assert job.NAME != 'select'\n{line}")
    assert "AssertionError" in released.alqa("report", "tiny.yaml").stdout
    released.replace(adoption, "assert job.NAME != 'select'", "pass")
    assert released.planned() == REPORT


def test_nothing_is_rewritten_while_the_release_is_running_there(released):
    with lock(released.results):
        assert "another run is working here" in released.alqa("report", "tiny.yaml").stdout
    records = released.results.glob("*/_data/split.json")
    assert {json.loads(path.read_bytes())["format"] for path in records} == {2}
