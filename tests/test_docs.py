"""The docs' links lead somewhere, and the tutorial works as it is written."""

import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pandas as pd
import pytest
from markdown_it import MarkdownIt

import alqa.labelling
from tests.support import ROOT

DOCS = sorted(ROOT.glob("docs/*.md"))
PAGES = [*sorted(ROOT.glob("*.md")), *DOCS]


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def relative_links(page):
    inline = (child for token in tokens(page) for child in token.children or [])
    addresses = (urlsplit(each.attrGet("href") or each.attrGet("src") or "") for each in inline)
    return [
        (
            (page.parent / unquote(each.path)).resolve() if each.path else page,
            unquote(each.fragment),
        )
        for each in addresses
        if not each.scheme and (each.path or each.fragment)
    ]


def anchors(page):
    """As git hosts make them: a heading in lower case, without punctuation, with - for a space."""
    titles = [
        "".join(child.content for child in tokens(page)[index + 1].children)
        for index, token in enumerate(tokens(page))
        if token.type == "heading_open"
    ]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.fixture(scope="module")
def committed():
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    listing = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True)
    return {ROOT / name for name in listing.split("\0") if name}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_leads_to_a_committed_file_and_one_of_its_headings(page, committed):
    broken = [
        f"{os.path.relpath(path, ROOT)}#{anchor}".rstrip("#")
        for path, anchor in relative_links(page)
        if path not in committed or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_index_and_the_sites_menu_name_every_page():
    index = ROOT / "docs/index.md"
    assert set(DOCS) - {path for path, _ in relative_links(index)} == {index}
    menu = re.findall(r"- ([\w-]+\.md)$", (ROOT / "mkdocs.yml").read_text(), re.MULTILINE)
    assert sorted(menu) == sorted(page.name for page in DOCS)


def test_the_reference_has_every_public_name():
    public = [f"{each.__name__}.{name}" for each in (alqa, alqa.labelling) for name in each.__all__]
    listed = re.findall(r"^::: (\S+)", (ROOT / "docs/api.md").read_text("utf-8"), re.MULTILINE)
    assert sorted(listed) == sorted(public)


def test_pictures_are_committed_for_the_papers_studies_and_those_that_the_docs_show(committed):
    papers = {path.stem for path in ROOT.glob("studies/papers/*.yaml")}
    text = "".join(page.read_text("utf-8") for page in PAGES)
    shown = set(re.findall(r"[({](?:\.\./)?figures/([\w-]+)/", text))
    studies = {path.parent.name for path in committed if path.match("figures/*/study.json")}
    drawn = {path.parent.name for path in committed if path.match("figures/*/*.png")}
    assert drawn == studies & (papers | shown)


STEP = re.compile(
    r"[Ss]ave this as `(?P<file>\S+)`:\n\n```\w+\n(?P<content>.*?)```"
    r"|line of strategies in `(?P<study>\S+)`:\n\n```yaml\n(?P<line>.*?)\n```"
    r"|```sh\n(?P<commands>.*?)```"
    r"|```text\n(?P<output>.*?)```",
    re.DOTALL,
)
DECIMAL = re.compile(r"\d+\.\d+")


def without_decimals(text):
    """They vary with the processor. The picks, counts, verdicts and classes must not."""
    return " ".join(DECIMAL.sub("#", text).split())


def fill_in_batches(folder, labels):
    for path in folder.glob("batches/*.csv"):
        batch = pd.read_csv(path, dtype=str)
        batch.assign(label=[labels[text] for text in batch["text"]]).to_csv(path, index=False)


@pytest.mark.slow
def test_the_tutorial_prints_what_it_shows(tmp_path):
    tutorial = (ROOT / "docs/tutorial.md").read_text("utf-8")
    labels = dict(re.findall(r"^\| (.+[.?]) \| (\w+) \|$", tutorial, re.MULTILINE))
    programs = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": programs, "PYTHONPATH": str(ROOT)}
    folder, printed, outputs = tmp_path, "", 0
    for step in STEP.finditer(tutorial):
        if step["file"]:
            (folder / step["file"]).write_text(step["content"], "utf-8")
        elif step["study"]:
            study = folder / step["study"]
            study.write_text(re.sub(r"strategies:.*", step["line"], study.read_text()))
        elif step["commands"]:
            fill_in_batches(folder, labels)
            script = ["bash", "-ec", f"{step['commands']}pwd"]
            done = subprocess.run(script, cwd=folder, env=environment, capture_output=True)
            printed = (done.stderr + done.stdout).decode()
            assert done.returncode == 0, printed
            folder = Path(printed.splitlines()[-1])
        else:
            assert without_decimals(step["output"]) in without_decimals(printed)
            outputs += 1
    assert outputs == tutorial.count("```text")
    assert all(
        (tmp_path / "figures/first" / name).exists() for name in ("curves.png", "report.html")
    )
