"""Accuracy on held-out examples, and on the pool itself, labelled examples included."""

import numpy as np
import pyarrow as pa

from alqa.core.metric import Metric, percentage, with_counts


def correct(examples: pa.Table, predictions: list[str]) -> np.ndarray:
    return with_counts(examples["label"].to_numpy() == np.array(predictions, dtype=object))


METRICS = {
    "accuracy": Metric("Held-out accuracy", correct, percentage, "on the test set"),
    "pool_accuracy": Metric(
        "Pool accuracy", correct, percentage, "on the whole pool, labelled or not", on="pool"
    ),
}
