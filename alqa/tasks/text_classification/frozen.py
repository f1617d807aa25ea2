"""Logistic regression on embeddings that the examples already hold. It needs no torch."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from alqa.tasks.neural.hub import copy_model
from alqa.tasks.text_classification.head import Head
from alqa.tasks.text_classification.regression import fit_head, numbered
from alqa.tasks.text_classification.settings import HeadTraining, TextExperiment


class Frozen:
    def __init__(
        self, experiment: TextExperiment, base: Path, checkpoint: Path | None = None, seed: int = 0
    ) -> None:
        self.experiment = experiment
        self.base = base
        self.head = Head.load(base)
        self.committee = Committee(lambda weights: self.head, examples=0, seed=seed)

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
        self.committee = Committee(self.new_head, len(targets), seed)

    def new_head(self, weights: np.ndarray | None = None) -> Head:
        """Fitted to the labels, with a weight for each."""
        return fit_head(self.embeddings, self.classes, self.targets, self.strength, weights)

    def predict(self, examples: pa.Table) -> list[str]:
        return self.head.predict(self.embed(examples))

    def member_probs(self, examples: pa.Table, members: int, seed: int) -> np.ndarray:
        """The training's seed draws the committee, so all parts of a pool meet the same one."""
        embeddings = self.embed(examples)
        return np.stack([head.probs(embeddings) for head in self.committee.heads(members)], axis=1)

    def export(self, folder: Path) -> None:
        copy_model(self.base, folder)
        self.head.save(folder)


class Committee:
    """Heads fitted under random weights for the examples, when they are first asked for.

    Unlike a resample, weights leave no member without a class.
    """

    def __init__(self, fit_weighted: Callable[[np.ndarray], Head], examples: int, seed: int):
        self._fit_weighted = fit_weighted
        self._examples = examples
        self._rng = np.random.default_rng(seed)
        self._heads: list[Head] = []

    def heads(self, count: int) -> list[Head]:
        while len(self._heads) < count:
            self._heads.append(self._fit_weighted(self._rng.exponential(size=self._examples)))
        return self._heads[:count]
