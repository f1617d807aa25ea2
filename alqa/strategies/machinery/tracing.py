"""Which fields of the evidence a function reads, itself or through whatever it refers to.

It follows references and not calls, so a table of helpers counts as all of them. That errs towards
needing too much, which costs time; needing too little would lose a field.
"""

import builtins
import dataclasses
import dis
import gc
import importlib
import inspect
import operator
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any

from alqa.core.evidence import FIELDS
from alqa.core.local_modules import is_library_file, is_library_name

REFLECTION = (
    *(getattr, vars, globals, locals, eval, exec, __import__, importlib.import_module),
    *(operator.attrgetter, operator.methodcaller, dataclasses.asdict, dataclasses.astuple),
)
"""These reach code or a field by a name that is known only when they run."""
REFLECTING_ATTRIBUTES = {"__dict__", "__getattribute__", "__subclasses__", "modules"}
DISPATCHERS = ("alqa.strategies.selection", "alqa.strategies.catalogue")
ATOMS = {str, bytes, int, float, bool, type(None)}


def declared_needs(function: object) -> frozenset[str] | None:
    """What `@needs` said. A copy that `functools.wraps` made says nothing of the wrapper."""
    own = getattr(function, "needs", None)
    return None if own is getattr(getattr(function, "__wrapped__", None), "needs", None) else own


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for value in code.co_consts:
        if isinstance(value, CodeType):
            yield from nested(value)


class Trace:
    def __init__(self, function: Callable[..., Any], home: str = "") -> None:
        """`home` is a file that is the user's own wherever it lies."""
        self.fields: set[str] = set()
        self.untraced: dict[str, dict[str, Any]] = {}
        """The files in which the trail was lost, each with its globals."""
        self._home = home
        self._seen: dict[int, object] = {}
        self._attributes: set[str] = set()
        self._modules: list[ModuleType] = []
        self._waiting: list[tuple[object, FunctionType | None]] = [(function, None)]
        """What to look at, and the function that led there."""
        self._referrers: dict[int, FunctionType | None] = {}
        while self._waiting:
            while self._waiting:
                self._visit(*self._waiting.pop())
            # A module may be handed around, so any attribute that is read could be one of its own.
            self._waiting = [
                (value, self._referrers[id(module)])
                for module in self._modules
                for name in self._attributes.intersection(vars(module))
                if id(value := vars(module)[name]) not in self._seen
            ]

    def _visit(self, value: object, referrer: FunctionType | None) -> None:
        if is_reflection(value):
            self._lose_trail(referrer)
            self._seen[id(value)] = value
        if id(value) in self._seen:
            return
        self._seen[id(value)] = value
        found: list[object] = []
        if type(value) is FunctionType:
            if (declared := declared_needs(value)) is not None:
                self.fields |= declared
                return
            found = [value.__closure__, value.__defaults__, value.__kwdefaults__, vars(value)]
            if self._is_readable(value.__code__.co_filename, value.__globals__.get("__name__")):
                referrer = value
                found += [
                    each for code in nested(value.__code__) for each in self._read(code, value)
                ]
        elif isinstance(value, ModuleType):
            self._modules.append(value)
            self._referrers[id(value)] = referrer
        elif isinstance(value, type):
            module = sys.modules.get(value.__module__)
            file = vars(module).get("__file__") if module else None
            if value.__module__ != "builtins" and self._is_readable(file, value.__module__):
                found = [*vars(value).values(), *value.__bases__]
        else:
            # Containers, partials, bound methods and instances: whatever they hold may be called.
            found = [type(value), *gc.get_referents(value)]
        self._waiting += [(each, referrer) for each in found if type(each) not in ATOMS]

    def _is_readable(self, file: str | None, module: str | None) -> bool:
        is_helper = str(module).startswith("alqa.strategies.")
        return is_helper or not file or file == self._home or not is_library_file(file)

    def _read(self, code: CodeType, function: FunctionType) -> Iterator[object]:
        """Note the attributes that the code reads, and yield the objects that it names."""
        scope = vars(builtins) | function.__globals__
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for index, step in enumerate(steps):
            name = step.argval
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                if name in scope:
                    yield scope[name]
                elif step.opname == "LOAD_GLOBAL":
                    self._lose_trail(function)
            elif step.opname in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"):
                self._attributes.add(name)
                if name in REFLECTING_ATTRIBUTES:
                    self._lose_trail(function)
                if name in FIELDS and may_read_field(step, steps[index - 1], scope):
                    self.fields.add(name)
            elif step.opname == "IMPORT_NAME":
                level, members = steps[index - 2].argval, steps[index - 1].argval
                yield self._imported(name, members, level, function)
            elif step.opname == "MATCH_CLASS":
                self.fields.update(set(steps[index - 1].argval).intersection(FIELDS))

    def _imported(self, name: str, members: Any, level: int, function: FunctionType) -> object:
        top = name.partition(".")[0]
        is_cheap = top == "alqa" or name in sys.modules
        if not level and not is_cheap and is_library_name(top):
            return None
        # An import that fails is the strategy's to report or to catch, when it runs.
        with suppress(Exception, SystemExit):
            return __import__(name, function.__globals__, None, members, level)
        self._lose_trail(function)
        return None

    def _lose_trail(self, function: FunctionType | None) -> None:
        if function is None:
            self.untraced.setdefault(self._home, {})
        else:
            self.untraced[function.__code__.co_filename] = function.__globals__


def is_reflection(value: object) -> bool:
    if inspect.isfunction(value):
        if value.__module__ in DISPATCHERS:
            return True
    elif type(value) in (operator.attrgetter, operator.methodcaller):
        return True
    return any(value is each for each in REFLECTION)


def may_read_field(step: dis.Instruction, previous: dis.Instruction, scope: dict[str, Any]) -> bool:
    """Not `scores.round(3)`, as no field is callable, and not `np.round`."""
    # Python 3.12 folded LOAD_METHOD into LOAD_ATTR, as the lowest bit of its argument.
    is_call = step.opname == "LOAD_METHOD" or (sys.version_info >= (3, 12) and (step.arg or 0) & 1)
    of_module = previous.opname == "LOAD_GLOBAL" and inspect.ismodule(scope.get(previous.argval))
    return step.opname == "LOAD_ATTR" and not is_call and not of_module
