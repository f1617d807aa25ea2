"""The findings' tables. Every cell is plain text."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from alqa.analysis.csv_files import read_csv
from alqa.analysis.formatting import ABSENT, SPELLINGS
from alqa.analysis.results import Case
from alqa.analysis.tables import published
from alqa.analysis.tables.scores import LABELS_SAVED as SAVED
from alqa.analysis.tables.table import cells, mean_and_sd
from alqa.analysis.verdicts import DECIDED
from alqa.core.recommended import RECOMMENDED
from alqa.core.settings import FULL
from paper.savings import CONFIRMED, SIMPLE, four_savings, lead
from paper.studies import arm, board, boards, case, study

GAIN = "{difference:+z.1f}", " ({low:z.1f} to {high:z.1f})"
VARIANTS = {"huds-unscaled": "HUDS, not rescaled"}
CAUSES = {
    "learner": "The learner",
    "picking": "Picking",
    "both": "Both",
    "rival": "Picking, against the rival",
}


def spelled(strategies: Iterable[str]) -> list[str]:
    return [(SPELLINGS | VARIANTS).get(name, name.capitalize()) for name in strategies]


def arms(cases: Iterable[Case], strategy: str) -> pd.DataFrame:
    """A row a case."""
    rows = (arm(each.results.study["name"], each.name, strategy, each.learner) for each in cases)
    return pd.DataFrame(rows).reset_index(drop=True)


def leaderboard(group: str) -> pd.DataFrame:
    """Of the strategies that ran on all of its data sets."""
    rows = board(group).rows.dropna(subset="mean_rank")
    shown = {
        "Strategy": spelled(rows["strategy"]),
        "Rank": cells(rows, "{mean_rank:.1f}"),
        "Gain": cells(rows, *GAIN),
        "Verdict": rows["verdict"],
        "Labels saved": cells(rows, SAVED),
        "Worst data set": cells(rows, "{worst_dataset} ({worst_difference:+z.1f})"),
        "Seconds": cells(rows, "{seconds:.1f}"),
    }
    shown["Worst data set"] = shown["Worst data set"].str.replace(
        r"( \+ \w+)+", " etc.", regex=True
    )
    return pd.DataFrame(shown)


def by_dataset(*groups: str) -> pd.DataFrame:
    """The scores, and `recommended` against random."""
    cases = [each for group in groups for each in board(group).cases]
    random, picked, whole = (arms(cases, name) for name in ("random", RECOMMENDED, FULL))
    budgets = (f"{sum(each.settings['budget']['batch']):,} {each.budget_unit}" for each in cases)
    shown = {
        "Data set": random["dataset"],
        "Budget": list(budgets),
        "No labels": cells(random, "{initial:.1f}"),
        "Random": cells(random, "{final:.1f}"),
        "Picked": cells(picked, "{final:.1f}"),
        "Whole pool": cells(whole, "{final:.1f}"),
        "Gain": cells(picked, *GAIN),
        "Verdict": picked["verdict"],
        "Labels saved": cells(picked, SAVED),
    }
    return pd.DataFrame(shown)


def every_strategy(*datasets: str) -> pd.DataFrame:
    """Best first, by the mean of their gains."""
    gains, shown = {}, {}
    for own in (case("benchmark", name) for name in datasets):
        rows = own.arms(own.metric).dropna(subset="difference")
        rows = rows.set_index(rows["strategy"].map(own.uses))
        gains[own.name] = rows["difference"]
        shown[own.name] = cells(rows, *GAIN) + np.where(rows["verdict"].isin(DECIDED), " ★", "")
    order = pd.DataFrame(gains).mean(axis=1).sort_values(ascending=False).index
    table = pd.DataFrame(shown).reindex(order).fillna(ABSENT)
    return table.set_axis(spelled(order)).reset_index(names="Strategy")


def leads(*groups: str) -> pd.DataFrame:
    """Of `recommended`, over the strongest simple rival."""
    rows = pd.DataFrame(lead(board(group), SIMPLE) for group in groups)
    shown = {
        "Task": [board(group).label for group in groups],
        "Strongest simple rival": spelled(rows["strategy"]),
        "Lead over it": cells(rows, *GAIN),
        "Data sets won": cells(rows, "{wins} of {datasets}"),
    }
    return pd.DataFrame(shown)


def savings() -> pd.DataFrame:
    columns = {}
    for dataset in CONFIRMED:
        rows = four_savings(dataset)
        rises = rows.loc[["both", "picking"]]
        columns[dataset] = [
            *cells(rows, SAVED),
            *spelled([rows["against"]["rival"]]),
            *cells(rises, "{target:.1f} ({last_rise:+z.1f})"),
        ]
    random = (f"Random's last score, {which} learner" for which in ("plain", "default"))
    return pd.DataFrame({"Saved by": [*CAUSES.values(), "The rival is", *random]} | columns)


def variations(name: str, titles: dict[str, str]) -> pd.DataFrame:
    """Each strategy's gain over random, under each of a study's conditions or learners."""
    rows = []
    for learner, title in titles.items():
        cases = board("all", name, learner).cases
        gains = {each: cells(arms(cases, each), *GAIN) for each in (RECOMMENDED, "margin")}
        gains = dict(zip(spelled(gains), gains.values(), strict=True))
        gains["Random's last score"] = cells(arms(cases, "random"), "{final:.1f}")
        rows += [[title, what, *own] for what, own in gains.items()]
    datasets = [each.name for each in boards(name)[0].cases]
    table = pd.DataFrame(rows, columns=["With", "Strategy", *datasets])
    return table.assign(With=table["With"].mask(table["With"].duplicated(), ""))


def few_shots() -> pd.DataFrame:
    """Plain numbers: a row for each data set and number of labels to a class."""
    theirs = read_csv(published.FOLDER / "few_shot_intents.csv")
    rows = []
    for (dataset, shots), own in theirs.groupby(["dataset", "shots"], sort=False):
        picking = case("benchmark-few-shot", dataset)
        labels = shots * len(picking.settings["classes"])
        row = {"dataset": dataset, "shots": shots, "labels": labels}
        for name in ("random", RECOMMENDED):
            scores = picking.scores[picking.metric, name, "none"]
            row[name] = scores.loc[scores["examples"] == labels, "value"].mean()
        row["file"] = arm("benchmark-few-shot", f"{dataset}-{shots}", FULL)["final"]
        row["whole"] = picking.full(picking.metric).mean()
        rows.append(row | {"best": own["accuracy"].max(), "worst": own["accuracy"].min()})
    return pd.DataFrame(rows)


def beside_few_shots() -> pd.DataFrame:
    rows = few_shots()
    shown = {
        "Data set": rows["dataset"],
        "Labels": cells(rows, "{labels:,} ({shots} a class)"),
        "Published": cells(rows, "{worst:.1f} to {best:.1f}"),
        "Ours, same file": cells(rows, "{file:.1f}"),
        "Ours, random": cells(rows, "{random:.1f}"),
        "Ours, picked": cells(rows, "{recommended:.1f}"),
        "Ours, whole pool": cells(rows, "{whole:.1f}"),
    }
    return pd.DataFrame(shown)


def libraries(titles: dict[str, str]) -> pd.DataFrame:
    shown = {"Strategy": list(titles.values())}
    for own in study("benchmark-libraries").cases:
        rows = own.arms(own.metric).set_index("strategy").loc[list(titles)]
        picking = own.seconds[["score", "select"]].sum(axis=1).droplevel("filter")
        shown[f"{own.name}: last score"] = list(cells(rows, "{final:.1f}"))
        shown[f"{own.name}: gain"] = list(cells(rows, *GAIN))
        shown[f"{own.name}: seconds"] = [f"{picking[name]:.1f}" for name in titles]
    return pd.DataFrame(shown)


def confirmations(*names: str) -> pd.DataFrame:
    """`recommended` against random, in studies of one data set each."""
    cases = [study(name).cases[0] for name in names]
    rows = arms(cases, RECOMMENDED)
    shown = {
        "Study": list(names),
        "Metric": [each.metric_name() for each in cases],
        "No labels": cells(rows, "{initial:.1f}"),
        "Random": cells(arms(cases, "random"), "{final:.1f}"),
        "Picked": cells(rows, "{final:.1f}"),
        "Gain": cells(rows, "{difference:+z.2f}", " ({low:z.2f} to {high:z.2f})"),
        "Verdict": rows["verdict"],
        "Labels saved": cells(rows, SAVED),
    }
    return pd.DataFrame(shown)


def learners(name: str) -> pd.DataFrame:
    """Each on random labels, and its lead in area over the study's first learner."""
    tables = []
    for dataset in study(name).datasets:
        pairs = dataset.learner_pairs(dataset.metric).set_index("learner")
        pairs = pairs[pairs["other_learner"] == dataset.learners[0]].reindex(dataset.learners)
        rows, pairs = arms(dataset.cases, "random"), pairs.reset_index()
        shown = {
            "Data set": rows["dataset"],
            "Learner": rows["learner"],
            "No labels": cells(rows, "{initial:.1f}"),
            dataset.metric_name(): cells(rows, "{final:.1f}", " ± {final_sd:.1f}"),
            f"Area, minus {dataset.learners[0]}'s": cells(pairs, *GAIN),
            "Verdict": cells(pairs, "{verdict}"),
        }
        tables.append(pd.DataFrame(shown))
    return pd.concat(tables)


def thesis() -> pd.DataFrame:
    """The area under the F1 curve, or the whole pool's F1."""
    rows = pd.concat(published.lin_arms(study(f"lin2024-{name}")) for name in ("drop", "bioasq"))
    rows = rows.reset_index()
    rows["aubc"] = rows["aubc"].fillna(rows["final"])
    shown = {
        "Data set": rows["dataset"],
        "Strategy": spelled(rows["strategy"]),
        "Our seeds": cells(rows, "{seeds}"),
        "Ours": cells(rows, *mean_and_sd("aubc")),
        "Published": cells(rows, *mean_and_sd("published")),
        "Difference": cells(rows, "{difference:+z.2f}"),
    }
    return pd.DataFrame(shown)


def beside_published(name: str) -> pd.DataFrame:
    """As the study's own report has it."""
    (table,) = published.published(study(name))
    names = table.shown["Strategy"].str.partition(" ")
    return table.shown.assign(
        Strategy=pd.Series(spelled(names[0]), names.index) + names[1] + names[2]
    )
