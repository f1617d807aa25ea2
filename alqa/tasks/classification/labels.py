"""A label is a class, as its file spells it."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from alqa.core.items import SKIP, Label, Unlabelled, typed_label
from alqa.core.labels import Labels
from alqa.core.tally import Tally


class Classes(Labels):
    def in_cells(self, cells: Mapping[str, Any], place: str, tally: Tally) -> Label:
        name = typed_label(cells.get("label")).strip()
        return Unlabelled.SKIPPED if name in ("", SKIP) else {"label": name}

    def text(self, label: Mapping[str, Any]) -> str:
        return label["label"]

    def doubts(self, pool: pa.Table, test: pa.Table) -> dict[str, int]:
        known = pc.is_in(test["label"], pc.unique(pool["label"])).to_numpy()
        return {"a label that the pool lacks": int((~known).sum())}
