"""A label is a class, as its file spells it."""

import pyarrow as pa
import pyarrow.compute as pc

from alqa.core.items import SKIP, Issues, Label, Row, Unlabelled, typed_label
from alqa.core.labels import Labels


class Classes(Labels):
    def in_cells(self, cells: Row, place: str, issues: Issues) -> Label:
        name = typed_label(cells.get("label")).strip()
        return Unlabelled.SKIPPED if name in ("", SKIP) else {"label": name}

    def text(self, label: Row) -> str:
        return label["label"]

    def flaws_of_test_set(self, pool: pa.Table, test: pa.Table) -> dict[str, int]:
        known = pc.is_in(test["label"], pc.unique(pool["label"])).to_numpy()
        return {"a label that the pool lacks": int((~known).sum())}
