"""Folders are named after their study, so each says which file of that name it belongs to."""

import os
from contextlib import suppress
from pathlib import Path

from alqa.core.errors import InputError
from alqa.core.files import HOME, read_json

SHIPPED = "shipped"
"""In place of its file, as a shipped study is the same one in every installation."""


def is_shipped(study: Path) -> bool:
    return study.resolve().parent == (HOME / "studies").resolve()


def as_owner(study: Path, folder: Path) -> str:
    """From the folder, so that the two can move together."""
    return SHIPPED if is_shipped(study) else os.path.relpath(study.resolve(), folder.resolve())


def check_owner(study: Path, folder: Path, stored: str) -> None:
    """A study whose earlier file has gone was moved."""
    shipped = HOME / "studies" / f"{study.stem}.yaml"
    owner = shipped if stored == SHIPPED else (folder.resolve() / stored).resolve()
    if owner.is_file() and not owner.samefile(study):
        raise InputError(
            f"{study}: {folder} holds the results of {os.path.relpath(owner)}, which has the same "
            "name: rename one, or use another results_dir and figures_dir"
        )


def check_figures_owner(study: Path, figures: Path) -> None:
    """Format 1 did not say, but the figures that ship are those of the studies that do."""
    stored = None
    with suppress(OSError, ValueError, AttributeError):
        unsaid = SHIPPED if figures.resolve().parent == (HOME / "figures").resolve() else None
        stored = read_json(figures / "study.json").get("file", unsaid)
    if isinstance(stored, str):
        check_owner(study, figures, stored)
