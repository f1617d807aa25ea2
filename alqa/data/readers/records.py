"""From rows with named cells to items, and from labelled items to tables of examples."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

import pyarrow as pa

from alqa.core.errors import InputError
from alqa.core.items import Issues, Item, Label, RawItem, Unlabelled, check_text, text
from alqa.core.task import Task
from alqa.data.readers.columns import find_columns, flat, missing
from alqa.data.source import Source

BATCH_ROWS = 10_000
FILE_NAME = re.compile(r"[^\n]{1,300}\.(pdf|docx?|odt|rtf|txt|md|html?)", re.IGNORECASE)
FIRST_ITEMS = 20
"""All of them must look like one, as a text may well end in "see report.pdf"."""


def check_header(header: Sequence[str], place: str, source: Source) -> dict[str, str]:
    """The columns by role. A file of labels must have those for the answers."""
    try:
        found = find_columns(tuple(header), source)
        for role in () if source.inputs_only else source.task.answer_columns:
            if role not in found:
                raise missing(role, header, source)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    return found


def record_item(
    record: Mapping[str, Any], place: str, source: Source, issues: Issues
) -> Iterator[Item]:
    cells = {}
    with issues.collecting(place):
        cells = cells_by_role(record, source, issues)
    if any(text(cell).strip() for cell in cells.values()):
        read_label = partial(source.task.labels.in_cells, cells, place, issues)
        yield from items_of(
            [RawItem(place, *id_and_inputs(cells, source), read_label)], source, issues
        )


def cells_by_role(record: Mapping[str, Any], source: Source, issues: Issues) -> dict[str, Any]:
    names, values = flat(record)
    issues.columns.update(names)
    cells = {role: values[names.index(name)] for role, name in find_columns(names, source).items()}
    for name in source.inputs:
        if isinstance(cells[name], dict | list):
            raise InputError(f"the {name} is not one text: give each its own item")
    return cells


def id_and_inputs(cells: Mapping[str, Any], source: Source) -> tuple[str, dict[str, str]]:
    return text(cells.get("id")), {name: text(cells[name]) for name in source.inputs}


def items_of(entries: Iterable[RawItem], source: Source, issues: Issues) -> Iterator[Item]:
    """An entry whose inputs are at fault gives none."""
    for place, own_id, inputs, read_label in entries:
        label: Label | None = None
        with issues.collecting(place):
            for name, value in inputs.items():
                check_text(name, value)
            label = Unlabelled.UNUSABLE
            label = Unlabelled.PENDING if source.inputs_only else read_label()
        if label is not None:
            inputs = {
                name: value if source.roles[name].verbatim else value.strip()
                for name, value in inputs.items()
            }
            yield Item(place, (own_id or "").strip() or None, inputs, label)


def labelled(
    items: Callable[[Source, Issues], Iterator[Item]],
) -> Callable[[Source, Issues], Iterator[pa.Table]]:
    """A format's `read`, from its `items`."""

    def rows(source: Source, issues: Issues) -> Iterator[dict[str, Any]]:
        for each in items(source, issues):
            if each.is_labelled:
                yield each.row()
            elif each.label is not Unlabelled.UNUSABLE:
                issues.dropped["items that are skipped or not labelled yet"] += 1

    return lambda source, issues: in_batches(rows(source, issues), source.schema)


def in_batches(
    rows: Iterable[dict[str, Any]], schema: pa.Schema, size: int | None = None
) -> Iterator[pa.Table]:
    rows = iter(rows)
    while batch := list(islice(rows, size or BATCH_ROWS)):
        yield pa.Table.from_pylist(batch, schema)


def refuse_file_names(items: Iterable[Item], name: str, task: Task) -> None:
    if not (task.extracts_spans and task.context):
        return
    texts = [item.inputs[task.context].strip() for item in islice(items, FIRST_ITEMS)]
    if texts and all(map(FILE_NAME.fullmatch, texts)):
        questions = ", or with --documents for a table of questions alone"
        raise InputError(
            f"{name}: the {task.context} holds names of files, such as {texts[0]!r:.80}, and "
            "not their text: fill in the text or, for labelling, give their folder as the pool"
            f"{questions if len(task.columns.inputs) > 1 else ''}"
        )
