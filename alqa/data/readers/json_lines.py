"""A .jsonl file: MRQA, or one item or Label Studio task a line."""

from collections.abc import Iterator

from alqa.data.location import Source
from alqa.data.readers import Tally, mrqa
from alqa.data.readers.items import Item, labelled
from alqa.data.readers.json_file import objects
from alqa.data.readers.text import json_lines


def items(source: Source, tally: Tally) -> Iterator[Item]:
    (path,) = source.files
    _, first = next(json_lines(path), ("", None))
    if source.task == "qa" and isinstance(first, dict) and first.keys() & {"header", "qas"}:
        return mrqa.items(source, tally)
    return objects(json_lines(path), source, tally)


read = labelled(items)
