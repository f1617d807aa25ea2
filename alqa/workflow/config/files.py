"""Finding a study's file, and reading it together with the study that it extends."""

import os
from glob import escape
from pathlib import Path
from typing import Any

from alqa.core.errors import InputError, suggest
from alqa.core.files import HOME
from alqa.core.yaml_files import YAML_SUFFIXES, read_yaml
from alqa.tasks.catalogue import with_files_read
from alqa.workflow.config.extending import CHANGES, extended

CODE_KEYS = ("use", "learner", "metric")
PATH_KEYS = ("source", "model", "encoder", *CODE_KEYS)


def study_name(name: str) -> str:
    return Path(name).stem if Path(name).suffix.lower() in YAML_SUFFIXES else Path(name).name


def studies_of(project: Path) -> dict[str, list[Path]]:
    """The files in a project's `studies/` and its subfolders, by name, the least nested first."""
    found: dict[str, list[Path]] = {}
    for path in sorted(project.glob("studies/**/*.yaml"), key=lambda path: (len(path.parts), path)):
        found.setdefault(path.stem, []).append(path)
    return found


def find_study(name: str, folder: Path = Path()) -> Path:
    """A path from `folder`, or a name under `studies/` here or among the studies that ship."""
    path = folder / Path(name).expanduser()
    if path.suffix.lower() in YAML_SUFFIXES or path.is_file():
        return path
    known = studies_of(HOME) | studies_of(Path())
    if name not in known:
        raise InputError(f"no study '{name}': {suggest(name, known)}")
    first, *others = known[name]
    if others and len(others[0].parts) == len(first.parts):
        raise InputError(f"both {first} and {others[0]} are named '{name}': give the path of one")
    return first


def read_study(path: Path, extended_by: tuple[Path, ...] = ()) -> tuple[dict[Any, Any], list[Path]]:
    """Its keys over those of the studies that it extends, and the files of them all."""
    content = with_files_read(read_yaml(path), path)
    if (name := content.pop("extends", None)) is None:
        if key := next(filter(content.__contains__, CHANGES), None):
            raise InputError(f"{path}: {key}: changes another study: name that in 'extends'")
        return content, [path]
    if not isinstance(name, str):
        raise InputError(f"{path}: extends: should name one study, not {name!r:.60}")
    beside = path.parent / f"{name}.yaml"
    try:
        base = beside if beside.is_file() and beside != path else find_study(name, path.parent)
    except InputError as error:
        raise InputError(f"{path}: extends: {error}") from None
    if base.resolve() in (*extended_by, path.resolve()):
        raise InputError(f"{path}: extends: '{name}' leads back to this study: name another")
    inherited, files = read_study(base, (*extended_by, path.resolve()))
    try:
        return extended(rebased(inherited, base.parent, path.parent), content), [path, *files]
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def rebased(value: Any, old: Path, new: Path, key: Any = None) -> Any:
    """Paths that start at the folder `old`, as they are from `new`."""
    if old.resolve() == new.resolve():
        return value
    if key == "strategies" and isinstance(value, str) and ".py:" in value:
        value = {"name": value, "use": value}
    if isinstance(value, dict):
        return {name: rebased(each, old, new, name) for name, each in value.items()}
    if isinstance(value, list):
        return [rebased(each, old, new, key) for each in value]
    if key not in PATH_KEYS or not isinstance(value, str):
        return value
    name, colon, function = value.rpartition(":") if key in CODE_KEYS else (value, "", "")
    path = old / name
    is_there = path.is_file() or is_stem(path) if key == "source" else path.exists()
    return f"{os.path.relpath(path, new)}{colon}{function}" if name and is_there else value


def is_stem(path: Path) -> bool:
    """Of two line-aligned files."""
    files = path.parent.glob(f"{escape(path.name)}.*")
    return sum(file.suffix not in (*YAML_SUFFIXES, ".py") for file in files) >= 2
