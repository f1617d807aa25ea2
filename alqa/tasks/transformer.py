"""Loading, adapting and saving a Hugging Face model."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import AutoTokenizer

from alqa.settings import Experiment, Training
from alqa.tasks.hardware import DEVICE
from alqa.tasks.training import train


class Transformer:
    """What the learners of question answering and translation share."""

    auto_model: ClassVar[Any]
    peft_task: ClassVar[str]
    head: ClassVar[str | None] = None
    """A layer that trains whole, beside an adapter."""

    def __init__(
        self, experiment: Experiment, base: Path, checkpoint: Path | None = None, seed: int = 0
    ) -> None:
        self.experiment = experiment
        self.tokenizer = AutoTokenizer.from_pretrained(base)
        adapter = (
            checkpoint if checkpoint and (checkpoint / "adapter_config.json").exists() else None
        )
        torch.manual_seed(seed)
        weights = checkpoint if checkpoint and not adapter else base
        model = self.auto_model.from_pretrained(weights, dtype=torch.float32)
        if adapter:
            model = PeftModel.from_pretrained(model, adapter, is_trainable=True)
        self.model = model.to(DEVICE).eval()

    def optimise(
        self,
        loss_of: Callable[[np.ndarray], torch.Tensor],
        lengths: np.ndarray,
        training: Training,
        seed: int,
        resume: Path | None,
    ) -> None:
        if training.adapter and not isinstance(self.model, PeftModel):
            torch.manual_seed(seed)
            lora = LoraConfig(
                task_type=self.peft_task,
                r=training.adapter.rank,
                lora_alpha=training.adapter.alpha,
                target_modules="all-linear",
                exclude_modules=self.head,
            )
            self.model = get_peft_model(self.model, lora)
        train(self.model, loss_of, lengths, training, self.experiment.precision, seed, resume)

    def save(self, folder: Path) -> None:
        """An adapter is saved alone; anything else as a model that `transformers` loads."""
        self.model.save_pretrained(folder)
        if not isinstance(self.model, PeftModel):
            self.tokenizer.save_pretrained(folder)

    def export(self, folder: Path) -> None:
        """Save a whole model, with any adapter merged into its weights."""
        if isinstance(self.model, PeftModel):
            self.model = self.model.merge_and_unload()
        self.save(folder)
