"""What jobs say of their cost before they run."""

import math
from dataclasses import dataclass, fields
from typing import Any, Self

from alqa.core.settings import Slice, Split, Training
from alqa.core.task import Task
from alqa.workflow.config.workspace import Workspace
from alqa.workflow.cost.shapes import Shape

BYTES_A_WORD, TOKENS_A_WORD = 6, 1.5
BYTES_PARSED, BYTES_COPIED = 5e6, 500e6
"""In a second."""
FLOAT = 4
ADAPTER_SHARE = 0.015
"""Of the weights in the layers."""
PREDICTION_BYTES = 100
EVIDENCE_IN_MEMORY = 30_000
"""Bytes for each example that is scored."""
STATES_KEPT = 40
"""For the backward pass, by each token in each layer, in multiples of the hidden size."""
LONGEST_WINDOW = 512
READING_MEMORY = 400e6
UNKNOWN_POOL, UNKNOWN_TEST = 500_000, 10_000
PASSAGE_WORDS, SENTENCE_WORDS = 300, 25


@dataclass(frozen=True)
class Estimate:
    seconds: float = 0
    """Of the work that no model does, on an ordinary core."""
    reads: float = 0
    decodes: float = 0
    trains: float = 0
    """Those three are floating-point operations."""
    updates: float = 0
    weights_updated: float = 0
    """Summed over the updates."""
    memory: float = 0
    """Resident bytes, beyond the program and its model. Files that are mapped do not count."""
    model_memory: float = 0
    """Bytes, on the GPU if there is one."""
    kept: float = 0
    """Bytes that stay in the results."""
    live: float = 0
    """Bytes that stay only while the job's run is under way."""
    downloaded: float = 0
    """Bytes that stay in `data_dir` or in the hub's cache."""
    trainings: int = 0
    passes: int = 0
    """Over the pool."""

    def __add__(self, other: Self) -> Self:
        """Of one job that does both."""
        sums = {name: getattr(self, name) + getattr(other, name) for name in QUANTITIES}
        sums["model_memory"] = max(self.model_memory, other.model_memory)
        return type(self)(**sums)


QUANTITIES = [each.name for each in fields(Estimate)]


def reading(shape: Shape, tokens: float, share: float = 1, decoding_passes: int = 1) -> Estimate:
    """Of loading a model, and running that `share` of its layers."""
    operations = 2 * shape.in_layers * share * tokens
    return Estimate(
        seconds=shape.bytes / BYTES_COPIED,
        reads=operations * (decoding_passes == 1),
        decodes=operations * decoding_passes * (decoding_passes > 1),
        model_memory=FLOAT * shape.weights + READING_MEMORY,
    )


def top_share(shape: Shape, training: Training) -> float:
    """Of the layers, those that the backward pass goes through."""
    return min((training.top_layers or shape.layers) / shape.layers, 1)


def trained_weights(shape: Shape, training: Training) -> float:
    if training.adapter or training.top_layers:
        return shape.in_layers * (ADAPTER_SHARE if training.adapter else top_share(shape, training))
    return shape.weights


def fitting(
    shape: Shape,
    training: Training,
    examples: float,
    tokens_each: float,
    is_cached: bool = False,
    updates: int | None = None,
) -> Estimate:
    """The backward pass costs two forward passes, or little more than one for an adapter."""
    if not examples:
        return Estimate()
    an_epoch = math.ceil(examples / training.batch_size)
    updates = max(updates or training.epochs * an_epoch, training.min_updates)
    if training.averaging and len(set(training.averaging.shares)) > 1:
        updates *= 1 + training.averaging.folds
    share, weights = top_share(shape, training), trained_weights(shape, training)
    forward = 2 * shape.in_layers * examples * tokens_each * updates / an_epoch
    longest_batch = training.batch_size * min(2 * tokens_each, LONGEST_WINDOW)
    states = longest_batch * share * shape.layers * shape.hidden * STATES_KEPT
    return Estimate(
        seconds=FLOAT * weights / BYTES_COPIED,
        reads=0 if is_cached else forward * (1 - share),
        trains=forward * share * (2.5 if training.adapter else 3),
        updates=updates,
        weights_updated=updates * weights,
        # A trained weight has a gradient and AdamW's two moments.
        model_memory=FLOAT * (shape.weights + 3 * weights + states) + READING_MEMORY,
        trainings=1,
    )


@dataclass(frozen=True)
class Sizes:
    """Of a data set: as its split found them, or else as far as they can be told."""

    pool: int
    test: int
    words_each: float
    tokens_each: float
    """That the model reads."""
    pool_of_a_seed: int
    scored: int
    """In a round."""

    @classmethod
    def of(cls, workspace: Workspace, task: Task, facts: dict[str, Any]) -> Self:
        pool = facts.get("pool") or largest_pool(workspace, task) or UNKNOWN_POOL
        last = task.experiment.slices[-1]
        test = facts.get("test") or getattr(last, "test", None) or last.sample or last.first
        test = test or workspace.source(last.source, task).size or UNKNOWN_TEST
        words = facts["pool_words"] / pool if facts else usual_words(task)
        own = task.experiment.pool_per_seed or pool
        scored = min(own, task.experiment.scoring.candidates or own)
        return cls(pool, test, words, TOKENS_A_WORD * task.words_read(words), own, scored)


def usual_words(task: Task) -> int:
    """Of an example's inputs."""
    return PASSAGE_WORDS if task.context else SENTENCE_WORDS


def largest_pool(workspace: Workspace, task: Task) -> int | None:
    """The most examples that the pool can hold, as far as is known without reading it."""
    part: Slice = task.experiment.slices[0]
    return most_of(part, workspace.source(part.source, task).size)


def most_of(part: Slice, whole: int | None) -> int | None:
    """The most examples that a slice takes of a source, or leaves for a pool."""
    limits = [whole and max(whole - part.skip, 0), part.first, part.sample]
    if isinstance(part, Split):
        limits = [limit and max(limit - part.test, 0) for limit in limits] + [part.pool]
    return min((limit for limit in limits if limit), default=None)
