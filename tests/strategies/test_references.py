"""Every built-in method can be cited, and so can the software."""

import re
import tomllib
from pathlib import Path

import pytest
import yaml

from alqa.core.references import bibtex, entries, sources
from alqa.strategies.catalogue import FILTERS, STRATEGIES

ROOT = Path(__file__).parents[2]


def keys(names):
    return re.findall(r"(?m)^@\w+\{(\w+),", bibtex(names))


@pytest.mark.parametrize(
    "name", [*STRATEGIES, *FILTERS, "noise", "lin2024", "azeemi2025", "gissin"]
)
def test_every_built_in_has_an_entry(name):
    assert keys([name])


def test_entries_come_once_and_unknown_names_are_ignored():
    names = ["bald", "./mine.py:pick", "mean_std", "bald"]
    assert keys(names) == ["houlsby2011", "gal2017", "kampffmeyer2016"]
    assert bibtex(["mine"]) == ""


def test_every_entry_is_whole_and_used():
    assert set(keys(sources())) == set(entries())
    for entry in entries().values():
        assert entry.count("{") == entry.count("}")
        assert {"author", "title", "year"} <= set(re.findall(r"(?m)^  (\w+) = ", entry))


def test_the_citation_file_agrees_with_the_licence_and_the_package():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text())
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    [author] = citation["authors"]
    assert author["name"] in (ROOT / "LICENSE").read_text()
    assert (citation["version"], citation["license"]) == (project["version"], project["license"])
