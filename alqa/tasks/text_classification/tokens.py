"""Tokenising texts once."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from transformers import MODEL_FOR_MASKED_LM_MAPPING as ENCODERS
from transformers import AutoConfig

from alqa.core.errors import InputError
from alqa.tasks.neural.tokenizer import TOKEN_IDS, load_tokenizer
from alqa.tasks.text_classification.head import HEAD_FILE, Head
from alqa.tasks.text_classification.settings import TextExperiment

TEXTS_AT_ONCE = 256
"""A tokenizer holds all of a text's tokens, also those that it cuts off."""


class Encoder:
    """Adds `input_ids`."""

    def __init__(self, experiment: TextExperiment, model: Path) -> None:
        name = experiment.model
        self.tokenizer, longest = load_tokenizer(model, name, ENCODERS, "embed texts")
        self.longest = min(experiment.max_tokens, longest)
        head, width = Head.load(model), AutoConfig.from_pretrained(model).hidden_size
        if head.classes and head.weight.shape != (len(head.classes), width):
            raise InputError(
                f"model '{name}': {HEAD_FILE} does not fit its encoder: delete it, or train again"
            )

    def ids(self, texts: list[str]) -> list[np.ndarray]:
        ids = []
        for start in range(0, len(texts), TEXTS_AT_ONCE):
            part = texts[start : start + TEXTS_AT_ONCE]
            tokens = self.tokenizer(part, truncation=True, max_length=self.longest)
            ids += [np.array(row, np.int32) for row in tokens["input_ids"]]
        return ids

    def __call__(self, examples: pa.Table) -> pa.Table:
        ids = self.ids(examples["text"].to_pylist())
        return examples.append_column("input_ids", pa.array(ids, TOKEN_IDS))
