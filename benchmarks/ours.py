"""alqa's side of the same work. Its tables and settings are left out: they need more packages."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from alqa.tasks.neural import training
from alqa.tasks.neural.batches import lengths_of
from alqa.tasks.qa.network import Network
from alqa.tasks.qa.windows import Tokens, Window, cut
from benchmarks.baseline import BATCH, LENGTH, LONGEST_ANSWER, OVERLAP
from benchmarks.samples import Question


def network(model: Any, tokenizer: Any, precision: str) -> Network:
    return Network(model, tokenizer, precision, LONGEST_ANSWER, allow_no_answer=False)


def windows(tokenizer: Any, examples: list[Question]) -> list[Window]:
    def tokens(example: Question) -> Tokens:
        question = tokenizer(example.text, add_special_tokens=False)["input_ids"]
        context = tokenizer(example.context, add_special_tokens=False, return_offsets_mapping=True)
        starts, ends = np.array(context["offset_mapping"]).T
        spans = [[example.start, example.end]]
        return Tokens(np.array(question), np.array(context["input_ids"]), starts, ends, spans)

    settings: Any = SimpleNamespace(length=LENGTH, overlap=OVERLAP, question=64)
    return cut(map(tokens, examples), tokenizer, settings)


def settings(**changes: float) -> Any:
    """Stands in for `Training`."""
    usual = {"epochs": 1, "min_updates": 0, "batch_size": BATCH, "learning_rate": 3e-5}
    return SimpleNamespace(**usual | changes, warmup=None, weight_decay=0.01, max_grad_norm=1)


def train_one_epoch(network: Network, windows: list[Window], **changes: float) -> None:
    training.train(
        network.trainable,
        lambda rows: network.loss([windows[row] for row in rows]),
        lengths_of(windows),
        settings(**changes),
        network.precision,
        seed=0,
        resume=None,
    )
