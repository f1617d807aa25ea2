"""CSV and its relatives, as spreadsheets save them."""

import csv
import io
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from alqa.data.readers.text import lines
from alqa.errors import InputError

SEPARATORS = ",;\t|"
HEADER_WITHIN = 20
"""Rows; titles and notes may stand above it."""

Row = tuple[int, list[str]]
"""A line number, and cells without the white space around them."""


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    """As `column_name` spells them; a column with no name has an empty one."""
    rows: list[Row]
    """None is empty, and each is as long as the header."""


def column_name(cell: str) -> str:
    return "_".join(cell.casefold().replace("-", " ").split())


def read_sheet(path: Path, names: Collection[str], fix: str) -> Sheet:
    """Read the table whose header has one of `names`; that also reveals the separator."""
    text = "".join(lines(path))
    headers = [
        (len(list(filter(None, cells))), -position, separator)
        for separator in SEPARATORS
        for position, (_, cells) in enumerate(islice(rows_of(text, separator), HEADER_WITHIN))
        if any(column_name(cell) in names for cell in cells)
    ]
    if not headers:
        wanted = " or ".join(f"'{name}'" for name in names)
        raise InputError(f"{path}: no header with a column {wanted}: {fix}")
    _, position, separator = max(headers)  # the widest, then the first
    (_, header), *rows = islice(rows_of(text, separator), -position, None)
    width = len(header)
    for line, cells in rows:
        if any(cells[width:]):
            raise InputError(
                f"{path}, line {line}: {len(cells)} cells under a header of {width}: "
                f"name every column, and quote cells that hold {separator!r}"
            )
    return Sheet(
        [column_name(cell) for cell in header],
        [(line, (cells + [""] * width)[:width]) for line, cells in rows],
    )


def rows_of(text: str, separator: str) -> Iterator[Row]:
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    for row in reader:
        if any(cells := [cell.strip() for cell in row]):
            yield reader.line_num, cells
