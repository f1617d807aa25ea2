"""Batches of similar length, padded to their longest."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from tqdm import tqdm

LENGTH_JITTER = 0.1


def by_tokens(lengths: np.ndarray, tokens: int, title: str) -> Iterator[np.ndarray]:
    """Rows for inference, longest first, at most `tokens` to a padded batch; shows progress."""
    order = np.argsort(-lengths, kind="stable")
    with progress(title, int(lengths.sum()), "token") as bar:
        while len(order):
            rows, order = np.split(order, [max(1, tokens // lengths[order[0]])])
            yield rows
            bar.update(int(lengths[rows].sum()))


def shuffled(lengths: np.ndarray, size: int, rng: np.random.Generator) -> list[np.ndarray]:
    """One epoch in random order. Jitter gives a row other neighbours in every epoch."""
    jitter = rng.uniform(1 - LENGTH_JITTER, 1 + LENGTH_JITTER, len(lengths))
    batches = np.split(np.argsort(lengths * jitter), range(size, len(lengths), size))
    return [batches[i] for i in rng.permutation(len(batches))]


def pad(rows: Sequence[np.ndarray], value: int, device: torch.device) -> torch.Tensor:
    padded = np.full((len(rows), max(map(len, rows)), *rows[0].shape[1:]), value, dtype=np.int64)
    for target, row in zip(padded, rows, strict=True):
        target[: len(row)] = row
    return torch.from_numpy(padded).to(device)


def model_inputs(
    ids: Sequence[np.ndarray], pad_id: int, device: torch.device
) -> dict[str, torch.Tensor]:
    return {
        "input_ids": pad(ids, pad_id, device),
        "attention_mask": pad([np.ones_like(row) for row in ids], 0, device),
    }


def progress(title: str, total: int, unit: str, done: int = 0) -> tqdm:
    """Silent for a short step, and slow enough to read in a log."""
    return tqdm(
        desc=title,
        total=total,
        initial=done,
        unit=unit,
        unit_scale=True,
        delay=15,
        mininterval=15,
        leave=None,
    )
