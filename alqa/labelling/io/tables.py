"""Reading a user's table with every column and name as it stands, to copy those to an output."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from alqa.core.cells import CONTINUED, column_name, unguard
from alqa.core.items import Issues
from alqa.core.task import Task
from alqa.data.bilingual.formats import opened
from alqa.data.formats import reader_of
from alqa.data.readers import aligned, delimited, excel
from alqa.data.readers.columns import find_columns, flat, known_names, names_for
from alqa.data.readers.spreadsheet import filled, under_header
from alqa.data.readers.text import json_file, json_lines
from alqa.data.source import Source
from alqa.labelling.io import sources
from alqa.labelling.io.documents import Questions
from alqa.labelling.io.sources import DataSource, source_of

Cells = Iterable[tuple[Any, Any]]
"""A row's names and values. A name may repeat."""
Rows = Iterator[tuple[str, Cells]]
"""Each with the place by which the readers know it."""


def own_rows(data: DataSource, task: Task) -> Rows | None:
    """Of a source that `read_items` has read. None if it is no table, as SQuAD's JSON is not."""
    source = source_of(data, task, inputs_only=True)
    data = data.questions if isinstance(data, Questions) and data.hits else data
    if sources.is_documents(data) or isinstance(data, sources.LoadedItems):
        return None
    if not sources.is_path(data):
        return numbered(sources.records(data), f"{source.name}, row")
    if source.without and not reader_of(Path(data), task):  # one question a line
        return None
    return file_rows(sources.in_files(Path(data).expanduser(), source))


def file_rows(source: Source) -> Rows | None:
    path = source.files[0]
    match source.reader.rpartition(".")[2]:
        case "delimited":
            sheet = delimited.read_sheet(path, known_names(source), delimited.NO_HEADER)
            rows = delimited.rows_of(path, str(sheet.separator))
            return sheet_rows([list(map(unguard, row)) for row in rows], str(path), source)
        case "excel":
            sheets = excel.worksheets(path)
            return (row for name, cells in sheets for row in sheet_rows(list(cells), name, source))
        case "json_file" if isinstance(content := json_file(path), list):
            return None if any(map(is_studio_task, content)) else numbered(content, f"{path}, item")
        case "json_lines":
            lines = list(json_lines(path))
            own_layout = source.task.labels.in_lines(lines[0][1], lines, Issues()) is not None
            if not (own_layout or any(is_studio_task(each) for _, each in lines)):
                return ((place, each.items()) for place, each in lines)
        case "parquet":
            return numbered(pq.read_table(path).to_pylist(), f"{path}, row")
        case "aligned":
            # A blank line stays, so that the output is aligned with the file.
            sentences = ({source.inputs[0]: each} for each in aligned.sentences(path))
            return numbered(sentences, f"{path}, line")
        case "bilingual":
            return segment_rows(path, source)
    return None


def numbered(objects: Iterable[dict[str, Any]], place: str) -> Rows:
    return ((f"{place} {number}", each.items()) for number, each in enumerate(objects, 1))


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


def is_studio_task(value: dict[str, Any]) -> bool:
    return isinstance(value.get("data"), dict)


def segment_rows(path: Path, source: Source) -> Rows:
    """With what the file tells a translator, if it tells anything."""
    assert source.languages
    segments = opened(path, source.languages).segments
    told = [name for name in ("context", "note") if any(getattr(each, name) for each in segments)]
    for each in segments:
        yield f"{path}, {each.place}", [(name, getattr(each, name)) for name in ("source", *told)]


def columns_used(row: dict[str, Any], data: DataSource, task: Task) -> dict[str, str]:
    """By role: the columns of a row that hold its id and its texts."""
    return find_columns(flat(row)[0], source_of(data, task, inputs_only=True))
