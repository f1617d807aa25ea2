"""The jobs that train the starting model on other data."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from alqa.core.settings import Pretraining
from alqa.core.task import Task
from alqa.versions import parts
from alqa.versions.table import Part
from alqa.workflow.config.workspace import Workspace, pretraining_key
from alqa.workflow.jobs.job import DatasetJob, Job
from alqa.workflow.jobs.sources import (
    SLICE,
    FetchModel,
    FetchSource,
    SplitData,
    model_digest,
)

DATA_SETTINGS = tuple(f"pretraining.data.{key}" for key in SLICE)


@dataclass(frozen=True)
class PretrainingJob(Job):
    """Shared by the data sets and learners that pretrain the same model in the same way."""

    key: str

    FOLDER = "_pretrained/{key}"

    @property
    def task(self) -> Task:
        return self.workspace.pretrainings[self.key]

    @property
    def pretraining(self) -> Pretraining:
        assert self.task.experiment.pretraining
        return self.task.experiment.pretraining

    @property
    def source(self) -> FetchSource:
        return FetchSource.of(self.workspace, self.pretraining.data.source, self.task)

    @property
    def fetched(self) -> FetchModel:
        return FetchModel.of(self.workspace, self.task.experiment.model)

    @property
    def tokens(self) -> Path:
        return self.folder / "tokens.arrow"

    def settings(self) -> dict[str, Any]:
        return parts.settings_of(self.task, *DATA_SETTINGS, *self.task.learner.settings)


@dataclass(frozen=True)
class TokenisePretraining(PretrainingJob):
    NAME = "tokenise"
    SCRIPT = "tokenise_pretraining"
    OUTPUTS = ("tokens.arrow",)
    imports_torch = True

    def upstream(self) -> list[Job]:
        return [self.source, self.fetched]

    def parts(self) -> list[Part]:
        learner = self.task.learner
        return [parts.learner(self.task, learner.encoder), parts.labels(self.task)]


@dataclass(frozen=True)
class Pretrain(PretrainingJob):
    NAME = SCRIPT = "pretrain"
    OUTPUTS = ("model/",)
    runs_model = True

    @property
    def model(self) -> Path:
        return self.folder / "model"

    def upstream(self) -> list[Job]:
        return [TokenisePretraining(self.workspace, self.key)]

    def settings(self) -> dict[str, Any]:
        keys = (f"pretraining.{key}" for key in ("seed", *self.task.learner.training))
        return super().settings() | parts.settings_of(self.task, *keys)

    def parts(self) -> list[Part]:
        return [parts.learner(self.task, self.task.learner.code)]

    def outcome(self, cause: str, upstream: dict[Job, str]) -> str:
        return model_digest(self.model)


@dataclass(frozen=True)
class FindLeaks(DatasetJob):
    """Compares the pretraining data with the test set."""

    FOLDER = "{dataset}/_data"
    NAME = SCRIPT = "find_leaks"

    @property
    def split(self) -> SplitData:
        return SplitData(self.workspace, self.dataset)

    @property
    def pretrain(self) -> Pretrain:
        return Pretrain(self.workspace, pretraining_key(self.task))

    def upstream(self) -> list[Job]:
        return [self.split, self.pretrain.source]

    def settings(self) -> dict[str, Any]:
        return self.read(*DATA_SETTINGS) | {"the task's groups": self.task.leaks}


def starting_model(workspace: Workspace, task: Task) -> Pretrain | FetchModel:
    if task.experiment.pretraining:
        return Pretrain(workspace, pretraining_key(task))
    return FetchModel.of(workspace, task.experiment.model)
