"""Several data sets in one answer, from a study's data files."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import alqa
from alqa.analysis.csv_files import read_csv, write_csv
from alqa.analysis.leaderboard import leaderboards
from alqa.analysis.pages import index, page
from alqa.analysis.presentation import Presentation
from alqa.analysis.report import all_tables, draw
from alqa.analysis.results import StudyResults
from alqa.analysis.summary import summary
from tests.analysis.simulated import THESIS, experiment, write_study

STRATEGIES = ["random", "margin", "bald", "tried"]
DIFFERENCES = {
    "margin": {"a": 4.0, "b": 6.0, "c": 5.0, "d": 7.0, "e": 3.0},
    "bald": {"a": -1.0, "b": 8.0, "c": 0.0, "d": -3.0, "e": 1.0},
    "tried": dict.fromkeys("abcde", 9.0),
}
SAVED = {"a": 0.5, "b": -1.0, "c": 0.75, "d": 0.75, "e": 0.5}


def set_comparison(folder, **changes):
    """With the differences above, and hardly any noise within a data set."""
    rows = read_csv(folder / "comparison.csv")
    arms = zip(rows["strategy"], rows["dataset"], strict=True)
    gaps = pd.Series([DIFFERENCES.get(arm, {}).get(name, np.nan) for arm, name in arms])
    rows = rows.assign(difference=gaps, aubc=60 + gaps.fillna(0), note="")
    rows = rows.assign(pool_low=gaps - 0.01, pool_high=gaps + 0.01)
    rows = rows.assign(labels_saved=rows["dataset"].map(SAVED)).assign(**changes)
    write_csv(rows, folder / "comparison.csv")


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    datasets = {
        name: experiment("qa", STRATEGIES, split={"source": name}, exploratory=["tried"])
        for name in "abcde"
    }
    return write_study(tmp_path_factory.mktemp("five"), datasets)


@pytest.fixture
def folder(written):
    set_comparison(written)
    return written


def rows_of(folder, **keys):
    (board,) = leaderboards(StudyResults(folder, Presentation(**keys)))
    return board.rows.set_index("strategy")


def test_each_arm_gets_its_rank_effect_and_counts(folder):
    rows = rows_of(folder)
    assert rows["mean_rank"].dropna().to_dict() == {"margin": 1.2, "bald": 2.3, "random": 2.5}
    expected = stats.ttest_1samp([4, 6, 5, 7, 3], 0)
    margin = rows.loc["margin"]
    assert (margin["low"], margin["high"]) == pytest.approx(expected.confidence_interval())
    assert margin["p_holm"] == pytest.approx(2 * expected.pvalue)  # Of two, and not of three.
    assert list(rows["verdict"]) == ["better", "no evidence", "reference", "exploratory"]
    counts = ["wins", "ties", "losses", "worst_dataset", "worst_difference"]
    assert rows.loc["bald", counts].tolist() == [2, 1, 2, "d", -3]


def test_half_and_twice_the_labels_cancel(folder):
    ratio = (1 / 2 * 2 * 1 / 4 * 1 / 4 * 1 / 2) ** (1 / 5)
    assert rows_of(folder).loc["margin", "labels_saved"] == pytest.approx(1 - ratio)


def test_an_arm_that_does_not_rise_somewhere_is_given_no_saving(folder):
    note = "labels saved withheld: the arm does not rise over round 0"
    set_comparison(folder, note=lambda rows: np.where(rows["dataset"] == "b", note, ""))
    assert rows_of(folder)["labels_saved"].isna().all()


def test_related_data_sets_count_once_and_those_not_listed_not_at_all(folder):
    rows = rows_of(folder, pooled={"kept": [["a", "b"], "c", "d"]})
    assert rows.loc["margin", ["datasets", "difference"]].tolist() == [3, pytest.approx(17 / 3)]
    assert rows.loc["margin", "worst_dataset"] == "a + b"
    assert rows_of(folder, pooled={"kept": ["a", "b"]}).loc["margin", "verdict"] == (
        "too few data sets"
    )


def test_by_default_tasks_stay_apart_and_one_test_source_counts_once(tmp_path):
    sources = {"a": "x", "a-noisy": "x", "b": "y", "d": "z"}
    datasets = {name: experiment(split={"source": source}) for name, source in sources.items()}
    results = StudyResults(write_study(tmp_path, datasets | {"c": experiment("translation")}))
    (board,) = leaderboards(results)
    assert [[case.name for case in unit] for unit in board.units] == [
        ["a", "a-noisy"],
        ["b"],
        ["d"],
    ]


def test_an_arm_that_lacks_a_data_set_is_pooled_over_the_rest_and_not_ranked(folder):
    def without(column):
        return lambda rows: rows[column].mask(
            (rows["strategy"] == "bald") & (rows["dataset"] == "b")
        )

    set_comparison(folder, aubc=without("aubc"), difference=without("difference"))
    rows = rows_of(folder)
    assert rows.loc["bald", ["datasets", "difference"]].tolist() == [4, -0.75]
    assert rows["mean_rank"].dropna().to_dict() == {"margin": 1, "random": 2}


def test_the_page_the_terminal_and_the_tables_give_the_answer(folder):
    results = StudyResults(folder)
    assert "Better than random: margin (+5.00)." in page(results, [], [], {})
    assert summary(folder).splitlines()[-4].split()[:3] == ["margin", "1.20", "+5.00"]
    table = next(each for each in all_tables(results) if each.name == "narrow-leaderboard-qa")
    assert table.shown.iloc[0].tolist() == ["margin", "1.20", "+5.00 ± 1.96*", "5/0"]


def test_the_leaderboard_has_a_page_of_its_own_without_the_single_data_sets(folder):
    results = StudyResults(folder)
    text = page(results, [], list(all_tables(results)), {}, "leaderboard")
    assert "Better than random: margin (+5.00)." in text
    assert re.findall(r'id="table-(.*?)"', text) == ["leaderboard-qa"]


def test_the_index_links_to_what_each_study_has(folder, tmp_path):
    for name in ("a b", "c"):
        shutil.copytree(folder, tmp_path / name, ignore=shutil.ignore_patterns("*.html"))
    (tmp_path / "c/report.html").touch(), (tmp_path / "other").mkdir()
    links = re.findall(r'href="(.*?)"', index(tmp_path))
    assert links == ["a%20b/comparison.csv", "c/report.html", "c/comparison.csv"]


def test_the_results_load_as_tidy_frames(folder):
    results = alqa.load_results(str(folder))
    keys = ["dataset", "learner", "strategy", "filter", "seed", "round", "metric"]
    assert len(results.scores) == len(results.scores.drop_duplicates(keys)) == 5 * 4 * 3 * 3 * 2
    last = results.scores.query("round == 2 and strategy == 'margin'")
    assert set(zip(last["labelled"], last["words"], strict=True)) == {(100, 3000)}
    assert results.leaderboard["strategy"].iloc[0] == "margin"
    assert results.recall.empty and "class" in results.recall
    with pytest.raises(alqa.InputError, match="run the study first"):
        alqa.load_results(folder / "tables")


@pytest.fixture
def benchmark(tmp_path):
    budget = {"batch": [8, 8, 16, 32, 64, 128], "rounds": 6, "unit": "examples"}
    datasets = {
        f"set-{n}": experiment(
            task="classification" if n < 12 else "qa",
            strategies=THESIS[:12],
            seeds=10,
            rounds=6,
            budget=budget,
            split={"source": str(n)},
            classes="abcdefghij" if n < 12 else "",
        )
        for n in range(20)
    }
    return write_study(tmp_path, datasets, gains={"margin": 5})


@pytest.mark.slow
def test_twenty_data_sets_of_twelve_strategies_are_drawn(benchmark):
    assert {"ranks-classification.pdf", "ranks-qa.pdf"} <= set(draw(benchmark))
    best = read_csv(benchmark / "leaderboard.csv").drop_duplicates("task")
    assert best[["strategy", "datasets", "verdict"]].to_numpy().tolist() == [
        ["margin", 12, "better"],
        ["margin", 8, "better"],
    ]
