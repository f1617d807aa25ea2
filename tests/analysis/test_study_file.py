"""What the report takes from study.json, in both of its formats."""

from pathlib import Path

import pytest

from alqa.analysis.comparison import POOL_COLUMNS
from alqa.analysis.csv_files import read_csv, write_csv
from alqa.analysis.figures.learning_curves import budget_view
from alqa.analysis.pages import page
from alqa.analysis.report import all_charts
from alqa.analysis.results import StudyResults
from alqa.analysis.summary import summary
from alqa.core.files import read_json, write_json
from tests.analysis.simulated import amend, experiment, write_study


def as_format_1(folder: Path) -> Path:
    study = read_json(folder / "study.json")
    for about in study["datasets"].values():
        for key in ("unit", "paid_by_word", "metric_names", "learners", "recommended"):
            del about[key]
    write_json(folder / "study.json", study | {"format": 1})
    return folder


@pytest.mark.parametrize(
    ("task", "labels"),
    [
        ("qa", ("Labelled questions", "F1 (0–100)")),
        ("translation", ("Labelled sentences", "BLEU (0–100)")),
        ("classification", ("Labelled examples", "Held-out accuracy (0–100)")),
    ],
)
def test_format_1_is_told_what_its_task_implied(tmp_path, task, labels):
    strategies = [{"name": "recommended", "use": "kmeans"}]
    results = StudyResults(as_format_1(write_study(tmp_path, {"a": experiment(task, strategies)})))
    assert budget_view(results.cases[0]).axis_labels == labels
    assert results.datasets[0].about["paid_by_word"] == (task == "translation")
    assert "recommended stood for kmeans.<" in page(results, [], [], {})


@pytest.mark.parametrize(
    ("settings", "reason"),
    [({}, "All seeds pick from one pool"), ({"pool_per_seed": 100}, "An earlier alqa wrote")],
)
def test_verdicts_that_did_not_count_the_overlap_hold_on_this_pool(tmp_path, settings, reason):
    write_study(tmp_path, {"a": experiment(seeds=5, **settings)}, gains={"margin": 30})
    for path in (tmp_path / "comparison.csv", tmp_path / "wins.csv"):
        rows = read_csv(path).drop(columns=POOL_COLUMNS)
        write_csv(rows.replace(" on this pool", "", regex=True), path)
    results = StudyResults(tmp_path)
    assert set(results["wins"]["verdict"]) == {"worse on this pool"}
    assert "better on this pool" in summary(tmp_path) and reason in summary(tmp_path)
    assert "Better than random on this pool: margin" in page(results, [], [], {})


def test_the_study_file_alone_says_how_a_data_set_is_worded(tmp_path):
    write_study(tmp_path, {"a": experiment()})
    amend(tmp_path, "a", unit="texts", paid_by_word=True, metric_names={"f1": "Field F1"})
    results = StudyResults(tmp_path)
    assert budget_view(results.cases[0]).axis_labels == ("Labelled texts", "Field F1 (0–100)")
    assert {"curves-texts", "curves-words"} <= {chart.name for chart in all_charts(results)}


def test_the_summary_speaks_of_recommended_once_it_means_another(tmp_path):
    write_study(tmp_path, {"a": experiment()})
    amend(tmp_path, "a", recommended={"ran": "kmeans", "today": "kmeans"})
    assert "recommended" not in summary(tmp_path)
    amend(tmp_path, "a", recommended={"ran": "kmeans", "today": "badge"})
    for text in (summary(tmp_path), page(StudyResults(tmp_path), [], [], {})):
        assert "recommended stood for kmeans. It now means badge." in text
