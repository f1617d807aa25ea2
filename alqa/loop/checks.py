"""What an experiment names and cannot use, refused before any work."""

from pathlib import Path
from pkgutil import resolve_name

from alqa.core.errors import InputError
from alqa.core.settings import FULL, Experiment
from alqa.core.task import Task
from alqa.loop.oracles import oracle_of
from alqa.strategies.catalogue import find_filter, find_strategy
from alqa.tasks.catalogue import task_of


def check_arms(experiment: Experiment, folder: Path) -> None:
    needs = {f"filter '{name}'": find_filter(name).needs for name in experiment.filters}
    for strategy in experiment.strategies:
        if FULL in (strategy.name, strategy.use):
            if strategy.name != strategy.use or strategy.options:
                raise InputError(
                    f"'{FULL}' is the reference on the whole pool: list it by that name alone"
                )
            continue
        found = find_strategy(strategy.use, folder)
        found.check_options(strategy.options)
        needs[f"strategy '{strategy.name}'"] = found.required
    task = task_of(experiment)
    giver = f"learner '{task.learner_name}'" if experiment.learner else experiment.task
    fix = "remove it, or give the class such a method" if task.learner.plugin else "remove it"
    for what, needed in needs.items():
        if lacking := sorted(needed - task.evidence):
            raise InputError(
                f"{what} needs {' and '.join(lacking)}, which {giver} does not give: {fix}"
            )


def check_plugins(task: Task) -> None:
    """Its classifier, oracle and metric."""
    experiment = task.experiment
    if experiment.learner and experiment.learner.classifier:
        resolve_name("alqa.tasks.estimators:new_estimator")(experiment.learner)
    if experiment.metric:
        task.metrics  # noqa: B018  (SacreBLEU is imported only then.)
    if experiment.oracle:
        oracle_of(task)
