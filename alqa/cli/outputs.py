"""Checks of a labelling command's output, made before its work."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from alqa.core.errors import InputError
from alqa.labelling.folder.config import CONFIG_FILE
from alqa.labelling.folder.discovery import BATCHES
from alqa.labelling.io.bilingual import check_bilingual
from alqa.labelling.io.sources import is_same
from alqa.labelling.io.write_batch import check_free
from alqa.labelling.io.write_table import check_table_output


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
    if path.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise InputError(f"{path}: no format for a figure: use .png, .pdf or .svg")
    check_free(path, force)
    check_outputs([path], [])
