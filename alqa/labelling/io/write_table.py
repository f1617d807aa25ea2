"""Writing a filled table, whose cells may hold whatever its input's did."""

import json
import re
from decimal import Decimal
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from alqa.core.errors import InputError
from alqa.core.files import atomic
from alqa.data.bilingual.formats import WRITTEN
from alqa.labelling.io.bilingual import is_bilingual, predictions_file
from alqa.labelling.io.sources import plain
from alqa.labelling.io.write_batch import WRITERS, check_free

FORMATS = (*WRITERS, ".parquet", *WRITTEN)
NEGATIVE_NUMBER = re.compile(r"-(0|[1-9][0-9]*)(\.[0-9]+)?")
LONGEST_SHEET = 1_048_575
"""Excel's rows, under a header."""


def check_table_output(path: Path, force: bool) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"{path}: no format for a table: use {', '.join(FORMATS)}")
    check_free(path, force)


def write_table(table: pd.DataFrame, path: str | Path, *, force: bool = False) -> None:
    """In the format that the file's extension names. No text becomes a formula."""
    path = Path(path).expanduser()
    check_table_output(path, force)
    suffix = path.suffix.lower()
    if suffix == ".xlsx" and len(table) > LONGEST_SHEET:
        raise InputError(f"{path}: Excel holds {LONGEST_SHEET:,} rows: name a .csv file")
    names = list(map(str, table.columns))
    rows = [list(map(plain, row)) for row in table.itertuples(index=False, name=None)]
    with atomic(path) as scratch:
        if is_bilingual(path):
            predictions_file(table, path).save(scratch)
        elif suffix == ".parquet":
            columns = [as_array(each) for each in zip(*rows, strict=True)]
            pq.write_table(pa.table(columns, distinct(names)), scratch)
        elif suffix == ".jsonl":
            objects = (dict(zip(distinct(names), row, strict=True)) for row in rows)
            scratch.write_text("".join(f"{as_json(each)}\n" for each in objects), "utf-8")
        else:
            as_cell = for_excel if suffix == ".xlsx" else for_text
            cells = [list(map(as_cell, row)) for row in rows]
            WRITERS[suffix](pd.DataFrame(cells, columns=names, dtype=object), scratch)


def distinct(names: list[str]) -> list[str]:
    """For the formats in which a name cannot repeat."""
    found: list[str] = []
    for name in names:
        while name in found:
            name += "_"
        found.append(name)
    return found


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def as_array(values: tuple[Any, ...]) -> pa.Array:
    """A spreadsheet's column may mix numbers and text, and Parquet's may not."""
    try:
        return pa.array(values)
    except (pa.ArrowException, OverflowError):
        return pa.array([None if each is None else str(each) for each in values])


def for_text(value: Any) -> Any:
    """A negative number is no formula, and needs no guard."""
    if isinstance(value, str):
        return Decimal(value) if NEGATIVE_NUMBER.fullmatch(value) else value
    return as_json(value) if isinstance(value, bool | dict | list) else value


def for_excel(value: Any) -> Any:
    """Excel has no lists, no time zones, and 15 digits to a number."""
    if isinstance(value, dict | list):
        return as_json(value)
    is_long = isinstance(value, int) and abs(value) >= 10**15
    is_foreign = isinstance(value, bytes) or getattr(value, "tzinfo", None)
    return str(value) if is_long or is_foreign else value
