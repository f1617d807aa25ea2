"""What a strategy without `@needs` reads of the evidence, judged from its source code."""

import ast
import inspect
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from textwrap import dedent
from typing import Any

from alqa.core.evidence import FIELDS
from alqa.core.local_modules import imported_names, parsed

STRATEGIES_FOLDER = Path(__file__).parents[1]


def declared_needs(function: object) -> frozenset[str] | None:
    """What `@needs` said. A copy that `functools.wraps` made says nothing of the wrapper."""
    own = getattr(function, "needs", None)
    return None if own is getattr(getattr(function, "__wrapped__", None), "needs", None) else own


def fields_in_files(files: Sequence[Path]) -> frozenset[str]:
    """The fields that a user's files read, and those of the built-in strategies that they use.

    This errs towards too many: an extra field costs time, and a missing one would be None.
    """
    nodes = [node for file in files for node in ast.walk(parsed(file))]
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    fields: set[object] = set()
    names = set()
    for node in nodes:
        match node:
            case ast.Attribute(attr=name) if name in FIELDS and node not in called:  # not np.round
                fields.add(name)
            case ast.MatchClass(kwd_attrs=matched):
                fields.update(matched)
            case ast.Call(ast.Name("needs") | ast.Attribute(attr="needs"), declared):
                fields.update(each.value for each in declared if isinstance(each, ast.Constant))
            case ast.Attribute(attr=name) | ast.Name(name) | ast.alias(name):
                names.add(name)
    for module in {name for file in files for name in imported_names(file, files[0].parent)}:
        path = STRATEGIES_FOLDER.joinpath(*module.split(".")[2:]).with_suffix(".py")
        if module.startswith("alqa.strategies.") and path.is_file():
            members = vars(import_module(module))
            for name in names.intersection(members):
                fields.update(declared_needs(members[name]) or ())
    return frozenset(FIELDS).intersection(fields)


def fields_in_function(
    function: Callable[..., Any], callers: tuple[object, ...] = ()
) -> Iterator[tuple[str, bool]]:
    """Each field that it reads from its first parameter, and whether it allows for None there.

    This follows calls such as `helper(evidence)`, and errs towards too few.
    """
    inner = inspect.unwrap(function.func if isinstance(function, partial) else function)
    if (declared := declared_needs(inner)) is not None:
        yield from ((field, False) for field in declared)
        return
    if inner in callers or not hasattr(inner, "__code__"):
        return
    try:
        tree = ast.parse(dedent(inspect.getsource(inner)))
    except (OSError, SyntaxError):  # It was typed at a prompt, or is a lambda inside other code.
        yield from ((name, True) for name in inner.__code__.co_names if name in FIELDS)
        return
    evidence = next(iter(inspect.signature(function).parameters), None)
    for parent in ast.walk(tree):
        for node in ast.iter_child_nodes(parent):
            match node:
                case ast.Attribute(ast.Name(name), field) if name == evidence and field in FIELDS:
                    yield field, tests_for_none(parent, node)
                case ast.Call(ast.Name(helper), [ast.Name(name), *_]) if name == evidence:
                    if callable(found := inner.__globals__.get(helper)):
                        yield from fields_in_function(found, (*callers, inner))


def tests_for_none(parent: ast.AST, node: ast.AST) -> bool:
    """As in `node is None`, `node or 1` and `if node:`."""
    if isinstance(parent, ast.Compare):
        return isinstance(parent.ops[0], ast.Is | ast.IsNot)
    return isinstance(parent, ast.BoolOp) or node is getattr(parent, "test", None)
