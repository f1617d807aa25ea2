"""Choosing the main metric, and bringing one."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from alqa.analysis.report import draw
from alqa.core import examples
from alqa.core.errors import InputError
from alqa.core.files import remove
from tests.support import TINY_BERT
from tests.workflow.in_process import opened, run_study
from tests.workflow.plugins import scores, stages, write_examples_of

REFUND_F1 = """
import numpy as np
from alqa import Metric

def counts(examples, predictions):
    gold = np.array(examples["label"].to_pylist()) == "Refund"
    said = np.array(predictions) == "Refund"
    return np.column_stack([gold & said, gold, said])

refund_f1 = Metric("F1 of refunds", counts, lambda sums: 200 * sums[:, 0] / sums[:, 1:].sum(1))
"""


@pytest.fixture
def study(tmp_path):
    return write_examples_of("oracles-and-metrics.md", tmp_path) | {"model": TINY_BERT}


def last_round(workspace):
    gold = examples.read(workspace.results / "mine/_data/test.arrow")["label"].to_numpy()
    return gold, np.load(workspace.results / "mine/margin/none/seed-2/rounds.npz")["test"][-1]


def test_metrics_change_no_run_and_the_main_one_leads_the_report(tmp_path, study):
    workspace = run_study(tmp_path, study)[0]
    gold, predicted = last_round(workspace)
    credit = np.where(gold == predicted, 1, np.where(predicted == "Refund", 0, 0.5))
    assert scores(workspace, "score").value.iloc[-1] == pytest.approx(100 * credit.mean())

    (tmp_path / "f1.py").write_text(REFUND_F1)
    workspace, worked = run_study(tmp_path, study | {"metric": "./f1.py:refund_f1"})
    assert stages(worked) == {"publish", "collect"}
    expected = 100 * f1_score(gold == "Refund", predicted == "Refund")
    assert scores(workspace, "refund_f1").value.iloc[-1] == pytest.approx(expected)
    assert set(pd.read_csv(workspace.figures / "savings.csv").metric) == {"refund_f1"}
    assert "curves-accuracy.png" in draw(workspace.figures)
    page = (workspace.figures / "report.html").read_text("utf-8")
    assert "The training labels come from ./ask.py:label. The test labels are gold." in page
    assert "F1 of refunds" in (workspace.figures / "captions.txt").read_text("utf-8")

    # From here on there are only the published runs.
    remove(workspace.results)
    workspace, worked = run_study(tmp_path, study | {"metric": "macro_f1"})
    assert stages(worked) == {"collect"}
    about = json.loads((workspace.figures / "study.json").read_text())["datasets"]["mine"]
    assert about["metrics"] == ["macro_f1", "accuracy"]
    (tmp_path / "scores.py").write_text("def score(example, prediction):\n    return 50\n")
    with pytest.raises(SystemExit, match=r"'score' gave 50 for example .* from 0 to 1"):
        run_study(tmp_path, study)


@pytest.mark.parametrize(
    "metric, message",
    [
        ("macro-f1", "unknown metric 'macro-f1': did you mean 'macro_f1'"),
        ("./own.py:accuracy", "has the name of a built-in one"),
        ("./own.py:lonely", "a function of one example and its prediction"),
        ("./own.py:f1_score", "write an alqa.Metric"),
    ],
)
def test_a_faulty_metric_is_refused(tmp_path, study, metric, message):
    (tmp_path / "own.py").write_text(
        "from sklearn.metrics import f1_score\naccuracy = lambda a, b: 1\nlonely = lambda a: 1\n"
    )
    with pytest.raises(InputError, match=f"tiny.yaml.*{message}"):
        opened(tmp_path, study | {"metric": metric})
