"""The labelling commands that can take files. They import the rest only when they run."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from alqa.cli import audit, folder, options, settings
from alqa.cli.outputs import (
    check_figure,
    check_format,
    check_not_a_batch,
    check_outputs,
    check_table,
)
from alqa.cli.settings import FILES, for_use, from_options, in_folder, log, present, project_of
from alqa.core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from alqa.labelling import Project

PREDICTIONS = Path("predictions.xlsx")
"""In a project's folder, by default."""


def select(given: Namespace) -> None:
    """Train on the labels so far, and write the next batch to label."""
    picking = present(given, folder.OF_PICKING)
    write(given, lambda project, pool: project.select(pool, given.size, **picking))


def hold_out(given: Namespace) -> None:
    """Write a random batch to test on, whose groups later batches avoid."""
    write(given, lambda project, pool: project.hold_out(pool, given.size))


def train(given: Namespace) -> None:
    """Train on labels, and save a model for alqa predict, which plain transformers loads too."""
    from alqa.labelling.folder.annotations import MODEL_FOLDER
    from alqa.labelling.folder.files import folder_lock
    from alqa.labelling.model.metadata import METADATA_FILE

    given.labels = [*given.labels, *given.files]
    require(given, out="--out DIR")
    check_not_a_batch(out := given.out or MODEL_FOLDER)
    # The project's own model follows its labels.
    force = given.force or (not given.out and (out / METADATA_FILE).exists())
    with folder_lock() if in_folder(given) else nullcontext():
        project_of(given).train(out, force=force, calibrate=not given.uncalibrated)
    print(out)


def predict(given: Namespace) -> None:
    """Add a model's answers and confidences to a table, and mark the rows to review."""
    from alqa.labelling import write_table
    from alqa.labelling.folder.files import free_name

    require(given, pool="the FILE to fill in", out="--out FILE")
    project, data = for_use(given, given.pool, given.accuracy is not None and not given.held_out)
    inputs = [data, *given.labels, *given.held_out]
    check_table(given.out or free_name(PREDICTIONS), given.force, inputs)
    check_format(given.out, project)
    table = project.predict(data, accuracy=given.accuracy)
    write_table(table, out := given.out or free_name(PREDICTIONS), force=given.force)
    print(f"{len(table):,} rows: {out}\n{table.attrs['report']}".rstrip())


def evaluate(given: Namespace) -> None:
    """Score a model, with 95% intervals, beside a constant answer and the untrained model."""
    from alqa.labelling import write_table

    require(given, files="a TEST file")
    if given.out:
        check_table(given.out, given.force, [*given.files, *given.labels])
        check_format(given.out)
    found = for_use(given, None, not given.files)[0].assess(given.files)
    print(found)
    if given.out:
        write_table(found.rows, given.out, force=given.force)
        print(f"Each row, worst first: {given.out}")


def progress(given: Namespace) -> None:
    """Show the held-out score after each file of labels, and whether the last still helped."""
    if given.out:
        check_figure(given.out, given.force)
    found = project_of(given).progress(given.seeds)
    print(found)
    if given.out:
        found.draw(given.out)


def require(given: Namespace, **arguments: str) -> None:
    """Those for which only a project's folder has defaults."""
    missing = [shown for name, shown in arguments.items() if not getattr(given, name)]
    if missing and not in_folder(given):
        other = "" if given.labels else ", or run it in the folder of a project (see alqa init)"
        raise InputError(f"{given.command}: give {' and '.join(missing)}{other}")


def write(given: Namespace, make_batch: Callable[["Project", Any], "pd.DataFrame"]) -> None:
    from alqa.labelling.folder.config import CONFIG_FILE
    from alqa.labelling.io.write_batch import check_output, outputs_of, write_batch

    project, pool = from_options(given, given.pool)
    if CONFIG_FILE.exists() and not given.labels:
        log.warning("warning: %s does not read %s, as alqa next does", given.command, CONFIG_FILE)
    check_outputs(outputs_of(given.out), [pool, *given.labels, *given.pending, *given.held_out])
    pre_annotate = getattr(given, "pre_annotate", False)
    check_output(given.out, given.force, pre_annotate)
    check_format(given.out, project)
    batch = make_batch(project, pool)
    write_batch(batch, given.out, force=given.force, pre_annotate=pre_annotate)
    print(f"{len(batch):,} items: {given.out}")
    for configuration in outputs_of(given.out)[1:]:
        print(f"The labelling configuration to paste into Label Studio: {configuration}")


def add_to(add_command: Callable[[Callable], ArgumentParser]) -> None:
    folder.add_to(add_command)
    functions = (select, hold_out, train, predict, evaluate, progress)
    commands = {each: add_command(each) for each in functions}
    for each in (select, hold_out):
        add = commands[each].add_argument
        add("pool", metavar="POOL", help=options.POOL)
        add("--size", type=int, required=True, metavar="N")
        add("--out", type=Path, required=True, metavar="FILE", help=options.BATCH_FORMATS)
        add("--pending", **FILES, help="batches that are still being labelled")
        options.add_documents(commands[each])
    options.add_picking(commands[select])
    add = commands[train].add_argument
    add("files", nargs="*", metavar="LABELS")
    add("--out", type=Path, metavar="DIR", help="in a project, by default model")
    add("--uncalibrated", action="store_true", help="spare the three further trainings on folds")
    add = commands[predict].add_argument
    add("pool", nargs="?", metavar="FILE", help="a table to fill in, or a folder of documents")
    add("--out", type=Path, metavar="FILE", help=options.TABLE_FORMATS)
    meaning = "mark the rows to review, so that this share of the rest is right; as in 0.95"
    add("--accuracy", type=float, metavar="SHARE", help=meaning)
    options.add_documents(commands[predict])
    add = commands[evaluate].add_argument
    add("files", nargs="*", metavar="TEST")
    add("--out", type=Path, metavar="FILE", help="each row's prediction and score, worst first")
    add = commands[progress].add_argument
    add("--seeds", type=int, default=3, metavar="N", help="trainings for each point; by default 3")
    add("--out", type=Path, metavar="FILE", help="draw the curve, as .png, .pdf or .svg")
    for each, command in commands.items():
        command.add_argument("--labels", **FILES, help="to train on, in the order of labelling")
        # Short for --labels, though other options start so too.
        command.add_argument("--label", **FILES, dest="labels", help=SUPPRESS)
        if each is not evaluate:
            command.add_argument("--held-out", **FILES, help="the test set, from alqa hold-out")
        command.add_argument("--force", action="store_true", help="replace the output")
        settings.add_options(command)
    audit.add_to(add_command)
