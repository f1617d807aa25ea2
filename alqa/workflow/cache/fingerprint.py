"""Digests of settings and code, which change only when their meaning does."""

import ast
import hashlib
import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from alqa.strategies import MOVED

PACKAGE = Path(__file__).parents[2]

WIRING = (
    r"workflow/(?!results/).*",
    r"(.*/)?(__init__|catalogue)",
    r"core/(errors|evidence|files|settings|task|yaml_files)",
    r"tasks/\w+/(settings|task)",
)
"""Modules that only name or validate things. What they yield enters a digest as a setting."""


@dataclass(frozen=True)
class Keys:
    """Settings that count only as far as a job's code reads them, so that a new key is free."""

    values: dict[str, Any]


class Code(NamedTuple):
    digest: str
    attributes: frozenset[str]
    """Every name that it reads after a dot."""


def as_read(settings: Any, attributes: frozenset[str], is_keys: bool = False) -> Any:
    """`settings`, without the `Keys` that are not among `attributes`."""
    if isinstance(settings, Keys):
        return as_read(settings.values, attributes, is_keys=True)
    if is_keys and isinstance(settings, dict):
        read = {key: value for key, value in settings.items() if key in attributes}
        return {key: as_read(value, attributes, is_keys=True) for key, value in read.items()}
    if isinstance(settings, list | tuple):
        return [as_read(each, attributes) for each in settings]
    return settings


def digest(value: Any) -> str:
    text = json.dumps(to_jsonable_python(value), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def module_file(name: str) -> Path:
    """The file of an alqa "module" or "module:attribute"."""
    module = name.partition(":")[0]
    path = PACKAGE.parent.joinpath(*MOVED.get(module, module).split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@cache
def closure(roots: frozenset[Path]) -> Code:
    """The given files, and the alqa modules that they import."""
    seen, waiting = set(), list(roots)
    while waiting:
        path = waiting.pop()
        if path not in seen:
            seen.add(path)
            waiting += [each for each in parse(path)[1] if not is_wiring(each)]
    parts = [parse(path)[0] for path in seen]
    attributes = frozenset().union(*(each.attributes for each in parts))
    return Code(digest(sorted(each.digest for each in parts)), attributes)


def is_wiring(path: Path) -> bool:
    module = path.relative_to(PACKAGE).with_suffix("").as_posix()
    return any(re.fullmatch(each, module) for each in WIRING)


@cache
def parse(path: Path) -> tuple[Code, list[Path]]:
    """A file without comments, docstrings and layout; and the alqa files that it imports."""
    if path.suffix != ".py":
        return Code(hashlib.sha256(path.read_bytes()).hexdigest(), frozenset()), []
    tree = ast.parse(path.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [each for each in node.body if not is_docstring(each)]
    attributes = frozenset(node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute))
    files = [module_file(name) for name in imported(tree)]
    return Code(digest(ast.unparse(tree)), attributes), [file for file in files if file.exists()]


def imported(tree: ast.AST) -> list[str]:
    """The names within alqa that it imports, which need not all be modules."""
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return [name for name in names if name.startswith("alqa.")]


def is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
