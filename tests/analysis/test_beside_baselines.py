"""What a study's report says of the best constant answer and the untrained model."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from alqa.analysis.csv_files import write_csv
from alqa.analysis.pages import page
from alqa.analysis.results import StudyResults
from alqa.analysis.summary import summary
from alqa.analysis.tables.scores import beside_baselines
from alqa.workflow.results.baselines import baseline_arrays, baseline_rows
from tests.analysis.simulated import experiment, write_study
from tests.analysis.test_baselines import reviews
from tests.support import task

GOLD = ["sweet", "sour", "salty", "bitter"] * 10 + [""] * 60
TEST = reviews(*(each or None for each in GOLD))
UNTRAINED = GOLD[:20] + ["It"] * 80
LAST = {"random": GOLD[:10] + [""] * 30 + ["It"] * 15 + [""] * 45, "margin": GOLD}


def finished(strategy, labelled=0, has_baselines=True):
    predictions, own = [UNTRAINED, LAST[strategy]], task()
    arrays = {"groups.test": np.arange(len(TEST))}
    for name, metric in own.metrics.items():
        arrays[f"statistics.{name}"] = np.stack([metric.statistics(TEST, p) for p in predictions])
    arrays.update(baseline_arrays(own, TEST, predictions) if has_baselines else {})
    about = SimpleNamespace(rounds=[SimpleNamespace(labelled=labelled)])
    job = SimpleNamespace(learner="", strategy=strategy, filter="none")
    return job, SimpleNamespace(arrays=arrays, about=about)


def study(folder, *runs):
    write_study(folder, {"a": experiment(seeds=1, rounds=1)})
    rows = pd.concat(baseline_rows(task(), list(runs), overlap=1)).drop(columns="learner")
    write_csv(rows.assign(dataset="a"), folder / "baselines.csv")
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return study(tmp_path_factory.mktemp("study"), finished("random"), finished("margin"))


def test_a_model_that_gains_by_falling_silent_is_named(folder):
    for text in (summary(folder), page(StudyResults(folder), [], [], {})):
        assert "the best constant answer scores 60.00 and the untrained model scores 20.00" in text
        assert "random is no better than the best constant answer in F1: 55.00 against 60" in text
        assert (
            "random is no better than the untrained model in F1 where there is an answer: "
            "25.00 against 50.00"
        ) in text
        assert text.count("In the last round") == 2


def test_the_table_splits_the_answerable_from_the_unanswerable(folder):
    (table,) = beside_baselines(StudyResults(folder).cases[0])
    assert list(table.shown)[2:4] == [
        "F1 where there is an answer",
        "Left empty where there is none",
    ]
    assert table.shown.iloc[:, :4].to_numpy().tolist() == [
        ["best constant answer", "60.00", "0.00", "100.00"],
        ["untrained model", "20.00", "50.00", "0.00"],
        ["random", "55.00", "25.00", "75.00"],
        ["margin", "100.00", "100.00", "100.00"],
    ]


def test_a_model_with_initial_labels_is_not_called_untrained(tmp_path):
    text = summary(study(tmp_path, finished("margin", labelled=5)))
    assert "the model of round 0 scores 20.00" in text and "untrained" not in text


def test_runs_that_were_published_without_a_constant_go_without(tmp_path):
    text = summary(study(tmp_path, finished("margin", has_baselines=False)))
    assert "For comparison, the untrained model scores 20.00." in text


def test_a_small_lead_is_put_down_to_noise(tmp_path, monkeypatch):
    monkeypatch.setitem(LAST, "margin", GOLD[:1] + [""] * 99)
    text = summary(study(tmp_path, finished("margin")))
    assert (
        "not shown to be better than the best constant answer in F1: 61.00 against 60.00, " in text
    )


@pytest.mark.parametrize(
    "overlap, scope", [(0.01, ""), (0.9, " on this pool"), (1, " on this pool")]
)
def test_a_lead_says_how_far_it_holds(monkeypatch, overlap, scope):
    runs = []
    for found in (30, 35, 40):
        monkeypatch.setitem(LAST, "margin", GOLD[:found] + [""] * (100 - found))
        runs.append(finished("margin"))
    rows = pd.concat(baseline_rows(task(), runs, overlap)).set_index(["metric", "baseline"])
    assert rows["verdict"]["f1", "constant"] == "better" + scope
