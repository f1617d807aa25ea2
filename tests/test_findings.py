"""The README, the docs and the paper say what the committed runs do."""

import re
import shutil
import subprocess
import sys

import pandas as pd
import pypdfium2
import pytest

from paper import savings, studies, tables, writing
from paper.typesetting import typeset
from tests.support import ROOT

pytestmark = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git checkout")


def links(page):
    return set(re.findall(r'href="(.*?)"', page))


def test_the_docs_and_the_paper_have_the_figures_of_the_committed_runs():
    """In one test, as reading the studies takes most of its time."""
    assert studies.with_changed_runs() == [], "run make findings"
    pages = writing.pages()
    assert {ROOT / "README.md", ROOT / "docs/results.md", ROOT / "figures/index.html"} <= set(pages)
    # `make figures` adds links to the index, so it need only have these.
    index = ROOT / "figures/index.html"
    assert links(pages.pop(index)) <= links(index.read_text("utf-8")), "run make findings"
    outdated = [path.name for path, text in pages.items() if path.read_text("utf-8") != text]
    assert outdated == [], "run make findings"

    board = pd.read_csv(ROOT / "figures/benchmark/leaderboard.csv")
    ours = board.query("group == 'all' and strategy == 'recommended'").iloc[0]
    saved = f"{ours.labels_saved:.0%} ({ours.labels_saved_low:.0%} to {ours.labels_saved_high:.0%})"
    paper = " ".join(
        page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(typeset())
    )
    for text in (paper, pages[ROOT / "README.md"]):
        assert f"needs {saved} fewer labels" in " ".join(text.split())

    # From the run files, it must come to what the study's own statistics did.
    for name in savings.CONFIRMED:
        picking, own = (
            savings.four_savings(name).loc["picking"],
            studies.arm("benchmark", name, "recommended"),
        )
        for column in ("labels_saved", "labels_saved_low", "labels_saved_high"):
            assert picking[column] == pytest.approx(own[column], abs=1e-5)


@pytest.mark.parametrize("name", savings.CONFIRMED)
def test_savings_across_studies_rest_on_one_test_set_and_the_same_budgets(name):
    today, former = (studies.datasets_of(each)[name] for each in ("benchmark", f"confirm-{name}"))
    assert (today.test, today.pool) == (former.test, former.pool)
    assert former.budget.sizes[: today.budget.rounds] == today.budget.sizes


def test_a_run_that_is_removed_or_replaced_is_noticed(tmp_path):
    folder = shutil.copytree(ROOT / "figures/confirm-gcc", tmp_path / "confirm-gcc")
    assert studies.with_changed_runs(tmp_path) == []
    run = next(folder.glob("runs/**/*.npz"))
    other = run.rename(run.with_name("seed-0-00000000.npz"))
    assert studies.with_changed_runs(tmp_path) == [folder]
    other.unlink()
    assert studies.with_changed_runs(tmp_path) == [folder]


def test_no_committed_study_quotes_the_texts_of_others():
    """Only those of `starter` are our own. A header has no space or digit."""
    command = ["git", "grep", "--cached", "-l", "[ 0-9]", "--", "figures/*/examples.csv"]
    quoting = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.split()
    assert quoting == ["figures/starter/examples.csv"], "see CONTRIBUTING.md"


def test_a_name_stays_text_in_the_paper():
    import typst

    name = '#panic("x") *a* $b$ \\ @c ]'
    table = writing.as_typst(pd.DataFrame({"a": [name], "b": ["1"]}))
    source = f"#let numbers(sides, header, cells) = cells.at(0)\n{writing.as_typst(name)} {table}"
    (page,) = pypdfium2.PdfDocument(typst.compile(source.encode()))
    assert page.get_textpage().get_text_range().split() == name.split() * 2


def test_the_few_shot_files_have_as_many_labels_as_are_picked():
    for row in tables.few_shots().itertuples():
        facts = studies.case("benchmark-few-shot", f"{row.dataset}-{row.shots}").about["facts"]
        assert facts["pool"] == row.labels


@pytest.mark.slow
def test_make_paper_goes_through_the_workflow(tmp_path):
    command = [sys.executable, "-m", "snakemake", "paper", "--config", f"results_dir={tmp_path}"]
    subprocess.run([*command, "--snakefile", ROOT / "Snakefile"], cwd=tmp_path, check=True)
    assert len(pypdfium2.PdfDocument(tmp_path / "paper.pdf")) > 2
