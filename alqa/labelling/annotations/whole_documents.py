"""Joining a test set's labelled passages into whole documents, on which a model is scored."""

from collections import Counter
from itertools import accumulate

from alqa.core.extraction import Extraction, PassageId
from alqa.core.items import Item, Unlabelled
from alqa.data.documents.passages import BETWEEN_PASSAGES
from alqa.labelling.annotations.ledger import Ledger
from alqa.labelling.messages import log

UNDECIDED = (
    "documents of the test set are left out, as they lack a value and have passages with no "
    "label: to say that a document does not hold it, label every passage"
)
LONE = "rows of the test set are single passages, and are scored as such: draw one with hold-out"


def whole_labels(test: Ledger) -> list[Item]:
    """Its labelled items, with the passages of each document that it lists in full as one."""
    passage_index, column = test.passage_index, str(test.task.context)
    whole: dict[tuple[str, str], Item | None] = {}
    doubts = Counter[str]()
    for name, offered in passage_index.offered.items():
        items = [item for _, item in offered]
        if passage_index.extraction and (passages := in_order(items)):
            whole[name] = rejoined(passages, column, passage_index.extraction)
            is_skipped = any(item.label is Unlabelled.SKIPPED for item in items)
            doubts[UNDECIDED] += not whole[name] and not is_skipped
    marks = ((item, PassageId.of(item.id)) for item in test.labelled.values())
    others = [item for item, passage_id in marks if not passage_id or passage_id.whole not in whole]
    doubts[LONE] = sum(bool(PassageId.of(item.id)) for item in others)
    for doubt, count in (+doubts).items():
        log.warning("warning: %s %s", f"{count:,}", doubt)
    return [*others, *filter(None, whole.values())]


def in_order(items: list[Item]) -> list[Item] | None:
    """Each passage once, with its label if a copy has one. None unless all are there."""
    by_number: dict[int, Item] = {}
    total = 0
    for item in sorted(items, key=lambda item: item.label is Unlabelled.PENDING):
        if passage_id := PassageId.of(item.id):
            by_number.setdefault(passage_id.number, item)
            total = passage_id.total
    return [by_number[n] for n in sorted(by_number)] if len(by_number) == total else None


def rejoined(passages: list[Item], column: str, extraction: Extraction) -> Item | None:
    """None unless every value is found, or every passage has a label."""
    texts = [each.inputs[column] for each in passages]
    starts = accumulate((len(text) + len(BETWEEN_PASSAGES) for text in texts[:-1]), initial=0)
    found = zip(starts, passages, strict=True)
    labels = {start: each.label for start, each in found if isinstance(each.label, dict)}
    label = extraction.joined(labels)
    if len(labels) < len(passages) and not all(extraction.found(label)):
        return None
    first, passage_id = passages[0], PassageId.of(passages[0].id)
    inputs = first.inputs | {column: BETWEEN_PASSAGES.join(texts)}
    return Item(first.place, passage_id and passage_id.item, inputs, label)
