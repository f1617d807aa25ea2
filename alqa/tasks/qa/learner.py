"""An encoder that marks where an answer starts and ends."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import torch
from transformers import AutoModelForQuestionAnswering

from alqa.settings import Training
from alqa.tasks.batches import by_tokens, model_inputs, pad
from alqa.tasks.hardware import BATCH_TOKENS, DEVICE, autocast
from alqa.tasks.qa.spans import Candidates, best_spans, merge
from alqa.tasks.qa.windows import Window, cut
from alqa.tasks.transformer import Transformer

NO_ANSWER = np.zeros((1, 2), dtype=int)


class Output(NamedTuple):
    """The model's reading of B windows of T tokens. Padding has logits of -inf."""

    start: torch.Tensor
    end: torch.Tensor
    layers: tuple[torch.Tensor, ...]
    """(B, T, hidden) each, where asked for."""


Observer = Callable[[np.ndarray, Output, torch.Tensor], None]
"""Sees each batch: its windows' numbers, the output, and the (B, 2) tokens of the best spans."""


class Reader(Transformer):
    auto_model = AutoModelForQuestionAnswering
    peft_task = "QUESTION_ANS"
    head = "qa_outputs"

    def windows(self, examples: pa.Table, answers: int | None = 0) -> list[Window]:
        return cut(examples, self.tokenizer, self.experiment.windows, answers)

    def forward(self, windows: list[Window], layers: bool = False) -> Output:
        inputs = model_inputs(
            [window.ids for window in windows], self.tokenizer.pad_token_id, DEVICE
        )
        if "token_type_ids" in self.tokenizer.model_input_names and self.has_token_types:
            inputs["token_type_ids"] = pad([window.types for window in windows], 0, DEVICE)
        output = self.model(**inputs, output_hidden_states=layers)
        padding = inputs["attention_mask"] == 0
        return Output(
            output.start_logits.float().masked_fill(padding, -torch.inf),
            output.end_logits.float().masked_fill(padding, -torch.inf),
            output.hidden_states,
        )

    @property
    def has_token_types(self) -> bool:
        return getattr(self.model.config, "type_vocab_size", 0) > 1

    def loss(self, windows: list[Window]) -> torch.Tensor:
        """The mean of the start and end losses, with a window's targets' probabilities summed."""
        output = self.forward(windows)
        gold = [window.targets if len(window.targets) else NO_ANSWER for window in windows]
        first, last = pad(gold, -1, DEVICE).unbind(-1)
        log_probs = output.start.log_softmax(-1).gather(1, first.clamp(min=0))
        log_probs = log_probs + output.end.log_softmax(-1).gather(1, last.clamp(min=0))
        return -log_probs.masked_fill(first < 0, -torch.inf).logsumexp(-1).mean() / 2

    def fit(
        self, examples: pa.Table, training: Training, seed: int, resume: Path | None = None
    ) -> None:
        windows = self.windows(examples, answers=1 if training.occurrences == "first" else None)
        self.optimise(
            lambda rows: self.loss([windows[row] for row in rows]),
            lengths(windows),
            training,
            seed,
            resume,
        )

    def outputs(
        self, windows: list[Window], title: str, layers: bool = False
    ) -> Iterator[tuple[np.ndarray, Output]]:
        with torch.no_grad(), autocast(self.experiment.precision):
            for rows in by_tokens(lengths(windows), BATCH_TOKENS, title):
                yield rows, self.forward([windows[row] for row in rows], layers)

    def candidates(
        self, windows: list[Window], count: int, observe: Observer | None = None
    ) -> Candidates:
        logits = np.empty((len(windows), count), np.float32)
        tokens = np.empty((len(windows), count, 2), np.int64)
        no_answer = np.empty(len(windows), np.float32)
        for rows, output in self.outputs(windows, "reading", layers=observe is not None):
            opens = pad([windows[row].starts for row in rows], -1, DEVICE) >= 0
            closes = pad([windows[row].ends for row in rows], -1, DEVICE) >= 0
            best_logits, best_tokens = best_spans(
                output.start.masked_fill(~opens, -torch.inf),
                output.end.masked_fill(~closes, -torch.inf),
                count,
                self.experiment.windows.answer,
            )
            logits[rows], tokens[rows] = best_logits.cpu().numpy(), best_tokens.cpu().numpy()
            no_answer[rows] = (output.start[:, 0] + output.end[:, 0]).cpu().numpy()
            if observe:
                observe(rows, output, best_tokens[:, 0])
        return merge(
            windows, logits, tokens, no_answer if self.experiment.allow_no_answer else None
        )

    def predict(self, examples: pa.Table) -> list[str]:
        windows = self.windows(examples)
        best = self.candidates(windows, count=1).places[:, 0]
        return [
            context[windows[number].starts[first] : windows[number].ends[last]] if first else ""
            for context, (number, first, last) in zip(
                examples["context"].to_pylist(), best, strict=True
            )
        ]


def lengths(windows: list[Window]) -> np.ndarray:
    return np.array([len(window.ids) for window in windows])
