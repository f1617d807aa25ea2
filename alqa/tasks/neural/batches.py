"""Batches of similar length, padded to their longest."""

from collections.abc import Callable, Iterator, Sequence, Sized
from functools import partial
from typing import TypeVar

import numpy as np
import torch
from tqdm import tqdm

from alqa.tasks.neural.hardware import BATCH_TOKENS
from alqa.tasks.neural.kernels import computing

LENGTH_JITTER = 0.1
Tokens = TypeVar("Tokens", bound=Sized)
Result = TypeVar("Result")

progress_bar = partial(tqdm, unit_scale=True, delay=15, mininterval=15, leave=None)
"""Silent for a short step, and slow enough to read in a log."""


def in_batches(
    infer: Callable[[list[Tokens]], Result],
    sequences: Sequence[Tokens],
    precision: str,
    title: str,
    tokens: int = BATCH_TOKENS,
) -> Iterator[tuple[np.ndarray, Result]]:
    """Row numbers and what `infer` makes of those rows, longest first, `tokens` to a batch."""
    lengths = lengths_of(sequences)
    order = np.argsort(-lengths, kind="stable")
    bar = progress_bar(desc=title, total=int(lengths.sum()), unit="token")
    with torch.no_grad(), computing(precision), bar:
        while len(order):
            longest = lengths[order[0]]
            rows = order[: max(1, tokens // longest)]
            try:
                result = infer([sequences[row] for row in rows])
            except torch.OutOfMemoryError:
                if len(rows) == 1:
                    raise
                tokens = len(rows) * longest // 2
                print(f"out of memory: going on with {tokens} tokens to a batch")
                continue
            yield rows, result
            order = order[len(rows) :]
            bar.update(int(lengths[rows].sum()))


def lengths_of(sequences: Sequence[Sized]) -> np.ndarray:
    return np.array([len(each) for each in sequences])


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
