"""Hashes of source files that change only when their meaning can, and what the files import."""

import ast
import hashlib
import json
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from alqa.core.files import HOME, PACKAGE

WIRING = re.compile(
    r"alqa/((cli|versions)/.*|workflow/(?!results/).*|workflow/results/migration/.*"
    r"|labelling/(?!model/(starting_model|training|calibration)\.py).*"
    r"|(.*/)?(__init__|__main__|catalogue)\.py"
    r"|core/(errors|evidence|files|local_modules|plugins|recommended)\.py"
    r"|core/(settings|task|yaml_files)\.py"
    r"|tasks/\w+/(settings|task)\.py)"
)
"""Modules that only name, validate or start things. What they yield enters a recipe by itself."""
MESSAGE = re.compile(r"(print|log\.\w+|warnings\.warn)\(")


class SourceFile(NamedTuple):
    hash: str
    imports: list[Path]
    """The files of alqa among them."""


def digest(value: Any) -> str:
    text = json.dumps(to_jsonable_python(value), sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def shipped_name(path: Path) -> str | None:
    """The path in a checkout, of a file that is alqa's own."""
    for home, prefix in ((HOME / "scripts", "scripts"), (PACKAGE, "alqa")):
        if path.is_relative_to(home):
            return f"{prefix}/{path.relative_to(home).as_posix()}"
    return None


def is_wiring(path: Path) -> bool:
    return bool(WIRING.fullmatch(shipped_name(path) or ""))


def module_file(name: str) -> Path:
    """The file of an alqa "module" or "module:attribute"."""
    path = PACKAGE.parent.joinpath(*name.partition(":")[0].split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def closure(roots: Iterable[Path]) -> set[Path]:
    """The given files, and the modules of alqa that they import, at any remove."""
    seen, waiting = set(), list(roots)
    while waiting:
        if (path := waiting.pop()) not in seen:
            seen.add(path)
            waiting += [each for each in parse(path).imports if not is_wiring(each)]
    return seen


def hash_of(files: Iterable[Path]) -> str:
    """Whatever they are called."""
    return digest(sorted(parse(path).hash for path in files))


def exact_hash_of(files: Iterable[Path]) -> str:
    """The same under every Python. Docstrings count, as one may be a language model's prompt."""
    trees = (Portable().visit(ast.parse(path.read_bytes())) for path in files)
    return digest(sorted(map(ast.unparse, trees)))


@cache
def parse(path: Path) -> SourceFile:
    """Comments, docstrings and layout do not count. Nor do the messages of alqa's own code."""
    if path.suffix != ".py":
        return SourceFile(hashlib.sha256(path.read_bytes()).hexdigest()[:16], [])
    tree = ast.parse(path.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [each for each in node.body if not is_docstring(each)]
    imports = [file for file in map(module_file, imported(tree)) if file.exists()]
    tree = WithoutMessages().visit(tree) if shipped_name(path) else tree
    return SourceFile(digest(ast.unparse(tree)), imports)


class Portable(ast.NodeTransformer):
    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        """As its pieces, because versions of Python quote an f-string differently."""
        pieces: list[ast.expr] = []
        for each in node.values:
            if isinstance(each, ast.FormattedValue):
                spec = [self.visit(each.format_spec)] if each.format_spec else []
                pieces += [self.visit(each.value), ast.Constant(each.conversion), *spec]
            elif getattr(each, "value", None):
                pieces.append(each)
        return ast.List(pieces)


class WithoutMessages(Portable):
    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        return ast.Raise(node.exc.func if isinstance(node.exc, ast.Call) else node.exc, None)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        return ast.Pass() if MESSAGE.match(ast.unparse(node)) else self.generic_visit(node)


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
