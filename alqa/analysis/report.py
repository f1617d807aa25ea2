"""Drawing a study's tables, figures and report from its data files."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, product
from pathlib import Path

import pandas as pd

from alqa.analysis.csv_files import csv_text
from alqa.analysis.figures import (
    across,
    boundaries,
    comparisons,
    learning_curves,
    named,
    plane,
    recall,
    sweeps,
)
from alqa.analysis.figures.chart import Chart, theme
from alqa.analysis.figures.styles import Style, strategy_styles
from alqa.analysis.formatting import arm_name, case_name, file_stem
from alqa.analysis.leaderboard import all_rows, groups_of, leaderboards
from alqa.analysis.pages import page
from alqa.analysis.presentation import Presentation
from alqa.analysis.results import PRESENTATION, StudyResults
from alqa.analysis.tables import costs, published, scores
from alqa.analysis.tables.leaderboards import leaderboard
from alqa.analysis.tables.table import NarrowTable, Table
from alqa.core.errors import InputError
from alqa.core.files import atomic
from alqa.core.references import bibtex

MANIFEST = "drawn.txt"
"""Lists what the last draw wrote, so that the next removes only its own outdated files."""


def draw(folder: Path, presentation: Presentation | None = None) -> list[str]:
    """Draw all of `figures/<study>`, and name the files. None is written until all are rendered.

    The folder keeps the `presentation`, for a later draw that is given none.
    """
    results = StudyResults(folder, presentation)
    check(results)
    charts: list[Chart] = []
    files: dict[str, bytes] = {}
    with theme(names_in(results)):
        for chart in all_charts(results):
            charts.append(chart)
            files |= chart.render()
    tables = [table for table in all_tables(results) if len(table.data)]
    for table in tables:
        files |= table.files()
    on_page = [table for table in tables if not isinstance(table, NarrowTable)]
    captions = "\n".join(f"{each.name}.pdf\n{each.title}. {each.note}\n" for each in charts)
    files["report.html"] = page(results, charts, on_page, files).encode()
    files["captions.txt"] = captions.encode()
    files["references.bib"] = bibtex(methods(results)).encode()
    if len(pooled := all_rows(leaderboards(results))):
        files["leaderboard.csv"] = csv_text(without_unused(pooled, results).round(6)).encode()
        files["leaderboard.html"] = page(results, charts, on_page, files, "leaderboard").encode()
    files["contents.json"] = as_json(list(contents(results, charts, tables)))
    if chosen := results.presentation.model_dump(mode="json", exclude_defaults=True):
        files[PRESENTATION] = as_json(chosen)
    replace_outputs(folder, files)
    return list(files)


def as_json(value: object) -> bytes:
    return f"{json.dumps(value, indent=1, ensure_ascii=False)}\n".encode()


def contents(
    results: StudyResults, charts: list[Chart], tables: list[Table]
) -> Iterator[dict[str, str | None]]:
    """What was drawn, for an index such as Snakemake's report."""
    about = f"{results.study['name']}: the report", results.study["description"]
    entries: list[tuple[str | None, ...]] = [("report.html", None, *about, "Report", None)]
    for chart in charts:
        files = f"{chart.name}.pdf", f"{chart.name}.png"
        entries.append((*files, chart.title, chart.note, chart.category, chart.dataset))
    for table in tables:
        stem = f"tables/{table.name}"
        files = f"{stem}.tex", f"{stem}.csv"
        shown = (files[0], None) if isinstance(table, NarrowTable) else files
        entries.append((*shown, table.title, table.full_caption, table.category, table.dataset))
    keys = ("file", "preview", "title", "caption", "category", "dataset")
    return (dict(zip(keys, entry, strict=True)) for entry in entries)


def check(results: StudyResults) -> None:
    """A study's names are checked when it is read, but its classes are known only now."""
    datasets = results.datasets
    try:
        results.presentation.check(
            datasets=[each.name for each in datasets],
            learners={
                name for each in datasets for name in chain(each.parts, *each.parts.values())
            },
            strategies={name for each in datasets for name in each.uses},
            filters=results.filters,
            classes=set(results["recall"]["class"]) or None,
            groups=results.presentation.pooled or groups_of(results),
        )
    except InputError as error:
        raise InputError(f"{results.study['name']}: {error}") from None


def names_in(results: StudyResults) -> str:
    """All that a user named, and that a figure may show."""
    names = [*results["points"]["label"].unique(), *results["recall"]["class"].unique()]
    for dataset in results.datasets:
        names += [*dataset.strategies, *map(dataset.metric_name, dataset.metrics)]
        names += [dataset.name, *dataset.learners, str(dataset.sweeps), dataset.budget_unit]
    return "".join(names) + results.presentation.model_dump_json()


def all_charts(results: StudyResults) -> Iterator[Chart]:
    """A named figure takes the place of one of the report's own with the same name."""
    styles = strategy_styles(name for dataset in results.datasets for name in dataset.strategies)
    yield from named.named(results, styles)
    taken = results.presentation.figures
    yield from (chart for chart in own_charts(results, styles) if chart.name not in taken)


def own_charts(results: StudyResults, styles: dict[str, Style]) -> Iterator[Chart]:
    for board in leaderboards(results):
        yield from across.pooled(board, results, styles)
        yield from across.ranks(board, results)
    yield from comparisons.differences(results, styles)
    yield from learning_curves.overviews(results, styles)
    yield from sweeps.sweeps(results, styles)
    for dataset in results.datasets:
        for name in dataset.filters if len(dataset.learners) > 1 else ():
            yield from learning_curves.learners([dataset], name)
        for case in dataset.cases:
            yield from learning_curves.bands(case, styles)
            yield from learning_curves.filters(case, styles)
            yield from comparisons.wins(case)
            yield from recall.recall([case], styles)
            yield from plane.planes(case, styles)
            yield from boundaries.steps(case)
        yield from boundaries.scenarios(dataset)


def all_tables(results: StudyResults) -> Iterator[Table]:
    cases = {case_name(case.name, case.learner): case.label for case in results.cases}
    arms, study = paper_names(results), file_stem(results.study["name"])
    for table in tables_in_order(results):
        data = without_unused(table.data, results)
        yield replace(table, data=data, arms=arms, names=results.names | cases, study=study)


def without_unused(rows: pd.DataFrame, results: StudyResults) -> pd.DataFrame:
    return rows.drop(columns=[] if results.has_learners else "learner", errors="ignore")


def paper_names(results: StudyResults) -> dict[str, str]:
    """For every arm, by its id."""
    strategies = dict.fromkeys(name for each in results.datasets for name in each.uses)
    arms = product(strategies, ["none", *results.filters])
    return {arm_name(*arm): results.arm_label(*arm, in_paper=True) for arm in arms}


def tables_in_order(results: StudyResults) -> Iterator[Table]:
    for board in leaderboards(results):
        yield from leaderboard(board)
    yield from costs.datasets(results)
    yield from scores.metric_example(results)
    yield from scores.across_datasets(results)
    yield from costs.contexts(results)
    for dataset in results.datasets:
        yield from scores.between_learners(dataset)
        for case in dataset.cases:
            yield from scores.beside_baselines(case)
            yield from scores.against_reference(case)
            yield from scores.narrow_comparison(case)
            yield from scores.savings(case)
            yield from scores.filters(case)
            yield from scores.recall(case)
            yield from costs.costs(case)
    yield from published.published(results)


def methods(results: StudyResults) -> Iterator[str]:
    """What a paper on the study would cite, as `bibtex` names it."""
    yield from ("alqa", results.study["paper"] or "", *results.filters)
    for dataset in results.datasets:
        for strategy in dataset.settings["strategies"]:
            yield strategy["use"]
            if strategy.get("noise"):
                yield "noise"
        for learner in (dataset.about["learners"] or {"": dataset.settings}).values():
            if learner.get("training", {}).get("averaging"):
                yield "averaging"


def replace_outputs(folder: Path, files: dict[str, bytes]) -> None:
    manifest = folder / MANIFEST
    outdated = set(manifest.read_text("utf-8").split()) - set(files) if manifest.exists() else set()
    for path in [*folder.glob("*.*"), *folder.glob("tables/*")]:
        if path.relative_to(folder).as_posix() in outdated:
            path.unlink()
    # The manifest goes first, so that a crash leaves no file that it does not list.
    listing = "".join(f"{name}\n" for name in sorted(files)).encode()
    for name, content in {MANIFEST: listing, **files}.items():
        with atomic(folder / name) as scratch:
            scratch.write_bytes(content)
