"""What a finished study leaves on disk."""

import json
import re

import pandas as pd
import pytest

from alqa.core import examples
from tests.support import ROOT
from tests.workflow.project import TINY, Project

MINE = """
def pick(evidence, sign=1):
    return [sign * len(text) for text in evidence.texts]
"""
HOSTILE = "=a_b & 100% <script> $x'"


def test_rounds_are_the_files_of_the_contract(finished):
    run = finished.results / "regular/margin/none/seed-0"
    test_ids = examples.read(finished.results / "regular/_data/test.arrow")["id"].to_pylist()
    picked = set(pd.read_csv(finished.results / "regular/_shared/seed-0/initial.csv").id)
    for number in (1, 2):
        picks = pd.read_csv(run / f"round-{number}/selected.csv")
        assert list(picks.columns[:2]) == ["id", "score"]
        assert picks.score.is_monotonic_decreasing
        picked |= set(picks.id)
        assert list(json.loads((run / f"round-{number}/predictions.json").read_text())) == test_ids
    assert len(picked - set(test_ids)) == 4 + 2 * 4
    for step in ("score-plain", "select", "train"):
        assert "done in" in (run / f"round-2/{step}.log").read_text()
        assert (run / f"round-2/{step}.benchmark.tsv").exists()


def test_metrics_hold_round_0_for_every_arm_and_agree_with_the_predictions(finished):
    metrics = pd.read_csv(finished.figures / "metrics.csv")
    assert list(metrics) == [
        "dataset",
        "strategy",
        "filter",
        "seed",
        "round",
        "labelled",
        "metric",
        "value",
    ]
    regular = metrics.query("dataset == 'regular' and metric == 'f1'")
    assert regular.groupby("strategy").labelled.agg(list).to_dict() == {
        "margin": [4, 8, 12],
        "random": [4, 8, 12],
    }
    assert regular.query("round == 0").value.nunique() == 1

    def words(text):
        kept = "".join(each for each in text.lower() if each.isalnum() or each.isspace())
        return [word for word in kept.split() if word not in ("a", "an", "the")]

    predictions = json.loads(
        (finished.results / "regular/margin/none/seed-0/round-2/predictions.json").read_text()
    )
    scores = []
    for example in examples.read(finished.results / "regular/_data/test.arrow").to_pylist():
        predicted, gold = words(predictions[example["id"]]), words(example["answers"][0])
        shared = sum(min(predicted.count(word), gold.count(word)) for word in set(gold))
        scores.append(200 * shared / (len(predicted) + len(gold)))
    assert regular.query("strategy == 'margin'").value.iloc[-1] == pytest.approx(
        sum(scores) / len(scores), abs=1e-5
    )
    assert sum(scores) > 0


def test_only_shared_and_last_checkpoints_stay_and_an_adapter_is_stored_alone(finished):
    weights = {
        str(path.relative_to(finished.results))
        for path in finished.results.glob("[!_]*/**/*.safetensors")
    }
    assert weights == {
        "regular/_shared/seed-0/model/model.safetensors",
        "regular/random/none/seed-0/round-2/model/model.safetensors",
        "regular/margin/none/seed-0/round-2/model/model.safetensors",
        "adapted/huds/none/seed-0/round-1/model/adapter_model.safetensors",
    }
    assert not list(finished.results.glob("**/round-*/evidence*"))


def test_the_report_says_what_produced_it(finished, bert):
    study = json.loads((finished.figures / "study.json").read_text())
    regular = study["datasets"]["regular"]
    assert regular["models"] == {TINY["model"]: bert.name}
    assert regular["settings"]["precision"] == "fp32"
    assert len(regular["sources"]["questions.json"]["checksum"]) == 32
    assert study["versions"]["torch"].startswith("2.13.0") and not study["missing"]
    assert set(pd.read_csv(finished.figures / "costs.csv").step) == {"score", "select", "train"}


def test_figures_are_redrawn_to_the_same_bytes_from_the_data_files_alone(finished, tmp_path):
    project = finished.copy(tmp_path / "copy", "results", "questions.json")
    drawn = {path: path.read_bytes() for path in project.figures.rglob("*.*")}
    for path in drawn:
        if path.suffix in (".png", ".pdf", ".html") or path.parent.name == "tables":
            path.unlink()
    assert project.alqa("figures").returncode == 0
    assert {path: path.read_bytes() for path in project.figures.rglob("*.*")} == drawn


def test_a_report_on_an_unfinished_study_marks_what_is_missing_and_replaces_no_fuller_one(project):
    complete = {path: path.read_bytes() for path in project.figures.rglob("*.*")}
    project.set("regular", seeds=[0, 1])
    project.set("adapted", strategies=[{"name": "huds", "weight": 1}])
    done = project.alqa("report", "tiny.yaml")
    assert done.returncode == 0 and "2 runs unfinished" in done.stdout
    assert {path: path.read_bytes() for path in project.figures.rglob("*.*")} == complete
    assert "results/tiny/_partial/report.html" in done.stdout
    missing = json.loads((project.results / "_partial/study.json").read_text())["missing"]
    assert {(each["strategy"], each["seed"], each["round"]) for each in missing} == {
        ("random", 1, 0),
        ("margin", 1, 0),
        ("huds", 0, 1),  # it did finish, but with another weight
    }
    project.write_study(TINY)
    assert project.planned() == set()


@pytest.fixture(scope="module")
def mixed(tmp_path_factory, bart):
    """Translation and classification, a user's strategy, awkward names, and a missing source."""
    translation = {"task": "translation", "languages": ["en", "de"], "model": str(bart)}
    datasets = {
        "sentences": translation
        | {
            "strategies": [
                "huds",
                {"name": "shortest", "use": "./mine.py:pick", "sign": -1},
                "full",
            ],
            "budget": {"batch": 30, "rounds": 1, "unit": "words"},
            "scoring": {"candidates": 20, "encoder": TINY["model"]},
            "split": {"source": "demo/translation", "test": 10, "pool": 40},
        },
        HOSTILE: {
            "task": "classification",
            "model": "linear_svm",
            "strategies": ["random", "vote_entropy", "full"],
            "budget": {"initial": 2, "batch": 1, "rounds": 3},
            "split": {"source": "blobs", "test": 100},
        },
        "absent": translation
        | {
            "strategies": ["random"],
            "budget": {"batch": 1, "rounds": 1},
            "split": {"source": "multi_domain/it/train", "test": 10},
        },
    }
    project = Project.new(tmp_path_factory.mktemp("mixed"), {"seeds": [0], "datasets": datasets})
    (project.root / "mine.py").write_text(MINE)
    project.output = project.alqa("run", "tiny.yaml", "--", "--config", "threads=1")
    return project


def test_a_source_that_cannot_be_had_blocks_only_its_data_set(mixed):
    assert mixed.output.returncode == 1 and "Traceback" not in mixed.output.stdout
    assert mixed.output.stdout.splitlines()[-1].startswith(
        "alqa: source 'multi_domain/it/train' cannot be downloaded"
    )
    missing = json.loads((mixed.figures / "study.json").read_text())["missing"]
    assert [each["dataset"] for each in missing] == ["absent"]


def test_translation_keeps_its_plane_and_counts_words(mixed):
    folder = mixed.results / "sentences/huds/none/seed-0/round-1"
    scored, picks = pd.read_csv(folder / "scored.csv"), pd.read_csv(folder / "selected.csv")
    assert len(scored) == 20 and set(scored.query("selected").id) == set(picks.id)
    assert picks.score.tolist() == pytest.approx((picks.uncertainty + picks.diversity) / 2)
    sources = (
        examples.read(mixed.results / "sentences/_data/pool.arrow")
        .to_pandas()
        .set_index("id")
        .source
    )
    labels = pd.read_csv(mixed.figures / "labels.csv").query(
        "dataset == 'sentences' and round == 1"
    )
    words = labels.set_index("strategy").words
    assert words["huds"] == len(" ".join(sources[picks.id]).split()) >= 30
    assert words["full"] == len(" ".join(sources).split())

    shortest = pd.read_csv(mixed.results / "sentences/shortest/none/seed-0/round-1/selected.csv")
    assert (
        sources[shortest.id].map(len).tolist()
        == sorted(sources[scored.id].map(len))[: len(shortest)]
    )


def test_a_trajectory_is_one_file_a_seed_and_feeds_the_same_metrics(mixed):
    picks = pd.read_csv(
        mixed.results / "=a_b & 100%25 %3Cscript> $x'/vote_entropy/none/seed-0/selected.csv"
    )
    assert picks["round"].tolist() == [1, 2, 3]
    metrics = pd.read_csv(mixed.figures / "metrics.csv")
    own = metrics[metrics.dataset == f"'{HOSTILE}"]
    assert own.query("metric == 'pool_accuracy'").groupby("strategy").labelled.agg(
        list
    ).to_dict() == {
        "random": [2, 3, 4, 5],
        "vote_entropy": [2, 3, 4, 5],
        "full": [2, 900],
    }
    assert set(metrics.metric) == {"bleu", "chrf", "accuracy", "pool_accuracy"}
    assert "<script>" not in (mixed.figures / "report.html").read_text()


def test_the_docs_draw_every_rule():
    rules = "".join(path.read_text() for path in ROOT.glob("rules/*.smk"))
    (graph,) = re.findall(r"```text(.*?)```", (ROOT / "docs/workflow.md").read_text(), re.DOTALL)
    assert set(re.findall(r"\w+", graph)) == set(re.findall(r"(?:rule|as) (\w+)(?: with)?:", rules))
