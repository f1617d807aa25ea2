"""Writing a batch for its labellers, in the format that the file's extension names."""

import csv
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from alqa.core.cells import MODEL, guard
from alqa.core.errors import InputError
from alqa.core.files import atomic, write_json
from alqa.core.task import Task
from alqa.data.bilingual.formats import WRITTEN
from alqa.labelling.io.bilingual import batch_file, is_bilingual
from alqa.labelling.io.excel import write_excel
from alqa.tasks.catalogue import labelling_tasks


def write_batch(
    batch: pd.DataFrame, path: str | Path, *, force: bool = False, pre_annotate: bool = False
) -> None:
    """For Label Studio (.json), the labelling configuration goes beside it, as .xml."""
    path = Path(path).expanduser()
    check_output(path, force, pre_annotate)
    if path.suffix.lower() == ".json":
        task = task_of_batch(batch, path)
        choices = batch.attrs.get("choices", {}).get(task.label_role(), [])
        view = task.form().asking(batch.attrs.get("questions", {})).view(choices)
        write_json(path, label_studio_tasks(batch, task, choices, pre_annotate))
        with atomic(path.with_suffix(".xml")) as scratch:
            scratch.write_text(view, "utf-8")
    elif is_bilingual(path):
        with atomic(path) as scratch:
            batch_file(batch, path, pre_annotate).save(scratch)
    else:
        with atomic(path) as scratch:
            WRITERS[path.suffix.lower()](batch, scratch)


def task_of_batch(batch: pd.DataFrame, path: Path) -> type[Task]:
    """A project's batch says it in `attrs`. One that was made elsewhere shows it by its columns."""
    for name, task in labelling_tasks().items():
        fits = set(task.columns.inputs) <= set(batch.columns)
        if fits and batch.attrs.get("task", name) == name:
            return task
    raise InputError(f"{path}: the batch lacks its task's columns: keep those that it came with")


def outputs_of(path: Path) -> list[Path]:
    return [path, path.with_suffix(".xml")] if path.suffix.lower() == ".json" else [path]


def check_output(path: Path, force: bool, pre_annotate: bool = False) -> None:
    if path.suffix.lower() not in (*WRITERS, *WRITTEN, ".json"):
        raise InputError(
            f"{path}: no format for a batch: use {', '.join(WRITERS)}, .json for Label Studio, "
            f"or for translators {', '.join(WRITTEN)}"
        )
    if pre_annotate and path.suffix.lower() in WRITERS:
        raise InputError(
            f"{path}: only Label Studio and translators' tools take pre-annotations: "
            "name a .json file, or one of theirs"
        )
    for each in outputs_of(path):
        check_free(each, force)


def check_free(path: Path, force: bool) -> None:
    if path.is_dir():
        raise InputError(f"{path}: is a folder: name a file")
    if path.exists() and not force:
        raise InputError(f"{path}: exists: name another, or add --force to replace it")


def write_delimited(batch: pd.DataFrame, path: Path, separator: str) -> None:
    # Without the byte-order mark, Excel does not read UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        rows = [batch.columns, *batch.itertuples(index=False)]
        csv.writer(file, delimiter=separator).writerows(map(guard, row) for row in rows)


def write_json_lines(batch: pd.DataFrame, path: Path) -> None:
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in batch.to_dict("records"))
    path.write_text("".join(lines), "utf-8")


WRITERS: dict[str, Callable[[pd.DataFrame, Path], None]] = {
    ".csv": partial(write_delimited, separator=","),
    ".tsv": partial(write_delimited, separator="\t"),
    ".xlsx": write_excel,
    ".jsonl": write_json_lines,
}


def label_studio_tasks(
    batch: pd.DataFrame, task: type[Task], choices: list[str], pre_annotate: bool
) -> list[dict[str, Any]]:
    questions = batch.attrs.get("questions", {})
    form = task.form().asking(questions)
    rows = batch.drop(columns=[task.label_role(), *questions], errors="ignore")
    # A key called `id` would clash with Label Studio's own.
    rows = rows.rename(columns={"id": "alqa_id"})
    hidden = [name for name in rows if name == "score" or str(name).startswith(MODEL)]
    found = []
    for row in rows.to_dict("records"):
        # Labellers see `data`, and not `meta`.
        meta = {name: row.pop(name) for name in hidden}
        found.append({"data": row, "meta": meta})
        if pre_annotate:
            results = form.suggestions(row, meta, choices)
            found[-1]["predictions"] = [{"model_version": "alqa", "result": results}]
    return found
