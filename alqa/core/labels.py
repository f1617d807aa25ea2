"""What the readers of files ask a task: how a cell becomes a label, and what that means."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from alqa.core.errors import InputError
from alqa.core.items import Entry, Item, Label
from alqa.core.records import Result
from alqa.core.tally import Tally

Corrupter = Callable[[Mapping[str, Any], np.random.Generator], dict[str, Any]]
"""From a labelled example to a wrong label for it."""
DRAWS = 100
"""Of labels, among which to find a wrong one."""


class Labels(ABC):
    """A label is a value for each of the task's label columns. Errors lack their place."""

    def __init__(self, experiment: Any) -> None:
        self.experiment = experiment

    def in_cells(self, cells: Mapping[str, Any], place: str, tally: Tally) -> Label:
        """From a row's cells, by role. A task whose formats are not "items" needs none."""
        raise NotImplementedError

    def in_annotation(
        self, results: list[Result], inputs: dict[str, str], place: str, tally: Tally
    ) -> Label:
        """From what one person submitted in Label Studio."""
        raise NotImplementedError

    def in_document(self, content: Any, path: Path, tally: Tally) -> Iterator[Entry]:
        """From a JSON file in a layout of the task's own."""
        raise InputError(f"{path}: not a list of objects: save one for each item")

    def in_lines(
        self, first: Any, lines: Iterable[tuple[str, Any]], tally: Tally
    ) -> Iterator[Entry] | None:
        """The same for JSON Lines; None unless their `first` shows such a layout."""
        return None

    @abstractmethod
    def text(self, label: Mapping[str, Any]) -> str:
        """The label as a strategy sees it; empty where it says that there is no answer."""

    def agree(self, one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
        return self.text(one) == self.text(other)

    def accepting_both(
        self, one: Mapping[str, Any], other: Mapping[str, Any]
    ) -> dict[str, Any] | None:
        """A test label by which either is right. None if there can be no such label."""
        return dict(one) if self.agree(one, other) else None

    def corrupter(self, pool: pa.Table, column: str) -> Corrupter:
        """By default a wrong label is any other value of `column`, all equally likely."""
        known = pool[column].unique()

        def corrupted(example: Mapping[str, Any], rng: np.random.Generator) -> dict[str, Any]:
            drawn = ({column: known[at].as_py()} for at in rng.integers(len(known), size=DRAWS))
            return self.first_other(drawn, {column: example[column]})

        return corrupted

    def first_other(self, drawn: Iterable[dict[str, Any]], gold: dict[str, Any]) -> dict[str, Any]:
        """Where no label can be wrong, it is the gold one."""
        return next((label for label in drawn if not self.agree(label, gold)), gold)

    def variant(self, item: Item) -> str:
        """Items with the same inputs are one item, unless this differs."""
        return ""

    def usable(self, examples: pa.Table, tally: Tally) -> pa.Table:
        """Those of a source's examples that a study keeps."""
        return examples

    def check(self, examples: pa.Table) -> None:  # noqa: B027
        """Refuse examples that the experiment, as it is set, cannot use."""

    def doubts(self, pool: pa.Table, test: pa.Table) -> dict[str, int]:
        """How many test examples have each flaw."""
        return {}

    def implied_settings(self, examples: pa.Table) -> dict[str, Any]:
        """What a labelling project that trains on these labels switches on."""
        return {}
