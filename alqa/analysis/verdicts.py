"""What a study found, and what to bear in mind, in sentences."""

import pandas as pd

from alqa.analysis.baselines import ANSWERABLE, BASELINES
from alqa.analysis.formatting import arm_name
from alqa.analysis.inference import MIN_SEEDS
from alqa.analysis.results import Case, Dataset
from alqa.core.errors import counted
from alqa.core.recommended import RECOMMENDED


def against_random(case: Case) -> list[str]:
    """Whether anything beat random; the first sentence is the answer."""
    arms = case.arms(case.metric)
    groups = dict(list(arms.groupby("verdict")))
    sentences = []
    for outcome in ("better", "worse"):
        if outcome in groups:
            sentences.append(f"{outcome.capitalize()} than random: {listed(groups[outcome])}.")
    if "no evidence" in groups and "better" not in groups:
        sentences.insert(0, "No strategy is shown to beat random.")
    sentences += undecided(arms, "arm", "random has finished too")
    return sentences or ["There is no strategy to compare with random."]


def beside_baselines(case: Case) -> str:
    """What the baselines score; empty until a run has finished."""
    rows = case["baselines"]
    values = rows[rows["metric"] == case.metric].groupby("baseline", sort=False)["value"].mean()
    scores = [f"{BASELINES[name]} scores {value:.2f}" for name, value in values.items()]
    return f"For comparison, {' and '.join(scores)}." if scores else ""


def short_of_baselines(case: Case) -> list[str]:
    """The arms whose last round does not clearly beat one."""
    rows = case["baselines"]
    main = rows[rows["metric"] == case.metric]
    # A model can gain overall by falling silent, and lose where there is something to find.
    silenced = (rows["metric"] == ANSWERABLE) & (rows["baseline"] != "constant")
    short = pd.concat(
        [main[main["verdict"] != "better"], rows[silenced & (rows["difference"] < 0)]]
    )
    count = len(main.drop_duplicates(["strategy", "filter"]))
    sentences = []
    keys = ["metric", "baseline", "verdict"]
    for (metric, baseline, verdict), arms in short.groupby(keys, sort=False):
        names = ", ".join(map(arm_name, arms["strategy"], arms["filter"]))
        claim = f"{names} {'are' if len(arms) > 1 else 'is'} {verdict}"
        if len(arms) == count > 1:
            claim = f"no arm is {'better' if verdict == 'no better' else 'shown to be better'}"
        noise = "" if verdict == "no better" else ", which the noise of seeds and test set covers"
        sentences.append(
            f"In the last round, {claim} than {BASELINES[baseline]} in {case.metric_name(metric)}: "
            f"{value_range(arms['final'])} against {arms['value'].mean():.2f}{noise}."
        )
    return sentences


def between_learners(dataset: Dataset) -> list[str]:
    """Which learner beat which, under the same strategy; the first sentence is the answer."""
    pairs = dataset.learner_pairs(dataset.metric)
    decided = pairs[pairs["verdict"].isin(["better", "worse"])]
    keys = ["learner", "verdict", "other_learner"]
    sentences = [
        f"Learner {learner} is {outcome} than {other} with {listed(arms)}."
        for (learner, outcome, other), arms in decided.groupby(keys, sort=False)
    ]
    if not sentences and (pairs["verdict"] == "no evidence").any():
        sentences.append("No learner is shown to beat another.")
    return sentences + undecided(pairs, "comparison", "both learners have finished")


def value_range(values: pd.Series) -> str:
    return " to ".join(dict.fromkeys(f"{value:.2f}" for value in (values.min(), values.max())))


def listed(arms: pd.DataFrame) -> str:
    return ", ".join(
        f"{arm_name(arm.strategy, arm.filter)} ({arm.difference:+.2f})" for arm in arms.itertuples()
    )


def undecided(rows: pd.DataFrame, noun: str, paired: str) -> list[str]:
    """Why the rows that are neither better nor worse are not."""
    groups = dict(list(rows.groupby("verdict")))
    sentences = []
    if "no evidence" in groups:
        unclear = groups["no evidence"]
        sentences.append(
            f"No evidence either way for {counted(len(unclear), noun)}, where the study could "
            f"have detected a difference of {value_range(unclear['detectable'])} points."
        )
    reasons = {
        "too few seeds": f"too few seeds (it takes {MIN_SEEDS} that {paired})",
        "too few test groups": "the test set is a single group",
        "no reference": "there is no finished, unfiltered random to compare with",
        "unfinished": "no seed has finished",
    }
    return sentences + [
        f"No verdict for {counted(len(groups[name]), noun)}: {reason}."
        for name, reason in reasons.items()
        if name in groups
    ]


def recommended(dataset: Dataset) -> str:
    """What the name stood for; empty if no arm used it."""
    if not (meant := dataset.about["recommended"]):
        uses = (
            each["use"] for each in dataset.settings["strategies"] if each["name"] == RECOMMENDED
        )
        return "".join(f"This study pins recommended to {use}." for use in uses)
    today = f" It now means {meant['today']}." if dataset.recommended_has_changed else ""
    return f"In these runs, recommended stood for {meant['ran']}.{today}"


def oracle(dataset: Dataset) -> str:
    """Where the training labels came from; empty if they are the gold ones."""
    match dataset.settings.get("oracle"):
        case {"noise": float(share)}:
            origin = f"are wrong for {100 * share:g}% of the pool"
        case {"use": str(origin)} | {"column": str(origin)}:
            origin = f"come from {origin}"
        case {"column": dict(columns)}:
            origin = f"come from {', '.join(columns.values())}"
        case _:
            return ""
    return f"The training labels {origin}. The test labels are gold."
