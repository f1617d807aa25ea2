"""The parts of alqa that a job runs. versions.yaml has their versions."""

from functools import cache
from pathlib import Path
from typing import Any

from alqa.core.plugins import load_plugin, names_a_file
from alqa.core.task import Task
from alqa.loop.selection import Selector
from alqa.strategies.catalogue import STRATEGIES, find_filter
from alqa.versions.code import closure, exact_hash_of, module_file
from alqa.versions.table import Part


@cache
def settings_of(task: Task, *keys: str) -> dict[str, Any]:
    """Thousands of jobs ask for the same."""
    return task.experiment.values_of(*keys)


def learner_name(task: Task) -> str:
    return "custom" if task.learner.plugin else f"{task.experiment.task}.{task.learner_name}"


def learner(task: Task, *code: str | None) -> Part:
    """Only the given modules of it, so that an edit to its evidence retrains nothing."""
    plugin = task.learner.plugin
    # A user's class runs through its wrapper, and not through a built-in encoder that it borrows.
    runs_class = plugin and module_file(task.learner.code) in map(module_file, filter(None, code))
    own = plugin.files if plugin and runs_class else ()
    return Part("learner", learner_name(task), (*code, *own))


def shared_encoder(task: Task) -> list[Part]:
    """It has the version of the learner that it belongs to."""
    name = task.learner.encoder_of
    code = (task.learners[name].encoder,) if name else ()
    return [Part("learner", f"{task.experiment.task}.{name}", code)] if name else []


def labels(task: Task) -> Part:
    return Part("labels", task.experiment.task, (task.labels_code,))


@cache
def metrics(task: Task) -> Part:
    own = users_files(task.experiment.metric, task.experiment.folder)
    return Part("metrics", task.experiment.task, (task.metrics_code, "alqa.core.metric", *own))


@cache
def oracle(task: Task) -> list[Part]:
    if not (chosen := task.experiment.oracle):
        return []
    kind = "use" if chosen.use else "column" if chosen.column else "noise"
    own = users_files(chosen.use, task.experiment.folder)
    return [Part("oracle", kind, (f"alqa.loop.oracles.{kind}", *own)), labels(task)]


@cache
def signature(task: Task, key: str) -> str | None:
    """Of the user's code that a setting names: what it is called and computes, wherever it is."""
    use = settings_of(task, key)[key]
    files = users_files(use, task.experiment.folder)
    return f"{use.rpartition(':')[2]} {exact_hash_of(files)}" if files else None


@cache
def strategy(selector: Selector) -> list[Part]:
    """A user's strategy also has the versions of the built-in ones whose modules it imports."""
    files, use = selector.method.files, selector.strategy.use
    modules = {path.stem for path in closure(files) if path.parent.name == "strategies"}
    imported = (name for name, place in STRATEGIES.items() if place.partition(":")[0] in modules)
    return [
        *(
            Part("strategy", name, files)
            for name in ([use] if use in STRATEGIES else [use, *imported])
        ),
        Part("filter", selector.filter, (find_filter(selector.filter).file,)),
    ]


def users_files(use: str | None, folder: Path) -> tuple[Path, ...]:
    return load_plugin(use, folder).files if use and names_a_file(use) else ()
