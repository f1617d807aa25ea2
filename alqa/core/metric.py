"""What a report asks of a metric."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from pathlib import Path

import numpy as np
import pyarrow as pa

from alqa.core.errors import InputError, suggest
from alqa.core.plugins import Plugin, load_plugin, names_a_file, parameters_of

OF_ALL_EXAMPLES = ("y_pred", "predictions", "preds", "hypotheses")
"""What other libraries call the second parameter of a metric, which is a list there."""


@dataclass(frozen=True)
class Metric:
    """A score from 0 to 100 that is a function of sums, so that test examples can be resampled.

    Write one for a score that is no mean over examples, such as the F1 of one class, and name it
    in a study as `metric: ./mine.py:refund_f1`.

    Args:
        title: Its name, as a report writes it.
        statistics: From a table of N examples and their N predicted texts to an (N, K) array.
        score: From B sums of those statistics over examples, (B, K), to B scores, (B,).
        signature: Its settings in words, which a report shows.
        on: `"test"`, or `"pool"` where the task predicts the pool too.

    Example:
        ```pycon
        >>> import numpy as np
        >>> from alqa import Metric
        >>> def counts(examples, predictions):
        ...     gold = np.array(examples["label"].to_pylist()) == "refund"
        ...     said = np.array(predictions) == "refund"
        ...     return np.column_stack([gold & said, gold, said])
        >>> refund_f1 = Metric("F1 of refunds", counts, lambda s: 200 * s[:, 0] / s[:, 1:].sum(1))
        >>> refund_f1.score(np.array([[1, 2, 3]]))
        array([40.])

        ```
    """

    title: str
    statistics: Callable[[pa.Table, list[str]], np.ndarray]
    score: Callable[[np.ndarray], np.ndarray]
    signature: str = ""
    on: str = "test"


def percentage(sums: np.ndarray) -> np.ndarray:
    """The score of a metric whose statistics are (value, 1)."""
    return 100 * sums[:, 0] / sums[:, 1]


def with_counts(values: list[float] | np.ndarray) -> np.ndarray:
    return np.column_stack([values, np.ones(len(values))])


def with_main_metric(
    built_in: dict[str, Metric], chosen: str | None, folder: Path
) -> dict[str, Metric]:
    """The task's metrics, after the `chosen` one: a name of theirs, or "file.py:function"."""
    if not chosen:
        return built_in
    if not names_a_file(chosen):
        if chosen not in built_in:
            raise InputError(f"unknown metric '{chosen}': {suggest(chosen, built_in)}")
        return {chosen: built_in[chosen]} | built_in
    plugin = load_plugin(chosen, folder)
    if plugin.name in built_in:
        raise InputError(f"metric '{chosen}' has the name of a built-in one: rename it")
    if isinstance(plugin.value, Metric):
        statistics = replace(plugin, value=plugin.value.statistics)  # Now it finds its modules.
        return {plugin.name: replace(plugin.value, statistics=statistics)} | built_in
    names = [each.name for each in parameters_of(plugin.value)] if callable(plugin.value) else []
    if len(names) < 2 or names[1] in OF_ALL_EXAMPLES:
        raise InputError(
            f"metric '{chosen}' must be a function of one example and its prediction: "
            "for a score of all examples together, write an alqa.Metric"
        )
    signature = f"the mean of {plugin.name} in {plugin.files[0].name}"
    metric = Metric(plugin.name, partial(example_scores, plugin), percentage, signature)
    return {plugin.name: metric} | built_in


def example_scores(function: Plugin, examples: pa.Table, predictions: list[str]) -> np.ndarray:
    rows = examples.to_pylist()
    with function.importable():
        scores = list(map(function.value, rows, predictions))
    for row, score in zip(rows, scores, strict=True):
        if not isinstance(score, Real | np.bool_) or not 0 <= float(score) <= 1:
            raise InputError(
                f"metric '{function.name}' gave {score!r:.40} for example '{row['id']}': "
                "return a number from 0 to 1"
            )
    return with_counts(np.array(scores, float))
