"""Filling in the texts, as Markdown for the docs and as Typst for the paper."""

import json
import re
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
from babel.lists import format_list
from tabulate import tabulate

from alqa.analysis.formatting import SPELLINGS
from alqa.analysis.pages import INDEX, index
from alqa.analysis.tables.table import NUMERIC, cells
from alqa.core.files import HOME
from paper import savings, studies, tables

TEXT = Path(__file__).with_name("text")
FILLED = re.compile(
    r"(?P<opening><!-- from paper/text/(?P<name>\S+) -->\n).*?(?=<!-- end -->)", re.S
)
"""A part of a page of the docs."""


def written(row: Any, *pieces: str) -> str:
    return cells(pd.DataFrame([dict(row)]), *pieces).item()


def alignment(table: pd.DataFrame) -> list[str]:
    is_numeric = table.map(NUMERIC.match).notna().all()
    return ["right" if each else "left" for each in is_numeric]


def as_markdown(value: Any) -> Any:
    if not isinstance(value, pd.DataFrame):
        return value
    rows, sides = value.to_numpy().tolist(), alignment(value)
    return tabulate(rows, list(value), "pipe", disable_numparse=True, colalign=sides)


def as_typst(value: Any) -> str:
    """As strings of its code, so that no name is read as markup."""
    if not isinstance(value, pd.DataFrame):
        return f"#{quoted(value)};"
    header, body = (", ".join(map(quoted, each)) for each in (value, value.to_numpy().flat))
    return f"#numbers(({', '.join(alignment(value))}), ({header}), ({body}))"


def quoted(value: Any) -> str:
    return json.dumps(str(value), ensure_ascii=False)


def filled_in(name: str, finalize: Callable[[Any], Any]) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEXT),
        undefined=jinja2.StrictUndefined,
        finalize=finalize,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    templates.filters |= {
        "gain": lambda row: written(row, *tables.GAIN),
        "saved": lambda row: written(row, tables.SAVED),
        "score": lambda value: written({"value": value}, "{value:z.1f}"),
        "spelled": SPELLINGS.get,
        "thousands": "{:,}".format,
        "listed": lambda names: format_list(names, locale="en_GB") or "no data set",
    }
    finders = studies.study, studies.arm, studies.untrained, studies.board
    by_name = {each.__name__: each for each in finders}
    return templates.get_template(name).render(by_name, tables=tables, savings=savings)


def refreshed(page: str) -> str:
    """With each of its marked parts filled in anew."""
    return FILLED.sub(lambda part: part["opening"] + filled_in(part["name"], as_markdown), page)


def pages() -> dict[Path, str]:
    """Those that show findings, as they should be. The index links only to what git holds."""
    listing = subprocess.check_output(["git", "ls-files", "-z"], cwd=studies.FIGURES, text=True)
    committed = {studies.FIGURES / name for name in listing.split("\0")}
    docs = {path: path.read_text("utf-8") for path in (HOME / "README.md", *HOME.glob("docs/*.md"))}
    marked = {path: refreshed(text) for path, text in docs.items() if FILLED.search(text)}
    return marked | {studies.FIGURES / INDEX: index(studies.FIGURES, committed.__contains__)}
