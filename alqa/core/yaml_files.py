"""Reading a user's settings as YAML: a file of keys and values, or `--set training.epochs=5`."""

import re
from collections.abc import Iterable
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import yaml
from pydantic import BaseModel

from alqa.core.errors import InputError

MAX_BYTES = 1_000_000
TEXT = "tag:yaml.org,2002:str"
LOSES_ITS_SPELLING = re.compile(r"(?i)yes|no|on|off|[-+]?0\d+|[-+]?\d+(:\d+)+|\d+\.\d+0")
"""YAML 1.1 reads Norway's `no` as false, `010` as 8, `12:30` as 750, and `1.10` as 1.1."""


WITH_OPTIONS = {
    "strategies": ("name",),
    "learners": ("name", "model", "training"),
    "learner": (),
    "oracle": ("column",),
}
"""Keys whose values hold options, and the keys among those that are no options."""


def keep_spelling(node: yaml.Node, seen: set[yaml.Node], under: Any = None) -> None:
    """Make text of such words. A key that takes a number or a switch still reads them as one.

    Options have no declared types, so YAML's own reading of them stays.
    """
    if node in seen:
        return
    seen.add(node)
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            if under not in WITH_OPTIONS or key.value in WITH_OPTIONS[under]:
                keep_spelling(key, seen)
                keep_spelling(value, seen, str(key.value))
    elif isinstance(node, yaml.SequenceNode):
        for each in node.value:
            keep_spelling(each, seen, under)
    elif LOSES_ITS_SPELLING.fullmatch(node.value):
        node.tag = TEXT


class StrictLoader(yaml.SafeLoader):
    """Refuses a repeated key, of which PyYAML would silently keep the last."""

    in_plain_text = False

    def scan_plain(self) -> yaml.ScalarToken:
        self.in_plain_text = True
        token = super().scan_plain()
        self.in_plain_text = False
        return token

    def peek(self, index: int = 0) -> str:
        """PyYAML alone ends a text in braces at "?", and so refuses {city: Which city?}."""
        character = super().peek(index)
        return "_" if character == "?" and self.in_plain_text else character

    def construct_document(self, node: yaml.Node) -> Any:
        keep_spelling(node, set())
        return super().construct_document(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"'{key.value}' is given twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        """PyYAML lets a date such as 2026-13-45 fail without its place."""
        try:
            return super().construct_object(node, deep)
        except ValueError:
            kind = "date" if node.tag.endswith("timestamp") else "number"
            problem = f"{node.value!s:.60} looks like a {kind}, and is none, so it needs quotes"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark) from None


def read_yaml(path: Path) -> dict[Any, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: over {MAX_BYTES:,} bytes, so not settings: check the path")
        return parse_yaml(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}: check the path") from None


def parse_yaml(text: str | bytes, place: str) -> dict[Any, Any]:
    try:
        content = yaml.load(text, StrictLoader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{place}{line}: {error.problem}: correct the YAML") from None
    except yaml.YAMLError:
        raise InputError(f"{place}: not text in UTF-8: save it as that") from None
    except RecursionError:
        raise InputError(f"{place}: nested too deeply, so not settings: check it") from None
    if not isinstance(content, dict):
        raise InputError(f"{place}: no 'key: value' lines: start from an example in the docs")
    return content


def read_assignment(pair: str, settings: Iterable[type[BaseModel]]) -> dict[str, Any]:
    """As {"training": {"epochs": 5}}. The value is YAML, unless `settings` declare it as text."""
    path, equals, typed = pair.partition("=")
    keys = path.strip().split(".")
    if not equals:
        raise InputError(f"--set {pair}: write it as in training.epochs=5")
    value: Any
    try:
        value = as_text(typed) if takes_text(settings, keys) else yaml.load(typed, StrictLoader)
    except yaml.YAMLError:
        raise InputError(f"--set {pair}: write it as in training.epochs=5") from None
    for key in reversed(keys):
        value = {key: value}
    return value


def as_text(typed: str) -> str | None:
    """Every character counts, the last space too. Quotes around the whole are YAML's."""
    if typed in ("", "null", "~"):
        return None
    if typed[0] == typed[-1] and typed[0] in "'\"":
        return yaml.load(typed, StrictLoader)
    return typed


def takes_text(kinds: Iterable[Any], keys: list[str]) -> bool:
    for kind in kinds:
        if get_origin(kind) in (Union, UnionType):
            found = takes_text(set(get_args(kind)) - {NoneType}, keys)
        elif not keys:
            found = kind is str
        elif get_origin(kind) is dict:
            found = takes_text(get_args(kind)[1:], keys[1:])
        else:
            field = getattr(kind, "model_fields", {}).get(keys[0])
            found = field is not None and takes_text([field.annotation], keys[1:])
        if found:
            return True
    return False
