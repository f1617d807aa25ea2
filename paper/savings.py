"""What saves the labels: the learner, the picking, or both. And what is left against a rival."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from alqa.analysis.leaderboard import Leaderboard, standard_errors
from alqa.analysis.pooling import PooledEffect
from alqa.analysis.results import Case
from alqa.analysis.savings import MonotoneFits
from alqa.core.recommended import RECOMMENDED
from paper.studies import case, curves

CONFIRMED = ("homes", "restaurants", "drug_events", "clinc150")
"""Each has a study `confirm-…`, with the same sources and a plain learner."""
SIMPLE = ("least_confidence", "margin", "mnlp", "likely_answer", "longest")
"""They rank by one number, which takes at most one pass of the model."""
NEXT_TO_NOTHING = 0.05
Arm = tuple[Case, str]


def saved(arm: Arm, rival: Arm) -> dict[str, float]:
    """At the arm's last budget. The two may be of two studies with one test set."""
    rounds = len(arm[0].settings["budget"]["batch"])
    (own, groups), (other, _) = (curves(*each, rounds) for each in (arm, rival))
    fits = MonotoneFits(own, other, groups, max(arm[0].overlap, rival[0].overlap))
    last, before = other.scores[:, -1].mean(), other.scores[:, -2].mean()
    about = {"target": last, "last_rise": last - before}
    return about | fits.saved(own.spent, other.spent)


@cache
def four_savings(dataset: str) -> pd.DataFrame:
    """The rival is the best on this very data set, which favours it."""
    today, former = case("benchmark", dataset), case(f"confirm-{dataset}", dataset)
    areas = today.arms(today.metric).set_index("strategy")["aubc"]
    rival = str(areas[areas.index.isin(SIMPLE)].idxmax())
    pairs = {
        "learner": ((today, "random"), (former, "random")),
        "picking": ((today, RECOMMENDED), (today, "random")),
        "both": ((today, RECOMMENDED), (former, "random")),
        "rival": ((today, RECOMMENDED), (today, rival)),
    }
    rows = {name: saved(*pair) | {"against": pair[1][1]} for name, pair in pairs.items()}
    return pd.DataFrame.from_dict(rows, "index")


def uncertain_on(cause: str) -> list[str]:
    """The data sets on which that saving may be next to nothing."""
    lows = {name: four_savings(name)["labels_saved_low"][cause] for name in CONFIRMED}
    return [name for name, low in lows.items() if not low > NEXT_TO_NOTHING]


def strongest_rival(board: Leaderboard) -> pd.Series:
    """The row of the other strategy that saves the most labels, of those that ran on every set."""
    others = board.rows[board.rows["mean_rank"].notna() & (board.rows["strategy"] != RECOMMENDED)]
    return others.loc[others["labels_saved"].idxmax()]


def everywhere(board: Leaderboard, strategy: str) -> float:
    """Its pooled gain, if it counts also where it ran under the name `recommended`."""

    def gain(own: Case) -> float:
        name = next(name for name, use in own.uses.items() if use == strategy)
        return own.arms(own.metric).set_index("strategy")["difference"][name]

    return float(np.mean([np.mean(list(map(gain, unit))) for unit in board.units]))


def lead(board: Leaderboard, among: tuple[str, ...] | None = None) -> dict[str, Any]:
    """Of `recommended` in area, over the other strategy with the highest mean on these sets."""
    ranked = [strategy for strategy, _ in board.ranking.means.index]
    areas = board.by_unit["aubc"].droplevel("filter").unstack("strategy")[ranked]
    others = [name for name in ranked if name != RECOMMENDED and name in (among or ranked)]
    rival = str(areas[others].mean().idxmax())
    gaps = (areas[RECOMMENDED] - areas[rival]).to_numpy()
    errors = [np.mean([error_of_lead(each, rival) for each in unit]) for unit in board.units]
    effect = PooledEffect.of(gaps, np.array(errors))
    counts = {"wins": (gaps > 0).sum(), "datasets": len(gaps)}
    return {"strategy": rival, "difference": effect.mean} | vars(effect) | counts


def error_of_lead(own: Case, rival: str) -> float:
    pairs = own["wins"][own["wins"]["metric"] == own.metric]
    is_meant = pairs[["strategy", "other_strategy"]].isin([RECOMMENDED, rival]).all(axis=1)
    return standard_errors(pairs[is_meant]).item()
