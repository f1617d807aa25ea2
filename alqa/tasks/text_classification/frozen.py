"""Classifiers of the embeddings that the examples already hold. They need no torch."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from safetensors.numpy import load_file, save_file

from alqa.tasks.estimators import fitted, new_estimator, probabilities
from alqa.tasks.neural.hub import copy_model
from alqa.tasks.text_classification.head import Head, fit_head, numbered
from alqa.tasks.text_classification.settings import HeadTraining, TextExperiment

EXAMPLES_FILE = "model-examples.safetensors"


class Frozen:
    """Logistic regression."""

    def __init__(
        self, experiment: TextExperiment, base: Path, checkpoint: Path | None = None, seed: int = 0
    ) -> None:
        self.experiment = experiment
        self.base = base
        self.head = Head.load(base)
        self.targets = np.empty(0, int)

    def embed(self, examples: pa.Table) -> np.ndarray:
        column = examples["embedding"]
        return pc.list_flatten(column).to_numpy().reshape(len(column), column.type.list_size)

    def fit(self, examples: pa.Table, training: HeadTraining, seed: int) -> None:
        self.strength = training.inverse_regularisation
        self.learn(self.embed(examples), *numbered(examples), seed)

    def learn(
        self, embeddings: np.ndarray, classes: list[str], targets: np.ndarray, seed: int
    ) -> None:
        self.embeddings, self.classes, self.targets, self.seed = embeddings, classes, targets, seed
        self.head = self.new_head()
        self._members: list[Head] = []
        self._rng = np.random.default_rng(seed)

    def new_head(self, weights: np.ndarray | None = None) -> Head:
        """Fitted to the labels, with a weight for each."""
        return fit_head(self.embeddings, self.classes, self.targets, self.strength, weights)

    def predict(self, examples: pa.Table) -> list[str]:
        return self.head.predict(self.embed(examples))

    def member_probs(self, examples: pa.Table, members: int, seed: int) -> np.ndarray:
        """The training's seed draws the committee, so all parts of a pool meet the same one."""
        embeddings = self.embed(examples)
        return np.stack([head.probs(embeddings) for head in self.committee(members)], axis=1)

    def committee(self, size: int) -> list[Head]:
        """Heads fitted under random weights for the examples, when they are first asked for.

        Unlike a resample, weights leave no member without a class.
        """
        if not len(self.targets):
            return [self.head] * size
        while len(self._members) < size:
            self._members.append(self.new_head(self._rng.exponential(size=len(self.targets))))
        return self._members[:size]

    def export(self, folder: Path) -> None:
        copy_model(self.base, folder)
        self.head.save(folder)


@dataclass(frozen=True, eq=False)
class EstimatorHead(Head):
    estimator: Any

    def probs(self, embeddings: np.ndarray) -> np.ndarray:
        return probabilities(self.estimator, embeddings)


class Estimator(Frozen):
    """Any scikit-learn classifier.

    Loading a pickle runs code, so it is saved as its labels' embeddings, and fitted again.
    """

    def __init__(
        self, experiment: TextExperiment, base: Path, checkpoint: Path | None = None, seed: int = 0
    ) -> None:
        super().__init__(experiment, base, checkpoint, seed)
        if (base / EXAMPLES_FILE).is_file():
            saved = load_file(base / EXAMPLES_FILE)
            self.learn(saved["embeddings"], self.head.classes, saved["targets"], int(saved["seed"]))

    def new_head(self, weights: np.ndarray | None = None) -> Head:
        """Not every classifier takes weights, so an example is repeated in their place."""
        assert self.experiment.learner
        repeats = 1 if weights is None else np.ceil(weights).astype(int)
        rows = np.arange(len(self.targets)).repeat(repeats)
        estimator = new_estimator(self.experiment.learner, self.seed)
        estimator = fitted(estimator, self.embeddings[rows], self.targets[rows])
        return EstimatorHead(self.classes, np.empty(0), np.empty(0), estimator)

    def export(self, folder: Path) -> None:
        """With the frozen learner's head too, which names the classes."""
        copy_model(self.base, folder)
        super().new_head().save(folder)
        examples = {"embeddings": self.embeddings.copy(), "targets": self.targets}
        save_file(examples | {"seed": np.array(self.seed)}, folder / EXAMPLES_FILE)
