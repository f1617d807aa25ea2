"""An answer in a long document."""

from collections.abc import Mapping
from typing import Any

from alqa.core.extraction import Extraction


class OneAnswer(Extraction):
    def found(self, label: Mapping[str, Any]) -> list[bool]:
        return [bool(label["answers"])]

    def joined(self, labels: Mapping[int, Mapping[str, Any]]) -> dict[str, Any]:
        answers = (answer for each in labels.values() for answer in each["answers"])
        spans = [
            (at + start, at + end) for at, each in labels.items() for start, end in each["spans"]
        ]
        return {"answers": list(dict.fromkeys(answers)), "spans": spans}
