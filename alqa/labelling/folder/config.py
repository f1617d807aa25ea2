"""alqa.yaml: the settings that a project's commands would otherwise be told each time."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PositiveInt, ValidationError

from alqa.core.errors import InputError, suggest
from alqa.core.files import atomic
from alqa.core.settings import describe, listed
from alqa.core.yaml_files import read_yaml
from alqa.labelling.base import setting_keys
from alqa.labelling.io.sources import DataSource, pool_from
from alqa.labelling.model.learner import overridden
from alqa.labelling.project import Project

CONFIG_FILE = Path("alqa.yaml")
HEADING = "# A labelling project: run `alqa status` in this folder. Paths start from here.\n"
Names = Annotated[tuple[str, ...], BeforeValidator(listed)]


class ProjectConfig(BaseModel):
    """Its further keys are keywords of `Project`."""

    model_config = ConfigDict(frozen=True, extra="allow", coerce_numbers_to_str=True)

    pool: str
    task: str
    documents: str | None = None
    hits: int | None = None

    labels: Names = ()
    pending: Names = ()
    held_out: Names = ()
    """These three are files that the project did not write."""
    test_set: bool = True
    """Whether one is drawn where there is none."""

    size: PositiveInt | None = None
    format: Annotated[str, BeforeValidator(lambda suffix: str(suffix).removeprefix("."))] = "xlsx"
    pre_annotate: bool = False
    annotators: Names = ()
    overlap: Annotated[float, Field(ge=0, le=1)] = 0

    strategy: str | dict[str, Any] | None = None
    filter: str = "none"
    candidates: int | None = None
    unit: Literal["examples", "words"] = "examples"

    @classmethod
    def of(cls, values: dict[Any, Any]) -> Self:
        known = [*cls.model_fields, *setting_keys(), "seed", "passage_length"]
        for key in values:
            if key not in known:
                raise InputError(f"unknown key '{key}': {suggest(str(key), known)}")
        try:
            return cls.model_validate({k: v for k, v in values.items() if v is not None})
        except ValidationError as error:
            raise InputError(describe(error)) from None

    @classmethod
    def read(cls) -> Self:
        if not CONFIG_FILE.exists():
            above = (each for each in Path.cwd().parents if (each / CONFIG_FILE).exists())
            fix = next((f"go to {each}" for each in above), "start one with alqa init POOL")
            raise InputError(f"no {CONFIG_FILE} here, so this is not a project's folder: {fix}")
        values = read_yaml(CONFIG_FILE)
        try:
            (config := cls.of(values)).project()
        except InputError as error:
            raise InputError(f"{CONFIG_FILE}: {error}") from None
        return config

    def write(self) -> None:
        given = self.model_dump(mode="json", exclude_unset=True)
        first = {key: given[key] for key in ("pool", "task", "learner", "model") if key in given}
        with atomic(CONFIG_FILE) as scratch:
            lines = yaml.safe_dump(first | given, sort_keys=False, allow_unicode=True)
            scratch.write_text(HEADING + lines, "utf-8")

    def with_overrides(self, values: dict[str, Any]) -> Self:
        return self.of(overridden(self.model_dump(exclude_unset=True), values))

    def pool_and_settings(self, path: str | None = None) -> tuple[DataSource, dict[str, Any]]:
        """Of the pool, or of another path that is read like it."""
        settings = dict(self.model_extra or {})
        pool = pool_from(path or self.pool, self.task, settings, self.documents, self.hits)
        return pool, settings

    @property
    def source(self) -> DataSource:
        return self.pool_and_settings()[0]

    def project(self, **files: Any) -> Project:
        project = Project(self.task, **files, **self.pool_and_settings()[1])
        # They are the pool's. Batches have the usual names.
        project.optional_columns |= set(
            filter(None, project.task.experiment.reading.columns.values())
        )
        return project

    @property
    def picking(self) -> dict[str, Any]:
        return self.model_dump(include={"strategy", "filter", "candidates", "unit"})
