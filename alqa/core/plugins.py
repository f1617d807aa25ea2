"""A user's own function or class, which a study names as `./file.py:name`."""

import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import cache
from inspect import Parameter, signature
from pathlib import Path
from types import ModuleType
from typing import Any

from alqa.core.errors import InputError, suggest
from alqa.core.files import md5
from alqa.core.local_modules import importer_for, local_files, parsed


@dataclass(frozen=True, eq=False)
class Plugin:
    name: str
    value: Any
    files: tuple[Path, ...]
    """Its own file, then the local modules that it imports, at any remove."""
    importable: Callable[[], AbstractContextManager[None]]
    """What it runs in, so that an import inside a function finds the module beside its file."""

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        with self.importable():
            return self.value(*arguments, **options)


def names_a_file(use: str) -> bool:
    return ":" in use or use.endswith(".py")


def load_plugin(use: str, folder: Path, kind: str = "function") -> Plugin:
    """`use` is "file.py:name", with the file relative to `folder`. An edited file loads anew."""
    file, colon, name = use.rpartition(":")
    if not colon:
        raise InputError(f"'{use}' names no {kind}: write {use}:{kind}")
    files = local_files((folder / Path(file).expanduser()).resolve())
    importer = importer_for(files)
    with importer.importable():
        module = executed(files[0], tuple(each.read_bytes() for each in files))

    def importable() -> AbstractContextManager[None]:
        sys.modules[module.__name__] = module  # Another folder's file may have the same name.
        return importer.importable()

    if (value := vars(module).get(name)) is None:
        own = [key for key, each in vars(module).items() if callable(each)]
        fix = suggest(name, own) if own else "define it there"
        raise InputError(f"{files[0]} has no {kind} '{name}': {fix}")
    return Plugin(name, value, files, importable)


@cache
def executed(file: Path, sources: tuple[bytes, ...]) -> ModuleType:
    # Dataclasses and pickles look it up by this name, which shadows no module and holds no path.
    name = f"alqa_user_{file.stem}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(file)
    try:
        exec(compile(parsed(file), file, "exec"), vars(module))
    except SyntaxError as error:
        raise InputError(f"{file}, line {error.lineno or 1}: syntax error: {error.msg}") from None
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = [frame.lineno for frame in frames if frame.filename == str(file)][-1]
        reason = " ".join(str(error).split())
        raise InputError(f"{file}, line {line}: {type(error).__name__}: {reason}") from error
    return module


def parameters_of(function: Callable[..., Any]) -> list[Parameter]:
    # An annotation may name something that is imported for type checkers only.
    with suppress(NameError):
        return list(signature(function, eval_str=True).parameters.values())
    return list(signature(function).parameters.values())


def named_by(function: Any, offered: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the offered arguments that the function has a parameter for."""
    return {
        each.name: offered[each.name] for each in parameters_of(function) if each.name in offered
    }


def checked_options(
    owner: str, parameters: list[Parameter], options: Mapping[str, Any]
) -> dict[str, Any]:
    """Refuse what the parameters do not allow, and return the values in their annotated types."""
    by_name = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
    known = {each.name: each for each in parameters if each.kind in by_name}
    takes_any = any(each.kind is Parameter.VAR_KEYWORD for each in parameters)
    for name in options:
        if name not in known and not takes_any:
            fix = suggest(name, known) if known else "it takes none"
            raise InputError(f"{owner} has no option '{name}': {fix}")
    for name, parameter in known.items():
        if parameter.default is Parameter.empty and name not in options:
            raise InputError(f"{owner} needs a value for its option '{name}'")
    return {
        name: converted(owner, known[name], value) if name in known else value
        for name, value in options.items()
    }


def converted(owner: str, option: Parameter, value: Any) -> Any:
    from pydantic import ConfigDict, TypeAdapter, ValidationError

    if option.annotation is Parameter.empty or isinstance(option.annotation, str):
        return value
    # Wrapped in a tuple because pydantic takes no configuration for a bare dataclass or model.
    config = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False)
    adapter: TypeAdapter[tuple[Any]] = TypeAdapter(
        tuple[option.annotation],  # type: ignore[name-defined]
        config=config,
    )
    try:
        # YAML reads 1e-3 as text, so text may become a number, but `true` may not.
        return adapter.validate_python((value,), strict=isinstance(value, bool))[0]
    except ValidationError as error:
        reason = error.errors()[0]["msg"].removeprefix("Input ")
        raise InputError(f"{owner}: option '{option.name}' {reason}, not {value!r}") from None


def texts_in(options: Any) -> Iterator[str]:
    """Every text among the options, at any depth."""
    if isinstance(options, str):
        yield options
    elif isinstance(options, dict | list | tuple):
        for each in options.values() if isinstance(options, dict) else options:
            yield from texts_in(each)


def named_files(options: Any, folders: Iterable[Path]) -> dict[str, list[str]]:
    """The checksums of what options name, by the option's value.

    It is the user's code that opens such a file, so it counts from any of `folders`. A folder
    counts if it is written as a name with a slash at its end.
    """
    found, folders = {}, list(folders)
    for name in texts_in(options):
        with suppress(OSError, ValueError, RuntimeError):  # Most texts are no paths.
            paths = {(folder / Path(name).expanduser()).resolve() for folder in folders}
            checksums = [md5(path) for path in paths if path.is_file()]
            if name.endswith("/") and name.strip("./~"):
                files = ((path, each) for path in paths for each in path.rglob("*"))
                checksums = [f"{md5(f)} {f.relative_to(path)}" for path, f in files if f.is_file()]
            if checksums:
                found[name] = sorted(checksums)
    return found
