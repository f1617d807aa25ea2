import csv
import re
import shutil
import subprocess
from html.parser import HTMLParser

import matplotlib
import pytest

from alqa.analysis.figures.learning_curves import budget_view
from alqa.analysis.figures.styles import panels_of, strategy_styles
from alqa.analysis.report import all_charts, all_tables, draw, replace_outputs
from alqa.analysis.results import StudyResults
from alqa.analysis.summary import summary
from alqa.analysis.tables.table import latex, markdown
from alqa.core.errors import InputError
from alqa.core.files import read_json, write_json
from tests.analysis.simulated import THESIS, experiment, write_study

NAME = r"=a_b & 5% <script> $x^$"
TEXT = r"=<script>alert(1)</script> \end{table} | *b* [l](u) #~ $\frac$"


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed((folder / "report.html").read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    """A study with awkward names, in which margin lacks a seed and bald has finished none."""
    strategies = ["random", "margin", "bald", {"name": NAME, "use": "margin"}]
    missing = [(NAME, "margin", "none", 1, 2)]
    missing += [(NAME, "bald", "none", seed, 1 + seed % 2) for seed in range(4)]
    missing += [("later", "random", "none", 0, 0)]
    folder = write_study(
        tmp_path_factory.mktemp("study"),
        {NAME: experiment("qa", strategies, 4), "later": experiment("qa", ["random"], 1)},
        paper="lin2024",
        missing=missing,
        text=TEXT,
        gains={NAME: 20},
    )
    draw(folder)
    return folder


def test_a_second_draw_changes_no_byte_whatever_the_users_style(drawn, tmp_path):
    copy = shutil.copytree(drawn, tmp_path / "elsewhere")
    before = contents(copy)
    with matplotlib.rc_context({"font.size": 30, "savefig.dpi": 20}):
        draw(copy)
    assert contents(copy) == before


def test_only_its_own_outdated_files_are_removed(tmp_path):
    replace_outputs(tmp_path, {"old.png": b"", "kept.png": b"", "tables/old.csv": b""})
    for name in ("curves-mine.png", "tables/mine.csv", "metrics.csv"):
        (tmp_path / name).touch()
    replace_outputs(tmp_path, {"kept.png": b""})
    left = {path.name for path in contents(tmp_path)}
    assert left == {"kept.png", "curves-mine.png", "mine.csv", "metrics.csv", "drawn.txt"}


def test_the_page_stands_alone_and_opens_with_the_verdict(drawn):
    page = Page(drawn)
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert page.text.index(f"Better than random on this pool: {NAME}") < page.text.index(
        "Learning curves"
    )
    for provenance in ("torch 2.13.0", "abc123", "0f" * 16, "CPU, fp32", "learning_rate"):
        assert provenance in page.text


def test_the_methods_used_are_cited_once_each(drawn):
    keys = re.findall(r"@\w+{(\w+),", (drawn / "references.bib").read_text("utf-8"))
    assert sorted(keys) == ["alqa", "gal2017", "houlsby2011", "lin2024", "settles2009"]


def test_every_figure_has_its_caption_beside_it(drawn):
    captions = (drawn / "captions.txt").read_text("utf-8")
    assert set(re.findall(r"(?m)^\S+\.pdf$", captions)) == {
        path.name for path in drawn.glob("*.pdf")
    }
    assert "curves.pdf\nLearning curves. Lines: mean over up to 4 seeds." in captions


def test_text_stays_text_in_html(drawn):
    page = Page(drawn)
    assert "script" not in page.tags
    assert TEXT in page.text


def test_text_stays_text_in_csv(drawn):
    with (drawn / "tables/datasets.csv").open(encoding="utf-8") as file:
        assert next(csv.DictReader(file))["dataset"] == f"'{NAME}"


def test_text_stays_text_in_markdown_and_latex(drawn):
    assert r"=a\_b \& 5% \<script\> \$x^\$" in (drawn / "tables/datasets.md").read_text("utf-8")
    assert r"=a\_b \& 5\% \textless{}script" in (drawn / "tables/datasets.tex").read_text("utf-8")
    assert markdown("a|b\n[c](d)") == r"a\|b \[c\](d)"
    assert latex("[a]\n\n\\b{}") == r"{[}a{]} \textbackslash{}b\{\}"


def test_file_names_are_plain(drawn):
    assert all(re.fullmatch(r"[a-z0-9_-]+\.[a-z]+", path.name) for path in contents(drawn))


def pdf_text(path):
    return subprocess.check_output(["pdftotext", "-layout", path, "-"], text=True)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
def test_text_stays_text_in_figures(drawn):
    assert NAME in pdf_text(drawn / "curves.pdf")


@pytest.mark.skipif(not all(map(shutil.which, ["pdflatex", "pdftotext"])), reason="needs TeX")
def test_every_table_compiles(drawn, tmp_path):
    tables = "\\clearpage\n".join(path.read_text("utf-8") for path in drawn.glob("tables/*.tex"))
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx,tabularx}\begin{document}"
    (tmp_path / "all.tex").write_text(f"{preamble}\n{tables}\\end{{document}}", "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert "b & 5% <script> $x" in pdf_text(tmp_path / "all.pdf")


def test_an_unfinished_study_is_marked_everywhere(drawn):
    text = Page(drawn).text
    assert "Unfinished: 6 runs" in text
    assert "margin, seed 1: from round 2" in text
    assert re.search(r"margin .*\(3 of 4 seeds\)\nbald .*unfinished", summary(drawn))
    table = (drawn / "tables/area-none.md").read_text("utf-8")
    assert re.search(r"\| margin .*†", table)
    assert "† Unfinished" in table


def test_an_unfinished_line_averages_the_same_seeds_all_along(drawn):
    view = budget_view(StudyResults(drawn).cases[0])
    assert view.runs("margin", "none")["seed"].tolist() == [0, 0, 0, 2, 2, 2, 3, 3, 3]
    assert view.shortfall("margin", "none") == "3 of 4 seeds"
    assert view.shortfall("bald", "none") == "2 of 4 seeds, to round 1"
    assert view.shortfall("random", "none") == ""


def test_a_data_set_with_several_panels_and_no_run_yet_is_drawn(tmp_path):
    strategies = ["random", "margin", "entropy", "bald", "mean_std", "badge", "kmeans", "kcenter"]
    missing = [("b", name, "none", seed, 0) for name in strategies for seed in range(2)]
    write_study(tmp_path, dict.fromkeys("ab", experiment("qa", strategies, 2)), missing=missing)
    curves = next(each for each in all_charts(StudyResults(tmp_path)) if each.name == "curves")
    assert [bool(ax.lines) for ax in curves.figure.axes] == [True] * 3 + [False] * 3


def test_a_legend_names_only_the_lines_that_are_drawn(tmp_path):
    settings = experiment("qa", ["random", "margin", "bald"], 2)
    missing = [("drop", "bald", "none", seed, 0) for seed in range(2)]
    write_study(tmp_path, {"drop": settings}, missing=missing)
    curves = next(each for each in all_charts(StudyResults(tmp_path)) if each.name == "curves")
    (legend,) = curves.figure.legends
    assert [text.get_text() for text in legend.get_texts()] == ["random", "margin"]


@pytest.mark.parametrize(
    ("paper", "name"), [("lin2024", "drop"), ("azeemi2025", "law"), ("gissin", "mnist")]
)
def test_a_study_without_results_is_drawn_and_borrows_no_number(tmp_path, paper, name):
    strategies = ["random", "bald", "huds", "least_confidence", "full"]
    settings = experiment("qa", strategies, filters=["none", "unique_context"])
    write_study(tmp_path, {name: settings}, paper=paper)
    for path in tmp_path.glob("*.csv"):
        path.unlink()
    draw(tmp_path)
    assert (tmp_path / "curves.png").exists()
    assert "no seed has finished" in Page(tmp_path).text
    for table in all_tables(StudyResults(tmp_path)):
        assert table.data.filter(regex="^(final|aubc|difference)").isna().all(axis=None)


@pytest.mark.parametrize(
    "settings",
    [
        {"strategies": ["random"]},
        {"strategies": ["full"]},
        {"strategies": ["margin", "bald"], "seeds": 1},
        {"filters": ["unique_context"]},
        {"task": "translation", "budget": {"batch": 500, "rounds": 1, "unit": "words"}},
    ],
    ids=str,
)
def test_unusual_studies_have_tables_and_charts(tmp_path, settings):
    results = StudyResults(write_study(tmp_path, {"007": experiment(**settings)}))
    assert "curves" in [chart.name for chart in all_charts(results)]
    assert all(table.files() for table in all_tables(results) if len(table.data))
    assert summary(tmp_path).startswith("007: ")


def test_a_report_with_no_text_to_quote_has_no_section_for_it(drawn, tmp_path):
    assert "#examples" in Page(drawn).links
    write_study(tmp_path, {"a": experiment(strategies=["random"], seeds=1)})
    (tmp_path / "examples.csv").write_text("dataset,strategy,id,text\n")
    draw(tmp_path)
    page = Page(tmp_path)
    assert "#examples" not in page.links
    assert "first picks" not in page.text


@pytest.mark.parametrize("read", [draw, summary])
def test_bad_folders_are_refused_in_one_line(tmp_path, read):
    with pytest.raises(InputError, match="run the study first"):
        read(tmp_path)
    path = write_study(tmp_path, {"a": experiment()}) / "study.json"
    (tmp_path / "metrics.csv").write_text("dataset\na\n")
    with pytest.raises(InputError, match=r"metrics\.csv: no column 'strategy'"):
        read(tmp_path)
    write_json(path, read_json(path) | {"format": 99})
    with pytest.raises(InputError, match=r"^[^\n]*format 99 is newer[^\n]*upgrade alqa$"):
        read(tmp_path)


def test_every_strategy_has_its_own_lasting_colour():
    names = [*THESIS, "huds", "huds-0", "huds-0.25", "huds-0.75", "huds-1", "mine"]
    styles = strategy_styles(names)
    assert len({styles[name]["color"] for name in names}) == len(names)
    assert strategy_styles(reversed(names)) == styles
    assert strategy_styles(["mine"])["mine"] == strategy_styles(["bald", "mine"])["mine"]


def test_many_strategies_are_spread_over_panels():
    names = [*THESIS, *(f"mine-{number}" for number in range(9))]
    panels = panels_of({name: name for name in names[1:]}).values()
    assert {name for panel in panels for name in panel} == set(names[1:])
    assert max(map(len, panels)) <= 6
