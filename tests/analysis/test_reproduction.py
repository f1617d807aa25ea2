"""The papers' tables and figures, on simulated results."""

import re
from pathlib import Path

import pytest

from alqa.analysis.csv_files import read_csv
from alqa.analysis.report import all_charts, all_tables, draw
from alqa.analysis.results import StudyResults
from alqa.analysis.scenarios import fit, simulate
from alqa.analysis.tables.published import published
from alqa.core.files import read_json, write_json
from tests.analysis.simulated import experiment, write_paper, write_study

MAP = (Path(__file__).parents[2] / "docs/reproduction.md").read_text("utf-8")
SECTIONS = {"lin2024": "Lin", "azeemi2025": "Azeemi", "gissin": "Gissin"}


def named_files(paper):
    section = next(part for part in MAP.split("\n## ") if part.startswith(SECTIONS[paper]))
    return set(re.findall(r"`([\w/-]+\.(?:pdf|tex))`", section))


@pytest.fixture(scope="module")
def papers(tmp_path_factory):
    return {
        paper: StudyResults(
            write_paper(tmp_path_factory.mktemp(paper), paper, ["random", "bald"], 3)
        )
        for paper in SECTIONS
    }


@pytest.fixture(scope="module")
def tables(papers):
    return {
        paper: {table.name: table.data for table in all_tables(results) if len(table.data)}
        for paper, results in papers.items()
    }


def finals(results, metric):
    """Straight from metrics.csv."""
    rows = results["metrics"].query("round == 2 and filter == 'none'")
    return rows[rows["metric"] == metric].groupby(["dataset", "strategy"])["value"].mean()


@pytest.mark.parametrize("paper", SECTIONS)
def test_the_map_names_what_a_study_yields(papers, tables, paper):
    names = [f"{chart.name}.pdf" for chart in all_charts(papers[paper])]
    names += [f"tables/{name}.tex" for name in tables[paper]]
    assert len(set(names)) == len(names)
    assert set() < named_files(paper) <= set(names)


@pytest.mark.slow
@pytest.mark.parametrize("paper", SECTIONS)
def test_the_map_names_files_that_get_drawn_at_full_size(tmp_path, paper):
    draw(write_paper(tmp_path, paper))
    assert all((tmp_path / name).stat().st_size for name in named_files(paper))


def test_the_thesis_is_compared_with_our_area(papers, tables):
    rows = tables["lin2024"]["published-f1-squad"].set_index(["strategy", "filter"])
    curve = papers["lin2024"]["metrics"].query(
        "dataset == 'squad' and strategy == 'bald' and filter == 'none' and metric == 'f1'"
    )
    area = curve.groupby("round")["value"].mean() @ [0.25, 0.5, 0.25]
    assert rows["difference"]["bald", "none"] == pytest.approx(area - 79.9088, abs=1e-5)
    assert rows["difference"]["full", "none"] == pytest.approx(80 - 92.0671)


def test_costs_add_up_over_rounds_and_count_shared_jobs(tables):
    costs = tables["lin2024"]["costs-drop"].set_index(["strategy", "filter"])["total_seconds"]
    assert (costs["random", "none"], costs["bald", "none"]) == (2 * 61, 2 * (1799 + 61))
    bald = tables["lin2024"]["published-bald"].set_index("dataset").loc["squad"]
    assert (bald["hours"], bald["hours_published"]) == (1, 5.7)


def test_contexts_gained_are_counted_at_the_last_round(tables):
    rows = tables["lin2024"]["published-contexts"].set_index(["dataset", "strategy"])
    row = rows.loc["drop", "bald"]
    assert (row["extra_contexts"], row["extra_contexts_difference"]) == (100 - 50, 50 - 118)


def test_bleu_is_compared_with_the_right_arms(papers, tables):
    ours = finals(papers["azeemi2025"], "bleu")
    rows = tables["azeemi2025"]["published-bleu"].set_index(["dataset", "row"])["difference"]
    assert len(rows) == 12
    assert rows["it", "huds"] == pytest.approx(ours["it", "huds"] - 30.70)
    assert rows["it-5000", "nsp"] == pytest.approx(ours["it-5000", "nsp"] - 32.3)
    assert rows["law", "strongest_baseline"] == pytest.approx(ours["law", "idds"] - 35.53)


def test_both_forms_of_huds_stand_beside_its_published_score(tmp_path):
    datasets = {"law": experiment("translation", ["random", "huds", "huds-unscaled"])}
    results = StudyResults(write_study(tmp_path, datasets, paper="azeemi2025"))
    (table,) = published(results)
    shown = table.shown.set_index("Strategy")["Published"].to_dict()
    rival = {"random (strongest baseline)": "35.53"}
    assert shown == {"huds": "35.62", "huds-unscaled": "35.62", **rival}


def test_published_numbers_need_a_paper(tmp_path):
    path = write_study(tmp_path, {"squad": experiment()}, paper="lin2024") / "study.json"
    write_json(path, read_json(path) | {"paper": None})
    assert not any("published" in table.name for table in all_tables(StudyResults(tmp_path)))


def test_only_synthesis_makes_up_points_and_every_scenario_learns(papers):
    points = read_csv(papers["gissin"].folder / "points.csv")[["x", "y"]].to_numpy()
    for name, labelled in simulate(points).items():
        real = [(points == query).all(axis=1).any() for query in labelled[2:]]
        assert set(real) == {name != "query synthesis"}
        model = fit(labelled)
        assert ((points @ model[:2] + model[2] > 0) == (points[:, 0] > 0)).mean() > 0.97
