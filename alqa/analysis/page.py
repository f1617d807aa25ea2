"""report.html: one page that needs no other file."""

from base64 import b64encode
from pathlib import Path

import jinja2
import yaml

from alqa.analysis.figures.chart import Picture
from alqa.analysis.inference import MIN_SEEDS
from alqa.analysis.results import Dataset, Results
from alqa.analysis.tables.table import Table
from alqa.analysis.wording import arm_name, counted, metric_name

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {
    "arm_name": arm_name,
    "base64": lambda content: b64encode(content).decode(),
    "counted": counted,
    "metric_name": metric_name,
    "yaml": lambda value: yaml.safe_dump(
        value, sort_keys=False, allow_unicode=True, default_flow_style=None
    ),
}


def page(results: Results, pictures: list[Picture], tables: list[Table]) -> str:
    return TEMPLATES.get_template("report.html.jinja").render(
        results=results, study=results.study, pictures=pictures, tables=tables, verdict=verdict
    )


def verdict(dataset: Dataset) -> list[str]:
    """Whether anything beat random, in sentences; the first is the answer."""
    arms = dataset.arms(dataset.metric)
    groups = dict(list(arms.groupby("verdict")))
    sentences = []
    for outcome in ("better", "worse"):
        if outcome in groups:
            named = ", ".join(
                f"{arm_name(arm.strategy, arm.filter)} ({arm.difference:+.2f})"
                for arm in groups[outcome].itertuples()
            )
            sentences.append(f"{outcome.capitalize()} than random: {named}.")
    if "no evidence" in groups:
        if "better" not in groups:
            sentences.insert(0, "No strategy is shown to beat random.")
        unclear = groups["no evidence"]
        low, high = (f"{size:.2f}" for size in unclear["detectable"].agg(["min", "max"]))
        sentences.append(
            f"No evidence either way for {counted(len(unclear), 'arm')}, where the study could "
            f"have detected a difference of {low if low == high else f'{low} to {high}'} points."
        )
    reasons = {
        "too few seeds": f"too few seeds (it takes {MIN_SEEDS} that random has finished too)",
        "too few test groups": "the test set is a single group",
        "no reference": "there is no finished, unfiltered random to compare with",
        "unfinished": "no seed has finished",
    }
    sentences += [
        f"No verdict for {counted(len(groups[name]), 'arm')}: {reason}."
        for name, reason in reasons.items()
        if name in groups
    ]
    return sentences or ["There is no strategy to compare with random."]
