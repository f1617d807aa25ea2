"""Whatever is wrong with a command's output shows before its work."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from alqa.core.errors import InputError


def check_outputs(paths: list[Path], inputs: Iterable[Any]) -> None:
    from alqa.labelling.io.sources import is_same

    if any(is_same(path, each) for each in inputs for path in paths):
        raise InputError(f"{paths[0]}: is an input, which is never changed: name another output")
    try:
        folder = next(each for each in paths[0].absolute().parents if each.exists())
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{paths[0]}: {error.strerror}: name another output") from None


def check_not_a_batch(path: Path) -> None:
    from alqa.labelling.folder.config import CONFIG_FILE
    from alqa.labelling.folder.discovery import BATCHES

    if CONFIG_FILE.exists() and path.resolve().is_relative_to(BATCHES.resolve()):
        raise InputError(f"{path}: would be read as a batch: name another output")


def check_table(path: Path, force: bool, inputs: Iterable[Any]) -> None:
    from alqa.labelling.io.write_table import check_table_output

    check_not_a_batch(path)
    check_outputs([path], inputs)
    check_table_output(path, force)


def check_format(path: Path | None, project: Any = None) -> None:
    """Only a project's batches and predictions can be in a translators' format."""
    from alqa.labelling.io.bilingual import check_bilingual
    from alqa.tasks.catalogue import task_of

    if path:
        check_bilingual(path, project and task_of(project.experiment()).languages)


def check_figure(path: Path, force: bool) -> None:
    from alqa.labelling.io.write_batch import check_free

    if path.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise InputError(f"{path}: no format for a figure: use .png, .pdf or .svg")
    check_free(path, force)
    check_outputs([path], [])
