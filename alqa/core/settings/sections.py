"""What all sections of settings share: their types, their merging and their faults."""

import re
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from alqa.core.errors import suggest

WHOLE_VALUES = ("pool", "test", "split", "questions", "classes", "types", "learner", "oracle")
"""Keys that `override` replaces whole; it overrides other sections key by key."""


def folder_name(name: str) -> str:
    if not re.fullmatch(r"(?![_.\s-])[^/\\{}\x00-\x1f]{1,100}(?<!\s)", name):
        raise ValueError(
            f"{name!r} cannot name a folder: use at most 100 characters, none of / \\ {{ }}, "
            "and do not start with _ . or -"
        )
    return name


def listed(value: Any) -> Any:
    """Read a lone value as a list of one."""
    return value if isinstance(value, list | tuple) else [value]


Name = Annotated[str, AfterValidator(folder_name)]
Share = Annotated[float, Field(ge=0, le=1)]
T = TypeVar("T")
OneOrMore = Annotated[tuple[T, ...], BeforeValidator(listed), Field(min_length=1)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def known_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{key}': {suggest(str(key), cls.model_fields)}")
        return values


class WithOptions(BaseModel):
    """Names some code. Its other keys are that code's options."""

    model_config = ConfigDict(frozen=True, extra="allow", coerce_numbers_to_str=True)

    @property
    def options(self) -> dict[str, Any]:
        return dict(self.model_extra or {})


def override(shared: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """`own` over `shared`. A section that names a preset starts afresh from that."""
    merged = dict(shared)
    for key, value in own.items():
        sections = isinstance(value, dict) and isinstance(shared.get(key), dict)
        by_key = sections and key not in WHOLE_VALUES and not value.get("preset")
        merged[key] = override(shared[key], value) if by_key else value
    # A list of sizes says how many rounds there are.
    if isinstance(own.get("batch"), list) and "rounds" not in own:
        merged.pop("rounds", None)
    return merged


def describe(error: ValidationError, within: tuple[str, ...] = ()) -> str:
    """The first fault, as `place: what to do`."""
    fault = error.errors()[0]
    place = ".".join(str(part) for part in (*within, *fault["loc"]) if part != "[key]")
    match fault["type"]:
        case "missing":
            fix = "missing: add it"
        case "value_error":
            fix = str(fault["ctx"]["error"])
        case "model_type" | "dict_type":
            fix = f"should hold keys and values, as in {{key: value}}, not {fault['input']!r:.60}"
        case "tuple_type":
            fix = f"should be a list, as in [a, b], not {fault['input']!r:.60}"
        case "too_short":
            fix = "is empty: list at least one"
        case _:
            fix = f"{fault['msg'].removeprefix('Input ')}, not {fault['input']!r:.60}"
    return f"{place}: {fix}" if place else fix
