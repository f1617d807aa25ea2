"""The best constant answer, the answerable and the unanswerable, and a model's lead."""

import numpy as np
import pyarrow as pa
import pytest

from alqa.analysis.baselines import Lead, constant_answers, metrics_on
from alqa.analysis.bootstrap import Scorer
from alqa.analysis.groups import Groups
from tests.support import COLUMNS, pairs, questions, task


def reviews(*answers):
    return questions(*(("Taste?", f"It is {each}, {n}.", each) for n, each in enumerate(answers)))


def scores(own, examples, predictions):
    metrics = metrics_on(own, examples)
    return {name: Scorer(metrics[name], examples, "id")(predictions) for name in metrics}


def test_silence_is_the_best_constant_where_most_have_no_answer():
    examples = reviews(None, None, None, "sweet", "sweet")
    names = ["f1", "exact_match", "answerable", "unanswerable"]
    assert constant_answers(task(), examples) == dict.fromkeys(names, "")
    found = scores(task(), examples, [""] * 5)
    assert [found[name][0] for name in names] == [60, 60, 0, 100]


def test_each_metric_has_its_own_best_constant():
    # "very sweet" has F1 2 × 1 + 2 × 2/3 against 3 for silence, and 2 exact matches against 3.
    examples = reviews(None, None, None, "very sweet", "very sweet", "sweet", "very")
    best = constant_answers(task(), examples)
    assert (best["f1"], best["exact_match"], best["answerable"]) == ("very sweet", "", "very sweet")


def test_the_parts_are_scored_apart():
    examples = reviews("very sweet", "sour", None, None, None, None)
    found = scores(task(), examples, ["sweet", "", "", "", "", "It"])
    assert found["answerable"][0] == pytest.approx(100 * (2 / 3 + 0) / 2)
    assert found["unanswerable"][0] == 75
    assert all(np.isfinite(each).all() for each in found.values())


def test_there_are_no_parts_where_every_example_has_an_answer():
    assert list(metrics_on(task(), reviews("sweet", "sour"))) == ["f1", "exact_match"]


def test_the_constant_of_classes_is_the_commonest():
    rows = [{"id": str(n), "text": str(n), "label": each} for n, each in enumerate("abbcbc")]
    examples = pa.Table.from_pylist(rows, COLUMNS["text_classification"].schema)
    assert constant_answers(task("text_classification"), examples)["accuracy"] == "b"


def test_translation_has_a_constant_though_no_sentence_recurs():
    examples = pairs(("a", "eins zwei drei vier"), ("b", "fünf sechs sieben acht"))
    assert constant_answers(task("translation"), examples)["bleu"] == "eins zwei drei vier"


@pytest.mark.parametrize("seeds", [1, 3])
@pytest.mark.parametrize(
    "gap, verdict",
    [(-3, "no better"), (0, "no better"), (1, "not shown to be better"), (3, "better")],
)
def test_a_lead_must_exceed_the_noise(seeds, gap, verdict):
    noise = np.r_[0, np.random.default_rng(0).standard_normal(1_000)]
    lead = Lead.of(np.tile(60 + gap + noise, (seeds, 1)), np.full(1_001, 60), Groups.equal(500))
    assert (lead.difference, lead.verdict) == (gap, verdict)
    assert lead.high - lead.low == pytest.approx(2 * 1.96, rel=0.08)


def test_one_test_group_shows_nothing():
    lead = Lead.of(np.full(1_001, 100), np.zeros(1_001), Groups.equal(1))
    assert lead.verdict == "not shown to be better"
