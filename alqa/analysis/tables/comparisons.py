"""Comparisons beyond the one with random: with the baselines, between learners, in labels saved."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from alqa.analysis.baselines import BASELINES, PARTS
from alqa.analysis.curves import REFERENCE
from alqa.analysis.formatting import file_stem, number
from alqa.analysis.results import ARM, Case, Dataset
from alqa.analysis.tables.scores import (
    AREA,
    DIFFERENCE,
    LABELS_SAVED,
    dagger_note,
    daggers,
    with_full,
)
from alqa.analysis.tables.table import Table, arm_names, cells

MOST_BUDGETS = 6
UNITS = {"words": "words read", "values": "values marked"}


def beside_baselines(case: Case) -> Iterator[Table]:
    rows = case["baselines"]
    if rows.empty:
        return
    baselines = rows.assign(name=rows["baseline"].map(BASELINES).str.removeprefix("the "))
    arms = rows.assign(name=arm_names(rows), value=rows["final"])
    scores = pd.concat(
        each.groupby(["name", "metric"])["value"].mean().unstack().loc[each["name"].unique()]
        for each in (baselines, arms)
    )
    metrics = [name for name in (case.metric, *PARTS, *case.metrics[1:]) if name in scores]
    shown = scores[metrics].map(number).rename(columns=case.metric_name)
    caption = (
        "The last round's mean over finished seeds. The constant is one answer for all test "
        'examples: for each metric, the best of "no answer" and their commonest labels.'
    )
    if PARTS.keys() & metrics:
        caption += " The second and third scores divide the test set between them."
    title = f"{case.label}: beside the baselines"
    shown = shown.reset_index(names="Strategy", allow_duplicates=True)
    yield Table(case.stem("baselines"), title, caption, rows, shown, case.name)


def between_learners(dataset: Dataset) -> Iterator[Table]:
    for metric in dataset.metrics:
        rows = dataset.learner_pairs(metric)
        if rows.empty:
            continue
        shown = {
            "Strategy": arm_names(rows),
            "Learner": rows["learner"],
            "Against": rows["other_learner"],
            "Difference": cells(rows, *DIFFERENCE),
            "Verdict": rows["verdict"],
            "Detectable": cells(rows, "{detectable:.2f}"),
            "Final difference": cells(rows, "{final_difference:+z.2f}"),
            "Paired seeds": cells(rows, "{paired_seeds:.0f}"),
        }
        caption = (
            f"Each learner minus an earlier one, paired by seed. Difference: in the {AREA}. In "
            "brackets: 95% intervals over seeds and test examples. Verdicts are Holm-corrected "
            "over the rows. The difference of the final scores is not tested."
        )
        name = file_stem("learners", metric, dataset.name)
        title = f"{dataset.name}: {dataset.metric_name(metric)}, learners against each other"
        yield Table(name, title, caption, rows, pd.DataFrame(shown), dataset.name)


def savings(case: Case) -> Iterator[Table]:
    rows = case["savings"]
    if rows["labels_saved"].isna().all():
        return
    arms = with_full(case, case.metric)[[*ARM, "unfinished"]].merge(rows[ARM].drop_duplicates())
    shown = {"Strategy": arm_names(arms) + daggers(arms)}
    for header, own in columns(case, rows):
        shown[header] = cells(arms.merge(own, how="left", on=ARM), LABELS_SAVED)
    caption = (
        f"The share of random's labels that an arm does without, to reach random's "
        f"{case.metric_name()} at that budget, or its own last if that is lower; with 95% "
        "intervals. Further columns are for the last budget. Curves are taken as straight between "
        "rounds. A dash: the rival has not clearly risen over round 0 by then, or the arm has not "
        f"risen at all.{dagger_note(arms)}"
    )
    title = f"{case.label}: labels saved"
    yield Table(case.stem("savings"), title, caption, rows, pd.DataFrame(shown), case.name)


def columns(case: Case, rows: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    units = {"examples": case.unit} | UNITS
    budgeted, last = "words" if case.counts_words else "examples", int(rows["round"].max())
    rounds = np.unique(np.linspace(last, 0, MOST_BUDGETS, endpoint=False).round().clip(1))
    groups = dict(list(rows.groupby(["other_strategy", "unit", "round"], sort=False)))
    for round in rounds if last > MOST_BUDGETS else range(1, last + 1):
        if (own := groups.get((REFERENCE[0], budgeted, round))) is not None:
            yield f"At {own['budget'].mean():,.0f} {case.budget_unit}", own
    for (rival, unit, round), own in groups.items():
        if round == last and rival == REFERENCE[0] and unit != budgeted:
            yield f"In {units[unit]}", own
        elif round == last and rival != REFERENCE[0] and unit == budgeted:
            yield f"Against {rival}", own
