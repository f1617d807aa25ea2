"""A .json file: a list of items or of Label Studio tasks, or a layout of the task's own."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from operator import itemgetter
from typing import Any

from alqa.core.errors import InputError
from alqa.core.items import Issues, Item
from alqa.data.readers import label_studio
from alqa.data.readers.columns import flat, with_numbering_checked
from alqa.data.readers.records import check_header, items_of, labelled, record_item
from alqa.data.readers.text import json_file
from alqa.data.source import Source


def items(source: Source, issues: Issues) -> Iterator[Item]:
    (path,) = source.files
    content = json_file(path)
    if isinstance(content, list):
        numbered = ((f"{path}, item {number}", each) for number, each in enumerate(content, 1))
        return objects(numbered, source, issues)
    return items_of(source.task.labels.in_document(content, path, issues), source, issues)


read = labelled(items)


def objects(values: Iterable[tuple[str, Any]], source: Source, issues: Issues) -> Iterator[Item]:
    """Objects may leave out a label that they lack, but some must have one."""
    keys: dict[str, None] = {}
    for place, value in with_numbering_checked(values, itemgetter(1), str(source.files[0]), source):
        if not isinstance(value, dict):
            raise InputError(f"{place}: {value!r:.40} is not an object: name its parts, in {{…}}")
        if isinstance(value.get("data"), dict):
            yield from label_studio.task_item(value, place, source, issues)
        else:
            if not keys:
                check_header(flat(value)[0], place, replace(source, inputs_only=True))
            keys |= dict.fromkeys(flat(value)[0])
            yield from record_item(value, place, source, issues)
    if keys:
        check_header(list(keys), str(source.files[0]), source)
