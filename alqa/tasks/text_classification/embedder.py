"""Embed texts with a frozen encoder, each once."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from alqa.tasks.neural.activation_cache import ActivationCache
from alqa.tasks.neural.hardware import DEVICE
from alqa.tasks.text_classification.pooling import ENCODER, embed_all
from alqa.tasks.text_classification.settings import TextExperiment
from alqa.tasks.text_classification.tokens import Encoder


class Embedder:
    """Adds `embedding`. It remembers them, as a labelling command asks for a text many times."""

    def __init__(self, experiment: TextExperiment, model: Path) -> None:
        self.tokens = Encoder(experiment, model)
        self.model = ENCODER.load(model).to(DEVICE).eval()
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
