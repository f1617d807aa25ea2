"""`alqa init`: checking a pool and its settings, and writing them to alqa.yaml."""

import os
from pathlib import Path
from typing import Any

from alqa.core.errors import InputError
from alqa.labelling.annotations.agreement import check_team
from alqa.labelling.folder.config import CONFIG_FILE, ProjectConfig
from alqa.labelling.folder.discovery import BATCHES
from alqa.labelling.io.bilingual import check_bilingual
from alqa.labelling.io.extra_columns import columns_used
from alqa.labelling.io.tables import own_rows
from alqa.labelling.io.writers import check_output
from alqa.labelling.query.selection import default_strategy, selection_experiment


def create_project(values: dict[str, Any], force: bool = False) -> ProjectConfig:
    """Check the keys and the pool, and write them with the defaults that a version may change."""
    if CONFIG_FILE.exists() and not force:
        raise InputError(f"{CONFIG_FILE}: exists: edit it, or add --force to replace it")
    config = ProjectConfig.of({key: portable(value) for key, value in values.items()})
    check_team(config.annotators, config.overlap)
    check_output(BATCHES / f"batch.{config.format}", force=True, pre_annotate=config.pre_annotate)
    project, pool = config.project(labels=config.labels), config.source
    experiment = selection_experiment(project, config.size or 1, **config.picking)
    ledger = project.empty_ledger(experiment)
    check_bilingual(BATCHES / f"batch.{config.format}", ledger.task.languages)
    ledger.optional_columns.clear()
    for _ in ledger.open_items(pool, ()):
        pass
    for path in (*config.labels, *config.pending, *config.held_out):
        ledger.add_pending(path)
    ledger.report_problems()

    defaults: dict[str, Any] = {"seed": project.seed, "format": config.format}
    defaults["strategy"] = config.strategy or default_strategy(ledger.task)
    if ledger.task.learner.uses_model:
        defaults["model"] = experiment.model
    if languages := ledger.task.languages:
        defaults["languages"] = list(languages)
    if first := next(own_rows(pool, ledger.task) or iter(()), None):
        found = columns_used(dict(first[1]), pool, ledger.task)
        defaults["reading"] = {"columns": found | ledger.task.named_columns}
    config = config.with_overrides(defaults)
    config.write()
    return config


def portable(value: Any) -> Any:
    """A path within the folder moves with it."""
    if isinstance(value, dict):
        return {key: portable(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(portable, value))
    if isinstance(value, str | os.PathLike) and Path(value).is_relative_to(Path.cwd()):
        return Path(value).relative_to(Path.cwd()).as_posix()
    return value
