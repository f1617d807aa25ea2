"""A classifier of feature vectors, fitted afresh to every set of labels, and its passes."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from alqa.core.learner import Arrays, Request
from alqa.core.settings import Experiment, Training
from alqa.tasks.estimators import fitted, new_estimator, probabilities

WEAKEST_FIT, STRONGEST_FIT = 1e-3, 10.0
"""The range of C among the members of a committee."""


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


def plain(classifier: Classifier, request: Request) -> Arrays:
    points = features(request.unlabelled)
    probs = probabilities(classifier.model, points)
    return {
        "probs": probs,
        "nll": -np.log(probs.max(axis=-1)),
        "embeddings": points,
        "labelled_embeddings": features(request.labelled),
    }


def gradients(classifier: Classifier, request: Request) -> Arrays:
    """The log loss's gradient for label y is the outer product (p − onehot(y)) × (x, 1)."""
    probs = request.earlier["probs"]
    points = np.column_stack([request.earlier["embeddings"], np.ones(len(probs))])
    errors_by_label = probs[:, None, :] - np.eye(probs.shape[1])
    errors = errors_by_label[np.arange(len(probs)), probs.argmax(axis=-1)]
    return {
        "gradients": (errors[:, :, None] * points[:, None, :]).reshape(len(probs), -1),
        "gradient_lengths": np.linalg.norm(errors_by_label, axis=-1)
        * np.linalg.norm(points, axis=-1, keepdims=True),
    }


def committee(classifier: Classifier, request: Request) -> Arrays:
    """SVMs that differ in how strongly they are regularised."""
    labelled = features(request.labelled), labels(request.labelled)
    points = features(request.unlabelled)
    strengths = np.geomspace(WEAKEST_FIT, STRONGEST_FIT, classifier.experiment.scoring.members)
    members = [probabilities(fitted(linear_svm(each), *labelled), points) for each in strengths]
    return {"member_probs": np.stack(members, axis=1)}


def labelled(classifier: Classifier, request: Request) -> Arrays:
    return {"labelled_probs": probabilities(classifier.model, features(request.labelled))}
