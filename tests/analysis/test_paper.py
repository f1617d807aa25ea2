"""Tables and figures as a paper takes them."""

import re
import shutil
import subprocess

import pandas as pd
import pytest

from alqa.analysis.formatting import paper_name
from alqa.analysis.pages import page
from alqa.analysis.report import all_charts, all_tables
from alqa.analysis.results import StudyResults
from alqa.analysis.tables.table import Table
from tests.analysis.simulated import experiment, write_study

OWN = [
    {"name": "margin", "use": "mine.py:margin"},
    {"name": "badge of_my_own_making_and_tuning", "use": "badge"},
]
STRATEGIES = ["random", "badge", "least_confidence_dropout", *OWN, "full"]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    settings = experiment(strategies=STRATEGIES, filters=["none", "unique_embedding"], seeds=4)
    missing = [("a", "badge", "none", 0, 1)]
    gains = {"badge": 20, "least_confidence_dropout": -30}
    folder = tmp_path_factory.mktemp("paper")
    return StudyResults(write_study(folder, {"a": settings}, missing=missing, gains=gains))


@pytest.fixture(scope="module")
def files(results):
    tables = [table.files() for table in all_tables(results) if len(table.data)]
    return {name: content.decode() for each in tables for name, content in each.items()}


def test_the_best_score_is_bold_with_its_ties_and_without_the_whole_pool(results):
    shown = {
        "Strategy": ["a", "b", "c", "d", "full"],
        "Final": ["9.50 ± 1.00", "10.25 ± 0.10", "10.25", "–", "90.00"],
        "Alone": ["1.00", "–", "–", "–", "2.00"],
        "Seconds": ["1.00", "2.00", "3.00", "4.00", "5.00"],
    }
    table = Table("t", "", "", pd.DataFrame(), pd.DataFrame(shown), ranked=("Final", "Alone"))
    _, markdown, latex = (content.decode() for content in table.files().values())
    assert re.findall(r"\*\*(.*?)\*\*", markdown) == ["10.25 ± 0.10", "10.25"]
    assert re.findall(r"\\textbf{\\boldmath (.*?)}", latex) == [r"10.25 $\pm$ 0.10", "10.25"]
    html = page(results, [], [table], {})
    assert re.findall("<b>([^<]*)</b></td>", html) == ["10.25 ± 0.10", "10.25"]


def test_latex_spells_out_built_in_names_and_leaves_a_users_as_typed(files):
    body = files["tables/comparison-f1-a.tex"].split(r"\midrule")[1].split(r"\bottomrule")[0]
    names = [line.split("&")[0].strip() for line in body.splitlines() if "&" in line]
    own = r"badge of\_my\_own\_making\_and\_tuning"
    assert names[:5] == ["Random", r"BADGE \dag{}", "Least confidence (dropout)", "margin", own]
    assert names[6] == "BADGE + unique embedding"
    assert names[-2:] == [f"{own} + unique embedding", "Whole pool"]
    assert ",badge,unique_embedding," in files["tables/comparison-f1-a.csv"].replace("\n", "\n,")


def test_recommended_is_named_for_what_it_stood_for_if_that_is_one_strategy():
    assert paper_name("recommended", {"gradient_herding"}) == "Gradient herding (recommended)"
    assert paper_name("recommended", {"gradient_herding", "ngram_coverage"}) == "Recommended"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
@pytest.mark.parametrize("size", ["10pt", "11pt"])
def test_the_narrow_table_fits_one_of_two_columns_unscaled(files, tmp_path, size):
    table = files["tables/narrow-f1-a.tex"]
    assert "resizebox" not in table
    preamble = rf"\documentclass[{size}]{{article}}\usepackage{{booktabs,tabularx}}\textwidth=7.7cm"
    (tmp_path / "t.tex").write_text(rf"{preamble}\begin{{document}}{table}\end{{document}}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "t.tex"]
    assert "Overfull" not in subprocess.check_output(command, cwd=tmp_path, text=True)


def test_a_figures_note_is_in_the_report_and_not_in_the_picture(results):
    chart = next(all_charts(results))
    assert "Filled: better or worse" in page(results, [chart], [], chart.render())
    assert not chart.figure.get_supxlabel()
