"""A text's embedding: the mean of its tokens' last hidden states, at length 1."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import torch
from torch.nn import functional
from transformers import AutoModel

from alqa.tasks.neural.activation_cache import ActivationCache
from alqa.tasks.neural.batches import in_batches, model_inputs
from alqa.tasks.neural.hardware import DEVICE
from alqa.tasks.text_classification.settings import TextExperiment
from alqa.tasks.text_classification.tokens import Encoder


def pooled(model: Any, ids: Sequence[np.ndarray], pad_id: int) -> torch.Tensor:
    """(B, hidden). At length 1, the sum is the mean."""
    inputs = model_inputs(ids, pad_id, DEVICE)
    states = model(**inputs).last_hidden_state.float()
    return functional.normalize((states * inputs["attention_mask"][..., None]).sum(dim=1), dim=-1)


def embed_all(model: Any, ids: Sequence[np.ndarray], pad_id: int, precision: str) -> np.ndarray:
    """(N, hidden): the embedding of each text, from its tokens."""
    embeddings = np.empty((len(ids), model.config.hidden_size), np.float32)
    batches = in_batches(lambda batch: pooled(model, batch, pad_id), ids, precision, "embedding")
    for rows, values in batches:
        embeddings[rows] = values.cpu().numpy()
    return embeddings


class Embedder:
    """Adds `embedding`. It remembers them, as a labelling command asks for a text many times."""

    def __init__(self, experiment: TextExperiment, model: Path) -> None:
        self.tokens = Encoder(experiment, model)
        self.model = AutoModel.from_pretrained(model, dtype=torch.float32).to(DEVICE).eval()
        self.precision = experiment.precision
        self.cached = ActivationCache("the mean token", self.model)
        self.known: dict[str, np.ndarray] = {}

    def __call__(self, examples: pa.Table) -> pa.Table:
        texts = examples["text"].to_pylist()
        new = [text for text in dict.fromkeys(texts) if text not in self.known]
        ids, pad_id = self.tokens.ids(new), self.tokens.tokenizer.pad_token_id

        def embed(rows: list[int]) -> np.ndarray:
            return embed_all(self.model, [ids[row] for row in rows], pad_id, self.precision)

        self.known.update(zip(new, self.cached(ids, self.precision, embed), strict=True))
        values = np.array([self.known[text] for text in texts], np.float32).ravel()
        column = pa.FixedSizeListArray.from_arrays(values, self.model.config.hidden_size)
        return examples.append_column("embedding", column)
