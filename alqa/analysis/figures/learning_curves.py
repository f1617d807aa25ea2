"""Learning curves: all data sets at a glance, each strategy's spread, filters and learners."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from alqa.analysis.curves import REFERENCE
from alqa.analysis.figures.chart import MOST_BANDS, Chart, grid, mean_and_band, say_no_results
from alqa.analysis.figures.scales import Scale, scale_note, set_budget_axis
from alqa.analysis.figures.styles import FILTERS, FULL, Style, arm_style, learner_styles, panels_of
from alqa.analysis.formatting import file_stem
from alqa.analysis.results import Case, Dataset, StudyResults
from alqa.core.errors import InputError

MOST_PANELS = 36
"""Beyond so many, a data set's strategies share one panel."""
Arm = tuple[str, str]


@dataclass(frozen=True)
class View:
    """One metric of a data set against one count of labels."""

    case: Case
    metric: str
    x: str
    """`examples`, `words` or `cost`."""

    @property
    def axis_labels(self) -> tuple[str, str]:
        is_source = self.x == "words" and self.case.about["paid_by_word"]
        unit = "source words" if is_source else self.case.results.named(self.case.units[self.x])
        x = f"Labelling cost ({unit})" if self.x == "cost" else f"Labelled {unit}"
        return x, f"{self.case.metric_name(self.metric)} (0–100)"

    @cached_property
    def budgets(self) -> np.ndarray:
        """What a usual run has spent by each round."""
        keys = [(self.metric, *arm) for arm in self.case.planned]
        runs = [self.case.scores[key] for key in keys if key in self.case.scores]
        if not runs:
            return np.empty(0)
        return pd.concat(runs).groupby("round")[self.x].median().dropna().to_numpy(float)

    def runs(self, strategy: str, filter_name: str) -> pd.DataFrame:
        """The seeds that got furthest, so that a line averages the same seeds all along."""
        rows = self.case.scores.get((self.metric, strategy, filter_name))
        if rows is None:
            return pd.DataFrame(columns=["seed", "round"])
        return rows[rows.groupby("seed")["round"].transform("max") == rows["round"].max()]

    def shortfall(self, strategy: str, filter_name: str) -> str:
        """How an arm's line falls short of the plan; empty if it does not."""
        runs = self.runs(strategy, filter_name)
        seeds, last = runs["seed"].nunique(), runs["round"].max()
        if not seeds:
            return "no results"
        parts = [f"{seeds} of {self.case.seeds} seeds"] * (seeds < self.case.seeds)
        parts += [f"to round {last}"] * int(last < self.case.settings["budget"]["rounds"])
        return ", ".join(parts)

    def plot(self, ax: Axes, arm: Arm, style: Style, band: bool) -> None:
        if len(runs := self.runs(*arm)):
            rounds = runs.groupby("round")
            sd = rounds["value"].std() if band else None
            if arm[0] in self.case.exploratory:  # One of a sweep may equal a tested arm.
                style = style | {"zorder": 1.9}
            mean_and_band(ax, rounds[self.x].mean(), rounds["value"].mean(), sd, style)

    def plot_all(self, ax: Axes, lines: dict[Arm, Style], band: bool) -> None:
        """Those arms, and the whole pool's score."""
        for arm, style in lines.items():
            self.plot(ax, arm, style, band)
        if len(full := self.case.full(self.metric)):
            ax.axhline(full.mean(), **FULL)

    def anchors(self, styles: dict[str, Style]) -> dict[Arm, Style]:
        return {arm: arm_style(arm, styles) for arm in self.case.anchors}

    def legend(self, lines: dict[Arm, Style], usual_filter: str = "none") -> dict[str, Style]:
        """Of what `plot_all` draws."""
        results = self.case.results

        def label(strategy: str, name: str) -> str:
            if name == usual_filter:
                is_filtered_random = strategy == "random" and name != "none"
                return results.arm_label(strategy) + ", filtered" * is_filtered_random
            return results.arm_label(strategy, name) + ", no filter" * (name == "none")

        drawn = {label(*arm): style for arm, style in lines.items() if len(self.runs(*arm))}
        return drawn | ({results.full_label: FULL} if len(self.case.full(self.metric)) else {})

    def set_axis(self, ax: Axes) -> Scale:
        return set_budget_axis(ax, self.budgets, self.case.results.figure.log)


class Panel(NamedTuple):
    title: str
    view: View
    lines: dict[Arm, Style]
    usual_filter: str = "none"


def budget_view(case: Case, metric: str | None = None) -> View:
    view = View(case, metric or case.metric, case.results.figure.x or case.counts)
    if view.x != "examples" and case.results.figure.x and case.scores and not len(view.budgets):
        raise InputError(f"the runs on {case.name} did not count their {view.x}: remove 'x'")
    return view


def overviews(results: StudyResults, styles: dict[str, Style]) -> Iterator[Chart]:
    cases = results.cases
    yield overview("curves", "Learning curves", [budget_view(each) for each in cases], styles)
    for name in results.filters:
        if name != "none":
            views = [budget_view(each) for each in cases if name in each.filters]
            yield overview(file_stem("curves", name), f"Curves with {name}", views, styles, name)
    by_unit: dict[str, list[View]] = {}
    for case in cases:
        counts = ["words"] * case.about["paid_by_word"] + ["cost"] * (case.counts == "cost")
        for x in ["examples", *counts] if counts else []:
            unit = case.unit if x == "examples" else x
            by_unit.setdefault(unit, []).append(View(case, case.metric, x))
    for unit, views in by_unit.items():
        title = "Curves against cost" if unit == "cost" else f"Curves against {unit} labelled"
        yield overview(file_stem("curves", unit), title, views, styles)
    for metric in dict.fromkeys(name for each in cases for name in each.metrics[1:]):
        views = [budget_view(each, metric) for each in cases if metric in each.metrics]
        title = f"Curves: {views[0].case.metric_name(metric)}"
        yield overview(file_stem("curves", metric), title, views, styles)


def overview(
    name: str,
    title: str,
    views: list[View],
    styles: dict[str, Style],
    filter_name: str | None = None,
) -> Chart:
    """A panel for each data set and group of strategies."""
    groups = [families(view.case) for view in views]
    if sum(map(len, groups)) > MOST_PANELS:
        groups = [{"": list(dict.fromkeys(chain(*own.values())))} for own in groups]
    panels = []
    for view, own_groups in zip(views, groups, strict=True):
        case = view.case
        shown = filter_name or case.base_filter
        for family, strategies in own_groups.items():
            anchors = [strategy for strategy, _ in case.anchors]
            arms = [(strategy, shown) for strategy in ["random", *anchors, *strategies]]
            lines = view.anchors(styles) | {arm: arm_style(arm, styles, shown) for arm in arms}
            heading = case.label + (f": {family}" if family else "")
            heading += f"\nwith {shown}" if shown != "none" else ""
            panels.append(
                Panel(heading + "\n(unfinished)" * bool(case.missing), view, lines, shown)
            )
    counts = {len(each) for each in groups}
    return curves(name, title, panels, max(counts) if len(counts) == 1 and counts != {1} else None)


def families(case: Case) -> dict[str, list[str]]:
    """The strategies besides random and the reference, by panel."""
    anchors = {"random", *(strategy for strategy, _ in case.anchors)}
    uses = {name: case.uses[name] for name in case.strategies if name not in anchors}
    return panels_of(uses, case.exploratory)


def chosen(results: StudyResults, styles: dict[str, Style]) -> Chart:
    """The arms of a named figure, with a panel for each data set."""
    panels = [
        Panel(case.title, budget_view(case), {arm: arm_style(arm, styles) for arm in case.shown})
        for case in results.cases
    ]
    return curves("curves", "Learning curves", panels)


def curves(name: str, title: str, panels: list[Panel], columns: int | None = None) -> Chart:
    views = [panel.view for panel in panels]
    settings = views[0].case.results.figure
    legend: dict[str, Style] = {}
    for _, view, lines, usual_filter in panels:
        legend |= view.legend(lines, usual_filter)
    few_lines = all(len(panel.lines.keys() - {REFERENCE}) <= MOST_BANDS for panel in panels)
    banded = few_lines if settings.bands is None else settings.bands
    is_alike = len({view.axis_labels for view in views}) == 1
    figure, axes = grid(
        [panel.title for panel in panels],
        legend=legend,
        columns=columns,
        size=(3.4, 2.8) if len(panels) <= 3 else (2.7, 2.2),
        shared_axes=views[0].axis_labels if is_alike else None,
        same_scales=False,
        fit=settings,
    )
    first_panel: dict[View, Axes] = {}
    scales = []
    for ax, (_, view, lines, _) in zip(axes, panels, strict=True):
        if first_panel.setdefault(view, ax) is not ax:
            ax.sharey(first_panel[view])
        scales.append(view.set_axis(ax))
        view.plot_all(ax, lines, banded)
        if not is_alike:
            ax.set(xlabel=view.axis_labels[0], ylabel=view.axis_labels[1])
    for ax in axes:  # Last, as it fixes the ticks of all panels that share an axis.
        if not ax.lines:
            say_no_results(ax)
    return Chart(
        name, title, explain([view.case for view in views], banded) + scale_note(scales), figure
    )


def bands(case: Case, styles: dict[str, Style]) -> Iterator[Chart]:
    """For each filter, a panel a strategy, beside random and the reference."""
    # A score on the pool is measured on other examples, where other second metrics echo the first.
    main, *others = case.metrics
    for metric in (main, *(name for name in others if name.startswith("pool_"))):
        view = budget_view(case, metric)
        anchors = view.anchors(styles)
        for name in case.filters:
            strategies = [each for each in case.strategies if (each, name) not in anchors]
            if not strategies or not case.scores:
                continue
            title = case.label + (f" with {name}" if name != "none" else "")
            figure, axes = grid(
                [
                    f"{case.results.named(each)}\n{view.shortfall(each, name)}"
                    for each in strategies
                ],
                heading=title,
                legend=view.legend(anchors, name),
                shared_axes=view.axis_labels,
            )
            scale = view.set_axis(axes[0])
            for ax, strategy in zip(axes, strategies, strict=True):
                own = {(strategy, name): arm_style((strategy, name), styles, name)}
                view.plot_all(ax, anchors | own, band=True)
            note = explain([case], banded=True) + scale_note([scale])
            stem = case.stem("bands", metric, name)
            yield Chart(
                stem, f"{title}: {case.metric_name(metric)} by strategy", note, figure, case.name
            )


def filters(case: Case, styles: dict[str, Style]) -> Iterator[Chart]:
    """A panel a strategy, with a line a filter."""
    if len(case.filters) < 2 or not case.scores:
        return
    view = budget_view(case)
    anchors = view.anchors(styles)
    lines = {name: (view, name) for name in case.filters}
    titles = [panel_title(case.results.named(each), each, lines) for each in case.strategies]
    legend = {f"filter: {name}": FILTERS[name] | {"color": "0.3"} for name in case.filters}
    legend = view.legend(anchors, usual_filter="") | legend
    figure, axes = grid(titles, heading=case.label, legend=legend, shared_axes=view.axis_labels)
    note = explain([case], banded=True) + scale_note([view.set_axis(axes[0])])
    for ax, strategy in zip(axes, case.strategies, strict=True):
        view.plot_all(ax, anchors, band=False)
        for name in case.filters:
            view.plot(ax, (strategy, name), styles[strategy] | FILTERS[name], band=True)
    title = f"{case.label}: filters compared"
    yield Chart(case.stem("filters"), title, note, figure, case.name)


def learners(datasets: list[Dataset], filter_name: str | None = None) -> Iterator[Chart]:
    """A panel for each data set and arm, with a line for each learner or condition."""
    datasets = [each for each in datasets if each.learners and len(each["metrics"])]
    panels = [
        (dataset, arm)
        for dataset in datasets
        for arm in (dataset.planned if filter_name else dataset.shown)
        if filter_name in (None, arm[1])
    ]
    if not panels:
        return
    first, results = datasets[0], datasets[0].results
    cases = [case for dataset in datasets for case in dataset.cases]
    views = {each: {case.learner: budget_view(case) for case in each.cases} for each in datasets}
    styles = learner_styles(dict.fromkeys(case.learner for case in cases))
    legend = {results.named(learner): style for learner, style in styles.items()}
    if any(len(case.full(case.metric)) for case in cases):
        legend[results.full_label] = FULL
    titles = []
    for dataset, (strategy, name) in panels:
        title = results.named(strategy) if filter_name else results.arm_label(strategy, name)
        lines = {learner: (view, name) for learner, view in views[dataset].items()}
        titles.append(
            panel_title(f"{dataset.label}: " * (len(datasets) > 1) + title, strategy, lines)
        )
    heading = ", ".join(each.label for each in datasets)
    heading += f" with {filter_name}" if filter_name not in (None, "none") else ""
    figure, axes = grid(
        titles,
        heading=heading if filter_name else "",
        legend=legend,
        shared_axes=views[first][first.learners[0]].axis_labels,
        same_scales=len(datasets) == 1,
        fit=results.figure,
    )
    banded, scales = results.figure.bands is not False, []
    for ax, (dataset, arm) in zip(axes, panels, strict=True):
        # Conditions differ in their batches, and the smallest show the most.
        scales.append(max(views[dataset].values(), key=lambda each: len(each.budgets)).set_axis(ax))
        for learner, view in views[dataset].items():
            view.plot(ax, arm, styles[learner], banded)
        for case in dataset.cases:
            if len(full := case.full(case.metric)):
                ax.axhline(full.mean(), **FULL | {"color": styles[case.learner]["color"]})
    stem = file_stem("learners", filter_name or "none", first.name)
    note = explain(cases, banded) + scale_note(scales)
    yield Chart(stem, f"{heading}: {first.variant}s compared", note, figure, first.name)


def panel_title(title: str, strategy: str, lines: dict[str, tuple[View, str]]) -> str:
    """The title, then each of its lines (a view and a filter, by name) that is unfinished."""
    gaps = {line: view.shortfall(strategy, name) for line, (view, name) in lines.items()}
    return "\n".join([title, *(f"{line}: {gap}" for line, gap in gaps.items() if gap)])


def explain(cases: list[Case], banded: bool) -> str:
    seeds = sorted({case.seeds for case in cases})
    unfinished = any(case.missing for case in cases)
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
