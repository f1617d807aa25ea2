"""The keys that only the classification of feature vectors has."""

from typing import Self

from pydantic import model_validator

from alqa.core.errors import suggest
from alqa.core.settings import Experiment

MODELS = ("logistic_regression", "linear_svm")


class ClassificationExperiment(Experiment):
    label_column: str | None = None
    """By default the column with one of the usual names."""

    @model_validator(mode="after")
    def has_a_linear_model(self) -> Self:
        if self.training.top_layers:
            raise ValueError("classification has no 'top_layers': set it to null")
        if not (self.learner and self.learner.use != "linear") and self.model not in MODELS:
            raise ValueError(f"unknown model '{self.model}': {suggest(self.model, MODELS)}")
        return self
