"""How well each arm did."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from alqa.analysis.formatting import file_stem
from alqa.analysis.results import ARM, CASE, Case, StudyResults
from alqa.analysis.tables.names import in_words
from alqa.analysis.tables.table import NarrowTable, Table, arm_names, by_dataset, cells, mean_and_sd
from alqa.core.settings import FULL

DIFFERENCE = ("{difference:+z.2f}", " ({low:+z.2f} to {high:+z.2f})")
LABELS_SAVED = "{labels_saved:z.0%} ({labels_saved_low:z.0%} to {labels_saved_high:z.0%})"
AREA = "area under the learning curve, as its mean height with round 0 included"
FEWER_SEEDS = " † Unfinished: a mean over fewer seeds than planned, or none."


def with_full(case: Case, metric: str) -> pd.DataFrame:
    """Every arm, then the whole-pool reference if the study has one."""
    rows = case.arms(metric)
    if any(each["name"] == FULL for each in case.settings["strategies"]):
        scores = case.full(metric)
        names = {"dataset": case.name, "learner": case.learner, "metric": metric}
        names |= {"strategy": FULL, "filter": "none"}
        numbers = {"final": scores.mean(), "final_sd": scores.std(), "seeds": len(scores)}
        full = pd.DataFrame([{**names, **numbers, "verdict": "whole pool", "note": ""}])
        rows = pd.concat([rows, full], ignore_index=True)
    return rows.assign(unfinished=rows["seeds"] < case.seeds)


def all_arms(results: StudyResults) -> pd.DataFrame:
    """Of every data set, in its main metric."""
    return pd.concat([with_full(each, each.metric) for each in results.cases], ignore_index=True)


def daggers(rows: pd.DataFrame) -> np.ndarray:
    return np.where(rows["unfinished"], " †", "")


def stars(verdicts: pd.Series) -> np.ndarray:
    return np.where(verdicts.isin(["better", "worse"]), "*", "")


def dagger_note(rows: pd.DataFrame) -> str:
    return FEWER_SEEDS if rows["unfinished"].any() else ""


def comparisons(case: Case) -> Iterator[Table]:
    for metric in case.metrics:
        rows = with_full(case, metric)
        shown = {
            "Strategy": arm_names(rows) + daggers(rows),
            "Final": cells(rows, *mean_and_sd("final")),
            "Area": cells(rows, *mean_and_sd("aubc")),
            "Difference": cells(rows, *DIFFERENCE),
            "Verdict": rows["verdict"],
            "Detectable": cells(rows, "{detectable:.2f}"),
            "Labels saved": cells(rows, LABELS_SAVED),
        }
        notes = "".join(f" {note.capitalize()}." for note in rows["note"].unique() if note)
        if rows["unfinished"].any():
            shown["Seeds"] = cells(rows, "{seeds:d}", " ({paired_seeds:.0f})")
            notes += " Seeds: finished (and paired with random's)."
        spread = f"Mean ± SD over {case.seeds} seeds" if case.seeds > 1 else "One seed"
        caption = (
            f"{spread}. Area: the {AREA}. Difference: in "
            "area, from unfiltered random, paired by seed. In brackets: 95% intervals over seeds "
            "and test examples. Verdicts are Holm-corrected over the arms. Detectable: the true "
            "difference that would get a verdict about 80% of the time. Labels are counted in "
            f"{case.budget_unit}.{notes}{dagger_note(rows)}"
        )
        name = case.stem("comparison", metric)
        title = f"{case.label}: {case.metric_name(metric)} against random"
        yield Table(name, title, caption, rows, pd.DataFrame(shown), case.name, ("Final", "Area"))


def narrow_comparison(case: Case) -> Iterator[Table]:
    rows = with_full(case, case.metric)
    rows["margin"] = rows["high"] - rows["difference"]
    shown = {
        "Strategy": arm_names(rows) + daggers(rows),
        "Final": cells(rows, *mean_and_sd("final")),
        "Δ area": cells(rows, "{difference:+z.2f}", " ± {margin:.2f}") + stars(rows["verdict"]),
    }
    spread = f"mean ± SD over {case.seeds} seeds" if case.seeds > 1 else "one seed"
    caption = (
        f"Final: {spread}. Δ area: the learning curve's mean height minus unfiltered random's, ± "
        "half its 95% interval over seeds and test examples. * Better or worse than random after "
        f"Holm's correction.{dagger_note(rows)}"
    )
    name, title = case.stem("narrow", case.metric), f"{case.label}: {case.metric_name()}"
    yield NarrowTable(name, title, caption, rows, pd.DataFrame(shown), case.name, ("Final",))


def across_datasets(results: StudyResults) -> Iterator[Table]:
    """For each filter, every data set's final score and area."""
    arms = all_arms(results)
    own = pd.concat([each.against_unfiltered() for each in results.cases])
    own = own.set_index([*CASE, *ARM])[["difference", "verdict"]].add_prefix("filter_")
    arms = arms.join(own, on=[*CASE, *ARM])
    metrics = ", ".join(dict.fromkeys(each.metric_name() for each in results.datasets))
    for name, rows in arms.groupby("filter", sort=False):
        heading = "no filter" if name == "none" else in_words(name)
        caption = f"{metrics}: mean ± SD over seeds.{dagger_note(rows)}"
        data = rows[[*CASE, *ARM, "metric", "seeds", "final", "final_sd"]]
        shown = by_dataset(rows, cells(rows, *mean_and_sd("final")) + daggers(rows))
        title = f"Final scores, {heading}"
        yield Table(file_stem("final", name), title, caption, data, shown, ranked=tuple(shown))

        rows = rows[rows["strategy"] != FULL]
        verdict, rival = ("verdict", "random") if name == "none" else ("filter_verdict", "that")
        texts = cells(rows, *mean_and_sd("aubc"), " ({filter_difference:+z.2f})")
        caption = f"{metrics}: the {AREA}; mean ± SD over seeds."
        caption += "" if name == "none" else " In brackets: minus the same strategy unfiltered."
        caption += f" * Better or worse than {rival} after Holm's correction.{dagger_note(rows)}"
        columns = ["seeds", "aubc", "aubc_sd", "verdict", "filter_difference", "filter_verdict"]
        data = rows[[*CASE, *ARM, "metric", *columns]]
        shown = by_dataset(rows, texts + stars(rows[verdict]) + daggers(rows))
        title = f"Areas, {heading}"
        yield Table(file_stem("area", name), title, caption, data, shown, ranked=tuple(shown))


def filters(case: Case) -> Iterator[Table]:
    arms = with_full(case, case.metric)[[*ARM, "aubc", "aubc_sd", "unfinished"]]
    plain = arms[arms["filter"] == "none"].set_index("strategy").add_prefix("unfiltered_")
    rows = arms[arms["filter"] != "none"].join(plain, on="strategy", how="inner")
    if rows.empty:
        return
    pairs = case.against_unfiltered()[
        [*ARM, "difference", "low", "high", "verdict", "paired_seeds"]
    ]
    labels = case.finished("labels")
    ran_out = labels.groupby([*ARM, "seed"])["filter_ran_out"].sum().groupby(ARM).mean()
    rows = rows.merge(pairs, on=ARM, how="left").join(ran_out, on=ARM)
    rows["unfinished"] |= rows.pop("unfiltered_unfinished")
    shown = {
        "Strategy": arm_names(rows) + daggers(rows),
        "Unfiltered": cells(rows, *mean_and_sd("unfiltered_aubc")),
        "Filtered": cells(rows, *mean_and_sd("aubc")),
        "Difference": cells(rows, *DIFFERENCE),
        "Verdict": rows["verdict"].fillna("unfinished"),
        "Ran out": cells(rows, "{filter_ran_out:,.1f}"),
    }
    caption = (
        f"{case.metric_name()}: the {AREA}; mean ± SD over seeds. Differences are paired "
        "by seed, with 95% intervals; verdicts are Holm-corrected over the rows. Ran out: picks of "
        f"a run that were made after the filter had no open group left.{dagger_note(rows)}"
    )
    name, title = case.stem("filters"), f"{case.label}: each filter against none"
    data = rows.drop(columns="unfiltered_filter")
    yield Table(name, title, caption, data, pd.DataFrame(shown), case.name)
