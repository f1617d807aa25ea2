"""Random evidence of the size of SQuAD's pool."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alqa import Evidence

POOL, HIDDEN, CANDIDATES, MEMBERS, LABELLED, BATCH = 86_588, 768, 20, 10, 2_000, 500
TOPICS, QUESTIONS_A_CONTEXT = 200, 5
SENTENCE_WORDS, VOCABULARY = 20, 50_000


def evidence(needs: frozenset[str], size: int) -> Evidence:
    """Only the fields in `needs`, as a select job loads no others."""
    rng = np.random.default_rng(0)

    def normal(*shape: int) -> np.ndarray:
        return rng.standard_normal(shape, dtype=np.float32)

    def points(count: int, width: int) -> np.ndarray:
        topics = np.random.default_rng(1).standard_normal((TOPICS, width), dtype=np.float32)
        values = normal(count, width)
        for number, topic in enumerate(topics):
            values[number::TOPICS] += topic
        return values

    def softmax(logits: np.ndarray) -> np.ndarray:
        np.exp(logits, out=logits)
        logits /= logits.sum(axis=-1, keepdims=True)
        return logits

    def sentences(count: int) -> np.ndarray:
        words = rng.zipf(1.2, (count, SENTENCE_WORDS)) % VOCABULARY
        return np.array([" ".join(map(str, row)) for row in words.tolist()], dtype=object)

    contexts = size // QUESTIONS_A_CONTEXT
    makers: dict[str, Callable[[], Any]] = {
        "probs": lambda: softmax(2 * normal(size, CANDIDATES)),
        "member_probs": lambda: softmax(
            normal(size, MEMBERS, CANDIDATES) * rng.random((size, 1, 1), np.float32)
            + 2 * normal(size, 1, CANDIDATES)
        ),
        "labelled_probs": lambda: softmax(2 * normal(LABELLED, CANDIDATES)),
        "labelled_labels": lambda: (np.arange(LABELLED) % CANDIDATES).astype(str),
        "no_answer_probs": lambda: rng.random(size),
        "nll": lambda: rng.exponential(size=size),
        "embeddings": lambda: points(size, HIDDEN),
        "labelled_embeddings": lambda: points(LABELLED, HIDDEN),
        "gradients": lambda: points(size, 2 * HIDDEN),
        "labelled_gradients": lambda: points(LABELLED, 2 * HIDDEN),
        "gradient_lengths": lambda: rng.random((size, CANDIDATES)),
        "fisher_inputs": lambda: points(size, HIDDEN)[:, None],
        "fisher_outputs": lambda: normal(size, 1, CANDIDATES),
        "labelled_fisher_inputs": lambda: points(LABELLED, HIDDEN)[:, None],
        "labelled_fisher_outputs": lambda: normal(LABELLED, 1, CANDIDATES),
        "texts": lambda: sentences(size),
        "labelled_texts": lambda: sentences(LABELLED),
        "words": lambda: rng.integers(20, 300, size),
        "contexts": lambda: rng.integers(contexts, size=size),
        "labelled_contexts": lambda: rng.integers(contexts, size=LABELLED),
    }
    return Evidence(ids=np.arange(size), **{name: makers[name]() for name in sorted(needs)})
