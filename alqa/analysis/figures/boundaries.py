"""A linear classifier on two features: its boundary query by query, and the three scenarios."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import AxLine

from alqa.analysis.figures.chart import Chart, grid
from alqa.analysis.figures.styles import Style
from alqa.analysis.formatting import file_stem
from alqa.analysis.results import Case, Dataset

STEPS = 6
AXES = ("First feature", "Second feature")
CLASSES: list[Style] = [{"color": "#9ECAE1", "marker": "o"}, {"color": "#F3CF8B", "marker": "s"}]
LABELLED: Style = {"color": "black", "marker": "o", "markerfacecolor": "none", "linestyle": ""}
QUERIED: Style = {"color": "#CC3311", "marker": "X", "markersize": 6.5, "linestyle": ""}
BOUNDARY: Style = {"color": "black"}


def steps(case: Case) -> Iterator[Chart]:
    """A row a strategy and a column a round."""
    points, models = case["points"], case["boundaries"]
    if points.empty or models.empty:
        return
    models = models.merge(points[["id", "x", "y"]], on="id")
    strategies = [name for name in case.strategies if name in set(models["strategy"])]
    last = models["round"].max()
    # The first queries move the boundary most; the last round shows where it ends up.
    rounds = sorted({*range(min(last, STEPS - 1)), last})
    panels = [(name, number) for name in strategies for number in rounds]
    figure, axes = grid(
        [f"{name}\nround {number}" for name, number in panels],
        legend=legend(points, "labelled before", "labelled in this round"),
        columns=len(rounds),
        size=(1.7, 1.9),
        shared_axes=AXES,
    )
    for ax, (name, number) in zip(axes, panels, strict=True):
        own = models[models["strategy"] == name]
        before, now = own[own["round"] < number], own[own["round"] == number]
        if len(now):
            model = now[["weight_x", "weight_y", "bias"]].to_numpy()[0]
            plot(ax, points, before[["x", "y"]].to_numpy(), now[["x", "y"]].to_numpy(), model)
    title = f"{case.label}: the boundary, query by query"
    note = "First seed. The boundary is the model's after that round's labels."
    yield Chart(case.stem("boundaries"), title, note, figure, case.name)


def scenarios(dataset: Dataset) -> Iterator[Chart]:
    points = dataset["points"]
    source = (dataset.settings.get("split") or dataset.settings["pool"])["source"]
    if source != "blobs" or points["label"].nunique() != 2:
        return
    from alqa.analysis.scenarios import fit, simulate  # Few studies need scikit-learn.

    outcomes = simulate(points[["x", "y"]].to_numpy())
    figure, axes = grid(
        [f"{name}\n{len(labelled) - 2} queries" for name, labelled in outcomes.items()],
        legend=legend(points, "labelled at the start", "queried"),
        size=(2.6, 2.6),
        shared_axes=AXES,
    )
    for ax, labelled in zip(axes, outcomes.values(), strict=True):
        plot(ax, points, labelled[:2], labelled[2:], fit(labelled))
    title = f"{dataset.name}: three scenarios"
    note = (
        "A linear SVM asks for the pool's point nearest its boundary, for each point of a "
        "stream that falls inside its margin, or for a point that it makes up on its boundary."
    )
    yield Chart(file_stem("scenarios", dataset.name), title, note, figure, dataset.name)


def legend(points: pd.DataFrame, labelled: str, queried: str) -> dict[str, Style]:
    labels = sorted(set(points["label"]))
    classes = {
        f"class {label}": style | {"linestyle": ""}
        for label, style in zip(labels, CLASSES, strict=False)
    }
    return classes | {labelled: LABELLED, queried: QUERIED, "boundary": BOUNDARY}


def plot(
    ax: Axes, points: pd.DataFrame, labelled: np.ndarray, queried: np.ndarray, model: np.ndarray
) -> None:
    for (_, members), style in zip(points.groupby("label"), CLASSES, strict=False):
        ax.plot(members["x"], members["y"], linestyle="", markersize=2.5, rasterized=True, **style)
    ax.plot(*labelled.T, **LABELLED)
    ax.plot(*queried.T, **QUERIED)
    ax.grid(False)
    weights, bias = model[:2], model[2]
    if weights.any():
        foot = -bias * weights / (weights @ weights)
        along = np.array([-weights[1], weights[0]]) / np.hypot(*weights)
        # As an artist, the line does not stretch the axes to hold its two points.
        ax.add_artist(AxLine(foot, foot + along, None, **BOUNDARY))
