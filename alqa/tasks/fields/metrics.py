"""Precision and recall over the values that are present. An empty field earns nothing."""

from collections.abc import Collection
from functools import partial

import numpy as np
import pyarrow as pa

from alqa.core.metric import Metric, percentage, with_counts
from alqa.core.words import canonical_form
from alqa.tasks.fields.settings import FieldsExperiment
from alqa.tasks.fields.values import from_text

SIGNATURE = "whole values, without case, articles, spaces and punctuation"


def is_right(value: str, accepted: list[str]) -> bool:
    return canonical_form(value) in map(canonical_form, accepted)


def counts(fields: Collection[str], examples: pa.Table, predictions: list[str]) -> np.ndarray:
    """(N, 3): how many of a text's values in `fields` are right, predicted, and there to find."""
    rows = []
    for values, prediction in zip(examples["values"].to_pylist(), predictions, strict=True):
        gold = {each["field"]: each["answers"] for each in values if each["field"] in fields}
        said = {field: value for field, value in from_text(prediction).items() if field in fields}
        right = sum(is_right(value, gold.get(field, [])) for field, value in said.items())
        rows.append((right, len(said), len(gold)))
    return np.array(rows).reshape(-1, 3)


def f1(sums: np.ndarray) -> np.ndarray:
    right, predicted, gold = sums.T
    return 200 * right / np.maximum(predicted + gold, 1)


def whole_rows(fields: Collection[str], examples: pa.Table, predictions: list[str]) -> np.ndarray:
    right, predicted, gold = counts(fields, examples, predictions).T
    return with_counts((right == predicted) & (right == gold))


def metrics_for(experiment: FieldsExperiment) -> dict[str, Metric]:
    fields = experiment.questions
    return {
        "field_f1": Metric("Field F1", partial(counts, fields), f1, SIGNATURE),
        "exact_match": Metric("Rows right", partial(whole_rows, fields), percentage, SIGNATURE),
        **{
            f"f1_{field}": Metric(f"F1 of {field}", partial(counts, [field]), f1, SIGNATURE)
            for field in fields
        },
    }
