"""The committed studies that the findings rest on."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from alqa.analysis.bootstrap import Resampler
from alqa.analysis.csv_files import read_csv
from alqa.analysis.curves import Curves
from alqa.analysis.groups import Groups
from alqa.analysis.leaderboard import Leaderboard, leaderboards
from alqa.analysis.results import Case, StudyResults
from alqa.core.files import HOME
from alqa.tasks.catalogue import task_of
from alqa.workflow.config.files import find_study
from alqa.workflow.config.study import load_study
from alqa.workflow.results.run_file import RunFile

FIGURES = HOME / "figures"
USED = (
    *("benchmark*", "confirm-*"),
    *("lin2024-drop", "lin2024-bioasq", "lin2024-pretraining", "huds-medical"),
)
WITH_LIBRARIES = HOME / "benchmarks/libraries"
"""The studies that need other libraries installed."""


def file_of(name: str) -> Path:
    return path if (path := WITH_LIBRARIES / f"{name}.yaml").exists() else find_study(name)


@cache
def study(name: str) -> StudyResults:
    return StudyResults(FIGURES / name)


def case(name: str, dataset: str, learner: str = "") -> Case:
    return next(
        each for each in study(name).cases if (each.name, each.learner) == (dataset, learner)
    )


def arm(name: str, dataset: str, strategy: str, learner: str = "") -> pd.Series:
    """Its row of comparison.csv, in the main metric. For `full`, that has only the score."""
    own = case(name, dataset, learner)
    return own.with_full(own.metric).set_index("strategy", drop=False).loc[strategy]


def untrained(name: str, dataset: str) -> float:
    """The score before any label, in the main metric."""
    own = case(name, dataset)
    rows = own["baselines"].query("baseline == 'untrained' and metric == @own.metric")
    return rows["value"].mean()


@cache
def boards(name: str) -> list[Leaderboard]:
    return leaderboards(study(name))


def board(group: str, name: str = "benchmark", learner: str = "") -> Leaderboard:
    return next(each for each in boards(name) if (each.group, each.learner) == (group, learner))


def with_changed_runs(figures: Path = FIGURES) -> list[Path]:
    """The folders whose data files were not made from just the runs that they have now."""

    def has_changed(folder: Path) -> bool:
        counted = read_csv(folder / "runs.csv").get("file", ())
        return {path.name for path in folder.glob("runs/**/*.npz")} != set(counted)

    folders = (runs.parent for pattern in USED for runs in sorted(figures.glob(f"{pattern}/runs")))
    return list(filter(has_changed, folders))


@cache
def curves(own: Case, strategy: str, rounds: int) -> tuple[Curves, Groups]:
    """From the run files, as only those can be resampled beside another study's."""
    experiment = datasets_of(own.results.study["name"])[own.name]
    listed = own["runs"][own["runs"]["strategy"] == strategy].sort_values("seed")
    folder = own.results.folder / "runs" / own.name / strategy / "none"
    runs = [RunFile.read(folder / name) for name in listed["file"]]
    resampler = Resampler(task_of(experiment).metrics[own.metric], runs[0].arrays["groups.test"])
    statistics = (run.arrays[f"statistics.{own.metric}"][: rounds + 1] for run in runs)
    scores = np.array(list(map(resampler.scores_of_each, statistics)))
    spent = np.array([[each.labelled for each in run.about.rounds[: rounds + 1]] for run in runs])
    seeds = listed["seed"].to_numpy()
    found = Curves(strategy, "none", seeds, spent, scores[..., 0], scores[..., 1:])
    return found, resampler.sized_groups


@cache
def datasets_of(name: str) -> dict:
    return load_study(file_of(name)).datasets
