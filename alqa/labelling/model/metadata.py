"""A saved model's alqa.json: the settings and calibration that it is used with."""

from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from alqa.core.errors import InputError
from alqa.core.files import read_json
from alqa.core.plugins import names_a_file
from alqa.core.settings import Experiment, describe
from alqa.core.task import Task
from alqa.labelling.messages import log
from alqa.labelling.model.calibration import Calibration
from alqa.labelling.model.learner import (
    Settings,
    is_same_learner,
    learner_of,
    name_of_learner,
    overridden,
    runs_users_code,
)
from alqa.tasks.catalogue import labelling_tasks

METADATA_FILE = "alqa.json"
KEPT_KEYS = ("training", "reading", "learner", "metric")
"""The settings that it holds besides a task's own. Others, such as a strategy, are never read."""


class ModelMetadata(BaseModel):
    """The first folders had no such file, and the next had only switches in it, as extra keys."""

    model_config = ConfigDict(frozen=True, extra="allow")

    task: str | None = None
    settings: dict[str, Any] = Field(default_factory=dict)
    """The task's own keys, and `KEPT_KEYS` as they were given."""
    calibration: Calibration | None = None
    started_from: str | None = None
    """A name on the hub, or a path from this folder that starts with a dot."""
    fingerprint: str | None = None
    """Of the starting model, the settings and the labels."""
    trained_on: list[str] = Field(default_factory=list)
    """A hash of each text that it, or a saved model that it started from, has learnt from."""
    files: list[str] = Field(default_factory=list)
    """What the learner wrote into the folder, which the next model to be saved there replaces."""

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

    @property
    def columns(self) -> dict[str, str]:
        """By role, as its labels named them."""
        return self.settings.get("reading", {}).get("columns", {})

    def start(self, folder: Path) -> str | None:
        """The model that the one in this folder was trained from."""
        name = self.started_from
        return str(folder.resolve() / name) if name and name.startswith(".") else name

    def check_learner(self, given: Settings) -> None:
        """A model may come from anywhere, so it never names a user's code to run by itself."""
        own = learner_of(self.settings)
        if runs_users_code(own) and not is_same_learner(own, learner_of(given)):
            option = "classifier" if own.get("classifier") else "learner"
            raise InputError(
                f"model '{given['model']}' was saved by a learner that runs only where you name "
                f"it: add --{option} {name_of_learner(own)}"
            )

    def under(self, task: str, given: Settings) -> Settings:
        """The `given` settings over its own. Another task takes over only the switches."""
        self.check_learner(given)
        if task != self.task:
            own = (self.model_extra or {}) | self.settings
            switches = {key: own[key] for key in labelling_tasks()[task].switches if own.get(key)}
            return overridden(switches, given)
        unread = Experiment.model_fields.keys() - KEPT_KEYS
        unread |= {"metric"} if names_a_file(str(self.settings.get("metric"))) else set()
        return overridden({k: v for k, v in self.settings.items() if k not in unread}, given)

    def calibration_for(self, task: Task) -> Calibration | None:
        """It holds only while the model reads and answers as it did."""
        now = own_settings(task.experiment)
        read = {key.partition(".")[0] for key in (*task.learner.settings, *task.learner.decoding)}
        same = all(self.settings.get(key) == now[key] for key in read if key in now)
        # A built-in learner's name and the path to a user's class change no answer.
        learners = learner_of(self.settings), learner_of(task.experiment.values_of("learner"))
        before, after = ({"classifier": None} | each | {"use": None} for each in learners)
        if self.calibration and not (
            same and before == after and self.task == task.experiment.task
        ):
            log.warning("warning: the model's calibration is for other settings, and is not used")
            return None
        return self.calibration


def own_settings(experiment: Experiment) -> dict[str, Any]:
    """Defaults too, which a later version may change."""
    return experiment.model_dump(mode="json", exclude=set(Experiment.model_fields))


def file_of(model: str | Path) -> Path | None:
    folder = Path(model).expanduser()
    if folder.is_dir() or isinstance(model, Path):
        return folder / METADATA_FILE if (folder / METADATA_FILE).exists() else None
    import huggingface_hub as hub

    name, _, revision = model.partition("@")
    # A model that cannot be had is reported when it is fetched.
    with suppress(OSError, ValueError):
        cached = hub.try_to_load_from_cache(name, METADATA_FILE, revision=revision or None)
        if cached is not hub._CACHED_NO_EXIST:
            return Path(str(hub.hf_hub_download(name, METADATA_FILE, revision=revision or None)))
    return None
