"""What `alqa predict` fills in: the items to read, and the table that they stand in."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from alqa.core.cells import column_name
from alqa.core.items import Issues, Item
from alqa.core.task import Task
from alqa.labelling.io.bilingual import table_attrs
from alqa.labelling.io.documents import DocumentItem, SearchItem
from alqa.labelling.io.extra_columns import columns_used
from alqa.labelling.io.ids import BATCH_COLUMN, free_column
from alqa.labelling.io.sources import DataSource, read_items
from alqa.labelling.io.tables import Table, own_table
from alqa.labelling.messages import log

KEPT_AS = "input_"
"""Goes before the name of an input's column that a new one has too."""


@dataclass(frozen=True, eq=False)
class PredictionInput:
    task: Task
    items: list[Item]
    table: Table
    """It may have rows that gave no item."""
    rows: list[int]
    """Each item's, in the table."""
    attrs: dict[str, Any]
    """What a translators' format needs to know of the table."""

    @classmethod
    def read(cls, data: DataSource, task: Task, issues: Issues) -> "PredictionInput":
        """A row with an empty text is no fault here, as it stays in the table."""
        earlier = len(issues.faults)
        items = list(read_items(data, task, issues, inputs_only=True))
        if issues.fatal or not (table := own_table(data, task)):
            table = Table.of((each.place, cells_of(each, task).items()) for each in items)
            return cls(task, items, table, list(range(len(items))), table_attrs(task))
        for fault in issues.faults[earlier:]:
            place, is_empty, _ = fault.partition(" is empty: ")
            if is_empty:
                issues.faults.remove(fault)
                issues.notes.append(f"{place} is empty, so it gets no prediction")
        numbers = {place: number for number, place in enumerate(table.places)}
        rows, attrs = [numbers[each.place] for each in items], table_attrs(task, data)
        if task.languages and rows:
            attrs["columns"] = columns_used(table.frame.iloc[rows[0]].to_dict(), data, task)
        return cls(task, items, table, rows, attrs)

    def places(self, offsets: np.ndarray) -> dict[str, pd.Series]:
        """Columns that say where a value is, from its (N, 2) offsets in the items' texts."""
        starts, ends = offsets.T
        found = {
            "offset_start": pd.Series(starts, dtype="Int64"),
            "offset_end": pd.Series(ends, dtype="Int64"),
        }
        spans = zip(self.items, offsets.tolist(), strict=True)
        if where := [i.where(*at) for i, at in spans if isinstance(i, DocumentItem | SearchItem)]:
            files, places = (pd.Series(each, dtype=str) for each in zip(*where, strict=True))
            is_search = isinstance(self.items[0], SearchItem)
            # A search's text is several passages, in which an offset tells nobody anything.
            return ({"file": files} if is_search else found) | {"place": places}
        return found

    def aligned(self, columns: pd.DataFrame) -> pd.DataFrame:
        """From a row for each item to one for each row of the table."""
        return columns.set_axis(self.rows).reindex(range(len(self.table.frame)))

    def beside(self, added: pd.DataFrame, **attrs: Any) -> pd.DataFrame:
        # With its tag, a project would read the table as one more labeller's copy of a batch.
        frame, new = self.table.frame, {*map(column_name, added), BATCH_COLUMN}
        clashing = (name for name in frame if column_name(str(name)) in new)
        names = {name: free_column(str(name), [*new, *frame], KEPT_AS) for name in clashing}
        for name, kept in names.items():
            log.info("the column '%s' is kept as '%s'", name, kept)
        table = pd.concat([frame.rename(columns=names), added.set_axis(frame.index)], axis=1)
        table.attrs = self.attrs | attrs
        return table


def cells_of(item: Item, task: Task) -> dict[str, Any]:
    """Of an item that stands in no table. A document is named, and not quoted."""
    if not isinstance(item, DocumentItem | SearchItem):
        return {"id": item.id, **item.inputs}
    asked = {name: each for name, each in item.inputs.items() if name != task.context}
    return ({"file": item.document.file} if isinstance(item, DocumentItem) else {}) | asked
