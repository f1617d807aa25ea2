"""The paper as a PDF. Typst brings its own fonts, so it looks the same on every machine."""

from pathlib import Path
from tempfile import TemporaryDirectory

import typst

from alqa.analysis.figures.chart import theme
from alqa.analysis.figures.named import named
from alqa.analysis.figures.styles import strategy_styles
from alqa.analysis.report import names_in
from alqa.core.files import PACKAGE
from paper.studies import study
from paper.writing import as_typst, filled_in


def pictures() -> dict[str, bytes]:
    """The figures that the benchmark names."""
    results = study("benchmark")
    styles = strategy_styles(name for each in results.datasets for name in each.strategies)
    with theme(names_in(results)):
        return dict(file for chart in named(results, styles) for file in chart.render().items())


def typeset() -> bytes:
    files = pictures() | {
        "paper.typ": filled_in("paper.typ.jinja", as_typst).encode(),
        "references.bib": (PACKAGE / "core/references.bib").read_bytes(),
    }
    with TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        return typst.compile(Path(folder, "paper.typ"), ignore_system_fonts=True)
