"""Warnings, and which code made which runs."""

import pandas as pd

from alqa.analysis.csv_files import write_csv
from alqa.analysis.pages import page
from alqa.analysis.provenance import run_groups
from alqa.analysis.results import StudyResults
from alqa.analysis.summary import summary
from alqa.core.files import read_json, write_json
from tests.analysis.simulated import amend, experiment, write_study

TODAY = {"origin": "local", "alqa": "0.2", "commit": None, "hardware": "H100", "same_code": True}
EARLIER = {"origin": "published", "alqa": "0.10", "commit": "0012e45", "hardware": "EPYC"}


def write_runs(folder, is_earlier, **columns):
    runs = [
        {"dataset": "a", **columns, "strategy": strategy, "filter": "none", "seed": seed}
        | (EARLIER | {"same_code": False} if is_earlier(strategy, seed) else TODAY)
        for strategy in ("random", "margin")
        for seed in range(3)
    ]
    write_csv(pd.DataFrame(runs), folder / "runs.csv")


def halves(folder):
    """Of the report: the verdict, and what follows it."""
    return page(StudyResults(folder), [], [], {}).replace("&#39;", "'").split('<h2 id="figures">')


def test_warnings_stand_by_the_verdict_and_in_the_summary(tmp_path):
    write_study(tmp_path, {"a": experiment(learners={"top": 0, "whole": 0})})
    facts = {"warnings": ["A <b> leak."], "dropped": {}}
    amend(tmp_path, "a", facts=facts, warnings=["Seeds share picks."])
    assert summary(tmp_path).endswith("\n\na: Warning: A <b> leak.\na: Warning: Seeds share picks.")
    verdict, _ = halves(tmp_path)
    assert verdict.count("A &lt;b&gt; leak.") == verdict.count("Seeds share picks.") == 1


def test_runs_are_grouped_by_what_made_them_and_other_code_is_marked(tmp_path):
    write_study(tmp_path, {"a": experiment()})
    write_runs(tmp_path, lambda strategy, seed: strategy == "random" or seed < 2)
    groups = run_groups(StudyResults(tmp_path).datasets[0])
    assert [tuple(group.values()) for group in groups] == [
        ("published", "0.10", "0012e45", "EPYC", False, "5 runs of random; margin (seeds 0, 1)"),
        ("local", "0.2", "", "H100", True, "1 run of margin (seed 2)"),
    ]
    verdict, rest = halves(tmp_path)
    for text in (verdict, summary(tmp_path)):
        assert "other code than today's: 5 runs of random; margin (seeds 0, 1)." in text
    assert rest.count("taken from published runs") == rest.count("other code than") == 1


def test_runs_name_their_learner(tmp_path):
    write_study(tmp_path, {"a": experiment(learners={"top": 0})})
    write_runs(tmp_path, lambda strategy, seed: strategy == "margin", learner="top")
    assert "3 runs of margin under top." in summary(tmp_path)


def test_todays_runs_get_no_mark_and_the_code_is_named(tmp_path):
    path = write_study(tmp_path, {"a": experiment()}) / "study.json"
    write_json(path, read_json(path) | {"commit": "c0ffee"})
    amend(tmp_path, "a", own_strategies={"margin": "5eed"})
    write_runs(tmp_path, lambda strategy, seed: False)
    verdict, rest = halves(tmp_path)
    assert "other code" not in verdict + rest + summary(tmp_path)
    assert all(text in rest for text in ("c0ffee", "5eed", "every run (6)", "H100"))
