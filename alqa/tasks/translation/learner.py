"""A sequence-to-sequence model that translates."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch
from transformers import AutoModelForSeq2SeqLM, GenerationConfig

from alqa.examples import take
from alqa.settings import Training
from alqa.tasks.batches import by_tokens, model_inputs, pad
from alqa.tasks.hardware import BATCH_TOKENS, DEVICE, autocast
from alqa.tasks.transformer import Transformer
from alqa.tasks.translation.decoding import greedy
from alqa.tasks.translation.tokens import set_languages

IGNORED = -100


class Translator(Transformer):
    auto_model = AutoModelForSeq2SeqLM
    peft_task = "SEQ_2_SEQ_LM"

    def inputs(self, examples: pa.Table) -> dict[str, torch.Tensor]:
        return model_inputs(rows_of(examples["input_ids"]), self.tokenizer.pad_token_id, DEVICE)

    def loss(self, examples: pa.Table) -> torch.Tensor:
        labels = pad(rows_of(examples["label_ids"]), IGNORED, DEVICE)
        return self.model(**self.inputs(examples), labels=labels, use_cache=False).loss

    def fit(
        self, examples: pa.Table, training: Training, seed: int, resume: Path | None = None
    ) -> None:
        tokens = lengths(examples["input_ids"]) + lengths(examples["label_ids"])
        self.optimise(lambda rows: self.loss(take(examples, rows)), tokens, training, seed, resume)

    @cached_property
    def prompt(self) -> list[int]:
        """The tokens that the decoder is given before any text, as in training."""
        set_languages(self.tokenizer, self.experiment)
        probe = self.tokenizer(text_target="a", return_special_tokens_mask=True)
        forced = probe["input_ids"][: probe["special_tokens_mask"].index(0)]
        return [self.model.config.decoder_start_token_id, *forced]

    def batches(
        self, examples: pa.Table, beams: int = 1
    ) -> Iterator[tuple[np.ndarray, dict[str, torch.Tensor], torch.Tensor]]:
        """Rows, their inputs, and how long each translation may be: a loop ends there."""
        longest = self.experiment.generation.max_tokens - len(self.prompt)
        # A decoder reads all its weights for each token, so it wants larger batches.
        tokens = 2 * BATCH_TOKENS // beams
        with torch.no_grad(), autocast(self.experiment.precision):
            for rows in by_tokens(lengths(examples["input_ids"]), tokens, "translating"):
                inputs = self.inputs(take(examples, rows))
                yield (
                    rows,
                    inputs,
                    (2 * inputs["attention_mask"].sum(1) + 16).clamp(1, max(longest, 1)),
                )

    def greedy(self, examples: pa.Table) -> tuple[list[list[int]], np.ndarray]:
        """Each translation's tokens, and its length-normalised negative log-likelihood."""
        sentences: dict[int, list[int]] = {}
        nll = np.empty(len(examples), np.float32)
        for rows, inputs, limits in self.batches(examples):
            tokens, batch_nll = greedy(
                self.model, inputs, self.prompt, self.tokenizer.eos_token_id, limits
            )
            sentences.update(zip(rows, tokens, strict=True))
            nll[rows] = batch_nll.cpu().numpy()
        return [sentences[row] for row in range(len(examples))], nll

    def beam_search(self, examples: pa.Table, beams: int) -> list[list[int]]:
        # Replaced whole, because `generate` fills the gaps of another from the model's own.
        getattr(
            self.model, "get_base_model", lambda: self.model
        )().generation_config = GenerationConfig(
            num_beams=beams,
            decoder_start_token_id=self.prompt[0],
            eos_token_id=self.tokenizer.eos_token_id,
            pad_token_id=self.tokenizer.pad_token_id,
        )
        sentences: dict[int, list[int]] = {}
        for rows, inputs, limits in self.batches(examples, beams):
            prompt = limits.new_tensor(self.prompt).expand(len(rows), -1)
            tokens = self.model.generate(
                **inputs, decoder_input_ids=prompt, max_new_tokens=int(limits.max())
            )
            for row, sentence, limit in zip(rows, tokens.tolist(), limits.tolist(), strict=True):
                sentences[row] = sentence[: len(self.prompt) + limit]
        return [sentences[row] for row in range(len(examples))]

    def predict(self, examples: pa.Table) -> list[str]:
        beams = self.experiment.generation.beams
        sentences = self.beam_search(examples, beams) if beams > 1 else self.greedy(examples)[0]
        texts = self.tokenizer.batch_decode(
            sentences, skip_special_tokens=True, clean_up_tokenization_spaces=False
        )
        return [" ".join(text.split()) for text in texts]


def rows_of(column: pa.ChunkedArray) -> list[np.ndarray]:
    return [row.values.to_numpy() for row in column]


def lengths(column: pa.ChunkedArray) -> np.ndarray:
    return pc.list_value_length(column).to_numpy()
