"""What a saved model's folder remembers, so that it needs no other option."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import to_jsonable_python

from alqa.core.errors import InputError
from alqa.core.files import read_json, write_json
from alqa.core.settings import Experiment, describe, override
from alqa.core.task import Task
from alqa.labelling.annotations.ledger import log
from alqa.labelling.model.calibration import Calibration
from alqa.tasks.catalogue import labelling_tasks

METADATA_FILE = "alqa.json"


class ModelMetadata(BaseModel):
    """The first folders had no such file, and the next had only switches in it, as extra keys."""

    model_config = ConfigDict(frozen=True, extra="allow")

    task: str | None = None
    settings: dict[str, Any] = Field(default_factory=dict)
    """The keys of the task's own, and `training` and `reading` as they were given."""
    calibration: Calibration | None = None
    started_from: str | None = None
    """A name on the hub, or a path from this folder that starts with a dot."""
    fingerprint: str | None = None
    """Of the starting model, the settings and the labels."""
    trained_on: list[str] = Field(default_factory=list)
    """A hash of each text that it, or a saved model that it started from, has learnt from."""

    @classmethod
    def of(cls, model: Any) -> Self:
        """Of a folder, or of a model on the hub. One that alqa did not save remembers nothing."""
        path = file_of(model) if isinstance(model, str | Path) else None
        if not path:
            return cls()
        try:
            saved = cls.model_validate(read_json(path))
        except ValueError as error:
            fault = describe(error) if isinstance(error, ValidationError) else "not JSON"
            raise InputError(f"{path}: {fault}: copy the folder again, or train again") from None
        if saved.task and saved.task not in labelling_tasks():
            raise InputError(f"{path}: unknown task '{saved.task}': use the alqa that saved it")
        return saved

    def write(self, folder: Path) -> None:
        write_json(folder / METADATA_FILE, self.model_dump(mode="json"))

    @property
    def columns(self) -> dict[str, str]:
        """By role, as its labels named them."""
        return self.settings.get("reading", {}).get("columns", {})

    def start(self, folder: Path) -> str | None:
        """The model that the one in this folder was trained from."""
        name = self.started_from
        return str(folder.resolve() / name) if name and name.startswith(".") else name

    def under(self, task: str, given: dict[str, Any]) -> dict[str, Any]:
        """The `given` settings over its own. Another task takes over only the switches."""
        if task == self.task:
            return override(self.settings, given)
        own = (self.model_extra or {}) | self.settings
        return {key: own[key] for key in labelling_tasks()[task].switches if own.get(key)} | given

    def calibration_for(self, task: Task) -> Calibration | None:
        """It holds only while the model reads and answers as it did."""
        now = own_settings(task.experiment)
        read = {key.partition(".")[0] for key in (*task.learner.settings, *task.learner.decoding)}
        same = all(self.settings.get(key) == now[key] for key in read if key in now)
        if self.calibration and not (same and self.task == task.experiment.task):
            log.warning("warning: the model's calibration is for other settings, and is not used")
            return None
        return self.calibration


def start_as_seen_from(folder: Path, model: str) -> str:
    start = Path(model).expanduser()
    return f"./{os.path.relpath(start.resolve(), folder.resolve())}" if start.is_dir() else model


def own_settings(experiment: Experiment) -> dict[str, Any]:
    """Defaults too, which a later version may change."""
    return experiment.model_dump(mode="json", exclude=set(Experiment.model_fields))


def settings_to_keep(experiment: Experiment, given: dict[str, Any]) -> dict[str, Any]:
    """Not the precision, which depends on the machine, nor leave to skip faulty rows."""
    reading = experiment.reading
    columns = {role: name for role, name in reading.columns.items() if name}
    return own_settings(experiment) | {
        "training": to_jsonable_python(given["training"]),
        "reading": {"columns": columns, "no_answer": reading.no_answer},
    }


def file_of(model: str | Path) -> Path | None:
    folder = Path(model).expanduser()
    if folder.is_dir() or isinstance(model, Path):
        return folder / METADATA_FILE if (folder / METADATA_FILE).exists() else None
    from huggingface_hub import _CACHED_NO_EXIST, hf_hub_download, try_to_load_from_cache

    name, _, revision = model.partition("@")
    # A model that cannot be had is reported when it is fetched.
    with suppress(OSError, ValueError):
        if (
            try_to_load_from_cache(name, METADATA_FILE, revision=revision or None)
            is not _CACHED_NO_EXIST
        ):
            return Path(str(hf_hub_download(name, METADATA_FILE, revision=revision or None)))
    return None
