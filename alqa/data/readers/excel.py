"""Excel workbooks: every sheet that has the task's columns."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from alqa.cells import CONTINUED
from alqa.data.location import Source
from alqa.data.readers import Tally
from alqa.data.readers.columns import known_names, names_for
from alqa.data.readers.delimited import NO_HEADER
from alqa.data.readers.items import Item, labelled
from alqa.data.readers.records import sheet_items
from alqa.data.readers.sheet import Sheet, filled, fitted, under_header
from alqa.data.readers.text import check_size
from alqa.errors import InputError
from alqa.examples import COLUMNS


def items(source: Source, tally: Tally) -> Iterator[Item]:
    (path,) = source.files
    wanted = {name for role in COLUMNS[source.task].inputs for name in names_for(role, source)}
    tables = 0
    for name, rows in worksheets(path):
        sheet = under_header(filled(rows), known_names(source))
        if sheet and wanted.intersection(sheet.header):
            tables += 1
            yield from sheet_items(rejoined(sheet), name, source, tally)
        elif sheet:
            tally.doubt(name, "not read: its columns do not fit", "sheets were not read")
    if not tables:
        raise InputError(f"{path}: no header with the column of the texts: {NO_HEADER}")


read = labelled(items)


def worksheets(path: Path) -> Iterator[tuple[str, Iterator[list[Any]]]]:
    with closing(workbook(path, values=True)) as values, closing(workbook(path)) as formulas:
        for shown, typed in zip(values.worksheets, formulas.worksheets, strict=True):
            # Some programs write a wrong size, which would cut the sheet short.
            shown.reset_dimensions()
            typed.reset_dimensions()
            rows = (list(map(content, *pair)) for pair in zip(shown.rows, typed.rows, strict=True))
            yield (
                f"{path}, sheet '{shown.title}'" if len(values.worksheets) > 1 else str(path),
                rows,
            )


def workbook(path: Path, values: bool = False) -> Any:
    try:
        with ZipFile(path) as archive:
            check_size(path, sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):
            return load_workbook(path, read_only=True, data_only=values)
    except (BadZipFile, KeyError, OSError, SyntaxError):
        raise InputError(f"{path}: not a workbook that opens: save it again as .xlsx") from None


def content(shown: Any, typed: Any) -> Any:
    """Text that starts with = and fails as a formula is read as it was typed."""
    value = typed.value if shown.value is None or shown.data_type == "e" else shown.value
    if typed.data_type == "f" and shown.data_type == "str":  # a formula that gives ""
        value = shown.value
    return unescape(value) if isinstance(value, str) else value


def rejoined(sheet: Sheet) -> Sheet:
    """With each text that was too long for a cell whole again."""
    own = [at for at, name in enumerate(sheet.header) if not at or not name.endswith(CONTINUED)]
    ranges = list(zip(own, [*own[1:], len(sheet.header)], strict=True))

    def whole(cells: list[Any]) -> list[Any]:
        cells = fitted(cells, len(sheet.header))
        return [cells[a] if b == a + 1 else "".join(map(str, cells[a:b])) for a, b in ranges]

    rows = ((number, whole(cells)) for number, cells in sheet.rows)
    return Sheet([sheet.header[at] for at in own], rows)
