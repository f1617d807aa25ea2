"""Items from a table of CSV or Excel, whose header may stand anywhere in the first rows."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, time, timedelta
from functools import partial
from itertools import chain, islice
from typing import Any

from alqa.core.cells import CONTINUED, column_name
from alqa.core.items import FormattedNumber, Issues, Item
from alqa.data.readers.columns import with_numbering_checked
from alqa.data.readers.records import check_header, record_item
from alqa.data.source import Source

HEADER_WITHIN = 20
"""Rows that are not empty; titles and notes may stand above it."""

Row = tuple[int, list[Any]]
"""Its number as a spreadsheet shows it, and its cells."""


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    """As `column_name` spells them; a column with no name has an empty one."""
    rows: Iterable[Row]
    """None is empty."""
    above: list[Row]
    separator: str | None = None
    """Of a text file, where one in a cell that is not quoted shifts the rest of its row."""

    def overflow(self, cells: list[Any], header: list[str]) -> str | None:
        if self.separator and any(cells[len(header) :]):
            return (
                f"{len(cells)} cells under a header of {len(header)}: "
                f"name every column, and quote cells that hold {self.separator!r}"
            )
        return None


def filled(rows: Iterable[Iterable[Any]]) -> Iterator[Row]:
    """The rows that are not empty, in which a blank cell is "". Offsets count white space."""
    for number, row in enumerate(rows, 1):
        cells = ["" if cell is None or str(cell).isspace() else cell for cell in row]
        if any(cell != "" for cell in cells):
            yield number, cells


def likeness(row: Row, names: Collection[str]) -> tuple[int, ...]:
    """To a header: the first row with several of `names`, or else the widest with one."""
    number, cells = row
    own = [column_name(str(cell)) for cell in cells if cell != ""]
    known = len(set(own).intersection(names))
    return (2, -number, len(own)) if known > 1 else (known, len(own), -number)


def under_header(rows: Iterator[Row], names: Collection[str]) -> Sheet | None:
    top = list(islice(rows, HEADER_WITHIN))
    header = max(top, key=lambda row: likeness(row, names), default=None)
    if not header or not likeness(header, names)[0]:
        return None
    at = top.index(header)
    return Sheet(
        [column_name(str(cell)) for cell in header[1]], chain(top[at + 1 :], rows), top[:at]
    )


def sheet_items(sheet: Sheet, name: str, source: Source, issues: Issues) -> Iterator[Item]:
    header = sheet.header
    columns = check_header(header, name, source)
    used = set(columns.values())
    for number, cells in sheet.above:
        if len([cell for cell in cells if cell != ""]) >= max(len(used), 2):
            what = "not read, as it stands above the header"
            issues.warn(f"{name}, row {number}", what, "rows stand above the header")
    unnamed: set[int] = set()
    rows = with_numbering_checked(sheet.rows, partial(first_table, sheet.header), name, source)
    for number, cells in rows:
        place = f"{name}, row {number}"
        names = [column_name(str(cell)[:100]) for cell in cells]
        if used.issubset(names):  # another header, where files were joined
            header = names
            continue
        if fault := sheet.overflow(cells, header):
            issues.faults.append(f"{place}: {fault}")
            continue
        # A first column with no name counts the rows.
        for at, cell in enumerate(cells[1:], 1):
            if cell != "" and not "".join(header[at : at + 1]) and at not in unnamed:
                unnamed.add(at)
                what = f"column {at + 1} has no name, and is not read"
                issues.warn(place, what, "columns have no name")
        named = record(header, cells)
        for role in filter(columns.__contains__, source.inputs + source.task.answer_columns):
            doubt_format(named[columns[role]], role, place, source, issues)
        yield from record_item(named, place, source, issues)


def first_table(header: list[str], row: Row) -> dict[str, Any]:
    """A row's cells, but for those that repeat the header."""
    cells = record(header, row[1]).items()
    return {name: cell for name, cell in cells if column_name(str(cell)[:100]) != name}


def doubt_format(cell: Any, role: str, place: str, source: Source, issues: Issues) -> None:
    """A workbook stores a number or a date, and not the text that was typed for it."""
    is_date = role in source.inputs and isinstance(cell, date | time | timedelta)
    if is_date or (isinstance(cell, FormattedNumber) and not cell.is_certain):
        what = f"the {role} is read as '{cell}': if the cell shows otherwise, type it as text"
        issues.warn(place, what, "numbers and dates may look otherwise in their cells")


def record(header: list[str], cells: list[Any]) -> dict[str, Any]:
    """With each text that was too long for one cell whole again."""
    found: dict[str, Any] = dict.fromkeys(header, "")
    for name, cell in zip(header, cells, strict=False):
        start = name.removesuffix(CONTINUED)
        if start != name and start in found:
            found[start] = f"{found[start]}{cell}"
        else:
            found[name] = cell
    return found
