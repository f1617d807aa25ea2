"""A reference other than random, and arms that only explore."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from alqa.analysis.comparison import compare, compare_learners
from alqa.analysis.pages import page
from alqa.analysis.report import all_tables
from alqa.analysis.results import StudyResults
from alqa.analysis.summary import summary
from alqa.analysis.verdicts import set_ups
from tests.analysis.simulated import amend, experiment, simulate, write_study

GAINS = {"random": 0, "badge": 4, "margin": 2, "x-0": 9, "x-1": 1}
SWEPT = {"x-0", "x-1"}


@pytest.fixture(scope="module")
def curves():
    return simulate(np.random.default_rng(0), {(name, "none"): GAINS[name] for name in GAINS})


def test_differences_are_from_the_reference(curves):
    arms = compare(curves, groups=26, reference=("badge", "none")).arms.set_index("strategy")
    assert arms.loc["badge", "verdict"] == "reference"
    expected = (arms["aubc"] - arms.loc["badge", "aubc"]).drop("badge")
    assert arms["difference"].dropna().to_dict() == pytest.approx(expected.to_dict(), abs=1e-5)


def test_exploratory_arms_change_no_other_row(curves):
    curves = [*curves[:4], replace(curves[4], spent=0.9 * curves[4].spent)]
    alone, beside = compare(curves[:3], groups=26), compare(curves, groups=26, exploratory=SWEPT)
    pd.testing.assert_frame_equal(beside.arms[:3], alone.arms)
    confirmatory = beside.pairs[beside.pairs["verdict"] != "exploratory"]
    pd.testing.assert_frame_equal(confirmatory.reset_index(drop=True), alone.pairs)

    swept, corrected = beside.arms[3:], compare(curves[:4], groups=26).arms[3:]
    assert set(swept["verdict"]) == {"exploratory"} and swept["p_holm"].isna().all()
    assert swept[["low", "high"]][:1].equals(corrected[["low", "high"]])


def test_only_the_planned_pairs_of_learners_are_tested(curves):
    learners = dict.fromkeys("abc", curves[2:4])
    rows = compare_learners(learners, groups=26, exploratory=SWEPT, pairs=[("c", "a")])
    assert rows[["learner", "other_learner", "verdict"]].to_numpy().tolist() == [
        ["c", "a", "no evidence"],
        ["c", "a", "exploratory"],
    ]


def test_every_text_names_the_reference_and_marks_the_exploratory(tmp_path):
    settings = experiment("qa", list(GAINS), exploratory=list(SWEPT))
    folder = write_study(
        tmp_path / "mine", {"a": settings}, gains={"margin": 30}, reference="badge"
    )
    results = StudyResults(folder)
    assert "Better than BADGE on this pool: margin" in page(results, [], [], {})
    assert "vs badge" in summary(folder)
    files = {name: text for each in all_tables(results) for name, text in each.files().items()}
    for name in ("narrow-f1-a", "comparison-f1-a", "area-none"):
        latex = files[f"tables/{name}.tex"].decode()
        caption = re.search(r"\\caption.*", latex)[0]
        assert "BADGE" in caption and "random" not in caption and "xploratory" in caption
        assert re.search(r"X-0 .*(\\ddag|exploratory)", latex)
        assert rf"\label{{tab:mine:{name}}}" in latex


def test_conditions_and_transfers_are_put_into_words(tmp_path):
    write_study(tmp_path, {"a": experiment()})
    learners = {
        "plain": {"training": {"class_names": True}},
        "noisy": {"oracle": {"noise": 0.2}},
        "big": {"picks_from": "plain"},
    }
    amend(tmp_path, "a", learners=learners)
    assert set_ups(StudyResults(tmp_path).datasets[0]) == [
        "With noisy, the training labels are wrong for 20% of the pool. The test labels are gold.",
        "With big, the model trains on what each strategy picked with plain.",
        "With plain, the learner knew the classes' names from round 0, under every strategy.",
    ]
