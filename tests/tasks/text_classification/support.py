"""Model-written texts in three classes."""

from itertools import product

import pyarrow as pa

from tests.support import COLUMNS, task

TASK = "text_classification"
OPENINGS = ["hello,", "please help:", "good morning,", "sorry, but", "urgent:", "once again,"]
THINGS = ["lamp", "chair", "phone", "kettle", "jacket", "bicycle"]
REQUESTS = {
    "Refund": "I want my money back for the {}",
    "Delivery": "when will the parcel with my {} arrive?",
    "broken item": "the {} is cracked and does not work",
}
GOLD = {
    f"{opening} {request.format(thing)}": name
    for opening, thing, (name, request) in product(OPENINGS, THINGS, REQUESTS.items())
}


def texts(rows):
    examples = [{"id": f"t{n}", "text": a, "label": b} for n, (a, b) in enumerate(rows)]
    return pa.Table.from_pylist(examples, COLUMNS[TASK].schema)


def text_task(**keys):
    return task(TASK, **keys)
