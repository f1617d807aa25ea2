"""The HTML pages: a study's report and leaderboard, and the index of a figures folder."""

from base64 import b64encode
from collections.abc import Callable
from pathlib import Path

import jinja2
import yaml

from alqa.analysis import provenance, verdicts
from alqa.analysis.figures.chart import Chart
from alqa.analysis.formatting import arm_name, case_name
from alqa.analysis.leaderboard import leaderboards
from alqa.analysis.results import StudyResults, read_study
from alqa.analysis.tables.table import Table
from alqa.core.errors import counted

INDEX = "index.html"
LINKS = {"leaderboard": "leaderboard.html", "report": "report.html", "numbers": "comparison.csv"}
TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals |= {"verdicts": verdicts, "provenance": provenance, "leaderboards": leaderboards}
TEMPLATES.filters |= {
    "arm_name": arm_name,
    "base64": lambda content: b64encode(content).decode(),
    "case_name": case_name,
    "counted": counted,
    "yaml": lambda value: yaml.safe_dump(
        value, sort_keys=False, allow_unicode=True, default_flow_style=None
    ),
}


def page(
    results: StudyResults,
    charts: list[Chart],
    tables: list[Table],
    files: dict[str, bytes],
    name: str = "report",
) -> str:
    """`files` has the charts' pictures."""
    return TEMPLATES.get_template(f"{name}.html.jinja").render(
        study=results.study, results=results, pictures=charts, tables=tables, files=files
    )


def index(home: Path, is_there: Callable[[Path], bool] = Path.exists) -> str:
    """Of every study in a figures folder, with links to those of its files that are there."""
    studies = [
        {
            "name": folder.name,
            "description": read_study(folder / "study.json")["description"],
            "links": {title: name for title, name in LINKS.items() if is_there(folder / name)},
        }
        for folder in sorted(home.iterdir())
        if is_there(folder / "study.json")
    ]
    return TEMPLATES.get_template("index.html.jinja").render(studies=studies)
