"""Learners as an axis: compared with each other, and kept apart in all that is drawn."""

import re
from dataclasses import replace

import pytest
from scipy import stats

from alqa.analysis.comparison import compare_learners
from alqa.analysis.pages import page
from alqa.analysis.report import all_charts, all_tables
from alqa.analysis.results import StudyResults
from alqa.analysis.summary import summary
from tests.analysis.simulated import experiment, write_study
from tests.analysis.test_comparison import arm, flat

LEARNERS = {"top": 0, "007": 30}


def test_learners_meet_in_the_paired_t_test_corrected_over_the_data_set():
    top, whole = [50, 60, 55, 40, 45], [52, 61, 59, 42, 48]
    curves = {
        "top": [flat("random", top), flat("margin", top), flat("bald", top)],
        "whole": [flat("random", whole), flat("margin", top)],
        "adapter": [flat("random", top)],
    }
    rows = compare_learners(curves, groups=9)
    assert rows[["learner", "other_learner", "strategy", "difference"]].to_numpy().tolist() == [
        ["whole", "top", "random", 2.4],
        ["whole", "top", "margin", 0],
        ["adapter", "top", "random", 0],
        ["adapter", "whole", "random", -2.4],
    ]
    assert rows["p_holm"][0] == pytest.approx(4 * stats.ttest_rel(whole, top).pvalue, abs=1e-6)
    assert rows["verdict"].tolist() == [
        "better on this pool",
        "no evidence",
        "no evidence",
        "worse on this pool",
    ]


def test_learners_pair_although_they_start_from_different_models():
    top, whole = (replace(flat("random", [1, 2, 3]), starts={0: each}) for each in "ab")
    assert compare_learners({"top": [top], "whole": [whole]}, groups=9)["paired_seeds"][0] == 3


def test_final_scores_are_compared_on_the_seeds_that_both_learners_have():
    top = arm("random", [[0, 10, 20], [0, 10, 90]], seeds=[0, 1])
    whole = arm("random", [[0, 10, 99], [0, 10, 28]], seeds=[2, 0])
    (row,) = compare_learners({"top": [top], "whole": [whole]}, groups=9).itertuples()
    assert (row.final_difference, row.difference, row.verdict) == (8, 2, "too few seeds")
    assert compare_learners({"top": [top], "whole": []}, groups=9).empty


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Learner 007 is far ahead, and lacks a seed of margin. `plain` has no learners."""
    datasets = {
        "drop": experiment(strategies=["random", "margin", "full"], seeds=5, learners=LEARNERS),
        "plain": experiment(strategies=["random"]),
    }
    missing = [("drop", "margin", "none", 1, 2, "007")]
    return write_study(tmp_path_factory.mktemp("learners"), datasets, missing=missing)


def test_the_report_and_the_summary_judge_the_learners(folder):
    text = page(StudyResults(folder), [], [], {})
    assert re.search(
        r"Learner 007 is better than top on this pool with random \(\+2\d\.\d\d\), margin", text
    )
    assert "drop / 007, margin, seed 1: from round 2" in text
    lines = summary(folder)
    assert re.search(r"\nmargin +007 +top +\+\S+ +\+2\S+ +better", lines)
    assert "drop / top: F1, 5 seeds\n" in lines
    assert "drop / 007: F1, 5 seeds, 1 run unfinished" in lines
    assert "plain: F1" in lines


def test_each_learner_has_its_own_files_and_numbers(folder):
    results = StudyResults(folder)
    charts = {chart.name: chart for chart in all_charts(results)}
    tables = {table.name: table for table in all_tables(results)}
    assert {"wins-drop-top", "wins-drop-007", "learners-f1-drop"} <= {*charts, *tables}
    random, _ = charts["learners-none-drop"].figure.axes
    last = results["metrics"].query("round == 2 and metric == 'f1' and strategy == 'random'")
    for learner, line in zip(LEARNERS, random.lines, strict=False):
        rows = tables[f"comparison-f1-drop-{learner}"].data.set_index("strategy")
        expected = last.loc[last["learner"] == learner, "value"].mean()
        assert rows["final"]["random"] == pytest.approx(expected)
        assert line.get_ydata()[-1] == pytest.approx(expected)
        assert rows["final"]["full"] == 80 + LEARNERS[learner]
    assert list(tables["final-none"].shown) == ["Strategy", "drop / top", "drop / 007", "plain"]


@pytest.mark.parametrize(
    ("paper", "name", "settings", "table", "rows"),
    [
        ("lin2024", "drop", {"filters": ["none", "unique_context"]}, "published-contexts", 2),
        ("lin2024", "squad", {"strategies": ["bald"]}, "published-bald", 1),
        ("azeemi2025", "law", {"task": "translation"}, "published-bleu", 1),
        ("gissin", "mnist", {"task": "classification"}, "published-labels-saved", 2),
    ],
)
def test_published_numbers_stand_beside_each_learner(tmp_path, paper, name, settings, table, rows):
    settings = {"strategies": ["random", "least_confidence"], "learners": LEARNERS} | settings
    results = StudyResults(write_study(tmp_path, {name: experiment(**settings)}, paper=paper))
    data = next(each.data for each in all_tables(results) if each.name == table)
    assert data["learner"].value_counts().to_dict() == dict.fromkeys(LEARNERS, rows)


def test_no_two_cases_share_a_file(tmp_path):
    datasets = {
        "a": experiment("classification", learners={"b-c": 0}),
        "a-b": experiment("translation", learners={"c": 0}),
        "a-b-c": experiment(),
    }
    results = StudyResults(write_study(tmp_path, datasets))
    for drawn in (all_charts(results), all_tables(results)):
        names = [each.name for each in drawn]
        assert len(set(names)) == len(names)


def test_learners_without_results_get_no_verdict(tmp_path):
    write_study(tmp_path, {"drop": experiment(learners=LEARNERS)})
    for path in tmp_path.glob("*.csv"):
        path.unlink()
    assert "No verdict for 2 comparisons: no seed has finished." in page(
        StudyResults(tmp_path), [], [], {}
    )
    assert re.search(r"margin +007 +top .*unfinished", summary(tmp_path))


def test_a_study_without_learners_gains_no_column(tmp_path):
    settings = experiment(filters=["none", "unique_context"])
    results = StudyResults(write_study(tmp_path, {"drop": settings}, paper="lin2024"))
    assert not any("learner" in table.data for table in all_tables(results))
