"""Excel workbooks: every sheet that has the task's columns."""

import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import closing
from decimal import ROUND_HALF_UP, Decimal, localcontext
from itertools import chain
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from alqa.core.cells import CHOICES_SHEET
from alqa.core.errors import InputError
from alqa.core.items import FormattedNumber, Issues, Item, text
from alqa.data.readers.columns import known_names, names_for
from alqa.data.readers.delimited import NO_HEADER
from alqa.data.readers.records import check_header, labelled
from alqa.data.readers.spreadsheet import Sheet, filled, sheet_items, under_header
from alqa.data.readers.text import check_size
from alqa.data.source import Source

LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|[_*].|\[[A-Za-z]+\]|([-+()$€£¥% ])')
"""Text, a currency, padding or a colour. What the groups hold is shown."""
FORMAT = re.compile(
    rf"(?P<before>(?:{LITERAL.pattern})*)"
    r"(?P<grouped>#,)?#*(?P<digits>0+)(?:\.(?P<decimals>0+))?"
    rf"(?P<after>(?:{LITERAL.pattern})*)"
)


def items(source: Source, issues: Issues) -> Iterator[Item]:
    (path,) = source.files
    wanted = [set(names_for(role, source)) for role in source.inputs]
    others: dict[str, Sheet | None] = {}
    tables = 0
    try:
        for name, cells in worksheets(path):
            rows = filled(cells)
            if first := next(rows, None):
                sheet = under_header(chain([first], rows), known_names(source))
                if sheet and all(names.intersection(sheet.header) for names in wanted):
                    tables += 1
                    yield from sheet_items(sheet, name, source, issues)
                else:
                    others[name] = sheet
    except (BadZipFile, KeyError, SyntaxError, zlib.error):
        raise InputError(f"{path}: not a workbook that opens: save it again as .xlsx") from None
    for name, sheet in others.items():
        if tables:
            issues.warn(name, "not read, as it lacks the header", "sheets were not read")
        elif sheet:
            check_header(sheet.header, name, source)
    if not tables:
        raise InputError(f"{path}: no header with the columns of the texts: {NO_HEADER}")


read = labelled(items)


def worksheets(path: Path) -> Iterator[tuple[str, Iterator[list[Any]]]]:
    with closing(workbook(path, values=True)) as values, closing(workbook(path)) as formulas:
        several = len(set(values.sheetnames) - {CHOICES_SHEET}) > 1
        for shown, typed in zip(values.worksheets, formulas.worksheets, strict=True):
            if shown.title == CHOICES_SHEET:
                continue
            # Some programs write a wrong size, which would cut the sheet short.
            shown.reset_dimensions()
            typed.reset_dimensions()
            rows = (list(map(content, *pair)) for pair in zip(shown.rows, typed.rows, strict=True))
            yield f"{path}, sheet '{shown.title}'" if several else str(path), rows


def workbook(path: Path, values: bool = False) -> Any:
    with ZipFile(path) as archive:
        check_size(path, sum(member.file_size for member in archive.infolist()))
    with warnings.catch_warnings(action="ignore"):
        return load_workbook(path, read_only=True, data_only=values)


def content(shown: Any, typed: Any) -> Any:
    """Text that starts with = and fails as a formula is read as it was typed."""
    value = typed.value if shown.value is None or shown.data_type == "e" else shown.value
    if typed.data_type == "f" and shown.data_type == "str":  # a formula that gives ""
        value = shown.value
    if type(value) in (int, float):
        return as_shown(value, shown.number_format)
    return unescape(value) if isinstance(value, str) else value


def as_shown(value: float, code: str) -> float:
    """Percentages, currencies, leading zeros, thousands and decimals, as English writes them."""
    if code == "@" or code.casefold().endswith("general"):
        return value
    sections = code.split(";")
    own = 1 if value < 0 and len(sections) > 1 else 2 if not value and len(sections) > 2 else 0
    number = FormattedNumber(value)
    number.code, number.shown, number.is_certain = code, text(value), False
    if parts := FORMAT.fullmatch(sections[own]):
        before, after = (
            LITERAL.sub(lambda each: "".join(each.groups("")), parts[side])
            for side in ("before", "after")
        )
        is_percent = any(each[4] == "%" for each in LITERAL.finditer(sections[own]))
        size = Decimal(f"{abs(value):.15g}") * (100 if is_percent else 1)
        with localcontext(rounding=ROUND_HALF_UP):
            digits = f"{size:{',' if parts['grouped'] else ''}.{len(parts['decimals'] or '')}f}"
        whole, point, fraction = digits.partition(".")
        sign = "-" if value < 0 and not own else ""
        padded = whole.zfill(len(parts["digits"]))
        number.shown = f"{sign}{before}{padded}{point}{fraction}{after}".strip()
        number.is_certain = digits.isdigit()
    return number
