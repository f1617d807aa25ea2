"""The catalogue's sets of intents and of fields, and how each is made from its authors' files.

In the conversions, `get` returns one of those files by its name.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from alqa.core.items import NO_ANSWER
from alqa.core.task import Task
from alqa.data.formats import READERS
from alqa.data.source import Download, Get, Source

Marked = Iterable[tuple[str, list[tuple[str, str]]]]
"""Texts, each with its fields and their values."""

PHEE_FIELDS = {
    "age": ("Subject", "Age"),
    "sex": ("Subject", "Gender"),
    "dosage": ("Treatment", "Dosage"),
    "route": ("Treatment", "Route"),
}


def clinc_intents(part: str, get: Get) -> list[list[str]]:
    """The imbalanced release, without its out-of-scope texts."""
    splits = json.loads(get("data_imbalanced.json"))
    return [["text", "intent"], *splits["train" if part == "pool" else "test"]]


def field_table(
    marked: Callable[[str, Get], Marked], fields: Sequence[str], part: str, get: Get
) -> list[list[str]]:
    """Repeated texts go, and those with two values for a field. The pool has none of the test's."""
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


GITHUB = "https://raw.githubusercontent.com"
POLYAI = "PolyAI-LDN/task-specific-datasets/57ec275d8078af65b7731c2a98be812d844a6d6b"
CLINC = "clinc/oos-eval/828f8093932c8fe6ca7936c3d2e52903b1c523de"
PHEE = "ZhaoyueSun/PHEE/41489b08675d0b63a1eb7cd4f2d1946952833eb1"
SNIPS_URL = "https://github.com/sonos/nlu-benchmark"
PARTS = ("pool", "test")
CHECKSUMS = {  # of the pool's table, and the test set's
    "banking77": ("cec64185f4197906aabce0781ef9a19b", "8dcd9dc31b686c75ec1f24bf23c140cb"),
    "clinc150": ("28add0519c282918fe82d5881956e7d8", "873587b08da0ef03aee0eb2dcaa6cc1f"),
    "buses": ("90ba627b9d5c07a580532913e678dea0", "0e146401a733bd5aa1fdbc67005a4b21"),
    "events": ("462bf4f9d6f3276bd2067cfb5871e75f", "896814cd2e2308c7d54e1754e05eeec2"),
    "homes": ("afced387f412f4bc1a8d0baa10ebe362", "d58542c353e2fadfc35734c8881cddc6"),
    "restaurants": ("6a7dcf50e06ad362d7d1fb8c9cf8c4b2", "2489afc779ba9bd269a7214d22038b5b"),
    "drug_events": ("bb1f4a1a06206cfcd7c47848e24998e5", "c40d6228dd816d7a92e6335c5756139c"),
}


class FieldSet(NamedTuple):
    folder: str
    fields: tuple[str, ...]
    credit: str = "Schema-Guided Dialogue (Rastogi et al. 2020), as cut by Coope et al. 2020"
    marked: Callable[[str, Get], Marked] = dialogue_turns


SPANS = f"{POLYAI}/span_extraction"
FIELD_SETS = {
    "buses": FieldSet(f"{SPANS}/dstc8/Buses_1", ("from_location", "to_location", "leaving_date")),
    "events": FieldSet(
        f"{SPANS}/dstc8/Events_1", ("city_of_event", "subcategory", "date", "event_name")
    ),
    "homes": FieldSet(f"{SPANS}/dstc8/Homes_1", ("area", "visit_date")),
    "restaurants": FieldSet(
        f"{SPANS}/restaurant8k",
        ("people", "date", "time", "first_name", "last_name"),
        "Restaurants-8k (Coope et al. 2020)",
    ),
    "drug_events": FieldSet(
        f"{PHEE}/data/json",
        tuple(PHEE_FIELDS),
        "PHEE (Sun et al. 2022)",
        case_reports,
    ),
}


def intent_sets(data_dir: Path, task: Task) -> Iterator[Source]:
    for at, part in enumerate(PARTS):
        url = f"{GITHUB}/{POLYAI}/banking_data/{('train', 'test')[at]}.csv"
        download = Download(url, CHECKSUMS["banking77"][at])
        yield table(f"intents/banking77/{part}", "Casanueva et al. 2020", download, data_dir, task)
        rows = partial(clinc_intents, part)
        download = Download(f"{GITHUB}/{CLINC}/data", CHECKSUMS["clinc150"][at], rows)
        yield table(f"intents/clinc150/{part}", "Larson et al. 2019", download, data_dir, task)


def field_sets(data_dir: Path, task: Task) -> Iterator[Source]:
    for at, part in enumerate(PARTS):
        for name, (folder, fields, credit, marked) in FIELD_SETS.items():
            rows = partial(field_table, marked, fields, part)
            download = Download(f"{GITHUB}/{folder}", CHECKSUMS[name][at], rows)
            yield table(f"fields/{name}/{part}", credit, download, data_dir, task)
        yield table(
            f"fields/weather/{part}", "SNIPS (Coucke et al. 2018)", SNIPS_URL, data_dir, task
        )


def table(name: str, credit: str, origin: Download | str, data_dir: Path, task: Task) -> Source:
    """One that is in place is taken as it is, since a user may have made it by hand."""
    path = data_dir / f"{name}.csv"
    source = partial(Source, name, task, f"{READERS}.delimited", (path,), credit=credit)
    if path.is_file():
        return source()
    if isinstance(origin, Download):
        return source(download=origin)
    return source(advice=f"make a table with a column a field from {origin}, and save it as {path}")
