"""What the tests of learners, oracles and metrics share."""

import json
import re

import pandas as pd
import yaml

from tests.labelling.support import write_csv
from tests.support import ROOT
from tests.tasks.text_classification.support import GOLD


def write_examples_of(page, folder):
    """The page's files, each named in its first line, and `labelled.csv`. Returns its study."""
    text = (ROOT / "docs" / page).read_text("utf-8")
    for name, content in re.findall(r"(?s)```\w+\n# (\w+\.\w+)\n(.*?)```", text):
        (folder / name).write_text(content)
    write_csv(folder / "labelled.csv", [("text", "label"), *GOLD.items()])
    (study,) = folder.glob("*.yaml")
    return yaml.safe_load(study.read_text())


def labels_in(folder):
    """What the oracle gave under a folder of results, by id."""
    lines = (line for path in sorted(folder.rglob("labels.jsonl")) for line in path.open())
    return {each["id"]: each["label"] for each in map(json.loads, lines)}


def scores(workspace, metric="accuracy"):
    table = pd.read_csv(workspace.figures / "metrics.csv")
    return table[table.metric == metric]


def stages(jobs):
    return {job.SCRIPT for job in jobs}
