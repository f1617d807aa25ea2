"""A user's own strategy: load it, and work out what evidence it reads."""

import dis
import inspect
import sys
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from alqa.core.errors import InputError, suggest
from alqa.core.evidence import FIELDS
from alqa.core.local_modules import is_library_file, local_files, neighbours_of, parsed
from alqa.strategies.machinery.method import Method
from alqa.strategies.machinery.requirements import RELEASED_FIELDS
from alqa.strategies.machinery.tracing import Trace, declared_needs, nested


def from_file(file: Path, name: str) -> Method:
    """Without `@needs`, it needs what it is traced to read, or else what its whole file does."""
    files = local_files(file.resolve())
    importable = neighbours_of(files).importable
    with importable():
        return replace(loaded(files[0], name), files=files, surroundings=importable)


def loaded(file: Path, name: str) -> Method:
    code = compiled(file)
    namespace = vars(executed(code, file))
    functions = {key: value for key, value in namespace.items() if inspect.isfunction(value)}
    if not callable(function := namespace.get(name)):
        fix = suggest(name, functions) if functions else "define it there"
        raise InputError(f"{file} has no function '{name}': {fix}")
    whole_file = fields_of_module(code, namespace)
    traced: set[str] = set()
    if declared_needs(function) is None:
        trace = Trace(function, str(file))
        traced = trace.fields | whole_file if trace.untraced else trace.fields
        for other, scope in trace.untraced.items():
            if scope and Path(other).is_file() and not is_library_file(other):
                traced |= fields_of_module(compiled(Path(other)), scope)
    return described(name, function, whole_file, file, frozenset(traced))


def from_function(function: Callable[..., Any]) -> Method:
    """Without `@needs`, it needs only what it is traced to read: its file may be a notebook."""
    name = getattr(function, "__name__", type(function).__name__)
    code = getattr(inspect.unwrap(function), "__code__", None)
    if code is None:
        return described(name, function, frozenset(), Path(), frozenset(Trace(function).fields))
    traced = frozenset(Trace(function, code.co_filename).fields)
    method = described(name, function, fields_read(code), Path(code.co_filename), traced)
    if is_library_file(code.co_filename):
        return method
    # The function is loaded already, so a file that is gone or half edited does not stop it.
    with suppress(InputError):
        return replace(method, files=local_files(method.file))
    return method


def described(
    name: str,
    function: Callable[..., Any],
    read: frozenset[str],
    file: Path,
    traced: frozenset[str] | None = None,
) -> Method:
    """`read` is what the release took it to need. No call is refused for lack of anything else."""
    if not inspect.signature(function).parameters:
        raise InputError(f"{file}: '{name}' must take the evidence as its first parameter")
    if (declared := declared_needs(function)) is not None:
        return Method(name, function, declared, file)
    needs = read if traced is None else traced
    binding = getattr(function, "needs", read.intersection(RELEASED_FIELDS))
    return Method(name, function, needs, file, guessed=needs.difference(binding))


def fields_of_file(file: Path) -> frozenset[str]:
    """What the release took any strategy of this file to need, unless it had `@needs`."""
    file = file.resolve()
    code = compiled(file)
    with neighbours_of(local_files(file)).importable():
        return fields_of_module(code, vars(executed(code, file))).intersection(RELEASED_FIELDS)


def fields_of_module(code: CodeType, namespace: Mapping[str, Any]) -> frozenset[str]:
    """What a whole file reads, itself or through the strategies that it holds by name."""
    functions = filter(inspect.isfunction, namespace.values())
    return fields_read(code).union(*(getattr(each, "needs", ()) for each in functions))


def fields_read(code: CodeType) -> frozenset[str]:
    """The fields of `Evidence` that this code, or any nested in it, reads as attributes."""
    steps = (step for each in nested(code) for step in dis.get_instructions(each))
    return frozenset(step.argval for step in steps if step.opname == "LOAD_ATTR").intersection(
        FIELDS
    )


def compiled(file: Path) -> CodeType:
    try:
        return compile(parsed(file), file, "exec")
    except SyntaxError as error:
        raise InputError(f"{file}, line {error.lineno or 1}: syntax error: {error.msg}") from None


def executed(code: CodeType, file: Path) -> ModuleType:
    # Named after its path, it shadows no real module; dataclasses look it up by that name.
    module = sys.modules[str(file)] = ModuleType(str(file))
    module.__file__ = str(file)
    try:
        exec(code, vars(module))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = [frame.lineno for frame in frames if frame.filename == str(file)][-1]
        reason = " ".join(str(error).split())
        raise InputError(f"{file}, line {line}: {type(error).__name__}: {reason}") from error
    return module
