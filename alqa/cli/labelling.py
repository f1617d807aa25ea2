"""The labelling commands. arguments.py has their options and their help."""

from argparse import Namespace
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import pandas as pd

from alqa.cli.project import (
    FILE_KEYS,
    for_use,
    from_options,
    in_folder,
    present,
    project_of,
    settings_given,
    task_named,
)
from alqa.core.errors import InputError
from alqa.labelling import Project, write_batch, write_table
from alqa.labelling.evaluation.audit import described
from alqa.labelling.folder.annotations import MODEL_FOLDER
from alqa.labelling.folder.config import CONFIG_FILE, ProjectConfig
from alqa.labelling.folder.creation import create_project
from alqa.labelling.folder.discovery import BATCHES
from alqa.labelling.folder.files import folder_lock, free_name
from alqa.labelling.folder.next_batch import write_next_batch
from alqa.labelling.folder.status import status_of
from alqa.labelling.io.bilingual import check_bilingual
from alqa.labelling.io.sources import is_same
from alqa.labelling.io.writers import (
    check_format,
    check_free,
    check_output,
    check_table_output,
    outputs_of,
)
from alqa.labelling.messages import log
from alqa.labelling.model.metadata import METADATA_FILE

OF_BATCHES = ("size", "format", "annotators", "overlap", "pre_annotate")
OF_SELECTION = ("strategy", "filter", "candidates", "unit")
PREDICTIONS = Path("predictions.xlsx")
"""In a project's folder, by default."""
AUDITED_SHOWN = 10


def run_init(given: Namespace) -> None:
    names = ("pool", "documents", "hits", *FILE_KEYS, *OF_BATCHES, *OF_SELECTION)
    values = {"task": task_named(given)} | present(given, names) | settings_given(given)
    values |= {"test_set": False} if given.no_test_set else {}
    config = create_project(values, given.force)
    first = "the test set" if config.test_set and not config.held_out else "the first batch"
    size = "" if config.size else " --size N"
    print(CONFIG_FILE.read_text("utf-8"))
    print(f"That is {CONFIG_FILE}. Next, for {first}: alqa next{size}")


def run_next(given: Namespace) -> None:
    alone = {"overlap": 0} if len(given.annotators or ()) == 1 else {}
    config = config_of(given).with_overrides(alone | present(given, (*OF_BATCHES, *OF_SELECTION)))
    if given.out:
        check_outputs([given.out], [config.pool])
    for each in write_next_batch(config, given.out, given.test):
        announce(f"{each.size:,} items ({each.tag})", each.path)


def run_status(given: Namespace) -> None:
    print(status_of(config_of(given)))


def run_select(given: Namespace) -> None:
    write(given, Project.select, **present(given, OF_SELECTION))


def run_hold_out(given: Namespace) -> None:
    write(given, Project.hold_out)


def run_train(given: Namespace) -> None:
    given.labels = [*given.labels, *given.files]
    require(given, out="--out DIR")
    check_not_a_batch(out := given.out or MODEL_FOLDER)
    # The project's own model follows its labels.
    force = given.force or (not given.out and (out / METADATA_FILE).exists())
    with folder_lock() if in_folder(given) else nullcontext():
        project_of(given).train(out, force=force, calibrate=not given.uncalibrated)
    print(out)


def run_predict(given: Namespace) -> None:
    require(given, pool="the FILE to fill in", out="--out FILE")
    project, data = for_use(given, given.pool, given.accuracy is not None and not given.held_out)
    inputs = [data, *given.labels, *given.held_out]
    check_table(given.out or free_name(PREDICTIONS), given.force, inputs, project.task.languages)
    table = project.predict(data, accuracy=given.accuracy)
    write_table(table, out := given.out or free_name(PREDICTIONS), force=given.force)
    print(f"{len(table):,} rows: {out}\n{table.attrs['report']}".rstrip())


def run_evaluate(given: Namespace) -> None:
    require(given, files="a TEST file")
    if given.out:
        check_table(given.out, given.force, [*given.files, *given.labels])
    print(found := for_use(given, None, not given.files)[0].assess(given.files))
    if given.out:
        write_table(found.rows, given.out, force=given.force)
        print(f"Each row, worst first: {given.out}")


def run_progress(given: Namespace) -> None:
    if given.out:
        check_figure(given.out, given.force)
    print(found := project_of(given).progress(given.seeds))
    if given.out:
        found.draw(given.out)


def run_audit(given: Namespace) -> None:
    given.labels = [*given.labels, *given.files]
    require(given, labels="the LABELS")
    if given.out:
        check_table(given.out, given.force, given.labels)
    project = project_of(given)
    table = project.audit(given.folds)
    if given.out:
        write_table(table, given.out, force=given.force)
    print(f"Of {len(table):,} labels, a model of the others supports these least, from 0 to 1:\n")
    print(*described(table[:AUDITED_SHOWN], project.task), sep="\n")
    where = f"All of them, in that order: {given.out}" if given.out else "--out FILE lists them all"
    print(f"\n{where}. Correct a label in its own file.")


def config_of(given: Namespace) -> ProjectConfig:
    return ProjectConfig.read().with_overrides({"reading": present(given, ["skip_unusable"])})


def require(given: Namespace, **arguments: str) -> None:
    """Those for which only a project's folder has defaults."""
    missing = [shown for name, shown in arguments.items() if not getattr(given, name)]
    if missing and not in_folder(given):
        other = "" if given.labels else ", or run it in the folder of a project (see alqa init)"
        raise InputError(f"{given.command}: give {' and '.join(missing)}{other}")


def write(given: Namespace, make_batch: Callable[..., pd.DataFrame], **options: str) -> None:
    project, pool = from_options(given, given.pool)
    if CONFIG_FILE.exists() and not given.labels:
        log.warning("warning: %s does not read %s, as alqa next does", given.command, CONFIG_FILE)
    check_outputs(outputs_of(given.out), [pool, *given.labels, *given.pending, *given.held_out])
    pre_annotate = getattr(given, "pre_annotate", False)
    check_output(given.out, given.force, pre_annotate)
    check_bilingual(given.out, project.task.languages)
    batch = make_batch(project, pool, given.size, **options)
    write_batch(batch, given.out, force=given.force, pre_annotate=pre_annotate)
    announce(f"{len(batch):,} items", given.out)


def announce(what: str, batch: Path) -> None:
    print(f"{what}: {batch}")
    for configuration in outputs_of(batch)[1:]:
        print(f"The labelling configuration to paste into Label Studio: {configuration}")


def check_outputs(paths: list[Path], inputs: Iterable[Any]) -> None:
    if any(is_same(path, each) for each in inputs for path in paths):
        raise InputError(f"{paths[0]}: is an input, which is never changed: name another output")
    try:
        folder = next(each for each in paths[0].absolute().parents if each.exists())
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{paths[0]}: {error.strerror}: name another output") from None


def check_not_a_batch(path: Path) -> None:
    if CONFIG_FILE.exists() and path.resolve().is_relative_to(BATCHES.resolve()):
        raise InputError(f"{path}: would be read as a batch: name another output")


def check_table(path: Path, force: bool, inputs: Iterable[Any], languages: Any = None) -> None:
    """Only with `languages` may it be in a translators' format."""
    check_not_a_batch(path)
    check_outputs([path], inputs)
    check_table_output(path, force)
    check_bilingual(path, languages)


def check_figure(path: Path, force: bool) -> None:
    check_format(path, "figure", (".png", ".pdf", ".svg"))
    check_free(path, force)
    check_outputs([path], [])
