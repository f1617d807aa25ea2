"""CSV files whose text stays text, in a spreadsheet and when read back."""

from pathlib import Path

import pandas as pd

from alqa.core.cells import guard, unguard
from alqa.core.files import atomic

TEXT_COLUMNS = (
    *("dataset", "strategy", "filter", "other_strategy", "other_filter", "metric", "verdict"),
    *("learner", "other_learner", "origin", "alqa", "commit", "baseline", "unit"),
    *("id", "text", "label", "class", "same_as", "step", "hardware", "precision", "note", "file"),
)
"""Read as text even where every cell looks like a number."""


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    with atomic(path) as scratch:
        scratch.write_bytes(csv_text(frame).encode())


def csv_text(frame: pd.DataFrame) -> str:
    guarded = frame.copy()
    for column in frame.select_dtypes(exclude=["number", "bool"]):
        guarded[column] = frame[column].map(guard)
    # A lone "\r" is quoted only if it is part of the line terminator, which is then shortened.
    pieces = guarded.rename(columns=guard).to_csv(index=False, lineterminator="\r\n").split('"')
    pieces[::2] = [unquoted.replace("\r\n", "\n") for unquoted in pieces[::2]]
    return '"'.join(pieces)


def read_csv(path: Path) -> pd.DataFrame:
    """An empty cell is "" in `TEXT_COLUMNS`, and missing in any other."""
    frame = pd.read_csv(
        path,
        dtype=dict.fromkeys(TEXT_COLUMNS, "str"),
        keep_default_na=False,
        na_values=[""],
    )
    for column in frame.select_dtypes("str"):
        texts = frame[column].fillna("") if column in TEXT_COLUMNS else frame[column]
        frame[column] = texts.map(unguard).astype("str")
    return frame.rename(columns=unguard)
