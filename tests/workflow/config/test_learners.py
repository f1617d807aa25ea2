"""Learners as an axis of a study."""

import re

import pandas as pd
import pytest

from alqa.core.errors import InputError
from alqa.workflow.config.study import Setup, study_of
from tests.support import ROOT
from tests.workflow.project import REPORT, TINY, Project

MODELS = {"svm": "linear_svm", "100% <lr>": "logistic_regression"}
DIGITS = {
    "task": "classification",
    "seeds": [0, 1, 2],
    "strategies": ["random"],
    "budget": {"initial": 10, "batch": [5, 10, 20]},
    "split": {"source": "digits/all", "test": 200, "pool": 100},
}


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    learners = [{"name": name, "model": model} for name, model in MODELS.items()]
    datasets = {"both": {"learners": learners}, "alone": {"model": "linear_svm", "seeds": [0]}}
    project = Project.new(tmp_path_factory.mktemp("learners"), DIGITS | {"datasets": datasets})
    project.output = project.run()
    return project


def test_a_learner_gives_what_its_keys_give_without_one(compared):
    metrics = pd.read_csv(compared.figures / "metrics.csv", keep_default_na=False)
    assert list(metrics)[:3] == ["dataset", "learner", "strategy"]
    first = metrics.query("seed == 0 and metric == 'accuracy'").groupby("learner")
    assert first.labelled.agg(list).tolist() == [[10, 15, 25, 45]] * 3
    values = first.value.agg(list)
    assert values[""] == values["svm"] != values["100% <lr>"]
    assert (compared.results / "both/svm/random/none/seed-0/selected.csv").exists()


def test_learners_are_tested_against_each_other_in_pairs(compared):
    areas = pd.read_csv(compared.figures / "comparison.csv").query("metric == 'accuracy'")
    areas = areas.set_index("learner").aubc
    (pair,) = (
        pd.read_csv(compared.figures / "learners.csv").query("metric == 'accuracy'").itertuples()
    )
    assert pair.difference == pytest.approx(
        areas[pair.learner] - areas[pair.other_learner], abs=1e-5
    )
    assert pair.paired_seeds == 3 and pair.low < pair.difference < pair.high


def test_learners_share_what_they_have_in_common(fresh):
    learners = [
        {"name": "slow", "training": {"top_layers": 1}},
        {"name": "fast", "training": {"top_layers": 1, "learning_rate": 1e-2}},
        {"name": "whole"},
    ]
    datasets = {"one": TINY["datasets"]["regular"] | {"learners": learners}}
    fresh.write_study(TINY | {"datasets": datasets})
    planned = re.findall(r"output: results/tiny/one/(\S+?)\.json", fresh.run("-n"))
    steps = [job.rpartition("/")[2] for job in set(planned) if job.startswith("_data")]
    assert sorted(steps) == ["cache", "split", "tokenise"]
    assert {job.partition("/")[0] for job in planned if "round-2" in job} == {
        "slow",
        "fast",
        "whole",
    }


def test_editing_one_learner_reruns_it_alone(compared, tmp_path):
    project = compared.copy(tmp_path / "copy")
    learners = [{"name": name, "model": "linear_svm"} for name in reversed(MODELS)]
    project.set("both", learners=learners)
    folder = "both/100%25 %3Clr>/random/none"
    assert project.planned() == {f"{folder}/seed-{n}/trajectory" for n in range(3)} | REPORT


@pytest.mark.slow
def test_a_learner_with_a_model_equals_the_study_without_the_key(finished, fresh):
    learners = [{"name": "same"}, {"name": "top", "training": {"top_layers": 1}}]
    fresh.write_study(
        TINY | {"datasets": {"regular": TINY["datasets"]["regular"]}, "learners": learners}
    )
    fresh.run()
    found = {path.replace("/same/", "/"): file for path, file in fresh.outcomes().items()}
    rounds = {path: file for path, file in finished.outcomes().items() if "/regular/" in path}
    assert rounds.items() <= found.items()
    assert len(pd.read_csv(fresh.figures / "learners.csv").query("metric == 'f1'")) == 2


def loaded(**keys):
    study = TINY | {"datasets": {"one": TINY["datasets"]["regular"]}} | keys
    return study_of(study, ROOT / "mine.yaml").experiments


def test_a_learner_overrides_training_key_by_key_and_a_preset_starts_afresh():
    learners = [
        {"name": "long", "model": "other", "training": {"epochs": 9}},
        {"name": "as-select", "training": {"preset": "labelling", "batch_size": 2}},
    ]
    found = loaded(learners=learners)
    long, preset = (found[Setup("one", name)] for name in ("long", "as-select"))
    assert (long.model, long.training.epochs, long.training.learning_rate) == ("other", 9, 1e-3)
    assert (preset.model, preset.training.epochs, preset.training.batch_size) == (
        TINY["model"],
        3,
        2,
    )


@pytest.mark.parametrize(
    "keys, message",
    [
        ({"learners": [{"name": "a"}, {"name": "a"}]}, "learners: lists a twice"),
        ({"learners": [{"model": "b"}]}, "learners.0.name: missing"),
        ({"learners": []}, "learners: is empty"),
        ({"learners": [{"name": "a", "seeds": [1]}]}, "unknown key 'seeds'"),
        (
            {"learners": [{"name": "a", "training": {"epoch": 1}}]},
            "learners.a.training: unknown key",
        ),
        ({"training": {"preset": "labeling"}}, "did you mean 'labelling'?"),
        ({"budget": {"batch": [1, 2], "rounds": 3}}, "lists 2 sizes, and 'rounds' is 3"),
        ({"budget": {"batch": [1, 0]}}, "budget.batch.1: should be greater than 0"),
        ({"budget": {"batch": []}}, "'batch' is empty"),
        ({"reading": {"columns": {"answr": "a"}}}, "did you mean 'answer'?"),
    ],
)
def test_a_fault_names_its_place(keys, message):
    with pytest.raises(InputError) as raised:
        loaded(**keys)
    assert message in str(raised.value) and "\n" not in str(raised.value)
