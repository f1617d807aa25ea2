import numpy as np
import pyarrow as pa
import pytest
import torch
from sklearn.datasets import make_blobs

from alqa.core.learner import Request
from alqa.core.settings import Training
from alqa.tasks.classification import learner
from alqa.tasks.classification.learner import Classifier, features
from tests.support import COLUMNS, experiment


def fitted(classes, model="logistic_regression"):
    points, labels = make_blobs(30, centers=classes, cluster_std=3, random_state=0)
    columns = {"id": map(str, range(30)), "features": points.tolist(), "label": map(str, labels)}
    table = pa.table(
        {name: list(each) for name, each in columns.items()}, COLUMNS["classification"].schema
    )
    classifier = Classifier(experiment("classification", model=model))
    classifier.fit(table, Training(), seed=0)
    return classifier, table, learner.plain(classifier, Request(table, table, {}, 0))


@pytest.mark.parametrize("classes", [2, 3])
def test_probabilities_are_scikit_learns(classes):
    classifier, table, found = fitted(classes)
    np.testing.assert_allclose(found["probs"], classifier.model.predict_proba(features(table)))


def test_an_svm_is_least_confident_nearest_its_boundary():
    classifier, table, found = fitted(2, "linear_svm")
    distances = abs(np.c_[features(table), np.ones(30)] @ classifier.weights[0])
    assert (
        np.argsort(found["probs"].max(axis=1))[:10].tolist() == np.argsort(distances)[:10].tolist()
    )


def test_gradients_are_autograds():
    classifier, table, plain = fitted(3)
    found = learner.gradients(classifier, Request(table, table, plain, 0))
    weights = torch.tensor(classifier.weights, requires_grad=True)
    for row, point in enumerate(torch.tensor(np.c_[features(table), np.ones(30)])):
        logits = weights @ point
        by_label = [
            torch.autograd.grad(-each, weights, retain_graph=True)[0]
            for each in logits.log_softmax(0)
        ]
        np.testing.assert_allclose(
            found["gradient_lengths"][row], [each.norm() for each in by_label], atol=1e-9
        )
        np.testing.assert_allclose(
            found["gradients"][row], by_label[logits.argmax()].flatten(), atol=1e-9
        )


def test_the_committee_has_ten_members_that_disagree_somewhere():
    classifier, table, _ = fitted(2)
    members = learner.committee(classifier, Request(table, table.slice(0, 8), {}, 0))[
        "member_probs"
    ]
    assert members.shape == (30, 10, 2)
    assert np.ptp(members.argmax(axis=-1), axis=1).any()
