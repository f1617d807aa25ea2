"""The workflow's configuration: which studies to run, where, and on what cluster."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
)

from alqa.core.errors import InputError
from alqa.core.settings import Section, describe
from alqa.workflow.config.files import find_study
from alqa.workflow.config.loading import open_study
from alqa.workflow.config.workspace import Workspace
from alqa.workflow.execution.hardware import quickest_precision


def names(value: Any) -> Any:
    """Several studies come as a list, or as one text with commas or spaces between them."""
    if isinstance(value, list) or Path(str(value)).is_file():
        return value if isinstance(value, list) else [value]
    parts = re.split("," if "," in str(value) else r"\s+", str(value).strip("[ ]"))
    return [part.strip("'\" ") for part in parts]


def null(value: Any) -> Any:
    """On the command line, null arrives as text."""
    return None if value in ("null", "None", "") else value


def plain_path(path: Path) -> Path:
    if re.search("[{}<]", str(path)):
        raise ValueError(f"Snakemake cannot work in '{path}': use a path without {{ }} <")
    return path.expanduser()


Folder = Annotated[Path, BeforeValidator(str), AfterValidator(plain_path)]


class Configuration(Section):
    """The values are in config.yaml and, for a cluster, slurm/cluster.yaml."""

    studies: Annotated[list[str], BeforeValidator(names), Field(min_length=1)]
    data_dir: Folder
    results_dir: Folder
    figures_dir: Folder
    threads: Annotated[PositiveInt | None, BeforeValidator(null)]
    fresh: bool = False
    """Compute everything again, whether it is stored here or published."""
    verbose: bool = False
    """Show Snakemake's own output in place of the bar."""
    submit: Literal["round", "arm"] | None = None
    """Set only on a cluster."""
    partition: Annotated[str | None, BeforeValidator(null)] = None
    account: Annotated[str | None, BeforeValidator(null)] = None
    gpus: NonNegativeInt = 0
    max_minutes: PositiveInt = 1440

    @classmethod
    def read(cls, values: dict[str, Any]) -> "Configuration":
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise InputError(f"configuration: {describe(error).removeprefix(': ')}") from None

    def workspaces(
        self, in_run: bool = False, quickest: Callable[[], str] = quickest_precision
    ) -> dict[str, Workspace]:
        """The studies, by name: as they are now, or as the run that is under way found them."""
        paths: dict[str, Path] = {}
        for path in map(find_study, self.studies):
            if "<" in path.stem:
                raise InputError(f"{path}: Snakemake cannot work with '<': rename the file")
            if paths.setdefault(path.stem, path).resolve() != path.resolve():
                raise InputError(f"{path}: another study is named '{path.stem}' too: rename one")
        folders = self.data_dir, self.results_dir, self.figures_dir
        if in_run:
            return {name: Workspace.of_run(path, *folders) for name, path in paths.items()}
        return {
            name: open_study(path, *folders, self.fresh, quickest) for name, path in paths.items()
        }
