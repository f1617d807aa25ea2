"""The passes over a pool of feature vectors."""

import numpy as np

from alqa.core.learner import Arrays, Request
from alqa.tasks.classification.learner import (
    Classifier,
    features,
    labels,
    linear_svm,
)
from alqa.tasks.estimators import fitted, probabilities

WEAKEST_FIT, STRONGEST_FIT = 1e-3, 10.0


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
