"""The training loop of every transformer."""

import math
import time
from collections.abc import Callable
from itertools import count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from alqa.core.errors import InputError
from alqa.core.files import atomic
from alqa.tasks.neural.batches import progress_bar, shuffled
from alqa.tasks.neural.kernels import computing
from alqa.tasks.neural.progress import updated

if TYPE_CHECKING:
    from alqa.core.settings import Training

SAVE_EVERY_SECONDS = 300
Loss = Callable[[np.ndarray], torch.Tensor]


def train(
    model: torch.nn.Module,
    loss_of: Loss,
    lengths: np.ndarray,
    training: "Training",
    precision: str,
    seed: int,
    resume: Path | None,
    terms: np.ndarray | None = None,
    most_tokens: float = math.inf,
) -> None:
    """AdamW with a linear schedule, over the rows that `lengths` measures.

    The loss is a mean, to which a row brings its number of `terms`, or else one. A batch of
    over `most_tokens`, with its padding, is taken in parts.
    """
    terms = np.ones(len(lengths)) if terms is None else terms
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    groups: list[dict[str, Any]] = [
        {"params": [weight for weight in weights if weight.ndim > 1]},
        {"params": [weight for weight in weights if weight.ndim <= 1], "weight_decay": 0},
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=training.weight_decay, fused=True)
    steps_an_epoch = math.ceil(len(lengths) / training.batch_size)
    steps = max(training.epochs * steps_an_epoch, training.min_updates) if len(lengths) else 0
    done = restore(resume, weights, optimizer) if resume and resume.exists() else 0
    rng = np.random.default_rng(seed)
    batches = (rows for _ in count() for rows in shuffled(lengths, training.batch_size, rng))

    def backward(rows: np.ndarray, parts: int) -> int:
        """Accumulate the batch's gradient in `parts`, or in more if memory runs out."""
        rows_that_fit = int(np.clip(most_tokens / lengths[rows].max(), 1, len(rows)))
        fewest = math.ceil(len(rows) / rows_that_fit)
        while True:
            try:
                for part in np.array_split(rows, min(max(parts, fewest), len(rows))):
                    with computing(precision):
                        loss = loss_of(part) * float(terms[part].sum() / terms[rows].sum())
                    loss.backward()
                return parts
            except torch.OutOfMemoryError:
                if parts >= len(rows):
                    raise
                loss = torch.empty(0)  # Lets go of the failed attempt's activations.
                optimizer.zero_grad()
                parts *= 2
                print(f"out of memory: going on with each batch in {parts} parts")

    model.train()
    parts = 1
    saved_at = time.monotonic()
    with progress_bar(desc="training", total=steps, unit="step", initial=done) as bar:
        for step, rows in enumerate(islice(batches, steps)):
            # A seed for each step lets a resumed training draw the dropout of an unbroken one.
            torch.manual_seed(int(rng.integers(2**31)))
            if step < done:
                continue
            for group in optimizer.param_groups:
                group["lr"] = learning_rate(training, step, steps)
            parts = backward(rows, parts)
            check_finite(torch.nn.utils.clip_grad_norm_(weights, training.max_grad_norm), training)
            optimizer.step()
            optimizer.zero_grad()
            bar.update()
            updated(step + 1, steps)
            if resume and time.monotonic() - saved_at >= SAVE_EVERY_SECONDS:
                save(resume, weights, optimizer, step + 1)
                saved_at = time.monotonic()
    model.eval()
    if steps:  # No later step has tried the last update.
        with torch.no_grad(), computing(precision):
            check_finite(loss_of(rows[:1]), training)


def learning_rate(training: "Training", step: int, steps: int) -> float:
    """It rises from zero during the warm-up, and then falls to zero."""
    warmup = math.ceil((training.warmup or 0) * steps)
    share = step / warmup if step < warmup else 1 - (step - warmup) / (steps - warmup)
    return training.learning_rate * share


def check_finite(value: torch.Tensor, training: "Training") -> None:
    if not value.isfinite():
        raise InputError(
            "the loss is not finite, so training has diverged: "
            f"lower training.learning_rate, which is {training.learning_rate:g}"
        )


def save(
    path: Path, weights: list[torch.nn.Parameter], optimizer: torch.optim.Optimizer, done: int
) -> None:
    state = {"done": torch.tensor(done)}
    for number, weight in enumerate(weights):
        own = {"weight": weight.detach(), **optimizer.state[weight]}
        state |= {f"{number}.{name}": tensor for name, tensor in own.items()}
    with atomic(path) as scratch:
        save_file(state, scratch)


def restore(path: Path, weights: list[torch.nn.Parameter], optimizer: torch.optim.Optimizer) -> int:
    """Load what `save` wrote, and return the number of steps done."""
    state = load_file(path, device=str(weights[0].device))
    done = int(state.pop("done"))
    for key, tensor in state.items():
        number, name = key.split(".")
        weight = weights[int(number)]
        if name == "weight":
            weight.data.copy_(tensor)
        else:
            optimizer.state[weight][name] = tensor.clone()
    print(f"resuming after step {done}")
    return done
