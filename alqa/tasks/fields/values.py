"""A text's values as one string, which is how predictions are stored and strategies see labels."""

import json
from collections.abc import Mapping
from typing import Any


def as_text(values: Mapping[str, str]) -> str:
    """A JSON object of the fields that hold a value; empty where none does."""
    present = {field: value for field, value in values.items() if value}
    return json.dumps(present, ensure_ascii=False) if present else ""


def from_text(text: str) -> dict[str, str]:
    return json.loads(text) if text else {}


def by_field(values: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """The entries of one cell of the column `values`, by the name of their field."""
    return {each["field"]: each for each in values}
