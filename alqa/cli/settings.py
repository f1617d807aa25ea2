"""The options that all labelling commands share, and the settings that they give."""

import logging
import os
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from alqa.core.errors import InputError
from alqa.core.settings import override
from alqa.tasks.catalogue import DEFAULT_TASK, all_roles, labelling_tasks, read_setting

if TYPE_CHECKING:
    from alqa.labelling import Project

FILES: dict[str, Any] = {"nargs": "+", "action": "extend", "default": [], "metavar": "FILE"}
FILE_KEYS = ("labels", "pending", "held_out")
SKIP_UNUSABLE = "report unusable rows, and go on without them"
log = logging.getLogger("alqa")


def add_options(command: ArgumentParser) -> None:
    add = command.add_argument_group("the model").add_argument
    meaning = "by default a saved model's, or what --languages or --questions imply, or else qa"
    add("--task", choices=list(labelling_tasks()), help=meaning)
    add("--languages", metavar="FROM,TO", help="for translation; by default en,de")
    add("--questions", metavar="FILE", help="for fields: YAML, with a line 'field: question' each")
    add("--model", help="a name on huggingface.co, or a folder")
    add("--seed", type=int, help="by default 0")
    add("--group-by", choices=["context", "question"], help="what is held out and resampled whole")
    add("--allow-no-answer", action="store_true", help="even before a label says NO ANSWER")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="as in precision=auto")
    add = command.add_argument_group("reading files").add_argument
    for role in all_roles():
        add(f"--{role.replace('_', '-')}-column", metavar="NAME")
    # Short for --question-column, though --questions starts so too.
    add("--question", dest="question_column", help=SUPPRESS)
    add("--no-answer", metavar="WORD", help="means what NO ANSWER does")
    add("--skip-unusable", action="store_true", help=SKIP_UNUSABLE)


def start_logging() -> None:
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    log.handlers = [logging.StreamHandler()]
    log.setLevel(logging.INFO)


def task_named(given: Namespace) -> str:
    from alqa.labelling.base import implied_task
    from alqa.labelling.model.metadata import ModelMetadata

    return (
        given.task
        or implied_task(vars(given))
        or ModelMetadata.of(given.model).task
        or DEFAULT_TASK
    )


def present(given: Namespace, names: Iterable[str]) -> dict[str, Any]:
    """An option that was left out overrides nothing."""
    values = {name: getattr(given, name, None) for name in names}
    return {k: v for k, v in values.items() if v is not False and v not in (None, "", [])}


def settings_given(given: Namespace) -> dict[str, Any]:
    """As keywords of `Project`."""
    keys = ("model", "questions", "group_by", "allow_no_answer", "seed", "passage_length")
    settings, reading = present(given, keys), present(given, ("no_answer", "skip_unusable"))
    if columns := {role: name for role in all_roles() if (name := vars(given)[f"{role}_column"])}:
        reading["columns"] = columns
    if reading:
        settings["reading"] = reading
    if given.languages:
        settings["languages"] = given.languages.replace(",", " ").split()
    for setting in map(read_setting, given.set):
        if taken := setting.keys() & {"task", "seed", "passage_length", *FILE_KEYS}:
            raise InputError(f"--set {min(taken)}: use --{min(taken).replace('_', '-')}")
        settings = override(settings, setting)
    return settings


def project_of(given: Namespace) -> "Project":
    """With no --labels, in a project's folder, it is that project."""
    return from_folder(given)[0] if in_folder(given) else from_options(given)[0]


def in_folder(given: Namespace) -> bool:
    from alqa.labelling.folder.config import CONFIG_FILE

    return not given.labels and CONFIG_FILE.exists()


def from_options(given: Namespace, path: str | None = None) -> tuple["Project", Any]:
    """The project of the command line alone, and the pool that the path stands for."""
    start_logging()
    from alqa.labelling import Project
    from alqa.labelling.folder.config import CONFIG_FILE
    from alqa.labelling.io.sources import pool_from

    if given.labels and CONFIG_FILE.exists():
        log.warning("warning: given labels, %s does not read %s", given.command, CONFIG_FILE)
    task, settings = task_named(given), settings_given(given)
    pool = path and pool_from(path, task, settings, given.documents, given.hits)
    project, kind = Project(task, **present(given, FILE_KEYS), **settings), labelling_tasks()[task]
    key = kind.implied_by
    if key in kind.labelling and key not in settings and key not in project.saved.settings:
        log.info(
            "taking the %s to be %s: name others with --%s", key, ",".join(kind.labelling[key]), key
        )
    return project, pool


def from_folder(given: Namespace, path: str | None = None) -> tuple["Project", Any]:
    """The same for the folder's project, whose settings the options override."""
    start_logging()
    from alqa.labelling.folder.annotations import Annotations
    from alqa.labelling.folder.config import ProjectConfig

    config = ProjectConfig.read().with_overrides(
        present(given, ("task", "documents", "hits")) | settings_given(given)
    )
    project = Annotations.read(config).project()
    project.held_out = getattr(given, "held_out", None) or project.held_out
    return project, config.pool_and_settings(path)[0]


def for_use(given: Namespace, path: str | None, needs_test_set: bool) -> tuple["Project", Any]:
    """To predict or evaluate. A --model is used as it is, and the folder gives what is missing."""
    from alqa.labelling.folder.annotations import Annotations
    from alqa.labelling.folder.config import ProjectConfig
    from alqa.labelling.model.metadata import ModelMetadata
    from alqa.tasks.neural.hub import folder_of

    start_logging()
    if given.model and not ModelMetadata.of(given.model).task:
        folder_of(given.model)  # Mistyped, it brings no task, and the table would get the blame.
    if not in_folder(given):
        return from_options(given, path)
    if ModelMetadata.of(given.model).task:
        config = ProjectConfig.read()
        project, pool = from_options(given, path)
        if needs_test_set:
            project.held_out = Annotations.read(config).project().held_out
        return project, pool if path else config.source
    project, pool = from_folder(given, path)
    if given.model:
        project.labels = []
    return project, pool
