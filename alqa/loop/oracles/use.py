"""An oracle that is a user's function. Its answers are kept, so nothing is asked twice."""

import asyncio
import hashlib
import inspect
import json
import re
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from pydantic_core import to_jsonable_python

from alqa.core.errors import InputError
from alqa.core.examples import take
from alqa.core.files import read_json, write_json
from alqa.core.items import Issues
from alqa.core.plugins import checked_options, load_plugin, parameters_of
from alqa.core.task import Task
from alqa.loop.round import Given, Round

GENERATED_ID = re.compile(r"^[0-9a-f]{8}-\d+$")


class Asking:
    def __init__(self, task: Task, answers: Path) -> None:
        chosen = task.experiment.oracle
        assert chosen and chosen.use
        self.task, self.answers = task, answers
        self.function = load_plugin(chosen.use, task.experiment.folder)
        owner = f"oracle '{chosen.use}'"
        if not callable(self.function.value) or not (taken := parameters_of(self.function.value)):
            raise InputError(f"{owner} must be a function whose first parameter is the example")
        self.options = checked_options(owner, taken[1:], chosen.options)

    def __call__(self, this: Round, rows: np.ndarray) -> Given:
        shown = take(this.pool.select(["id", *self.task.columns.inputs]), rows).to_pylist()
        labels = (self.label(example, self.answer(example)) for example in shown)
        return dict(zip(rows.tolist(), labels, strict=True))

    def answer(self, example: dict[str, Any]) -> Any:
        # An id that alqa made up changes when the file gains a row.
        known_by = example | {"id": GENERATED_ID.sub("", example["id"])}
        key = hashlib.sha256(json.dumps(known_by).encode()).hexdigest()[:32]
        path = self.answers / f"{key}.json"
        # Arms that run side by side often pick the same example.
        with FileLock(self.answers / f".{key[0]}.lock"):
            if not path.exists():
                write_json(path, {"id": example["id"], "answer": self.ask(example)})
        return read_json(path)["answer"]

    def ask(self, example: dict[str, Any]) -> Any:
        with self.function.importable():
            answer = self.function.value(dict(example), **self.options)
            answer = asyncio.run(answer) if inspect.iscoroutine(answer) else answer
        try:
            return to_jsonable_python(answer, fallback=lambda array: array.tolist())
        except AttributeError:
            what = f"oracle '{self.function.name}' returned a {type(answer).__name__}"
            raise InputError(f"{what}: return the label as text") from None

    def label(self, example: dict[str, Any], answer: Any) -> dict[str, Any] | None:
        """The answer is read as a labeller's cells are. One that cannot be used is skipped."""
        task = self.task
        cells = answer if isinstance(answer, dict) else {task.answer_columns[0]: answer}
        if task.questions and isinstance(answer, dict) and not any(answer.values()):
            cells = {task.label_role(): "x"}  # The text holds no value.
        try:
            label = task.labels.in_cells(cells | example, example["id"], Issues())
        except InputError as error:
            print(f"example '{example['id']}' is skipped: {error}")
            return None
        return label if isinstance(label, dict) else None
