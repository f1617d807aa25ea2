"""The commands of a project's folder. They import the rest only when they run."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from alqa.cli import options, settings
from alqa.cli.outputs import check_outputs
from alqa.cli.settings import FILES, present, settings_given, start_logging, task_named

if TYPE_CHECKING:
    from alqa.labelling.folder.config import ProjectConfig

OF_BATCHES = ("size", "format", "annotators", "overlap", "pre_annotate")
OF_PICKING = ("strategy", "filter", "candidates", "unit")


def init(given: Namespace) -> None:
    """Start a labelling project in this folder, by writing its settings to alqa.yaml."""
    start_logging()
    from alqa.labelling.folder.config import CONFIG_FILE
    from alqa.labelling.folder.creation import start

    names = ("pool", "documents", "hits", *settings.FILE_KEYS, *OF_BATCHES, *OF_PICKING)
    values = {"task": task_named(given)} | present(given, names) | settings_given(given)
    config = start(values | ({"test_set": False} if given.no_test_set else {}), given.force)
    first = "the test set" if config.test_set and not config.held_out else "the first batch"
    print(CONFIG_FILE.read_text("utf-8"))
    print(
        f"That is {CONFIG_FILE}. Next, for {first}: alqa next{'' if config.size else ' --size N'}"
    )


def next(given: Namespace) -> None:
    """Write the project's next batch to label; the first is its test set."""
    start_logging()
    from alqa.labelling.folder.next_batch import write_next_batch
    from alqa.labelling.io.write_batch import outputs_of

    changes: dict[str, Any] = {"overlap": 0} if len(given.annotators or ()) == 1 else {}
    config = config_of(given).with_overrides(changes | present(given, (*OF_BATCHES, *OF_PICKING)))
    if given.out:
        check_outputs([given.out], [config.pool])
    for each in write_next_batch(config, given.out, given.test):
        print(f"{each.size:,} items ({each.tag}): {each.path}")
        for configuration in outputs_of(each.path)[1:]:
            print(f"The labelling configuration to paste into Label Studio: {configuration}")


def status(given: Namespace) -> None:
    """Show what the project has labelled, pending, skipped and in conflict, and what to do next."""
    start_logging()
    from alqa.labelling.folder.status import status_of

    print(status_of(config_of(given)))


def config_of(given: Namespace) -> "ProjectConfig":
    from alqa.labelling.folder.config import ProjectConfig

    return ProjectConfig.read().with_overrides({"reading": present(given, ["skip_unusable"])})


def names(typed: str) -> list[str]:
    return [name.strip() for name in typed.split(",") if name.strip()]


def add_to(add_command: Callable[[Callable], ArgumentParser]) -> None:
    starting, picking, showing = map(add_command, (init, next, status))
    add = starting.add_argument
    add("pool", metavar="POOL", help=options.POOL)
    add("--labels", **FILES, help="that you have already")
    add("--pending", **FILES, help="batches that are out already")
    add("--held-out", **FILES, help="a test set that you have already")
    add("--no-test-set", action="store_true", help="draw none; alqa status says when to stop")
    add("--force", action="store_true", help="replace alqa.yaml")
    add = picking.add_argument
    add("--out", type=Path, metavar="FILE", help="by default batches/batch-N.xlsx")
    add("--test", action="store_true", help="add to the test set")
    for command in (starting, picking):
        add = command.add_argument
        add("--size", type=int, metavar="N", help="of a batch")
        add("--format", metavar="SUFFIX", help=f"of batches: {options.BATCH_FORMATS}")
        add("--annotators", type=names, metavar="NAME,NAME", help="write a file for each")
        add("--overlap", type=float, metavar="SHARE", help="of a batch that all get, as in 0.2")
        options.add_picking(command)
    options.add_documents(starting)
    settings.add_options(starting)
    for command in (picking, showing):
        command.add_argument("--skip-unusable", action="store_true", help=settings.SKIP_UNUSABLE)
