"""A data set's rows for each data file."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from alqa.analysis.bootstrap import Resampler
from alqa.analysis.comparison import compare, compare_learners
from alqa.analysis.curves import Curves
from alqa.analysis.groups import Groups
from alqa.analysis.savings import savings_by_round
from alqa.core.settings import Experiment
from alqa.workflow.results.baselines import baseline_rows
from alqa.workflow.results.design import Design, start_of
from alqa.workflow.results.published import code_changes
from alqa.workflow.results.recall import recall_rows
from alqa.workflow.results.run_results import RunResult, key

Rows = Iterator[tuple[str, pd.DataFrame]]
"""By the file's name."""
Scores = dict[str, np.ndarray]
"""By metric, (rounds, 1 + resamples)."""
PLAIN_RIVAL = "likely_answer"
"""Where a study has this arm, savings are also measured against it."""


def dataset_rows(results: list[RunResult]) -> Rows:
    if not results:
        return
    first, design = results[0], Design.of(results)
    study, exploratory = first.run.workspace.study, first.run.experiment.exploratory
    reference = study.reference_arm.strategy, study.reference_arm.filter
    resamplers = {
        name: Resampler(metric, first.content.arrays[f"groups.{metric.on}"])
        for name, metric in first.run.task.metrics.items()
    }
    finished: dict[str, dict[tuple[str, str], list[tuple[RunResult, Scores]]]] = defaultdict(dict)
    for each in results:
        scores = {
            name: resampler.scores_of_each(each.content.arrays[f"statistics.{name}"])
            for name, resampler in resamplers.items()
        }
        yield from run_rows(each, scores)
        if each.is_finished and not (run := each.run).is_full:
            finished[run.learner].setdefault((run.strategy, run.filter), []).append((each, scores))

    for name, resampler in resamplers.items():
        groups = resampler.sized_groups
        by_learner = {
            learner: [curves(arm, name, design) for arm in arms.values()]
            for learner, arms in finished.items()
        }
        for learner, arms in by_learner.items():
            comparison = compare(
                arms,
                groups=groups,
                overlap=design.overlap,
                reference=reference,
                exploratory=exploratory,
            )
            yield "comparison", comparison.arms.assign(learner=learner, metric=name)
            yield "wins", comparison.pairs.assign(learner=learner, metric=name)
            if name == next(iter(resamplers)):
                saved = saving_rows(arms, reference, first.run.experiment, groups, design.overlap)
                yield from (
                    ("savings", each.assign(learner=learner, metric=name)) for each in saved
                )
        if len(by_learner) > 1:
            pairs = compare_learners(
                by_learner,
                groups=groups,
                overlap=design.overlap,
                exploratory=exploratory,
                pairs=study.pairs(first.run.dataset),
            )
            yield "learners", pairs.assign(metric=name)

    ended = [(each.run, each.content) for each in results if each.is_finished]
    for rows in baseline_rows(first.run.task, ended, design.overlap):
        yield "baselines", rows
    for rows in recall_rows(results):
        yield "recall", rows


def saving_rows(
    arms: list[Curves],
    reference: tuple[str, str],
    experiment: Experiment,
    groups: Groups,
    overlap: float,
) -> Iterator[pd.DataFrame]:
    plain = [(each.name, "none") for each in experiment.strategies if each.use == PLAIN_RIVAL]
    for rival in (each for each in arms if each.arm in (reference, *plain)):
        for arm in (each for each in arms if each.arm not in (reference, rival.arm)):
            if rows := list(savings_by_round(arm, rival, groups, overlap)):
                yield pd.DataFrame(rows)


def curves(arm: list[tuple[RunResult, Scores]], metric: str, design: Design) -> Curves:
    run = arm[0][0].run
    seeds = np.array([each.run.seed_value for each, _ in arm])
    efforts = {
        unit: np.array([each.efforts[unit] for each, _ in arm])
        for unit in arm[0][0].efforts
        if all(unit in each.efforts for each, _ in arm)
    }
    spent = efforts[run.experiment.budget.counts]
    scores = np.array([by_metric[metric] for _, by_metric in arm])
    return Curves(
        *(run.strategy, run.filter, seeds, spent, scores[..., 0], scores[..., 1:], efforts),
        starts={each.run.seed_value: start_of(each) for each, _ in arm},
        budgets=np.array(design.area_budgets) if design.area_budgets else None,
    )


def run_rows(result: RunResult, scores: Scores) -> Rows:
    run, about = result.run, result.content.about
    yield "labels", result.labels
    metrics = (
        key(run) | {"round": number, "labelled": facts.labelled, "metric": name, "value": value}
        for name, values in scores.items()
        for number, (facts, value) in enumerate(zip(about.rounds, values[:, 0], strict=True))
    )
    yield "metrics", pd.DataFrame(metrics)
    costs = [
        {"round": number} | cost.model_dump()
        for number, facts in enumerate(about.rounds)
        for cost in facts.costs
    ]
    yield "costs", pd.DataFrame(costs).assign(**key(run), precision=run.experiment.precision)
    made = {
        "origin": "published" if result.is_reused else "local",
        "alqa": ", ".join(about.maker.versions.get("alqa", [])),
        "commit": about.maker.commit,
        "hardware": about.maker.hardware,
        "same_code": not code_changes(run, about),
        "file": result.file and result.file.name,
    }
    if (twin := result.source) != run:
        made["same_as"] = twin.learner if run.is_full else twin.strategy
    yield "runs", pd.DataFrame([key(run) | made])
