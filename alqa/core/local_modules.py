"""The modules beside a user's file: finding those that it imports, and importing them afresh.

Python keeps one module of a name for a whole process, but two folders may each have a `helpers.py`.
So a folder's modules are in sys.modules only while code from that folder loads or runs.
"""

import ast
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from threading import RLock
from types import CodeType, ModuleType

from alqa.core.errors import InputError

IMPORT_LOCK = RLock()
IMPORTERS: dict[Path, "FolderImporter"] = {}


def local_files(file: Path) -> tuple[Path, ...]:
    """The file, then in order of path every local module that it imports, at any remove."""
    seen, waiting = set(), [file]
    while waiting:
        if (path := waiting.pop()) not in seen:
            seen.add(path)
            modules = (located(file.parent, name) for name in imported_names(path, file.parent))
            waiting += filter(None, modules)
    return (file, *sorted(seen - {file}))


def located(folder: Path, name: str) -> Path | None:
    """The file of a dotted name in this folder, unless a library has that name."""
    parts = name.split(".")
    path = folder.joinpath(*parts)
    files = [each for each in (path / "__init__.py", path.with_suffix(".py")) if each.is_file()]
    return files[0] if files and not is_library(parts[0]) else None


def is_library(name: str) -> bool:
    """Whether a top-level module is Python's own or an installed one. Nothing is imported."""
    if name in ("alqa", "__main__") or name in sys.stdlib_module_names:
        return True
    installed = {"site-packages", "dist-packages"}
    folders = [entry for entry in sys.path if installed.intersection(Path(entry).parts)]
    return PathFinder.find_spec(name, folders) is not None


def imported_names(file: Path, folder: Path) -> Iterator[str]:
    """Every dotted name that an import statement may load, with the packages on the way to it."""
    package = file.parent.relative_to(folder).parts
    for node in ast.walk(parsed(file)):
        paths = []
        if isinstance(node, ast.Import):
            paths = [alias.name.split(".") for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.level <= len(package):
            base = list(package[: len(package) + 1 - node.level] if node.level else ())
            base += node.module.split(".") if node.module else []
            members = [alias.name for alias in node.names]
            if members == ["*"]:
                # A package's __all__ may name any of its modules.
                members += [each.stem for each in folder.joinpath(*base).glob("[!.]*")]
            paths = [[*base, member] for member in members]
        yield from (".".join(path[: end + 1]) for path in paths for end in range(len(path)))


def parsed(file: Path) -> ast.Module:
    try:
        return ast.parse(file.read_bytes(), file)
    except OSError as error:
        raise InputError(f"{file}: cannot read the file: {error.strerror}") from None
    except SyntaxError as error:
        raise InputError(f"{file}, line {error.lineno or 1}: syntax error: {error.msg}") from None


class FreshLoader(SourceFileLoader):
    """Cached bytecode misses an edit that keeps the file's size within the same second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class FolderImporter(MetaPathFinder):
    """Holds the modules of one folder, each of which runs once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._names: set[str] = set()
        self._modules: dict[str, ModuleType] = {}
        self._sources: dict[Path, bytes] = {}

    @property
    def edited(self) -> bool:
        return any(not f.is_file() or f.read_bytes() != old for f, old in self._sources.items())

    def claim(self, files: Iterable[Path]) -> None:
        """These files' names are this folder's, even if another module has one already."""
        self._names |= {f.relative_to(self._folder).parts[0].removesuffix(".py") for f in files}

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        file = located(self._folder, name)
        if file is None:
            return None
        self.claim([file])
        self._sources[file] = file.read_bytes()
        return spec_from_file_location(name, file, loader=FreshLoader(name, str(file)))

    @contextmanager
    def importable(self) -> Iterator[None]:
        with IMPORT_LOCK:
            before = self._loaded()
            # What the caller imported from this very folder stays shared with the caller.
            shared = {name: each for name, each in before.items() if self._is_here(each)}
            for name in before:
                del sys.modules[name]
            sys.modules.update(self._modules | shared)
            sys.meta_path.insert(0, self)
            # For packages without an __init__.py, compiled modules and worker processes.
            sys.path.append(str(self._folder))
            try:
                yield
            finally:
                del sys.path[-1 - sys.path[::-1].index(str(self._folder))]
                sys.meta_path.remove(self)
                after = {name: sys.modules.pop(name) for name in self._loaded()}
                self._modules |= {name: after[name] for name in after.keys() - shared}
                sys.modules.update(before)

    def _loaded(self) -> dict[str, ModuleType]:
        modules = sys.modules.copy() if self._names else {}
        return {name: each for name, each in modules.items() if name.split(".")[0] in self._names}

    def _is_here(self, module: ModuleType) -> bool:
        file = getattr(module, "__file__", None)
        return file is not None and Path(file).resolve() == located(self._folder, module.__name__)


def importer_for(files: tuple[Path, ...]) -> FolderImporter:
    """For what `local_files` found. After an edit to any of the modules, all of them run again."""
    folder = files[0].parent
    if folder not in IMPORTERS or IMPORTERS[folder].edited:
        IMPORTERS[folder] = FolderImporter(folder)
    IMPORTERS[folder].claim(files[1:])
    return IMPORTERS[folder]
