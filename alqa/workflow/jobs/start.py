"""The jobs that a seed's arms have in common: round 0, and the reference on the whole pool."""

from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from alqa.core import examples
from alqa.core.settings import FULL
from alqa.loop.picks import read_rows
from alqa.loop.round import Round
from alqa.loop.training import StartingModel
from alqa.workflow.cache.fingerprint import Keys, digest
from alqa.workflow.config.study import Setup
from alqa.workflow.config.workspace import learner_settings
from alqa.workflow.cost.estimates import (
    FLOAT,
    PREDICTION_BYTES,
    Estimate,
    fitting,
    reading,
    top_share,
    trained_weights,
)
from alqa.workflow.cost.shapes import Shape
from alqa.workflow.jobs.job import DatasetJob, Job
from alqa.workflow.jobs.preparation import Cache, Tokenise
from alqa.workflow.jobs.pretraining import starting_model
from alqa.workflow.jobs.sources import FetchModel, SplitData, model_digest

ANY_SEED = "any"
"""In place of a seed, for work that no seed changes."""
SHARED = "{setup}/_shared/seed-{seed}"
RUNS = "runs"
"""The stage after round 0."""


@dataclass(frozen=True)
class SeededJob(DatasetJob):
    learner: str
    seed: str

    @property
    def setup(self) -> Setup:
        return Setup(self.dataset, self.learner)

    @property
    def number(self) -> int:
        """Of the round."""
        raise NotImplementedError

    @property
    def seed_value(self) -> int:
        return 0 if self.seed == ANY_SEED else int(self.seed)

    @property
    def split(self) -> SplitData:
        return SplitData.of(self.workspace, self.dataset)

    @property
    def tokens(self) -> Tokenise | SplitData:
        """The job whose examples the learner reads."""
        return Tokenise.of(self.workspace, self.setup) if self.task.encoder else self.split

    @property
    def cache(self) -> Cache | None:
        return Cache.of(self.workspace, self.setup) if self.is_cached else None

    @property
    def prepared(self) -> list[Job]:
        """What a first training follows."""
        base = [] if self.task.built_in_models else [starting_model(self.workspace, self.task)]
        return [self.tokens, *base, *([self.cache] if self.cache else [])]

    @property
    def start(self) -> "Start":
        seeded = self.experiment.budget.initial or self.experiment.output_layer_per_seed
        return Start(self.workspace, *self.setup, self.seed if seeded else ANY_SEED)

    @property
    def starting_model(self) -> StartingModel:
        built_in = self.task.built_in_models
        folder = None if built_in else starting_model(self.workspace, self.task).model
        cache = self.cache.activations if self.cache else None
        return StartingModel(self.task, folder, self.start.seed_value, cache)

    @property
    def draws(self) -> Any:
        """What decides which examples the seed meets."""
        return self.seed, self.experiment.pool_per_seed

    @property
    def learner_settings(self) -> Any:
        return self.task.learner, Keys(learner_settings(self.task))

    @property
    def training_settings(self) -> Any:
        keys = Keys(self.experiment.training.model_dump())
        return (keys, self.task.grouping) if self.experiment.training.averaging else keys

    @property
    def training_code(self) -> list[str]:
        """The share of averaging is chosen by the main metric, on folds of the task's groups."""
        averages = self.experiment.training.averaging
        return [self.task.learner, *([self.task.metrics_code] if averages else [])]

    @property
    def shape(self) -> Shape:
        return FetchModel.of(self.workspace, self.experiment.model).shape

    @property
    def is_cached(self) -> bool:
        return bool(self.experiment.training.top_layers and self.task.caches_frozen_layers)

    def reading(self, examples: float) -> Estimate:
        """Of predicting or scoring so many."""
        share = top_share(self.shape, self.experiment.training) if self.is_cached else 1
        tokens = examples * self.split.sizes.tokens_each
        return reading(self.shape, tokens, share, self.task.decoding_passes)

    @property
    def lane(self) -> tuple[str, Hashable] | None:
        return self.SCRIPT, (self.setup, self.seed)

    def round_on(self, pool: Path, picks: list[Path]) -> Round:
        labelled = np.concatenate([np.empty(0, int), *map(read_rows, picks)])
        return Round(self.experiment, examples.read(pool), labelled, self.seed_value, self.number)


@dataclass(frozen=True)
class Training(SeededJob):
    """A job that ends a round: it trains on the labels so far, and predicts the test set."""

    NAME = "train"
    runs_model = True

    @property
    def predictions(self) -> Path:
        return self.folder / "predictions.json"

    @property
    def labels(self) -> int:
        """In the budget's unit."""
        return self.experiment.budget.spent(self.number)

    @property
    def updates_by_rate(self) -> int | None:
        training = self.experiment.training
        rate = training.updates_per_example or training.updates_per_word
        return round(rate * self.labels) if rate else None

    @property
    def checkpoint_bytes(self) -> float:
        return FLOAT * trained_weights(self.shape, self.experiment.training)

    def deliverables(self) -> list[Path]:
        return [self.predictions]

    def code(self) -> list[str]:
        return self.training_code

    def estimate(self) -> Estimate:
        sizes, training = self.split.sizes, self.experiment.training
        examples = self.labels / (sizes.words_each if self.experiment.budget.in_words else 1)
        trained = fitting(
            self.shape, training, examples, sizes.tokens_each, self.is_cached, self.updates_by_rate
        )
        return trained + self.reading(sizes.test) + Estimate(kept=sizes.test * PREDICTION_BYTES)


@dataclass(frozen=True)
class Start(Training):
    """Round 0. With no initial labels it is the starting model as it is, for every seed."""

    FOLDER = SHARED
    SCRIPT = "start"
    OUTPUTS = ("predictions.json", "initial.csv", "model/")
    number = 0

    @property
    def picks(self) -> Path:
        return self.folder / "initial.csv"

    @property
    def checkpoint(self) -> Path | None:
        return self.folder / "model" if self.experiment.budget.initial else None

    def upstream(self) -> list[Job]:
        return self.prepared

    def settings(self) -> Any:
        budget = self.experiment.budget
        trained = (
            budget.initial,
            budget.in_words,
            budget.same_initial,
            self.draws,
            self.training_settings,
        )
        return self.seed, self.learner_settings, trained if budget.initial else None

    def outcome(self, cause: str, upstream: dict[Job, str]) -> str:
        return digest([cause, model_digest(self.checkpoint)]) if self.checkpoint else cause

    def estimate(self) -> Estimate:
        return super().estimate() + Estimate(kept=self.checkpoint_bytes if self.checkpoint else 0)


@dataclass(frozen=True)
class Full(Training):
    """The starting model, trained on the whole pool."""

    FOLDER = f"{{setup}}/{FULL}/none/seed-{{seed}}/round-1"
    SCRIPT = "full"
    OUTPUTS = ("predictions.json",)
    number = 1

    @property
    def labels(self) -> int:
        sizes = self.split.sizes
        return round(
            sizes.pool_of_a_seed * (sizes.words_each if self.experiment.budget.in_words else 1)
        )

    def upstream(self) -> list[Job]:
        return self.prepared

    def settings(self) -> Any:
        return self.draws, self.start.seed, self.learner_settings, self.training_settings

    @property
    def lane(self) -> tuple[str, Hashable] | None:
        return RUNS, (self.setup, self.seed, FULL)
