"""Keeping two study files of one name from sharing a results or figures folder."""

import os
from contextlib import suppress
from pathlib import Path

from alqa.core.errors import InputError
from alqa.core.files import HOME, read_json
from alqa.workflow.config.files import studies_of

SHIPPED = "shipped"
"""Stored in place of a path, as a shipped study is the same one in every installation."""


def shipped_file(name: str) -> Path | None:
    files = studies_of(HOME).get(name)
    return files[0].resolve() if files else None


def is_shipped(study: Path) -> bool:
    return study.resolve() == shipped_file(study.stem)


def as_owner(study: Path, folder: Path) -> str:
    """What a folder stores of its study: the path from there, so that both can move together."""
    return SHIPPED if is_shipped(study) else os.path.relpath(study.resolve(), folder.resolve())


def check_owner(study: Path, folder: Path, stored: str) -> None:
    """Refuse a folder that belongs to another file. If that file has gone, the study was moved."""
    owner = shipped_file(study.stem) if stored == SHIPPED else (folder.resolve() / stored).resolve()
    if owner and owner.is_file() and not owner.samefile(study):
        raise InputError(
            f"{study}: {folder} holds the results of {os.path.relpath(owner)}, which has the same "
            "name: rename one, or use another results_dir and figures_dir"
        )


def check_figures_owner(study: Path, figures: Path) -> None:
    """Format 1 stored no owner, but the figures that ship belong to the studies that ship."""
    stored = None
    with suppress(OSError, ValueError, AttributeError):
        unsaid = SHIPPED if figures.resolve().parent == (HOME / "figures").resolve() else None
        stored = read_json(figures / "study.json").get("file", unsaid)
    if isinstance(stored, str):
        check_owner(study, figures, stored)
