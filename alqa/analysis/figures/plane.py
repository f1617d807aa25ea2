"""What each strategy selects, in the plane of uncertainty and diversity."""

from collections.abc import Iterator

import seaborn as sns
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.ticker import MaxNLocator

from alqa.analysis.figures.chart import Chart, grid
from alqa.analysis.figures.styles import Style
from alqa.analysis.results import Case

AXES = ("Uncertainty (0–1)", "Diversity (0–1)")
DOTS = {"x": "uncertainty", "y": "diversity", "s": 9, "linewidth": 0, "rasterized": True}


def planes(case: Case, styles: dict[str, Style]) -> Iterator[Chart]:
    rows = case["plane"]
    strategies = [name for name in case.strategies if name in set(rows["strategy"])]
    if not strategies:
        return
    scored = [rows[rows["strategy"] == name] for name in strategies]

    note = f"First seed, round 1. The selected {case.unit}, over a grey sample of those scored."
    figure, axes = grid(strategies, heading=case.label, size=(2.2, 2.4), shared_axes=AXES)
    for ax, name, own in zip(axes, strategies, scored, strict=True):
        first = own[own["round"] == 1]
        sns.scatterplot(first, color="0.82", ax=ax, **DOTS)
        sns.scatterplot(first[first["selected"]], color=styles[name]["color"], ax=ax, **DOTS)
    title = f"{case.label}: what each strategy selects"
    yield Chart(case.stem("selection"), title, note, figure, case.name)

    note = (
        f"First seed. The {case.unit} selected in each round; darker is earlier."
        " Both scores are rescaled within a round."
    )
    figure, axes = grid(strategies, heading=case.label, size=(2.3, 2.4), shared_axes=AXES)
    shades = ScalarMappable(Normalize(0.5, rows["round"].max() + 0.5), "viridis")
    for ax, own in zip(axes, scored, strict=True):
        # Shuffled, or the last round would cover all the others.
        picks = own[own["selected"]].sample(frac=1, random_state=0)
        sns.scatterplot(picks, c=shades.to_rgba(picks["round"].to_numpy()), ax=ax, **DOTS)
    figure.colorbar(shades, ax=axes, label="Round", ticks=MaxNLocator(integer=True, min_n_ticks=1))
    title = f"{case.label}: selections over the rounds"
    yield Chart(case.stem("plane"), title, note, figure, case.name)
