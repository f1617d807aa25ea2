"""A text's values in a long document: each field is found as a question's answer is."""

from collections.abc import Mapping
from typing import Any

from alqa.tasks.fields.values import by_field
from alqa.tasks.qa.extraction import OneAnswer


class EachField(OneAnswer):
    def found(self, label: Mapping[str, Any]) -> list[bool]:
        held = by_field(label["values"])
        return [field in held for field in self.experiment.questions]

    def joined(self, labels: Mapping[int, Mapping[str, Any]]) -> dict[str, Any]:
        held = {at: by_field(label["values"]) for at, label in labels.items()}
        values = []
        for field in self.experiment.questions:
            if own := {at: each[field] for at, each in held.items() if field in each}:
                values.append({"field": field} | super().joined(own))
        return {"values": values}
