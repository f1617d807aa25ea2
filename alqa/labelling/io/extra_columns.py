"""A pool's other columns, which its batches keep unless they may give a label away."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd
from babel import Locale, UnknownLocaleError

from alqa.core.cells import CONTINUED, MODEL, column_name
from alqa.core.extraction import PassageId
from alqa.core.items import Item, text
from alqa.core.languages import language_of
from alqa.core.task import Task
from alqa.data.readers.columns import find_columns, flat, names_for
from alqa.labelling.io.bilingual import table_attrs
from alqa.labelling.io.documents import Questions
from alqa.labelling.io.ids import free_column
from alqa.labelling.io.sources import DataSource, key_of, plain, source_of
from alqa.labelling.io.tables import Cells, own_rows
from alqa.labelling.io.writers import as_json
from alqa.labelling.messages import log

LABEL_WORDS = ("ans", "answer", "correct", "gold", "impossible", "label", "solution", "truth")
"""They mark a column as a label in any task, as do the names of the task's own labels."""
OUR_PREFIXES = (MODEL, "alqa_", "confidence", "offset_")
"""Of the columns that an earlier command has added."""
KEPT_AS = "pool_"
"""Goes before a name that would be mistaken for one of the batch's own."""


@dataclass(frozen=True, eq=False)
class ExtraColumns:
    pool: DataSource
    task: Task
    places: dict[str, str] = field(default_factory=dict)
    """In the pool, by `whole_id`."""

    def noting(self, items: Iterable[Item]) -> Iterator[Item]:
        for item in items:
            self.places[whole_id(item.id or key_of(item))] = item.place
            yield item

    def beside(self, batch: pd.DataFrame) -> pd.DataFrame:
        """They come last, and as text, which no spreadsheet changes."""
        places = [self.places[whole_id(each)] for each in batch["id"]]
        wanted = set(places)
        rows = own_rows(self.pool, self.task) or ()
        found = {place: self.unused(cells) for place, cells in rows if place in wanted}
        names = list(dict.fromkeys(name for row in found.values() for name in row))
        if hidden := [name for name in names if self.may_be_label(name)]:
            log.info("left out of the batch, as they may hold labels: %s", ", ".join(hidden))
        roles = self.task.roles.values()
        ambiguous = {name for role in roles if not role.ranked for name in role.names}
        for name in (name for name in names if name not in hidden):
            own = free_column(name, [*ambiguous, "score", "lead_time", *batch], KEPT_AS)
            cells = [as_text(found.get(place, {}).get(name)) for place in places]
            batch = batch.assign(**{own: cells})
        batch.attrs |= table_attrs(self.task, self.pool)
        return batch

    def unused(self, cells: Cells) -> dict[str, Any]:
        row = {str(name).strip(): value for name, value in cells}
        used = columns_used(row, self.pool, self.task).values()
        return {
            name: value
            for name, value in row.items()
            if (own := column_name(name)) and own not in used
            if not own.startswith((*OUR_PREFIXES, "unnamed:")) and not own.endswith(CONTINUED)
        }

    def may_be_label(self, name: str) -> bool:
        source = source_of(self.pool, self.task, inputs_only=False)
        labels = (role for role, about in source.roles.items() if about.is_label)
        marks = [*LABEL_WORDS, *(each for role in labels for each in names_for(role, source))]
        marks += language_names(self.task.languages[1]) if self.task.languages else []
        own = words_of(name)
        return any(words_of(passage_id) in own for passage_id in marks)


def language_names(code: str) -> list[str]:
    """In English and in the language itself, as either may head a column of translations."""
    try:
        locale = Locale(language_of(code))
    except (UnknownLocaleError, ValueError):
        return []
    return [name for name in (locale.english_name, locale.language_name) if name]


def whole_id(own_id: str) -> str:
    """Of the pool's item, of which a batch's row may be a passage."""
    return passage_id.item if (passage_id := PassageId.of(own_id)) else own_id


def columns_used(row: dict[str, Any], pool: DataSource, task: Task) -> dict[str, str]:
    """By role: the columns of a pool's row that hold its id and its texts."""
    without = task.context if isinstance(pool, Questions) else None
    source = replace(source_of(pool, task, inputs_only=True), without=without)
    return find_columns(flat(row)[0], source)


def words_of(name: str) -> str:
    """`goldAnswers2` is " gold answer 2 "."""
    words = re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
    return f" {' '.join(word.removesuffix('s') for word in words)} "


def as_text(cell: Any) -> str:
    return as_json(cell) if isinstance(cell := plain(cell), dict | list) else text(cell)
