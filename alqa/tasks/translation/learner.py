"""A sequence-to-sequence model that translates."""

from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch
from transformers import AutoModelForSeq2SeqLM

from alqa.core.examples import taker
from alqa.core.learner import Arrays, Request
from alqa.core.settings import Training
from alqa.tasks.neural.batches import model_inputs, pad
from alqa.tasks.neural.hardware import DEVICE
from alqa.tasks.neural.transformer import Transformer
from alqa.tasks.translation.ctranslate import Engine
from alqa.tasks.translation.decoding import Decoder
from alqa.tasks.translation.languages import set_languages
from alqa.tasks.translation.loss import IGNORED, mean_loss
from alqa.tasks.translation.settings import TranslationExperiment


class Translator(Transformer):
    experiment: TranslationExperiment
    auto_model = AutoModelForSeq2SeqLM
    peft_task = "SEQ_2_SEQ_LM"

    def inputs(self, examples: pa.Table) -> dict[str, torch.Tensor]:
        return model_inputs(rows_of(examples["input_ids"]), self.tokenizer.pad_token_id, DEVICE)

    def loss(self, examples: pa.Table) -> torch.Tensor:
        labels = pad(rows_of(examples["label_ids"]), IGNORED, DEVICE)
        return mean_loss(self.model, self.inputs(examples), labels)

    def fit(
        self, examples: pa.Table, training: Training, seed: int, resume: Path | None = None
    ) -> None:
        vars(self).pop("engine", None)
        targets = lengths(examples["label_ids"])
        tokens = lengths(examples["input_ids"]) + targets
        take = taker(examples)
        self.optimise(lambda rows: self.loss(take(rows)), tokens, training, seed, resume, targets)

    @property
    def decoder(self) -> Decoder:
        set_languages(self.tokenizer, self.experiment)
        precision, longest = self.experiment.precision, self.experiment.generation.max_tokens
        return Decoder(self.model, self.tokenizer, precision, longest)

    @cached_property
    def engine(self) -> Engine | None:
        precision = self.experiment.precision
        return Engine(self.model, precision) if Engine.can_run(self.model, precision) else None

    def greedy(self, examples: pa.Table) -> tuple[list[list[int]], np.ndarray]:
        return self.decoder.greedy(rows_of(examples["input_ids"]), self.engine)

    def predict(self, examples: pa.Table) -> list[str]:
        if (beams := self.experiment.generation.beams) > 1:
            sentences = self.decoder.beam_search(rows_of(examples["input_ids"]), beams)
        else:
            sentences, _ = self.greedy(examples)
        return self.texts(sentences)

    def texts(self, sentences: list[list[int]]) -> list[str]:
        texts = self.tokenizer.batch_decode(
            sentences, skip_special_tokens=True, clean_up_tokenization_spaces=False
        )
        return [" ".join(text.split()) for text in texts]


def rows_of(column: pa.ChunkedArray) -> list[np.ndarray]:
    return [row.values.to_numpy() for row in column]


def lengths(column: pa.ChunkedArray) -> np.ndarray:
    return pc.list_value_length(column).to_numpy()


def likelihood(translator: Translator, request: Request) -> Arrays:
    """How unlikely the model finds its own greedy translation."""
    return {"nll": translator.greedy(request.unlabelled)[1]}
