"""How the catalogue's tables of intents and of fields are made from their authors' files.

`get` returns one of those files by its name.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from alqa.core.items import NO_ANSWER
from alqa.data.source import Get

Marked = Iterable[tuple[str, list[tuple[str, str]]]]
"""Texts, each with its fields and their values."""

PHEE_FIELDS = {
    "age": ("Subject", "Age"),
    "sex": ("Subject", "Gender"),
    "dosage": ("Treatment", "Dosage"),
    "route": ("Treatment", "Route"),
}


def converted(conversion: str, fields: Sequence[str], part: str, get: Get) -> list[list[str]]:
    """The header and the rows of a `part`, which is "pool" or "test".

    From a table of fields, repeated texts go, and those with two values for a field. Its pool has
    none of the test's.
    """
    if conversion == "clinc_intents":
        return clinc_intents(part, get)
    marked = {"dialogue_turns": dialogue_turns, "case_reports": case_reports}[conversion]
    rows = rows_by_text(marked(part, get), fields)
    held_out = rows_by_text(marked("test", get), fields) if part == "pool" else {}
    return [
        ["text", *fields],
        *([text, *row] for text, row in rows.items() if text not in held_out),
    ]


def rows_by_text(texts: Marked, fields: Sequence[str]) -> dict[str, list[str]]:
    rows: dict[str, list[str]] = {}
    for text, marks in texts:
        values = defaultdict(set)
        for field, value in marks:
            values[field].add(" ".join(value.split()))
        if text.strip() and all(len(values[field]) <= 1 for field in fields):
            row = [min(values[field], default=NO_ANSWER) for field in fields]
            rows.setdefault(" ".join(text.split()), row)
    return rows


def clinc_intents(part: str, get: Get) -> list[list[str]]:
    """The imbalanced release, without its out-of-scope texts."""
    splits = json.loads(get("data_imbalanced.json"))
    return [["text", "intent"], *splits["train" if part == "pool" else "test"]]


def dialogue_turns(part: str, get: Get) -> Marked:
    for turn in json.loads(get("train_0.json" if part == "pool" else "test.json")):
        text = turn["userInput"].get("text", "")
        spans = [(label["slot"], label["valueSpan"]) for label in turn.get("labels", [])]
        yield text, [(slot, text[at.get("startIndex", 0) : at["endIndex"]]) for slot, at in spans]


def case_reports(part: str, get: Get) -> Marked:
    for split in ("train",) if part == "pool" else ("dev", "test"):
        for sentence in map(json.loads, get(f"{split}.json").splitlines()):
            yield sentence["context"], list(arguments(sentence["annotations"][0]["events"]))


def arguments(events: list[dict]) -> Iterator[tuple[str, str]]:
    for event in events:
        for field, (role, detail) in PHEE_FIELDS.items():
            for pieces in event.get(role, {}).get(detail, {}).get("text", []):
                yield from ((field, piece) for piece in pieces)
