"""How metrics, arms and numbers are written for a reader."""

import re
import zlib

import pandas as pd

ABSENT = "–"


def case_name(dataset: str, learner: str) -> str:
    return f"{dataset} / {learner}" if learner else dataset


def arm_name(strategy: str, filter_name: str) -> str:
    return strategy if filter_name == "none" else f"{strategy} + {filter_name}"


def number(value: float, spec: str = ".2f") -> str:
    return ABSENT if pd.isna(value) else format(value, spec)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def file_stem(*parts: str) -> str:
    """A name that any shell, browser and LaTeX take as it is, and that stays distinct."""
    name = "-".join(parts)
    plain = re.sub(r"[^a-z0-9_-]+", "_", name.lower())
    return plain if plain == name else f"{plain}-{zlib.crc32(name.encode()):08x}"
