"""Tasks whose labels are spans of a text, which may be a document too long to label at once."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

PASSAGE_ID = re.compile(r"(.+)#(x[0-9a-f]{15}):([1-9]\d*)/([1-9]\d*)", re.DOTALL)


class PassageId(NamedTuple):
    """The id of a passage. It is all that leads back from a batch, in any format, to the pool."""

    item: str
    """The id of the pool's item."""
    document: str
    """A hash of the whole text."""
    number: int
    """From 1."""
    total: int

    @classmethod
    def of(cls, own_id: str | None) -> "PassageId | None":
        match = PASSAGE_ID.fullmatch(own_id or "")
        return cls(match[1], match[2], int(match[3]), int(match[4])) if match else None

    @property
    def whole(self) -> tuple[str, str]:
        """What all passages of one item share."""
        return self.item, self.document

    def __str__(self) -> str:
        return f"{self.item}#{self.document}:{self.number}/{self.total}"


class Extraction(ABC):
    """An item seeks V values in its `Task.context`: one answer, or one for each field."""

    def __init__(self, experiment: Any) -> None:
        self.experiment = experiment

    @abstractmethod
    def found(self, label: Mapping[str, Any]) -> list[bool]:
        """(V,): which values the label gives."""

    @abstractmethod
    def joined(self, labels: Mapping[int, Mapping[str, Any]]) -> dict[str, Any]:
        """A document's label, from those of its passages by the character at which each starts."""
