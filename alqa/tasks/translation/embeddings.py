"""Sentence embeddings from a frozen encoder."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import torch
from transformers import MODEL_FOR_MASKED_LM_MAPPING as ENCODERS
from transformers import AutoModel

from alqa.core.settings import Experiment
from alqa.tasks.neural.activation_cache import ActivationCache
from alqa.tasks.neural.batches import in_batches, model_inputs
from alqa.tasks.neural.hardware import DEVICE
from alqa.tasks.neural.tokenizer import load_tokenizer

SENTENCES_AT_ONCE = 50_000


def embed(examples: pa.Table, experiment: Experiment, encoder: Path) -> np.ndarray:
    """(N, hidden): the last layer's first token of each source."""
    name = experiment.scoring.encoder
    tokenizer, longest = load_tokenizer(encoder, name, ENCODERS, "serve as scoring.encoder")
    model = AutoModel.from_pretrained(encoder, dtype=torch.float32).to(DEVICE).eval()

    cached = ActivationCache("the first token", model)

    def first_tokens(batch: list[np.ndarray]) -> list[np.ndarray]:
        def compute(missing: list[int]) -> np.ndarray:
            inputs = model_inputs([batch[row] for row in missing], tokenizer.pad_token_id, DEVICE)
            return model(**inputs).last_hidden_state[:, 0].float().cpu().numpy()

        return cached(batch, experiment.precision, compute)

    embeddings = np.empty((len(examples), model.config.hidden_size), np.float32)
    for start in range(0, len(examples), SENTENCES_AT_ONCE):
        sources = examples["source"].slice(start, SENTENCES_AT_ONCE).to_pylist()
        encoded = tokenizer(sources, truncation=True, max_length=longest)["input_ids"]
        ids = [np.array(row) for row in encoded]
        for rows, values in in_batches(first_tokens, ids, experiment.precision, "embedding"):
            embeddings[start + rows] = values
    return embeddings
