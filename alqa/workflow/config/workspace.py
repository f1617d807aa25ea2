"""A study, and the folders that it runs in."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from alqa.core.errors import InputError
from alqa.core.task import Task
from alqa.data.catalogue import Source, locate
from alqa.tasks.catalogue import task_of
from alqa.workflow.cache.fingerprint import digest
from alqa.workflow.config.snapshot import Snapshot
from alqa.workflow.config.study import Setup, Study, study_of


@dataclass(frozen=True, eq=False)
class Workspace:
    study: Study
    data_dir: Path
    results_dir: Path
    figures_dir: Path
    snapshot: Snapshot = field(default_factory=Snapshot)
    foreseen: dict[Any, Any] = field(default_factory=dict)
    """By job: what `alqa plan` has found out ahead of it."""

    @classmethod
    def of_run(cls, path: Path, data_dir: Path, results_dir: Path, figures_dir: Path) -> Self:
        """For a job: the study as it was when the run began."""
        if not (snapshot := Snapshot.read(results_dir / path.stem)):
            raise InputError(f"{results_dir / path.stem}: removed during the run: run again")
        study = study_of(snapshot.content, path, snapshot.recommended)
        study = study.computing_in(snapshot.precision)
        return cls(study, data_dir, results_dir, figures_dir, snapshot)

    @property
    def results(self) -> Path:
        return self.results_dir / self.study.name

    @property
    def figures(self) -> Path:
        return self.figures_dir / self.study.name

    @property
    def folder(self) -> Path:
        """Where the study's own paths start."""
        return self.study.path.parent

    @cached_property
    def tasks(self) -> dict[Setup, Task]:
        return {setup: task_of(each) for setup, each in self.study.experiments.items()}

    def source(self, name: str, task: Task) -> Source:
        return locate(name, task, self.data_dir, self.folder)

    def model(self, name: str) -> Path | str:
        """A model's folder if there is one, or else its name on the hub."""
        folders = (start / Path(name).expanduser() for start in (self.folder, Path()))
        return next((folder for folder in folders if folder.is_dir()), name)

    @cached_property
    def sources(self) -> dict[str, tuple[str, Task]]:
        """By folder name. Data sets that read a source in the same way share it."""
        found = {}
        for task in self.tasks.values():
            experiment = task.experiment
            pretraining = [experiment.pretraining.data] if experiment.pretraining else []
            for part in experiment.slices + pretraining:
                found[source_key(part.source, task)] = part.source, task
        return found

    @cached_property
    def models(self) -> dict[str, str]:
        experiments = self.study.experiments.values()
        return {
            key(name): name for each in experiments for name in (each.model, each.scoring.encoder)
        }

    @cached_property
    def pretrainings(self) -> dict[str, Task]:
        tasks = self.tasks.values()
        return {pretraining_key(task): task for task in tasks if task.experiment.pretraining}


# The keys below leave out defaults, so that a new setting renames no folder.


def key(name: str, *settings: Any) -> str:
    """A folder name that people can recognise, and that differs wherever `settings` do."""
    return f"{re.sub(r'[^A-Za-z0-9]+', '-', name).strip('-')[-50:]}-{digest([name, *settings])[:8]}"


def source_key(name: str, task: Task) -> str:
    reading = task.experiment.reading.model_dump(exclude={"columns"}, exclude_defaults=True)
    return key(
        name, task.experiment.task, task.languages, task.named_columns, reading, *task.questions
    )


def pretraining_key(task: Task) -> str:
    pretraining = task.experiment.model_dump(include={"pretraining"}, exclude_defaults=True)
    inputs = input_settings(task, exclude_defaults=True)
    inputs = {name: value for name, value in inputs.items() if value != {}}
    return key(task.experiment.model, pretraining, inputs)


def learner_settings(task: Task, **options: Any) -> dict[str, Any]:
    return task.experiment.model_dump(include={"task", *task.learner_keys}, **options)


def input_settings(task: Task, **options: Any) -> dict[str, Any]:
    """Without those that only shape a model's outputs, and so neither tokens nor pretraining."""
    return learner_settings(task, exclude=task.decoding_keys, **options)
