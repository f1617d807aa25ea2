"""What every labelling command starts from: the settings, and the files of labels."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
from pydantic import ValidationError

from alqa.core.errors import InputError, counted, suggest
from alqa.core.items import Item
from alqa.core.plugins import names_a_file
from alqa.core.recommended import RECOMMENDED
from alqa.core.settings import Experiment, describe, override
from alqa.core.task import Task
from alqa.data.documents.passages import PASSAGE_LENGTH, check_length
from alqa.labelling.annotations.copies import Copies
from alqa.labelling.annotations.edits import later_versions
from alqa.labelling.annotations.former_names import refuse_former_names
from alqa.labelling.annotations.ledger import History, Ledger
from alqa.labelling.io.sources import DataSource, listed, name_of
from alqa.labelling.messages import log, warn_of_few
from alqa.labelling.model.metadata import ModelMetadata, learner_of
from alqa.labelling.query.passages import whole_labels
from alqa.loop.checks import check_plugins
from alqa.tasks.catalogue import DEFAULT_TASK, all_keys, labelling_tasks, read_experiment, task_of

OF_ALL_TASKS = ("model", "reading", "precision", "training", "scoring", "learner", "metric")
"""The keys of a study that apply here, besides those of a task's own."""
READING_PRECISION = "bf16"
"""For the default learners of fields, spans and classes. It changes few answers, and is quick."""
WITHHELD = "warning: %s of test items, or of copies of them, and not trained on, such as %s"


class BaseProject:
    """The settings and files of a `Project`, which documents the arguments."""

    kept_model: Path | None = None
    """A folder that spares the training, if it holds the model of these labels and settings."""
    history: History | None = None
    """Only a project's folder has one."""
    known_labels: Sequence[Item] = ()
    """Of that folder, where a saved model is used as it is: it may have learnt from them."""

    def __init__(
        self,
        task: str | None = None,
        *,
        labels: Any = None,
        pending: Any = None,
        held_out: Any = None,
        pool: DataSource = None,
        seed: int = 0,
        passage_length: int = PASSAGE_LENGTH,
        keep_columns: str | Sequence[str] = (),
        **settings: Any,
    ) -> None:
        if isinstance(model := settings.get("model"), os.PathLike):
            settings["model"] = os.fspath(model)
        # The hub gives no files of a user's learner, and one that has no model must fetch nothing.
        is_local = model and names_a_file(str(learner_of(settings).get("use")))
        self.saved = ModelMetadata.of(Path(str(model)) if is_local else model)
        columns = self.saved.settings.get("reading", {}).get("columns", {})
        self.optional_columns = set(columns.values())
        """Named for other files than those at hand."""
        task = task or implied_task(settings) or self.saved.task or DEFAULT_TASK
        tasks, keys = labelling_tasks(), setting_keys()
        for kind, name, known in (("task", task, tasks), *(("setting", n, keys) for n in settings)):
            if name not in known:
                raise InputError(f"unknown {kind} '{name}': {suggest(name, known)}")
        self.labels, self.pending, self.held_out = map(listed, (labels, pending, held_out))
        self.pool = pool
        check_length(passage_length)
        self.passage_length = passage_length
        self.keep_columns = [keep_columns] if isinstance(keep_columns, str) else [*keep_columns]
        fixed = {"task": task, "seeds": [seed], "budget": {"batch": 1, "rounds": 1}}
        defaults = {"strategies": RECOMMENDED, "training": {"preset": "labelling"}}
        settings = self.saved.under(task, settings, trains=bool(self.labels))
        defaults |= tasks[task].labelling_defaults(settings)
        self.settings = override(defaults, settings) | fixed
        # Of those that read once, only the default learners use the pool. Others answer as before.
        if reads_once(own := task_of(self.experiment())) and own.learner.learns_from_pool:
            self.settings = {"precision": READING_PRECISION} | self.settings
        self.task = task_of(self.experiment())
        (self.seed,) = self.task.experiment.seeds
        check_plugins(self.task)
        if self.saved.task == task:
            refuse_former_names(str(model), self.saved.settings, self.task)

    def experiment(self, **keys: Any) -> Experiment:
        try:
            return read_experiment(override(self.settings, keys))
        except ValidationError as error:
            message = describe(error).replace("budget.batch", "size").replace("seeds.0", "seed")
            raise InputError(message) from None

    def empty_ledger(self, experiment: Experiment | None = None) -> Ledger:
        task = task_of(experiment) if experiment else self.task
        return Ledger(task, self.passage_length, set(self.optional_columns))

    def ledger(self, experiment: Experiment | None = None, pool: DataSource = None) -> Ledger:
        """With all of the project's files read."""
        ledger, current = self.empty_ledger(experiment), self.pool if pool is None else pool
        for data in self.held_out:
            ledger.add_held_out(data)
        if self.history:
            ledger.held_out += self.history.test
            ledger.edited = self.history.edited
        elif current is not None:
            ledger.held_out += later_versions(ledger.held_out, current, ledger.task)
        for data in self.labels:
            ledger.add_labels(data, pool)
        for data in self.pending:
            ledger.add_pending(data)
        if withheld := ledger.withheld:
            labels = counted(len(withheld), "label is", "labels are")
            log.warning(WITHHELD, labels, withheld[0].place)
        return ledger


def reads_once(task: Task) -> bool:
    """Whether its learner is a built-in one that runs no model but its encoder."""
    return task.learner.encoder_runs_model and not task.learner.plugin


def implied_task(settings: dict[str, Any]) -> str | None:
    for name, task in labelling_tasks().items():
        if settings.get(task.implied_by or "") or task.variant(settings) is not task:
            return name
    return None


def setting_keys() -> list[str]:
    return [*OF_ALL_TASKS, *(key for key in all_keys() if key not in Experiment.model_fields)]


def training_labels(ledger: Ledger) -> pa.Table:
    warn_of_shared_groups(ledger, ledger.test)
    return ledger.table(ledger.labelled.values())


def warn_of_shared_groups(ledger: Ledger, test: Copies) -> None:
    """Such as other questions about a test context. alqa hands out none, so they are the user's."""
    others = (item for item in ledger.labelled.values() if test.shares_group(item))
    if near := sum(not test.original_of(item) for item in others):
        labels, group = counted(near, "label shares", "labels share"), ledger.task.grouping
        log.warning("warning: %s a %s with the test set, which flatters it", labels, group)


def test_examples(sources: list[DataSource], ledger: Ledger) -> pa.Table:
    """Read a test set, and report its faults with those of the ledger."""
    test = Ledger(ledger.task, issues=ledger.issues)
    for data in sources:
        test.add_labels(data)
    ledger.report_problems()
    if not (whole := whole_labels(test.labelled.values(), test.passage_index)):
        raise InputError(f"{', '.join(map(name_of, sources))}: no labels to test on: fill some in")
    if not ledger.held_out:
        warn_of_shared_groups(ledger, Copies(test.labelled.values(), ledger.task))
    warn_of_few(len(set(map(ledger.group_of, test.labelled.values()))), ledger.task)
    return test.table(whole)
