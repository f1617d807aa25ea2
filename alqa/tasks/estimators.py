"""Any scikit-learn classifier, by the dotted name that a study gives as `classifier`."""

from contextlib import suppress
from pkgutil import resolve_name
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, is_classifier
from sklearn.dummy import DummyClassifier

from alqa.core.errors import InputError, counted
from alqa.core.plugins import checked_options, parameters_of
from alqa.core.settings import LearnerChoice


def new_estimator(chosen: LearnerChoice, seed: int = 0) -> Any:
    name, kind = str(chosen.classifier), None
    with suppress(ImportError, AttributeError, ValueError):
        kind = resolve_name(name)
    unknown = InputError(
        f"classifier '{name}' is not an installed classifier with scikit-learn's interface: "
        "name one such as sklearn.ensemble.RandomForestClassifier"
    )
    # The name may come from a saved model, so nothing else is ever called.
    if not (isinstance(kind, type) and issubclass(kind, BaseEstimator)):
        raise unknown
    options = {key: as_number(value) for key, value in chosen.options.items()}
    estimator = kind(**checked_options(f"classifier '{name}'", parameters_of(kind), options))
    if not is_classifier(estimator):
        raise unknown
    if estimator.get_params().get("random_state", seed) is None:
        estimator.set_params(random_state=seed)
    return estimator


def as_number(value: Any) -> Any:
    """YAML reads 1e-3 as text."""
    with suppress(ValueError):
        return float(value) if isinstance(value, str) else value
    return value


def fitted(estimator: Any, points: np.ndarray, targets: np.ndarray) -> Any:
    """Most classifiers refuse a single class, which is all that the first labels may hold."""
    estimator = estimator if len(set(targets)) > 1 else DummyClassifier()
    try:
        estimator.fit(points, targets).predict(points[:1])
    except ValueError as error:
        raise InputError(
            f"{type(estimator).__name__} cannot learn from {counted(len(points), 'label')} "
            f"({' '.join(str(error).split())}): change its options, or start with more labels"
        ) from None
    return estimator


def probabilities(estimator: Any, points: np.ndarray) -> np.ndarray:
    """(N, classes). Where it has none, the softmax of its decision values, which only rank."""
    if not len(points):
        return np.empty((0, len(estimator.classes_)))
    if hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(points)
    if not hasattr(estimator, "decision_function"):
        return (estimator.predict(points)[:, None] == estimator.classes_).astype(float)
    decisions = estimator.decision_function(points)
    if decisions.ndim == 1:
        decisions = np.column_stack([np.zeros_like(decisions), decisions])
    return softmax(decisions, axis=-1)
