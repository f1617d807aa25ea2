"""Names in scripts that the figures' own font lacks."""

from copy import copy

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from matplotlib.figure import Figure

from alqa.analysis.figures.chart import theme
from alqa.analysis.figures.fonts import OWN, families_for
from alqa.analysis.report import names_in
from alqa.analysis.results import StudyResults
from tests.analysis.simulated import experiment, write_study


def font(path, characters):
    """Blank, with each character five ems wide."""
    builder = FontBuilder(1000)
    names = [".notdef", "wide"]
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap(dict.fromkeys(map(ord, characters), "wide"))
    builder.setupGlyf(dict.fromkeys(names, TTGlyphPen(None).glyph()))
    builder.setupHorizontalMetrics(dict.fromkeys(names, (5000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": path.stem, "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(path)
    return str(path)


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    (damaged := tmp_path / "Damaged.ttf").write_text("no font")
    shown = {"Some": "巴", "Han": "巴士", "Thai": "รถ", "LastResort": "巴士รถब"}
    paths = [font(tmp_path / f"{name}.ttf", each) for name, each in shown.items()]
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [str(damaged), *paths])
    monkeypatch.setattr(font_manager.fontManager, "ttflist", copy(font_manager.fontManager.ttflist))


@pytest.mark.parametrize(
    "text, others", [("Café Ω", []), ("巴士 a", ["Han"]), ("巴士ร", ["Han", "Thai"]), ("ब", [])]
)
def test_as_few_fonts_as_show_the_text(text, others):
    assert families_for(text) == [OWN, *others]


def test_a_studys_names_are_drawn_in_them(tmp_path):
    results = StudyResults(write_study(tmp_path, {"巴士": experiment(strategies=["random", "รถ"])}))
    with theme(names_in(results)):
        text = Figure(dpi=72).text(0, 0, "巴士รถ", size=10)
        assert text.get_window_extent().width == pytest.approx(4 * 50, abs=2)
