"""One module a format, each with `read(source, tally)`.

It yields tables in the task's schema. Where an example has no id of its own, the id is null.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import pyarrow as pa

from alqa.examples import COLUMNS

BATCH_ROWS = 10_000


@dataclass
class Tally:
    """What a reader has to report, counted by the reason in plain words."""

    dropped: Counter[str] = field(default_factory=Counter)
    repaired: Counter[str] = field(default_factory=Counter)
    doubted: Counter[str] = field(default_factory=Counter)
    """Kept as they stand, though they may be mistakes."""


def in_batches(rows: Iterable[dict[str, Any]], task: str) -> Iterator[pa.Table]:
    rows = iter(rows)
    while batch := list(islice(rows, BATCH_ROWS)):
        yield pa.Table.from_pylist(batch, COLUMNS[task].schema)
