"""An oracle that takes the labels from another column of the pool's file, such as a crowd's."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from alqa.core import examples
from alqa.core.errors import InputError
from alqa.core.task import Task
from alqa.loop.round import Given, Round


class Column:
    def __init__(self, task: Task, source: Path | None) -> None:
        if sorted(task.oracle_columns) != sorted(task.answer_columns):
            pairs = ", ".join(f"{role}: …" for role in task.answer_columns)
            raise InputError(f"oracle.column: name a column for each answer, as in {{{pairs}}}")
        self.columns, self.source = task.columns, source

    @cached_property
    def known(self) -> dict[str, dict[str, Any]]:
        """The labels, by an example's inputs and then by its id."""
        assert self.source
        known: dict[str, dict[str, Any]] = {}
        for example in examples.read(self.source).to_pylist():
            label = {name: example[name] for name in self.columns.labels}
            known.setdefault(self.inputs(example), {})[example["id"]] = label
        return known

    def __call__(self, this: Round, rows: np.ndarray) -> Given:
        """An example whose cell is blank is skipped."""

        def label_of(example: dict[str, Any]) -> dict[str, Any] | None:
            # Without an id of its own, an example is numbered among those that have a label.
            twins = self.known.get(self.inputs(example), {})
            return twins.get(example["id"]) or next(iter(twins.values()), None)

        picked = examples.take(this.pool, rows).to_pylist()
        return dict(zip(rows.tolist(), map(label_of, picked), strict=True))

    def inputs(self, example: dict[str, Any]) -> str:
        return repr([example[name] for name in self.columns.inputs])
