"""Tasks of Label Studio, as it imports them and as its JSON export has them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from pydantic import Field

from alqa.core.errors import InputError
from alqa.core.items import Issues, Item, Label, RawItem, Unlabelled
from alqa.core.labels import AnnotationResult, JsonObject
from alqa.data.readers.records import cells_by_role, id_and_inputs, items_of
from alqa.data.source import Source

LAYOUT = "export from Label Studio as JSON"


class Annotation(JsonObject):
    result: list[AnnotationResult] = Field(default_factory=list)
    was_cancelled: bool = False
    ground_truth: bool = False


class StudioTask(JsonObject):
    id: str | None = None
    data: dict[str, Any]
    annotations: list[Annotation] = Field(default_factory=list)


def task_item(value: Any, place: str, source: Source, issues: Issues) -> Iterator[Item]:
    task = StudioTask.of(value, place, LAYOUT)
    place = f"{source.files[0]}, task {task.id}" if task.id else place
    try:
        cells = cells_by_role(task.data, source, issues)
    except InputError as error:  # All of a project's tasks have the same keys.
        raise InputError(f"{place}: {error}") from None
    own_id, inputs = id_and_inputs(cells, source)
    read_label = partial(label_of, task, inputs, place, source, issues)
    return items_of([RawItem(place, own_id, inputs, read_label)], source, issues)


def label_of(
    task: StudioTask, inputs: dict[str, str], place: str, source: Source, issues: Issues
) -> Label:
    if not task.annotations:
        return Unlabelled.PENDING
    submitted = [each for each in task.annotations if not each.was_cancelled]
    submitted = [each for each in submitted if each.ground_truth] or submitted
    meaning = source.task.labels
    found = [meaning.in_annotation(each.result, inputs, place, issues) for each in submitted]
    labels = [each for each in found if isinstance(each, dict)]
    if not all(meaning.agree(labels[0], other) for other in labels[1:]):
        raise InputError(f"its {len(labels)} annotations conflict: delete or correct one")
    return [*labels, *found, Unlabelled.SKIPPED][0]
