"""How the catalogue's tables of classes and of fields are made from their authors' files.

`get` returns one of those files by its name.
"""

import csv
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import StringIO
from random import Random
from typing import Any

from alqa.core.items import NO_ANSWER
from alqa.data.source import Get

Rows = list[list[str]]
Marked = Iterable[tuple[str, list[tuple[str, str]]]]
"""Texts, each with its fields and their values."""

PHEE_FIELDS = {
    "age": ("Subject", "Age"),
    "sex": ("Subject", "Gender"),
    "dosage": ("Treatment", "Dosage"),
    "route": ("Treatment", "Route"),
}
NLUPP_FOLDS = {"pool": range(14), "test": range(14, 20)}
FEW_SHOT_FOLDERS = {"pool": "train", "test": "test", "5-shot": "train_5", "10-shot": "train_10"}
REVIEW_FILES = {"kitchenham": "Kitchenham_2010.csv", "nagtegaal": "Nagtegaal_2019.csv"}
WEATHER_TESTS = 600


def converted(conversion: str, fields: Sequence[str], part: str, get: Get) -> str:
    """The file of a `part`, which is the last of its name, such as "pool" or "test"."""
    if conversion == "nlupp_intents":
        return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in nlupp(part, get))
    if conversion in MARKED:
        rows = fields_table(MARKED[conversion], fields, part, get)
    else:
        rows = TABLES[conversion](part, get)
    csv.writer(text := StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue()


def fields_table(
    marked: Callable[[str, Get], Marked], fields: Sequence[str], part: str, get: Get
) -> Rows:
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


def clinc_intents(part: str, get: Get) -> Rows:
    """The imbalanced release, without its out-of-scope texts."""
    splits = json.loads(get("data_imbalanced.json"))
    return [["text", "intent"], *splits["train" if part == "pool" else "test"]]


def few_shot_intents(part: str, get: Get) -> Rows:
    """The texts and the labels are in two files, line by line."""
    files = (get(f"{FEW_SHOT_FOLDERS[part]}/{name}") for name in ("seq.in", "label"))
    columns = (file.decode().splitlines() for file in files)
    return [["text", "label"], *map(list, zip(*columns, strict=True))]


def screened_abstracts(part: str, get: Get) -> Rows:
    """A text is the title and, on a new line, the abstract. One that is repeated counts once."""
    labels: dict[str, str] = {}
    for row in csv.DictReader(StringIO(get(REVIEW_FILES[part]).decode(), newline="")):
        label = "include" if row["label_included"] == "1" else "exclude"
        labels.setdefault(f"{row['title'].strip()}\n{row['abstract']}".strip(), label)
    return [["text", "label"], *map(list, labels.items())]


def nlupp(part: str, get: Get) -> Iterator[dict[str, Any]]:
    for fold in NLUPP_FOLDS[part]:
        for request in json.loads(get(f"fold{fold}.json")):
            yield {"text": request["text"], "labels": request.get("intents", [])}


def weather_requests(part: str, get: Get) -> Marked:
    """The authors' test set has only 100, so both of their files are divided anew."""
    files = map(get, ("train_GetWeather_full.json", "validate_GetWeather.json"))
    requests = [each["data"] for file in files for each in json.loads(file)["GetWeather"]]
    Random(0).shuffle(requests)
    for pieces in requests[:WEATHER_TESTS] if part == "test" else requests[WEATHER_TESTS:]:
        marks = [(each["entity"], each["text"]) for each in pieces if "entity" in each]
        yield "".join(each["text"] for each in pieces), marks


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


MARKED = {each.__name__: each for each in (dialogue_turns, case_reports, weather_requests)}
TABLES = {each.__name__: each for each in (clinc_intents, few_shot_intents, screened_abstracts)}
