"""Parquet files, and Arrow tables in memory."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from alqa.core.errors import InputError
from alqa.core.items import Issues, Item
from alqa.data.readers.columns import flat, with_numbering_checked
from alqa.data.readers.records import check_header, labelled, record_item
from alqa.data.source import Source

ROWS_AT_ONCE = 1_000


def items(source: Source, issues: Issues) -> Iterator[Item]:
    (path,) = source.files
    try:
        batches = pq.ParquetFile(path).iter_batches(ROWS_AT_ONCE)
        records = (record for batch in batches for record in batch.to_pylist())
        yield from table_items(records, str(path), source, issues)
    except (pa.ArrowException, OSError):
        raise InputError(f"{path}: not a whole Parquet file: copy or save it again") from None


read = labelled(items)


def table_items(
    records: Iterable[dict], name: str, source: Source, issues: Issues
) -> Iterator[Item]:
    for number, record in enumerate(with_numbering_checked(records, dict, name, source), 1):
        if number == 1:
            check_header(flat(record)[0], name, source)
        yield from record_item(record, f"{name}, row {number}", source, issues)
