"""What the steps of a round leave on disk. Nothing is pickled."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa

from alqa.core.examples import take
from alqa.core.files import atomic, write_json
from alqa.core.learner import Arrays, Learner
from alqa.loop.round import Given

SKIPPED = (
    "the oracle gave no usable label for some examples. They count against the budget, and are not "
    "trained on: labels.jsonl has null for them"
)


def write_arrays(path: Path, arrays: Arrays) -> None:
    with atomic(path) as scratch:
        np.savez(scratch, allow_pickle=False, **arrays)


def read_arrays(paths: Iterable[Path], names: Iterable[str] | None = None) -> Arrays:
    """The arrays in `names`, or all; the others are not loaded."""
    arrays: Arrays = {}
    for path in paths:
        with np.load(path) as stored:
            arrays |= {name: stored[name] for name in stored if names is None or name in names}
    return arrays


def write_model(folder: Path, learner: Learner) -> None:
    with atomic(folder) as scratch:
        learner.save(scratch)


def write_predictions(folder: Path, learner: Learner, test: pa.Table) -> None:
    """`{id: text}`, as MRQA's evaluator reads it."""
    predictions = dict(zip(test["id"].to_pylist(), learner.predict(test), strict=True))
    write_json(folder / "predictions.json", predictions)


def write_labels(path: Path, pool: pa.Table, labels: Given) -> list[str]:
    """A line an example, with its `id`, `row` and `label`. Returns any warning."""
    ids = take(pool.select(["id"]), list(labels))["id"].to_pylist()
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        for own_id, (row, label) in zip(ids, labels.items(), strict=True):
            line = {"id": own_id, "row": row, "label": label}
            print(json.dumps(line, ensure_ascii=False), file=file)
    return [SKIPPED] if None in labels.values() else []


def read_labels(paths: Iterable[Path]) -> Given:
    lines = (json.loads(line) for path in paths for line in path.read_bytes().splitlines())
    return {line["row"]: line["label"] for line in lines}
