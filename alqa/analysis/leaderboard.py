"""Which data sets of a study are answered for together, and how each arm did over them."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
import scipy

from alqa.analysis.comparison import NO_RISE, Row
from alqa.analysis.formatting import case_name, file_stem, in_words
from alqa.analysis.inference import ALPHA, EXPLORATORY, holm
from alqa.analysis.pooling import PooledEffect, Ranking
from alqa.analysis.presentation import MIN_DATASETS
from alqa.analysis.results import ARM, Case, Dataset, StudyResults

COLUMNS = [
    *("group", "task", "learner", *ARM, "metric", "datasets", "mean_rank", "difference", "low"),
    *("high", "verdict", "p_value", "p_holm", "wins", "ties", "losses", "shown_better"),
    *("shown_worse", "labels_saved", "labels_saved_low", "labels_saved_high"),
    *("labels_saved_datasets", "worst_dataset", "worst_difference", "seconds", "unfinished"),
]
CATEGORY = "Across data sets"
TOO_FEW = "too few data sets"


@dataclass(frozen=True, eq=False)
class Leaderboard:
    """A group of data sets under one learner."""

    group: str
    learner: str
    units: list[list[Case]]
    """The data sets in an inner list are not independent, and count as one."""
    metric: str | None = None
    """By default each data set's main one."""

    @property
    def cases(self) -> list[Case]:
        return [case for unit in self.units for case in unit]

    @property
    def results(self) -> StudyResults:
        return self.cases[0].results

    @property
    def label(self) -> str:
        group = self.results.names.get(self.group, in_words(self.group).capitalize())
        return case_name(group, self.results.named(self.learner))

    @property
    def metric_name(self) -> str:
        return ", ".join(dict.fromkeys(case.metric_name(self.metric) for case in self.cases))

    def stem(self, kind: str) -> str:
        return file_stem(kind, case_name(self.group, self.learner, "-"))

    @cached_property
    def by_unit(self) -> pd.DataFrame:
        """A row for each arm and unit, with the mean over the unit's data sets."""
        rows = pd.concat(
            of_case(case, self.metric or case.metric).assign(unit=index, members=len(unit))
            for index, unit in enumerate(self.units)
            for case in unit
        )
        means = ["aubc", "difference", "error", "log_ratio", "seconds", "members"]
        return rows.groupby([*ARM, "unit"], sort=False).agg(
            **{name: (name, "mean") for name in means},
            **{name: (name, "all") for name in ("shown_better", "shown_worse")},
            **{name: (name, "any") for name in ("exploratory", "fails_to_rise", "unfinished")},
            dataset=("dataset", " + ".join),
            areas=("aubc", "count"),
        )

    @cached_property
    def ranking(self) -> Ranking:
        """Of the arms that have an area on every data set, and are not exploratory."""
        rows = self.by_unit
        ranked = rows[(rows["areas"] == rows["members"]) & ~rows["exploratory"]]
        areas = ranked["aubc"].unstack(ARM).reindex(range(len(self.units)))
        return Ranking(areas.dropna(axis=1))

    @cached_property
    def rows(self) -> pd.DataFrame:
        """A row an arm, by mean rank."""
        ranks = self.ranking.means.to_dict()
        rows = pd.DataFrame(
            [
                dict(zip(ARM, arm, strict=True), mean_rank=ranks.get(arm, np.nan))
                | self.standing(arm, own)
                for arm, own in self.by_unit.groupby(ARM, sort=False)
            ],
            columns=COLUMNS,
        )
        tested = rows[rows["verdict"] == "no evidence"]
        rows["p_holm"] = pd.Series(holm(tested["p_value"].to_numpy()), tested.index)
        outcomes = np.where(rows["difference"] > 0, "better", "worse")
        rows["verdict"] = rows["verdict"].mask(rows["p_holm"] <= ALPHA, outcomes)
        tasks = dict.fromkeys(case.settings["task"] for case in self.cases)
        metrics = dict.fromkeys(self.metric or case.metric for case in self.cases)
        rows = rows.assign(group=self.group, learner=self.learner)
        rows = rows.assign(task=", ".join(tasks), metric=", ".join(metrics))
        counts = ["wins", "ties", "losses", "shown_better", "shown_worse", "labels_saved_datasets"]
        rows = rows.astype(dict.fromkeys(counts, "Int64"))
        return rows.sort_values("mean_rank", kind="stable", ignore_index=True)

    def standing(self, arm: tuple[str, str], units: pd.DataFrame) -> Row:
        """Before Holm's correction, so no arm is better or worse yet."""
        row = {"seconds": units["seconds"].mean(), "unfinished": units["unfinished"].any()}
        if arm == self.results.reference:
            return row | {"datasets": units["aubc"].count(), "verdict": "reference"}
        is_exploratory = units["exploratory"].any()
        units = units.dropna(subset="difference")
        verdict = TOO_FEW if len(units) < MIN_DATASETS else "no evidence"
        row |= {"datasets": len(units), "verdict": EXPLORATORY if is_exploratory else verdict}
        return row | against_reference(units) | labels_saved(units) if len(units) else row


def of_case(case: Case, metric: str) -> pd.DataFrame:
    """What is pooled of each arm."""
    rows = case.arms(metric).join(case.seconds.sum(axis=1).rename("seconds"), on=ARM)
    is_reference = [arm == case.results.reference for arm in case.planned]
    return rows.assign(
        error=standard_errors(rows).fillna(0),
        log_ratio=np.log1p(-rows["labels_saved"].astype(float)),
        shown_better=rows["verdict"].str.startswith("better"),
        shown_worse=rows["verdict"].str.startswith("worse"),
        exploratory=rows["strategy"].isin(case.exploratory) & ~np.array(is_reference, bool),
        fails_to_rise=rows["note"] == NO_RISE,
        unfinished=rows["seeds"] < case.seeds,
    )


def standard_errors(tests: pd.DataFrame) -> pd.Series:
    """Of paired differences, from their intervals on one pool."""
    quantiles = scipy.special.stdtrit(tests["paired_seeds"].astype(float) - 1, 1 - ALPHA / 2)
    return (tests["pool_high"] - tests["pool_low"]) / 2 / quantiles


def against_reference(units: pd.DataFrame) -> Row:
    gaps = units["difference"].to_numpy()
    effect = PooledEffect.of(gaps, units["error"].to_numpy())
    return {
        "difference": effect.mean,
        "low": effect.low,
        "high": effect.high,
        "p_value": effect.p_value,
        "wins": np.sum(gaps > 0),
        "ties": np.sum(gaps == 0),
        "losses": np.sum(gaps < 0),
        "shown_better": units["shown_better"].sum(),
        "shown_worse": units["shown_worse"].sum(),
        "worst_dataset": units["dataset"].iloc[gaps.argmin()],
        "worst_difference": gaps.min(),
    }


def labels_saved(units: pd.DataFrame) -> Row:
    """From the geometric mean of the ratios of labels, in which half and twice as many cancel."""
    if units["fails_to_rise"].any():  # A mean over the other data sets would flatter the arm.
        return {}
    log_ratios = units["log_ratio"].dropna().to_numpy()
    ratio = PooledEffect.of(log_ratios)
    saved = -np.expm1([ratio.mean, ratio.high, ratio.low])
    names = ["labels_saved", "labels_saved_low", "labels_saved_high"]
    return dict(zip(names, saved, strict=True), labels_saved_datasets=len(log_ratios))


@lru_cache(1)  # Figures, tables and the page each ask.
def leaderboards(results: StudyResults, metric: str | None = None) -> list[Leaderboard]:
    """With a `metric`, of the data sets that have it."""
    boards = []
    for group, units in groups_of(results).items():
        cases = [[case for dataset in unit for case in dataset.cases] for unit in units]
        for learner in dict.fromkeys(case.learner for unit in cases for case in unit):

            def belongs(case: Case, learner: str = learner) -> bool:
                has_metric = (metric or case.metric) in case.metrics
                return case.learner == learner and has_metric and bool(case.planned)

            own = [kept for unit in cases if (kept := list(filter(belongs, unit)))]
            if len(own) >= results.presentation.fewest_pooled:
                boards.append(Leaderboard(group, learner, own, metric))
    return boards


def groups_of(results: StudyResults) -> dict[str, list[list[Dataset]]]:
    """Those that the study names, or else one for each task and main metric.

    There, data sets whose test examples have one source count as one.
    """
    if named := results.presentation.pooled:
        datasets = {each.name: each for each in results.datasets}
        return {
            group: [[datasets[name] for name in unit] for unit in units]
            for group, units in named.items()
        }
    groups: dict[str, dict[str, list[Dataset]]] = {}
    for dataset in results.datasets:
        task = dataset.settings["task"]
        metrics = {each.metric for each in results.datasets if each.settings["task"] == task}
        group = task if len(metrics) == 1 else f"{task}-{dataset.metric}"
        source = (dataset.settings.get("split") or dataset.settings["test"])["source"]
        groups.setdefault(group, {}).setdefault(source, []).append(dataset)
    return {group: list(units.values()) for group, units in groups.items()}


def all_rows(boards: list[Leaderboard]) -> pd.DataFrame:
    """What leaderboard.csv holds."""
    frames = [board.rows for board in boards] or [pd.DataFrame(columns=COLUMNS)]
    return pd.concat(frames, ignore_index=True)
