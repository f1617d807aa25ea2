"""The jobs that bring in data and models, and divide the data."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from alqa.core.files import md5, read_json
from alqa.core.task import Task
from alqa.data.location import Source
from alqa.tasks.neural.hub import model_files
from alqa.versions import parts
from alqa.versions.code import digest
from alqa.versions.table import Part
from alqa.workflow.config.workspace import Workspace, key, source_key
from alqa.workflow.cost.estimates import (
    BYTES_A_WORD,
    BYTES_COPIED,
    BYTES_PARSED,
    UNKNOWN_POOL,
    Estimate,
    Sizes,
    usual_words,
)
from alqa.workflow.cost.shapes import BASE, Shape, shape_in
from alqa.workflow.jobs.job import DatasetJob, Job

SLICE = ("source", "skip", "first", "sample", "seed")
SPLIT_SETTINGS = (
    *(f"{part}.{key}" for part in ("pool", "test", "split") for key in SLICE),
    *("test.drop_near_repeats", "split.drop_near_repeats", "split.test", "split.pool"),
)


class Extent(NamedTuple):
    """Of a source."""

    examples: int
    bytes: float


@dataclass(frozen=True)
class FetchSource(Job):
    key: str

    FOLDER = "_sources/{key}"
    NAME = SCRIPT = "fetch_source"
    OUTPUTS = ("examples.arrow",)

    @classmethod
    def of(cls, workspace: Workspace, name: str, task: Task, for_oracle: bool = False) -> Self:
        return cls(workspace, source_key(name, task, for_oracle))

    @property
    def source(self) -> Source:
        return self.workspace.source(*self.workspace.sources[self.key])

    @cached_property
    def examples(self) -> Path:
        return self.folder / "examples.arrow"

    @property
    def checksum(self) -> str:
        """Of the source as it was last read."""
        return read_json(self.record)["facts"]["checksum"]

    @property
    def extent(self) -> "Extent":
        return self.workspace.foreseen.get(self) or extent_of(self, self.finished_at)

    def settings(self) -> dict[str, Any]:
        source = self.source
        return parts.settings_of(source.task, *source.task.reading_settings) | {
            "reading.columns": source.named_columns,
            "languages": source.languages,
            "the task's columns": digest([str(source.schema), source.roles]),
        }

    def files(self) -> dict[str, Any]:
        return {self.source.name: self.source.fingerprint()}

    def parts(self) -> list[Part]:
        reader = self.source.reader
        return [
            Part("reader", reader.rpartition(".")[2], (reader,)),
            parts.labels(self.source.task),
        ]

    def outcome(self, cause: str, upstream: dict[Job, str]) -> str:
        return md5(self.examples)

    def estimate(self) -> Estimate:
        size, source = self.extent.bytes, self.source
        # The hub's cache holds a data set twice: compressed, and as Arrow.
        downloaded = (
            0 if source.present or self.finished_at else size * (1.5 if source.hub else 0.3)
        )
        return Estimate(size / BYTES_PARSED, kept=size, downloaded=downloaded)


@dataclass(frozen=True)
class FetchModel(Job):
    key: str

    FOLDER = "_models/{key}"
    NAME = SCRIPT = "fetch_model"
    OUTPUTS = ("model/",)

    @staticmethod
    @cache
    def of(workspace: Workspace, name: str) -> "FetchModel":
        return FetchModel(workspace, key(name))

    @property
    def name(self) -> str:
        return self.workspace.models[self.key]

    @property
    def model(self) -> Path:
        return self.folder / "model"

    @property
    def shape(self) -> Shape:
        return self.workspace.foreseen.get(self) or shape_of(self, self.finished_at) or BASE

    @cached_property
    def checksums(self) -> dict[str, str] | None:
        """Of a folder's files. A model on the hub goes by its name."""
        origin = self.workspace.model(self.name)
        return None if isinstance(origin, str) else {p.name: md5(p) for p in model_files(origin)}

    def files(self) -> dict[str, Any]:
        return {self.name: self.checksums}

    def estimate(self) -> Estimate:
        size = self.shape.bytes
        is_here = self.finished_at or isinstance(self.workspace.model(self.name), Path)
        return Estimate(size / BYTES_COPIED, kept=size, downloaded=0 if is_here else size)

    def outcome(self, cause: str, upstream: dict[Job, str]) -> str:
        return model_digest(self.model)


@dataclass(frozen=True)
class SplitData(DatasetJob):
    FOLDER = "{dataset}/_data"
    NAME = SCRIPT = "split"
    OUTPUTS = ("pool.arrow", "test.arrow")

    @staticmethod
    @cache
    def of(workspace: Workspace, dataset: str) -> "SplitData":
        """One object for the thousands of jobs that ask it for their sizes."""
        return SplitData(workspace, dataset)

    @cached_property
    def sources(self) -> list[FetchSource]:
        slices = self.experiment.slices
        return [FetchSource.of(self.workspace, each.source, self.task) for each in slices]

    @property
    def sizes(self) -> Sizes:
        """On a cluster, the split has run by the time that a job after it is submitted."""
        return self.workspace.foreseen.get(self) or sizes_of(self, self.finished_at)

    @property
    def bytes_each(self) -> float:
        extent = self.sources[0].extent
        return extent.bytes / extent.examples

    def examples(self, part: str) -> Path:
        return self.folder / f"{part}.arrow"

    def upstream(self) -> list[Job]:
        return [*self.sources]

    def settings(self) -> dict[str, Any]:
        task = self.task
        return self.read(*SPLIT_SETTINGS, *task.label_settings) | {
            "group_by": self.experiment.split and task.grouping,
            "the task's groups": [task.context, task.strata, task.leaks, task.drops_leaks],
        }

    def parts(self) -> list[Part]:
        return [parts.labels(self.task)]

    def estimate(self) -> Estimate:
        sizes = self.sizes
        kept = (sizes.pool + sizes.test) * self.bytes_each
        return parsing(self.sources) + Estimate(kept=kept)

    def outcome(self, cause: str, upstream: dict[Job, str]) -> str:
        return digest([*map(md5, self.outputs()), self.task.context, self.task.strata])


def model_digest(folder: Path) -> str:
    """A name on the hub can come to mean other weights, and a GPU can train to others."""
    weights = folder.glob("*.safetensors")
    return digest({path.name: md5(path) for path in (*model_files(folder), *weights)})


# These three are worked out again once their job has finished.


@cache
def extent_of(job: FetchSource, finished_at: int | None) -> Extent:
    if (record := job.stored()) and job.examples.exists():
        return Extent(record["facts"]["examples"], job.examples.stat().st_size)
    if job.source.expected:
        return Extent(*job.source.expected)
    task, count = job.source.task, job.source.size or UNKNOWN_POOL
    return Extent(count, count * usual_words(task) * BYTES_A_WORD * (1 + task.paid_by_word))


@cache
def shape_of(job: FetchModel, finished_at: int | None) -> Shape | None:
    origin = job.model if finished_at else job.workspace.model(job.name)
    return shape_in(origin) if isinstance(origin, Path) else None


@cache
def sizes_of(job: SplitData, finished_at: int | None) -> Sizes:
    return Sizes.of(job.workspace, job.task, (job.stored() or {}).get("facts", {}))


def parsing(sources: list[FetchSource]) -> Estimate:
    """Of a job that goes through whole sources, and copies what it takes."""
    size = sum(source.extent.bytes for source in sources)
    return Estimate(size / BYTES_PARSED, memory=3 * size)
