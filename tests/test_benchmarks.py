"""The benchmark compares like with like. Nothing is timed here."""

import gzip
import json
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

from alqa import select
from alqa.strategies.catalogue import STRATEGIES, find_strategy
from alqa.tasks.qa import passes
from alqa.workflow.config.study import load_study
from alqa.workflow.config.workspace import Workspace
from alqa.workflow.jobs.report import jobs
from alqa.workflow.jobs.rounds import Scoring, Select, Train
from alqa.workflow.jobs.start import Start
from benchmarks import answer_ends, baseline, ours, simulated, unipelt
from benchmarks.samples import Question
from benchmarks.workload import Design, Steps
from tests.support import ROOT

NUMBERS = " ".join(map(str, range(100, 700)))
EXAMPLES = [
    Question("Where is it?", "The tower stands in Paris, by the river.", 20, 25),
    Question("Which number follows 679?", NUMBERS, 2320, 2323),
]


def test_both_sides_cut_the_same_windows_and_find_the_same_probabilities(bert):
    tokenizer = AutoTokenizer.from_pretrained(bert)
    model = AutoModelForQuestionAnswering.from_pretrained(bert)
    features, windows = baseline.encode(tokenizer, EXAMPLES), ours.windows(tokenizer, EXAMPLES)
    assert len(windows) == len(features["input_ids"]) > 2
    for number, window in enumerate(windows):
        ids = features["input_ids"][number]
        assert ids[ids != tokenizer.pad_token_id].tolist() == window.ids.tolist()
        target = [int(features[name][number]) for name in ("start_positions", "end_positions")]
        assert [target] == (window.targets.tolist() or [[0, 0]])
    found = passes.read(ours.network(model, tokenizer, "fp32"), windows, baseline.SPANS)
    np.testing.assert_allclose(found["probs"], baseline.span_probs(model, features), atol=1e-5)


@pytest.mark.parametrize(
    "answer, taught", [("Paris", "Paris"), ("(Paris)", "(Paris"), ("gate 2", "gate 2")]
)
def test_the_thesis_learner_loses_a_last_character_that_is_an_attached_token(bert, answer, taught):
    context = f"It is at {answer} now."
    question = Question("Where?", context, 9, 9 + len(answer))
    tokenizer = AutoTokenizer.from_pretrained(bert)
    (window,) = unipelt.with_thesis_ends(tokenizer, [question])
    ((first, last),) = window.targets
    assert context[window.starts[first] : window.ends[last]] == taught
    assert answer_ends.with_thesis_end(tokenizer, answer) == taught


def test_the_simulated_evidence_serves_every_strategy(monkeypatch):
    monkeypatch.setattr(simulated, "LABELLED", 40)
    for name in STRATEGIES:
        evidence = simulated.evidence(find_strategy(name).needs, 30)
        assert len(set(select(name, evidence, 3))) == 3


def test_the_projection_counts_the_jobs_that_the_thesis_study_plans(tmp_path):
    workspace = Workspace(
        load_study(ROOT / "studies/papers/lin2024.yaml"), tmp_path, tmp_path, tmp_path
    )
    planned = Counter(
        "select" if isinstance(job, Select) else "model"
        for job in jobs(workspace)
        if isinstance(job, Start | Scoring | Select | Train)
        and job.dataset == "bioasq"
        and job.seed in ("0", "any")
    )
    steps = Design().by_alqa()
    assert planned == {"select": steps.select_jobs, "model": steps.model_jobs}


def test_the_steps_of_a_small_design_by_hand():
    design = Design(("random", "bald"), ("none",), pool=10, test=5, batch=2, rounds=2)
    trained = 2 * 3 * (2 + 4)
    assert design.by_baseline() == Steps(2 * 3 * 5, 10 * (10 + 8), trained, model_jobs=2)
    assert design.by_alqa() == Steps(2 * 10 + 5 * 5, 10 * (10 + 8), trained, 0, 1 + 2 + 2 + 4, 4)


@pytest.mark.parametrize("part, expected", [("steps", "GFLOP/s"), ("thesis", "top_layers")])
def test_the_model_benchmarks_need_only_torch_transformers_and_numpy(
    bert, t5, tmp_path, part, expected
):
    (tmp_path / "mrqa/dev").mkdir(parents=True)
    asked = {"question": "Where?", "detected_answers": [{"char_spans": [[20, 24]]}]}
    passage = json.dumps({"context": EXAMPLES[0].context, "qas": [asked] * 2})
    for name in ("SQuAD", "BioASQ"):
        (tmp_path / f"mrqa/dev/{name}.jsonl.gz").write_bytes(gzip.compress(passage.encode()))
    (tmp_path / "multi_domain/medical").mkdir(parents=True)
    (tmp_path / "multi_domain/medical/dev.en").write_text("Take one.\nRest.\n")
    absent = ["datasets", "pandas", "peft", "pyarrow", "pydantic", "scipy", "sklearn", "snakemake"]
    program = (
        f"import sys; sys.modules.update(dict.fromkeys({absent}));"
        "import benchmarks.steps; benchmarks.steps.PRODUCT_SIDE = 8; import benchmarks.__main__"
    )
    options = ["--parts", part, "--data-dir", tmp_path, "--reader", bert, "--translator", t5]
    done = subprocess.run(
        [sys.executable, "-c", program, *options], cwd=ROOT, capture_output=True, text=True
    )
    assert expected in done.stdout, done.stderr
