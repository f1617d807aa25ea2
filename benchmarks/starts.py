"""Where public SQuAD readers start on the thesis's test sets, before any label."""

from argparse import Namespace

import numpy as np
from transformers import AutoModelForQuestionAnswering

from alqa.tasks.qa.metrics import f1, normalise
from alqa.tasks.qa.network import Network
from benchmarks import ours
from benchmarks.measuring import header, row
from benchmarks.samples import Question, load, mrqa

STAND_IN = "deepset/roberta-base-squad2"
MODELS = [
    STAND_IN,
    "deepset/tinyroberta-squad2",
    "distilbert/distilbert-base-cased-distilled-squad",
]
FILES = {"bioasq": "mrqa/dev/BioASQ.jsonl.gz", "drop": "mrqa/early/DROP.jsonl.gz"}
TEST_SIZE = 150
Answered = tuple[Question, list[str]]


def read(options: Namespace, dataset: str) -> dict[str, Answered]:
    """By id, in the file's order, each with its first listed span."""
    records = mrqa(options, FILES[dataset])
    return {record["qid"]: (question, record["answers"]) for question, record in records}


def score(network: Network, answered: dict[str, Answered]) -> float:
    """F1 on the first of them, which are the thesis's test set."""
    questions, accepted = zip(*list(answered.values())[:TEST_SIZE], strict=True)
    network.model.eval()
    windows = ours.windows(network.tokenizer, list(questions))
    predictions = network.answers(windows, [question.context for question in questions])
    scores = [
        max(f1(normalise(prediction), normalise(answer)) for answer in answers)
        for prediction, answers in zip(predictions, accepted, strict=True)
    ]
    return 100 * float(np.mean(scores))


def run(options: Namespace) -> None:
    datasets = [read(options, name) for name in FILES]
    header("F1 in fp32", *FILES)
    for name in MODELS:
        network = ours.network(*load(AutoModelForQuestionAnswering, name, options), "fp32")
        row(name, *(f"{score(network, answered):.2f}" for answered in datasets))
