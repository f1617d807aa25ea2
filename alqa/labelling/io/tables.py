"""Reading a user's table with every column and name as it stands, to copy those to an output."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow.parquet as pq

from alqa.core.cells import CONTINUED, unguard
from alqa.core.items import Issues
from alqa.core.task import Task
from alqa.data.bilingual.formats import opened
from alqa.data.formats import reader_of
from alqa.data.readers import aligned, delimited, excel
from alqa.data.readers.columns import column_name, find_columns, known_names, names_for
from alqa.data.readers.spreadsheet import filled, under_header
from alqa.data.readers.text import json_file, json_lines
from alqa.data.source import Source
from alqa.labelling.io.documents import Questions
from alqa.labelling.io.sources import (
    DataSource,
    LoadedItems,
    in_files,
    is_documents,
    is_path,
    name_of,
    records,
    source_of,
)

Cells = Iterable[tuple[Any, Any]]
"""A row's names and values. A name may repeat."""
Rows = Iterator[tuple[str, Cells]]
"""Each with the place by which the readers know it."""


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    places: list[str]

    @classmethod
    def of(cls, rows: Rows) -> "Table":
        places, keyed = [], []
        for place, cells in rows:
            seen, row = Counter[Any](), {}
            for name, value in cells:
                row[name, seen[name]] = value
                seen[name] += 1
            places.append(place)
            keyed.append(row)
        keys = list(dict.fromkeys(key for row in keyed for key in row))
        values = [[row.get(key) for key in keys] for row in keyed]
        return cls(pd.DataFrame(values, columns=[name for name, _ in keys], dtype=object), places)


def own_table(data: DataSource, task: Task) -> Table | None:
    """Of a source that `read_items` has read. None if it is no table, as SQuAD's JSON is not."""
    if isinstance(data, pd.DataFrame):
        return Table(data, [f"{name_of(data)}, row {at + 1}" for at in range(len(data))])
    rows = own_rows(data, task)
    return Table.of(rows) if rows else None


def own_rows(data: DataSource, task: Task) -> Rows | None:
    without = None
    if isinstance(data, Questions) and data.hits:
        data, without = data.asked, task.context
    if is_documents(data) or isinstance(data, LoadedItems):
        return None
    if not is_path(data):
        return numbered(records(data), f"{name_of(data)}, row")
    path = Path(data).expanduser()
    if without and not reader_of(path, task):  # one question a line
        return None
    source = in_files(path, replace(source_of(data, task, inputs_only=True), without=without))
    read = ROWS.get(source.reader.rpartition(".")[2])
    return read(source.files[0], source) if read else None


def numbered(objects: Iterable[dict[str, Any]], place: str) -> Rows:
    return ((f"{place} {number}", each.items()) for number, each in enumerate(objects, 1))


def delimited_rows(path: Path, source: Source) -> Rows:
    separator = delimited.read_sheet(path, known_names(source), delimited.NO_HEADER).separator
    assert separator
    cells = [list(map(unguard, row)) for row in delimited.rows_of(path, separator)]
    return sheet_rows(cells, str(path), source)


def excel_rows(path: Path, source: Source) -> Rows:
    for name, cells in excel.worksheets(path):
        yield from sheet_rows(list(cells), name, source)


def sheet_rows(cells: list[list[Any]], name: str, source: Source) -> Rows:
    """Those under the header. Where files were joined, there are further headers."""
    sheet = under_header(filled(cells), known_names(source))
    if not sheet or not all({*names_for(role, source)} & {*sheet.header} for role in source.inputs):
        return
    used = set(find_columns(tuple(sheet.header), source).values())
    spellings: dict[str, str] = {}
    header: list[str] = []
    for number, trimmed in list(filled(cells))[len(sheet.above) :]:
        if not used.issubset(column_name(str(cell)[:100]) for cell in trimmed):
            yield f"{name}, row {number}", named_cells(header, cells[number - 1])
            continue
        header = [spellings.get(column_name(str(cell)), str(cell)) for cell in trimmed]
        spellings |= {column_name(each): each for each in header}


def named_cells(header: list[str], cells: list[Any]) -> Cells:
    """With each text that was too long for one cell whole again."""
    pairs: list[tuple[str, Any]] = []
    for at in range(max(len(header), len(cells))):
        name, cell = "".join(header[at : at + 1]), cells[at] if at < len(cells) else None
        if pairs and name == f"{pairs[-1][0]}{CONTINUED}":
            pairs[-1] = (pairs[-1][0], f"{pairs[-1][1] or ''}{cell or ''}")
        elif at < len(header) or cell not in (None, ""):
            pairs.append((name, cell))
    return pairs


def json_rows(path: Path, source: Source) -> Rows | None:
    content = json_file(path)
    is_table = isinstance(content, list) and not any(map(is_studio_task, content))
    return numbered(content, f"{path}, item") if is_table else None


def json_lines_rows(path: Path, source: Source) -> Rows | None:
    lines = list(json_lines(path))
    own_layout = source.task.labels.in_lines(lines[0][1], lines, Issues()) is not None
    if own_layout or any(is_studio_task(each) for _, each in lines):
        return None
    return ((place, each.items()) for place, each in lines)


def is_studio_task(value: dict[str, Any]) -> bool:
    return isinstance(value.get("data"), dict)


def parquet_rows(path: Path, source: Source) -> Rows:
    return numbered(pq.read_table(path).to_pylist(), f"{path}, row")


def text_rows(path: Path, source: Source) -> Rows:
    """A blank line stays, so that the output is aligned with the file."""
    return numbered(({source.inputs[0]: each} for each in aligned.sentences(path)), f"{path}, line")


def segment_rows(path: Path, source: Source) -> Rows:
    """With what the file tells a translator, if it tells anything."""
    assert source.languages
    segments = opened(path, source.languages).segments
    told = [name for name in ("context", "note") if any(getattr(each, name) for each in segments)]
    for each in segments:
        yield f"{path}, {each.place}", [(name, getattr(each, name)) for name in ("source", *told)]


ROWS: dict[str, Callable[[Path, Source], Rows | None]] = {
    "delimited": delimited_rows,
    "excel": excel_rows,
    "json_file": json_rows,
    "json_lines": json_lines_rows,
    "parquet": parquet_rows,
    "aligned": text_rows,
    "bilingual": segment_rows,
}
"""By the name of the reader."""
