"""What a data set's runs show that should make a reader doubt its verdicts."""

from collections import defaultdict
from itertools import combinations
from statistics import mean

from alqa.analysis.formatting import arm_name
from alqa.workflow.results.run_results import RunResult

MOST_SHARED = 0.1
"""Beyond chance. docs/statistics.md has the false verdicts that sharing brings."""


def diagnose(results: list[RunResult]) -> list[str]:
    by_learner = defaultdict(list)
    for each in results:
        if each.is_finished and not each.run.is_full:
            by_learner[each.run.learner].append(each)
    return [
        f"with the learner {learner}, {line}" if learner else line
        for learner, own in by_learner.items()
        for line in (shared_picks(own), one_constant(own))
        if line
    ]


def shared_picks(results: list[RunResult]) -> str | None:
    batches = defaultdict(list)
    for each in results:
        name = arm_name(each.run.strategy, each.run.filter)
        batches[name].append(set(each.content.about.rounds[1].picks))
    pool, shares = results[0].content.about.data["facts"]["pool"], []
    for name, seeds in batches.items():
        pairs = list(combinations(seeds, 2))
        share = mean(len(a & b) / len(a) for a, b in pairs) if pairs else 0
        if share > MOST_SHARED + 2 * mean(map(len, seeds)) / pool or share == 1:
            shares.append(f"{name} ({share:.0%})")
    if not shares:
        return None
    fix = "lower" if results[0].run.experiment.pool_per_seed else "set"
    return (
        f"the seeds of an arm share their first picks: {', '.join(shares)}. That batch's luck does "
        f"not average out, so the intervals hold for this pool only: {fix} pool_per_seed"
    )


def one_constant(results: list[RunResult]) -> str | None:
    constants = {each.content.about.rounds[-1].constant for each in results}
    if len(constants) > 1 or None in constants:
        return None
    return (
        "every arm ends by predicting one and the same constant for all test examples, so the "
        "scores say nothing of the strategies: check the model and its training"
    )
