"""A study's outcome in a few lines for the terminal."""

from pathlib import Path

from tabulate import tabulate

from alqa.analysis.results import Dataset, Results
from alqa.analysis.wording import arm_name, counted, metric_name, number

HEADERS = ["strategy", "round 0", "final", "area", "vs random", "verdict"]
ALIGNMENT = ["left", "right", "right", "right", "right", "left"]


def summary(folder: Path) -> str:
    return "\n\n".join(block(dataset) for dataset in Results(folder).datasets)


def block(dataset: Dataset) -> str:
    seeds = dataset.seeds
    title = f"{dataset.name}: {metric_name(dataset.metric)}, {counted(seeds, 'seed')}"
    if dataset.missing:
        title += f", {counted(len(dataset.missing), 'run')} unfinished"
    rows = [
        [
            arm_name(arm.strategy, arm.filter),
            *(number(score) for score in (arm.initial, arm.final, arm.aubc)),
            number(arm.difference, "+z.2f"),
            arm.verdict + (f" ({arm.seeds:.0f} of {seeds} seeds)" if 0 < arm.seeds < seeds else ""),
        ]
        for arm in dataset.arms(dataset.metric).itertuples()
    ]
    if len(full := dataset.full(dataset.metric)):
        rows.append(["full", "", number(full.mean()), "", "", "whole pool"])
    table = tabulate(rows, HEADERS, disable_numparse=True, colalign=ALIGNMENT if rows else None)
    return f"{title}\n{table}"
