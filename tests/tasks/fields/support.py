"""Texts about buses, with a value or none for each of two fields."""

import pyarrow as pa

from tests.support import COLUMNS, task

QUESTIONS = {"city": "To which city?", "day": "On which day?"}


def fields(**keys):
    return task("fields", **{"questions": QUESTIONS} | keys)


def texts(*rows):
    """From (text, {field: value})."""
    examples = [
        {"id": f"t{number}", "text": text, "values": [held(text, *each) for each in own.items()]}
        for number, (text, own) in enumerate(rows)
    ]
    return pa.Table.from_pylist(examples, COLUMNS["fields"].schema)


def held(text, field, value):
    start = text.index(value)
    return {"field": field, "answers": [value], "spans": [[start, start + len(value)]]}


BUSES = texts(
    ("A bus to Fresno on Monday.", {"city": "Fresno", "day": "Monday"}),
    ("Thanks, that is all.", {}),
    ("I want to see New York.", {"city": "New York"}),
    ("How much is it?", {}),
    ("Make it Friday, please.", {"day": "Friday"}),
)
