"""What a model's tokenizer and settings cannot do justice to in a table of examples."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pyarrow as pa


class Survey(ABC):
    """In two steps, so that a study need not tokenise again to warn of another way of decoding."""

    def __init__(self, experiment: Any) -> None:
        self.experiment = experiment

    @abstractmethod
    def survey(self, encoded: pa.Table, model: Path) -> dict[str, Any]:
        """Counts, as JSON that no key in `LearnerSpec.decoding` changes."""

    @abstractmethod
    def warnings(self, survey: Mapping[str, Any], where: str, trained: bool) -> list[str]:
        """Of what the model, as it is set, cannot give or, if `trained`, learn."""


def survey_of(task: Any) -> Survey | None:
    code = task.learner.survey
    return resolve_name(code)(task.experiment) if code else None


def share(count: int, total: int, things: str) -> str:
    """As in "3 of 4 answers". A verb in the plural fits after it, also where the count is 1."""
    return f"in 1 case of {total:,}, {things}" if count == 1 else f"{count:,} of {total:,} {things}"
