"""A classifier of feature vectors, fitted afresh to every set of labels."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from alqa.core.settings import Experiment, Training
from alqa.tasks.estimators import fitted, new_estimator


class Classifier:
    def __init__(self, experiment: Experiment, *no_model: Any) -> None:
        self.experiment = experiment
        self.model: Any = None

    def fit(self, examples: pa.Table, training: Training, seed: int) -> None:
        if (chosen := self.experiment.learner) and chosen.classifier:
            model = new_estimator(chosen, seed)
        else:
            is_svm = self.experiment.model == "linear_svm"
            model = linear_svm() if is_svm else LogisticRegression(max_iter=1000)
        self.model = fitted(model, features(examples), labels(examples))

    def predict(self, examples: pa.Table) -> list[str]:
        return self.model.predict(features(examples)).tolist()

    @property
    def weights(self) -> np.ndarray:
        """One row a class (one in all for two classes): the weights, then the bias."""
        return np.column_stack([self.model.coef_, self.model.intercept_])


def linear_svm(strength: float = 1.0) -> LinearSVC:
    return LinearSVC(C=strength, dual=False, random_state=0)


def features(examples: pa.Table) -> np.ndarray:
    return pc.list_flatten(examples["features"]).to_numpy().reshape(len(examples), -1).astype(float)


def labels(examples: pa.Table) -> np.ndarray:
    return examples["label"].to_numpy().astype(str)
