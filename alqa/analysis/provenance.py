"""Which code and hardware made a study's runs."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from alqa.analysis.formatting import arm_name
from alqa.analysis.results import ARM, Dataset
from alqa.core.errors import counted

GROUPED_BY = ["origin", "alqa", "commit", "hardware", "same_code"]


def run_groups(dataset: Dataset) -> Iterator[dict[str, Any]]:
    """The runs that share an origin, code and hardware: those values, and `runs` in words."""
    for values, own in dataset["runs"].groupby(GROUPED_BY, sort=False):
        yield dict(zip(GROUPED_BY, values, strict=True), runs=described(own, dataset))


def by_other_code(dataset: Dataset) -> str:
    """A sentence that names the arms with runs that today's code did not make; empty if none."""
    runs = dataset["runs"]
    outdated = runs[~runs["same_code"].astype(bool)]
    if outdated.empty:
        return ""
    return f"Made by other code than today's: {described(outdated, dataset)}."


def described(runs: pd.DataFrame, dataset: Dataset) -> str:
    """Some of a data set's runs: a learner's arms with the same seeds are named together."""
    if len(runs) == len(dataset["runs"]):
        return f"every run ({len(runs):,})"
    arms: dict[tuple[str, tuple[int, ...]], list[str]] = {}
    for (learner, *arm), seeds in runs.groupby(["learner", *ARM], sort=False)["seed"]:
        arms.setdefault((learner, tuple(sorted(seeds))), []).append(arm_name(*arm))
    parts = [
        ", ".join(names) + (f" under {learner}" if learner else "") + which_seeds(seeds, dataset)
        for (learner, seeds), names in arms.items()
    ]
    return f"{counted(len(runs), 'run')} of {'; '.join(parts)}"


def which_seeds(seeds: tuple[int, ...], dataset: Dataset) -> str:
    if len(seeds) == dataset.seeds:
        return ""
    return f" (seed{'s' * (len(seeds) > 1)} {', '.join(map(str, seeds))})"
