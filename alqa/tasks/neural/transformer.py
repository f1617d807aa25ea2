"""Loading, training and saving a Hugging Face model."""

from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np
import torch
from transformers import AutoTokenizer

from alqa.core.settings import Experiment, Training
from alqa.tasks.neural.hardware import DEVICE, TRAINING_STATES
from alqa.tasks.neural.training import Loss, train
from alqa.tasks.neural.tuning import (
    AllWeights,
    Architecture,
    Tuning,
    load_checkpoint,
    save_checkpoint,
    tuning_for,
)


class Transformer:
    """What the learners that run one share."""

    architecture: ClassVar[Architecture]

    def __init__(
        self, experiment: Experiment, base: Path, checkpoint: Path | None = None, seed: int = 0
    ) -> None:
        self.experiment = experiment
        self.tokenizer = AutoTokenizer.from_pretrained(base)
        torch.manual_seed(seed)
        kind = self.architecture
        model = load_checkpoint(kind, base, checkpoint) if checkpoint else kind.load(base)
        self.model = model.to(DEVICE).eval()
        self.tuning: Tuning = AllWeights()
        """That of the last training."""
        self.path: list[tuple[torch.Tensor, torch.Tensor, torch.Tensor]] = []
        """With `training.averaging`: each weight that trained, as it is, began and ended."""

    def optimise(
        self,
        loss_of: Loss,
        lengths: np.ndarray,
        training: Training,
        seed: int,
        resume: Path | None,
        terms: np.ndarray | None = None,
        head: torch.nn.Module | None = None,
    ) -> None:
        """A `head` is a module outside the model that trains whole."""
        self.tuning = tuning_for(training)
        self.model, trained = self.tuning.prepare(self.model, self.architecture, seed)
        trained = torch.nn.ModuleList([trained, head]) if head else trained
        averaged = trained.parameters() if training.averaging else ()
        weights = [each.data for each in averaged if each.requires_grad]
        before = [each.clone() for each in weights]
        precision, tokens = self.experiment.precision, self.tokens_at_once(training)
        train(trained, loss_of, lengths, training, precision, seed, resume, terms, tokens)
        self.path = [(now, first, now.clone()) for now, first in zip(weights, before, strict=True)]

    def tokens_at_once(self, training: Training) -> float:
        config = self.model.config.get_text_config(decoder=True)
        layers = training.top_layers or config.num_hidden_layers
        return TRAINING_STATES / (layers * config.hidden_size)

    def average(self, share: float) -> None:
        for weight, first, last in self.path:
            torch.lerp(first, last, share, out=weight)
        # A cached property may hold a copy of the weights as they were.
        for name in list(vars(self)):
            if isinstance(getattr(type(self), name, None), cached_property):
                delattr(self, name)

    def save(self, folder: Path) -> None:
        save_checkpoint(self.tuning, self.model, folder)
        if self.tuning.stands_alone:
            self.tokenizer.save_pretrained(folder)

    def export(self, folder: Path) -> None:
        """Save a model that `transformers` loads, with any adapter merged into its weights."""
        self.model = self.tuning.merged(self.model)
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
