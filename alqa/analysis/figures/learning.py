"""Learning curves: all data sets at a glance, each strategy with its spread, filters compared."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, MaxNLocator

from alqa.analysis.figures.chart import Chart, grid, label_edges
from alqa.analysis.figures.looks import FILTERED_RANDOM, FILTERS, FULL, RANDOM, Look, panels_of
from alqa.analysis.results import Dataset, Results
from alqa.analysis.wording import file_stem, metric_name

MOST_BANDS = 4
MOST_MARKERS = 10


@dataclass(frozen=True)
class View:
    """One metric of a data set against one count of labels."""

    dataset: Dataset
    metric: str
    x: str

    @property
    def axis_labels(self) -> tuple[str, str]:
        unit = "source words" if self.x == "words" else self.dataset.unit
        return f"Labelled {unit}", f"{metric_name(self.metric)} (0–100)"

    def runs(self, strategy: str, filter_name: str) -> pd.DataFrame:
        """The seeds that got furthest, so that a line averages the same seeds all along."""
        rows = self.dataset.scores.get((self.metric, strategy, filter_name))
        if rows is None:
            return pd.DataFrame(columns=["seed", "round"])
        return rows[rows.groupby("seed")["round"].transform("max") == rows["round"].max()]

    def shortfall(self, strategy: str, filter_name: str) -> str:
        """How an arm's line falls short of the plan; empty if it does not."""
        runs = self.runs(strategy, filter_name)
        seeds, last = runs["seed"].nunique(), runs["round"].max()
        if not seeds:
            return "no results"
        parts = [f"{seeds} of {self.dataset.seeds} seeds"] * (seeds < self.dataset.seeds)
        parts += [f"to round {last}"] * int(last < self.dataset.settings["budget"]["rounds"])
        return ", ".join(parts)

    def plot(self, ax: Axes, strategy: str, filter_name: str, look: Look, band: bool) -> None:
        runs = self.runs(strategy, filter_name)
        if runs.empty:
            return
        rounds = runs.groupby("round")
        x, mean, sd = rounds[self.x].mean(), rounds["value"].mean(), rounds["value"].std()
        ax.plot(x, mean, markevery=max(len(x) // MOST_MARKERS, 1), **look)
        if band:
            ax.fill_between(x, mean - sd, mean + sd, color=look["color"], alpha=0.14, linewidth=0)

    def plot_references(self, ax: Axes, band: bool) -> None:
        self.plot(ax, "random", "none", RANDOM | {"zorder": 3}, band)
        if len(full := self.dataset.full(self.metric)):
            ax.axhline(full.mean(), **FULL)
        ax.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
        ax.xaxis.set_major_formatter(EngFormatter(sep=""))
        ax.locator_params(axis="y", nbins=5, steps=[1, 2, 5, 10])

    @property
    def references(self) -> dict[str, Look]:
        name = "random" if self.dataset.results.filters == ["none"] else "random, no filter"
        random = {name: RANDOM} if len(self.runs("random", "none")) else {}
        return random | ({"full (whole pool)": FULL} if len(self.dataset.full(self.metric)) else {})


def budget_view(dataset: Dataset, metric: str | None = None) -> View:
    return View(dataset, metric or dataset.metric, "words" if dataset.counts_words else "labelled")


def overviews(results: Results, looks: dict[str, Look]) -> Iterator[Chart]:
    datasets = results.datasets
    yield overview("curves", "Learning curves", [budget_view(each) for each in datasets], looks)
    for name in results.filters:
        if name != "none":
            views = [budget_view(each) for each in datasets if name in each.filters]
            yield overview(file_stem("curves", name), f"Curves with {name}", views, looks, name)
    translated = [each for each in datasets if each.settings["task"] == "translation"]
    for x, unit in {"labelled": "sentences", "words": "words"}.items():
        if views := [View(each, each.metric, x) for each in translated]:
            yield overview(f"curves-{unit}", f"Curves against {unit} labelled", views, looks)
    for metric in dict.fromkeys(name for each in datasets for name in each.about["metrics"][1:]):
        views = [budget_view(each, metric) for each in datasets if metric in each.about["metrics"]]
        yield overview(file_stem("curves", metric), f"Curves: {metric_name(metric)}", views, looks)


def overview(
    name: str, title: str, views: list[View], looks: dict[str, Look], filter_name: str | None = None
) -> Chart:
    """A panel for each data set and group of strategies."""
    groups = [panels_of(view.dataset.strategies) for view in views]
    panels, titles = [], []
    legend: dict[str, Look] = {}
    for view, own_groups in zip(views, groups, strict=True):
        dataset = view.dataset
        shown = filter_name or dataset.base_filter
        legend |= view.references
        for family, strategies in own_groups.items():
            lines = {strategy: looks[strategy] for strategy in strategies}
            legend |= lines
            if shown != "none" and "random" in dataset.strategies:
                lines["random"] = legend["random, filtered"] = FILTERED_RANDOM
            panels.append((view, shown, lines))
            heading = dataset.name + (f": {family}" if family else "")
            heading += f"\nwith {shown}" if shown != "none" else ""
            titles.append(heading + ("\n(unfinished)" if dataset.missing else ""))

    banded = all(len(lines) <= MOST_BANDS for _, _, lines in panels)
    note = explain([view.dataset for view in views], banded)
    families = {len(each) for each in groups}
    columns = max(families) if len(families) == 1 and families != {1} else None
    size = (3.4, 2.8) if len(panels) <= 3 else (2.7, 2.2)
    figure, axes = grid(titles, note=note, legend=legend, columns=columns, size=size)
    first_panel: dict[View, Axes] = {}
    for ax, (view, shown, lines) in zip(axes, panels, strict=True):
        if first_panel.setdefault(view, ax) is not ax:
            ax.sharey(first_panel[view])
        view.plot_references(ax, banded)
        for strategy, look in lines.items():
            view.plot(ax, strategy, shown, look, banded)
        ax.set(xlabel=view.axis_labels[0], ylabel=view.axis_labels[1])
        if not ax.lines:
            ax.text(0.5, 0.5, "no results yet", ha="center", transform=ax.transAxes)
            ax.set(xticks=[], yticks=[])
    return Chart(name, title, figure)


def bands(dataset: Dataset, looks: dict[str, Look]) -> Iterator[Chart]:
    """For each filter, a panel a strategy, beside random."""
    # Pool accuracy is measured on other examples, where other second metrics echo the first.
    main, *others = dataset.about["metrics"]
    for metric in (main, *{"pool_accuracy"}.intersection(others)):
        view = budget_view(dataset, metric)
        for name in dataset.filters:
            strategies = [each for each in dataset.strategies if (each, name) != ("random", "none")]
            if not strategies or not dataset.scores:
                continue
            title = dataset.name + (f" with {name}" if name != "none" else "")
            figure, axes = grid(
                [f"{each}\n{view.shortfall(each, name)}" for each in strategies],
                heading=title,
                note=explain([dataset], banded=True),
                legend=view.references,
                shared=True,
            )
            for ax, strategy in zip(axes, strategies, strict=True):
                view.plot_references(ax, band=True)
                look = FILTERED_RANDOM if strategy == "random" else looks[strategy]
                view.plot(ax, strategy, name, look, band=True)
            label_edges(axes, *view.axis_labels)
            stem = file_stem("bands", metric, name, dataset.name)
            yield Chart(stem, f"{title}: {metric_name(metric)} by strategy", figure, dataset.name)


def filters(dataset: Dataset, looks: dict[str, Look]) -> Iterator[Chart]:
    """A panel a strategy, with a line a filter."""
    if len(dataset.filters) < 2 or not dataset.scores:
        return
    view = budget_view(dataset)
    titles = [
        strategy
        + "".join(
            f"\n{name}: {gap}"
            for name in dataset.filters
            if (gap := view.shortfall(strategy, name))
        )
        for strategy in dataset.strategies
    ]
    legend = {f"filter: {name}": FILTERS[name] | {"color": "0.3"} for name in dataset.filters}
    note = explain([dataset], banded=True)
    legend = view.references | legend
    figure, axes = grid(titles, heading=dataset.name, note=note, legend=legend, shared=True)
    for ax, strategy in zip(axes, dataset.strategies, strict=True):
        view.plot_references(ax, band=False)
        for name in dataset.filters:
            view.plot(ax, strategy, name, looks[strategy] | FILTERS[name], band=True)
    label_edges(axes, *view.axis_labels)
    title = f"{dataset.name}: filters compared"
    yield Chart(file_stem("filters", dataset.name), title, figure, dataset.name)


def explain(datasets: list[Dataset], banded: bool) -> str:
    seeds = sorted({dataset.seeds for dataset in datasets})
    unfinished = any(dataset.missing for dataset in datasets)
    over = f"{'up to ' if unfinished or len(seeds) > 1 else ''}{seeds[-1]} seeds"
    note = "One seed, so no bands." if seeds == [1] else f"Lines: mean over {over}."
    if banded and seeds != [1]:
        note += " Bands: ± 1 standard deviation over seeds."
    if unfinished:
        note += (
            " Unfinished: a line averages only the seeds that got furthest,"
            " so lines may rest on different seeds."
        )
    return note
