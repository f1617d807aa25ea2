"""Our numbers beside a paper's own, for a study that reproduces it."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from alqa.analysis.csv_files import read_csv
from alqa.analysis.results import ARM, CASE, StudyResults
from alqa.analysis.tables.costs import extra_contexts, sizes
from alqa.analysis.tables.scores import LABELS_SAVED
from alqa.analysis.tables.table import (
    Table,
    arm_names,
    by_dataset,
    case_names,
    cells,
    daggers,
    mean_and_sd,
)
from alqa.analysis.verdicts import intervals
from alqa.core.settings import FULL

FOLDER = Path(__file__).parents[1] / "published"
LIN = "Published: Lin (2024)."
LIN_AREA = "Its F1 is the area under the learning curve (AULC), so we subtract it from our area"
AZEEMI_BASELINES = {"random": "random", "uncertainty": "nsp", "diversity": "idds"}
FORMS_OF_HUDS = {"huds-unscaled": "huds"}
"""The paper can be read in two ways, so both stand beside its one number."""


def published(results: StudyResults) -> Iterator[Table]:
    kinds = {
        "lin2024": [lin_sizes, lin_scores, lin_query_times, lin_contexts],
        "azeemi2025": [azeemi_bleu],
        "gissin": [gissin_savings],
    }
    for kind in kinds.get(results.study["paper"], []):
        yield from kind(results)


def lin_sizes(results: StudyResults) -> Iterator[Table]:
    theirs = read_csv(FOLDER / "lin2024_datasets.csv").drop(columns="setting")
    theirs = theirs.rename(columns={"unique_contexts_in_pool": "pool_contexts"})
    rows = sizes(results).merge(theirs, on="dataset", suffixes=("", "_published"))
    shown = {"Data set": rows["dataset"]}
    for name in ("pool", "pool_contexts", "labelled", "test"):
        rows[f"{name}_difference"] = rows[name] - rows[f"{name}_published"]
        shown[name.replace("_", " ").capitalize()] = side_by_side(rows, name, ",.0f")
    caption = f"Ours / published (difference). {LIN}"
    title = "Data sets beside the published ones"
    yield Table("published-datasets", title, caption, rows, pd.DataFrame(shown))


def lin_arms(results: StudyResults) -> pd.DataFrame:
    theirs = read_csv(FOLDER / "lin2024_f1.csv").drop(columns="table")
    theirs = theirs.rename(columns={"f1": "published", "sd": "published_sd"})
    columns = [*CASE, *ARM, "seeds", "unfinished", "aubc", "aubc_sd", "final", "final_sd"]
    ours = results.all_arms()[columns]
    rows = ours[ours["dataset"].isin(theirs["dataset"])].merge(theirs, how="left")
    comparable = rows["aubc"].where(rows["strategy"] != FULL, rows["final"])
    return rows.assign(difference=comparable - rows["published"])


def lin_columns(rows: pd.DataFrame) -> dict[str, pd.Series]:
    return {
        "Strategy": arm_names(rows),
        "Our area": cells(rows, *mean_and_sd("aubc")),
        "Published F1": cells(rows, *mean_and_sd("published")),
        "Difference": cells(rows, "{difference:+z.2f}"),
        "Our final F1": cells(rows, *mean_and_sd("final")),
    }


def lin_scores(results: StudyResults) -> Iterator[Table]:
    arms = lin_arms(results)
    for case in results.cases:
        rows = arms[(arms["dataset"] == case.name) & (arms["learner"] == case.learner)]
        if rows.empty:
            continue
        caption = f"Mean ± SD over seeds. {LIN} {LIN_AREA} (for full, from our final F1)."
        shown = pd.DataFrame(lin_columns(rows))
        title = f"{case.label}: beside the published F1"
        stem = case.stem("published-f1")
        ranked = ("Our area", "Published F1", "Our final F1")
        yield Table(stem, title, caption, rows, shown, case.name, ranked)


def lin_query_times(results: StudyResults) -> Iterator[Table]:
    theirs = read_csv(FOLDER / "lin2024_query_hours.csv").assign(filter="none")
    rows = lin_arms(results).merge(theirs.rename(columns={"hours": "hours_published"}))
    by_case = {(each.name, each.learner): each.seconds for each in results.cases}
    times = pd.concat(by_case, names=CASE)
    hours = (times["score"] + times["select"]).rename("hours") / 3600
    rows = rows.join(hours, on=[*CASE, *ARM])
    rows["hours_difference"] = rows["hours"] - rows["hours_published"]
    shown = {"Data set": case_names(rows), **lin_columns(rows)}
    shown["Query hours"] = side_by_side(rows, "hours", ".2f")
    caption = (
        f"{LIN} {LIN_AREA}. Query hours: ours / published (difference); ours are scoring and "
        "selecting for one seed, on other hardware."
    )
    yield Table("published-bald", "BALD against BatchBALD", caption, rows, pd.DataFrame(shown))


def lin_contexts(results: StudyResults) -> Iterator[Table]:
    theirs = read_csv(FOLDER / "lin2024_extra_contexts.csv").assign(filter="unique_context")
    theirs = theirs.rename(columns={"extra_unique_contexts": "extra_contexts_published"})
    rows = pd.concat([extra_contexts(each) for each in results.cases]).merge(theirs)
    rows["extra_contexts_difference"] = rows["extra_contexts"] - rows["extra_contexts_published"]
    shown = by_dataset(rows, side_by_side(rows, "extra_contexts", ".0f") + daggers(rows))
    caption = f"Ours / published (difference). {LIN}"
    title = "Contexts gained by unique context, beside the published counts"
    yield Table("published-contexts", title, caption, rows, shown)


def azeemi_bleu(results: StudyResults) -> Iterator[Table]:
    theirs = read_csv(FOLDER / "azeemi2025_bleu.csv").rename(columns={"bleu": "published"})
    theirs.loc[theirs["batch"] == 5000, "dataset"] += "-5000"
    theirs["row"] = theirs.pop("strategy").replace(AZEEMI_BASELINES)
    ours = results.all_arms().query("filter == 'none'")
    ours = ours[[*CASE, "strategy", "seeds", "unfinished", "final", "final_sd"]]
    baselines = ours[ours["strategy"].isin(AZEEMI_BASELINES.values())]
    unfinished = baselines.groupby(CASE)["unfinished"].transform("any")
    strongest = baselines.assign(unfinished=unfinished).sort_values("final", ascending=False)
    strongest = strongest.drop_duplicates(CASE).assign(row="strongest_baseline")
    ours = pd.concat([ours.assign(row=ours["strategy"].replace(FORMS_OF_HUDS)), strongest])
    rows = theirs[["dataset", "row", "published"]].merge(ours)
    rows["difference"] = rows["final"] - rows["published"]
    names = rows["strategy"].where(
        rows["row"] != "strongest_baseline", rows["strategy"] + " (strongest baseline)"
    )
    shown = {
        "Data set": case_names(rows),
        "Strategy": names + daggers(rows),
        "Our final BLEU": cells(rows, *mean_and_sd("final")),
        "Published": cells(rows, "{published:.2f}"),
        "Difference": cells(rows, "{difference:+z.2f}"),
    }
    caption = (
        "Mean ± SD over seeds. Published: Azeemi, Qazi and Raza (2025). We take their uncertainty "
        "and diversity baselines to be nsp and idds. Each side has its own strongest baseline, and "
        "the row names ours. They adapt BART on 1,000 or 5,000 sentences a round: with another "
        "model or budget, only the order compares."
    )
    yield Table("published-bleu", "Beside the published BLEU", caption, rows, pd.DataFrame(shown))


def gissin_savings(results: StudyResults) -> Iterator[Table]:
    theirs = read_csv(FOLDER / "gissin_labels_saved.csv").assign(filter="none")
    ours = pd.concat(
        each.with_full(metric).assign(metric_name=each.metric_name(metric))
        for each in results.cases
        for metric in each.metrics
    )
    rows = ours.merge(theirs[["dataset", *ARM]]).merge(theirs, how="left")
    rows["published"] = rows["labels_saved_at_least"]
    rows["difference"] = rows["labels_saved"] - rows["published"]
    shown = {
        "Data set": case_names(rows),
        "Strategy": rows["strategy"] + daggers(rows),
        "Metric": rows["metric_name"],
        "Our labels saved": cells(rows, LABELS_SAVED),
        "Published": cells(rows, ">{published:.0%}"),
        "Difference": cells(rows, "{difference:+z.0%}"),
    }
    caption = (
        f"With 95% intervals {' or '.join(dict.fromkeys(map(intervals, results.datasets)))}. "
        "Published: Gissin, Introduction to Active Learning, which measures accuracy on its pool."
    )
    saved = ["labels_saved", "labels_saved_low", "labels_saved_high"]
    data = rows[[*CASE, "strategy", "metric", "seeds", *saved, "published", "difference"]]
    title = "Labels saved, beside the published claim"
    yield Table("published-labels-saved", title, caption, data, pd.DataFrame(shown))


def side_by_side(rows: pd.DataFrame, name: str, spec: str) -> pd.Series:
    theirs = cells(rows, f"{{{name}_published:{spec}}}", f" ({{{name}_difference:+z{spec}}})")
    return cells(rows, f"{{{name}:z{spec}}}") + " / " + theirs
