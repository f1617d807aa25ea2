"""What decides a job's result, as plain values that can be stored, hashed and compared."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

OFF: tuple[Any, ...] = (None, [], {})
SECTION = "set"


class Recipe(NamedTuple):
    """What one job reads and runs. Its fingerprint also covers the recipes of earlier jobs."""

    settings: dict[str, Any]
    """Without those that are off, so a new setting that is off by default changes no recipe."""
    files: dict[str, Any]
    """Checksums of the user's data, models and code."""
    versions: dict[str, int]
    """Of the parts of alqa that it runs. Version 1 is left out, so a new part changes none."""
    edits: dict[str, str]
    """Hashes of alqa's own files, where they are not the ones that those versions stand for."""

    def changes_since(self, earlier: "Recipe") -> Iterator[str]:
        """Each difference, in words."""
        both = flat(earlier.settings), flat(self.settings)
        for key in differing(*both):
            old, new = (json.dumps(each.get(key), ensure_ascii=False) for each in both)
            if SECTION not in (each.get(key) for each in both):
                yield f"{key} has changed from {old:.60} to {new:.60}"
        for name in differing(earlier.files | earlier.edits, self.files | self.edits):
            yield f"{name} has changed"
        for part in differing(earlier.versions, self.versions):
            old, new = (str(each.versions.get(part, 1)) for each in (earlier, self))
            yield f"alqa's {part} has gone from version {old} to {new}"


def flat(values: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """By dotted key. A section has a key of its own too, as it may be off elsewhere."""
    found = {}
    for key, value in values.items():
        is_section = isinstance(value, dict)
        found[f"{prefix}{key}"] = SECTION if is_section else value
        found |= flat(value, f"{prefix}{key}.") if is_section else {}
    return found


def differing(one: dict[str, Any], other: dict[str, Any]) -> list[str]:
    return [key for key in one | other if one.get(key) != other.get(key)]


def switched_on(settings: dict[str, Any]) -> dict[str, Any]:
    plain = to_jsonable_python(settings).items()
    return {key: value for key, value in plain if value is not False and value not in OFF}
